// Writes the results of `ballpit compare` for people: as text, as an HTML page or as an SVG picture. Each function
// takes one comparison for each start (initial state), up to BP_MAX_STARTS. The caller must check the stream for write
// errors.
#ifndef BP_ANALYSIS_COMPARE_COMPARE_REPORT_H
#define BP_ANALYSIS_COMPARE_COMPARE_REPORT_H

#include "analysis/compare/comparison.h"

// Writes the overall verdict, and then a table and the findings (findings.h) for each start. Errors: MEMORY.
bp_status bp_compare_report_write_text(const bp_comparison *comparisons, size_t count, FILE *file);

// Writes a page with the same content as the text, and with plots and notes on the method. Errors: MEMORY.
bp_status bp_compare_report_write_html(const bp_comparison *comparisons, size_t count, const char *title, FILE *file);

// Writes one picture with two plots for each start: energy and temperatures for a mixture of masses, and otherwise the
// speeds and their relaxation.
void bp_compare_report_write_svg(const bp_comparison *comparisons, size_t count, FILE *file);

#endif
