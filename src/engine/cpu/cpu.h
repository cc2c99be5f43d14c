// The CPU back end, as the rest of the engine sees it. It gives the same bits as reference.c, using threads and SIMD
// kernels on balls that are kept sorted in a grid. To learn how, read grid.h, then tiles.h, then schedule.c.
#ifndef BP_ENGINE_CPU_CPU_H
#define BP_ENGINE_CPU_CPU_H

#include "engine/world.h"

extern const bp_backend bp_cpu_backend;

// Allocates world->cpu. Returns false when memory runs out.
bool bp_cpu_create(bp_world *world);
void bp_cpu_destroy(bp_world *world);

// Returns whether this build and this processor can run an instruction set. They can always run BP_SIMD_AUTO, which
// stands for the widest.
bool bp_cpu_has_simd(bp_simd simd);
bp_simd bp_cpu_widest_simd(void);

// Gives the size of a grid cell, in world units, on the level (grid.h) that has the most
// balls. Returns false if no sort has made a grid yet.
bool bp_cpu_cell_size(const bp_world *world, double *width, double *height);

// Makes later sorts give each factor of two in radius a level of its own: see bp_instrument_split_sizes.
void bp_cpu_split_sizes(bp_world *world);

#endif
