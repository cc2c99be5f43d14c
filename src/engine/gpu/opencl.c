#include "engine/gpu/opencl.h"

#include "base/error.h"
#include "base/platform.h"
#include "engine/gpu/layout.h"
#include "engine/state/limits.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16 };

extern const char bp_gpu_program_text[]; // kernels/program.cl and all that it includes

static bp_opencl cl;
static bp_opencl_device devices[BP_MAX_DEVICES];
static size_t device_count;
static char why_none[512];

static bool load(void)
{
    char why[256] = "";
    void *library = bp_platform_load_opencl(why, sizeof why);
    bool whole = library;
#define LOAD(name)                                                                                                     \
    whole = whole && (*(void **)&cl.name = bp_platform_find_function(library, "cl" #name, why, sizeof why));
    BP_OPENCL_CALLS(LOAD)
    if (!whole)
        (void)snprintf(why_none, sizeof why_none, "OpenCL 1.2 is not installed (%s)", why);
    return whole;
}

// Leaves `value` alone if the device will not say.
#define ASK(device, what, value) cl.GetDeviceInfo((device)->id, what, sizeof(value), &(value), NULL)

static void add_device(cl_platform_id platform, cl_device_id id)
{
    bp_opencl_device *device = &devices[device_count++];
    *device = (bp_opencl_device){.facts.name = "an unnamed device", .cl = &cl, .platform = platform, .id = id};
    cl_device_type type = 0;
    ASK(device, CL_DEVICE_NAME, device->facts.name);
    ASK(device, CL_DEVICE_TYPE, type);
    ASK(device, CL_DEVICE_GLOBAL_MEM_SIZE, device->facts.memory);
    ASK(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->largest_buffer);
    ASK(device, CL_DEVICE_MAX_COMPUTE_UNITS, device->units);
    device->facts.is_gpu = type & CL_DEVICE_TYPE_GPU;
}

static void list_devices(void)
{
    if (!load())
        return;
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    if (cl.GetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    for (cl_uint platform = 0; platform < platform_count && platform < MOST_PLATFORMS; platform++) {
        cl_device_id ids[BP_MAX_DEVICES];
        cl_uint count = 0;
        if (cl.GetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, BP_MAX_DEVICES, ids, &count) == CL_SUCCESS)
            for (cl_uint i = 0; i < count && device_count < BP_MAX_DEVICES; i++)
                add_device(platforms[platform], ids[i]);
    }
    (void)snprintf(why_none, sizeof why_none, "%s",
                   platform_count ? "OpenCL's drivers find no device"
                                  : "OpenCL has no driver: a GPU's must be named in a file in /etc/OpenCL/vendors");
}

bp_opencl_device *bp_opencl_find(size_t number)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_devices);
    if (device_count == 0)
        bp_error_set(BP_ERROR_DEVICE, "%s", why_none);
    return number < device_count ? &devices[number] : NULL;
}

// NULL if it lacks nothing.
static const char *lack_of(const bp_opencl_device *device)
{
    cl_device_fp_config doubles = 0;
    cl_device_fp_config floats = 0;
    cl_uint address_bits = 0;
    size_t width = 0;
    ASK(device, CL_DEVICE_DOUBLE_FP_CONFIG, doubles);
    ASK(device, CL_DEVICE_SINGLE_FP_CONFIG, floats);
    ASK(device, CL_DEVICE_ADDRESS_BITS, address_bits);
    ASK(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, width);
    if (!doubles)
        return "double precision";
    if (!(floats & CL_FP_DENORM))
        return "subnormal floats";
    if (address_bits != 8 * sizeof(void *))
        return "pointers as wide as the host's";
    return width < BP_GPU_WIDTH ? "work groups of 256" : NULL;
}

// Correctly rounded division may be asked only of a device that claims it. Others may have it all the same, as Intel's
// CPU runtime does, so the self-test decides.
static const char *options_for(const bp_opencl_device *device)
{
    cl_device_fp_config floats = 0;
    ASK(device, CL_DEVICE_SINGLE_FP_CONFIG, floats);
    return floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                                                        : "-cl-std=CL1.2 -w";
}

static bp_status refuse_build(const bp_opencl_device *device, cl_int code)
{
    size_t size = 0;
    cl.GetProgramBuildInfo(device->program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        cl.GetProgramBuildInfo(device->program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    bp_error_set(BP_ERROR_DEVICE, "its compiler refuses the kernels (OpenCL error %d): %s", code, log ? log : "");
    free(log);
    return BP_ERROR_DEVICE;
}

static bp_status build(bp_opencl_device *device)
{
    const char *lack = lack_of(device);
    if (lack)
        return bp_error_set(BP_ERROR_DEVICE, "it has no %s", lack);
    cl_int code = CL_SUCCESS;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)device->platform, 0};
    if (!device->context)
        device->context = cl.CreateContext(properties, 1, &device->id, NULL, NULL, &code);
    const char *text = bp_gpu_program_text;
    if (device->context)
        device->program = cl.CreateProgramWithSource(device->context, 1, &text, NULL, &code);
    if (!device->program)
        return bp_error_set(BP_ERROR_DEVICE, "its driver will not open it (OpenCL error %d)", code);
    code = cl.BuildProgram(device->program, 1, &device->id, options_for(device), NULL, NULL);
    if (code == CL_SUCCESS)
        return BP_OK;
    refuse_build(device, code);
    cl.ReleaseProgram(device->program);
    device->program = NULL;
    return BP_ERROR_DEVICE;
}

bp_status bp_opencl_open(bp_opencl_device *device)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    bp_status status = device->program ? BP_OK : build(device);
    pthread_mutex_unlock(&lock);
    return status;
}
