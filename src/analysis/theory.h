// Published results for a gas of equal hard disks in a periodic box, as pure functions. A temperature is kT, an energy.
// `packing` is the area fraction: the disks' total area divided by the box's.
#ifndef BP_ANALYSIS_THEORY_H
#define BP_ANALYSIS_THEORY_H

#include "base/maths.h"

// Returns the compressibility factor Z = pressure * area / (N kT) from the equation of state of Kolafa and Rottner,
// Mol. Phys. 104, 3435 (2006). Returns NaN above a packing of 0.7069, where the fluid starts to freeze.
double bp_theory_compressibility(double packing);

// Returns the Enskog collision rate, 2 (Z - 1) sqrt(kT / (pi m)) / radius, or NaN where Z is NaN. The rate counts the
// collisions of one ball per unit time, so N balls have N / 2 times as many collisions in all.
double bp_theory_collision_rate(double packing, double temperature, double mass, double radius);

// Returns how many collisions per ball a gas that starts on a lattice needs before its collision rate is within about
// 1% of Enskog's. Unlike the rest of this file, the number is not published but was measured with ballpit.
double bp_theory_melting_collisions(double packing);

// Return the probability density and the cumulative distribution of the reduced speed u = v sqrt(m / kT) under
// Maxwell's distribution in two dimensions. Both are the same for every mass and temperature.
double bp_theory_maxwell_density(double reduced_speed);
double bp_theory_maxwell_cdf(double reduced_speed);

// Returns the fraction of its kinetic energy that an inelastic gas keeps after so many collisions per ball, by Haff's
// law. The law holds until the gas forms clusters.
double bp_theory_cooling(double restitution, double collisions_per_ball);

#endif
