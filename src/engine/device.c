// Lists and checks OpenCL devices, and decides whether a world is stepped on one or on the host (the CPU). A world
// opens its device (world->gpu) in bp_world_set_device or, with the setting "auto", when a step first needs one. Each
// step then uses that device only if the world has enough balls.
#include "engine/device.h"

#include "engine/balls.h"
#include "engine/cpu/cpu.h"
#include "engine/gpu/gpu.h"
#include "engine/self_test.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// "auto" uses a GPU only for this many balls or more. With fewer, launching kernels and waiting for them takes longer
// than a whole substep on the CPU. The number is an estimate, not a measurement.
static const size_t AUTO_MIN_BALLS = 200000;

size_t bp_device_count(void)
{
    size_t count = 0;
    while (bp_gpu_get_info(count))
        count++;
    return count;
}

const char *bp_device_name(size_t number)
{
    const bp_device_info *info = bp_gpu_get_info(number);
    return info ? info->name : NULL;
}

// A device that has passed the self-test is not tested again in this process.
bp_status bp_device_check(size_t number)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool passed[BP_MAX_DEVICES];
    size_t count = bp_device_count();
    if (count == 0)
        return BP_ERROR_DEVICE; // looking for devices has set the message
    if (number >= count)
        return bp_error_set(BP_ERROR_DEVICE, "the last device is opencl:%zu", count - 1);
    pthread_mutex_lock(&lock);
    bp_status status = passed[number] ? BP_OK : bp_self_test_run(number);
    passed[number] = status == BP_OK;
    pthread_mutex_unlock(&lock);
    return status;
}

static bp_status open_device(bp_world *world, size_t number, struct bp_gpu **gpu)
{
    bp_status status = bp_device_check(number);
    if (status == BP_OK && (status = bp_gpu_create(gpu, &world->memory, number)) == BP_OK) {
        world->device.name = bp_device_name(number);
        return BP_OK;
    }
    if (!bp_device_name(number))
        return bp_error_set(status, "there is no device opencl:%zu: %s", number, bp_error_message());
    return bp_error_set(status, "opencl:%zu (%s) cannot be used: %s", number, bp_device_name(number),
                        bp_error_message());
}

// Opens the first GPU that can be used.
static bp_status open_gpu(bp_world *world, struct bp_gpu **gpu)
{
    size_t count = bp_device_count();
    bp_status status =
        count ? bp_error_set(BP_ERROR_DEVICE, "there is no GPU among OpenCL's devices, of which the first is %s",
                             bp_device_name(0))
              : bp_error_set(BP_ERROR_DEVICE, "there is no GPU to use: %s", bp_error_message());
    for (size_t number = 0; number < count && status != BP_OK; number++)
        if (bp_gpu_get_info(number)->is_gpu)
            status = open_device(world, number, gpu);
    return status;
}

// Fetches the balls from the device and switches to the host's back end. It fails if the device has been lost.
static bp_status use_host(bp_world *world)
{
    if (world->backend == world->host)
        return BP_OK;
    bp_status status = bp_balls_fetch_and_check(world);
    if (status != BP_OK)
        return status;
    bp_balls_changed(world, BP_CHANGED_ORDER); // the old back end is told first, and then the new one
    world->backend = world->host;
    bp_balls_changed(world, BP_CHANGED_ORDER);
    return BP_OK;
}

// Parses "opencl:N". Returns false for any other text. At most six digits are allowed, so that the string fits in
// world->device.setting.
static bool parse_number(const char *device, size_t *number)
{
    static const char prefix[] = "opencl:";
    if (strncmp(device, prefix, sizeof prefix - 1) != 0)
        return false;
    const char *digits = device + sizeof prefix - 1;
    size_t length = strspn(digits, "0123456789");
    *number = strtoul(digits, NULL, 10);
    return length > 0 && length < 7 && !digits[length];
}

const bp_device_info *bp_device_get_info(size_t number)
{
    return bp_gpu_get_info(number);
}

bool bp_device_has_simd(bp_simd simd)
{
    return bp_cpu_has_simd(simd);
}

bp_status bp_device_check_name(const char *device)
{
    size_t number = 0;
    if (!device)
        return bp_error_set(BP_ERROR_ARGUMENT, "the device is NULL");
    if (strcmp(device, "cpu") != 0 && strcmp(device, "gpu") != 0 && strcmp(device, "auto") != 0 &&
        !parse_number(device, &number))
        return bp_error_set(BP_ERROR_ARGUMENT, "device '%s' must be cpu, gpu, auto or opencl:N", device);
    return BP_OK;
}

bp_status bp_world_set_device(bp_world *world, const char *device)
{
    if (!world)
        return bp_error_set(BP_ERROR_ARGUMENT, "the world is NULL");
    bp_status status = bp_device_check_name(device);
    if (status != BP_OK || (status = use_host(world)) != BP_OK)
        return status;
    struct bp_gpu *gpu = NULL;
    size_t number = 0;
    if (parse_number(device, &number))
        status = open_device(world, number, &gpu);
    else if (strcmp(device, "gpu") == 0)
        status = open_gpu(world, &gpu);
    if (status != BP_OK)
        return status;
    bp_gpu_destroy(world->gpu);
    world->gpu = gpu;
    world->device.automatic = world->device.search_pending = strcmp(device, "auto") == 0;
    memmove(world->device.setting, device, strlen(device) + 1);
    return BP_OK;
}

const char *bp_world_get_device(const bp_world *world)
{
    return world && world->device.setting[0] ? world->device.setting : "cpu";
}

static bool should_use_device(const bp_world *world)
{
    if (!world->device.automatic)
        return world->store.count > BP_FEW_BALLS;
    return world->store.count >= AUTO_MIN_BALLS && !world->comm && world->broadphase != BP_BROADPHASE_ALL_PAIRS;
}

const char *bp_world_device_name(const bp_world *world)
{
    return world && world->gpu && should_use_device(world) ? world->device.name : "cpu";
}

bp_status bp_device_prepare(bp_world *world)
{
    bp_status status = bp_balls_check_device(world);
    if (status != BP_OK)
        return status;
    if (world->gpu && world->comm && !world->device.automatic)
        return bp_error_set(BP_ERROR_DEVICE, "a world that ranks share is stepped on CPUs only");
    if (world->device.search_pending && should_use_device(world)) {
        world->device.search_pending = false;
        open_gpu(world, &world->gpu); // finding none is no error: "auto" then stays on the host
    }
    if (world->gpu && should_use_device(world)) {
        world->backend = &bp_gpu_backend;
        if ((status = world->backend->prepare(world)) != BP_ERROR_DEVICE || !world->device.automatic)
            return status;
        // The GPU could not take the balls, so the store is still current, and "auto" falls back to the host.
        world->backend = world->host;
        bp_balls_changed(world, BP_CHANGED_ORDER);
        bp_gpu_destroy(world->gpu);
        world->gpu = NULL;
    }
    status = use_host(world);
    return status == BP_OK ? world->backend->prepare(world) : status;
}
