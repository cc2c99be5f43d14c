// Turns a row of cells into a ball, by the meanings of the sheet's columns.
#ifndef BP_FORMATS_TEXT_ROW_H
#define BP_FORMATS_TEXT_ROW_H

#include "base/maths.h"
#include "formats/text/reader.h"

// The red, green and blue of a ball with no colour, among others that have one: a light grey that no byte gives.
#define BP_ROW_NO_CHANNEL 0.8001

// Reads the real number in one column.
bp_status bp_row_read(bp_reader *reader, char *const *cells, bp_meaning meaning, double *value);

// Adds a ball, from as many cells as the sheet has columns.
bp_status bp_row_add(bp_reader *reader, char *const *cells);

// Takes the next `count` lines, each a row of words, and adds their balls if they are `wanted`.
bp_status bp_row_add_lines(bp_reader *reader, size_t count, bool wanted);

// Refuses a velocity that leaves the plane.
bp_status bp_row_check_flat(bp_reader *reader, const double velocity[3]);

// LAMMPS gives the density of a sphere, even in two dimensions.
static inline double bp_row_sphere_volume(double radius)
{
    return 4.0 / 3.0 * BP_PI * radius * radius * radius;
}

#endif
