// Two tests of thermal equilibrium: the distribution of the balls' speeds, which should be Maxwell's, and the
// temperatures of the different masses, which should be equal (equipartition).
//
// Each measuring function examines the same balls as the census (census.h) that it is given. The census must have been
// taken since the world last changed.
#ifndef BP_ANALYSIS_DISTRIBUTIONS_H
#define BP_ANALYSIS_DISTRIBUTIONS_H

#include "analysis/census.h"

#define BP_SPEEDS_BINS 40
#define BP_SPEEDS_BIN_WIDTH 0.1 // the bins reach u = 4, which 3 balls in 10,000 exceed in equilibrium

// The distribution of the reduced speed u = v sqrt(m / kT), with v measured relative to the centre of mass. In
// equilibrium u follows bp_theory_maxwell_density, whatever the masses and the temperature. If kT is 0 or undefined,
// the densities are 0 and the other members are NaN.
typedef struct bp_speed_distribution {
    double density[BP_SPEEDS_BINS]; // the probability density in each bin; Maxwell's peaks at 0.61
    double maxwell_distance;        // Kolmogorov-Smirnov: the largest gap between the cumulative distributions
    double moment_ratio;            // <u^4> / <u^2>^2, which is 1 if all speeds are equal and 2 for Maxwell's
} bp_speed_distribution;

bp_speed_distribution bp_distributions_measure_speeds(const bp_world *world, const bp_census *census);

enum { BP_MAX_SPECIES = 8 };

// A species is the set of balls of one mass. If there are more than BP_MAX_SPECIES masses, they are cut into four
// ranges that are equally wide on a logarithmic scale, and each range that has a ball is a species. The lightest
// species comes first.
typedef struct bp_species {
    size_t count;
    size_t balls[BP_MAX_SPECIES];
    double lightest[BP_MAX_SPECIES], heaviest[BP_MAX_SPECIES]; // the range of masses in each species
    double temperature[BP_MAX_SPECIES];                        // kT, relative to the centre of mass of all the balls
} bp_species;

bp_species bp_distributions_measure_species(const bp_world *world, const bp_census *census);

// Returns the Enskog collision rate of a mixture, averaged over its balls. Returns NaN if a species is a range of
// masses, or if bp_census_expected_compressibility is NaN.
double bp_distributions_expected_collision_rate(const bp_species *species, const bp_census *census);

#endif
