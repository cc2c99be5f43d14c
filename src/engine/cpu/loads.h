// The loads of springs. While it sweeps, a worker sums those on its own balls, and hands over those on other workers'.
// When all have swept, each takes in what it was handed, and moves its balls. Loads are zero between substeps.
#ifndef BP_ENGINE_CPU_LOADS_H
#define BP_ENGINE_CPU_LOADS_H

#include "engine/cpu/state.h"

// At a sort. False when memory runs out.
bool bp_loads_reserve(bp_world *world);

// Loads the balls of a spring, which must both be the worker's own.
void bp_loads_press(const bp_world *world, bp_worker *worker, bp_contact spring);

// Adds a load to any ball. False when memory runs out.
bool bp_loads_hand_over(bp_world *world, bp_worker *worker, uint32_t slot, bp_impulse load);

// Moves the worker's balls.
void bp_loads_apply(bp_world *world, bp_worker *worker);

// After a substep that failed: takes all loads off.
void bp_loads_drop(bp_world *world);

#endif
