// Gives balls that came from a file new velocities, as --speeds and --temperature ask. Afterwards the N balls have no
// total momentum, and a kinetic energy of (N - 1) kT. If the balls are divided into parts, one for each process
// (base/part.h), N counts all parts, and every process must make the call.
#ifndef BP_SCENE_THERMALISE_H
#define BP_SCENE_THERMALISE_H

#include "base/part.h"
#include "options/options.h"

// Replaces the velocities in a world that holds one part's balls. Errors: LIMIT, MEMORY, and those of bp_part_sum.
bp_status bp_thermalise_world(bp_world *world, const bp_options *options, const bp_part *part);

// Does the same for an array of balls, and sorts it by id.
bp_status bp_thermalise_balls(bp_ball *balls, size_t count, const bp_options *options, const bp_part *part);

#endif
