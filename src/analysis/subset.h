// Some of a world's balls taken together: all of them, a range of masses, or one type. The engine adds them up where
// they are, and exactly, so no figure depends on the device, the ranks or the order of the slots.
#ifndef BP_ANALYSIS_SUBSET_H
#define BP_ANALYSIS_SUBSET_H

#include "ballpit.h"

// Without balls, only `balls`, `mass` and `next_mass` mean anything.
typedef struct bp_subset {
    size_t balls;
    double mass, radius_squares; // summed over them
    double smallest_radius, largest_radius;
    double lightest, heaviest;
    double drift[2];  // the velocity of their centre of mass
    double heat;      // their kinetic energy about it
    double next_mass; // for a range of masses: the least one above it, or infinity
} bp_subset;

// The balls heavier than `above` and no heavier than `up_to`, in one slot of every `stride`.
bp_subset bp_subset_of_masses(const bp_world *world, double above, double up_to, size_t stride);

bp_subset bp_subset_of_type(const bp_world *world, uint32_t type);

// kT: the heat, over balls - 1. NaN below two balls.
double bp_subset_temperature(const bp_subset *subset);

// Lists the lowest types that occur, ascending, up to `most` of them, and returns their number.
size_t bp_subset_list_types(const bp_world *world, uint32_t *types, size_t most);

#endif
