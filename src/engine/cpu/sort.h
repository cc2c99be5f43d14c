// The sort that builds the cell list of grid.h. sort.c explains the method.
#ifndef BP_ENGINE_CPU_SORT_H
#define BP_ENGINE_CPU_SORT_H

#include "engine/world.h"

// Puts the store in the order of the grid that bp_tuning_shape_grid has chosen, and divides the rows among the workers.
// Returns false, with the balls in their old slots, when memory runs out.
bool bp_sort_balls(bp_world *world);

#endif
