// The file that `ballpit run --log` writes: a time series of measurements as CSV. The first line names the columns, the
// other lines hold only numbers, and an undefined value is an empty cell. Counts are totals since the first row. The
// collision rate and the compressibility factor Z are averages over the time since the previous row.
#ifndef BP_ANALYSIS_LOG_H
#define BP_ANALYSIS_LOG_H

#include "analysis/sample.h"
#include "report/figures.h"

#include <stdio.h>

// At most this many types of ball and named walls get columns. Each type costs a pass over the balls for every row.
enum { BP_LOG_MAX_TYPES = 64, BP_LOG_MAX_WALLS = 64 };

typedef struct bp_log {
    FILE *file;                             // the caller opens and closes the file
    bp_sample first, previous;              // the samples of the first row and of the latest row
    size_t type_count;                      // BP_LOG_MAX_TYPES + 1 if some types have no columns
    uint32_t types[BP_LOG_MAX_TYPES + 1];   // the types that occurred in the first row, ascending
    size_t wall_count;                      // the number of named walls, which may exceed BP_LOG_MAX_WALLS
    bp_wall_sample walls[BP_LOG_MAX_WALLS]; // the walls' totals at the first row
} bp_log;

// Writes the column names and the first row. The lowest types and the first named walls get columns.
// Errors: IO, whose message gives the cause but not the file's name, and those of bp_world_measure_overlap.
bp_status bp_log_start(bp_log *log, FILE *file, bp_world *world);

// Writes one row, unless the world has not stepped since the previous row. Measuring does not change the balls' motion.
// Errors: those of bp_log_start.
bp_status bp_log_write(bp_log *log, bp_world *world);

// Returns one of a wall's columns: its collisions, impulse along x, impulse along y, or work. The table of walls that
// `ballpit run` prints has the same columns as the log.
enum { BP_LOG_WALL_COLUMNS = 4 };
bp_figure_value bp_log_wall_value(const bp_wall *wall, size_t column);

#endif
