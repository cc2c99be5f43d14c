// A run's measurements as a time series in CSV: a line of column names, then numbers alone, with an empty cell where a
// figure is undefined. Counts run from the first row; rates and pressure cover the time since the row before.
#ifndef BP_ANALYSIS_LOG_H
#define BP_ANALYSIS_LOG_H

#include "analysis/mark.h"
#include "analysis/wall_marks.h"

#include <stdio.h>

enum { BP_LOG_TYPES = 64 }; // each costs a pass over the balls for every row
enum { BP_LOG_WALLS = 64 };

typedef struct bp_log {
    FILE *file; // the caller's, who opens and closes it
    bp_mark first, previous;
    size_t type_count;
    uint32_t types[BP_LOG_TYPES + 1]; // those of the first row, ascending; one more than has columns, if there are more
    size_t wall_count;                // that have a name, with or without columns
    bp_wall_mark walls[BP_LOG_WALLS];
} bp_log;

// Writes the column names and the row of the world as it is now. The lowest BP_LOG_TYPES types get columns, and the
// first BP_LOG_WALLS named walls.
bp_status bp_log_start(bp_log *log, FILE *file, bp_world *world);

// Writes one row, unless the world has not stepped since the last. It never changes the run. Errors of both: IO, whose
// message names the cause but not the file, and those of bp_world_measure_overlap.
bp_status bp_log_write(bp_log *log, bp_world *world);

#endif
