#include "analysis/mark.h"

#include <math.h>

bp_mark bp_mark_take(const bp_world *world)
{
    return (bp_mark){
        .census = bp_census_take(world, 0),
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
    return (double)mark->census.balls * mark->census.temperature;
}

double bp_mark_compressibility(const bp_mark *start, const bp_mark *end)
{
    double ideal = (ideal_pressure_times_area(start) + ideal_pressure_times_area(end)) / 2;
    double time = end->time - start->time;
    return ideal > 0 && time > 0 ? 1 + (end->virial - start->virial) / (2 * ideal * time) : NAN;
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
