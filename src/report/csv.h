// Writes figures (the named quantities of figures.h) as CSV, one cell after another. The caller must check the stream
// for write errors.
#ifndef BP_REPORT_CSV_H
#define BP_REPORT_CSV_H

#include "report/figures.h"

// A line that is being written. The same calls write the header and each row, so the two cannot get out of step.
typedef struct bp_csv_line {
    FILE *file;
    bool is_header; // the line is the header: write each column's name in place of its value
    size_t cells;   // how many cells have been written; start at 0
} bp_csv_line;

// Adds a figure's cell, which is empty if the value is undefined. A figure of kind BP_KIND_PAIR is not supported.
void bp_csv_add(bp_csv_line *line, bp_figure_value value);

// Adds a cell of text to the column whose name is `prefix`, an underscore and `key`, or just `key` if `prefix` is NULL.
// With `escape_formula`, text that a spreadsheet would run as a formula gets an apostrophe in front. Column names are
// always escaped in that way.
void bp_csv_add_text(bp_csv_line *line, const char *prefix, const char *key, const char *text, bool escape_formula);

void bp_csv_end(bp_csv_line *line);

#endif
