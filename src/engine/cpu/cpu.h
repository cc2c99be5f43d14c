// The CPU's back end: threads and vector kernels on a sorted grid. grid.h is the place to start reading.
#ifndef BP_ENGINE_CPU_CPU_H
#define BP_ENGINE_CPU_CPU_H

#include "engine/cpu/kernels.h"

extern const bp_backend bp_cpu_backend;

// False when memory runs out.
bool bp_cpu_create(bp_world *world);
void bp_cpu_destroy(bp_world *world);

#endif
