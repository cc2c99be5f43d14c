// Measures the distribution of the balls' speeds, and the temperature of each species (the balls of one mass).
#include "analysis/distributions.h"

#include "analysis/subset.h"
#include "analysis/theory.h"
#include "engine/measure/reduce.h"

#include <math.h>

// ---- Speeds ---------------------------------------------------------------------------------------------------------

// The exact Kolmogorov-Smirnov distance would need the speeds sorted. It is instead evaluated at the edges of a fine
// histogram, which underestimates it by at most the fraction of the balls in one fine bin: 0.002 near equilibrium.
enum { FINE_BINS_PER_BIN = 32, FINE_BINS = BP_SPEEDS_BINS * FINE_BINS_PER_BIN };
_Static_assert((int)FINE_BINS <= BP_MAX_HISTOGRAM_BINS, "the engine's histograms have enough bins");
static const double FINE_BIN_WIDTH = BP_SPEEDS_BIN_WIDTH / FINE_BINS_PER_BIN;

bp_speed_distribution bp_distributions_measure_speeds(const bp_world *world, const bp_census *census)
{
    if (!(census->temperature > 0))
        return (bp_speed_distribution){.maxwell_distance = NAN, .moment_ratio = NAN};

    int64_t counts[FINE_BINS];
    bp_reduction reduction = {.kind = BP_REDUCE_SPEED_HISTOGRAM,
                              .drift = {census->drift_x, census->drift_y},
                              .temperature = census->temperature,
                              .bin_width = FINE_BIN_WIDTH,
                              .bins = FINE_BINS,
                              .stride = (uint32_t)census->stride};
    bp_reduction_result result = bp_reduce(world, reduction, counts);
    double balls = (double)census->balls, squares = result.sums[0], fourth_powers = result.sums[1];
    bp_speed_distribution speeds = {.moment_ratio = fourth_powers * balls / (squares * squares)};
    double cumulative = 0;
    for (int bin = 0; bin < FINE_BINS; bin++) {
        double fraction = (double)counts[bin] / balls;
        speeds.density[bin / FINE_BINS_PER_BIN] += fraction / BP_SPEEDS_BIN_WIDTH;
        cumulative += fraction;
        double gap = fabs(cumulative - bp_theory_maxwell_cdf((bin + 1) * FINE_BIN_WIDTH));
        speeds.maxwell_distance = fmax(speeds.maxwell_distance, gap);
    }
    return speeds;
}

// ---- Species --------------------------------------------------------------------------------------------------------

// Measures one subset for each distinct mass. Returns the number of subsets, or 0 if there are too many masses.
static size_t split_by_mass(const bp_world *world, const bp_census *census, bp_subset subsets[BP_MAX_SPECIES])
{
    double previous_mass = 0, mass = census->lightest;
    for (size_t index = 0; index < BP_MAX_SPECIES; index++) {
        subsets[index] = bp_subset_of_masses(world, previous_mass, mass, census->stride);
        previous_mass = mass;
        mass = subsets[index].next_mass;
        if (isinf(mass))
            return index + 1;
    }
    return 0;
}

// Measures one subset for each range of masses that has a ball. Returns the number of subsets.
static size_t split_into_ranges(const bp_world *world, const bp_census *census, bp_subset subsets[BP_MAX_SPECIES])
{
    enum { RANGES = 4 };
    size_t count = 0;
    double lower = 0;
    for (int range = 1; range <= RANGES; range++) {
        double upper = census->lightest * pow(census->heaviest / census->lightest, (double)range / RANGES);
        subsets[count] = bp_subset_of_masses(world, lower, range < RANGES ? upper : INFINITY, census->stride);
        count += subsets[count].balls > 0;
        lower = upper;
    }
    return count;
}

// Returns kT of one species: its kinetic energy relative to the centre of mass of all balls, divided by `free_balls`.
// That is the species' number of balls minus its fraction of the total mass, because the centre of mass takes up the
// degrees of freedom of one ball, shared among the species in proportion to their mass. The divisor and the relative
// velocity are both built up as sums over the other species, because subtracting a very heavy species from the totals
// would leave only rounding error.
static double temperature_of(const bp_subset *species, const bp_subset *subsets, size_t count, double total_mass)
{
    double free_balls = (double)species->balls - 1, drift_x = 0, drift_y = 0;
    for (const bp_subset *other = subsets; other < subsets + count; other++) {
        double mass_fraction = other == species ? 0 : other->mass / total_mass;
        free_balls += mass_fraction;
        drift_x += mass_fraction * (species->drift[0] - other->drift[0]);
        drift_y += mass_fraction * (species->drift[1] - other->drift[1]);
    }
    double energy = species->thermal_energy + species->mass * (drift_x * drift_x + drift_y * drift_y) / 2;
    return free_balls > 0 ? energy / free_balls : NAN;
}

bp_species bp_distributions_measure_species(const bp_world *world, const bp_census *census)
{
    if (census->lightest == census->heaviest) // the census has already measured the only species
        return (bp_species){
            census->balls > 0, {census->balls}, {census->lightest}, {census->heaviest}, {census->temperature}};
    bp_subset subsets[BP_MAX_SPECIES];
    bp_species species = {.count = split_by_mass(world, census, subsets)};
    if (species.count == 0)
        species.count = split_into_ranges(world, census, subsets);
    for (size_t index = 0; index < species.count; index++) {
        species.balls[index] = subsets[index].balls;
        species.lightest[index] = subsets[index].lightest;
        species.heaviest[index] = subsets[index].heaviest;
        species.temperature[index] = temperature_of(&subsets[index], subsets, species.count, census->mass);
    }
    return species;
}

// Balls of masses m1 and m2 collide as often as equal balls would whose mass is the harmonic mean of m1 and m2.
double bp_distributions_expected_collision_rate(const bp_species *species, const bp_census *census)
{
    if (isnan(bp_census_expected_compressibility(census)))
        return NAN;
    double sum = 0;
    for (size_t first = 0; first < species->count; first++) {
        if (species->lightest[first] != species->heaviest[first])
            return NAN;
        for (size_t second = 0; second < species->count; second++) {
            double mass = 2 / (1 / species->lightest[first] + 1 / species->lightest[second]);
            sum += (double)species->balls[first] * (double)species->balls[second] *
                   bp_theory_collision_rate(census->packing, census->temperature, mass, census->smallest_radius);
        }
    }
    return sum / ((double)census->balls * (double)census->balls);
}
