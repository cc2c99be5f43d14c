// What bp_pair_resolve does, for a batch of contacts that share no ball. collision.h is applied in loops that the
// compiler vectorises, each kept short so that many rounds of it overlap. The unusual cases are left untouched, for
// pair.c: a ball that may meet a wall, two on one point, an old overlap in swap mode, and a spring.
#ifndef BP_ENGINE_CPU_KERNELS_COLLIDE_H
#define BP_ENGINE_CPU_KERNELS_COLLIDE_H

#include "engine/cpu/kernels/confirm.h"
#include "engine/cpu/kernels/moves.h"
#include "engine/rules/pair.h"

static inline void rewind_pairs(const bp_substep *substep, int count, int real, bool swapping, batch *pairs)
{
    const bp_box box = substep->box;
    const double span = substep->span;
    const double longest_rewind = substep->longest_rewind;
    const uint32_t pushing = flag(!swapping);
    INDEPENDENT
    for (int i = 0; i < count; i++) {
        bp_gap gap = gap_of(&box, pairs, i);
        bp_vector relative = relative_velocity(pairs, i);
        double since = bp_collision_since(gap, relative);
        bool rewound = bp_collision_is_fresh(gap, relative, since, span, longest_rewind);
        uint32_t fresh = flag(rewound);
        since = rewound ? since : 0;
        bp_vector normal = bp_minus(gap.apart, bp_scaled(relative, since));
        pairs->normal_x[i] = normal.x;
        pairs->normal_y[i] = normal.y;
        pairs->since[i] = since;
        pairs->depth[i] = bp_collision_depth(gap, pairs->first.radius[i], pairs->second.radius[i], (float)box.scale);
        pairs->overlapping[i] = flag(i < real) & flag(gap.excess > 0);
        pairs->old[i] = pairs->overlapping[i] & ~fresh & pushing;
        pairs->handled[i] = pairs->overlapping[i] & (fresh | pushing);
        pairs->colliding[i] = fresh | flag(bp_dot(relative, normal) < 0);
    }
}

// Before the touches are renewed.
static inline void flag_crowded(uint32_t stamp, int count, batch *pairs)
{
    for (int i = 0; i < count; i++)
        pairs->crowded[i] = flag(bp_touch_is_recent(stamp, pairs->first.touched[i])) &
                            flag(bp_touch_is_recent(stamp, pairs->second.touched[i]));
}

static inline void set_change(batch_balls *balls, int i, bp_vector change, double since)
{
    balls->change_x[i] = (float)change.x;
    balls->change_y[i] = (float)change.y;
    balls->shift_x[i] = round_shift(change.x * since);
    balls->shift_y[i] = round_shift(change.y * since);
}

ALWAYS_INLINE bp_changes changes_of(const batch *pairs, int i, bool swapping, double restitution, bp_vector relative)
{
    bp_vector normal = {pairs->normal_x[i], pairs->normal_y[i]};
    return swapping ? bp_collision_swap(relative)
                    : bp_collision_bounce(normal, relative, pairs->first.mass[i], pairs->second.mass[i], restitution);
}

ALWAYS_INLINE void bounce_pairs(const bp_substep *substep, int count, bool swapping, batch *pairs)
{
    const double restitution = substep->restitution;

    INDEPENDENT
    for (int i = 0; i < count; i++) {
        bp_vector normal = {pairs->normal_x[i], pairs->normal_y[i]};
        bp_changes changes = changes_of(pairs, i, swapping, restitution, relative_velocity(pairs, i));
        set_change(&pairs->first, i, changes.first, pairs->since[i]);
        set_change(&pairs->second, i, changes.second, pairs->since[i]);
        pairs->virial[i] = bp_collision_virial(normal, changes, pairs->first.mass[i], pairs->second.mass[i]);
    }
}

// The value, or else -0, which can be added to any float without changing a bit.
static inline float masked(float value, uint32_t kept)
{
    return (bp_word){((bp_word){.real = value}.bits & kept) | (0x80000000U & ~kept)}.real;
}

// An old overlap is pushed apart, and keeps its velocities unless it was closing. Two balls on one point have no
// normal, and their shift comes out as NaN.
static inline void push_ball(batch_balls *balls, int i, uint32_t old, uint32_t colliding, bp_vector shift)
{
    balls->shift_x[i] = (int32_t)(((uint32_t)round_shift(shift.x) & old) | ((uint32_t)balls->shift_x[i] & ~old));
    balls->shift_y[i] = (int32_t)(((uint32_t)round_shift(shift.y) & old) | ((uint32_t)balls->shift_y[i] & ~old));
    balls->change_x[i] = masked(balls->change_x[i], colliding);
    balls->change_y[i] = masked(balls->change_y[i], colliding);
}

static void push_pairs(const bp_substep *substep, int count, batch *pairs)
{
    const bp_box box = substep->box;
    INDEPENDENT
    for (int i = 0; i < count; i++) {
        bp_gap gap = gap_of(&box, pairs, i);
        bp_changes shifts = bp_collision_push(gap, gap.apart, pairs->first.mass[i], pairs->second.mass[i]);
        push_ball(&pairs->first, i, pairs->old[i], pairs->colliding[i], shifts.first);
        push_ball(&pairs->second, i, pairs->old[i], pairs->colliding[i], shifts.second);
    }
}

static inline void move_pairs(const bp_substep *substep, int count, bool swapping, batch *pairs)
{
    batch_balls *first = &pairs->first;
    batch_balls *second = &pairs->second;
    for (int i = 0; i < count; i += LANES) {
        wide_float vx[2] = {wide_load_float(first->vx + i), wide_load_float(second->vx + i)};
        wide_float vy[2] = {wide_load_float(first->vy + i), wide_load_float(second->vy + i)};
        wide_int outside =
            swapping ? move_balls(substep, first, i, vx[1], vy[1]) | move_balls(substep, second, i, vx[0], vy[0])
                     : move_balls(substep, first, i, vx[0] + wide_load_float(first->change_x + i),
                                  vy[0] + wide_load_float(first->change_y + i)) |
                           move_balls(substep, second, i, vx[1] + wide_load_float(second->change_x + i),
                                      vy[1] + wide_load_float(second->change_y + i));
        wide_store(pairs->handled + i, wide_load(pairs->handled + i) & ((outside >> 31) - 1));
    }
}

// While the store still has the balls as they were.
static void record_pairs(const bp_world *world, const batch *pairs, uint64_t which, bp_tally *tally)
{
    const bp_substep *substep = &world->substep;
    for (; which; which &= which - 1) {
        int i = __builtin_ctzll(which);
        bp_body first = bp_store_get_body(&world->store, pairs->first.slot[i]);
        bp_body second = bp_store_get_body(&world->store, pairs->second.slot[i]);
        bp_changes changes =
            changes_of(pairs, i, substep->swapping, substep->restitution, bp_pair_relative(&first, &second));
        bp_pair_record(substep, &first, &second, (bp_vector){pairs->normal_x[i], pairs->normal_y[i]}, pairs->since[i],
                       changes, tally);
    }
}

static uint64_t collide(const bp_world *world, const bp_contact *contacts, size_t real, bool finding, bp_worker *worker)
{
    const bp_substep *substep = &world->substep;
    const bp_grid *grid = &world->cpu->grid;
    _Alignas(64) batch pairs;
    int count = load_slots(contacts, real, &pairs);
    load_balls(world->store.columns, grid->anchors, count, &pairs.first);
    load_balls(world->store.columns, grid->anchors, count, &pairs.second);

    bp_outcome *outcome = &worker->tally.outcome;

    bool swapping = substep->swapping;
    rewind_pairs(substep, count, (int)real, swapping, &pairs);
    if (finding)
        note_overlaps(&pairs, count, outcome);
    if (substep->touching) {
        flag_crowded(substep->stamp, count, &pairs);
        renew_touches(substep, count, &pairs.first);
        renew_touches(substep, count, &pairs.second);
    }
    if (finding && substep->bedding) {
        flag_springs(substep, count, &pairs);
        for (int i = 0; i < count; i++)
            pairs.handled[i] &= ~pairs.spring[i];
    }
    for (int i = 0; substep->bedding && i < count; i++) {
        pairs.first.touched[i] = bp_touch_delay(pairs.first.touched[i], pairs.depth[i] > substep->delaying_depth);
        pairs.second.touched[i] = bp_touch_delay(pairs.second.touched[i], pairs.depth[i] > substep->delaying_depth);
    }
    if (swapping)
        bounce_pairs(substep, count, true, &pairs);
    else
        bounce_pairs(substep, count, false, &pairs);
    if (collect_flags(pairs.old, count))
        push_pairs(substep, count, &pairs);
    move_pairs(substep, count, swapping, &pairs);
    if (substep->lines.cells[0]) {
        keep_to_rooms(grid, count, &pairs.first, pairs.handled);
        keep_to_rooms(grid, count, &pairs.second, pairs.handled);
    }

    uint64_t handled = collect_flags(pairs.handled, count);
    uint64_t collided = handled & collect_flags(pairs.colliding, count);
    if (substep->recording)
        record_pairs(world, &pairs, collided, &worker->tally);
    store_pairs(world, &pairs, handled);
    note_balls(grid, pairs.handled, count, &pairs.first, worker);
    note_balls(grid, pairs.handled, count, &pairs.second, worker);
    worker->vector_contacts += (uint64_t)__builtin_popcountll(handled);
    for (int i = 0; i < count; i++)
        pairs.colliding[i] &= pairs.handled[i];
    sum_flagged(&worker->tally, BP_SUM_VIRIAL, pairs.virial, pairs.colliding, count);
    outcome->counts[BP_COUNT_COLLISIONS] += __builtin_popcountll(collided);

    if (substep->bedding)
        outcome->counts[BP_COUNT_CROWDED_COLLISIONS] +=
            __builtin_popcountll(collided & collect_flags(pairs.crowded, count));
    return collect_flags(pairs.overlapping, count) & ~handled;
}

#endif
