// The host's side of kernels/sort.cl: the shape of the cells, and when to sort the balls into them.
#ifndef BP_ENGINE_GPU_SORT_H
#define BP_ENGINE_GPU_SORT_H

#include "engine/gpu/state.h"

// Lays out cells for the balls in the store, and makes room on the device. The cells hold until the balls are edited.
bp_status bp_gpu_sort_plan(bp_world *world);

// Whether to sort after a flight of at most so many units.
bool bp_gpu_sort_is_due(const bp_gpu *gpu, double flight);

void bp_gpu_sort(bp_gpu *gpu);

#endif
