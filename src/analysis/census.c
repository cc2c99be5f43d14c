// Measures the bulk state of a world's balls (area fraction, mean velocity, temperature), and inspects its walls.
#include "analysis/census.h"

#include "analysis/subset.h"
#include "analysis/theory.h"
#include "engine/inspect.h"

#include <math.h>

// An obstacle is a wall made of lines. The four sides of the box are walls without lines.
static bool has_obstacles(const bp_world *world)
{
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);)
        if (wall.lines > 0)
            return true;
    return false;
}

bool bp_census_has_custom_walls(const bp_world *world)
{
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);)
        // A negative restitution means that the wall uses the world's.
        if (wall.lines > 0 || wall.restitution >= 0 || wall.temperature > 0)
            return true;
    return false;
}

bool bp_census_has_moving_walls(const bp_world *world)
{
    bp_wall wall;
    for (size_t cursor = 0; bp_inspect_next_wall(world, &cursor, &wall);)
        if (wall.vx != 0 || wall.vy != 0 || wall.shake_x != 0 || wall.shake_y != 0)
            return true;
    return false;
}

bp_census bp_census_take(const bp_world *world, size_t max_balls)
{
    return bp_census_take_up_to_mass(world, max_balls, INFINITY);
}

bp_census bp_census_take_up_to_mass(const bp_world *world, size_t max_balls, double max_mass)
{
    size_t count = bp_world_count(world), stride = max_balls && count > max_balls ? (count - 1) / max_balls + 1 : 1;
    if (count == 0)
        return (bp_census){.stride = stride, .temperature = NAN};
    bp_subset counted = bp_subset_of_masses(world, 0, max_mass, stride);
    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    return (bp_census){
        .balls = counted.balls,
        .stride = stride,
        .mass = counted.mass,
        .packing = BP_PI * counted.radius_squares / (double)counted.balls * (double)count / (width * height),
        .has_obstacles = has_obstacles(world),
        .smallest_radius = counted.smallest_radius,
        .largest_radius = counted.largest_radius,
        .lightest = counted.lightest,
        .heaviest = counted.heaviest,
        .drift_x = counted.drift[0],
        .drift_y = counted.drift[1],
        .temperature = bp_subset_temperature(&counted),
    };
}

double bp_census_expected_compressibility(const bp_census *census)
{
    if (census->balls < 2 || census->has_obstacles || census->smallest_radius != census->largest_radius)
        return NAN;
    return bp_theory_compressibility(census->packing);
}

double bp_census_expected_collision_rate(const bp_census *census)
{
    if (census->has_obstacles || census->smallest_radius != census->largest_radius ||
        census->lightest != census->heaviest)
        return NAN;
    return bp_theory_collision_rate(census->packing, census->temperature, census->lightest, census->smallest_radius);
}
