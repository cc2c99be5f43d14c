// After a sort: writes down where balls may meet until the next one.
#ifndef BP_ENGINE_BROADPHASE_TASKS_H
#define BP_ENGINE_BROADPHASE_TASKS_H

#include "engine/world.h"

// Anchors a band's balls, and lists its tasks and probes. A job for the team; failures are noted in the grid.
void bp_tasks_list(void *context, int member);

#endif
