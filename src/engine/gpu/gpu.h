// The back end that steps a world on an OpenCL device. The balls stay there between steps: see gpu.c.
#ifndef BP_ENGINE_GPU_GPU_H
#define BP_ENGINE_GPU_GPU_H

#include "engine/gpu/layout.h"
#include "engine/world.h"

extern const bp_backend bp_gpu_backend;

// The devices of all platforms are listed once in a process, and numbered from 0. NULL past the last, and if there is
// none at all the message says why. Any thread.
const bp_device_facts *bp_gpu_device(size_t number);

// Gives a world the means to use a listed device, or says what the device lacks. The first use of a device compiles
// the kernels for it. The caller makes the result world->gpu, and selects the back end.
bp_status bp_gpu_create(struct bp_gpu **gpu, bp_memory *memory, size_t number);

// Has the device, which must have stepped the world, work out BP_GPU_DIVISIONS quotients and square roots.
bp_status bp_gpu_divide(const bp_world *world, const bp_gpu_division *divisions, bp_word results[][2]);

// Whatever was not fetched is lost. NULL is allowed.
void bp_gpu_destroy(struct bp_gpu *gpu);

#endif
