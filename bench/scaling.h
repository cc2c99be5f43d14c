// The yardsticks for a run on T threads. One thread alone gives the speed-up. But cores share caches, memory and a
// power budget, so T times that speed is more than the machine has to give; what it does have is shown by T separate
// one-thread runs at once, which never wait for each other. Efficiency is measured against those.
#ifndef BP_BENCH_SCALING_H
#define BP_BENCH_SCALING_H

#include "bench/plan.h"
#include "bench/timing.h"

// Adds both, and the lone thread's processor time, to the figures of a round, if its headline ran on several threads.
// The separate runs are left out when they would not fit in memory. Errors: those of the starter and of bp_world_step.
bp_status bp_scaling_measure(bp_starter *starter, const bp_variant *variant, bp_length length, bp_figure_set *figures);

#endif
