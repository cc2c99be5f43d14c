#include "analysis/census.h"

#include "analysis/subset.h"
#include "analysis/theory.h"
#include "engine/inspect.h"

#include <math.h>

static bool has_obstacles(const bp_world *world)
{
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);)
        if (wall.lines > 0)
            return true;
    return false;
}

bool bp_census_has_special_walls(const bp_world *world)
{
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);)
        if (wall.lines > 0 || wall.restitution >= 0 || wall.temperature > 0)
            return true;
    return false;
}

bp_census bp_census_take(const bp_world *world, size_t sample)
{
    return bp_census_take_lighter(world, sample, INFINITY);
}

bp_census bp_census_take_lighter(const bp_world *world, size_t sample, double heaviest)
{
    size_t count = bp_world_count(world), stride = sample && count > sample ? (count - 1) / sample + 1 : 1;
    if (count == 0)
        return (bp_census){.stride = stride, .temperature = NAN};
    bp_subset all = bp_subset_of_masses(world, 0, heaviest, stride);
    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    return (bp_census){
        .balls = all.balls,
        .stride = stride,
        .mass = all.mass,
        .packing = BP_PI * all.radius_squares / (double)all.balls * (double)count / (width * height),
        .obstructed = has_obstacles(world),
        .smallest_radius = all.smallest_radius,
        .largest_radius = all.largest_radius,
        .lightest = all.lightest,
        .heaviest = all.heaviest,
        .drift_x = all.drift[0],
        .drift_y = all.drift[1],
        .temperature = bp_subset_temperature(&all),
    };
}

double bp_census_expected_compressibility(const bp_census *census)
{
    if (census->balls < 2 || census->obstructed || census->smallest_radius != census->largest_radius)
        return NAN;
    return bp_theory_compressibility(census->packing);
}

double bp_census_expected_collision_rate(const bp_census *census)
{
    if (census->obstructed || census->smallest_radius != census->largest_radius || census->lightest != census->heaviest)
        return NAN;
    return bp_theory_collision_rate(census->packing, census->temperature, census->lightest, census->smallest_radius);
}

bool bp_census_has_moving_walls(const bp_world *world)
{
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);)
        if (wall.vx != 0 || wall.vy != 0 || wall.shake_x != 0 || wall.shake_y != 0)
            return true;
    return false;
}
