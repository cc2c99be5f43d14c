// Turns a row of cells into a ball, by the meanings of the sheet's columns.
#ifndef BP_FORMATS_ROW_H
#define BP_FORMATS_ROW_H

#include "formats/intake.h"

// Reads the real number in one column.
bp_status bp_row_read(bp_intake *intake, char *const *cells, bp_meaning meaning, double *value);

// Adds a ball, from as many cells as the sheet has columns.
bp_status bp_row_add(bp_intake *intake, char *const *cells);

// Takes the next `count` lines, each a row of words, and adds their balls if they are `wanted`.
bp_status bp_row_add_lines(bp_intake *intake, size_t count, bool wanted);

// Refuses a velocity that leaves the plane.
bp_status bp_row_check_flat(bp_intake *intake, const double velocity[3]);

// LAMMPS gives the density of a sphere, even in two dimensions.
static inline double bp_row_sphere_volume(double radius)
{
    return 4.0 / 3.0 * 3.14159265358979323846 * radius * radius * radius;
}

#endif
