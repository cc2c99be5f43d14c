// Sets today's results against those of an earlier `bench --json`. A variant is matched by its name and its number of
// balls. A change counts only if it is larger than both what the scatter of the repeats allows, and a tolerance for
// what no single run can see: the machine being in another mood on another day.
//
// A time means nothing if the work behind it has changed. Another build may take another path through the same chaos,
// so its collisions and its energy must agree with the baseline's only as well as two seeds would.
#ifndef BP_BENCH_BASELINE_H
#define BP_BENCH_BASELINE_H

#include "bench/plan.h"

#include <jansson.h>

typedef struct bp_baseline {
    json_t *root;          // NULL until loaded
    const char *processor; // that it was measured on
} bp_baseline;

// Errors: IO, FORMAT. The message names the file and the place.
bp_status bp_baseline_load(bp_baseline *baseline, const char *path);
void bp_baseline_free(bp_baseline *baseline);

// Adds the comparison to a variant's result. False if the baseline has no timing of it. `difference` gets a phrase that
// starts with a verb if the work is not the same, and is empty otherwise.
bool bp_baseline_compare(const bp_baseline *baseline, double tolerance, bp_variant *variant,
                         char difference[BP_TEXT_SIZE]);

#endif
