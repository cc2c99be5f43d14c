// Sums over the cells of a grid, for pictures and fields. They are taken where the balls are, and a rank sees its own.
#ifndef BP_ENGINE_MEASURE_FIELD_H
#define BP_ENGINE_MEASURE_FIELD_H

#include "ballpit.h"
#include "engine/measure/bins.h"

// Makes the scales of a binning of motion as fine as `count` balls within these bounds allow.
void bp_field_set_scales(bp_binning *binning, size_t count, double largest_radius, double heaviest, double top_speed);

// Fills `cells`, which has bp_bins_bytes. Errors: only a device's.
bp_status bp_field_bin(bp_world *world, const bp_binning *binning, void *cells);

#endif
