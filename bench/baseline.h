// Sets today's results against those of an earlier `bench --json`. A variant is matched by its name and its number of
// balls, and verdict.h judges the times.
//
// A time means nothing if the work behind it has changed. Another build may take another path through the same chaos,
// so its collisions and its energy must agree with the baseline's only as well as two seeds would.
#ifndef BP_BENCH_BASELINE_H
#define BP_BENCH_BASELINE_H

#include "bench/plan.h"
#include "bench/stamp.h"

#include <jansson.h>

typedef struct bp_baseline {
    json_t *root;          // NULL until loaded
    const char *processor; // that it was measured on
    bool calibrated;       // its calibrations are of the same machine code on the same processor as today's
} bp_baseline;

// Errors: IO, FORMAT. The message names the file and the place.
bp_status bp_baseline_load(bp_baseline *baseline, const char *path, const bp_stamp *today);
void bp_baseline_free(bp_baseline *baseline);

// Adds the comparison to a variant's result. False if the baseline has no timing of it. `difference` gets a phrase that
// starts with a verb if the work is not the same, and is empty otherwise.
bool bp_baseline_compare(const bp_baseline *baseline, double tolerance, bp_variant *variant,
                         char difference[BP_TEXT_SIZE]);

// Whether a variant that the baseline lacks is a workload that the suite has gained since.
bool bp_baseline_predates(const bp_baseline *baseline, const bp_variant *variant);

#endif
