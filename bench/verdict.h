// Decides whether one variant (plan.h) is slower than another, on a machine that may be busy. It serves both the
// comparison with a baseline and the suite's bounds.
//
// Each repeat's time is divided by the calibration (machine.h) that was taken during it. The preferred clock is the
// processor time of a single thread. The wall time of threads, ranks or a device is used too, but only if the cores
// were free. A difference counts only if it exceeds the noise: the scatter of the repeats, plus a margin for what the
// calibration may have missed. It must also show between the two fastest repeats, which were disturbed the least.
#ifndef BP_BENCH_VERDICT_H
#define BP_BENCH_VERDICT_H

#include "bench/plan.h"

// The values of the figures `verdict` and `clock`.
typedef enum bp_verdict { BP_VERDICT_SAME, BP_VERDICT_FASTER, BP_VERDICT_SLOWER, BP_VERDICT_UNCLEAR } bp_verdict;
typedef enum bp_verdict_clock { BP_WALL_TIME, BP_PROCESSOR_TIME } bp_verdict_clock;

// Compares a variant with its baseline, and stores the verdict, clock, change and noise in the variant's result. Only
// the baseline's repeats are read, and any of their figures but the time may be NaN. `tolerance` is the smallest
// relative change that counts.
void bp_verdict_compare(const bp_variant *baseline, bp_variant *variant, double tolerance);

// Stores the costs and bounds of a workload of the suite in its result. The medians of the variant and of its gas must
// have been computed. `within_bounds` stays NaN if there is no bound, or if one is exceeded by less than the noise.
void bp_verdict_check_bounds(bp_variant *variant);

// Returns whether a median in the variant's result is outside its bound, by however little.
bool bp_verdict_exceeds_bounds(const bp_variant *variant);

// Returns whether other programs took a significant part of the cores that the variant was allowed to use.
bool bp_verdict_was_busy(const bp_variant *variant);

#endif
