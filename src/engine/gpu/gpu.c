// The GPU back end's table of functions, and the movement of balls between the host and the OpenCL device.
//
// The balls are uploaded before the first step and after every edit, and then stay on the device. They are read back
// into the store (the host's copy) only when a caller reads or edits them. Reductions such as the energy, grids of
// averages and lists of visible balls are computed on the device, so they need no read-back of the balls.
//
// While the device steps, the store keeps the last state that it had, and a bp_gpu_rollback keeps the time, totals,
// walls and settings that go with that state. If any OpenCL command fails, the device is assumed to be lost, and the
// world rolls back to that state: the world is then older, but consistent. The next call that returns a status reports
// the loss.
#include "engine/gpu/gpu.h"

#include "engine/gpu/state.h"
#include "engine/walls/walls.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

const bp_device_info *bp_gpu_get_info(size_t number)
{
    const bp_opencl_device *device = bp_opencl_find(number);
    return device ? &device->info : NULL;
}

bp_status bp_gpu_create(bp_gpu **gpu, bp_memory *memory, size_t number)
{
    *gpu = NULL;
    bp_opencl_device *device = bp_opencl_find(number);
    bp_status status = bp_opencl_open(device);
    if (status != BP_OK)
        return status;
    bp_gpu *created = bp_memory_allocate(memory, sizeof *created);
    if (!created)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while opening a device");
    created->memory = memory;
    pthread_mutex_init(&created->lock, NULL);
    if ((status = bp_gpu_queue_create(&created->queue, device)) == BP_OK)
        *gpu = created;
    else
        bp_gpu_destroy(created);
    return status;
}

void bp_gpu_destroy(bp_gpu *gpu)
{
    if (!gpu)
        return;
    bp_gpu_queue_destroy(&gpu->queue);
    pthread_mutex_destroy(&gpu->lock);
    bp_memory_free(gpu->memory, gpu->staging);
    bp_walls_free_snapshot(gpu->memory, &gpu->rollback.walls);
    bp_memory_free(gpu->memory, gpu);
}

// Returns false if the host's memory runs out.
static bool save_rollback(bp_world *world, bp_gpu_rollback *saved)
{
    *saved = (bp_gpu_rollback){.count = world->store.count,
                               .radii = world->radii,
                               .physics = world->physics,
                               .history = world->history,
                               .walls = saved->walls,
                               .control = world->control,
                               .substep_report = world->substep_report,
                               .trace = world->trace};
    memcpy(saved->audit, world->audit, sizeof saved->audit);
    return bp_walls_take_snapshot(world, &saved->walls);
}

static void roll_back(bp_world *world, const bp_gpu_rollback *saved)
{
    world->store.count = saved->count;
    world->radii = saved->radii;
    world->physics = saved->physics;
    world->history = saved->history;
    world->control = saved->control;
    world->substep_report = saved->substep_report;
    world->trace = saved->trace;
    world->collisions.count = 0;
    bp_walls_restore_snapshot(world, &saved->walls);
    memcpy(world->audit, saved->audit, sizeof world->audit);
}

// Returns whether the device has been lost, and if so rolls the world back and frees the device's buffers. Call it
// after waiting for the queue. Casting away const is safe, because every world is allocated by bp_world_create.
static bool handle_loss(const bp_world *world)
{
    bp_gpu *gpu = world->gpu;
    if (!gpu->queue.error)
        return false;
    gpu->unreported_error = gpu->queue.error;
    gpu->rolled_back = gpu->store_stale;
    if (gpu->store_stale)
        roll_back((bp_world *)world, &gpu->rollback);
    gpu->uploaded = gpu->store_stale = false;
    bp_gpu_queue_reset(&gpu->queue);
    return true;
}

// Returns BP_ERROR_DEVICE once for each loss, and otherwise BP_OK.
static bp_status take_error(const bp_world *world)
{
    bp_gpu *gpu = world->gpu;
    pthread_mutex_lock(&gpu->lock);
    cl_int error = gpu->unreported_error;
    gpu->unreported_error = CL_SUCCESS;
    // A step that was under way at the loss has since written to world->history, so the world is rolled back again.
    if (error && gpu->rolled_back)
        roll_back((bp_world *)world, &gpu->rollback);
    pthread_mutex_unlock(&gpu->lock);
    if (!error)
        return BP_OK;
    return bp_error_set(BP_ERROR_DEVICE, "%s was lost (OpenCL error %d), and the world is %s step %" PRIu64,
                        gpu->queue.device->info.name, error, gpu->rolled_back ? "back at" : "still at",
                        world->history.totals[BP_TOTAL_STEPS]);
}

// Returns false if the host's memory runs out. The staging buffer is reserved with the upload, so that a read-back can
// never fail for lack of memory.
static bool reserve_staging(bp_gpu *gpu, size_t words)
{
    if (words <= gpu->staging_words)
        return true;
    bp_memory_free(gpu->memory, gpu->staging);
    words += words / 16;
    gpu->staging = bp_memory_allocate(gpu->memory, words * sizeof *gpu->staging);
    gpu->staging_words = gpu->staging ? words : 0;
    return gpu->staging;
}

// Copies the store's columns (state/columns.h) to the device, and reserves the buffers that a step needs. A column
// whose mask is 0 has one value for all balls.
static bp_status upload(bp_world *world)
{
    bp_gpu *gpu = world->gpu;
    bp_gpu_queue *queue = &gpu->queue;
    const bp_store *store = &world->store;
    size_t varying_words = 0;
    gpu->walls_version = 0;
    queue->params = (bp_gpu_params){.ball_count = (uint32_t)store->count};
    for (int id = 0; id < BP_COLUMN_COUNT; id++) {
        const bp_column *column = &store->columns[id];
        size_t bytes = (column->mask ? store->count : 1) * sizeof(bp_word);
        if (!bp_gpu_queue_reserve(queue, &queue->columns[id].current, bytes))
            return BP_ERROR_DEVICE;
        bp_gpu_queue_write(queue, &queue->columns[id].current, 0, column->values, bytes);
        queue->params.varying |= (uint32_t)(column->mask != 0) << id;
        varying_words += column->mask ? store->count : 0;
    }
    if (!reserve_staging(gpu, varying_words))
        return BP_ERROR_MEMORY;
    return bp_gpu_sort_plan(world) && bp_gpu_substep_reserve(gpu) ? BP_OK : BP_ERROR_DEVICE;
}

static bp_status prepare(bp_world *world)
{
    bp_gpu *gpu = world->gpu;
    if (!gpu->store_stale && !save_rollback(world, &gpu->rollback))
        return BP_ERROR_MEMORY;
    if (gpu->uploaded)
        return BP_OK;
    bp_status status = upload(world);
    if (handle_loss(world))
        return take_error(world);
    gpu->uploaded = status == BP_OK;
    if (!gpu->uploaded)
        bp_gpu_queue_reset(&gpu->queue);
    return status;
}

// If the device is lost, the error message is set later, when the step ends and calls take_error.
static bp_status substep(bp_world *world, double flight)
{
    if (world->gpu->unreported_error) // The device was lost in a reduction between two substeps.
        return BP_ERROR_DEVICE;
    world->gpu->store_stale = true;
    bp_id_index_invalidate(&world->index);
    bool fitted = bp_gpu_substep(world, flight);
    return handle_loss(world) || !fitted ? BP_ERROR_DEVICE : BP_OK;
}

// The search changes only the order of the balls on the device. No result depends on that, so the store stays valid.
static bp_status find_overlaps(bp_world *world)
{
    bool fitted = bp_gpu_substep_find_overlaps(world);
    if (handle_loss(world))
        return take_error(world);
    return fitted ? BP_OK : BP_ERROR_DEVICE;
}

// Removes the balls that have used up their lifespan, by sorting them to the end and shortening the count. Returns
// false if the caller must remove them from the store instead.
static bool remove_expired(bp_world *world, size_t expired)
{
    bp_gpu *gpu = world->gpu;
    bp_gpu_params *params = &gpu->queue.params;
    if (!gpu->store_stale || expired == params->ball_count)
        return false;
    params->lifespan = world->physics.lifespan;
    bp_gpu_sort(gpu);
    params->lifespan = 0;
    params->ball_count -= (uint32_t)expired;
    return true;
}

// Reads the balls back if the store is stale. The first pass reads every varying column into the staging buffer. The
// second copies them into the store, and is skipped if the first has lost the device.
static void fetch(const bp_world *world)
{
    bp_gpu *gpu = world->gpu;
    const bp_store *store = &world->store;
    pthread_mutex_lock(&gpu->lock);
    size_t bytes = store->count * sizeof(bp_word);
    for (int pass = 0; pass < 2 && gpu->store_stale; pass++) {
        bp_word *words = gpu->staging;
        for (int id = 0; id < BP_COLUMN_COUNT; id++) {
            if (!store->columns[id].mask)
                continue;
            if (pass == 0)
                bp_gpu_queue_read(&gpu->queue, &gpu->queue.columns[id].current, words, bytes);
            else
                memcpy(store->columns[id].values, words, bytes);
            words += store->count;
        }
        handle_loss(world);
    }
    gpu->store_stale = false;
    pthread_mutex_unlock(&gpu->lock);
}

// Runs a kernel of kernels/measure.cl: uploads its input, zeroes its output, launches it and reads the output back.
// Returns false if the device does not have the balls, has too little memory, or is lost. The store is then up to date,
// so that the caller can measure on the host instead.
static bool measure(const bp_world *world, bp_gpu_kernel kernel, const void *input, size_t input_bytes, void *output,
                    size_t output_bytes)
{
    bp_gpu *gpu = world->gpu;
    bp_gpu_queue *queue = &gpu->queue;
    pthread_mutex_lock(&gpu->lock);
    bool measured = gpu->uploaded && bp_gpu_queue_reserve(queue, &queue->input, input_bytes) &&
                    bp_gpu_queue_reserve(queue, &queue->output, output_bytes);
    if (measured) {
        bp_gpu_queue_write(queue, &queue->input, 0, input, input_bytes);
        bp_gpu_queue_fill(queue, &queue->output, 0, output_bytes, 0);
        bp_gpu_queue_launch(queue, kernel, bp_gpu_queue_groups(queue, world->store.count));
        bp_gpu_queue_read(queue, &queue->output, output, output_bytes);
        measured = !handle_loss(world);
    }
    pthread_mutex_unlock(&gpu->lock);
    if (!measured)
        fetch(world);
    return measured;
}

static void reduce(const bp_world *world, const bp_reduction *reduction, bp_accumulator *accumulator)
{
    bp_gpu_accumulator result;
    if (!measure(world, BP_KERNEL_reduce, reduction, sizeof *reduction, &result, sizeof result)) {
        world->host->reduce(world, reduction, accumulator);
        return;
    }
    for (int term = 0; term < BP_TERM_SUMS; term++)
        bp_gpu_add_sum(&accumulator->sums[term], &result.sums[term]);
    for (int term = 0; term < BP_TERM_MAXIMA; term++)
        if (result.maxima[term])
            accumulator->maxima[term] = (bp_word){bp_gpu_decode_float(result.maxima[term])}.real;
    accumulator->integer_sum = (uint64_t)bp_gpu_to_int64(result.integer_sum);
    for (int bin = 0; bin < reduction->bins; bin++)
        accumulator->histogram[bin] = result.histogram[bin];
}

static bp_status bin(bp_world *world, const bp_binning *binning, void *cells)
{
    bp_gpu_bin_input input = {*binning, bp_bins_make_grid(&world->box, binning)};
    bool measured = measure(world, BP_KERNEL_bin, &input, sizeof input, cells, bp_bins_bytes(binning));
    bp_status status = take_error(world);
    return measured || status != BP_OK ? status : world->host->bin(world, binning, cells);
}

// One launch counts the balls that pass the filter and a second lists them, so that only the list is read back. Returns
// false if the caller must search the store instead.
static bool gather(bp_world *world, const bp_gather_filter *filter, bp_coloured_body *balls, size_t capacity,
                   size_t *found)
{
    bp_gpu_gather_input input = {.filter = *filter, .box = world->box};
    uint32_t count = 0;
    bool measured = measure(world, BP_KERNEL_gather, &input, sizeof input, &count, sizeof count);
    *found = input.capacity = count;
    if (measured && count > 0 && count <= capacity)
        measured = measure(world, BP_KERNEL_gather, &input, sizeof input, balls, count * sizeof *balls);
    return measured;
}

bp_status bp_gpu_divide(const bp_world *world, const bp_gpu_division *divisions, bp_word results[][2])
{
    if (measure(world, BP_KERNEL_divide, divisions, BP_GPU_DIVISIONS * sizeof *divisions, results,
                BP_GPU_DIVISIONS * sizeof *results))
        return BP_OK;
    take_error(world); // This sets the message for a loss. A lack of memory has already set its own.
    return BP_ERROR_DEVICE;
}

// After an edit of the store, the next step uploads the balls again. substep.c notices changed walls by itself.
static void invalidate(bp_world *world, bp_change change)
{
    if (change == BP_CHANGED_WALLS)
        return;
    assert(!world->gpu->store_stale);
    world->gpu->uploaded = false;
}

static void describe(const bp_world *world, bp_work_stats *work)
{
    bp_gpu *gpu = world->gpu;
    pthread_mutex_lock(&gpu->lock);
    work->threads = 1;
    work->simd = BP_SIMD_SCALAR;
    work->broadphase = gpu->hashed ? BP_BROADPHASE_HASH : BP_BROADPHASE_GRID;
    work->levels = (int)gpu->queue.params.level_count;
    work->sorts = gpu->sorts;
    work->allocations += gpu->queue.allocations;
    work->device_bytes = gpu->queue.peak_bytes;
    pthread_mutex_unlock(&gpu->lock);
}

const bp_backend bp_gpu_backend = {.prepare = prepare,
                                   .substep = substep,
                                   .find_overlaps = find_overlaps,
                                   .remove_expired = remove_expired,
                                   .reduce = reduce,
                                   .bin = bin,
                                   .gather = gather,
                                   .fetch = fetch,
                                   .take_error = take_error,
                                   .invalidate = invalidate,
                                   .describe = describe};
