// Shapes the grid for the next sort: its skin, which way its rows run, and whether it is hashed. Nothing
// here can change a result, only how long it takes.
#ifndef BP_ENGINE_CPU_PLAN_H
#define BP_ENGINE_CPU_PLAN_H

#include "engine/cpu/state.h"

// Notes the bounds and the size classes of some balls in a worker.
void bp_plan_observe(const bp_world *world, bp_span slots, bp_worker *worker);
void bp_plan_begin_observing(bp_worker *worker);

// Whether to sort although the order still holds, so that the skin is chosen anew.
bool bp_plan_is_due(const bp_world *world);

// Chooses the skin from the last sort's tasks and from `drift_rate`, the units that the fastest drifter gains in a
// substep.
void bp_plan_skin(bp_world *world, double drift_rate);

// After a sort that made too many tasks. False when the skin is already as thin as it can be.
bool bp_plan_thin_skin(bp_world *world);

// Sets the levels and the rest, from the skin and from what the workers observed.
void bp_plan_grid(bp_world *world);

#endif
