// Finds how many balls can be stepped in a given time. A step's time is nearly proportional to the count, so each try
// scales the last one by how far it missed, and stays between the counts already known to fit and not to fit. The
// answer is always a count that was measured and did fit.
#ifndef BP_BENCH_BUDGET_H
#define BP_BENCH_BUDGET_H

#include "bench/harness.h"

// Start one as {.seconds = the budget, .most = the count that fills memory}.
typedef struct bp_search {
    double seconds, most;
    double fits, too_many; // the nearest counts on either side, or 0
    int tries;
} bp_search;

// Notes that a step of `balls` took `seconds`, and returns the count to try next, or 0 when `fits` is the answer.
double bp_budget_next(bp_search *search, double balls, double seconds);

// Leaves each variant measured at the largest count whose mean step fits, or if told to stop, the largest so far.
// `memory_bound` says whether memory ran out before time did. Errors: ARGUMENT if the count is given or fixed by the
// scene, LIMIT if not even one ball fits, and those of bp_harness_measure.
bp_status bp_budget_find(const bp_harness *harness, bp_plan *plan, double seconds, bool *memory_bound);

#endif
