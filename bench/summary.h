// Results for people to read: a list for a single variant, and a few narrow tables for several.
#ifndef BP_BENCH_SUMMARY_H
#define BP_BENCH_SUMMARY_H

#include "bench/plan.h"
#include "bench/stamp.h"
#include "report/table.h"

typedef struct bp_selection {
    size_t count;
    bp_figure_id ids[BP_TABLE_MAX_COLUMNS];
} bp_selection;

// Reads the keys of figures, parted by commas. No text chooses none. Errors: ARGUMENT.
bp_status bp_summary_parse_columns(bp_selection *columns, const char *text);

// The machine and the method, as paragraphs.
void bp_summary_write_stamp(FILE *file, bp_table_format style, const bp_plan *plan, const bp_stamp *stamp);

// One table of the chosen columns or, if there are none, all that was measured. Errors: MEMORY.
bp_status bp_summary_write_tables(FILE *file, bp_table_format style, const bp_plan *plan, const bp_selection *chosen);

#endif
