#include "analysis/mark.h"

#include <math.h>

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

static double ideal_pressure_times_area(const bp_mark *mark)
{
    const bp_census *census = &mark->census;
    return census->balls > 1 ? (double)(census->balls * census->stride) * census->temperature : 0;
}

// A gas that cools by Haff's law has, on average, exactly the geometric mean of its first and last temperature.
bp_push bp_mark_push(const bp_mark *start, const bp_mark *end)
{
    double first = ideal_pressure_times_area(start), last = ideal_pressure_times_area(end);
    double mean = last > 0 && last < first ? sqrt(first * last) : (first + last) / 2;
    return (bp_push){.motion = mean * (end->time - start->time), .collisions = (end->virial - start->virial) / 2};
}

double bp_mark_pressure(bp_push push, double time, double area)
{
    return time > 0 ? (push.motion + push.collisions) / (time * area) : NAN;
}

double bp_mark_compressibility(bp_push push)
{
    return push.motion > 0 ? 1 + push.collisions / push.motion : NAN;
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
