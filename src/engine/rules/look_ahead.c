// Predicts the time of the next touch between two balls, or between a ball and a side of the box. Nearby pairs are
// found by sweep and prune along x. Lengths are in position units and times in scaled time (substep.h).
#include "engine/rules/look_ahead.h"

#include "base/radix.h"
#include "engine/rules/move.h"
#include "engine/rules/pair.h"

#include <stdlib.h>

// A ball that would bounce on a side more than this many times within the horizon (the longest time that is predicted)
// is treated as resting on that side (test: a_ball_that_barely_hops_costs_few_substeps).
static const double MAX_BOUNCES = 32;

// Each ball has a 64-bit sort key: its x, then its index, and then a bit for each axis along which it rests on a side.
enum { X_SHIFT = 32, INDEX_SHIFT = 2, RESTING_BITS = 3 }; // RESTING_BITS is the mask of those two bits

// Returns when a gap closes, or infinity if it never does: the first root of speed t + acceleration t^2 / 2 = gap, in
// whichever form avoids cancellation.
static double time_to_close(double gap, double speed, double acceleration)
{
    double discriminant = speed * speed + 2 * acceleration * gap;
    if (discriminant < 0 || (speed <= 0 && acceleration <= 0))
        return INFINITY;
    return speed > 0 ? 2 * gap / (speed + sqrt(discriminant)) : (sqrt(discriminant) - speed) / acceleration;
}

// Returns when a ball next hits a side of the box, or `horizon` if that is sooner. Sets the resting bits of its key.
static double time_to_side(const bp_substep *substep, const bp_body *body, double horizon, uint64_t *key)
{
    const bp_box *box = &substep->box;
    int32_t radius = bp_move_wall_radius(substep, body->radius);
    double soonest = horizon;
    for (int axis = 0; axis < 2; axis++)
        for (int side = -1; side <= 1 && !box->period[axis]; side += 2) {
            double gap = (side < 0 ? body->position[axis] : box->size[axis] - body->position[axis]) - radius;
            double speed = side * (double)body->velocity[axis];
            double acceleration = side * substep->gravity[axis];
            // A ball that lands at the speed v bounces once every 2 v / acceleration.
            double slowest_landing = acceleration * horizon / (2 * MAX_BOUNCES);
            if (acceleration > 0 && speed * speed + 2 * acceleration * (gap - 1) < slowest_landing * slowest_landing)
                *key |= 1U << axis;
            else
                soonest = fmin(soonest, time_to_close(gap, speed, acceleration));
        }
    return soonest;
}

// Returns when two balls touch. If they have the same acceleration, their relative motion is a straight line and the
// time is exact. If a side holds up only one of them, the time is a lower bound, which assumes that gravity acts
// straight along the gap. A few substeps of that length converge on the touch.
static double time_to_pair(const bp_substep *substep, const bp_body *first, const bp_body *second,
                           bool same_acceleration)
{
    bp_gap gap = bp_pair_gap(substep, first, second);
    bp_vector relative = bp_pair_relative_velocity(first, second);
    double closing = -bp_dot(gap.delta, relative);
    if (same_acceleration) {
        double discriminant = closing * closing + bp_dot(relative, relative) * gap.excess;
        return closing > 0 && discriminant > 0 ? -gap.excess / (closing + sqrt(discriminant)) : INFINITY;
    }
    double distance = bp_magnitude(gap.delta);
    double gravity = bp_magnitude(bp_substep_gravity(substep));
    return distance > gap.radius_sum ? time_to_close(distance - gap.radius_sum, closing / distance, gravity) : 0;
}

static const bp_body *body_of(const bp_body *bodies, uint64_t key)
{
    return &bodies[(uint32_t)key >> INDEX_SHIFT];
}

static bool is_moving(const bp_substep *substep, const bp_body *body)
{
    return substep->has_gravity || body->velocity[0] != 0 || body->velocity[1] != 0;
}

// Each moving ball is tested against all balls in range on its right, and against the stationary ones on its left. That
// covers every pair in which a ball moves, and spends no tests on pairs at rest.
double bp_look_ahead_next_touch(const bp_substep *substep, const bp_body *bodies, size_t count, double horizon,
                                uint64_t *keys)
{
    const bp_box *box = &substep->box;
    double soonest = horizon;
    float max_radius = 0;
    float max_speed_squared = 0;
    for (size_t index = 0; index < count; index++) {
        const bp_body *body = &bodies[index];
        keys[index] = (uint64_t)body->position[0] << X_SHIFT | index << INDEX_SHIFT;
        if (is_moving(substep, body))
            soonest = bp_maths_min(time_to_side(substep, body, horizon, &keys[index]), soonest);
        float speed_squared = bp_body_speed_squared(body);
        max_radius = body->radius > max_radius ? body->radius : max_radius;
        max_speed_squared = speed_squared > max_speed_squared ? speed_squared : max_speed_squared;
    }
    bp_radix_sort(keys, count);

    double gravity = fabs(substep->gravity[0]) + fabs(substep->gravity[1]);
    double max_closing = 2 * (sqrt((double)max_speed_squared) + gravity * horizon) * horizon;
    for (size_t own = 0; own < count; own++) {
        const bp_body *body = body_of(bodies, keys[own]);
        double range = ((double)body->radius + max_radius) * box->scale + max_closing;
        for (int rightwards = 0; rightwards < 2 && is_moving(substep, body); rightwards++)
            for (size_t offset = 1; offset < count; offset++) {
                size_t other = rightwards ? own + offset : own + count - offset;
                bool wraps = rightwards == (other >= count); // true once the search has passed an end of the list
                other -= other >= count ? count : 0;
                const bp_body *partner = body_of(bodies, keys[other]);
                double dx = abs(partner->position[0] - body->position[0]);
                if ((wraps && !box->period[0]) || (wraps ? box->period[0] - dx : dx) > range)
                    break;
                if ((!rightwards && is_moving(substep, partner)) ||
                    abs(bp_box_minimum_image(box, 1, partner->position[1] - body->position[1])) > range)
                    continue;
                bool same_acceleration = ((keys[own] ^ keys[other]) & RESTING_BITS) == 0;
                soonest = bp_maths_min(time_to_pair(substep, body, partner, same_acceleration), soonest);
            }
    }
    return soonest;
}
