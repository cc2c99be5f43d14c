// The free flight of one ball through one substep of length h: v' = v + g h and x' = x + (v + g h / 2) h, which is
// exact under constant gravity. The vector kernels do the same arithmetic on many balls at once, and call
// bp_flight_move for any ball that may hit a wall.
//
// Positions are integers (state/box.h) and velocities are floats, so plain rounding would drop the move of a very slow
// ball, and the effect of gravity on a very fast one, in every substep. Both are therefore rounded with a dither: an
// offset of up to half a rounding step, which changes from substep to substep and makes the rounding unbiased on
// average.
#ifndef BP_ENGINE_RULES_FLIGHT_H
#define BP_ENGINE_RULES_FLIGHT_H

#include "engine/rules/move.h"

#define BP_FLOAT_EXPONENT 0x7f800000U // masking a float with this rounds its magnitude down to a power of two

// Applies gravity to the velocity along one axis. Returns how far the ball would move along it if there were no walls,
// in position units.
static inline int64_t bp_flight_along(const bp_substep *substep, bp_body *body, int axis)
{
    float mean_velocity = body->velocity[axis];
    if (substep->has_gravity) {
        // This power of two times FLT_EPSILON is the spacing of floats near the velocity.
        bp_word power = {(bp_word){.real = mean_velocity}.bits & BP_FLOAT_EXPONENT};
        body->velocity[axis] += substep->kick[axis] + power.real * substep->kick_dither[axis];
        mean_velocity += substep->half_kick[axis];
    }
    return llrintf(mean_velocity * substep->float_duration + substep->dither);
}

// Adds a ball's speed after its flight to the tally, for the substep controller: the top speed, and the count of moving
// balls.
static inline void bp_flight_tally(const bp_substep *substep, const bp_body *body, bp_tally *tally)
{
    bp_tally_maximum(tally, BP_MAXIMUM_FLIGHT_SPEED_SQUARED, bp_body_speed_squared(body));
    bp_tally_count(tally, BP_COUNT_MOVING,
                   substep->resting_speed_squared >= 0 && bp_body_speed_squared(body) > substep->resting_speed_squared);
}

// Flies a ball through the substep, bouncing it off any walls on the way.
static inline void bp_flight_move(const bp_substep *substep, bp_body *body, bp_tally *tally)
{
    int64_t dx = bp_flight_along(substep, body, 0);
    int64_t dy = bp_flight_along(substep, body, 1);
    bp_move_ball(substep, body, dx, dy, BP_MOVE_FLIGHT, tally);
    bp_flight_tally(substep, body, tally);
}

#endif
