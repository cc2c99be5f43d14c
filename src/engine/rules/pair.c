#include "engine/rules/pair.h"

#include "base/mix.h"
#include "engine/rules/flight.h"

#include <stdlib.h>

typedef struct body {
    size_t slot;
    double mass;
    bp_vector velocity; // before
} body;

typedef struct pair {
    body first, second;
    bp_gap gap;
    bp_vector relative; // the second ball's velocity, seen from the first
    bp_vector normal;   // from the first centre to the second where they collide
    double since;       // how long ago that was
    bp_changes changes; // of velocity
    bp_changes shifts;  // of position, in units
} pair;

static double cross(bp_vector a, bp_vector b)
{
    return a.x * b.y - a.y * b.x;
}

static double length(bp_vector a)
{
    return sqrt(bp_dot(a, a));
}

static bp_vector plus(bp_vector a, bp_vector b)
{
    return (bp_vector){a.x + b.x, a.y + b.y};
}

// A unit vector, as likely to point one way as another: the first of a hash's points that falls inside the circle.
static bp_vector seeded_direction(uint64_t hash)
{
    for (;; hash = bp_mix(hash)) {
        bp_vector point = {(int32_t)(uint32_t)hash + 0.5, (int32_t)(uint32_t)(hash >> 32) + 0.5};
        if (bp_dot(point, point) < 0x1p62)
            return bp_scaled(point, 1 / length(point));
    }
}

static bp_vector stored_velocity(const bp_store *store, size_t slot)
{
    return (bp_vector){bp_store_velocities(store, 0)[slot].real, bp_store_velocities(store, 1)[slot].real};
}

static void store_velocity(const bp_store *store, size_t slot, bp_vector velocity)
{
    bp_store_velocities(store, 0)[slot].real = (float)velocity.x;
    bp_store_velocities(store, 1)[slot].real = (float)velocity.y;
}

static body load_body(const bp_store *store, size_t slot)
{
    return (body){.slot = slot, .mass = bp_store_mass(store, slot), .velocity = stored_velocity(store, slot)};
}

static bool find_touch(pair *balls, double span)
{
    double since = bp_collision_since(balls->gap, balls->relative);
    if (!bp_collision_is_fresh(since, span))
        return false;
    balls->since = since;
    balls->normal = bp_minus(balls->gap.apart, bp_scaled(balls->relative, since));
    return true;
}

static bp_vector present_normal(const bp_substep *substep, const pair *balls)
{
    if (balls->gap.apart.x != 0 || balls->gap.apart.y != 0)
        return balls->gap.apart;
    uint64_t first = bp_store_id(substep->store, balls->first.slot);
    uint64_t second = bp_store_id(substep->store, balls->second.slot);
    return bp_scaled(seeded_direction(bp_mix(bp_mix(first) + bp_mix(second) + substep->salt)), first < second ? 1 : -1);
}

static void add_change(const bp_store *store, size_t slot, bp_vector change)
{
    bp_store_velocities(store, 0)[slot].real += (float)change.x;
    bp_store_velocities(store, 1)[slot].real += (float)change.y;
}

static void collide(const bp_substep *substep, pair *balls, bp_tally *tally)
{
    const body *first = &balls->first;
    const body *second = &balls->second;
    if (substep->physics.mode == BP_MODE_SWAP) {
        balls->changes = bp_collision_swap(balls->relative);
        store_velocity(substep->store, first->slot, second->velocity);
        store_velocity(substep->store, second->slot, first->velocity);
    } else {
        bool crowded = substep->physics.restitution < 1 && bp_substep_is_crowded(substep, first->slot) &&
                       bp_substep_is_crowded(substep, second->slot);
        tally->outcome.crowded_collisions += crowded;
        balls->changes = bp_collision_bounce(balls->normal, balls->relative, first->mass, second->mass,
                                             crowded ? 1 : substep->physics.restitution);
        add_change(substep->store, first->slot, balls->changes.first);
        add_change(substep->store, second->slot, balls->changes.second);
    }
    tally->outcome.collisions++;
    bp_exact_sum_add(&tally->virial, bp_collision_virial(balls->normal, balls->changes, first->mass, second->mass));
}

// The classic separation: each ball takes a share of the overlap by its new speed, along the normal or, in swap mode,
// along x. False when neither moves that way.
static bool share_by_speed(const bp_substep *substep, pair *balls)
{
    bool swapped = substep->physics.mode == BP_MODE_SWAP;
    bp_vector axis = swapped ? (bp_vector){1, 0} : bp_scaled(balls->normal, 1 / length(balls->normal));
    double depth = balls->gap.reach - (swapped ? fabs(balls->gap.apart.x) : length(balls->gap.apart));
    double first = bp_dot(stored_velocity(substep->store, balls->first.slot), axis);
    double second = bp_dot(stored_velocity(substep->store, balls->second.slot), axis);
    double both = fabs(first) + fabs(second);
    if (both == 0)
        return false;
    balls->shifts.first = bp_scaled(axis, depth * first / both);
    balls->shifts.second = bp_scaled(axis, depth * second / both);
    return true;
}

static void audit(const bp_substep *substep, pair balls, bp_tally *tally)
{
    const body *first = &balls.first;
    const body *second = &balls.second;
    bp_vector on_first =
        bp_scaled(bp_minus(stored_velocity(substep->store, first->slot), first->velocity), first->mass);
    bp_vector on_second =
        bp_scaled(bp_minus(stored_velocity(substep->store, second->slot), second->velocity), second->mass);
    bp_vector apart = bp_scaled(balls.normal, substep->box.unit);
    bp_vector turning = bp_minus(bp_scaled(on_second, first->mass), bp_scaled(on_first, second->mass));
    double impulse = (length(on_first) + length(on_second)) / 2;
    bp_exact_sum_add(&tally->audit[BP_AUDIT_IMPULSE], impulse);
    bp_exact_sum_add(&tally->audit[BP_AUDIT_MOMENTUM_ERROR], length(plus(on_first, on_second)));
    bp_exact_sum_add(&tally->audit[BP_AUDIT_ANGULAR_IMPULSE], impulse * length(apart));
    bp_exact_sum_add(&tally->audit[BP_AUDIT_ANGULAR_ERROR], fabs(cross(apart, turning)) / (first->mass + second->mass));
}

static void record(const bp_substep *substep, pair balls, bp_tally *tally)
{
    const bp_store *store = substep->store;
    const bp_box *box = &substep->box;
    uint64_t ids[2] = {bp_store_id(store, balls.first.slot), bp_store_id(store, balls.second.slot)};
    bool turned = ids[1] < ids[0];
    const body *ball = turned ? &balls.second : &balls.first;
    bp_vector normal = bp_scaled(balls.normal, (turned ? -1 : 1) / length(balls.normal));
    double arm = length(balls.normal) * bp_store_radius(store, ball->slot) * box->scale / balls.gap.reach;
    bp_vector offset = bp_minus(bp_scaled(normal, arm), bp_scaled(ball->velocity, balls.since));
    double x = bp_box_coordinate(box, 0, bp_store_positions(store, 0)[ball->slot].fixed + llrint(offset.x));
    double y = bp_box_coordinate(box, 1, bp_store_positions(store, 1)[ball->slot].fixed + llrint(offset.y));
    bp_tally_record(tally, substep,
                    &(bp_collision){ids[turned], ids[!turned], x, y, normal.x + 0.0, normal.y + 0.0,
                                    ball->mass * length(turned ? balls.changes.second : balls.changes.first),
                                    substep->end - balls.since * box->unit});
}

static void nudge(const bp_substep *substep, size_t slot)
{
    bp_vector velocity = stored_velocity(substep->store, slot);
    if (velocity.x != 0 || velocity.y != 0)
        return;
    uint64_t hash = bp_mix(bp_mix(bp_mix(substep->physics.seed) + bp_store_id(substep->store, slot)) + substep->salt);
    store_velocity(substep->store, slot, bp_scaled(seeded_direction(hash), substep->physics.nudge));
}

static inline int64_t shift_body(const bp_substep *substep, size_t slot, bp_vector by, bp_tally *tally)
{
    const bp_store *store = substep->store;
    const bp_box *box = &substep->box;
    if (substep->touching)
        store->columns[BP_FIELD_TOUCHED].values[slot].bits = substep->stamp;
    int32_t *x = &bp_store_positions(store, 0)[slot].fixed;
    int32_t *y = &bp_store_positions(store, 1)[slot].fixed;
    const int64_t from[2] = {*x, *y};
    const int64_t to[2] = {*x + llrint(by.x), *y + llrint(by.y)};
    int32_t edge = bp_flight_clearance(substep, bp_store_radius(store, slot));
    if (to[0] >= edge && to[0] <= box->size[0] - edge && to[1] >= edge && to[1] <= box->size[1] - edge) {
        *x = (int32_t)to[0];
        *y = (int32_t)to[1];
    } else if (box->periodic) {
        *x = bp_box_stray(box, 0, to[0]);
        *y = bp_box_stray(box, 1, to[1]);
    } else {
        bp_flight_place(substep, slot, (int64_t[2]){to[0], to[1]}, tally);
    }
    bp_tally_raise(&tally->outcome.top_resolved, bp_store_speed_squared(store, slot));
    int64_t across = llabs(*x - from[0]);
    int64_t up = llabs(*y - from[1]);
    return across > up ? across : up;
}

int64_t bp_pair_resolve(const bp_substep *substep, size_t first, size_t second, bp_tally *tally)
{
    const bp_physics *physics = &substep->physics;
    pair balls = {.first = load_body(substep->store, first),
                  .second = load_body(substep->store, second),
                  .gap = bp_pair_gap(substep, first, second)};
    if (balls.gap.excess <= 0)
        return 0;
    balls.relative = bp_minus(balls.second.velocity, balls.first.velocity);

    bool rewound = physics->separation == BP_SEPARATION_REWIND && find_touch(&balls, substep->span);
    if (!rewound)
        balls.normal = present_normal(substep, &balls);
    bool approaching = rewound || bp_dot(balls.relative, balls.normal) < 0;
    if (approaching) {
        collide(substep, &balls, tally);
        if (substep->auditing)
            audit(substep, balls, tally);
        if (substep->recording)
            record(substep, balls, tally);
    }

    if (rewound) {
        balls.shifts.first = bp_scaled(balls.changes.first, balls.since);
        balls.shifts.second = bp_scaled(balls.changes.second, balls.since);
    } else if (!(approaching && physics->separation == BP_SEPARATION_CLASSIC && share_by_speed(substep, &balls))) {
        balls.shifts = bp_collision_push(balls.gap, balls.normal, balls.first.mass, balls.second.mass);
    }

    if (physics->nudge > 0 && approaching && physics->mode == BP_MODE_SWAP) {
        nudge(substep, first);
        nudge(substep, second);
    }
    int64_t one = shift_body(substep, first, balls.shifts.first, tally);
    int64_t other = shift_body(substep, second, balls.shifts.second, tally);
    return one > other ? one : other;
}
