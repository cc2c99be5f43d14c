// The temperature of each mass. In equilibrium they are all equal, so a rule that ignores mass shows here.
#ifndef BP_ANALYSIS_SPECIES_H
#define BP_ANALYSIS_SPECIES_H

#include "analysis/census.h"

#define BP_MAX_SPECIES 8

// Each mass is a species, the lightest first. Where there are too many for that, the masses are cut into four ranges of
// equal ratio, and each range that holds a ball is a species.
typedef struct bp_species {
    size_t count;
    size_t balls[BP_MAX_SPECIES];
    double lightest[BP_MAX_SPECIES], heaviest[BP_MAX_SPECIES];
    double temperature[BP_MAX_SPECIES];
} bp_species;

// Looks at the same balls as the census, which must be of the world as it is now.
bp_species bp_species_measure(const bp_world *world, const bp_census *census);

// The temperature of the heaviest species over that of the lightest. NaN with fewer than two.
double bp_species_temperature_ratio(const bp_species *species);

// bp_census_expected_collision_rate for a mixture: the mean ball's rate. NaN for ranges.
double bp_species_expected_collision_rate(const bp_species *species, const bp_census *census);

#endif
