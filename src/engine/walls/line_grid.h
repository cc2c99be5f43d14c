// Builds the uniform grid of rules/lines.h, which lists the lines that are near each cell. The engine builds one for a
// world's obstacles, and scene/ builds one to place balls clear of them. The size of the cells cannot change a result,
// only how many lines a ball is tested against.
#ifndef BP_ENGINE_WALLS_LINE_GRID_H
#define BP_ENGINE_WALLS_LINE_GRID_H

#include "base/list.h"
#include "engine/rules/lines.h"

// A line with a thickness: all the points within `radius` of the segment from `from` to `from + along`.
typedef struct bp_capsule {
    bp_vector from, along;
    double radius;
} bp_capsule;

typedef struct bp_line_grid_input {
    const bp_box *box; // the rectangle that the grid covers; only its size and period are read
    double cells;      // about how many cells it should have; it gets fewer if long lines would need too many entries
    size_t lines;
    bp_capsule (*get_line)(const void *context, uint32_t number); // in the box's position units
    const void *context;
} bp_line_grid_input;

// The arrays that a bp_lines points to. Their owner frees them.
typedef struct bp_line_grid {
    BP_LIST(uint32_t) starts;
    BP_LIST(bp_cell_entry) entries;
} bp_line_grid;

// Fills the grid's arrays, and sets the cells, starts and entries of `view`, whose padding must be set. `memory` is as
// in base/list.h. Returns false when memory runs out.
bool bp_line_grid_make(bp_line_grid *grid, bp_memory *memory, const bp_line_grid_input *input, bp_lines *view);

#endif
