// A table of texts, filled row after row, and the three ways to show one. The first row is the header, and the first
// column names the rows. Write errors stay in the stream.
#ifndef BP_BENCH_TABLE_H
#define BP_BENCH_TABLE_H

#include "ballpit.h"
#include "bench/figures.h"

#include <stdbool.h>
#include <stdio.h>

typedef enum bp_style { BP_STYLE_TEXT, BP_STYLE_MARKDOWN, BP_STYLE_HTML } bp_style;

// Start one as {.columns = N}, with N from 1 to BP_FIGURE_COUNT.
typedef struct bp_table {
    size_t columns, count, capacity;
    char **cells;
    bool failed; // memory ran out; it is reported once, at the end
} bp_table;

void bp_table_add(bp_table *table, const char *text);
void bp_table_add_number(bp_table *table, bp_figure_kind kind, double value);

// Writes the table, under a title unless that is NULL, and frees it. Errors: MEMORY.
bp_status bp_table_finish(bp_table *table, FILE *file, bp_style style, const char *title);

#endif
