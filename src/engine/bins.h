// Binning and gathering of rules/bins.h, over stored balls.
#ifndef BP_ENGINE_BINS_H
#define BP_ENGINE_BINS_H

#include "engine/world.h"

// For all of a binning's cells.
bp_bins_frame bp_bins_frame_of(const bp_box *box, const bp_binning *binning);

size_t bp_bins_bytes(const bp_binning *binning);

// Adds to the cells that the frame names, and touches no others. The store must be up to date.
void bp_bins_add_stored(const bp_world *world, const bp_binning *binning, const bp_bins_frame *frame, void *cells);

// A back end's `bin` and `gather`, on one thread of the host.
bp_status bp_bins_bin(bp_world *world, const bp_binning *binning, void *cells);
bp_status bp_bins_gather(bp_world *world, const bp_gathering *wanted, bp_sighting *balls, size_t capacity,
                         size_t *found);

#endif
