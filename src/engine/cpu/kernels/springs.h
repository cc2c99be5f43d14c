// The SIMD kernels for piles, which give the same bits as rules/spring.h. A spring is a shallow, lasting contact
// between two bedded balls, which are balls that have had contacts in many substeps running (rules/touch.h).
//
// compute_springs does what bp_pair_find and bp_spring_evaluate do, for blocks of a neighbour list
// (cpu/neighbour_list.h). It computes every pair as if it were a spring, without a branch, and then adds the impulses
// of the real ones to their balls. An impulse has four parts: a change of velocity and a shift of position, each in x
// and y. apply_impulses then does what bp_spring_apply does, for consecutive balls.
#ifndef BP_ENGINE_CPU_KERNELS_SPRINGS_H
#define BP_ENGINE_CPU_KERNELS_SPRINGS_H

#include "engine/cpu/kernels/batch.h"
#include "engine/cpu/kernels/walls.h"
#include "engine/cpu/neighbour_list.h"

// ---- Computing springs ----------------------------------------------------------------------------------------------

// Computes what depends only on the radii and masses of a block's pairs, so that substeps need not.
static void prepare_neighbours(const bp_world *world, bp_neighbour_block *block)
{
    _Alignas(64) float radii[2][BP_BATCH_SIZE];
    _Alignas(64) float masses[2][BP_BATCH_SIZE];
    for (int ball = 0; ball < 2; ball++) {
        gather(world->store.columns[BP_COLUMN_RADIUS], ball ? block->second : block->first, BP_BATCH_SIZE, radii[ball]);
        gather(world->store.columns[BP_COLUMN_MASS], ball ? block->second : block->first, BP_BATCH_SIZE, masses[ball]);
    }
    const double scale = world->box.scale;
    INDEPENDENT
    for (int i = 0; i < BP_BATCH_SIZE; i++) {
        bp_spring_pair pair =
            bp_spring_pair_of((bp_vector){radii[0][i], radii[1][i]}, (bp_vector){masses[0][i], masses[1][i]}, scale);
        block->radius_sum[i] = bp_collision_gap((bp_vector){0, 0}, radii[0][i], radii[1][i], scale).radius_sum;
        block->smaller_radius[i] = pair.smaller_radius;
        block->first_weight[i] = pair.first_weight;
        block->second_weight[i] = pair.second_weight;
        block->mass[i] = pair.mass;
    }
}

// Copies each ball's position and velocity into one 16-byte item, with a NaN for vx if the ball is not bedded.
static void pack_balls(const bp_world *world, bp_range slots)
{
    const bp_column *columns = world->store.columns;
    const bp_word *x = columns[BP_COLUMN_X].values;
    const bp_word *y = columns[BP_COLUMN_Y].values;
    const bp_word *vx = columns[BP_COLUMN_VX].values;
    const bp_word *vy = columns[BP_COLUMN_VY].values;
    const bp_word *touched = columns[BP_COLUMN_TOUCHED].values;
    bp_packed_ball *packed = world->cpu->grid.packed_balls;
    const uint32_t stamp = world->substep.stamp;
    const float hop_speed_squared = world->substep.hop_speed_squared;
    INDEPENDENT
    for (size_t slot = slots.first; slot < slots.end; slot++) {
        float speed_squared = vx[slot].real * vx[slot].real + vy[slot].real * vy[slot].real;
        bool bedded =
            bp_touch_is_bedded(stamp, bp_touch_update(stamp, hop_speed_squared, touched[slot].bits, speed_squared));
        packed[slot].words[0] = x[slot].bits;
        packed[slot].words[1] = y[slot].bits;
        packed[slot].words[2] = vx[slot].bits | mask_of(!bedded); // All ones make a NaN.
        packed[slot].words[3] = vy[slot].bits;
    }
}

// Prefetches a byte offset in an array. The address is formed as an integer because it may lie past the end.
static inline void prefetch(const void *array, uintptr_t offset)
{
    __builtin_prefetch((const void *)((uintptr_t)array + offset)); // NOLINT(performance-no-int-to-ptr)
}

// Computes the second ball's position and velocity minus the first's, for each pair of a block. It also prefetches the
// block after the next, and the balls that this later block will probably need. Without that, a pile of 20,000 balls
// takes a third longer.
static inline void subtract_balls(const bp_packed_ball *packed, const bp_impulse *impulses,
                                  const bp_neighbour_block *block, bp_packed_ball *differences)
{
    typedef uint32_t integers __attribute__((vector_size(sizeof *packed)));
    typedef float reals __attribute__((vector_size(sizeof *packed)));
    const integers positions = {UINT32_MAX, UINT32_MAX, 0, 0}; // a mask that selects x and y
    enum { AT_ONCE = 4, PAIR_SIZE = sizeof *block / BP_BATCH_SIZE };
    const uintptr_t ahead = block->second[0] + (uintptr_t)2 * BP_BATCH_SIZE;
    for (size_t start = 0; start < BP_BATCH_SIZE; start += AT_ONCE) {
        prefetch(block, 2 * sizeof *block + PAIR_SIZE * start);
        prefetch(block, 2 * sizeof *block + PAIR_SIZE * (start + AT_ONCE / 2));
        prefetch(impulses, (ahead + start / 2) * sizeof *impulses);
        prefetch(packed, (ahead + start / 2) * sizeof *packed);
#pragma GCC unroll 4
        for (size_t i = start; i < start + AT_ONCE; i++) {
            integers first;
            integers second;
            memcpy(&first, &packed[block->first[i]], sizeof first);
            memcpy(&second, &packed[block->second[i]], sizeof second);
            // The positions are masked out of the subtraction of floats. Read as floats, they often differ by a
            // subnormal number, which is very slow on Intel processors.
            reals velocities = (reals)(second & ~positions) - (reals)(first & ~positions);
            integers both = ((second - first) & positions) | (integers)velocities;
            memcpy(&differences[i], &both, sizeof both);
        }
    }
}

// The members of bp_spring_geometry, and the relative velocity, for a block of pairs. They pass from one loop to the
// next, because a single loop would be too long for the processor to overlap its iterations.
typedef struct pair_geometry {
    float normal_x[BP_BATCH_SIZE], normal_y[BP_BATCH_SIZE], distance[BP_BATCH_SIZE], overlap[BP_BATCH_SIZE],
        radius_sum[BP_BATCH_SIZE], inverse_smaller_radius[BP_BATCH_SIZE];
    float vx[BP_BATCH_SIZE], vy[BP_BATCH_SIZE];
    uint32_t overlapping[BP_BATCH_SIZE]; // masks
} pair_geometry;

// The springs of all the blocks in one call. The sums and the depth are 0 for a pair that is not a spring.
typedef struct spring_results {
    float parts[BP_SPRING_BLOCKS * BP_BATCH_SIZE][BP_IMPULSE_PARTS]; // as in bp_spring_effect
    double first_weight[BP_SPRING_BLOCKS * BP_BATCH_SIZE], second_weight[BP_SPRING_BLOCKS * BP_BATCH_SIZE];
    float sums[BP_SPRING_SUMS][BP_SPRING_BLOCKS * BP_BATCH_SIZE];
    float depth[BP_SPRING_BLOCKS * BP_BATCH_SIZE];
    uint32_t spring[BP_SPRING_BLOCKS * BP_BATCH_SIZE]; // masks
} spring_results;

static inline float value_or_zero(uint32_t mask, float value)
{
    return (bp_word){.bits = (bp_word){.real = value}.bits & mask}.real;
}

// Computes the geometry of a block's pairs, and decides which are springs. The relative vx is NaN unless both balls are
// bedded (see pack_balls). The block's results start at index `first`.
ALWAYS_INLINE void find_geometry(const bp_substep *substep, bool periodic, const bp_neighbour_block *block,
                                 const bp_packed_ball *differences, pair_geometry *geometry, size_t first,
                                 spring_results *results)
{
    INDEPENDENT
    for (size_t i = 0; i < BP_BATCH_SIZE; i++) {
        const uint32_t *words = differences[i].words;
        bp_vector delta = {periodic ? bp_box_minimum_image(&substep->box, 0, (int32_t)words[0]) : (int32_t)words[0],
                           periodic ? bp_box_minimum_image(&substep->box, 1, (int32_t)words[1]) : (int32_t)words[1]};
        geometry->vx[i] = (bp_word){.bits = words[2]}.real;
        geometry->vy[i] = (bp_word){.bits = words[3]}.real;
        bp_gap gap = bp_collision_gap_from_sum(delta, block->radius_sum[i]);
        float depth = bp_collision_relative_depth(gap, block->smaller_radius[i]);
        bp_spring_geometry pair = bp_spring_geometry_of(gap, depth, block->smaller_radius[i]);
        geometry->normal_x[i] = pair.normal_x;
        geometry->normal_y[i] = pair.normal_y;
        geometry->distance[i] = pair.distance;
        geometry->overlap[i] = pair.overlap;
        geometry->radius_sum[i] = pair.radius_sum;
        geometry->inverse_smaller_radius[i] = pair.inverse_smaller_radius;
        geometry->overlapping[i] = mask_of((float)gap.excess > 0);
        results->spring[first + i] = geometry->overlapping[i] & mask_of(!isnan(geometry->vx[i])) &
                                     mask_of(bp_spring_is_possible(substep, gap, depth));
        results->depth[first + i] = value_or_zero(results->spring[first + i], depth);
    }
}

// Computes the impulse and the sums of every pair in a block, as if it were a spring.
static inline void compute_forces(const bp_substep *substep, const bp_neighbour_block *block,
                                  const pair_geometry *geometry, size_t first, spring_results *results)
{
    INDEPENDENT
    for (size_t i = 0; i < BP_BATCH_SIZE; i++) {
        bp_spring_geometry pair = {geometry->normal_x[i], geometry->normal_y[i],   geometry->distance[i],
                                   geometry->overlap[i],  geometry->radius_sum[i], geometry->inverse_smaller_radius[i]};
        bp_spring_effect spring = bp_spring_compute(substep, pair, block->mass[i], geometry->vx[i], geometry->vy[i]);
        for (int sum = 0; sum < BP_SPRING_SUMS; sum++)
            results->sums[sum][first + i] = value_or_zero(results->spring[first + i], spring.sums[sum]);
        // clang 14 would turn a loop over the parts into a copy, and then vectorise nothing.
        float *parts = results->parts[first + i];
        parts[BP_KICK_X] = spring.parts[BP_KICK_X];
        parts[BP_KICK_Y] = spring.parts[BP_KICK_Y];
        parts[BP_SHIFT_X] = spring.parts[BP_SHIFT_X];
        parts[BP_SHIFT_Y] = spring.parts[BP_SHIFT_Y];
        results->first_weight[first + i] = block->first_weight[i];
        results->second_weight[first + i] = block->second_weight[i];
    }
}

// Without their signs, floats are in the same order as their bits.
static inline float largest_magnitude(const float *terms, size_t count)
{
    wide_int largest = {0};
    for (size_t i = 0; i < count; i += LANES)
        largest = wide_max(largest, wide_load(terms + i) & INT32_MAX);
    return (bp_word){wide_max_lane(largest)}.real;
}

// Adds to the substep's statistics what bp_pair_find and bp_spring_evaluate would, for `count` pairs of which `springs`
// are springs.
static void tally_springs(const spring_results *results, size_t count, int64_t springs, bp_tally *tally)
{
    int64_t depth = 0;
    float deepest = 0;
    tally_depths(results->depth, results->spring, (int)count, &depth, &deepest);
    int64_t *counts = tally->outcome.counts;
    counts[BP_COUNT_CONTACTS] += springs;
    counts[BP_COUNT_OVERLAPS] += springs;
    counts[BP_COUNT_SPRINGS] += springs;
    counts[BP_COUNT_DEPTH] += depth;
    counts[BP_COUNT_SPRING_DEPTH] += depth;
    bp_tally_keep_maximum(&tally->outcome.maxima[BP_MAXIMUM_DEPTH], deepest);
    bp_tally_keep_maximum(&tally->outcome.maxima[BP_MAXIMUM_SPRING_DEPTH], deepest);
    // The springs' sums follow one another in bp_sum, from BP_SUM_SPRING_VIRIAL on.
    for (int sum = 0; sum < BP_SPRING_SUMS; sum++) {
        tally->used_sums |= 1U << (BP_SUM_SPRING_VIRIAL + sum);
        bp_exact_sum_add_floats(&tally->sums[BP_SUM_SPRING_VIRIAL + sum], results->sums[sum], count,
                                largest_magnitude(results->sums[sum], count));
    }
}

// Does what bp_impulse_of and bp_impulse_add do, on all four parts at once: scales a spring's impulse by one ball's
// weight, rounds it to integers, and adds it.
static inline void add_impulse(bp_impulse *impulse, const float parts[BP_IMPULSE_PARTS], double weight)
{
    typedef double reals __attribute__((vector_size(sizeof *impulse)));
    typedef uint64_t integers __attribute__((vector_size(sizeof *impulse)));
    integers sum;
    memcpy(&sum, impulse, sizeof sum);
    reals rounded = (reals){parts[0], parts[1], parts[2], parts[3]} * weight + BP_IMPULSE_ROUNDER;
    sum += (integers)rounded - bp_double_to_bits(BP_IMPULSE_ROUNDER);
    memcpy(impulse, &sum, sizeof sum);
}

// Adds the impulses of the springs in `count` blocks, and sets a bit in `impacts` for each other overlap.
static void compute_springs(const bp_world *world, const bp_neighbour_block *blocks, size_t count, uint64_t *impacts,
                            bp_worker *worker)
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_substep params = world->substep;
    _Alignas(64) spring_results results;
    uint64_t springs[BP_SPRING_BLOCKS];
    int64_t found = 0;
    for (size_t number = 0; number < count; number++) {
        _Alignas(64) bp_packed_ball differences[BP_BATCH_SIZE];
        _Alignas(64) pair_geometry geometry;
        subtract_balls(grid->packed_balls, grid->impulses, &blocks[number], differences);
        if (bp_box_is_periodic(&params.box))
            find_geometry(&params, true, &blocks[number], differences, &geometry, number * BP_BATCH_SIZE, &results);
        else
            find_geometry(&params, false, &blocks[number], differences, &geometry, number * BP_BATCH_SIZE, &results);
        compute_forces(&params, &blocks[number], &geometry, number * BP_BATCH_SIZE, &results);
        springs[number] = mask_bits(results.spring + number * BP_BATCH_SIZE, BP_BATCH_SIZE);
        impacts[number] = mask_bits(geometry.overlapping, BP_BATCH_SIZE) & ~springs[number];
        found += __builtin_popcountll(springs[number]);
    }
    if (!found)
        return;

    bp_impulse *impulses = grid->impulses;
    uint8_t *has_impulse = grid->has_impulse;
    for (size_t number = 0; number < count; number++)
        for (uint64_t remaining = springs[number]; remaining; remaining &= remaining - 1) {
            size_t i = (size_t)__builtin_ctzll(remaining);
            size_t first = blocks[number].first[i];
            size_t second = blocks[number].second[i];
            float parts[BP_IMPULSE_PARTS];
            memcpy(parts, results.parts[number * BP_BATCH_SIZE + i], sizeof parts);
            add_impulse(&impulses[first], parts, results.first_weight[number * BP_BATCH_SIZE + i]);
            add_impulse(&impulses[second], parts, results.second_weight[number * BP_BATCH_SIZE + i]);
            has_impulse[first] = has_impulse[second] = true;
        }
    worker->has_impulses = true;
    tally_springs(&results, count * BP_BATCH_SIZE, found, &worker->tally);
}

// ---- Applying their impulses ----------------------------------------------------------------------------------------

// The summed impulses of consecutive balls, converted to floats and transposed for SIMD.
typedef struct impulse_batch {
    float parts[BP_IMPULSE_PARTS][BP_BATCH_SIZE];
    uint32_t has_impulse[BP_BATCH_SIZE]; // masks
    uint32_t touched[BP_BATCH_SIZE];     // the contact history, updated for this substep
} impulse_batch;

static inline void load_impulses(const bp_world *world, size_t first, impulse_batch *balls)
{
    const bp_impulse *impulses = world->cpu->grid.impulses + first;
    _Alignas(64) float parts[BP_BATCH_SIZE][BP_IMPULSE_PARTS];
    for (size_t i = 0; i < BP_BATCH_SIZE; i++)
        for (size_t part = 0; part < BP_IMPULSE_PARTS; part++)
            parts[i][part] = (float)(int64_t)impulses[i].parts[part];
    for (size_t i = 0; i < BP_BATCH_SIZE; i++)
        for (size_t part = 0; part < BP_IMPULSE_PARTS; part++)
            balls->parts[part][i] = parts[i][part];

    const uint8_t *has_impulse = world->cpu->grid.has_impulse + first;
    for (size_t i = 0; i < BP_BATCH_SIZE; i++)
        balls->has_impulse[i] = -(uint32_t)has_impulse[i]; // This turns 1 into all ones.

    const bp_word *vx = bp_store_velocities(&world->store, 0) + first;
    const bp_word *vy = bp_store_velocities(&world->store, 1) + first;
    const bp_word *touched = world->store.columns[BP_COLUMN_TOUCHED].values + first;
    const uint32_t stamp = world->substep.stamp;
    const float hop_speed_squared = world->substep.hop_speed_squared;
    INDEPENDENT
    for (size_t i = 0; i < BP_BATCH_SIZE; i++)
        balls->touched[i] = bp_touch_update(stamp, hop_speed_squared, touched[i].bits,
                                            vx[i].real * vx[i].real + vy[i].real * vy[i].real);
}

static inline void store_where(wide_int mask, bp_word *words, wide_int lanes)
{
    wide_store(words, wide_select(mask, lanes, wide_load(words)));
}

// Moves a batch of balls by their impulses. A ball that may hit a wall, or that moves too far, is left unchanged for
// the scalar code of rules/spring.h. Returns a bit for each such ball.
static uint64_t apply_impulses(const bp_world *world, int level, uint32_t first, bp_worker *worker)
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_store *store = &world->store;
    _Alignas(64) impulse_batch balls;
    load_impulses(world, first, &balls);

    const bp_substep *substep = &world->substep;
    const wide_box box = wide_box_of(&substep->box);
    const bp_column radii = store->columns[BP_COLUMN_RADIUS];
    const uint32_t max_drift = (uint32_t)grid->least_max_drift;
    const int coarse_shift = grid->levels[level].coarse_shift;
    const float kick_scale = bp_spring_kick_scale(substep);
    bp_word *xs = bp_store_positions(store, 0) + first;
    bp_word *ys = bp_store_positions(store, 1) + first;
    bp_word *vxs = bp_store_velocities(store, 0) + first;
    bp_word *vys = bp_store_velocities(store, 1) + first;
    bp_word *touched = store->columns[BP_COLUMN_TOUCHED].values + first;
    const bp_word *coarse_at_sort = grid->coarse_at_sort + first;
    // radii.mask is 0 if all balls have one radius.
    const bp_word *circles = bp_substep_has_obstacles(substep) ? grid->clearances + first : NULL;
    wide_int top_speed_squared = {0}; // Floats that are not negative are in the same order as their bits.
    wide_int max_offsets = {0};
    uint64_t unchanged = 0;
    for (int i = 0; i < BP_BATCH_SIZE; i += LANES) {
        wide_float kick_x = wide_load_float(balls.parts[BP_KICK_X] + i);
        wide_float kick_y = wide_load_float(balls.parts[BP_KICK_Y] + i);
        wide_int shift_x = wide_round(BP_SPRING_DISPLACEMENT(kick_x, wide_load_float(balls.parts[BP_SHIFT_X] + i)));
        wide_int shift_y = wide_round(BP_SPRING_DISPLACEMENT(kick_y, wide_load_float(balls.parts[BP_SHIFT_Y] + i)));
        wide_int x = wide_load(xs + i) + shift_x;
        wide_int y = wide_load(ys + i) + shift_y;
        wide_float vx = wide_load_float(vxs + i) + kick_x * kick_scale;
        wide_float vy = wide_load_float(vys + i) + kick_y * kick_scale;
        wide_int coarse = wide_coarse(x, y, coarse_shift);
        wide_int wall_radius = radii.mask ? wide_wall_radius(substep, wide_load_float(radii.values + first + i))
                                          : wide_splat((uint32_t)bp_move_wall_radius(substep, radii.values->real));
        wide_int unsafe = wide_outside_box(&box, x, y, wall_radius) | wide_long_move(shift_x, shift_y, max_drift);
        if (circles)
            unsafe |= wide_outside_circle(coarse, wide_load(circles + i));
        // (unsafe >> 31) - 1 is a mask of the lanes whose sign bit is clear.
        wide_int moved = wide_load(balls.has_impulse + i) & ((unsafe >> 31) - 1);
        unchanged |= (uint64_t)wide_signs(wide_load(balls.has_impulse + i) & unsafe) << i;
        top_speed_squared = wide_max(top_speed_squared, wide_float_bits(vx * vx + vy * vy) & moved);
        max_offsets =
            wide_coarse_max_abs(max_offsets, wide_coarse_subtract(coarse, wide_load(coarse_at_sort + i)) & moved);
        store_where(moved, xs + i, x);
        store_where(moved, ys + i, y);
        store_where(moved, vxs + i, wide_float_bits(vx));
        store_where(moved, vys + i, wide_float_bits(vy));
        store_where(moved, touched + i, wide_load(balls.touched + i));
    }
    bp_tally_keep_maximum(&worker->tally.outcome.maxima[BP_MAXIMUM_CONTACT_SPEED_SQUARED],
                          (bp_word){wide_max_lane(top_speed_squared)}.real);
    worker->drift[level] = max_u32(worker->drift[level], wide_coarse_max_half(max_offsets));
    return unchanged;
}

#endif
