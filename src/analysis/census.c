#include "analysis/census.h"

#include "analysis/theory.h"

#include <math.h>

// Fills in the extremes of radius and mass, and finds the greatest velocity along each axis.
static void find_extremes(const bp_world *world, bp_census *census, double top_velocity[2])
{
    enum { FIELDS = BP_FIELD_MASS + 1 };
    double tops[FIELDS][2] = {{0}}; // of the negated values, and of the values
    size_t count = bp_inspect_own_count(world);
    for (int field = BP_FIELD_VX; field < FIELDS; field++) {
        const bp_column *column = &bp_inspect_columns(world)[field];
        float least = INFINITY, most = -INFINITY;
        for (size_t slot = 0; slot < count && slot <= column->mask; slot += census->stride) {
            float value = column->values[slot].real;
            least = value < least ? value : least;
            most = value > most ? value : most;
        }
        tops[field][0] = -least;
        tops[field][1] = most;
        bp_comm_maximum(bp_inspect_comm(world), tops[field], 2);
    }
    census->smallest_radius = -tops[BP_FIELD_RADIUS][0];
    census->largest_radius = tops[BP_FIELD_RADIUS][1];
    census->lightest = -tops[BP_FIELD_MASS][0];
    census->heaviest = tops[BP_FIELD_MASS][1];
    top_velocity[0] = tops[BP_FIELD_VX][1];
    top_velocity[1] = tops[BP_FIELD_VY][1];
}

bp_census bp_census_take(const bp_world *world, size_t sample)
{
    size_t count = bp_world_count(world), own = bp_inspect_own_count(world);
    bp_census census = {.stride = sample && count > sample ? (count - 1) / sample + 1 : 1, .temperature = NAN};
    if (count == 0)
        return census;

    // Velocities are taken from some that the balls have, so that a fast drift does not swamp the heat in the sums.
    double base[2];
    find_extremes(world, &census, base);
    const bp_column *columns = bp_inspect_columns(world);
    bp_exact_sum masses = {0}, momenta[2] = {0}, energies = {0}, radius_squares = {0};
    for (size_t slot = 0; slot < own; slot += census.stride) {
        double vx = columns[BP_FIELD_VX].values[slot].real - base[0];
        double vy = columns[BP_FIELD_VY].values[slot].real - base[1];
        double radius = bp_column_get(&columns[BP_FIELD_RADIUS], slot).real;
        double mass = bp_column_get(&columns[BP_FIELD_MASS], slot).real;
        census.balls++;
        bp_exact_sum_add(&masses, mass);
        bp_exact_sum_add(&momenta[0], mass * vx);
        bp_exact_sum_add(&momenta[1], mass * vy);
        bp_exact_sum_add(&energies, mass * (vx * vx + vy * vy) / 2);
        bp_exact_sum_add(&radius_squares, radius * radius);
    }
    const bp_comm *comm = bp_inspect_comm(world);
    census.balls = (size_t)bp_comm_total(comm, (int64_t)census.balls);
    census.mass = bp_comm_exact_total(comm, &masses);
    double momentum_x = bp_comm_exact_total(comm, &momenta[0]), momentum_y = bp_comm_exact_total(comm, &momenta[1]);
    double energy = bp_comm_exact_total(comm, &energies), squares = bp_comm_exact_total(comm, &radius_squares);

    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    census.packing = BP_THEORY_PI * squares / (double)census.balls * (double)count / (width * height);
    census.drift_x = base[0] + momentum_x / census.mass;
    census.drift_y = base[1] + momentum_y / census.mass;
    double heat = energy - (momentum_x * momentum_x + momentum_y * momentum_y) / (2 * census.mass);
    if (census.balls > 1)
        census.temperature = fmax(heat, 0) / (double)(census.balls - 1);
    return census;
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
