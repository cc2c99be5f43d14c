// A batch of contacts (pairs of balls), with their balls copied out of the store into arrays that SIMD loops can work
// on. collide.h and springs.h share these helpers, and explain rewinding and springs.
//
// A mask is a uint32_t with all bits set for true and none for false, which lets a loop choose without a branch.
#ifndef BP_ENGINE_CPU_KERNELS_BATCH_H
#define BP_ENGINE_CPU_KERNELS_BATCH_H

#include "engine/cpu/kernels.h"
#include "engine/cpu/simd/wide.h"
#include "engine/rules/collision.h"

// The first balls of all pairs, or the second balls. `shift` is a change of position in position units, `change` is a
// change of velocity, and `touched` is the contact history (rules/touch.h).
typedef struct batch_balls {
    uint32_t slot[BP_BATCH_SIZE], touched[BP_BATCH_SIZE], coarse_at_sort[BP_BATCH_SIZE];
    int32_t x[BP_BATCH_SIZE], y[BP_BATCH_SIZE], shift_x[BP_BATCH_SIZE], shift_y[BP_BATCH_SIZE];
    float vx[BP_BATCH_SIZE], vy[BP_BATCH_SIZE], change_x[BP_BATCH_SIZE], change_y[BP_BATCH_SIZE];
    float radius[BP_BATCH_SIZE], mass[BP_BATCH_SIZE];
} batch_balls;

typedef struct contact_batch {
    batch_balls first, second;
    double normal_x[BP_BATCH_SIZE], normal_y[BP_BATCH_SIZE]; // from the first centre to the second; not normalised
    double elapsed[BP_BATCH_SIZE];                           // the time to rewind, in scaled time (rules/substep.h)
    double virial[BP_BATCH_SIZE];
    float depth[BP_BATCH_SIZE]; // of the overlap, divided by the smaller radius

    // The rest are masks.
    uint32_t overlapping[BP_BATCH_SIZE];
    uint32_t handled[BP_BATCH_SIZE];   // the kernel resolves the pair, and does not leave it to the scalar code
    uint32_t too_old[BP_BATCH_SIZE];   // the overlap is too old to rewind, so the balls are pushed apart
    uint32_t colliding[BP_BATCH_SIZE]; // the velocities change
    uint32_t crowded[BP_BATCH_SIZE];   // both balls have had another contact lately
    uint32_t spring[BP_BATCH_SIZE];
} contact_batch;

static inline uint32_t mask_of(bool condition)
{
    return condition ? UINT32_MAX : 0;
}

static inline uint32_t max_u32(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

// Copies the values that a column has in some slots. `count` is a multiple of LANES. A column whose mask is 0 has one
// value for all balls, so only one of the two loops runs.
static inline void gather(bp_column column, const uint32_t *slots, int count, void *values)
{
    for (int i = 0; i < count && !column.mask; i += LANES)
        wide_store((bp_word *)values + i, wide_splat(column.values->bits));
    for (int i = 0; i < count && column.mask; i++)
        memcpy((bp_word *)values + i, column.values + slots[i], sizeof(bp_word));
}

// Sets the slots of a batch from `used` contacts, and pads the last vector with copies of the first contact. Returns
// the padded count.
static inline int load_slots(const bp_contact *contacts, size_t used, contact_batch *pairs)
{
    int count = ((int)used + LANES - 1) / LANES * LANES;
    wide_store(pairs->first.slot + count - LANES, wide_splat(contacts->first));
    wide_store(pairs->second.slot + count - LANES, wide_splat(contacts->second));
    for (size_t i = 0; i < used; i++) {
        pairs->first.slot[i] = contacts[i].first;
        pairs->second.slot[i] = contacts[i].second;
    }
    return count;
}

// Copies the balls in balls->slot out of the store. `coarse_at_sort` may be NULL.
ALWAYS_INLINE void load_balls(const bp_column *columns, const bp_word *coarse_at_sort, int count, batch_balls *balls)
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
        if (coarse_at_sort)
            balls->coarse_at_sort[i] = coarse_at_sort[balls->slot[i]].bits;
    }
    gather(columns[BP_COLUMN_RADIUS], balls->slot, count, balls->radius);
    gather(columns[BP_COLUMN_MASS], balls->slot, count, balls->mass);
    gather(columns[BP_COLUMN_TOUCHED], balls->slot, count, balls->touched);
}

static inline bp_gap gap_of(const bp_box *box, const contact_batch *pairs, int i)
{
    bp_vector delta = {bp_box_minimum_image(box, 0, pairs->second.x[i] - pairs->first.x[i]),
                       bp_box_minimum_image(box, 1, pairs->second.y[i] - pairs->first.y[i])};
    return bp_collision_gap(delta, pairs->first.radius[i], pairs->second.radius[i], box->scale);
}

static inline bp_vector relative_velocity(const contact_batch *pairs, int i)
{
    return bp_minus((bp_vector){pairs->second.vx[i], pairs->second.vy[i]},
                    (bp_vector){pairs->first.vx[i], pairs->first.vy[i]});
}

// Updates the batch's copy of each ball's contact history (rules/touch.h) for a contact in this substep.
static inline void update_touches(const bp_substep *substep, int count, batch_balls *balls)
{
    const uint32_t stamp = substep->stamp;
    const float hop_speed_squared = substep->hop_speed_squared;
    INDEPENDENT
    for (int i = 0; i < count; i++)
        balls->touched[i] = bp_touch_update(stamp, hop_speed_squared, balls->touched[i],
                                            balls->vx[i] * balls->vx[i] + balls->vy[i] * balls->vy[i]);
}

// Sets pairs->spring. update_touches must have been called for both balls.
static void mask_springs(const bp_substep *substep, int count, contact_batch *pairs)
{
    const bp_substep params = *substep;
    INDEPENDENT
    for (int i = 0; i < count; i++)
        pairs->spring[i] =
            pairs->overlapping[i] & mask_of(bp_spring_exists(&params, gap_of(&params.box, pairs, i), pairs->depth[i],
                                                             pairs->first.touched[i], pairs->second.touched[i]));
}

// Packs an array of masks into one bit each.
static inline uint64_t mask_bits(const uint32_t *masks, int count)
{
    uint64_t bits = 0;
    for (int i = 0; i < count; i += LANES)
        bits |= (uint64_t)wide_signs(wide_load(masks + i)) << i;
    return bits;
}

// If every depth is below this, the fixed-point sum of all the depths in one call fits in 31 bits.
static const float MAX_FAST_DEPTH = 2048.0F / (BP_SPRING_BLOCKS * BP_BATCH_SIZE);

// Adds the masked depths to *total, in fixed point, and raises *maximum to the greatest. The rare depths that are too
// great for the vectorised sum are added afterwards.
static void tally_depths(const float *depths, const uint32_t *masks, int count, int64_t *total, float *maximum)
{
    uint32_t sum = 0;
    int32_t deepest = 0; // floats that are not negative are in the same order as their bits
    for (int i = 0; i < count; i++) {
        bp_word depth = {.real = depths[i]};
        depth.bits &= masks[i];
        sum += (uint32_t)(int32_t)((depth.real < MAX_FAST_DEPTH ? depth.real : 0) * BP_DEPTH_ONE);
        deepest = depth.fixed > deepest ? depth.fixed : deepest;
    }
    *total += sum;
    bp_tally_keep_maximum(maximum, (bp_word){.fixed = deepest}.real);
    for (int i = 0; i < count && (bp_word){.fixed = deepest}.real >= MAX_FAST_DEPTH; i++)
        if (masks[i] && depths[i] >= MAX_FAST_DEPTH)
            *total += (int64_t)(depths[i] * BP_DEPTH_ONE);
}

#endif
