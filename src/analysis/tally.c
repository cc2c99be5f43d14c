#include "analysis/tally.h"

#include <math.h>

bp_tally bp_tally_take(const bp_world *world)
{
    return (bp_tally){
        .census = bp_census_take(world, 0),
        .time = bp_world_measure(world, BP_QUANTITY_TIME),
        .virial = bp_world_measure(world, BP_QUANTITY_VIRIAL),
        .steps = bp_world_total(world, BP_TOTAL_STEPS),
        .substeps = bp_world_total(world, BP_TOTAL_SUBSTEPS),
        .collisions = bp_world_total(world, BP_TOTAL_COLLISIONS),
        .wall_collisions = bp_world_total(world, BP_TOTAL_WALL_COLLISIONS),
    };
}

static double ideal_pressure_times_area(const bp_tally *tally)
{
    return (double)tally->census.balls * tally->census.temperature;
}

double bp_tally_compressibility(const bp_tally *start, const bp_tally *end)
{
    double ideal = (ideal_pressure_times_area(start) + ideal_pressure_times_area(end)) / 2;
    double time = end->time - start->time;
    return ideal > 0 && time > 0 ? 1 + (end->virial - start->virial) / (2 * ideal * time) : NAN;
}

double bp_tally_collisions_per_ball(const bp_tally *start, const bp_tally *end)
{
    double balls = (double)(start->census.balls + end->census.balls) / 2;
    return balls > 0 ? 2 * (double)(end->collisions - start->collisions) / balls : NAN;
}

double bp_tally_collision_rate(const bp_tally *start, const bp_tally *end)
{
    double time = end->time - start->time;
    return time > 0 ? bp_tally_collisions_per_ball(start, end) / time : NAN;
}
