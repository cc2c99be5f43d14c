// A field as CSV: a line for each cell of a grid over the box, with the sums of bp_world_measure_field and what follows
// from them. A figure that too few balls leave undefined is an empty cell.
#ifndef BP_FORMATS_FIELD_H
#define BP_FORMATS_FIELD_H

#include "ballpit.h"

// `cells` is the columns and the rows; with zeros, cells are about square and 64 fit the longer side. Ranks call both
// together. Errors: ARGUMENT, IO, LIMIT; and of saving, MEMORY.
bp_status bp_field_check(const char *path, const double cells[2]);
bp_status bp_field_save(const char *path, const double cells[2], bp_world *world);

#endif
