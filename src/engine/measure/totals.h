// Accumulates a reduction (see terms.h) over the balls in a store, on the CPU. Threads each accumulate a range of
// slots, and their accumulators are then merged. The result is the same however the slots were divided.
#ifndef BP_ENGINE_MEASURE_TOTALS_H
#define BP_ENGINE_MEASURE_TOTALS_H

#include "base/exact_sum.h"
#include "engine/measure/terms.h"
#include "engine/state/store.h"

// A reduction in progress. Nothing in it has been rounded.
typedef struct bp_totals {
    bp_exact_sum sums[BP_TERM_SUMS];
    float maxima[BP_TERM_MAXIMA];
    uint64_t whole;     // the integer sum
    int64_t *histogram; // the caller's array
} bp_totals;

// Returns an empty accumulator, and zeroes its histogram.
bp_totals bp_totals_begin(const bp_reduction *reduction, int64_t *histogram);

// Adds the balls from slot `first` up to, but not including, `last`.
void bp_totals_add_slots(bp_totals *accumulator, const bp_reduction *reduction, const bp_store *store, size_t first,
                         size_t last);

// Adds `part` to the accumulator. `part` must not be used again.
void bp_totals_merge(bp_totals *accumulator, const bp_reduction *reduction, bp_totals *part);

#endif
