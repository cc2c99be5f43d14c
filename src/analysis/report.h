// One self-contained HTML page, written from top to bottom. All text is escaped, so a user's file name stays text.
// Write errors stay in the stream, for the caller to find when closing it.
#ifndef BP_ANALYSIS_REPORT_H
#define BP_ANALYSIS_REPORT_H

#include "analysis/plot.h"

void bp_report_begin(FILE *file, const char *title);
void bp_report_heading(FILE *file, const char *text);
void bp_report_paragraph(FILE *file, const char *text);

// `cells` holds rows * columns texts, row after row. The first row is the header, and the first column names the rows.
void bp_report_table(FILE *file, const char *const *cells, size_t rows, size_t columns);

// Plots stand side by side as far as the window allows.
void bp_report_plots(FILE *file, const bp_plot *plots, size_t count);

void bp_report_end(FILE *file);

#endif
