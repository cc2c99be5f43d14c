// Writes the HTML page of `ballpit bench --report`: plots of the main results, followed by the tables of summary.h.
#ifndef BP_BENCH_HTML_REPORT_H
#define BP_BENCH_HTML_REPORT_H

#include "bench/machine.h"
#include "bench/plan.h"

// Errors: IO, MEMORY.
bp_status bp_html_report_save(const char *path, const bp_plan *plan, const bp_machine *machine);

#endif
