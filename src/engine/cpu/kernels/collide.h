// The SIMD narrowphase: kernels that confirm and resolve a batch of contacts (batch.h), with the same bits as the
// scalar rules, the plain C physics in rules/. A contact is a spring (lasting, as in a pile) or an impact (a
// collision).
//
// `confirm` does what bp_pair_find, bp_spring_evaluate and bp_pair_age do. `collide` does what bp_pair_resolve does,
// for contacts that share no ball: it rewinds each pair to the time at which it touched, bounces it there, and replays
// that time with the new velocities. The arithmetic is that of rules/collision.h, in loops that the compiler
// vectorises. Each loop is kept short, so that the processor can overlap many iterations.
//
// `collide` leaves the unusual cases unchanged, for the scalar rules: a ball that may hit a side of the box or an
// obstacle, two balls with the same centre, an overlap too old to rewind in swap mode (where balls exchange
// velocities), and a spring.
#ifndef BP_ENGINE_CPU_KERNELS_COLLIDE_H
#define BP_ENGINE_CPU_KERNELS_COLLIDE_H

#include "engine/cpu/impulses.h"
#include "engine/cpu/kernels/batch.h"
#include "engine/cpu/kernels/walls.h"
#include "engine/rules/pair.h"

// ---- Confirming -----------------------------------------------------------------------------------------------------

// Counts the pairs that overlap in the substep's statistics, as bp_pair_find does, and returns a bit for each.
static uint64_t tally_overlaps(const contact_batch *pairs, int count, bp_outcome *outcome)
{
    tally_depths(pairs->depth, pairs->overlapping, count, &outcome->counts[BP_COUNT_DEPTH],
                 &outcome->maxima[BP_MAXIMUM_DEPTH]);
    uint64_t found = mask_bits(pairs->overlapping, count);
    outcome->counts[BP_COUNT_CONTACTS] += __builtin_popcountll(found);
    outcome->counts[BP_COUNT_OVERLAPS] += __builtin_popcountll(found);
    return found;
}

// Adds the impulses of the springs to their balls, and returns a bit for each spring. Scalar code is enough, because a
// world with many springs uses a neighbour list and springs.h instead.
static uint64_t add_springs(const bp_world *world, int count, contact_batch *pairs, bp_worker *worker)
{
    update_touches(&world->substep, count, &pairs->first);
    update_touches(&world->substep, count, &pairs->second);
    mask_springs(&world->substep, count, pairs);
    uint64_t springs = mask_bits(pairs->spring, count);
    for (uint64_t remaining = springs; remaining; remaining &= remaining - 1) {
        int i = __builtin_ctzll(remaining);
        bp_impulses_add_spring(world, worker, (bp_contact){pairs->first.slot[i], pairs->second.slot[i]});
    }
    return springs;
}

// Tests `used` candidates exactly. Springs add their impulses, and impacts are queued with the time since they touched.
static void confirm(const bp_world *world, const bp_contact *contacts, size_t used, bp_worker *worker)
{
    _Alignas(64) contact_batch pairs;
    int count = load_slots(contacts, used, &pairs);
    load_balls(world->store.columns, NULL, count, &pairs.first);
    load_balls(world->store.columns, NULL, count, &pairs.second);
    const bp_box box = world->box;
    INDEPENDENT
    for (int i = 0; i < count; i++) {
        bp_gap gap = gap_of(&box, &pairs, i);
        pairs.depth[i] = bp_collision_depth(gap, pairs.first.radius[i], pairs.second.radius[i], (float)box.scale);
        pairs.overlapping[i] = mask_of(i < (int)used) & mask_of(gap.excess > 0);
    }
    uint64_t impacts = tally_overlaps(&pairs, count, &worker->tally.outcome);
    if (world->substep.has_springs)
        impacts &= ~add_springs(world, count, &pairs, worker);
    if (!impacts)
        return;

    const double duration = world->substep.duration;
    uint32_t ages[BP_BATCH_SIZE];
    INDEPENDENT
    for (int i = 0; i < count; i++)
        ages[i] = bp_collision_age(bp_collision_time_since_touch(gap_of(&box, &pairs, i), relative_velocity(&pairs, i)),
                                   duration);
    for (; impacts; impacts &= impacts - 1) {
        int i = __builtin_ctzll(impacts);
        worker->impacts.items[worker->impacts.count++] = (bp_impact){contacts[i], ages[i]};
    }
}

// ---- Moving the balls of a batch ------------------------------------------------------------------------------------

// Rounds to the nearest integer, as llrint does, but vectorises: adding 1.5 * 2^52 leaves a double no bits for a
// fraction. A shift that is too large, or NaN, becomes one that leaves any box, so that its pair goes to the scalar
// rules.
static inline int32_t round_shift(double shift)
{
    return (int32_t)((fabs(shift) < 0x1p30 ? shift : INT32_MAX) + 0x1.8p52 - 0x1.8p52);
}

// Shifts one vector of a batch's balls and sets their velocities. Returns a sign bit for each that would hit a side.
static inline wide_int move_balls(const bp_substep *substep, batch_balls *balls, int i, wide_float vx, wide_float vy)
{
    wide_int x = wide_load(balls->x + i) + wide_load(balls->shift_x + i);
    wide_int y = wide_load(balls->y + i) + wide_load(balls->shift_y + i);
    wide_store(balls->x + i, x);
    wide_store(balls->y + i, y);
    wide_store_float(balls->vx + i, vx);
    wide_store_float(balls->vy + i, vy);
    wide_box box = wide_box_of(&substep->box);
    return wide_outside_box(&box, x, y, wide_wall_radius(substep, wide_load_float(balls->radius + i)));
}

// Returns a mask of the lanes whose slots are on a level: slot - end is negative, and slot - first is not.
static inline wide_int in_level(const bp_level *level, wide_int slot)
{
    return -(((slot - level->slots.end) & ~(slot - level->slots.first)) >> 31);
}

// Clears `handled` for each ball that has left its clearance circle (cpu/clearance.h), and so may have hit an obstacle.
// Here and below, (outside >> 31) - 1 is a mask of the lanes whose sign bit is clear.
static void check_circles(const bp_grid *grid, int count, const batch_balls *balls, uint32_t *handled)
{
    uint32_t circles[BP_BATCH_SIZE];
    gather((bp_column){grid->clearances, SIZE_MAX}, balls->slot, count, circles);
    const uint32_t max_drift = (uint32_t)grid->least_max_drift;
    for (int i = 0; i < count; i += LANES) {
        wide_int x = wide_load(balls->x + i);
        wide_int y = wide_load(balls->y + i);
        wide_int shift_x = wide_load(balls->shift_x + i);
        wide_int shift_y = wide_load(balls->shift_y + i);
        wide_int circle = wide_load(circles + i);
        wide_int outside = wide_long_move(shift_x, shift_y, max_drift);
        for (const bp_level *level = grid->levels; level < grid->levels + grid->level_count; level++)
            outside |= in_level(level, wide_load(balls->slot + i)) &
                       wide_outside_circle(wide_coarse(x, y, level->coarse_shift), circle);
        wide_store(handled + i, wide_load(handled + i) & ((outside >> 31) - 1));
    }
}

// Raises the tally's top speed and the worker's drift (cpu/drift.h) to cover the balls of the handled pairs.
static void update_maxima(const bp_grid *grid, const uint32_t *handled, int count, const batch_balls *balls,
                          bp_worker *worker)
{
    const uint32_t max_drift = (uint32_t)grid->least_max_drift;
    wide_int top_speed_squared = {0}; // Floats that are not negative are in the same order as their bits.
    wide_int longest = {0};           // the greatest shift + max_drift; a long negative shift wraps to a huge value
    for (int i = 0; i < count; i += LANES) {
        wide_float vx = wide_load_float(balls->vx + i);
        wide_float vy = wide_load_float(balls->vy + i);
        top_speed_squared = wide_max(top_speed_squared, wide_float_bits(vx * vx + vy * vy) & wide_load(handled + i));
        wide_int larger =
            wide_max(wide_load(balls->shift_x + i) + max_drift, wide_load(balls->shift_y + i) + max_drift);
        longest = wide_max(longest, larger & wide_load(handled + i));
    }
    bp_tally_keep_maximum(&worker->tally.outcome.maxima[BP_MAXIMUM_CONTACT_SPEED_SQUARED],
                          (bp_word){wide_max_lane(top_speed_squared)}.real);
    worker->drift_overflowed |= wide_max_lane(longest) > 2 * max_drift;

    for (int level_index = 0; level_index < grid->level_count; level_index++) {
        const bp_level *level = &grid->levels[level_index];
        wide_int max_offsets = {0};
        for (int i = 0; i < count; i += LANES) {
            wide_int coarse = wide_coarse(wide_load(balls->x + i), wide_load(balls->y + i), level->coarse_shift);
            wide_int drift = wide_coarse_subtract(coarse, wide_load(balls->coarse_at_sort + i));
            max_offsets = wide_coarse_max_abs(max_offsets, drift & in_level(level, wide_load(balls->slot + i)) &
                                                               wide_load(handled + i));
        }
        worker->drift[level_index] = max_u32(worker->drift[level_index], wide_coarse_max_half(max_offsets));
    }
}

// ---- Colliding ------------------------------------------------------------------------------------------------------

// Finds when each pair first touched, and its contact normal at that time, and sets the masks that follow from those.
static inline void rewind_pairs(const bp_substep *substep, int count, int used, bool swapping, contact_batch *pairs)
{
    const bp_box box = substep->box;
    const double duration = substep->duration;
    const double max_rewind = substep->max_rewind;
    const uint32_t pushing = mask_of(!swapping);
    INDEPENDENT
    for (int i = 0; i < count; i++) {
        bp_gap gap = gap_of(&box, pairs, i);
        bp_vector relative = relative_velocity(pairs, i);
        double elapsed = bp_collision_time_since_touch(gap, relative);
        bool rewound = bp_collision_can_rewind(gap, relative, elapsed, duration, max_rewind);
        uint32_t rewinding = mask_of(rewound);
        elapsed = rewound ? elapsed : 0;
        bp_vector normal = bp_minus(gap.delta, bp_scaled(relative, elapsed));
        pairs->normal_x[i] = normal.x;
        pairs->normal_y[i] = normal.y;
        pairs->elapsed[i] = elapsed;
        pairs->depth[i] = bp_collision_depth(gap, pairs->first.radius[i], pairs->second.radius[i], (float)box.scale);
        pairs->overlapping[i] = mask_of(i < used) & mask_of(gap.excess > 0);
        pairs->too_old[i] = pairs->overlapping[i] & ~rewinding & pushing;
        pairs->handled[i] = pairs->overlapping[i] & (rewinding | pushing);
        pairs->colliding[i] = rewinding | mask_of(bp_dot(relative, normal) < 0);
    }
}

// Sets pairs->crowded. It must be called before update_touches.
static inline void mask_crowded(uint32_t stamp, int count, contact_batch *pairs)
{
    for (int i = 0; i < count; i++)
        pairs->crowded[i] = mask_of(bp_touch_is_recent(stamp, pairs->first.touched[i])) &
                            mask_of(bp_touch_is_recent(stamp, pairs->second.touched[i]));
}

// Records a change of velocity, and the shift that it makes over the rewound time.
static inline void set_change(batch_balls *balls, int i, bp_vector change, double elapsed)
{
    balls->change_x[i] = (float)change.x;
    balls->change_y[i] = (float)change.y;
    balls->shift_x[i] = round_shift(change.x * elapsed);
    balls->shift_y[i] = round_shift(change.y * elapsed);
}

ALWAYS_INLINE bp_changes changes_of(const contact_batch *pairs, int i, bool swapping, double restitution,
                                    bp_vector relative)
{
    bp_vector normal = {pairs->normal_x[i], pairs->normal_y[i]};
    return swapping ? bp_collision_swap(relative)
                    : bp_collision_bounce(normal, relative, pairs->first.mass[i], pairs->second.mass[i], restitution);
}

ALWAYS_INLINE void bounce_pairs(const bp_substep *substep, int count, bool swapping, contact_batch *pairs)
{
    const double restitution = substep->restitution;
    INDEPENDENT
    for (int i = 0; i < count; i++) {
        bp_vector normal = {pairs->normal_x[i], pairs->normal_y[i]};
        bp_changes changes = changes_of(pairs, i, swapping, restitution, relative_velocity(pairs, i));
        set_change(&pairs->first, i, changes.first, pairs->elapsed[i]);
        set_change(&pairs->second, i, changes.second, pairs->elapsed[i]);
        pairs->virial[i] = bp_collision_virial(normal, changes, pairs->first.mass[i], pairs->second.mass[i]);
    }
}

// Returns the value if the mask is set. Otherwise returns -0, which can be added to any float without changing a bit.
static inline float value_or_minus_zero(float value, uint32_t mask)
{
    return (bp_word){((bp_word){.real = value}.bits & mask) | (0x80000000U & ~mask)}.real;
}

// Replaces the shift of a ball whose overlap is too old, and cancels its change of velocity unless the pair is
// colliding.
static inline void push_ball(batch_balls *balls, int i, uint32_t too_old, uint32_t colliding, bp_vector shift)
{
    balls->shift_x[i] =
        (int32_t)(((uint32_t)round_shift(shift.x) & too_old) | ((uint32_t)balls->shift_x[i] & ~too_old));
    balls->shift_y[i] =
        (int32_t)(((uint32_t)round_shift(shift.y) & too_old) | ((uint32_t)balls->shift_y[i] & ~too_old));
    balls->change_x[i] = value_or_minus_zero(balls->change_x[i], colliding);
    balls->change_y[i] = value_or_minus_zero(balls->change_y[i], colliding);
}

// Pushes apart the overlaps that are too old to rewind. Two balls with the same centre have no normal, so their shifts
// come out as NaN.
static void push_pairs(const bp_substep *substep, int count, contact_batch *pairs)
{
    const bp_box box = substep->box;
    INDEPENDENT
    for (int i = 0; i < count; i++) {
        bp_gap gap = gap_of(&box, pairs, i);
        bp_changes shifts = bp_collision_push_apart(gap, gap.delta, pairs->first.mass[i], pairs->second.mass[i]);
        push_ball(&pairs->first, i, pairs->too_old[i], pairs->colliding[i], shifts.first);
        push_ball(&pairs->second, i, pairs->too_old[i], pairs->colliding[i], shifts.second);
    }
}

// Applies the shifts and changes within the batch, and clears `handled` for each pair that would hit a side.
static inline void move_pairs(const bp_substep *substep, int count, bool swapping, contact_batch *pairs)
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

// Records the selected collisions as events. The store must still hold the balls as they were before.
static void record_pairs(const bp_world *world, const contact_batch *pairs, uint64_t selected, bp_tally *tally)
{
    const bp_substep *substep = &world->substep;
    for (; selected; selected &= selected - 1) {
        int i = __builtin_ctzll(selected);
        bp_body first = bp_store_get_body(&world->store, pairs->first.slot[i]);
        bp_body second = bp_store_get_body(&world->store, pairs->second.slot[i]);
        bp_changes changes =
            changes_of(pairs, i, substep->swapping, substep->restitution, bp_pair_relative_velocity(&first, &second));
        bp_pair_record(substep, &first, &second, (bp_vector){pairs->normal_x[i], pairs->normal_y[i]}, pairs->elapsed[i],
                       changes, tally);
    }
}

// Writes the balls of the selected pairs back to the store.
static inline void store_pairs(const bp_world *world, const contact_batch *pairs, uint64_t selected)
{
    const bp_substep *substep = &world->substep;
    const bp_column *columns = world->store.columns;
    bp_word *x = columns[BP_COLUMN_X].values;
    bp_word *y = columns[BP_COLUMN_Y].values;
    bp_word *vx = columns[BP_COLUMN_VX].values;
    bp_word *vy = columns[BP_COLUMN_VY].values;
    bp_word *touched = substep->tracks_touches ? columns[BP_COLUMN_TOUCHED].values : NULL;
    for (; selected; selected &= selected - 1) {
        int i = __builtin_ctzll(selected);
        const size_t slots[2] = {pairs->first.slot[i], pairs->second.slot[i]};
        for (int ball = 0; ball < 2; ball++) {
            const batch_balls *balls = ball ? &pairs->second : &pairs->first;
            x[slots[ball]].fixed = balls->x[i];
            y[slots[ball]].fixed = balls->y[i];
            vx[slots[ball]].real = balls->vx[i];
            vy[slots[ball]].real = balls->vy[i];
            if (touched)
                touched[slots[ball]].bits = balls->touched[i];
        }
    }
}

// Resolves `used` contacts that share no ball, and returns a bit for each overlapping pair that it left unchanged.
static uint64_t collide(const bp_world *world, const bp_contact *contacts, size_t used, bool confirming,
                        bp_worker *worker)
{
    const bp_substep *substep = &world->substep;
    const bp_grid *grid = &world->cpu->grid;
    _Alignas(64) contact_batch pairs;
    int count = load_slots(contacts, used, &pairs);
    load_balls(world->store.columns, grid->coarse_at_sort, count, &pairs.first);
    load_balls(world->store.columns, grid->coarse_at_sort, count, &pairs.second);

    bp_outcome *outcome = &worker->tally.outcome;
    bool swapping = substep->swapping;
    rewind_pairs(substep, count, (int)used, swapping, &pairs);
    if (confirming)
        tally_overlaps(&pairs, count, outcome);
    if (substep->tracks_touches) {
        mask_crowded(substep->stamp, count, &pairs);
        update_touches(substep, count, &pairs.first);
        update_touches(substep, count, &pairs.second);
    }
    if (confirming && substep->has_springs) {
        mask_springs(substep, count, &pairs);
        for (int i = 0; i < count; i++)
            pairs.handled[i] &= ~pairs.spring[i];
    }
    for (int i = 0; substep->has_springs && i < count; i++) {
        pairs.first.touched[i] =
            bp_touch_delay_bedding(pairs.first.touched[i], pairs.depth[i] > substep->max_bedding_depth);
        pairs.second.touched[i] =
            bp_touch_delay_bedding(pairs.second.touched[i], pairs.depth[i] > substep->max_bedding_depth);
    }
    if (swapping)
        bounce_pairs(substep, count, true, &pairs);
    else
        bounce_pairs(substep, count, false, &pairs);
    if (mask_bits(pairs.too_old, count))
        push_pairs(substep, count, &pairs);
    move_pairs(substep, count, swapping, &pairs);
    if (bp_substep_has_obstacles(substep)) {
        check_circles(grid, count, &pairs.first, pairs.handled);
        check_circles(grid, count, &pairs.second, pairs.handled);
    }

    uint64_t handled = mask_bits(pairs.handled, count);
    uint64_t collided = handled & mask_bits(pairs.colliding, count);
    if (substep->recording)
        record_pairs(world, &pairs, collided, &worker->tally);
    store_pairs(world, &pairs, handled);
    update_maxima(grid, pairs.handled, count, &pairs.first, worker);
    update_maxima(grid, pairs.handled, count, &pairs.second, worker);
    worker->vector_contacts += (uint64_t)__builtin_popcountll(handled);
    for (int i = 0; i < count; i++)
        pairs.colliding[i] &= pairs.handled[i];
    worker->tally.used_sums |= 1U << BP_SUM_VIRIAL;
    bp_exact_sum_add_many(&worker->tally.sums[BP_SUM_VIRIAL], pairs.virial, pairs.colliding, (size_t)count);
    outcome->counts[BP_COUNT_COLLISIONS] += __builtin_popcountll(collided);
    if (substep->has_springs)
        outcome->counts[BP_COUNT_CROWDED_COLLISIONS] +=
            __builtin_popcountll(collided & mask_bits(pairs.crowded, count));
    return mask_bits(pairs.overlapping, count) & ~handled;
}

#endif
