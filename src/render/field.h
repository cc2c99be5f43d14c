// A field: the balls' sums over cells, averaged over neighbouring cells and over recent moments, and only then turned
// into a quantity. Averaging first is what lets a flow of a tenth of the thermal speed stand out from the heat.
//
// Cells divide the box evenly and come in fixed sizes, so they stay put while the camera pans. The more balls are in
// sight, the more each cell holds and the more cells there are: both noise and blur fall as a world grows.
#ifndef BP_RENDER_FIELD_H
#define BP_RENDER_FIELD_H

#include "ballpit.h"
#include "engine/measure/bins.h"
#include "render/shading.h"

// Rows run from the bottom up, and places are measured from the box's corner.
typedef struct bp_cell_grid {
    double corner[2], side[2]; // of the whole, and of one cell
    int cells[2];
    bool wraps[2]; // it spans a periodic axis
} bp_cell_grid;

typedef struct bp_field_cell {
    float value;    // of the quantity, in the world's units
    float presence; // from 0 where there are no balls to 1 where there are enough to speak of
    float flow[2];
} bp_field_cell;

// Start one as {0}.
typedef struct bp_field_map {
    bp_shade shade;
    bp_cell_grid grid;
    bp_field_cell *cells;
    size_t capacity;
} bp_field_map;

typedef struct bp_field_sums {
    double of[BP_MOTION_TERMS];
} bp_field_sums;

// The running mean behind one world's maps. Start one as {0}.
typedef struct bp_field_mean {
    bp_cell_grid grid;
    bp_shade shade; // of the last map
    bool valid;     // clear it to forget the past
    double time, fastest_flow;
    int64_t *binned;
    bp_field_sums *sums; // three grids: the mean, and two to blur it in
    size_t capacity;
} bp_field_mean;

// The cells that suit a field between two corners, seen at this many pixels to a length.
bp_cell_grid bp_field_grid(const bp_world *world, const bp_population *population, bp_shade shade, bp_point low,
                           bp_point high, double scale);

// A ball of this radius or more is no part of the field, but a thing in it.
double bp_field_giant_radius(const bp_cell_grid *grid, const bp_population *population);

// Adds the world as it is now to the mean, and fills the map, whose shade and grid say what is wanted. If the world has
// changed, it also lets the shade's scale reach what was found. Errors: MEMORY, and those of a device.
bp_status bp_field_measure(bp_field_map *map, bp_field_mean *mean, bp_world *world, const bp_population *population,
                           bp_scales *scales);

// Interpolates between the cells' middles.
bp_field_cell bp_field_at(const bp_field_map *map, bp_point place);

// The cell that stands for one which may lie beyond the grid's ends.
static inline int bp_field_index(const bp_cell_grid *grid, int axis, int index)
{
    int count = grid->cells[axis];
    if (index >= 0 && index < count)
        return index;
    return grid->wraps[axis] ? (index % count + count) % count : index < 0 ? 0 : count - 1;
}

void bp_field_free_mean(bp_field_mean *mean);

#endif
