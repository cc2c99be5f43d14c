// Resolves a batch of contacts that share no ball. It takes the usual case, a fresh overlap that ends clear of the
// walls, and leaves any other untouched for pair.c. The balls are copied into arrays, collision.h is applied in loops
// that the compiler vectorises, and they are copied back. Each loop is kept short, so that many rounds of it overlap.
#ifndef BP_ENGINE_KERNELS_COLLIDE_H
#define BP_ENGINE_KERNELS_COLLIDE_H

#include "engine/collision.h"
#include "engine/kernels.h"
#include "engine/simd/wide.h"

// The first balls of the pairs, or the second.
typedef struct batch_balls {
    uint32_t slot[BP_PAIRS], touched[BP_PAIRS], anchor[BP_PAIRS];
    int32_t x[BP_PAIRS], y[BP_PAIRS], shift_x[BP_PAIRS], shift_y[BP_PAIRS];
    float vx[BP_PAIRS], vy[BP_PAIRS], change_x[BP_PAIRS], change_y[BP_PAIRS];
    float radius[BP_PAIRS], mass[BP_PAIRS];
} batch_balls;

typedef struct batch {
    batch_balls first, second;
    double normal_x[BP_PAIRS], normal_y[BP_PAIRS], since[BP_PAIRS], virial[BP_PAIRS];
    float depth[BP_PAIRS];
    uint32_t overlapping[BP_PAIRS], usual[BP_PAIRS], spared[BP_PAIRS]; // 0 or all ones
} batch;

static inline uint32_t flag(bool condition)
{
    return condition ? UINT32_MAX : 0;
}

static inline uint32_t higher(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static inline void gather(bp_column column, const uint32_t *slots, int count, void *values)
{
    for (int i = 0; i < count && !column.mask; i += LANES)
        wide_store((bp_word *)values + i, wide_splat(column.values->bits));
    for (int i = 0; i < count && column.mask; i++)
        memcpy((bp_word *)values + i, column.values + slots[i], sizeof(bp_word));
}

ALWAYS_INLINE void load_balls(const bp_column *columns, const bp_word *anchors, int count, batch_balls *balls)
{
    const bp_word *x = columns[BP_FIELD_X].values;
    const bp_word *y = columns[BP_FIELD_Y].values;
    const bp_word *vx = columns[BP_FIELD_VX].values;
    const bp_word *vy = columns[BP_FIELD_VY].values;
    for (int i = 0; i < count; i++) {
        size_t slot = balls->slot[i];
        balls->x[i] = x[slot].fixed;
        balls->y[i] = y[slot].fixed;
        balls->vx[i] = vx[slot].real;
        balls->vy[i] = vy[slot].real;
        balls->anchor[i] = anchors[slot].bits;
    }
    gather(columns[BP_FIELD_RADIUS], balls->slot, count, balls->radius);
    gather(columns[BP_FIELD_MASS], balls->slot, count, balls->mass);
    gather(columns[BP_FIELD_TOUCHED], balls->slot, count, balls->touched);
}

static inline bp_vector relative_velocity(const batch *pairs, int i)
{
    return bp_minus((bp_vector){pairs->second.vx[i], pairs->second.vy[i]},
                    (bp_vector){pairs->first.vx[i], pairs->first.vy[i]});
}

static inline void rewind_pairs(const bp_substep *substep, int count, int real, batch *pairs)
{
    const bp_box box = substep->box;
    const double span = substep->span;
    INDEPENDENT
    for (int i = 0; i < count; i++) {
        bp_vector apart = {bp_box_shortest(&box, 0, pairs->second.x[i] - pairs->first.x[i]),
                           bp_box_shortest(&box, 1, pairs->second.y[i] - pairs->first.y[i])};
        bp_gap gap = bp_collision_gap(apart, pairs->first.radius[i], pairs->second.radius[i], box.scale);
        bp_vector relative = relative_velocity(pairs, i);
        double since = bp_collision_since(gap, relative);
        bp_vector normal = bp_minus(apart, bp_scaled(relative, since));
        float depth = bp_collision_depth(gap, pairs->first.radius[i], pairs->second.radius[i], (float)box.scale);
        pairs->normal_x[i] = normal.x;
        pairs->normal_y[i] = normal.y;
        pairs->since[i] = since;
        pairs->depth[i] = depth;
        pairs->overlapping[i] = flag(i < real) & flag(gap.excess > 0);
        pairs->usual[i] = pairs->overlapping[i] & flag(bp_collision_is_fresh(since, span)) & flag(depth < 1);
    }
}

// Rounds to the nearest, as llrint does. A shift that is too large, or NaN, becomes one that leaves any box.
static inline int32_t round_shift(double shift)
{
    return (int32_t)((fabs(shift) < 0x1p30 ? shift : INT32_MAX) + 0x1.8p52 - 0x1.8p52);
}

static inline void set_change(batch_balls *balls, int i, bp_vector change, double since)
{
    balls->change_x[i] = (float)change.x;
    balls->change_y[i] = (float)change.y;
    balls->shift_x[i] = round_shift(change.x * since);
    balls->shift_y[i] = round_shift(change.y * since);
}

ALWAYS_INLINE void bounce_pairs(const bp_substep *substep, int count, bool swapping, batch *pairs)
{
    const double restitution = substep->physics.restitution;
    const uint32_t lossy = flag(restitution < 1 && !swapping);
    const uint32_t stamp = substep->stamp;
    INDEPENDENT
    for (int i = 0; i < count; i++) {
        bp_vector normal = {pairs->normal_x[i], pairs->normal_y[i]};
        bp_vector relative = relative_velocity(pairs, i);
        double first_mass = pairs->first.mass[i];
        double second_mass = pairs->second.mass[i];
        pairs->spared[i] = lossy & flag(bp_substep_is_recent(stamp, pairs->first.touched[i])) &
                           flag(bp_substep_is_recent(stamp, pairs->second.touched[i]));
        bp_changes changes = swapping ? bp_collision_swap(relative)
                                      : bp_collision_bounce(normal, relative, first_mass, second_mass,
                                                            pairs->spared[i] ? 1 : restitution);
        set_change(&pairs->first, i, changes.first, pairs->since[i]);
        set_change(&pairs->second, i, changes.second, pairs->since[i]);
        pairs->virial[i] = bp_collision_virial(normal, changes, first_mass, second_mass);
    }
}

// Moves a vector of balls, and returns a sign bit for each that ends outside the box.
static inline wide_int move_balls(const bp_substep *substep, batch_balls *balls, int i, wide_float vx, wide_float vy)
{
    wide_int x = wide_load(balls->x + i) + wide_load(balls->shift_x + i);
    wide_int y = wide_load(balls->y + i) + wide_load(balls->shift_y + i);
    wide_store(balls->x + i, x);
    wide_store(balls->y + i, y);
    wide_store_float(balls->vx + i, vx);
    wide_store_float(balls->vy + i, vy);
    wide_int edge = wide_round(wide_load_float(balls->radius + i) * (substep->box.periodic ? 0 : substep->wall_scale));
    return (x - edge) | (y - edge) | ((uint32_t)substep->box.size[0] - edge - x) |
           ((uint32_t)substep->box.size[1] - edge - y);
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
        wide_store(pairs->usual + i, wide_load(pairs->usual + i) & ((outside >> 31) - 1));
    }
}

static inline uint64_t collect_flags(const uint32_t *flags, int count)
{
    uint64_t bits = 0;
    for (int i = 0; i < count; i += LANES)
        bits |= (uint64_t)wide_signs(wide_load(flags + i)) << i;
    return bits;
}

static inline void store_pairs(const bp_substep *substep, const batch *pairs, uint64_t which)
{
    const bp_column *columns = substep->store->columns;
    bp_word *x = columns[BP_FIELD_X].values;
    bp_word *y = columns[BP_FIELD_Y].values;
    bp_word *vx = columns[BP_FIELD_VX].values;
    bp_word *vy = columns[BP_FIELD_VY].values;
    bp_word *touched = substep->touching ? columns[BP_FIELD_TOUCHED].values : NULL;
    for (; which; which &= which - 1) {
        int i = __builtin_ctzll(which);
        const size_t slots[2] = {pairs->first.slot[i], pairs->second.slot[i]};
        for (int ball = 0; ball < 2; ball++) {
            const batch_balls *balls = ball ? &pairs->second : &pairs->first;
            x[slots[ball]].fixed = balls->x[i];
            y[slots[ball]].fixed = balls->y[i];
            vx[slots[ball]].real = balls->vx[i];
            vy[slots[ball]].real = balls->vy[i];
            if (touched)
                touched[slots[ball]].bits = substep->stamp;
        }
    }
}

// Floats that are not negative are in the same order as their bits.
static void note_balls(const bp_grid *grid, const uint32_t *usual, int count, const batch_balls *balls, bp_band *band)
{
    const uint32_t allowance = (uint32_t)grid->least_allowance;
    wide_int top = {0};
    wide_int shift = {0};
    for (int i = 0; i < count; i += LANES) {
        wide_float vx = wide_load_float(balls->vx + i);
        wide_float vy = wide_load_float(balls->vy + i);
        top = wide_max(top, wide_float_bits(vx * vx + vy * vy) & wide_load(usual + i));
        wide_int either =
            wide_max(wide_load(balls->shift_x + i) + allowance, wide_load(balls->shift_y + i) + allowance);
        shift = wide_max(shift, either & wide_load(usual + i));
    }
    bp_tally_raise(&band->tally.outcome.top_resolved, (bp_word){wide_most(top)}.real);
    band->jumped |= wide_most(shift) > 2 * allowance;

    for (int number = 0; number < grid->level_count; number++) {
        const bp_level *level = &grid->levels[number];
        wide_int farthest = {0};
        for (int i = 0; i < count; i += LANES) {
            wide_int slot = wide_load(balls->slot + i);
            wide_int in_level = -(((slot - level->slots.last) & ~(slot - level->slots.first)) >> 31);
            wide_int point = wide_point(wide_load(balls->x + i), wide_load(balls->y + i), level->shift);
            wide_int drift = wide_point_subtract(point, wide_load(balls->anchor + i));
            farthest = wide_point_farthest(farthest, drift & in_level & wide_load(usual + i));
        }
        band->drift[number] = higher(band->drift[number], wide_point_most(farthest));
    }
}

static inline void note_depths(const batch *pairs, int count, bp_outcome *outcome)
{
    uint32_t sum = 0;
    int32_t deepest = 0;
    for (int i = 0; i < count; i++) {
        bp_word depth = {.real = pairs->depth[i]};
        depth.bits &= pairs->usual[i];
        sum += (uint32_t)(int32_t)(depth.real * BP_DEPTH_ONE);
        deepest = depth.fixed > deepest ? depth.fixed : deepest;
    }
    outcome->depth += sum;
    bp_tally_raise(&outcome->deepest, (bp_word){.fixed = deepest}.real);
}

static uint64_t collide(const bp_substep *substep, const bp_grid *grid, const bp_contact *contacts, size_t real,
                        bool finding, bp_band *band)
{
    _Alignas(64) batch pairs;
    int count = ((int)real + LANES - 1) / LANES * LANES;
    for (size_t i = 0; i < real; i++) {
        pairs.first.slot[i] = contacts[i].first;
        pairs.second.slot[i] = contacts[i].second;
    }
    for (int i = (int)real; i < count; i++) {
        pairs.first.slot[i] = contacts->first;
        pairs.second.slot[i] = contacts->second;
    }
    load_balls(substep->store->columns, grid->anchors, count, &pairs.first);
    load_balls(substep->store->columns, grid->anchors, count, &pairs.second);

    bool swapping = substep->physics.mode == BP_MODE_SWAP;
    rewind_pairs(substep, count, (int)real, &pairs);
    if (swapping)
        bounce_pairs(substep, count, true, &pairs);
    else
        bounce_pairs(substep, count, false, &pairs);
    move_pairs(substep, count, swapping, &pairs);

    uint64_t usual = collect_flags(pairs.usual, count);
    store_pairs(substep, &pairs, usual);
    note_balls(grid, pairs.usual, count, &pairs.first, band);
    note_balls(grid, pairs.usual, count, &pairs.second, band);
    bp_sum_add_some(&band->tally.virial, pairs.virial, usual);
    bp_outcome *outcome = &band->tally.outcome;
    outcome->collisions += __builtin_popcountll(usual);
    outcome->crowded_collisions += __builtin_popcountll(usual & collect_flags(pairs.spared, count));
    if (finding) {
        outcome->found += __builtin_popcountll(usual);
        outcome->overlaps += __builtin_popcountll(usual);
        note_depths(&pairs, count, outcome);
    }
    return collect_flags(pairs.overlapping, count) & ~usual;
}

#endif
