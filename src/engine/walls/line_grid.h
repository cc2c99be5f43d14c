// Builds the grid of rules/lines.h, which lists the segments of obstacles that are near each cell. The size of its
// cells cannot change a result, only how many segments a ball is tested against.
#ifndef BP_ENGINE_WALLS_LINE_GRID_H
#define BP_ENGINE_WALLS_LINE_GRID_H

#include "engine/world.h"

// Builds the grid from the world's surfaces and segments at their present offsets. A moving segment is listed with the
// set's margin around it, so that the grid lasts for several substeps. Returns false when memory runs out.
bool bp_line_grid_make(bp_world *world);

#endif
