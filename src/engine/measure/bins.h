// Bins balls into a grid of cells: which cell holds a ball's centre, and what terms the ball adds to that cell. A grid
// has either motion cells, for fields of density, flow and energy, or colour cells, for pictures of balls that are too
// small to draw one by one.
//
// Every term is an integer, so a cell's sums depend neither on the order of the balls nor on the back end. This header
// also compiles as OpenCL C.
#ifndef BP_ENGINE_MEASURE_BINS_H
#define BP_ENGINE_MEASURE_BINS_H

#include "base/maths.h"
#include "engine/measure/palette.h"
#include "engine/state/box.h"

// The sums of a motion cell. Each is an int64_t: the quantity times its entry in bp_binning's `scales`.
enum {
    BP_MOTION_COUNT,
    BP_MOTION_MOMENTUM_X,
    BP_MOTION_MOMENTUM_Y,
    BP_MOTION_ENERGY,
    BP_MOTION_AREA,
    BP_MOTION_MASS,
    BP_MOTION_TERMS
};

// A colour cell has four uint32_t sums. The last is the balls' area, on a scale where the cell's own area is
// BP_COLOUR_CELL_AREA. The first three are area times linear red, green and blue. With a colour map, the first is
// instead area times the ball's place on the map (bp_palette_fraction), and the next two are 0. The sums are safe from
// overflow while the balls' area is at most 16 times the cell's.
enum { BP_COLOUR_CELL_TERMS = 4, BP_COLOUR_CELL_AREA = 1 << 17 };

// A request to bin the balls. Cells are stored row by row, from the bottom up. Lengths are in world units, not
// position units (state/box.h).
typedef struct bp_binning {
    double corner[2], cell_size[2]; // the grid's lower left corner relative to the box's, and the size of a cell
    int32_t cells[2];               // the numbers of columns and of rows
    float radius_limit;             // only balls with a smaller radius are binned
    bp_flag has_colour_cells;       // true for colour cells, and false for motion cells
    double scales[BP_MOTION_TERMS]; // for motion cells: see bp_field_set_scales
    bp_palette palette;             // for colour cells
} bp_binning;

// The constants that the loop over the balls needs, computed once from a binning and the box.
typedef struct bp_bins_grid {
    double origin[2], cells_per_unit[2]; // the grid's corner in position units, and the inverse size of a cell
    double edge[2];                      // the numbers of columns and of rows
    int32_t first[2], end[2];            // the range of columns and rows to fill; `end` is one past the last
    int32_t period[2], columns;
    float radius_limit;
    float radius_scale; // (radius * radius_scale)^2 is a ball's area in a colour cell
    double scales[BP_MOTION_TERMS];
} bp_bins_grid;

// Returns the constants for filling all of a binning's cells.
static inline bp_bins_grid bp_bins_make_grid(const bp_box *box, const bp_binning *binning)
{
    bp_bins_grid grid = {.columns = binning->cells[0],
                         .radius_limit = binning->radius_limit,
                         .radius_scale =
                             (float)sqrt(BP_PI * BP_COLOUR_CELL_AREA / binning->cell_size[0] / binning->cell_size[1])};
    for (int axis = 0; axis < 2; axis++) {
        grid.origin[axis] = binning->corner[axis] * box->scale;
        grid.cells_per_unit[axis] = box->unit / binning->cell_size[axis];
        grid.end[axis] = binning->cells[axis];
        grid.edge[axis] = binning->cells[axis];
        grid.period[axis] = box->period[axis];
    }
    for (int term = 0; term < BP_MOTION_TERMS; term++)
        grid.scales[term] = binning->scales[term];
    return grid;
}

// Returns the size in bytes of the array of a binning's cells.
static inline size_t bp_bins_bytes(const bp_binning *binning)
{
    return (size_t)binning->cells[0] * (size_t)binning->cells[1] *
           (binning->has_colour_cells ? BP_COLOUR_CELL_TERMS * sizeof(uint32_t) : BP_MOTION_TERMS * sizeof(int64_t));
}

// Returns the column (axis 0) or the row (axis 1) that holds a stored position. For a position outside the grid, on
// either side, it returns one past the last.
static inline int32_t bp_bins_index(const bp_bins_grid *grid, int axis, int32_t position)
{
    double index = (bp_box_wrap_once(position, grid->period[axis]) - grid->origin[axis]) * grid->cells_per_unit[axis];
    index = index < grid->edge[axis] ? index : grid->edge[axis];
    return (int32_t)(index >= 0 ? index : grid->edge[axis]);
}

// Returns the index of the cell in a column and row, or -1 if it is outside the range to fill or the ball is too large.
static inline int32_t bp_bins_cell(const bp_bins_grid *grid, int32_t column, int32_t row, float radius)
{
    bool inside = (column >= grid->first[0]) & (column < grid->end[0]) & (row >= grid->first[1]) &
                  (row < grid->end[1]) & (radius < grid->radius_limit);
    return inside ? row * grid->columns + column : -1;
}

// Rounds a value below 2^51 in magnitude to the nearest integer, modulo 2^64. Adding 1.5 * 2^52 leaves that integer in
// the low bits of the double. Unlike llrint, this vectorises on any processor.
static inline uint64_t bp_bins_round(double value)
{
    return bp_double_to_bits(value + 0x1.8p52) - bp_double_to_bits(0x1.8p52);
}

// Writes the BP_MOTION_TERMS terms that a ball adds to a motion cell.
static inline void bp_bins_motion_terms(const bp_bins_grid *grid, const bp_body *body, uint64_t *terms)
{
    double radius = body->radius;
    double mass = body->mass;
    double x = body->velocity[0];
    double y = body->velocity[1];
    terms[BP_MOTION_COUNT] = 1;
    terms[BP_MOTION_AREA] = bp_bins_round(BP_PI * grid->scales[BP_MOTION_AREA] * radius * radius);
    terms[BP_MOTION_MASS] = bp_bins_round(grid->scales[BP_MOTION_MASS] * mass);
    terms[BP_MOTION_MOMENTUM_X] = bp_bins_round(grid->scales[BP_MOTION_MOMENTUM_X] * mass * x);
    terms[BP_MOTION_MOMENTUM_Y] = bp_bins_round(grid->scales[BP_MOTION_MOMENTUM_Y] * mass * y);
    terms[BP_MOTION_ENERGY] = bp_bins_round(grid->scales[BP_MOTION_ENERGY] / 2 * mass * (x * x + y * y));
}

// Writes the BP_COLOUR_CELL_TERMS terms that a ball adds to a colour cell. Its area is rounded up, so that even the
// smallest ball shows. `colour_by` must equal palette->colour_by. It is a separate argument so that a caller can pass a
// constant.
static inline void bp_bins_colour_terms(bp_palette_mode colour_by, const bp_bins_grid *grid,
                                        BP_GLOBAL const bp_palette *palette, const bp_coloured_body *ball,
                                        uint32_t *terms)
{
    float scaled_radius = (ball->body.radius < grid->radius_limit ? ball->body.radius : 0) * grid->radius_scale;
    uint32_t area = 1 + (uint32_t)(int32_t)(scaled_radius * scaled_radius);
    uint32_t colour = bp_palette_own_colour(palette, ball);
    for (int channel = 0; channel < 3; channel++)
        terms[channel] =
            colour_by == BP_PALETTE_OWN_COLOUR ? area * palette->light[colour >> (16 - 8 * channel) & 0xff] : 0;
    if (colour_by != BP_PALETTE_OWN_COLOUR)
        terms[0] = area * (uint32_t)(int32_t)(bp_palette_fraction(colour_by, palette, &ball->body) * BP_PALETTE_FULL);
    terms[3] = area;
}

#endif
