#include "engine/device.h"

#include "engine/balls.h"
#include "engine/cpu/cpu.h"
#include "engine/devices.h"
#include "engine/gpu/gpu.h"
#include "engine/rules/look_ahead.h"
#include "engine/self_test.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// Below this, launches and the wait take longer than a CPU's whole substep. It is reckoned, not measured.
static const size_t AUTO_BALLS = 200000;

size_t bp_device_count(void)
{
    size_t count = 0;
    while (bp_gpu_device(count))
        count++;
    return count;
}

const char *bp_device_name(size_t number)
{
    const bp_device_facts *facts = bp_gpu_device(number);
    return facts ? facts->name : NULL;
}

static bp_status try_device(size_t number)
{
    bp_world *worlds[2] = {NULL, NULL};
    bp_status status = bp_self_test_create(&worlds[0]);
    if (status == BP_OK && (status = bp_self_test_create(&worlds[1])) == BP_OK &&
        (status = bp_gpu_create(&worlds[1]->gpu, &worlds[1]->memory, number)) == BP_OK)
        status = bp_self_test_compare(worlds[0], worlds[1]);
    bp_world_destroy(worlds[0]);
    bp_world_destroy(worlds[1]);
    return status;
}

bp_status bp_device_check(size_t number)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool trusted[BP_MAX_DEVICES];
    size_t count = bp_device_count();
    if (count == 0)
        return BP_ERROR_DEVICE;
    if (number >= count)
        return bp_error_set(BP_ERROR_DEVICE, "the last device is opencl:%zu", count - 1);
    pthread_mutex_lock(&lock);
    bp_status status = trusted[number] ? BP_OK : try_device(number);
    trusted[number] = status == BP_OK;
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

// The first that can be used.
static bp_status open_gpu(bp_world *world, struct bp_gpu **gpu)
{
    size_t count = bp_device_count();
    bp_status status =
        count ? bp_error_set(BP_ERROR_DEVICE, "there is no GPU among OpenCL's devices, of which the first is %s",
                             bp_device_name(0))
              : bp_error_set(BP_ERROR_DEVICE, "there is no GPU to use: %s", bp_error_message());
    for (size_t number = 0; number < count && status != BP_OK; number++)
        if (bp_gpu_device(number)->is_gpu)
            status = open_device(world, number, gpu);
    return status;
}

// Brings the balls home, unless they turn out to be lost.
static bp_status use_host(bp_world *world)
{
    if (world->backend == world->host)
        return BP_OK;
    bp_status status = bp_balls_open(world);
    if (status != BP_OK)
        return status;
    bp_balls_changed(world, BP_CHANGED_ORDER); // for each of the two back ends
    world->backend = world->host;
    bp_balls_changed(world, BP_CHANGED_ORDER);
    return BP_OK;
}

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

const bp_device_facts *bp_devices_get(size_t number)
{
    return bp_gpu_device(number);
}

bool bp_devices_have_simd(bp_simd simd)
{
    return bp_kernels_for(simd) != NULL;
}

bp_status bp_devices_check_name(const char *device)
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
    bp_status status = bp_devices_check_name(device);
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
    world->device.automatic = world->device.seeking = strcmp(device, "auto") == 0;
    memmove(world->device.word, device, strlen(device) + 1);
    return BP_OK;
}

const char *bp_world_get_device(const bp_world *world)
{
    return world && world->device.word[0] ? world->device.word : "cpu";
}

static bool suits_device(const bp_world *world)
{
    if (!world->device.automatic)
        return world->store.count > BP_FEW_BALLS;
    return world->store.count >= AUTO_BALLS && !world->comm && world->broadphase != BP_BROADPHASE_ALL_PAIRS;
}

const char *bp_world_device_name(const bp_world *world)
{
    return world && world->gpu && suits_device(world) ? world->device.name : "cpu";
}

bp_status bp_device_prepare(bp_world *world)
{
    bp_status status = bp_balls_report(world);
    if (status != BP_OK)
        return status;
    if (world->gpu && world->comm && !world->device.automatic)
        return bp_error_set(BP_ERROR_DEVICE, "a world that ranks share is stepped on CPUs only");
    if (world->device.seeking && suits_device(world)) {
        world->device.seeking = false;
        open_gpu(world, &world->gpu);
    }
    if (world->gpu && suits_device(world)) {
        world->backend = &bp_gpu_backend;
        if ((status = world->backend->prepare(world)) != BP_ERROR_DEVICE || !world->device.automatic)
            return status;
        world->backend = world->host; // it never had the balls, and "auto" asks for no device that cannot take them
        bp_balls_changed(world, BP_CHANGED_ORDER);
        bp_gpu_destroy(world->gpu);
        world->gpu = NULL;
    }
    status = use_host(world);
    return status == BP_OK ? world->backend->prepare(world) : status;
}
