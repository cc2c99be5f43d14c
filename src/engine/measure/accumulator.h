// Accumulates a reduction (sums, maxima and a histogram: see terms.h) over the balls in a store, on the CPU. Threads
// each accumulate a range of slots, and their accumulators are then merged. The result is the same however the slots
// were divided.
#ifndef BP_ENGINE_MEASURE_ACCUMULATOR_H
#define BP_ENGINE_MEASURE_ACCUMULATOR_H

#include "base/exact_sum.h"
#include "engine/measure/terms.h"
#include "engine/state/store.h"

// A reduction in progress. Nothing in it has been rounded.
typedef struct bp_accumulator {
    bp_exact_sum sums[BP_TERM_SUMS];
    float maxima[BP_TERM_MAXIMA];
    uint64_t integer_sum; // modulo 2^64
    int64_t *histogram;   // the caller's array
} bp_accumulator;

// Returns an empty accumulator, and zeroes its histogram.
bp_accumulator bp_accumulator_begin(const bp_reduction *reduction, int64_t *histogram);

// Adds the balls from slot `first` up to, but not including, `end`.
void bp_accumulator_add_slots(bp_accumulator *accumulator, const bp_reduction *reduction, const bp_store *store,
                              size_t first, size_t end);

// Adds `part` to the accumulator. `part` must not be used again.
void bp_accumulator_merge(bp_accumulator *accumulator, const bp_reduction *reduction, bp_accumulator *part);

#endif
