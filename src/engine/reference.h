// The definition of a substep, written plainly. Every faster path must equal it bit for bit.
#ifndef BP_ENGINE_REFERENCE_H
#define BP_ENGINE_REFERENCE_H

#include "engine/world.h"

// A routine for a team of one. Failures are noted in the grid.
void bp_all_pairs_substep(void *context, int thread);

#endif
