// Results for programs to read, on stdout. Both forms hold every figure, whether or not it was measured: an undefined
// one is null in JSON and an empty cell in CSV. Write errors stay in the stream.
#ifndef BP_BENCH_EXPORT_H
#define BP_BENCH_EXPORT_H

#include "bench/plan.h"
#include "bench/stamp.h"

// Errors: MEMORY.
bp_status bp_export_print_json(const bp_plan *plan, const bp_stamp *stamp);

void bp_export_print_csv(const bp_plan *plan);

#endif
