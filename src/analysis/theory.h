// What published theory says of a gas of equal hard disks in a periodic box. Nothing here looks at a world.
// Temperatures are kT, an energy; `packing` is the share of the box that the disks cover.
#ifndef BP_ANALYSIS_THEORY_H
#define BP_ANALYSIS_THEORY_H

#include "base/maths.h"
#define BP_THEORY_MAX_PACKING 0.7069 // where the fluid starts to freeze, and the equation of state ends

// Z = pressure * area / (N kT), after Kolafa and Rottner, Mol. Phys. 104, 3435 (2006). NaN outside the fluid's range.
double bp_theory_compressibility(double packing);

// How often one ball collides in unit time, after Enskog. N balls make N / 2 times as many pairs. NaN as above.
double bp_theory_collision_rate(double packing, double temperature, double mass, double radius);

// How often each ball of a gas that starts on a lattice must collide before its collision rate is within about 1% of
// Enskog's. This is measured here, not published.
double bp_theory_melting_collisions(double packing);

// Maxwell's distribution of the reduced speed u = v sqrt(m / kT), which is the same for every mass: its density at u,
// and the share of the balls below u.
double bp_theory_maxwell_density(double reduced_speed);
double bp_theory_maxwell_share(double reduced_speed);

// The share of its kinetic energy that an inelastic gas keeps until clusters form, after Haff.
double bp_theory_cooling(double restitution, double collisions_per_ball);

#endif
