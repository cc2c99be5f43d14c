// Warns the user, through console.h, of what may surprise them about a world. If ranks (MPI processes) share the world,
// all of them must call bp_warnings_before and bp_warnings_of_energy, which measure it.
#ifndef BP_APP_WARNINGS_H
#define BP_APP_WARNINGS_H

#include "scene/scene.h"

// Call this once before the first step. It prints what had to be assumed in reading a file, and warns of a bad start,
// such as balls that overlap or steps that would take minutes.
void bp_warnings_before(const bp_start *start);

// Call this once after the last step. It prints each bp_warning that the engine gave, and in how many steps.
void bp_warnings_after(const bp_world *world);

// Whether bp_warnings_after would print anything.
bool bp_warnings_are_due(const bp_world *world);

// Prints that the bp_warning 1 << bit was given in this number of steps. Prints nothing if `steps` is 0.
void bp_warnings_of_steps(int bit, uint64_t steps);

// Warns if a world whose settings conserve energy has drifted from the energy that it started with.
void bp_warnings_of_energy(const bp_world *world, double start_energy);

#endif
