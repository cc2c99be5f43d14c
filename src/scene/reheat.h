// Gives balls that came from a file the velocities that --speeds and --temperature ask for.
#ifndef BP_SCENE_REHEAT_H
#define BP_SCENE_REHEAT_H

#include "options/options.h"

// The ranks of a job call it together, before their shares are joined.
// Afterwards the N balls have no momentum, and the kinetic energy (N - 1) kT. Errors: LIMIT, MEMORY.
bp_status bp_reheat_world(bp_world *world, const bp_options *options);

// The same for a rank's share of some balls, which it sorts by id.
bp_status bp_reheat_balls(bp_ball *balls, size_t count, const bp_options *options);

#endif
