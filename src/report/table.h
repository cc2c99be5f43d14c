// A table of texts, filled row after row, and the three ways to show one. The first row is the header, and the first
// column names the rows. Write errors stay in the stream.
#ifndef BP_REPORT_TABLE_H
#define BP_REPORT_TABLE_H

#include "ballpit.h"

#include <stdbool.h>
#include <stdio.h>

enum { BP_TABLE_COLUMNS = 64 };

typedef enum bp_style { BP_STYLE_TEXT, BP_STYLE_MARKDOWN, BP_STYLE_HTML } bp_style;

// Start one as {.columns = N}, with N from 1 to BP_TABLE_COLUMNS.
typedef struct bp_table {
    size_t columns, count, capacity;
    uint64_t left_aligned; // in plain text: a bit for each column of words after the first
    char **cells;
    bool failed; // memory ran out; it is reported once, at the end
} bp_table;

void bp_table_add(bp_table *table, const char *text);
void bp_table_add_formatted(bp_table *table, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Adds a number to so many significant digits, or a dash for one that is not finite.
void bp_table_add_number(bp_table *table, double value, int digits);

// Writes the table, under a title unless that is NULL, and frees it. Errors: MEMORY.
bp_status bp_table_finish(bp_table *table, FILE *file, bp_style style, const char *title);

#endif
