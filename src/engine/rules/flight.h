// One ball's flight. This is the definition: the flight kernel does the same arithmetic on many balls at once, and
// hands over to this for any whose new place is not clear.
#ifndef BP_ENGINE_RULES_FLIGHT_H
#define BP_ENGINE_RULES_FLIGHT_H

#include "engine/rules/walls.h"

#define BP_FLOAT_EXPONENT 0x7f800000U // these bits of a float are the power of two at which it starts

// Changes the velocity along an axis, and returns how many units the ball moves. Both are rounded with a dither, so
// that gravity adds up however fast the ball is, and moves add up however slow.
static inline int64_t bp_flight_along(const bp_substep *substep, bp_body *body, int axis)
{
    float mean = body->velocity[axis];
    if (substep->falling) {
        bp_word leading = {(bp_word){.real = mean}.bits & BP_FLOAT_EXPONENT};
        body->velocity[axis] += substep->kick[axis] + leading.real * substep->kick_dither[axis];
        mean += substep->half_kick[axis];
    }
    return llrintf(mean * substep->stride + substep->dither);
}

static inline void bp_flight_note(const bp_substep *substep, const bp_body *body, bp_tally *tally)
{
    bp_tally_maximum(tally, BP_MAXIMUM_FLOWN, bp_body_speed_squared(body));
    bp_tally_count(tally, BP_COUNT_MOVING,
                   substep->resting_speed_squared >= 0 && bp_body_speed_squared(body) > substep->resting_speed_squared);
}

static inline void bp_flight_move(const bp_substep *substep, bp_body *body, bp_tally *tally)
{
    int64_t across = bp_flight_along(substep, body, 0);
    int64_t up = bp_flight_along(substep, body, 1);
    bp_walls_move(substep, body, across, up, BP_MOVE_FLIGHT, tally);
    bp_flight_note(substep, body, tally);
}

#endif
