// After a sort: writes down where balls may meet until the next one.
#ifndef BP_ENGINE_CPU_TASKS_H
#define BP_ENGINE_CPU_TASKS_H

#include "engine/cpu/state.h"

// Anchors a worker's balls, and lists its tasks and probes. A routine for the threads; failures are noted in the grid.
void bp_tasks_list(void *context, int thread);

#endif
