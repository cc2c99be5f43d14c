#include "analysis/species.h"

#include "analysis/theory.h"

#include <math.h>
#include <string.h>

enum { BANDS = 4 };

// Writes the greatest mass of each species, ascending, and returns their number.
static size_t find_ceilings(const bp_world *world, const bp_census *census, double *ceilings)
{
    const bp_column *masses = &bp_inspect_columns(world)[BP_FIELD_MASS];
    size_t found = 0, count = bp_world_count(world);
    for (size_t slot = 0; slot < count; slot += census->stride) {
        double mass = bp_column_get(masses, slot).real;
        size_t place = 0;
        for (size_t kind = 0; kind < found; kind++)
            place += ceilings[kind] < mass;
        if (place < found && ceilings[place] == mass)
            continue;
        if (found == BP_MAX_SPECIES) {
            for (size_t band = 0; band < BANDS; band++)
                ceilings[band] =
                    census->lightest * pow(census->heaviest / census->lightest, (double)(band + 1) / BANDS);
            return BANDS;
        }
        memmove(ceilings + place + 1, ceilings + place, (found++ - place) * sizeof *ceilings);
        ceilings[place] = mass;
    }
    return found;
}

bp_species bp_species_measure(const bp_world *world, const bp_census *census)
{
    double ceilings[BP_MAX_SPECIES], heat[BP_MAX_SPECIES] = {0}, total_mass[BP_MAX_SPECIES] = {0};
    size_t kinds = find_ceilings(world, census, ceilings), count = bp_world_count(world);
    const bp_column *columns = bp_inspect_columns(world);
    bp_species species = {0};
    for (size_t slot = 0; slot < count; slot += census->stride) {
        double mass = bp_column_get(&columns[BP_FIELD_MASS], slot).real;
        size_t kind = 0;
        for (size_t lighter = 0; lighter + 1 < kinds; lighter++)
            kind += ceilings[lighter] < mass;
        if (species.balls[kind]++ == 0 || mass < species.lightest[kind])
            species.lightest[kind] = mass;
        if (mass > species.heaviest[kind])
            species.heaviest[kind] = mass;
        total_mass[kind] += mass;
        heat[kind] += bp_census_heat(census, columns, slot);
    }

    for (size_t kind = 0; kind < kinds; kind++) {
        if (species.balls[kind] == 0)
            continue;
        // The centre of mass takes one ball's worth of motion, from each species by its share of the mass.
        double freedom = (double)species.balls[kind] - total_mass[kind] / census->mass;
        species.balls[species.count] = species.balls[kind];
        species.lightest[species.count] = species.lightest[kind];
        species.heaviest[species.count] = species.heaviest[kind];
        species.temperature[species.count++] = freedom > 0 ? heat[kind] / freedom : NAN;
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
