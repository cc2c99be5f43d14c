// What bp_pair_find and bp_spring_press do, for the springs of a neighbour list (cpu/neighbour_list.h).
#ifndef BP_ENGINE_CPU_KERNELS_SPRINGS_H
#define BP_ENGINE_CPU_KERNELS_SPRINGS_H

#include "engine/cpu/kernels/batch.h"

static void weigh_neighbours(const bp_world *world, bp_neighbour_block *block)
{
    _Alignas(64) float radii[2][BP_PAIRS];
    _Alignas(64) float masses[2][BP_PAIRS];
    for (int ball = 0; ball < 2; ball++) {
        gather(world->store.columns[BP_COLUMN_RADIUS], ball ? block->second : block->first, BP_PAIRS, radii[ball]);
        gather(world->store.columns[BP_COLUMN_MASS], ball ? block->second : block->first, BP_PAIRS, masses[ball]);
    }
    const double scale = world->box.scale;
    INDEPENDENT
    for (int i = 0; i < BP_PAIRS; i++) {
        bp_spring_pair pair =
            bp_spring_pair_of((bp_vector){radii[0][i], radii[1][i]}, (bp_vector){masses[0][i], masses[1][i]}, scale);
        block->reach[i] = bp_collision_gap((bp_vector){0, 0}, radii[0][i], radii[1][i], scale).reach;
        block->smaller[i] = pair.smaller;
        block->first_share[i] = pair.first_share;
        block->second_share[i] = pair.second_share;
        block->mass[i] = pair.mass;
    }
}

static void copy_motions(const bp_world *world, bp_span slots)
{
    const bp_column *columns = world->store.columns;
    const bp_word *x = columns[BP_COLUMN_X].values;
    const bp_word *y = columns[BP_COLUMN_Y].values;
    const bp_word *vx = columns[BP_COLUMN_VX].values;
    const bp_word *vy = columns[BP_COLUMN_VY].values;
    const bp_word *touched = columns[BP_COLUMN_TOUCHED].values;
    bp_motion *motions = world->cpu->grid.motions;
    const uint32_t stamp = world->substep.stamp;
    const float hop_squared = world->substep.hop_squared;
    INDEPENDENT
    for (size_t slot = slots.first; slot < slots.last; slot++) {
        float speed_squared = vx[slot].real * vx[slot].real + vy[slot].real * vy[slot].real;
        bool bedded = bp_touch_is_bedded(stamp, bp_touch_renew(stamp, hop_squared, touched[slot].bits, speed_squared));
        motions[slot].words[0] = x[slot].bits;
        motions[slot].words[1] = y[slot].bits;
        motions[slot].words[2] = vx[slot].bits | flag(!bedded); // all ones are a NaN
        motions[slot].words[3] = vy[slot].bits;
    }
}

// The address may lie past the end of the array.
static inline void prefetch(const void *array, uintptr_t offset)
{
    __builtin_prefetch((const void *)((uintptr_t)array + offset)); // NOLINT(performance-no-int-to-ptr)
}

// The second ball's motion less the first's, for each pair of a block. Meanwhile it prefetches the block after the
// next, and the balls that that one will need, without which a pile of 20,000 takes a third longer.
static inline void subtract_motions(const bp_motion *motions, const bp_impulse *loads, const bp_neighbour_block *block,
                                    bp_motion *differences)
{
    typedef uint32_t whole __attribute__((vector_size(sizeof *motions)));
    typedef float real __attribute__((vector_size(sizeof *motions)));
    const whole positions = {UINT32_MAX, UINT32_MAX, 0, 0};
    enum { AT_ONCE = 4, PAIR_SIZE = sizeof *block / BP_PAIRS };
    const uintptr_t ahead = block->second[0] + (uintptr_t)2 * BP_PAIRS;
    for (size_t start = 0; start < BP_PAIRS; start += AT_ONCE) {
        prefetch(block, 2 * sizeof *block + PAIR_SIZE * start);
        prefetch(block, 2 * sizeof *block + PAIR_SIZE * (start + AT_ONCE / 2));
        prefetch(loads, (ahead + start / 2) * sizeof *loads);
        prefetch(motions, (ahead + start / 2) * sizeof *motions);
#pragma GCC unroll 4
        for (size_t i = start; i < start + AT_ONCE; i++) {
            whole first;
            whole second;
            memcpy(&first, &motions[block->first[i]], sizeof first);
            memcpy(&second, &motions[block->second[i]], sizeof second);
            // Read as floats, positions often differ by a subnormal number, which is very slow on Intel's processors.
            real velocities = (real)(second & ~positions) - (real)(first & ~positions);
            whole both = ((second - first) & positions) | (whole)velocities;
            memcpy(&differences[i], &both, sizeof both);
        }
    }
}

// A block of pairs, part of the way to their springs. One loop for it all would be a chain too long for a processor to
// overlap its rounds.
typedef struct axes {
    float normal_x[BP_PAIRS], normal_y[BP_PAIRS], distance[BP_PAIRS], overlap[BP_PAIRS], reach[BP_PAIRS],
        inverse_smaller[BP_PAIRS];
    float vx[BP_PAIRS], vy[BP_PAIRS];
    uint32_t overlapping[BP_PAIRS]; // flags
} axes;

// What the springs of a few blocks do. The sums and depths are 0 for any other pair.
typedef struct pressings {
    float parts[BP_PRESSED_BLOCKS * BP_PAIRS][BP_LOAD_PARTS];
    double first_share[BP_PRESSED_BLOCKS * BP_PAIRS], second_share[BP_PRESSED_BLOCKS * BP_PAIRS];
    float sums[BP_SPRING_SUMS][BP_PRESSED_BLOCKS * BP_PAIRS];
    float depth[BP_PRESSED_BLOCKS * BP_PAIRS];
    uint32_t spring[BP_PRESSED_BLOCKS * BP_PAIRS]; // flags
} pressings;

static inline float kept(uint32_t flags, float value)
{
    return (bp_word){.bits = (bp_word){.real = value}.bits & flags}.real;
}

// The block's results start at `first`.
ALWAYS_INLINE void find_axes(const bp_substep *substep, bool periodic, const bp_neighbour_block *block,
                             const bp_motion *differences, axes *all, size_t first, pressings *results)
{
    INDEPENDENT
    for (size_t i = 0; i < BP_PAIRS; i++) {
        const uint32_t *words = differences[i].words;
        bp_vector apart = {periodic ? bp_box_shortest(&substep->box, 0, (int32_t)words[0]) : (int32_t)words[0],
                           periodic ? bp_box_shortest(&substep->box, 1, (int32_t)words[1]) : (int32_t)words[1]};
        all->vx[i] = (bp_word){.bits = words[2]}.real;
        all->vy[i] = (bp_word){.bits = words[3]}.real;
        bp_gap gap = bp_collision_gap_within(apart, block->reach[i]);
        float depth = bp_collision_depth_over(gap, block->smaller[i]);
        bp_spring_axis axis = bp_spring_axis_of(gap, depth, block->smaller[i]);
        all->normal_x[i] = axis.normal_x;
        all->normal_y[i] = axis.normal_y;
        all->distance[i] = axis.distance;
        all->overlap[i] = axis.overlap;
        all->reach[i] = axis.reach;
        all->inverse_smaller[i] = axis.inverse_smaller;
        all->overlapping[i] = flag((float)gap.excess > 0);
        results->spring[first + i] =
            all->overlapping[i] & flag(!isnan(all->vx[i])) & flag(bp_spring_suits(substep, gap, depth));
        results->depth[first + i] = kept(results->spring[first + i], depth);
    }
}

static inline void work_out(const bp_substep *substep, const bp_neighbour_block *block, const axes *all, size_t first,
                            pressings *results)
{
    INDEPENDENT
    for (size_t i = 0; i < BP_PAIRS; i++) {
        bp_spring_axis axis = {all->normal_x[i], all->normal_y[i], all->distance[i],
                               all->overlap[i],  all->reach[i],    all->inverse_smaller[i]};
        bp_spring spring = bp_spring_work_out(substep, axis, block->mass[i], all->vx[i], all->vy[i]);
        for (int sum = 0; sum < BP_SPRING_SUMS; sum++)
            results->sums[sum][first + i] = kept(results->spring[first + i], spring.sums[sum]);
        float *parts = results->parts[first + i]; // clang 14 would turn a loop into a copy, and then vectorise nothing
        parts[BP_KICK_X] = spring.parts[BP_KICK_X];
        parts[BP_KICK_Y] = spring.parts[BP_KICK_Y];
        parts[BP_SHIFT_X] = spring.parts[BP_SHIFT_X];
        parts[BP_SHIFT_Y] = spring.parts[BP_SHIFT_Y];
        results->first_share[first + i] = block->first_share[i];
        results->second_share[first + i] = block->second_share[i];
    }
}

// Floats that are not negative are in the same order as their bits.
static inline float largest_of(const float *terms, size_t count)
{
    wide_int largest = {0};
    for (size_t i = 0; i < count; i += LANES)
        largest = wide_max(largest, wide_load(terms + i) & INT32_MAX);
    return (bp_word){wide_most(largest)}.real;
}

static void tally_springs(const pressings *results, size_t count, int64_t springs, bp_tally *tally)
{
    int64_t depth = 0;
    float deepest = 0;
    note_depths(results->depth, results->spring, (int)count, &depth, &deepest);
    int64_t *counts = tally->outcome.counts;
    counts[BP_COUNT_FOUND] += springs;
    counts[BP_COUNT_OVERLAPS] += springs;
    counts[BP_COUNT_SPRINGS] += springs;
    counts[BP_COUNT_DEPTH] += depth;
    counts[BP_COUNT_SPRING_DEPTH] += depth;
    bp_tally_raise(&tally->outcome.maxima[BP_MAXIMUM_DEPTH], deepest);
    bp_tally_raise(&tally->outcome.maxima[BP_MAXIMUM_SPRING_DEPTH], deepest);
    for (int sum = 0; sum < BP_SPRING_SUMS; sum++) {
        tally->summed |= 1U << (BP_SUM_SPRING_VIRIAL + sum);
        bp_exact_sum_add_floats(&tally->sums[BP_SUM_SPRING_VIRIAL + sum], results->sums[sum], count,
                                largest_of(results->sums[sum], count));
    }
}

// bp_load_of and bp_impulse_add, on all parts at once.
static inline void add_load(bp_impulse *load, const float parts[BP_LOAD_PARTS], double share)
{
    typedef double real __attribute__((vector_size(sizeof *load)));
    typedef uint64_t whole __attribute__((vector_size(sizeof *load)));
    whole sum;
    memcpy(&sum, load, sizeof sum);
    real rounded = (real){parts[0], parts[1], parts[2], parts[3]} * share + BP_LOAD_ROUNDER;
    sum += (whole)rounded - bp_exact_sum_bits(BP_LOAD_ROUNDER);
    memcpy(load, &sum, sizeof sum);
}

static void press(const bp_world *world, const bp_neighbour_block *blocks, size_t count, uint64_t *others,
                  bp_worker *worker)
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_substep rules = world->substep;
    _Alignas(64) pressings results;
    uint64_t springs[BP_PRESSED_BLOCKS];
    int64_t found = 0;
    for (size_t number = 0; number < count; number++) {
        _Alignas(64) bp_motion differences[BP_PAIRS];
        _Alignas(64) axes all;
        subtract_motions(grid->motions, grid->loads, &blocks[number], differences);
        if (bp_box_is_periodic(&rules.box))
            find_axes(&rules, true, &blocks[number], differences, &all, number * BP_PAIRS, &results);
        else
            find_axes(&rules, false, &blocks[number], differences, &all, number * BP_PAIRS, &results);
        work_out(&rules, &blocks[number], &all, number * BP_PAIRS, &results);
        springs[number] = collect_flags(results.spring + number * BP_PAIRS, BP_PAIRS);
        others[number] = collect_flags(all.overlapping, BP_PAIRS) & ~springs[number];
        found += __builtin_popcountll(springs[number]);
    }
    if (!found)
        return;

    bp_impulse *loads = grid->loads;
    uint8_t *pressed = grid->pressed;
    for (size_t number = 0; number < count; number++)
        for (uint64_t left = springs[number]; left; left &= left - 1) {
            size_t i = (size_t)__builtin_ctzll(left);
            size_t first = blocks[number].first[i];
            size_t second = blocks[number].second[i];
            float parts[BP_LOAD_PARTS];
            memcpy(parts, results.parts[number * BP_PAIRS + i], sizeof parts);
            add_load(&loads[first], parts, results.first_share[number * BP_PAIRS + i]);
            add_load(&loads[second], parts, results.second_share[number * BP_PAIRS + i]);
            pressed[first] = pressed[second] = true;
        }
    worker->pressing = true;
    tally_springs(&results, count * BP_PAIRS, found, &worker->tally);
}

#endif
