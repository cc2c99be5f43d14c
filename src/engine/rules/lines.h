// The walls as the rules see them, all in units. A surface is a side of the box or an obstacle, and a segment is one of
// an obstacle's lines. A coarse grid over the box lists, for each cell, every segment that may reach into it.
#ifndef BP_ENGINE_RULES_LINES_H
#define BP_ENGINE_RULES_LINES_H

#include "base/maths.h"
#include "engine/rules/vector.h"
#include "engine/state/box.h"

enum { BP_SIDES_OF_BOX = 4 }; // the first surfaces: 2 * axis, and one more for the far side

typedef struct bp_surface {
    bp_vector offset;                 // of its segments, when the substep ends
    bp_vector travel;                 // during the substep
    bp_vector velocity, acceleration; // when the substep ends, in the rules' units
    double half_thickness;
    double restitution; // negative for that of the walls in general
    double temperature;
    uint32_t id, spare;
} bp_surface;

typedef struct bp_segment {
    bp_vector from, along;
    uint32_t surface, spare;
} bp_segment;

typedef struct bp_listing {
    uint32_t segment;
    int32_t image[2]; // how many periods beyond the cell it lies
} bp_listing;

typedef struct bp_lines {
    BP_GLOBAL const bp_surface *surfaces;
    BP_GLOBAL const bp_segment *segments;
    BP_GLOBAL const uint32_t *starts; // of each cell's listings, row by row, and the end of the last
    BP_GLOBAL const bp_listing *listings;
    double cells_per_unit[2];
    double padding;   // cells list what comes this near them too, so that a small ball need look in only one
    int32_t cells[2]; // 0 if there are no segments
} bp_lines;

// The cell of a position along an axis. Along a periodic one the cells go on beyond the box.
static inline int32_t bp_lines_cell(const bp_lines *lines, const bp_box *box, int axis, double position)
{
    double cell = position * lines->cells_per_unit[axis];
    double least = box->period[axis] ? -0x1p30 : 0;
    double most = box->period[axis] ? 0x1p30 : lines->cells[axis] - 1;
    cell = cell > least ? (cell < most ? cell : most) : least;
    return (int32_t)cell - (cell < (int32_t)cell);
}

// The image of the box that such a cell is in.
static inline int32_t bp_lines_image(int32_t cell, int32_t cells)
{
    return cell >= 0 && cell < cells ? 0 : cell >= 0 ? cell / cells : (cell + 1) / cells - 1;
}

// Goes through the segments that may reach into a rectangle. Some come more than once.
typedef struct bp_lines_search {
    int32_t first_column, last_column, last_row;
    int32_t column, row, image[2];
    uint32_t next, end;

    // The segment that was found, and how far its image in the rectangle is from it.
    uint32_t segment;
    bp_vector displacement;
} bp_lines_search;

static inline bp_lines_search bp_lines_begin(const bp_lines *lines, const bp_box *box, bp_vector low, bp_vector high)
{
    bp_vector shrink = bp_scaled(bp_minus(high, low), 0.5);
    shrink = (bp_vector){bp_maths_min(shrink.x, lines->padding), bp_maths_min(shrink.y, lines->padding)};
    low = bp_plus(low, shrink);
    high = bp_minus(high, shrink);
    bp_lines_search search = {.first_column = bp_lines_cell(lines, box, 0, low.x),
                              .last_column = bp_lines_cell(lines, box, 0, high.x),
                              .last_row = bp_lines_cell(lines, box, 1, high.y),
                              .row = bp_lines_cell(lines, box, 1, low.y)};
    search.column = search.first_column - 1;
    return search;
}

// False when there are no more.
static inline bool bp_lines_next(const bp_lines *lines, const bp_box *box, bp_lines_search *search)
{
    while (search->next == search->end) {
        if (++search->column > search->last_column) {
            search->column = search->first_column;
            if (++search->row > search->last_row)
                return false;
        }
        search->image[0] = bp_lines_image(search->column, lines->cells[0]);
        search->image[1] = bp_lines_image(search->row, lines->cells[1]);
        // Cells side by side in one image have their listings side by side too.
        int32_t origin = (search->row - search->image[1] * lines->cells[1] - search->image[0]) * lines->cells[0];
        int32_t last = (search->image[0] + 1) * lines->cells[0] - 1;
        search->next = lines->starts[origin + search->column];
        search->column = last < search->last_column ? last : search->last_column;
        search->end = lines->starts[origin + search->column + 1];
    }
    bp_listing listing = lines->listings[search->next++];
    search->segment = listing.segment;
    search->displacement = (bp_vector){(double)(search->image[0] - listing.image[0]) * box->period[0],
                                       (double)(search->image[1] - listing.image[1]) * box->period[1]};
    return true;
}

// From the nearest point of a segment that starts at the origin, to a point.
static inline bp_vector bp_lines_away(bp_vector along, bp_vector point)
{
    double share = bp_dot(point, along);
    double whole = bp_dot(along, along);
    return bp_minus(point, bp_scaled(along, share <= 0 ? 0 : share >= whole ? 1 : share / whole));
}

#endif
