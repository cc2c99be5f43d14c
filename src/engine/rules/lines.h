// The walls in the form that the physics in this folder reads, and the search for those near a ball. walls/ builds
// these arrays.
//
// A surface is one wall: a side of the box, or an obstacle. A segment is one straight line of an obstacle. A uniform
// grid over the box lists, for each cell, every segment that may reach into it. In a periodic box the grid repeats, and
// an "image" is one copy of the box, numbered by how many periods it lies from the box itself. Lengths are in position
// units and times in scaled time (substep.h).
#ifndef BP_ENGINE_RULES_LINES_H
#define BP_ENGINE_RULES_LINES_H

#include "base/maths.h"
#include "engine/rules/vector.h"
#include "engine/state/box.h"

enum { BP_SIDES_OF_BOX = 4 }; // the first surfaces are the sides: left, right, bottom and top

typedef struct bp_surface {
    bp_vector offset;                 // to add to its segments, at the end of the substep
    bp_vector travel;                 // how far it moves during the substep
    bp_vector velocity, acceleration; // at the end of the substep
    double half_thickness;
    double restitution; // negative to use the world's wall restitution
    double temperature; // kT for a "hot" wall, which sends balls off at random velocities; otherwise 0
    uint32_t id, unused;
} bp_surface;

typedef struct bp_segment {
    bp_vector from, along; // its start, and the vector from there to its end, which is zero for a peg
    uint32_t surface, unused;
} bp_segment;

// One segment in one cell's list.
typedef struct bp_cell_entry {
    uint32_t segment;
    int32_t image[2]; // the image of the box in which the segment reaches this cell
} bp_cell_entry;

typedef struct bp_lines {
    BP_GLOBAL const bp_surface *surfaces;
    BP_GLOBAL const bp_segment *segments;
    BP_GLOBAL const uint32_t *starts; // cell c, counted row by row, has the entries from starts[c] up to starts[c + 1]
    BP_GLOBAL const bp_cell_entry *entries;
    double cells_per_unit[2];
    double padding;   // a cell also lists the segments within this distance, so a small ball needs only one cell
    int32_t cells[2]; // columns and rows; 0 if there are no segments
} bp_lines;

// Returns the column or the row that holds a position. Between walls it is clamped to the grid. Along a periodic axis
// the numbering continues beyond the box in both directions.
static inline int32_t bp_lines_cell(const bp_lines *lines, const bp_box *box, int axis, double position)
{
    double cell = position * lines->cells_per_unit[axis];
    double lowest = box->period[axis] ? -0x1p30 : 0;
    double highest = box->period[axis] ? 0x1p30 : lines->cells[axis] - 1;
    cell = cell > lowest ? (cell < highest ? cell : highest) : lowest;
    return (int32_t)cell - (cell < (int32_t)cell); // rounds down
}

// Returns the image that holds such a column or row: cell / cells, rounded down.
static inline int32_t bp_lines_image(int32_t cell, int32_t cells)
{
    return cell >= 0 && cell < cells ? 0 : cell >= 0 ? cell / cells : (cell + 1) / cells - 1;
}

// An iterator over the segments that may reach into a rectangle. It returns a segment once for each cell that lists it.
typedef struct bp_lines_search {
    int32_t first_column, last_column, last_row;
    int32_t column, row, image[2];
    uint32_t next, end; // the entries that are left in the present run of cells

    // The result of bp_lines_next.
    uint32_t segment;
    bp_vector displacement; // the whole periods to add to the segment to bring it to the rectangle
} bp_lines_search;

// Starts a search of the rectangle with the corners `low` and `high`. The cells are padded, so the rectangle is first
// shrunk by the padding.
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

// Advances to the next segment. Returns false when there are no more.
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
        // The cells of one row in one image have consecutive entries, so they are taken as a single run.
        // Adding a column to `origin` gives the index of its cell, with both column and row wrapped into the grid.
        int32_t origin = (search->row - search->image[1] * lines->cells[1] - search->image[0]) * lines->cells[0];
        int32_t last = (search->image[0] + 1) * lines->cells[0] - 1;
        search->next = lines->starts[origin + search->column];
        search->column = last < search->last_column ? last : search->last_column;
        search->end = lines->starts[origin + search->column + 1];
    }
    bp_cell_entry entry = lines->entries[search->next++];
    search->segment = entry.segment;
    search->displacement = (bp_vector){(double)(search->image[0] - entry.image[0]) * box->period[0],
                                       (double)(search->image[1] - entry.image[1]) * box->period[1]};
    return true;
}

// Returns the vector to `point` from the nearest point of the segment that runs from the origin to `along`.
static inline bp_vector bp_lines_away(bp_vector along, bp_vector point)
{
    double projection = bp_dot(point, along);
    double squared = bp_dot(along, along);
    return bp_minus(point, bp_scaled(along, projection <= 0 ? 0 : projection >= squared ? 1 : projection / squared));
}

#endif
