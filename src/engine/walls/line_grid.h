// Makes the grid of rules/lines.h. It can change no result, only how many segments a ball is tested against.
#ifndef BP_ENGINE_WALLS_LINE_GRID_H
#define BP_ENGINE_WALLS_LINE_GRID_H

#include "engine/world.h"

// From the surfaces and segments as they are, with a margin around those that move. False when memory runs out.
bool bp_line_grid_make(bp_world *world);

#endif
