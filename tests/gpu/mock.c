// The mock OpenCL library of mock.h. The environment variable BALLPIT_MOCK may list these options:
//
//   gpu                             the device calls itself a GPU
//   no-driver                       there is no platform
//   no-doubles, no-subnormals       the device lacks that feature
//   no-claim                        the device does not claim correctly rounded division and square roots
//   little-memory, small-buffers    its memory, or its largest buffer, is 1 MB
//   bad-compiler                    the kernels do not compile
//   wrong-result                    some flights are rounded the wrong way
//   inexact-division, inexact-root  the self-test gets slightly wrong results
//   lost-at=N                       every command from the Nth on fails
#include "gpu/mock.h"

#include "engine/gpu/queue.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

mock_state mock = {.refusal = CL_MEM_OBJECT_ALLOCATION_FAILURE};
static cl_mem unallocated;                          // a lazily refused buffer, whose first fill will fail
static bp_gpu_division divisions[BP_GPU_DIVISIONS]; // the operands that the self-test uploaded

static void *find_real(const char *name)
{
    static void *library;
    library = library ? library : dlopen(REAL_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    return dlsym(library, name);
}

#define REAL(name) (__extension__(__typeof__(name) *) find_real(#name))

// Returns the text that follows a word in BALLPIT_MOCK, or NULL if the word is not there.
static const char *option(const char *word)
{
    const char *words = getenv("BALLPIT_MOCK");
    const char *found = words ? strstr(words, word) : NULL;
    return found ? found + strlen(word) : NULL;
}

__attribute__((constructor)) static void read_options(void)
{
    mock.lost_at = option("lost-at=") ? strtol(option("lost-at="), NULL, 10) : 0;
}

static int is_lost(void)
{
    return mock.lost_at && mock.commands >= mock.lost_at;
}

// Counts a command, and forwards it unless the device is lost.
#define COMMAND(name, ...) (mock.commands++, is_lost() ? CL_OUT_OF_RESOURCES : REAL(name)(__VA_ARGS__))

// The parameters have our names, not the header's.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    return option("no-driver") ? -1001 : REAL(clGetPlatformIDs)(capacity, platforms, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info property, size_t size, void *value, size_t *used)
{
    cl_int code = REAL(clGetDeviceInfo)(device, property, size, value, used);
    cl_ulong *number = value;
    if (property == CL_DEVICE_TYPE)
        *number = option("gpu") ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    if ((property == CL_DEVICE_DOUBLE_FP_CONFIG && option("no-doubles")) ||
        (property == CL_DEVICE_SINGLE_FP_CONFIG && option("no-subnormals")))
        *number = 0;
    if (property == CL_DEVICE_SINGLE_FP_CONFIG && option("no-claim"))
        *number &= ~(cl_ulong)CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    if ((property == CL_DEVICE_GLOBAL_MEM_SIZE && option("little-memory")) ||
        (property == CL_DEVICE_MAX_MEM_ALLOC_SIZE && option("small-buffers")))
        *number = 1000000;
    return code;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                                     cl_int *code)
{
    const char *invalid[] = {"no program"};
    return REAL(clCreateProgramWithSource)(context, count, option("bad-compiler") ? invalid : texts, lengths, code);
}

// Fails unless the build asks for correct rounding exactly when the device claims it. Under "no-claim" the option is
// added back for the real library, so that PoCL can use its cached program.
cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      void (*notify)(cl_program, void *), void *context)
{
    static const char rounding[] = " -cl-fp32-correctly-rounded-divide-sqrt";
    cl_device_fp_config floats = 0;
    REAL(clGetDeviceInfo)(devices[0], CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats, &floats, NULL);
    bool claimed = floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    bool asked = strstr(options, rounding);
    if (asked != (claimed && !option("no-claim")))
        return CL_INVALID_BUILD_OPTIONS;
    char all[256];
    (void)snprintf(all, sizeof all, "%s%s", options, claimed && !asked ? rounding : "");
    return REAL(clBuildProgram)(program, count, devices, all, notify, context);
}

// Under "wrong-result" the dither is altered, so that the real kernels round a few flights the other way.
cl_int clSetKernelArg(cl_kernel kernel, cl_uint number, size_t size, const void *value)
{
    bp_gpu_params params;
    if (number == 0 && option("wrong-result")) {
        memcpy(&params, value, sizeof params);
        params.substep.dither += 0.01F;
        value = &params;
    }
    return REAL(clSetKernelArg)(kernel, number, size, value);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    bool refused = ++mock.buffers >= mock.refused_at && mock.refused_at;
    if (refused && !mock.lazy) {
        *code = mock.refusal;
        return NULL;
    }
    mock.live++;
    cl_mem buffer = REAL(clCreateBuffer)(context, flags, size, host, code);
    unallocated = refused ? buffer : NULL;
    return buffer;
}

cl_int clReleaseMemObject(cl_mem buffer)
{
    mock.live--;
    return REAL(clReleaseMemObject)(buffer);
}

#define EVENTS cl_uint count, const cl_event *events, cl_event *event

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                              const size_t *items, const size_t *group_size, EVENTS)
{
    mock.launches++;
    return COMMAND(clEnqueueNDRangeKernel, queue, kernel, axes, offset, items, group_size, count, events, event);
}

// Replaces the self-test's results with those of a device that is accurate to only 40 bits before it rounds.
static void make_inexact(float results[][2])
{
    const double nearly_one = 1 + 0x1p-40;
    for (int i = 0; i < BP_GPU_DIVISIONS; i++) {
        if (option("inexact-division"))
            results[i][0] = (float)(nearly_one * divisions[i].dividend / divisions[i].divisor);
        if (option("inexact-root"))
            results[i][1] = (float)(nearly_one * sqrt((double)divisions[i].radicand));
    }
}

// A read that fails leaves garbage in its destination. The self-test's results are recognised by their size.
cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool wait, size_t offset, size_t size, void *to,
                           EVENTS)
{
    mock.waits += wait;
    mock.bytes_read += size;
    memset(to, 0x55, size);
    cl_int code = COMMAND(clEnqueueReadBuffer, queue, buffer, wait, offset, size, to, count, events, event);
    if (size == BP_GPU_DIVISIONS * sizeof(float[2]))
        make_inexact(to);
    return code;
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool wait, size_t offset, size_t size,
                            const void *from, EVENTS)
{
    mock.waits += wait;
    if (size == sizeof divisions)
        memcpy(divisions, from, size);
    return COMMAND(clEnqueueWriteBuffer, queue, buffer, wait, offset, size, from, count, events, event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                           size_t size, EVENTS)
{
    return COMMAND(clEnqueueCopyBuffer, queue, from, to, from_offset, to_offset, size, count, events, event);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                           size_t offset, size_t size, EVENTS)
{
    if (buffer == unallocated)
        return mock.refusal;
    return COMMAND(clEnqueueFillBuffer, queue, buffer, pattern, pattern_size, offset, size, count, events, event);
}

cl_int clFinish(cl_command_queue queue)
{
    mock.waits++;
    cl_int code = REAL(clFinish)(queue);
    return is_lost() ? CL_OUT_OF_RESOURCES : code;
}

// Defines a function that only forwards its call.
#define FORWARD(type, name, parameters, arguments)                                                                     \
    type name parameters                                                                                               \
    {                                                                                                                  \
        return REAL(name) arguments; /* NOLINT(bugprone-macro-parentheses): the list has its own */                    \
    }

// clang-format off
FORWARD(cl_int, clGetDeviceIDs, (cl_platform_id a, cl_device_type b, cl_uint c, cl_device_id *d, cl_uint *e),
        (a, b, c, d, e))
FORWARD(cl_context, clCreateContext, (const cl_context_properties *a, cl_uint b, const cl_device_id *c,
        void (*d)(const char *, const void *, size_t, void *), void *e, cl_int *f), (a, b, c, d, e, f))
FORWARD(cl_int, clGetProgramBuildInfo, (cl_program a, cl_device_id b, cl_program_build_info c, size_t d, void *e,
        size_t *f), (a, b, c, d, e, f))
FORWARD(cl_command_queue, clCreateCommandQueue, (cl_context a, cl_device_id b, cl_command_queue_properties c,
        cl_int *d), (a, b, c, d))
FORWARD(cl_kernel, clCreateKernel, (cl_program a, const char *b, cl_int *c), (a, b, c))
FORWARD(cl_int, clReleaseProgram, (cl_program a), (a))
FORWARD(cl_int, clReleaseCommandQueue, (cl_command_queue a), (a))
FORWARD(cl_int, clReleaseKernel, (cl_kernel a), (a))
// clang-format on

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
