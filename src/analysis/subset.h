// Totals over a subset of a world's balls: those in a range of masses, or those of one type. The engine computes the
// sums exactly, wherever the balls are: in memory, on a GPU or in several MPI processes. If every ball is examined, a
// result therefore does not depend on the hardware or on the order in which the balls are stored.
#ifndef BP_ANALYSIS_SUBSET_H
#define BP_ANALYSIS_SUBSET_H

#include "ballpit.h"

// In an empty subset only `balls`, `mass` and `next_mass` are valid.
typedef struct bp_subset {
    size_t balls;
    double mass, radius_squares; // the sums of m and of r^2
    double smallest_radius, largest_radius;
    double lightest, heaviest;
    double drift[2];       // the velocity of the subset's centre of mass
    double thermal_energy; // the kinetic energy in the frame of that centre of mass
    double next_mass;      // for a range of masses: the smallest mass in the world above the range, or infinity
} bp_subset;

// Measures the balls with above < mass <= up_to. Only one stored ball in every `stride` is examined.
bp_subset bp_subset_of_masses(const bp_world *world, double above, double up_to, size_t stride);

bp_subset bp_subset_of_type(const bp_world *world, uint32_t type);

// Returns kT, or NaN for fewer than two balls. In two dimensions each ball has the mean energy kT, and the centre of
// mass takes the degrees of freedom of one ball, so kT = thermal_energy / (balls - 1).
double bp_subset_temperature(const bp_subset *subset);

// Fills `types` with the lowest types that occur in the world, in ascending order, and returns how many it wrote.
size_t bp_subset_list_types(const bp_world *world, uint32_t *types, size_t capacity);

#endif
