// The GPU back end, as the rest of the engine sees it. It steps a world on an OpenCL device and gives the same bits as
// the CPU. gpu.c explains when the balls are copied to and from the device, and substep.c what a substep launches.
#ifndef BP_ENGINE_GPU_GPU_H
#define BP_ENGINE_GPU_GPU_H

#include "engine/gpu/layout.h"
#include "engine/world.h"

extern const bp_backend bp_gpu_backend;

// Describes the OpenCL device with this number, counting from 0 over all platforms. Returns NULL past the last device,
// and if there are no devices at all the error message says why. Any thread may call this.
const bp_device_info *bp_gpu_get_info(size_t number);

// Creates one world's state on the device with this number, which must exist. If the device is unsuitable, the error
// message says what it lacks. The first use of a device compiles the kernels for it. The caller stores the result in
// world->gpu.
bp_status bp_gpu_create(struct bp_gpu **gpu, bp_memory *memory, size_t number);

// Computes BP_GPU_DIVISIONS pairs of a quotient and a square root on the device, for the self-test. The device must
// already have stepped the world.
bp_status bp_gpu_divide(const bp_world *world, const bp_gpu_division *divisions, bp_word results[][2]);

// Frees the state without reading the balls back. `gpu` may be NULL.
void bp_gpu_destroy(struct bp_gpu *gpu);

#endif
