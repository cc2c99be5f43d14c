#include "engine/rules/look_ahead.h"

#include "base/radix.h"
#include "engine/rules/pair.h"
#include "engine/rules/walls.h"

#include <stdlib.h>

// In a substep. A ball that would make more is taken to rest on its wall (a_ball_that_barely_hops_costs_few_substeps).
static const double MOST_BOUNCES = 32;

// When a gap closes, given the speed and the acceleration at which it is closing.
static double time_to_close(double gap, double speed, double pull)
{
    double squared = speed * speed + 2 * pull * gap;
    if (squared < 0 || (speed <= 0 && pull <= 0))
        return INFINITY;
    return speed > 0 ? 2 * gap / (speed + sqrt(squared)) : (sqrt(squared) - speed) / pull;
}

// Sets a bit in `resting` for each axis along which a wall holds the ball up.
static double next_wall(const bp_substep *substep, const bp_body *body, double span, uint64_t *resting)
{
    const bp_box *box = &substep->box;
    int32_t clearance = bp_walls_clearance(substep, body->radius);
    double soonest = span;
    for (int axis = 0; axis < 2; axis++)
        for (int side = -1; side <= 1 && !box->period[axis]; side += 2) {
            double gap = (side < 0 ? body->position[axis] : box->size[axis] - body->position[axis]) - clearance;
            double speed = side * (double)body->velocity[axis];
            double pull = side * substep->gravity[axis];
            double slowest = pull * span / (2 * MOST_BOUNCES);
            if (pull > 0 && speed * speed + 2 * pull * (gap - 1) < slowest * slowest)
                *resting |= 1U << axis;
            else
                soonest = fmin(soonest, time_to_close(gap, speed, pull));
        }
    return soonest;
}

// Two balls that fall alike meet as if there were no gravity. If a wall holds up only one of them, this gives a time
// before which they cannot meet, and a few such times home in on the touch.
static double next_meeting(const bp_substep *substep, const bp_body *first, const bp_body *second, bool alike)
{
    bp_gap gap = bp_pair_gap(substep, first, second);
    bp_vector relative = bp_pair_relative(first, second);
    double closing = -bp_dot(gap.apart, relative);
    if (alike) {
        double squared = closing * closing + bp_dot(relative, relative) * gap.excess;
        return closing > 0 && squared > 0 ? -gap.excess / (closing + sqrt(squared)) : INFINITY;
    }
    double distance = bp_magnitude(gap.apart);
    double pull = bp_magnitude((bp_vector){substep->gravity[0], substep->gravity[1]});
    return distance > gap.reach ? time_to_close(distance - gap.reach, closing / distance, pull) : 0;
}

// A word of the order: a ball's x, its index, and the two bits of next_wall.
enum { X_SHIFT = 32, INDEX_SHIFT = 2, RESTING_BITS = 3 };

static const bp_body *body_of(const bp_body *bodies, uint64_t word)
{
    return &bodies[(uint32_t)word >> INDEX_SHIFT];
}

static bool is_moving(const bp_substep *substep, const bp_body *body)
{
    return substep->falling || body->velocity[0] != 0 || body->velocity[1] != 0;
}

// The balls are sorted along x. Each that moves is tested against those within its reach on its right, and against
// those on its left that do not move, so the work follows the moving balls.
double bp_look_ahead_next_touch(const bp_substep *substep, const bp_body *bodies, size_t count, double span,
                                uint64_t *order)
{
    const bp_box *box = &substep->box;
    double soonest = span;
    float largest = 0;
    float fastest = 0;
    for (size_t index = 0; index < count; index++) {
        const bp_body *body = &bodies[index];
        order[index] = (uint64_t)body->position[0] << X_SHIFT | index << INDEX_SHIFT;
        if (is_moving(substep, body))
            soonest = bp_maths_min(next_wall(substep, body, span, &order[index]), soonest);
        largest = body->radius > largest ? body->radius : largest;
        fastest = bp_body_speed_squared(body) > fastest ? bp_body_speed_squared(body) : fastest;
    }
    bp_radix_sort(order, count);

    double pull = fabs(substep->gravity[0]) + fabs(substep->gravity[1]);
    double closing = 2 * (sqrt((double)fastest) + pull * span) * span;
    for (size_t place = 0; place < count; place++) {
        const bp_body *body = body_of(bodies, order[place]);
        double reach = ((double)body->radius + largest) * box->scale + closing;
        for (int side = 0; side < 2 && is_moving(substep, body); side++)
            for (size_t distance = 1; distance < count; distance++) {
                size_t other = side ? place + distance : place + count - distance;
                bool wraps = side == (other >= count);
                other -= other >= count ? count : 0;
                const bp_body *partner = body_of(bodies, order[other]);
                double across = abs(partner->position[0] - body->position[0]);
                if ((wraps && !box->period[0]) || (wraps ? box->period[0] - across : across) > reach)
                    break;
                if ((!side && is_moving(substep, partner)) ||
                    abs(bp_box_shortest(box, 1, partner->position[1] - body->position[1])) > reach)
                    continue;
                bool alike = ((order[place] ^ order[other]) & RESTING_BITS) == 0;
                soonest = bp_maths_min(next_meeting(substep, body, partner, alike), soonest);
            }
    }
    return soonest;
}
