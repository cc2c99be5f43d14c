// The OpenCL library and its devices. The library is loaded at run time when a device is first asked for, so a program
// links and starts without it. Everything here lasts as long as the process, because the kernels take seconds to
// compile for a device and all worlds can share the result.
#ifndef BP_ENGINE_GPU_OPENCL_H
#define BP_ENGINE_GPU_OPENCL_H

#include "engine/state/work.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

// clang-format off
#define BP_OPENCL_CALLS(X) \
    X(GetPlatformIDs) X(GetDeviceIDs) X(GetDeviceInfo) X(CreateContext) \
    X(CreateProgramWithSource) X(BuildProgram) X(GetProgramBuildInfo) X(ReleaseProgram) \
    X(CreateCommandQueue) X(ReleaseCommandQueue) X(CreateKernel) X(ReleaseKernel) X(SetKernelArg) \
    X(CreateBuffer) X(ReleaseMemObject) X(EnqueueNDRangeKernel) X(EnqueueReadBuffer) X(EnqueueWriteBuffer) \
    X(EnqueueCopyBuffer) X(EnqueueFillBuffer) X(Finish)
// clang-format on

// Pointers to the library's functions, named without their prefix: cl->Finish is clFinish.
typedef struct bp_opencl {
#define BP_OPENCL_MEMBER(name) __typeof__(cl##name) *name; // NOLINT(bugprone-macro-parentheses)
    BP_OPENCL_CALLS(BP_OPENCL_MEMBER)
} bp_opencl;

typedef struct bp_opencl_device {
    bp_device_info info;
    const bp_opencl *cl;
    cl_platform_id platform;
    cl_device_id id;
    cl_ulong max_buffer_bytes;
    cl_uint compute_units;
    cl_context context; // the context and the program are NULL until bp_opencl_open
    cl_program program;
} bp_opencl_device;

// Returns the device with this number, counting from 0 over all platforms, or NULL past the last. If there are no
// devices at all, the error message says why. Any thread may call this.
bp_opencl_device *bp_opencl_find(size_t number);

// Compiles the kernels for a device, unless that has been done. Fails if the device lacks a feature that they need, or
// if its compiler rejects them. Any thread may call this.
bp_status bp_opencl_open(bp_opencl_device *device);

#endif
