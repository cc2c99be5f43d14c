// One ball's flight. This is the definition: the flight kernel does the same arithmetic on many balls at once, and
// hands over to this for any whose new place is not clear.
#ifndef BP_ENGINE_RULES_FLIGHT_H
#define BP_ENGINE_RULES_FLIGHT_H

#include "engine/rules/walls.h"

// Changes the velocity along an axis, and returns how many units the ball moves.
static inline int64_t bp_flight_along(const bp_substep *substep, bp_body *body, int axis)
{
    float mean = body->velocity[axis];
    if (substep->falling) {
        mean += substep->half_kick[axis];
        body->velocity[axis] += substep->kick[axis];
    }
    return llrintf(mean * substep->stride + substep->dither);
}

static inline void bp_flight_move(const bp_substep *substep, bp_body *body, bp_tally *tally)
{
    int64_t across = bp_flight_along(substep, body, 0);
    int64_t up = bp_flight_along(substep, body, 1);
    bp_walls_move(substep, body, across, up, true, tally);
    bp_tally_top(tally, BP_TOP_FLOWN, bp_body_speed_squared(body));
}

#endif
