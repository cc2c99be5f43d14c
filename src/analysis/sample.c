// Computes time averages from samples of a world's running totals: the collision rate, the virial pressure, the
// compressibility factor Z with its standard error, and the totals of each wall. The header has the formulas.
#include "analysis/sample.h"

#include "engine/inspect.h"

#include <math.h>

enum {
    FIRST_BLOCK_LENGTH = 20, // in steps; a sample costs as much as a few steps, so blocks cannot be much shorter
    MIN_BLOCKS = 5           // the standard error is NaN with fewer blocks
};

bp_sample bp_sample_take(const bp_world *world)
{
    return bp_sample_with_census(world, bp_census_take(world, 0));
}

bp_sample bp_sample_with_census(const bp_world *world, bp_census census)
{
    return (bp_sample){
        .census = census,
        .time = bp_world_measure(world, BP_QUANTITY_TIME),
        .virial = bp_world_measure(world, BP_QUANTITY_VIRIAL),
        .steps = bp_world_total(world, BP_TOTAL_STEPS),
        .substeps = bp_world_total(world, BP_TOTAL_SUBSTEPS),
        .collisions = bp_world_total(world, BP_TOTAL_COLLISIONS),
        .wall_collisions = bp_world_total(world, BP_TOTAL_WALL_COLLISIONS),
    };
}

double bp_sample_collisions_per_ball(const bp_sample *start, const bp_sample *end)
{
    double balls = (double)(start->census.balls + end->census.balls) / 2;
    return balls > 0 ? 2 * (double)(end->collisions - start->collisions) / balls : NAN;
}

double bp_sample_collision_rate(const bp_sample *start, const bp_sample *end)
{
    double time = end->time - start->time;
    return time > 0 ? bp_sample_collisions_per_ball(start, end) / time : NAN;
}

// ---- Pressure -------------------------------------------------------------------------------------------------------

// Returns N kT, with N scaled up if the census (census.h) counted only one ball in every `stride`.
static double ideal_pressure_times_area(const bp_census *census)
{
    return census->balls > 1 ? (double)(census->balls * census->stride) * census->temperature : 0;
}

// A falling N kT is averaged by the geometric mean of its two ends, which is exact for a gas that cools by Haff's law,
// T = T0 / (1 + t / tau)^2. Otherwise the arithmetic mean is used.
bp_pressure_integral bp_sample_integrate(const bp_sample *start, const bp_sample *end)
{
    double first = ideal_pressure_times_area(&start->census), last = ideal_pressure_times_area(&end->census);
    double mean = last > 0 && last < first ? sqrt(first * last) : (first + last) / 2;
    return (bp_pressure_integral){.kinetic = mean * (end->time - start->time),
                                  .collisional = (end->virial - start->virial) / 2};
}

bp_pressure_integral bp_sample_add_integrals(bp_pressure_integral first, bp_pressure_integral second)
{
    return (bp_pressure_integral){first.kinetic + second.kinetic, first.collisional + second.collisional};
}

double bp_sample_pressure(bp_pressure_integral integral, double time, double area)
{
    return time > 0 ? (integral.kinetic + integral.collisional) / (time * area) : NAN;
}

double bp_sample_compressibility(bp_pressure_integral integral)
{
    return integral.kinetic > 0 ? 1 + integral.collisional / integral.kinetic : NAN;
}

// ---- The block average of Z -----------------------------------------------------------------------------------------

bp_block_average bp_sample_start_blocks(const bp_sample *start)
{
    return (bp_block_average){.last = *start, .length = FIRST_BLOCK_LENGTH};
}

void bp_sample_update_blocks(bp_block_average *blocks, const bp_world *world)
{
    if (bp_world_total(world, BP_TOTAL_STEPS) - blocks->last.steps < blocks->length)
        return;
    bp_sample now = bp_sample_take(world);
    blocks->integrals[blocks->count++] = bp_sample_integrate(&blocks->last, &now);
    blocks->last = now;
    if (blocks->count < BP_MAX_BLOCKS)
        return;
    blocks->count /= 2;
    blocks->length *= 2;
    for (size_t block = 0; block < blocks->count; block++)
        blocks->integrals[block] =
            bp_sample_add_integrals(blocks->integrals[2 * block], blocks->integrals[2 * block + 1]);
}

// Z - 1 is a ratio of two sums, so its standard error is that of a ratio estimator: a block's residual is its
// collisional term minus Z - 1 times its kinetic term. A block at a low temperature thus has little weight in the
// error, as it has in Z. The steps after the last complete block count as part of that block.
double bp_sample_average_blocks(const bp_block_average *blocks, const bp_sample *end, double *error)
{
    bp_pressure_integral rest = bp_sample_integrate(&blocks->last, end), total = rest;
    for (size_t block = 0; block < blocks->count; block++)
        total = bp_sample_add_integrals(total, blocks->integrals[block]);
    double compressibility = bp_sample_compressibility(total), squares = 0, count = (double)blocks->count;
    for (size_t block = 0; block < blocks->count; block++) {
        bp_pressure_integral integral = blocks->integrals[block];
        if (block + 1 == blocks->count)
            integral = bp_sample_add_integrals(integral, rest);
        squares += pow(integral.collisional - (compressibility - 1) * integral.kinetic, 2);
    }
    *error = blocks->count >= MIN_BLOCKS ? sqrt(squares * count / (count - 1)) / total.kinetic : NAN;
    return compressibility;
}

// ---- Walls ----------------------------------------------------------------------------------------------------------

size_t bp_sample_take_walls(const bp_world *world, bp_wall_sample *samples, size_t capacity)
{
    size_t count = 0;
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);)
        if (*wall.name && count++ < capacity)
            samples[count - 1] =
                (bp_wall_sample){wall.id, wall.collisions, {wall.impulse_x, wall.impulse_y}, wall.work};
    return count;
}

bp_wall bp_sample_wall_since(const bp_world *world, const bp_wall_sample *start)
{
    bp_wall wall = {0};
    bp_world_read_wall(world, (uint32_t)start->id, &wall);
    wall.collisions -= start->collisions;
    wall.impulse_x -= start->impulse[0];
    wall.impulse_y -= start->impulse[1];
    wall.work -= start->work;
    return wall;
}
