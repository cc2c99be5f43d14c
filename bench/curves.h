// The HTML page of a benchmark: curves along each sweep of numbers, bars where there is none, and the tables.
#ifndef BP_BENCH_CURVES_H
#define BP_BENCH_CURVES_H

#include "bench/plan.h"
#include "bench/stamp.h"

// Errors: IO, MEMORY.
bp_status bp_curves_save_page(const char *path, const bp_plan *plan, const bp_stamp *stamp);

#endif
