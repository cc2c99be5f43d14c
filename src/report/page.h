// One self-contained HTML page, written from top to bottom. All text is escaped, so a user's file name stays text.
// Write errors stay in the stream, for the caller to find when closing it.
#ifndef BP_REPORT_PAGE_H
#define BP_REPORT_PAGE_H

#include "report/plot.h"

void bp_page_begin(FILE *file, const char *title);
void bp_page_heading(FILE *file, const char *text);
void bp_page_paragraph(FILE *file, const char *text);

// `cells` holds rows * columns texts, row after row. The first row is the header, and the first column names the rows.
void bp_page_table(FILE *file, const char *const *cells, size_t rows, size_t columns);

// Plots stand side by side as far as the window allows.
void bp_page_plots(FILE *file, const bp_plot *plots, size_t count);

void bp_page_end(FILE *file);

#endif
