// A batch of contacts, with their balls copied out of the store into arrays that vectors can work on.
#ifndef BP_ENGINE_CPU_KERNELS_BATCH_H
#define BP_ENGINE_CPU_KERNELS_BATCH_H

#include "engine/cpu/kernels.h"
#include "engine/cpu/simd/wide.h"
#include "engine/rules/collision.h"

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
    // Flags: 0 or all ones.
    uint32_t overlapping[BP_PAIRS], handled[BP_PAIRS], old[BP_PAIRS], colliding[BP_PAIRS], crowded[BP_PAIRS],
        spring[BP_PAIRS];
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

// Fills the last vector with copies of the first contact, and returns the count with those.
static inline int load_slots(const bp_contact *contacts, size_t real, batch *pairs)
{
    int count = ((int)real + LANES - 1) / LANES * LANES;
    wide_store(pairs->first.slot + count - LANES, wide_splat(contacts->first));
    wide_store(pairs->second.slot + count - LANES, wide_splat(contacts->second));
    for (size_t i = 0; i < real; i++) {
        pairs->first.slot[i] = contacts[i].first;
        pairs->second.slot[i] = contacts[i].second;
    }
    return count;
}

ALWAYS_INLINE void load_balls(const bp_column *columns, const bp_word *anchors, int count, batch_balls *balls)
{
    const bp_word *x = columns[BP_COLUMN_X].values;
    const bp_word *y = columns[BP_COLUMN_Y].values;
    const bp_word *vx = columns[BP_COLUMN_VX].values;
    const bp_word *vy = columns[BP_COLUMN_VY].values;
    for (int i = 0; i < count; i++) {
        balls->x[i] = x[balls->slot[i]].fixed;
        balls->y[i] = y[balls->slot[i]].fixed;
        balls->vx[i] = vx[balls->slot[i]].real;
        balls->vy[i] = vy[balls->slot[i]].real;
        if (anchors)
            balls->anchor[i] = anchors[balls->slot[i]].bits;
    }
    gather(columns[BP_COLUMN_RADIUS], balls->slot, count, balls->radius);
    gather(columns[BP_COLUMN_MASS], balls->slot, count, balls->mass);
    gather(columns[BP_COLUMN_TOUCHED], balls->slot, count, balls->touched);
}

static inline bp_gap gap_of(const bp_box *box, const batch *pairs, int i)
{
    bp_vector apart = {bp_box_shortest(box, 0, pairs->second.x[i] - pairs->first.x[i]),
                       bp_box_shortest(box, 1, pairs->second.y[i] - pairs->first.y[i])};
    return bp_collision_gap(apart, pairs->first.radius[i], pairs->second.radius[i], box->scale);
}

static inline bp_vector relative_velocity(const batch *pairs, int i)
{
    return bp_minus((bp_vector){pairs->second.vx[i], pairs->second.vy[i]},
                    (bp_vector){pairs->first.vx[i], pairs->first.vy[i]});
}

static inline void renew_touches(const bp_substep *substep, int count, batch_balls *balls)
{
    const uint32_t stamp = substep->stamp;
    const float hop_squared = substep->hop_squared;
    INDEPENDENT
    for (int i = 0; i < count; i++)
        balls->touched[i] = bp_touch_renew(stamp, hop_squared, balls->touched[i],
                                           balls->vx[i] * balls->vx[i] + balls->vy[i] * balls->vy[i]);
}

// The touches must have been renewed.
static void flag_springs(const bp_substep *substep, int count, batch *pairs)
{
    const bp_substep rules = *substep;
    INDEPENDENT
    for (int i = 0; i < count; i++)
        pairs->spring[i] =
            pairs->overlapping[i] & flag(bp_spring_holds(&rules, gap_of(&rules.box, pairs, i), pairs->depth[i],
                                                         pairs->first.touched[i], pairs->second.touched[i]));
}

static inline uint64_t collect_flags(const uint32_t *flags, int count)
{
    uint64_t bits = 0;
    for (int i = 0; i < count; i += LANES)
        bits |= (uint64_t)wide_signs(wide_load(flags + i)) << i;
    return bits;
}

static const float DEEPEST_SUMMED =
    2048.0F / (BP_PRESSED_BLOCKS * BP_PAIRS); // a batch of deeper ones would overflow a lane

// Adds up the depths of the flagged pairs, and raises a top to the greatest.
static void note_depths(const float *depths, const uint32_t *flags, int count, int64_t *total, float *top)
{
    uint32_t sum = 0;
    int32_t deepest = 0; // floats that are not negative are in the same order as their bits
    for (int i = 0; i < count; i++) {
        bp_word depth = {.real = depths[i]};
        depth.bits &= flags[i];
        sum += (uint32_t)(int32_t)((depth.real < DEEPEST_SUMMED ? depth.real : 0) * BP_DEPTH_ONE);
        deepest = depth.fixed > deepest ? depth.fixed : deepest;
    }
    *total += sum;
    bp_tally_raise(top, (bp_word){.fixed = deepest}.real);
    for (int i = 0; i < count && (bp_word){.fixed = deepest}.real >= DEEPEST_SUMMED; i++)
        if (flags[i] && depths[i] >= DEEPEST_SUMMED)
            *total += (int64_t)(depths[i] * BP_DEPTH_ONE);
}

// It spoils the terms.
ALWAYS_INLINE void sum_flagged(bp_tally *tally, bp_sum sum, double *terms, const uint32_t *flags, int count)
{
    tally->summed |= 1U << sum;
    bp_exact_sum_add_many(&tally->sums[sum], terms, flags, (size_t)count);
}

static inline void store_pairs(const bp_world *world, const batch *pairs, uint64_t which)
{
    const bp_substep *substep = &world->substep;
    const bp_column *columns = world->store.columns;
    bp_word *x = columns[BP_COLUMN_X].values;
    bp_word *y = columns[BP_COLUMN_Y].values;
    bp_word *vx = columns[BP_COLUMN_VX].values;
    bp_word *vy = columns[BP_COLUMN_VY].values;
    bp_word *touched = substep->touching ? columns[BP_COLUMN_TOUCHED].values : NULL;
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
                touched[slots[ball]].bits = balls->touched[i];
        }
    }
}

#endif
