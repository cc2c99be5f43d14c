#include "engine/rules/foresight.h"

#include "engine/rules/pair.h"
#include "engine/rules/walls.h"

static const double MOST_BOUNCES = 32; // in a substep: a ball that would make more is taken to rest on its wall

// When a gap closes, given the speed and the acceleration at which it is closing.
static double time_to_close(double gap, double speed, double pull)
{
    double squared = speed * speed + 2 * pull * gap;
    if (squared < 0 || (speed <= 0 && pull <= 0))
        return INFINITY;
    return speed > 0 ? 2 * gap / (speed + sqrt(squared)) : (sqrt(squared) - speed) / pull;
}

// Sets a bit in `resting` for each axis along which a wall holds the ball up.
static double next_wall(const bp_substep *substep, const bp_body *body, double span, int *resting)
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
                *resting |= 1 << axis;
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

double bp_foresight_next_touch(const bp_substep *substep, const bp_body *bodies, size_t count, double span)
{
    int resting[BP_FEW_BALLS] = {0};
    double soonest = span;
    for (size_t second = 0; second < count; second++) {
        soonest = fmin(soonest, next_wall(substep, &bodies[second], span, &resting[second]));
        for (size_t first = 0; first < second; first++) {
            double meeting = next_meeting(substep, &bodies[first], &bodies[second], resting[first] == resting[second]);
            soonest = meeting < soonest ? meeting : soonest;
        }
    }
    return soonest;
}
