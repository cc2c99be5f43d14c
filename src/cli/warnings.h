// Tells the user, on stderr and in plain words, what may surprise them about a world.
#ifndef BP_CLI_WARNINGS_H
#define BP_CLI_WARNINGS_H

#include "scene/scene.h"

// Once, before the first step: what was assumed of a file, overlaps, and steps that would take minutes.
void bp_warnings_before(const bp_start *start);

// Once, after the last: each bp_warning that the engine gave, and in how many steps.
void bp_warnings_after(const bp_world *world);

// The same for one warning, by the place of its bit. It says nothing of 0 steps.
void bp_warnings_of_steps(int bit, uint64_t steps);

// If a world that should have kept the energy it had at the start has not.
void bp_warnings_of_energy(const bp_world *world, double start_energy);

// Whether bp_warnings_after has anything to say.
bool bp_warnings_are_due(const bp_world *world);

#endif
