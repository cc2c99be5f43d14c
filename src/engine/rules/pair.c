#include "engine/rules/pair.h"

#include "engine/rules/disorder.h"
#include "engine/rules/touch.h"
#include "engine/rules/walls.h"

typedef struct pair {
    bp_body first, second; // as they were
    bp_gap gap;
    bp_vector relative; // the second ball's velocity, seen from the first
    bp_vector normal;   // from the first centre to the second where they collide
    double since;       // how long ago that was
    bp_changes changes; // of velocity
    bp_changes shifts;  // of position, in units
} pair;

static bp_vector velocity_of(const bp_body *body)
{
    return (bp_vector){body->velocity[0], body->velocity[1]};
}

static void set_velocity(bp_body *body, bp_vector velocity)
{
    body->velocity[0] = (float)velocity.x;
    body->velocity[1] = (float)velocity.y;
}

static void add_change(bp_body *body, bp_vector change)
{
    body->velocity[0] += (float)change.x;
    body->velocity[1] += (float)change.y;
}

static bool find_touch(const bp_substep *substep, pair *balls)
{
    double since = bp_collision_since(balls->gap, balls->relative);
    if (!bp_collision_is_fresh(balls->gap, balls->relative, since, substep->span, substep->longest_rewind))
        return false;
    balls->since = since;
    balls->normal = bp_minus(balls->gap.apart, bp_scaled(balls->relative, since));
    return true;
}

static bp_vector present_normal(const bp_substep *substep, const pair *balls)
{
    if (balls->gap.apart.x != 0 || balls->gap.apart.y != 0)
        return balls->gap.apart;
    uint64_t first = balls->first.id;
    uint64_t second = balls->second.id;
    return bp_scaled(bp_disorder_direction(bp_mix(bp_mix(first) + bp_mix(second) + substep->salt)),
                     first < second ? 1 : -1);
}

static void collide(const bp_substep *substep, pair *balls, bp_body *first, bp_body *second, bp_tally *tally)
{
    if (substep->swapping) {
        balls->changes = bp_collision_swap(balls->relative);
        set_velocity(first, velocity_of(&balls->second));
        set_velocity(second, velocity_of(&balls->first));
    } else {
        // Without springs to carry it, a crowd that lost energy in every impact would collapse into itself.
        bool spared = !substep->bedding && bp_touch_is_bedded(substep->stamp, first->touched) &&
                      bp_touch_is_bedded(substep->stamp, second->touched);
        bp_tally_count(tally, BP_COUNT_CROWDED_COLLISIONS,
                       substep->restitution < 1 && bp_touch_is_recent(substep->stamp, balls->first.touched) &&
                           bp_touch_is_recent(substep->stamp, balls->second.touched));
        balls->changes = bp_collision_bounce(balls->normal, balls->relative, first->mass, second->mass,
                                             spared ? 1 : substep->restitution);
        add_change(first, balls->changes.first);
        add_change(second, balls->changes.second);
    }
    bp_tally_count(tally, BP_COUNT_COLLISIONS, 1);
    bp_tally_sum(tally, BP_SUM_VIRIAL, bp_collision_virial(balls->normal, balls->changes, first->mass, second->mass));
}

// The classic separation: each ball takes a share of the overlap by its new speed, along the normal or, in swap mode,
// along x. False when neither moves that way.
static bool share_by_speed(const bp_substep *substep, pair *balls, const bp_body *first, const bp_body *second)
{
    bp_vector axis = substep->swapping ? (bp_vector){1, 0} : bp_scaled(balls->normal, 1 / bp_magnitude(balls->normal));
    double depth = balls->gap.reach - (substep->swapping ? fabs(balls->gap.apart.x) : bp_magnitude(balls->gap.apart));
    double one = bp_dot(velocity_of(first), axis);
    double other = bp_dot(velocity_of(second), axis);
    double both = fabs(one) + fabs(other);
    if (both == 0)
        return false;
    balls->shifts.first = bp_scaled(axis, depth * one / both);
    balls->shifts.second = bp_scaled(axis, depth * other / both);
    return true;
}

static void audit(const bp_substep *substep, const pair *balls, const bp_body *first, const bp_body *second,
                  bp_tally *tally)
{
    bp_vector on_first = bp_scaled(bp_minus(velocity_of(first), velocity_of(&balls->first)), first->mass);
    bp_vector on_second = bp_scaled(bp_minus(velocity_of(second), velocity_of(&balls->second)), second->mass);
    bp_vector apart = bp_scaled(balls->normal, substep->box.unit);
    bp_vector turning = bp_minus(bp_scaled(on_second, first->mass), bp_scaled(on_first, second->mass));
    double impulse = (bp_magnitude(on_first) + bp_magnitude(on_second)) / 2;
    bp_tally_sum(tally, BP_SUM_IMPULSE, impulse);
    bp_tally_sum(tally, BP_SUM_MOMENTUM_ERROR, bp_magnitude(bp_plus(on_first, on_second)));
    bp_tally_sum(tally, BP_SUM_ANGULAR_IMPULSE, impulse * bp_magnitude(apart));
    bp_tally_sum(tally, BP_SUM_ANGULAR_ERROR, fabs(bp_cross(apart, turning)) / ((double)first->mass + second->mass));
}

static void nudge(const bp_substep *substep, bp_body *body)
{
    if (body->velocity[0] != 0 || body->velocity[1] != 0)
        return;
    uint64_t hash = bp_mix(bp_mix(bp_mix(substep->seed) + body->id) + substep->salt);
    set_velocity(body, bp_scaled(bp_disorder_direction(hash), substep->nudge));
}

static double shift_body(const bp_substep *substep, bp_body *body, bp_vector by, bp_tally *tally)
{
    double undone = bp_walls_move(substep, body, llrint(by.x), llrint(by.y), BP_MOVE_IMPACT, tally);
    bp_tally_maximum(tally, BP_MAXIMUM_RESOLVED, bp_body_speed_squared(body));
    return undone;
}

// The shifts keep the pair's centre of mass, and with it the energy: one ball rises as far as the other's descent pays
// for. So where a wall undoes a share of that descent, the other ball gives up the same share of its rise, and the rest
// of the overlap waits.
void bp_pair_shift(const bp_substep *substep, bp_body *first, bp_body *second, bp_changes shifts, bp_tally *tally)
{
    bp_vector gravity = {substep->gravity[0], substep->gravity[1]};
    bool turned = bp_dot(shifts.second, gravity) > 0;
    bp_vector rising = turned ? shifts.first : shifts.second;
    double undone = shift_body(substep, turned ? second : first, turned ? shifts.second : shifts.first, tally);
    if (undone > 0 && !substep->parting)
        rising = bp_minus(rising, bp_scaled(gravity, undone * bp_dot(rising, gravity) / bp_dot(gravity, gravity)));
    shift_body(substep, turned ? first : second, rising, tally);
}

bool bp_pair_collide(const bp_substep *substep, bp_body *first, bp_body *second, bp_changes *shifts, bp_tally *tally)
{
    bp_gap gap = bp_pair_gap(substep, first, second);
    if (gap.excess <= 0)
        return false;
    pair balls = {*first, *second, gap, .relative = bp_pair_relative(first, second)};
    if (substep->touching) {
        float depth = bp_collision_depth(balls.gap, first->radius, second->radius, (float)substep->box.scale);
        bool deep = substep->bedding && depth > substep->delaying_depth;
        first->touched = bp_touch_delay(bp_touch_of(substep, first), deep);
        second->touched = bp_touch_delay(bp_touch_of(substep, second), deep);
    }

    bool rewound = substep->rewinding && find_touch(substep, &balls);
    if (!rewound)
        balls.normal = present_normal(substep, &balls);
    bool approaching = rewound || bp_dot(balls.relative, balls.normal) < 0;
    if (approaching) {
        collide(substep, &balls, first, second, tally);
        if (substep->auditing)
            audit(substep, &balls, first, second, tally);
        if (substep->recording)
            bp_pair_record(substep, &balls.first, &balls.second, balls.normal, balls.since, balls.changes, tally);
    }

    if (rewound) {
        balls.shifts.first = bp_scaled(balls.changes.first, balls.since);
        balls.shifts.second = bp_scaled(balls.changes.second, balls.since);
    } else if (!approaching || substep->rewinding || !share_by_speed(substep, &balls, first, second)) {
        balls.shifts = bp_collision_push(balls.gap, balls.normal, first->mass, second->mass);
    }

    if (substep->nudge > 0 && approaching && substep->swapping) {
        nudge(substep, first);
        nudge(substep, second);
    }
    *shifts = balls.shifts;
    return true;
}

void bp_pair_resolve(const bp_substep *substep, bp_body *first, bp_body *second, bp_tally *tally)
{
    bp_changes shifts;
    if (bp_pair_collide(substep, first, second, &shifts, tally))
        bp_pair_shift(substep, first, second, shifts, tally);
}
