// The definition of a substep, written plainly. Every faster path must equal it bit for bit.
#ifndef BP_ENGINE_BROADPHASE_ALL_PAIRS_H
#define BP_ENGINE_BROADPHASE_ALL_PAIRS_H

#include "engine/world.h"

// A job for a team of one. Failures are noted in the grid.
void bp_all_pairs_substep(void *context, int member);

#endif
