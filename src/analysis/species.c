#include "analysis/species.h"

#include "analysis/theory.h"

#include <math.h>
#include <string.h>

enum { BANDS = 4 };

// Lists the masses of this rank's balls in ascending order, until there are too many. Infinity ends the list.
static void list_masses(const bp_world *world, const bp_census *census, double list[BP_MAX_SPECIES + 2])
{
    const bp_column *masses = &bp_inspect_columns(world)[BP_FIELD_MASS];
    size_t found = 0, count = bp_inspect_own_count(world);
    list[0] = INFINITY;
    for (size_t slot = 0; slot < count && found <= BP_MAX_SPECIES; slot += census->stride) {
        double mass = bp_column_get(masses, slot).real;
        size_t place = 0;
        for (size_t kind = 0; kind < found; kind++)
            place += list[kind] < mass;
        if (list[place] == mass)
            continue;
        memmove(list + place + 1, list + place, (++found - place) * sizeof *list);
        list[place] = mass;
    }
}

// Writes the greatest mass of each species, ascending, and returns their number.
static size_t find_ceilings(const bp_world *world, const bp_census *census, double *ceilings)
{
    double own[BP_MAX_SPECIES + 2];
    list_masses(world, census, own);
    for (size_t found = 0, next = 0; found <= BP_MAX_SPECIES; found++) {
        double mass = -bp_comm_most(bp_inspect_comm(world), -own[next]);
        if (isinf(mass))
            return found;
        next += own[next] == mass;
        if (found < BP_MAX_SPECIES)
            ceilings[found] = mass;
    }
    for (size_t band = 0; band < BANDS; band++)
        ceilings[band] = census->lightest * pow(census->heaviest / census->lightest, (double)(band + 1) / BANDS);
    return BANDS;
}

bp_species bp_species_measure(const bp_world *world, const bp_census *census)
{
    double ceilings[BP_MAX_SPECIES], lightest[BP_MAX_SPECIES] = {0}, heaviest[BP_MAX_SPECIES] = {0};
    bp_exact_sum heat[BP_MAX_SPECIES] = {0}, total_mass[BP_MAX_SPECIES] = {0};
    int64_t balls[BP_MAX_SPECIES] = {0};
    size_t kinds = find_ceilings(world, census, ceilings), count = bp_inspect_own_count(world);
    const bp_column *columns = bp_inspect_columns(world);
    for (size_t slot = 0; slot < count; slot += census->stride) {
        double mass = bp_column_get(&columns[BP_FIELD_MASS], slot).real;
        size_t kind = 0;
        for (size_t lighter = 0; lighter + 1 < kinds; lighter++)
            kind += ceilings[lighter] < mass;
        if (balls[kind]++ == 0 || mass < lightest[kind])
            lightest[kind] = mass;
        if (mass > heaviest[kind])
            heaviest[kind] = mass;
        bp_exact_sum_add(&total_mass[kind], mass);
        bp_exact_sum_add(&heat[kind], bp_census_heat(census, columns, slot));
    }

    const bp_comm *comm = bp_inspect_comm(world);
    bp_species species = {0};
    for (size_t kind = 0; kind < kinds; kind++) {
        size_t members = (size_t)bp_comm_total(comm, balls[kind]);
        if (members == 0)
            continue;
        // The centre of mass takes one ball's worth of motion, from each species by its share of the mass.
        double freedom = (double)members - bp_comm_exact_total(comm, &total_mass[kind]) / census->mass;
        species.balls[species.count] = members;
        species.lightest[species.count] = -bp_comm_most(comm, balls[kind] ? -lightest[kind] : -INFINITY);
        species.heaviest[species.count] = bp_comm_most(comm, heaviest[kind]);
        species.temperature[species.count++] = freedom > 0 ? bp_comm_exact_total(comm, &heat[kind]) / freedom : NAN;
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
