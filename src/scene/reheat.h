// Gives balls that came from a file the velocities that --speeds and --temperature ask for. Afterwards the N balls of
// all parts together have no momentum, and the kinetic energy (N - 1) kT.
#ifndef BP_SCENE_REHEAT_H
#define BP_SCENE_REHEAT_H

#include "base/part.h"
#include "options/options.h"

// Reheats a world that holds one part of the balls. Errors: LIMIT, MEMORY, and those of bp_part_sum.
bp_status bp_reheat_world(bp_world *world, const bp_options *options, const bp_part *part);

// The same for an array of balls, which it sorts by id.
bp_status bp_reheat_balls(bp_ball *balls, size_t count, const bp_options *options, const bp_part *part);

#endif
