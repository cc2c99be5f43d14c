// The file that --field writes: averages of the balls over a grid of equal cells, as CSV. Each cell has a line, with
// the sums from bp_world_measure_field and the density, flow and temperature that follow from them. A value is left
// empty if the cell has too few balls to define it.
#ifndef BP_FORMATS_AVERAGES_H
#define BP_FORMATS_AVERAGES_H

#include "ballpit.h"

typedef struct bp_averages {
    double corner[2], side[2]; // the lower left corner, width and height of the box that the grid covers
    size_t counts[2];          // the cells along x and along y
    bp_cell *cells;            // the caller's to fill with bp_world_measure_field, and to free
} bp_averages;

// Checks the file's name and the value of --cells, and that the file could be written now. Errors: ARGUMENT, IO, LIMIT.
bp_status bp_averages_check(const char *path, const double cells[2]);

// Lays a grid over the world's box, and allocates its cells. `cells` is the number of columns and rows. If both are 0,
// the cells are about square and 64 fit along the longer side. Errors: MEMORY.
bp_status bp_averages_allocate(bp_averages *averages, const double cells[2], const bp_world *world);

// Writes the file, once the cells have been filled. Errors: IO.
bp_status bp_averages_save(const char *path, const bp_averages *averages);

#endif
