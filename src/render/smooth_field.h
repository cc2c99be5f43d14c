// A field (density, temperature, flow or vorticity) that is smoothed for display. The engine sums the balls' count,
// area, mass, momentum and energy in each cell of a grid. Those sums are averaged over recent frames and neighbouring
// cells, and only then turned into the quantity. Averaging first removes enough noise to show a flow that is only a
// tenth as fast as the balls' random motion.
#ifndef BP_RENDER_SMOOTH_FIELD_H
#define BP_RENDER_SMOOTH_FIELD_H

#include "engine/measure/bins.h"
#include "render/colour.h"

// Cells are stored in rows from the bottom up.
typedef struct bp_smooth_grid {
    double corner[2]; // the grid's lower left corner, measured from that of the box
    double side[2];   // the width and height of one cell
    int cells[2];     // the numbers of columns and rows
    bool periodic[2]; // the grid spans the whole of a periodic axis
} bp_smooth_grid;

typedef struct bp_smooth_cell {
    float value;     // the quantity, in the world's units
    float occupancy; // 0 for an empty cell, rising to 1 for one with enough balls to be drawn opaque
    float flow[2];   // the velocity of the centre of mass
} bp_smooth_cell;

// Initialise to {0}, and free `cells` afterwards.
typedef struct bp_smooth_field {
    bp_colour_mode mode; // the quantity
    bp_smooth_grid grid;
    double max_radius; // a ball of this radius or more is left out of the field, and drawn on top of it
    bp_smooth_cell *cells;
    size_t capacity;
} bp_smooth_field;

typedef struct bp_smooth_sums {
    double term[BP_MOTION_TERMS];
} bp_smooth_sums;

// The moving average that one world's fields carry from frame to frame. Initialise to {0}, and free both lists.
typedef struct bp_smooth_history {
    bool valid;                   // clear this to restart the average
    bp_smooth_grid grid;          // of the last update
    bp_colour_mode mode;          // of the last update
    double time;                  // the simulated time of the last update
    double fastest_flow;          // the largest |vx| + |vy| of any cell, weighted by its occupancy
    BP_LIST(int64_t) binned;      // scratch for the engine's sums
    BP_LIST(bp_smooth_sums) sums; // three grids: the average, and two of scratch for the blur
} bp_smooth_history;

// Sets a field's grid and max_radius to suit its mode, and to suit a view from `low` (lower left) to `high` (upper
// right) at `scale` pixels per unit of length.
void bp_smooth_field_choose_grid(bp_smooth_field *field, const bp_world *world, const bp_ball_stats *stats,
                                 bp_point low, bp_point high, double scale);

// Adds the world's present state to the moving average, and fills the field's cells. If the time or the mode has
// changed, it also grows the mode's colour scale to cover the values. Errors: MEMORY, DEVICE.
bp_status bp_smooth_field_update(bp_smooth_field *field, bp_smooth_history *history, bp_world *world,
                                 const bp_ball_stats *stats, bp_colour_scales *scales);

// Returns the field at a position, interpolated bilinearly between the centres of the cells.
bp_smooth_cell bp_smooth_field_at(const bp_smooth_field *field, bp_point position);

// Brings the index of a column or a row into the grid, by wrapping it along a periodic axis and otherwise clamping it.
static inline int bp_smooth_field_index(const bp_smooth_grid *grid, int axis, int index)
{
    int count = grid->cells[axis];
    if (index >= 0 && index < count)
        return index;
    return grid->periodic[axis] ? (index % count + count) % count : index < 0 ? 0 : count - 1;
}

#endif
