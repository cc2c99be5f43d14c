// The CPU back end's `bin`: each thread fills a strip of cells from the rows of balls that reach it.
#ifndef BP_ENGINE_CPU_BINS_H
#define BP_ENGINE_CPU_BINS_H

#include "engine/world.h"

bp_status bp_cpu_bin(bp_world *world, const bp_binning *binning, void *cells);

#endif
