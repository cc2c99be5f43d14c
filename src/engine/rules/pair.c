// Resolves one impact: an instant collision between two overlapping balls. The mode sets their new velocities, by a
// bounce or by a swap. The overlap is then removed by shifting each ball, in one of three ways:
//   - Rewind: the collision is placed at the moment of touch, a time t ago. If a ball's velocity had changed by dv at
//     that moment, it would now be dv t away, so that is its shift.
//   - Classic: the balls collide where they are, and share the overlap in proportion to their new speeds.
//   - Otherwise, as for an old overlap, the balls are pushed apart about their centre of mass.
// Lengths are in position units and times in scaled time (substep.h).
#include "engine/rules/pair.h"

#include "engine/rules/move.h"
#include "engine/rules/noise.h"
#include "engine/rules/touch.h"

// An impact while it is being resolved.
typedef struct pair_impact {
    bp_body first, second; // copies from before the impact
    bp_gap gap;
    bp_vector relative; // the second ball's velocity minus the first's
    bp_vector normal;   // from the first centre to the second at the moment of collision; not normalised
    double elapsed;     // the time since that moment
    bp_changes changes; // of velocity
    bp_changes shifts;  // of position
} pair_impact;

static void set_velocity(bp_body *body, bp_vector velocity)
{
    body->velocity[0] = (float)velocity.x;
    body->velocity[1] = (float)velocity.y;
}

static void add_velocity(bp_body *body, bp_vector change)
{
    body->velocity[0] += (float)change.x;
    body->velocity[1] += (float)change.y;
}

// Sets the impact's time and normal to those of the touch. Returns false if the overlap is too old to rewind.
static bool rewind_to_touch(const bp_substep *substep, pair_impact *pair)
{
    double elapsed = bp_collision_time_since_touch(pair->gap, pair->relative);
    if (!bp_collision_can_rewind(pair->gap, pair->relative, elapsed, substep->duration, substep->max_rewind))
        return false;
    pair->elapsed = elapsed;
    pair->normal = bp_minus(pair->gap.delta, bp_scaled(pair->relative, elapsed));
    return true;
}

// Returns the normal of a pair where it stands. If the centres coincide it is a random direction, which reverses when
// the two balls are passed in the other order.
static bp_vector present_normal(const bp_substep *substep, const pair_impact *pair)
{
    if (pair->gap.delta.x != 0 || pair->gap.delta.y != 0)
        return pair->gap.delta;
    uint64_t first = pair->first.id;
    uint64_t second = pair->second.id;
    return bp_scaled(bp_noise_direction(bp_mix(bp_mix(first) + bp_mix(second) + substep->salt)),
                     first < second ? 1 : -1);
}

// Gives two approaching balls their new velocities, and adds the collision to the tally (tally_interface.h).
static void change_velocities(const bp_substep *substep, pair_impact *pair, bp_body *first, bp_body *second,
                              bp_tally *tally)
{
    if (substep->swapping) {
        pair->changes = bp_collision_swap(pair->relative);
        set_velocity(first, bp_velocity_of(&pair->second));
        set_velocity(second, bp_velocity_of(&pair->first));
    } else {
        // In a world without springs (spring.h), two bedded balls, which have been in contact for many substeps
        // (touch.h), collide elastically. A crowd that lost energy in every impact would otherwise collapse into
        // itself. This follows Luding and McNamara (1998).
        bool elastic = !substep->has_springs && bp_touch_is_bedded(substep->stamp, first->touched) &&
                       bp_touch_is_bedded(substep->stamp, second->touched);
        bp_tally_count(tally, BP_COUNT_CROWDED_COLLISIONS,
                       substep->restitution < 1 && bp_touch_is_recent(substep->stamp, pair->first.touched) &&
                           bp_touch_is_recent(substep->stamp, pair->second.touched));
        pair->changes = bp_collision_bounce(pair->normal, pair->relative, first->mass, second->mass,
                                            elastic ? 1 : substep->restitution);
        add_velocity(first, pair->changes.first);
        add_velocity(second, pair->changes.second);
    }
    bp_tally_count(tally, BP_COUNT_COLLISIONS, 1);
    bp_tally_sum(tally, BP_SUM_VIRIAL, bp_collision_virial(pair->normal, pair->changes, first->mass, second->mass));
}

// Sets the shifts of the classic separation. The overlap is divided between the balls in proportion to their new
// velocities along the normal or, in swap mode, along x. Returns false if both of those are zero.
static bool separate_by_speed(const bp_substep *substep, pair_impact *pair, const bp_body *first, const bp_body *second)
{
    bp_vector axis = substep->swapping ? (bp_vector){1, 0} : bp_scaled(pair->normal, 1 / bp_magnitude(pair->normal));
    double depth = pair->gap.radius_sum - (substep->swapping ? fabs(pair->gap.delta.x) : bp_magnitude(pair->gap.delta));
    double first_speed = bp_dot(bp_velocity_of(first), axis);
    double second_speed = bp_dot(bp_velocity_of(second), axis);
    double total = fabs(first_speed) + fabs(second_speed);
    if (total == 0)
        return false;
    pair->shifts.first = bp_scaled(axis, depth * first_speed / total);
    pair->shifts.second = bp_scaled(axis, depth * second_speed / total);
    return true;
}

// Tallies by how much a collision failed to conserve momentum, and angular momentum about the pair's centre of mass.
static void audit_collision(const bp_substep *substep, const pair_impact *pair, const bp_body *first,
                            const bp_body *second, bp_tally *tally)
{
    bp_vector on_first = bp_scaled(bp_minus(bp_velocity_of(first), bp_velocity_of(&pair->first)), first->mass);
    bp_vector on_second = bp_scaled(bp_minus(bp_velocity_of(second), bp_velocity_of(&pair->second)), second->mass);
    bp_vector delta = bp_scaled(pair->normal, substep->box.unit);
    bp_vector weighted = bp_minus(bp_scaled(on_second, first->mass), bp_scaled(on_first, second->mass));
    double impulse = (bp_magnitude(on_first) + bp_magnitude(on_second)) / 2;
    bp_tally_sum(tally, BP_SUM_IMPULSE, impulse);
    bp_tally_sum(tally, BP_SUM_MOMENTUM_ERROR, bp_magnitude(bp_plus(on_first, on_second)));
    bp_tally_sum(tally, BP_SUM_ANGULAR_IMPULSE, impulse * bp_magnitude(delta));
    bp_tally_sum(tally, BP_SUM_ANGULAR_ERROR, fabs(bp_cross(delta, weighted)) / ((double)first->mass + second->mass));
}

// If a swap has stopped a ball dead, sends it off in a random direction at the speed of bp_world_set_nudge.
static void nudge_if_stopped(const bp_substep *substep, bp_body *body)
{
    if (body->velocity[0] != 0 || body->velocity[1] != 0)
        return;
    uint64_t hash = bp_mix(bp_mix(bp_mix(substep->seed) + body->id) + substep->salt);
    set_velocity(body, bp_scaled(bp_noise_direction(hash), substep->nudge));
}

bool bp_pair_collide(const bp_substep *substep, bp_body *first, bp_body *second, bp_changes *shifts, bp_tally *tally)
{
    bp_gap gap = bp_pair_gap(substep, first, second);
    if (gap.excess <= 0)
        return false;
    pair_impact pair = {*first, *second, gap, .relative = bp_pair_relative_velocity(first, second)};
    if (substep->tracks_touches) {
        float depth = bp_collision_depth(pair.gap, first->radius, second->radius, (float)substep->box.scale);
        bool delay = substep->has_springs && depth > substep->max_bedding_depth;
        first->touched = bp_touch_delay_bedding(bp_touch_after_contact(substep, first), delay);
        second->touched = bp_touch_delay_bedding(bp_touch_after_contact(substep, second), delay);
    }

    bool rewound = substep->rewinding && rewind_to_touch(substep, &pair);
    if (!rewound)
        pair.normal = present_normal(substep, &pair);
    bool approaching = rewound || bp_dot(pair.relative, pair.normal) < 0;
    if (approaching) {
        change_velocities(substep, &pair, first, second, tally);
        if (substep->auditing)
            audit_collision(substep, &pair, first, second, tally);
        if (substep->recording)
            bp_pair_record(substep, &pair.first, &pair.second, pair.normal, pair.elapsed, pair.changes, tally);
    }

    if (rewound) {
        pair.shifts.first = bp_scaled(pair.changes.first, pair.elapsed);
        pair.shifts.second = bp_scaled(pair.changes.second, pair.elapsed);
    } else if (!approaching || substep->rewinding || !separate_by_speed(substep, &pair, first, second)) {
        pair.shifts = bp_collision_push_apart(pair.gap, pair.normal, first->mass, second->mass);
    }

    if (substep->nudge > 0 && approaching && substep->swapping) {
        nudge_if_stopped(substep, first);
        nudge_if_stopped(substep, second);
    }
    *shifts = pair.shifts;
    return true;
}

// Moves one ball of a pair, and returns the fraction of its descent that a wall blocked.
static double shift_body(const bp_substep *substep, bp_body *body, bp_vector shift, bp_tally *tally)
{
    double blocked = bp_move_ball(substep, body, llrint(shift.x), llrint(shift.y), BP_MOVE_IMPACT, tally);
    bp_tally_maximum(tally, BP_MAXIMUM_CONTACT_SPEED_SQUARED, bp_body_speed_squared(body));
    return blocked;
}

// Shifts that keep the pair's centre of mass also keep its potential energy: one ball rises while the other descends.
// So the descending ball is moved first. If a wall blocks a fraction of its descent, the other ball's rise is reduced
// by the same fraction, and the rest of the overlap is left for a later substep. While the controller is depenetrating
// (control.h), the rise is not reduced.
void bp_pair_shift(const bp_substep *substep, bp_body *first, bp_body *second, bp_changes shifts, bp_tally *tally)
{
    bp_vector gravity = bp_substep_gravity(substep);
    bool second_descends = bp_dot(shifts.second, gravity) > 0;
    bp_vector rise = second_descends ? shifts.first : shifts.second;
    double blocked =
        shift_body(substep, second_descends ? second : first, second_descends ? shifts.second : shifts.first, tally);
    if (blocked > 0 && !substep->depenetrating)
        rise = bp_minus(rise, bp_scaled(gravity, blocked * bp_dot(rise, gravity) / bp_dot(gravity, gravity)));
    shift_body(substep, second_descends ? first : second, rise, tally);
}

void bp_pair_resolve(const bp_substep *substep, bp_body *first, bp_body *second, bp_tally *tally)
{
    bp_changes shifts;
    if (bp_pair_collide(substep, first, second, &shifts, tally))
        bp_pair_shift(substep, first, second, shifts, tally);
}
