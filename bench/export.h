// Results for programs to read. Both forms hold every figure, whether or not it was measured: an
// undefined one is null in JSON and an empty cell in CSV. Write errors stay in the stream.
#ifndef BP_BENCH_EXPORT_H
#define BP_BENCH_EXPORT_H

#include "bench/plan.h"
#include "bench/stamp.h"

#include <jansson.h>
#include <stdio.h>

// Errors: MEMORY.
bp_status bp_export_write_json(FILE *file, const bp_plan *plan, const bp_stamp *stamp);

void bp_export_write_csv(FILE *file, const bp_plan *plan);

// A JSON string, even of a file name that is not UTF-8. NULL gives null.
json_t *bp_export_string(const char *text);

#endif
