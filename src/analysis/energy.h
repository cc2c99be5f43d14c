// The total energy of a world, and whether its settings conserve energy.
#ifndef BP_ANALYSIS_ENERGY_H
#define BP_ANALYSIS_ENERGY_H

#include "ballpit.h"

#include <stdbool.h>

// Returns the kinetic plus the potential energy of all balls.
double bp_energy_total(const bp_world *world);

// Returns the lowest energy that balls of this total mass could have: all at rest in the corner of the box that gravity
// pulls them to. The total energy may happen to be near zero, so measure a change in energy relative to the total minus
// this minimum.
double bp_energy_minimum(const bp_world *world, double mass);

// Returns whether the energy should stay constant, because nothing in the settings or the walls adds or removes any.
// An unphysical collision rule, such as swap with unequal masses, may change the energy even so.
bool bp_energy_is_conserved(const bp_world *world);

#endif
