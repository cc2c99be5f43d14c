#ifndef BP_BENCH_BUDGET_H
#define BP_BENCH_BUDGET_H

#include "bench/harness.h"

#define bp_harness_extend bp_harness_measure

#endif
