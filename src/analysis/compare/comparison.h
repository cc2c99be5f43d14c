// Several rules' trials from one start, set side by side: as a table, and as plots.
#ifndef BP_ANALYSIS_COMPARE_COMPARISON_H
#define BP_ANALYSIS_COMPARE_COMPARISON_H

#include "analysis/compare/trial.h"
#include "report/table.h"

enum { BP_MAX_STARTS = 2, BP_RULE_NAME_SIZE = 32, BP_DESCRIPTION_SIZE = 256 };

typedef struct bp_comparison {
    const char *title; // of the start
    size_t count;      // at least 1; the first rule is the one that the others are held against
    char names[BP_MAX_RULES][BP_RULE_NAME_SIZE];
    bp_trial trials[BP_MAX_RULES];
} bp_comparison;

// One line on the balls, the box and the length of the run.
void bp_comparison_describe(const bp_comparison *comparison, char text[BP_DESCRIPTION_SIZE]);

// A row for each measure, and a column for each rule and for theory.
void bp_comparison_tabulate(const bp_comparison *comparison, bp_table *table);

// Adds all the plots of one start to a report.
void bp_comparison_report_plots(const bp_comparison *comparison, FILE *file);

// Writes one SVG picture, with the two plots that say most about each of up to BP_MAX_STARTS starts.
void bp_comparison_write_picture(const bp_comparison *comparisons, size_t count, FILE *file);

#endif
