// Puts the balls in the grid's order, and cuts the rows into workers. All of it is parallel but the sum over the rows.
#ifndef BP_ENGINE_CPU_SORT_H
#define BP_ENGINE_CPU_SORT_H

#include "engine/cpu/state.h"

// False, with the balls where they were, when memory runs out.
bool bp_sort_balls(bp_world *world);

#endif
