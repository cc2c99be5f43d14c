// Decides whether a variant (one scene with one set of options: see plan.h) is slower than a reference, on a machine
// that may be busy. The reference is either its baseline, which is the same variant in an earlier benchmark, or the
// gas, which is the plain scene that the workloads of --suite are measured against.
//
// Each repeat's time is divided by its calibration: the time that a fixed loop took during that repeat (machine.h). The
// preferred clock is the processor time of a single thread. The wall time of threads, ranks or a device is used too,
// but only if the cores were free. A difference counts only if it exceeds the noise: the scatter of the repeats, plus a
// margin for what the calibration may have missed. The difference must also show between the fastest repeat of each
// side, since those were disturbed the least.
#ifndef BP_BENCH_VERDICT_H
#define BP_BENCH_VERDICT_H

#include "bench/plan.h"

// The values of BP_FIGURE_VERDICT and BP_FIGURE_CLOCK. A figure is one of the named numbers in a result.
typedef enum bp_verdict { BP_VERDICT_SAME, BP_VERDICT_FASTER, BP_VERDICT_SLOWER, BP_VERDICT_UNCLEAR } bp_verdict;
typedef enum bp_verdict_clock { BP_WALL_TIME, BP_PROCESSOR_TIME } bp_verdict_clock;

// Compares a variant with its baseline, and stores the verdict, clock, change and noise in the variant's result. Only
// the baseline's repeats are read, and any of their figures but the time may be NaN. `tolerance` is the smallest
// relative change that counts.
void bp_verdict_compare(const bp_variant *baseline, bp_variant *variant, double tolerance);

// Stores a workload's costs (its times relative to the gas's) and their bounds in the variant's result. The results of
// the variant and of its gas must already hold their medians. BP_FIGURE_WITHIN_BOUNDS stays NaN if there is no bound,
// or if one is exceeded by less than the noise.
void bp_verdict_check_bounds(bp_variant *variant);

// Returns whether a median in the variant's result is outside its bound, by however little.
bool bp_verdict_exceeds_bounds(const bp_variant *variant);

// Returns whether other programs took a significant part of the cores that the variant was allowed to use.
bool bp_verdict_was_busy(const bp_variant *variant);

#endif
