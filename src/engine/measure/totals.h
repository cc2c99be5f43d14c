// Sums of measure/terms.h over stored balls.
#ifndef BP_ENGINE_MEASURE_TOTALS_H
#define BP_ENGINE_MEASURE_TOTALS_H

#include "base/exact_sum.h"
#include "engine/measure/terms.h"
#include "engine/state/store.h"

// An answer in the making: nothing in it is rounded yet.
typedef struct bp_totals {
    bp_exact_sum sums[BP_TERM_SUMS];
    float maxima[BP_TERM_MAXIMA];
    uint64_t whole;
    int64_t *histogram;
} bp_totals;

// The totals of no balls.
bp_totals bp_totals_begin(const bp_reduction *question, int64_t *histogram);

void bp_totals_add_slots(bp_totals *totals, const bp_reduction *question, const bp_store *store, size_t first,
                         size_t last);

// Leaves `part` spent.
void bp_totals_merge(bp_totals *totals, const bp_reduction *question, bp_totals *part);

#endif
