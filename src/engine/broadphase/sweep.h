// One substep's pass over a sorted band. Both functions are jobs for the team, and run in this order.
#ifndef BP_ENGINE_BROADPHASE_SWEEP_H
#define BP_ENGINE_BROADPHASE_SWEEP_H

#include "engine/world.h"

// Flies the balls that other bands will read. Not for the substep of a sort, whose balls have all flown.
void bp_sweep_edges(void *context, int member);

// Flies the rest, finds the band's contacts, and resolves those that need not wait.
void bp_sweep_band(void *context, int member);

#endif
