// A back end's `bin` and `gather`, over the store. They look only at the rows in reach, if the back end knows those.
#ifndef BP_ENGINE_CPU_BINS_H
#define BP_ENGINE_CPU_BINS_H

#include "engine/world.h"

bp_status bp_cpu_bin(bp_world *world, const bp_binning *binning, void *cells);
bp_status bp_cpu_gather(bp_world *world, const bp_gathering *wanted, bp_sighting *balls, size_t capacity,
                        size_t *found);

#endif
