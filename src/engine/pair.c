// Rotate, resolve, rotate back, without the trigonometry: the change of velocity lies along the contact normal, so the
// tangent is left alone. The arithmetic is in doubles and the normal is never normalised. Each change of velocity is
// rounded to a float and then added. With float normals or float shares of mass, a gas steadily gains energy.
#include "engine/pair.h"

#include "engine/flight.h"
#include "engine/mix.h"

#include <stdlib.h>

typedef struct vector {
    double x, y;
} vector;

typedef struct body {
    size_t slot;
    double mass;
    vector velocity; // before
    vector change;   // of velocity
    vector shift;    // of position, in units
} body;

typedef struct pair {
    body first, second;
    bp_gap gap;
    vector relative; // the second ball's velocity, seen from the first
    vector normal;   // from the first centre to the second where they collide
    double since;    // how long ago that was
} pair;

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y;
}

static double cross(vector a, vector b)
{
    return a.x * b.y - a.y * b.x;
}

static double length(vector a)
{
    return sqrt(dot(a, a));
}

static vector scaled(vector a, double factor)
{
    return (vector){a.x * factor, a.y * factor};
}

static vector plus(vector a, vector b)
{
    return (vector){a.x + b.x, a.y + b.y};
}

static vector minus(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y};
}

// A unit vector, as likely to point one way as another: the first of a hash's points that falls inside the circle.
static vector seeded_direction(uint64_t hash)
{
    for (;; hash = bp_mix(hash)) {
        vector point = {(int32_t)(uint32_t)hash + 0.5, (int32_t)(uint32_t)(hash >> 32) + 0.5};
        if (dot(point, point) < 0x1p62)
            return scaled(point, 1 / length(point));
    }
}

static vector stored_velocity(const bp_store *store, size_t slot)
{
    return (vector){bp_store_velocities(store, 0)[slot].real, bp_store_velocities(store, 1)[slot].real};
}

static void store_velocity(const bp_store *store, size_t slot, vector velocity)
{
    bp_store_velocities(store, 0)[slot].real = (float)velocity.x;
    bp_store_velocities(store, 1)[slot].real = (float)velocity.y;
}

static body load_body(const bp_store *store, size_t slot)
{
    return (body){.slot = slot, .mass = bp_store_mass(store, slot), .velocity = stored_velocity(store, slot)};
}

// Solves |gap - relative * since| = reach. False when the overlap is older than two substeps.
static bool find_touch(pair *balls, double span)
{
    vector gap = {balls->gap.x, balls->gap.y};
    double a = dot(balls->relative, balls->relative);
    double b = dot(gap, balls->relative);
    double c = balls->gap.squared - balls->gap.reach * balls->gap.reach;
    double root = b + sqrt(b * b - a * c);
    if (!(a > 0 && root <= 2 * span * a))
        return false;
    balls->since = root / a;
    balls->normal = minus(gap, scaled(balls->relative, balls->since));
    return true;
}

static vector present_normal(const bp_substep *substep, const pair *balls)
{
    if (balls->gap.squared > 0)
        return (vector){balls->gap.x, balls->gap.y};
    uint64_t first = bp_store_id(substep->store, balls->first.slot);
    uint64_t second = bp_store_id(substep->store, balls->second.slot);
    return scaled(seeded_direction(bp_mix(bp_mix(first) + bp_mix(second) + substep->salt)), first < second ? 1 : -1);
}

static void add_change(const bp_store *store, const body *ball)
{
    bp_store_velocities(store, 0)[ball->slot].real += (float)ball->change.x;
    bp_store_velocities(store, 1)[ball->slot].real += (float)ball->change.y;
}

static void collide(const bp_substep *substep, pair *balls, bp_tally *tally)
{
    body *first = &balls->first;
    body *second = &balls->second;
    if (substep->physics.mode == BP_MODE_SWAP) {
        first->change = balls->relative;
        second->change = scaled(balls->relative, -1);
        store_velocity(substep->store, first->slot, second->velocity);
        store_velocity(substep->store, second->slot, first->velocity);
    } else {
        double restitution = substep->physics.restitution;
        if (restitution < 1 && bp_substep_is_crowded(substep, first->slot) &&
            bp_substep_is_crowded(substep, second->slot)) {
            restitution = 1;
            tally->outcome.crowded_collisions++;
        }
        double impulse = (1 + restitution) * dot(balls->relative, balls->normal) /
                         (dot(balls->normal, balls->normal) * (first->mass + second->mass));
        first->change = scaled(balls->normal, impulse * second->mass);
        second->change = scaled(balls->normal, -impulse * first->mass);
        add_change(substep->store, first);
        add_change(substep->store, second);
    }
    tally->outcome.collisions++;
    vector traded = minus(scaled(second->change, second->mass), scaled(first->change, first->mass));
    bp_sum_add(&tally->virial, dot(balls->normal, traded) / 2);
}

// The classic separation: each ball takes a share of the overlap by its new speed, along the normal or, in swap mode,
// along x. False when neither moves that way.
static bool share_by_speed(const bp_substep *substep, pair *balls)
{
    bool swapped = substep->physics.mode == BP_MODE_SWAP;
    vector axis = swapped ? (vector){1, 0} : scaled(balls->normal, 1 / length(balls->normal));
    double depth = balls->gap.reach - (swapped ? fabs(balls->gap.x) : sqrt(balls->gap.squared));
    double first = dot(stored_velocity(substep->store, balls->first.slot), axis);
    double second = dot(stored_velocity(substep->store, balls->second.slot), axis);
    double both = fabs(first) + fabs(second);
    if (both == 0)
        return false;
    balls->first.shift = scaled(axis, depth * first / both);
    balls->second.shift = scaled(axis, depth * second / both);
    return true;
}

// Keeps the centre of mass. The two spare units outweigh rounding, so that the pair really parts.
static void push_apart(pair *balls)
{
    double depth = balls->gap.reach - sqrt(balls->gap.squared) + 2;
    double push = depth / (length(balls->normal) * (balls->first.mass + balls->second.mass));
    balls->first.shift = scaled(balls->normal, -push * balls->second.mass);
    balls->second.shift = scaled(balls->normal, push * balls->first.mass);
}

static void audit(const bp_substep *substep, pair balls, bp_tally *tally)
{
    const body *first = &balls.first;
    const body *second = &balls.second;
    vector on_first = scaled(minus(stored_velocity(substep->store, first->slot), first->velocity), first->mass);
    vector on_second = scaled(minus(stored_velocity(substep->store, second->slot), second->velocity), second->mass);
    vector apart = scaled(balls.normal, substep->box.unit);
    vector turning = minus(scaled(on_second, first->mass), scaled(on_first, second->mass));
    double impulse = (length(on_first) + length(on_second)) / 2;
    bp_sum_add(&tally->audit[BP_AUDIT_IMPULSE], impulse);
    bp_sum_add(&tally->audit[BP_AUDIT_MOMENTUM_ERROR], length(plus(on_first, on_second)));
    bp_sum_add(&tally->audit[BP_AUDIT_ANGULAR_IMPULSE], impulse * length(apart));
    bp_sum_add(&tally->audit[BP_AUDIT_ANGULAR_ERROR], fabs(cross(apart, turning)) / (first->mass + second->mass));
}

static void record(const bp_substep *substep, pair balls, bp_tally *tally)
{
    const bp_store *store = substep->store;
    const bp_box *box = &substep->box;
    uint64_t ids[2] = {bp_store_id(store, balls.first.slot), bp_store_id(store, balls.second.slot)};
    bool turned = ids[1] < ids[0];
    const body *ball = turned ? &balls.second : &balls.first;
    vector normal = scaled(balls.normal, (turned ? -1 : 1) / length(balls.normal));
    double arm = length(balls.normal) * bp_store_radius(store, ball->slot) * box->scale / balls.gap.reach;
    vector offset = minus(scaled(normal, arm), scaled(ball->velocity, balls.since));
    double x = bp_box_coordinate(box, 0, bp_store_positions(store, 0)[ball->slot].fixed + llrint(offset.x));
    double y = bp_box_coordinate(box, 1, bp_store_positions(store, 1)[ball->slot].fixed + llrint(offset.y));
    bp_tally_record(tally, substep,
                    &(bp_collision){ids[turned], ids[!turned], x, y, normal.x + 0.0, normal.y + 0.0,
                                    ball->mass * length(ball->change), substep->end - balls.since * box->unit});
}

static void nudge(const bp_substep *substep, size_t slot)
{
    vector velocity = stored_velocity(substep->store, slot);
    if (velocity.x != 0 || velocity.y != 0)
        return;
    uint64_t hash = bp_mix(bp_mix(bp_mix(substep->physics.seed) + bp_store_id(substep->store, slot)) + substep->salt);
    store_velocity(substep->store, slot, scaled(seeded_direction(hash), substep->physics.nudge));
}

static inline int64_t shift_body(const bp_substep *substep, size_t slot, vector by, bp_tally *tally)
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
    if (!bp_pair_overlaps(&balls.gap))
        return 0;
    balls.relative = minus(balls.second.velocity, balls.first.velocity);

    bool rewound = physics->separation == BP_SEPARATION_REWIND && find_touch(&balls, substep->span);
    if (!rewound)
        balls.normal = present_normal(substep, &balls);
    bool approaching = rewound || dot(balls.relative, balls.normal) < 0;
    if (approaching) {
        collide(substep, &balls, tally);
        if (substep->auditing)
            audit(substep, balls, tally);
        if (substep->recording)
            record(substep, balls, tally);
    }

    if (rewound) {
        balls.first.shift = scaled(balls.first.change, balls.since);
        balls.second.shift = scaled(balls.second.change, balls.since);
    } else if (!(approaching && physics->separation == BP_SEPARATION_CLASSIC && share_by_speed(substep, &balls))) {
        push_apart(&balls);
    }

    if (physics->nudge > 0 && approaching && physics->mode == BP_MODE_SWAP) {
        nudge(substep, first);
        nudge(substep, second);
    }
    int64_t one = shift_body(substep, first, balls.first.shift, tally);
    int64_t other = shift_body(substep, second, balls.second.shift, tally);
    return one > other ? one : other;
}
