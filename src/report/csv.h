// Results as CSV, one cell after another. Write errors stay in the stream.
#ifndef BP_REPORT_CSV_H
#define BP_REPORT_CSV_H

#include "report/figures.h"

// Start one as {.file = file, .naming = true} for the header, and then as {.file = file} for each row. Since the same
// calls write both, a column cannot lose its name.
typedef struct bp_csv_line {
    FILE *file;
    bool naming; // write each column's name in place of its value
    size_t cells;
} bp_csv_line;

// An undefined value is an empty cell. A PAIR has no place here: give each of its numbers a figure.
void bp_csv_add(bp_csv_line *line, bp_value value);

// A column that is no figure. With `guarded`, a spreadsheet will not take the text for a formula.
void bp_csv_add_text(bp_csv_line *line, const char *owner, const char *key, const char *text, bool guarded);

void bp_csv_end(bp_csv_line *line);

#endif
