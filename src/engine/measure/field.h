// Sums the balls over the cells of a grid, for fields and pictures; bins.h defines the cells. The back end that holds
// the balls does the work. If ranks (MPI processes) share the world, each bins only its own balls.
#ifndef BP_ENGINE_MEASURE_FIELD_H
#define BP_ENGINE_MEASURE_FIELD_H

#include "ballpit.h"
#include "engine/measure/bins.h"

// Sets the fixed-point scales for motion cells (bins.h). The scales are as fine as they can be without overflow, for
// `count` balls with at most this radius, mass and speed.
void bp_field_set_scales(bp_binning *binning, size_t count, double largest_radius, double heaviest, double top_speed);

// Fills `cells`, whose size is bp_bins_bytes(binning). The call fails only if an OpenCL device fails.
bp_status bp_field_bin(bp_world *world, const bp_binning *binning, void *cells);

#endif
