#ifndef BP_BENCH_EXPORT_H
#define BP_BENCH_EXPORT_H

#include "bench/summary.h"

#endif
