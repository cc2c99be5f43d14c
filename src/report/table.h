// A table of strings that is filled row by row, and then written as aligned text, Markdown or HTML. The first row is
// the header, and the first column names the rows. The caller must check the stream for write errors.
#ifndef BP_REPORT_TABLE_H
#define BP_REPORT_TABLE_H

#include "ballpit.h"
#include "base/list.h"

#include <stdbool.h>
#include <stdio.h>

enum { BP_TABLE_MAX_COLUMNS = 64 };

typedef enum bp_table_format { BP_TABLE_TEXT, BP_TABLE_MARKDOWN, BP_TABLE_HTML } bp_table_format;

// Initialise a table as {.columns = N}, with N from 1 to BP_TABLE_MAX_COLUMNS.
typedef struct bp_table {
    size_t columns;
    uint64_t left_aligned; // in aligned text, bit i left-aligns column i; column 0 is always left-aligned
    BP_LIST(char *);       // the cells, as the members `items` and `count`
    bool failed;           // memory ran out, which bp_table_finish will report
} bp_table;

// These add one cell each. A formatted cell is cut off after 127 bytes.
void bp_table_add(bp_table *table, const char *text);
void bp_table_add_formatted(bp_table *table, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Adds a number with `digits` significant digits (at most two below 0.001), or a dash if the number is not finite.
void bp_table_add_number(bp_table *table, double value, int digits);

// Writes the table, under a title unless `title` is NULL, and frees its cells. Errors: MEMORY.
bp_status bp_table_finish(bp_table *table, FILE *file, bp_table_format table_format, const char *title);

#endif
