#include "analysis/species.h"

#include "analysis/subset.h"
#include "analysis/theory.h"

#include <math.h>

enum { RANGES = 4 };

// Returns the number of masses, or 0 if there are too many.
static size_t split_by_mass(const bp_world *world, const bp_census *census, bp_subset kinds[BP_MAX_SPECIES])
{
    double lighter = 0, mass = census->lightest;
    for (size_t kind = 0; kind < BP_MAX_SPECIES; kind++) {
        kinds[kind] = bp_subset_of_masses(world, lighter, mass, census->stride);
        lighter = mass;
        mass = kinds[kind].next_mass;
        if (isinf(mass))
            return kind + 1;
    }
    return 0;
}

static size_t split_into_ranges(const bp_world *world, const bp_census *census, bp_subset kinds[BP_MAX_SPECIES])
{
    size_t count = 0;
    double above = 0;
    for (int range = 1; range <= RANGES; range++) {
        double ceiling = census->lightest * pow(census->heaviest / census->lightest, (double)range / RANGES);
        kinds[count] = bp_subset_of_masses(world, above, range < RANGES ? ceiling : INFINITY, census->stride);
        count += kinds[count].balls > 0;
        above = ceiling;
    }
    return count;
}

// A species has its own heat, and that of its drift against the whole gas. The centre of mass takes one ball's worth of
// motion, from each species by its share of the mass. All is summed over the others, since the whole less this one
// would leave nothing but rounding of a very heavy species.
static double temperature_of(const bp_subset *own, const bp_subset *kinds, size_t count, double whole_mass)
{
    double freedom = (double)own->balls - 1, drift_x = 0, drift_y = 0;
    for (const bp_subset *other = kinds; other < kinds + count; other++) {
        double share = other == own ? 0 : other->mass / whole_mass;
        freedom += share;
        drift_x += share * (own->drift[0] - other->drift[0]);
        drift_y += share * (own->drift[1] - other->drift[1]);
    }
    return freedom > 0 ? (own->heat + own->mass * (drift_x * drift_x + drift_y * drift_y) / 2) / freedom : NAN;
}

bp_species bp_species_measure(const bp_world *world, const bp_census *census)
{
    if (census->lightest == census->heaviest)
        return (bp_species){
            census->balls > 0, {census->balls}, {census->lightest}, {census->heaviest}, {census->temperature}};
    bp_subset kinds[BP_MAX_SPECIES];
    bp_species species = {.count = split_by_mass(world, census, kinds)};
    if (species.count == 0)
        species.count = split_into_ranges(world, census, kinds);
    for (size_t kind = 0; kind < species.count; kind++) {
        species.balls[kind] = kinds[kind].balls;
        species.lightest[kind] = kinds[kind].lightest;
        species.heaviest[kind] = kinds[kind].heaviest;
        species.temperature[kind] = temperature_of(&kinds[kind], kinds, species.count, census->mass);
    }
    return species;
}

double bp_species_temperature_ratio(const bp_species *species)
{
    return species->count > 1 ? species->temperature[species->count - 1] / species->temperature[0] : NAN;
}

// Two masses meet as often as two balls of their harmonic mean would.
double bp_species_expected_collision_rate(const bp_species *species, const bp_census *census)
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
