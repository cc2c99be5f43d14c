// How the balls' speeds are distributed. Each speed is reduced, u = v sqrt(m / kT) about the centre of mass, because in
// equilibrium u follows one curve, bp_theory_maxwell_density, whatever the masses and the temperature.
#ifndef BP_ANALYSIS_SPEEDS_H
#define BP_ANALYSIS_SPEEDS_H

#include "analysis/census.h"

#define BP_SPEEDS_BINS 40
#define BP_SPEEDS_BIN_WIDTH 0.1 // so the bins reach u = 4, which 3 balls in 10,000 exceed

// Without heat (fewer than two balls, or all moving alike) the densities are 0 and the rest is NaN.
typedef struct bp_speeds {
    double density[BP_SPEEDS_BINS]; // the share of the balls in each bin, over its width; Maxwell's peak is 0.61
    double maxwell_distance;        // the widest gap between the share below some speed and Maxwell's share
    double moment_ratio;            // <u^4> / <u^2>^2: 1 when all speeds are alike, 2 for Maxwell's distribution
} bp_speeds;

// Looks at the same balls as the census, which must be of the world as it is now.
bp_speeds bp_speeds_measure(const bp_world *world, const bp_census *census);

#endif
