// Replaces the rest of this folder in a build without OpenCL: there are no devices, and asking for one is an error.
#include "engine/gpu/gpu.h"

const bp_backend bp_gpu_backend = {0};

static bp_status no_opencl(void)
{
    return bp_error_set(BP_ERROR_DEVICE, "this ballpit was built without OpenCL");
}

const bp_device_info *bp_gpu_get_info(size_t number)
{
    (void)number;
    no_opencl();
    return NULL;
}

bp_status bp_gpu_create(struct bp_gpu **gpu, bp_memory *memory, size_t number)
{
    (void)memory;
    (void)number;
    *gpu = NULL;
    return no_opencl();
}

bp_status bp_gpu_divide(const bp_world *world, const bp_gpu_division *divisions, bp_word results[][2])
{
    (void)world;
    (void)divisions;
    (void)results;
    return no_opencl();
}

void bp_gpu_destroy(struct bp_gpu *gpu)
{
    (void)gpu;
}
