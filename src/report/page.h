// Writes a self-contained HTML page from top to bottom, for the reports of `ballpit compare` and `ballpit bench`. All
// text is escaped. bp_table_finish adds a table to the page. The caller must check the stream for write errors.
#ifndef BP_REPORT_PAGE_H
#define BP_REPORT_PAGE_H

#include "report/plot.h"

void bp_page_begin(FILE *file, const char *title);
void bp_page_heading(FILE *file, const char *text);
void bp_page_paragraph(FILE *file, const char *text);

// Writes plots in a grid that has as many columns as fit in the browser's window.
void bp_page_plots(FILE *file, const bp_plot *plots, size_t count);

void bp_page_end(FILE *file);

#endif
