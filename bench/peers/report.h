// Writes the results of ballpit-peers as tables and as a chart. Each ratio is of two medians from the same case.
#ifndef BP_PEERS_REPORT_H
#define BP_PEERS_REPORT_H

#include "bench/peers/runs.h"

enum { BP_MAX_CASES = 48 };

typedef struct bp_report {
    bp_targets targets;
    size_t case_count;
    bp_case_result cases[BP_MAX_CASES];
} bp_report;

// Writes Markdown: for engines, ballpit's ratios to the best peer; then a table for each case. Errors: MEMORY.
bp_status bp_report_write(FILE *file, const bp_report *report);

// Saves an SVG bar chart: of those ratios if engines ran several worlds, and otherwise of the times. Errors: IO.
bp_status bp_report_save_chart(const char *path, const bp_report *report);

#endif
