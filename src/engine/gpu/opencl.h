// OpenCL, which is loaded when it is first asked for, so that no program needs it to link or to start. What is here
// belongs to the process and lasts as long: a device's program takes seconds to compile, and all worlds share it.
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

typedef struct bp_opencl {
#define BP_OPENCL_MEMBER(name) __typeof__(cl##name) *name; // NOLINT(bugprone-macro-parentheses)
    BP_OPENCL_CALLS(BP_OPENCL_MEMBER)
} bp_opencl;

typedef struct bp_opencl_device {
    bp_device_facts facts;
    const bp_opencl *cl;
    cl_platform_id platform;
    cl_device_id id;
    cl_ulong largest_buffer;
    cl_uint units;
    cl_context context; // these two are NULL until it is opened
    cl_program program;
} bp_opencl_device;

// As bp_gpu_device.
bp_opencl_device *bp_opencl_find(size_t number);

// Compiles the kernels for a device, unless that is done or it lacks something that they need. Any thread.
bp_status bp_opencl_open(bp_opencl_device *device);

#endif
