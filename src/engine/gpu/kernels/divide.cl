// Shows the self-test how the device rounds the two operations on floats that OpenCL allows to be inexact.
#include "engine/gpu/kernels/scope.cl"

KERNEL(divide, uint)
{
    FOR_EACH (number, BP_GPU_DIVISIONS) {
        bp_gpu_division given = ((const __global bp_gpu_division *)all->question)[number];
        all->answer[2 * number] = as_uint(given.dividend / given.divisor);
        all->answer[2 * number + 1] = as_uint(sqrtf(given.radicand));
    }
}
