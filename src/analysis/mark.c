// Computes time averages from samples of a world's running totals: the collision rate, the virial pressure, the
// compressibility factor Z with its standard error, and the totals of each wall. The header has the formulas.
#include "analysis/mark.h"

#include "engine/inspect.h"

#include <math.h>

enum {
    FIRST_BLOCK_LENGTH = 20, // in steps; a sample costs as much as a few steps, so blocks cannot be much shorter
    MIN_BLOCKS = 5           // the standard error is NaN with fewer blocks
};

bp_mark bp_mark_take(const bp_world *world)
{
    return bp_mark_with_census(world, bp_census_take(world, 0));
}

bp_mark bp_mark_with_census(const bp_world *world, bp_census census)
{
    return (bp_mark){
        .census = census,
        .time = bp_world_measure(world, BP_QUANTITY_TIME),
        .virial = bp_world_measure(world, BP_QUANTITY_VIRIAL),
        .steps = bp_world_total(world, BP_TOTAL_STEPS),
        .substeps = bp_world_total(world, BP_TOTAL_SUBSTEPS),
        .collisions = bp_world_total(world, BP_TOTAL_COLLISIONS),
        .wall_collisions = bp_world_total(world, BP_TOTAL_WALL_COLLISIONS),
    };
}

double bp_mark_collisions_per_ball(const bp_mark *start, const bp_mark *end)
{
    double balls = (double)(start->census.balls + end->census.balls) / 2;
    return balls > 0 ? 2 * (double)(end->collisions - start->collisions) / balls : NAN;
}

double bp_mark_collision_rate(const bp_mark *start, const bp_mark *end)
{
    double time = end->time - start->time;
    return time > 0 ? bp_mark_collisions_per_ball(start, end) / time : NAN;
}

// ---- Pressure -------------------------------------------------------------------------------------------------------

// Returns N kT, with N scaled up if the census counted only some of the balls.
static double ideal_pressure_times_area(const bp_census *census)
{
    return census->balls > 1 ? (double)(census->balls * census->stride) * census->temperature : 0;
}

// A falling N kT is averaged by the geometric mean of its two ends, which is exact for a gas that cools by Haff's law,
// T = T0 / (1 + t / tau)^2. Otherwise the arithmetic mean is used.
bp_push bp_mark_push(const bp_mark *start, const bp_mark *end)
{
    double first = ideal_pressure_times_area(&start->census), last = ideal_pressure_times_area(&end->census);
    double mean = last > 0 && last < first ? sqrt(first * last) : (first + last) / 2;
    return (bp_push){.kinetic = mean * (end->time - start->time), .collisional = (end->virial - start->virial) / 2};
}

bp_push bp_mark_add_pushes(bp_push first, bp_push second)
{
    return (bp_push){first.kinetic + second.kinetic, first.collisional + second.collisional};
}

double bp_mark_pressure(bp_push integral, double time, double area)
{
    return time > 0 ? (integral.kinetic + integral.collisional) / (time * area) : NAN;
}

double bp_mark_compressibility(bp_push integral)
{
    return integral.kinetic > 0 ? 1 + integral.collisional / integral.kinetic : NAN;
}

// ---- The block average of Z -----------------------------------------------------------------------------------------

bp_blocks bp_blocks_start(const bp_mark *start)
{
    return (bp_blocks){.last = *start, .length = FIRST_BLOCK_LENGTH};
}

void bp_blocks_follow(bp_blocks *blocks, const bp_world *world)
{
    if (bp_world_total(world, BP_TOTAL_STEPS) - blocks->last.steps < blocks->length)
        return;
    bp_mark now = bp_mark_take(world);
    blocks->integrals[blocks->count++] = bp_mark_push(&blocks->last, &now);
    blocks->last = now;
    if (blocks->count < BP_MAX_BLOCKS)
        return;
    blocks->count /= 2;
    blocks->length *= 2;
    for (size_t block = 0; block < blocks->count; block++)
        blocks->integrals[block] = bp_mark_add_pushes(blocks->integrals[2 * block], blocks->integrals[2 * block + 1]);
}

// Z - 1 is a ratio of two sums, so its standard error is that of a ratio estimator: a block's residual is its
// collisional term minus Z - 1 times its kinetic term. A cold block thus has as little weight in the error as in Z.
// The steps after the last complete block count as part of that block.
double bp_blocks_compressibility(const bp_blocks *blocks, const bp_mark *end, double *error)
{
    bp_push rest = bp_mark_push(&blocks->last, end), total = rest;
    for (size_t block = 0; block < blocks->count; block++)
        total = bp_mark_add_pushes(total, blocks->integrals[block]);
    double compressibility = bp_mark_compressibility(total), squares = 0, count = (double)blocks->count;
    for (size_t block = 0; block < blocks->count; block++) {
        bp_push integral = blocks->integrals[block];
        if (block + 1 == blocks->count)
            integral = bp_mark_add_pushes(integral, rest);
        squares += pow(integral.collisional - (compressibility - 1) * integral.kinetic, 2);
    }
    *error = blocks->count >= MIN_BLOCKS ? sqrt(squares * count / (count - 1)) / total.kinetic : NAN;
    return compressibility;
}

// ---- Walls ----------------------------------------------------------------------------------------------------------

size_t bp_wall_marks_take(const bp_world *world, bp_wall_mark *samples, size_t capacity)
{
    size_t count = 0;
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);)
        if (*wall.name && count++ < capacity)
            samples[count - 1] = (bp_wall_mark){wall.id, wall.collisions, {wall.impulse_x, wall.impulse_y}, wall.work};
    return count;
}

bp_wall bp_wall_marks_since(const bp_world *world, const bp_wall_mark *start)
{
    bp_wall wall = {0};
    bp_world_read_wall(world, (uint32_t)start->id, &wall);
    wall.collisions -= start->collisions;
    wall.impulse_x -= start->impulse[0];
    wall.impulse_y -= start->impulse[1];
    wall.work -= start->work;
    return wall;
}
