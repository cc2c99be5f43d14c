// Whether one variant is slower than another, on a machine that may be busy.
//
// Each repeat's time is divided by the calibration that was taken during it. The time is one thread's processor time
// where that was measured. The wall time of threads, ranks or a device counts too, but only if the cores were free. A
// difference must pass the noise: the scatter of the repeats, and a margin for what calibration may have missed. It
// must also show between the fastest repeats, which are the least disturbed.
#ifndef BP_BENCH_VERDICT_H
#define BP_BENCH_VERDICT_H

#include "bench/plan.h"

// Adds the verdict on `now`, and the figures behind it, to its result. Of `then` it reads the rounds alone, in which
// any figure but the time may be unknown. `tolerance` is the least change that counts, as a share.
void bp_verdict_of_change(const bp_variant *then, bp_variant *now, double tolerance);

// Adds a workload's costs and bounds to its result. Whether it is within them stays unknown if it is outside one by
// less than the noise.
void bp_verdict_of_bounds(const bp_variant *gas, bp_variant *variant);

// Whether a median of that result is outside its bound, by however little.
bool bp_verdict_exceeds_bounds(const bp_variant *variant);

// Whether other programs held a part of the cores that it might have used.
bool bp_verdict_was_busy(const bp_variant *variant);

#endif
