// A table of short texts, filled cell by cell and row after row, that prints in a terminal or goes into a report.
#ifndef BP_ANALYSIS_TABLE_H
#define BP_ANALYSIS_TABLE_H

#include <stdio.h>

enum { BP_TABLE_CELLS = 640, BP_TABLE_COLUMNS = 8, BP_TABLE_CELL_SIZE = 64 };

// Start one as {.columns = n}. The first row is the header.
typedef struct bp_table {
    size_t columns;
    unsigned left_aligned; // a bit for each column that holds words; the first always does
    size_t count;
    char cells[BP_TABLE_CELLS][BP_TABLE_CELL_SIZE];
} bp_table;

void bp_table_add(bp_table *table, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Adds a number to so many significant digits, or a dash for one that is not finite.
void bp_table_add_number(bp_table *table, double value, int digits);

void bp_table_print(const bp_table *table, FILE *file);
void bp_table_report(const bp_table *table, FILE *file);

#endif
