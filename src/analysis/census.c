#include "analysis/census.h"

#include "analysis/theory.h"

#include <math.h>

bp_census bp_census_take(const bp_world *world, size_t sample)
{
    size_t count = bp_world_count(world);
    bp_census census = {.stride = sample && count > sample ? (count - 1) / sample + 1 : 1, .temperature = NAN};
    if (count == 0)
        return census;

    // Velocities are taken from the first ball's, so that a fast drift does not swamp the heat in the sums.
    const bp_column *columns = bp_inspect_columns(world);
    double base_x = columns[BP_FIELD_VX].values[0].real, base_y = columns[BP_FIELD_VY].values[0].real;
    double momentum_x = 0, momentum_y = 0, energy = 0, radius_squares = 0;
    census.smallest_radius = census.lightest = INFINITY;
    for (size_t slot = 0; slot < count; slot += census.stride) {
        double vx = columns[BP_FIELD_VX].values[slot].real - base_x;
        double vy = columns[BP_FIELD_VY].values[slot].real - base_y;
        double radius = bp_column_get(&columns[BP_FIELD_RADIUS], slot).real;
        double mass = bp_column_get(&columns[BP_FIELD_MASS], slot).real;
        census.balls++;
        census.mass += mass;
        momentum_x += mass * vx;
        momentum_y += mass * vy;
        energy += mass * (vx * vx + vy * vy) / 2;
        radius_squares += radius * radius;
        census.smallest_radius = radius < census.smallest_radius ? radius : census.smallest_radius;
        census.largest_radius = radius > census.largest_radius ? radius : census.largest_radius;
        census.lightest = mass < census.lightest ? mass : census.lightest;
        census.heaviest = mass > census.heaviest ? mass : census.heaviest;
    }

    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    census.packing = BP_THEORY_PI * radius_squares / (double)census.balls * (double)count / (width * height);
    census.drift_x = base_x + momentum_x / census.mass;
    census.drift_y = base_y + momentum_y / census.mass;
    double heat = energy - (momentum_x * momentum_x + momentum_y * momentum_y) / (2 * census.mass);
    if (census.balls > 1)
        census.temperature = fmax(heat, 0) / (double)(census.balls - 1);
    return census;
}

double bp_census_energy(const bp_world *world)
{
    return bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY) + bp_world_measure(world, BP_QUANTITY_POTENTIAL_ENERGY);
}

double bp_census_expected_compressibility(const bp_census *census)
{
    if (census->balls < 2 || census->smallest_radius != census->largest_radius)
        return NAN;
    return bp_theory_compressibility(census->packing);
}

double bp_census_expected_collision_rate(const bp_census *census)
{
    if (census->smallest_radius != census->largest_radius || census->lightest != census->heaviest)
        return NAN;
    return bp_theory_collision_rate(census->packing, census->temperature, census->lightest, census->smallest_radius);
}
