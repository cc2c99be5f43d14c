// The order in which the threads work through a substep. Failures are noted in the grid.
#ifndef BP_ENGINE_CPU_SCHEDULE_H
#define BP_ENGINE_CPU_SCHEDULE_H

#include "engine/cpu/state.h"

// Sorts if the order may not last the substep, then sweeps, then resolves.
void bp_schedule_substep(bp_world *world, double flight);

void bp_schedule_survey(bp_world *world);

// Whether the order will still hold after every ball has moved up to this many units.
bool bp_schedule_order_holds(const bp_world *world, double flight);

#endif
