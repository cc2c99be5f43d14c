// Writes the results of ballpit-peers as tables and as a chart. A peer is another engine, and a case is one world at
// one size. Each ratio compares two median times from the same case.
#ifndef BP_PEERS_REPORT_H
#define BP_PEERS_REPORT_H

#include "bench/peers/runs.h"

enum { BP_MAX_CASES = 48 };

typedef struct bp_report {
    bp_targets targets;
    size_t case_count;
    bp_case_result cases[BP_MAX_CASES];
} bp_report;

// Writes Markdown. If whole engines were timed, a table compares ballpit with the fastest peer in each case. Then each
// case gets a table of its own. Errors: MEMORY.
bp_status bp_report_write(FILE *file, const bp_report *report);

// Saves an SVG bar chart. It shows the ratios to the fastest peer if engines ran several worlds, and otherwise the
// times. Errors: IO.
bp_status bp_report_save_chart(const char *path, const bp_report *report);

#endif
