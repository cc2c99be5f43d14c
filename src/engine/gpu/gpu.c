// Where the balls are. They go to the device before a step, and come back only when someone reads or edits them. In
// between, the store keeps the last state that it had, and `past` the history of that state. If the device fails, the
// world goes back to both, and so is whole, though older. The next call that has a status reports it.
#include "engine/gpu/gpu.h"

#include "engine/gpu/sort.h"
#include "engine/gpu/substep.h"
#include "engine/walls/walls.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

const bp_device_facts *bp_gpu_device(size_t number)
{
    const bp_opencl_device *device = bp_opencl_find(number);
    return device ? &device->facts : NULL;
}

bp_status bp_gpu_create(bp_gpu **gpu, bp_memory *memory, size_t number)
{
    *gpu = NULL;
    bp_opencl_device *device = bp_opencl_find(number);
    bp_status status = bp_opencl_open(device);
    if (status != BP_OK)
        return status;
    bp_gpu *made = bp_memory_allocate(memory, sizeof *made);
    if (!made)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while opening a device");
    made->memory = memory;
    pthread_mutex_init(&made->lock, NULL);
    if ((status = bp_queue_create(&made->queue, device)) == BP_OK)
        *gpu = made;
    else
        bp_gpu_destroy(made);
    return status;
}

void bp_gpu_destroy(bp_gpu *gpu)
{
    if (!gpu)
        return;
    bp_queue_destroy(&gpu->queue);
    pthread_mutex_destroy(&gpu->lock);
    bp_memory_free(gpu->memory, gpu->inbox);
    bp_walls_discard(gpu->memory, &gpu->past.walls);
    bp_memory_free(gpu->memory, gpu);
}

static bool remember(bp_world *world, bp_gpu_past *past)
{
    *past = (bp_gpu_past){.count = world->store.count,
                          .radii = world->radii,
                          .physics = world->physics,
                          .history = world->history,
                          .walls = past->walls,
                          .control = world->control,
                          .substep_report = world->substep_report,
                          .trace = world->trace};
    memcpy(past->audit, world->audit, sizeof past->audit);
    return bp_walls_remember(world, &past->walls);
}

static void turn_back(bp_world *world, const bp_gpu_past *past)
{
    world->store.count = past->count;
    world->radii = past->radii;
    world->physics = past->physics;
    world->history = past->history;
    world->control = past->control;
    world->substep_report = past->substep_report;
    world->trace = past->trace;
    world->collisions.count = 0;
    bp_walls_turn_back(world, &past->walls);
    memcpy(world->audit, past->audit, sizeof world->audit);
}

// After a wait. A failure changes even a const world, which was made by bp_world_create and so is no const object.
static bool has_failed(const bp_world *world)
{
    bp_gpu *gpu = world->gpu;
    if (!gpu->queue.error)
        return false;
    gpu->failure = gpu->queue.error;
    gpu->turned_back = gpu->ahead;
    if (gpu->ahead)
        turn_back((bp_world *)world, &gpu->past);
    gpu->loaded = gpu->ahead = false;
    bp_queue_reset(&gpu->queue);
    return true;
}

static bp_status report(const bp_world *world)
{
    bp_gpu *gpu = world->gpu;
    pthread_mutex_lock(&gpu->lock);
    cl_int failure = gpu->failure;
    gpu->failure = CL_SUCCESS;
    if (failure && gpu->turned_back)
        turn_back((bp_world *)world, &gpu->past); // again, since a step that was under way has written to the history
    pthread_mutex_unlock(&gpu->lock);
    if (!failure)
        return BP_OK;
    return bp_error_set(BP_ERROR_DEVICE, "%s was lost (OpenCL error %d), and the world is %s step %" PRIu64,
                        gpu->queue.device->facts.name, failure, gpu->turned_back ? "back at" : "still at",
                        world->history.totals[BP_TOTAL_STEPS]);
}

// Before the balls leave, so that they can always come back.
static bool make_inbox(bp_gpu *gpu, size_t words)
{
    if (words <= gpu->inbox_words)
        return true;
    bp_memory_free(gpu->memory, gpu->inbox);
    words += words / 16;
    gpu->inbox = bp_memory_allocate(gpu->memory, words * sizeof *gpu->inbox);
    gpu->inbox_words = gpu->inbox ? words : 0;
    return gpu->inbox;
}

static bp_status upload(bp_world *world)
{
    bp_gpu *gpu = world->gpu;
    bp_gpu_queue *queue = &gpu->queue;
    const bp_store *store = &world->store;
    size_t words = 0;
    gpu->edition = 0;
    queue->frame = (bp_gpu_frame){.count = (uint32_t)store->count};
    for (int field = 0; field < BP_COLUMN_COUNT; field++) {
        const bp_column *column = &store->columns[field];
        size_t bytes = (column->mask ? store->count : 1) * sizeof(bp_word);
        bp_status status = bp_queue_reserve(queue, &queue->columns[field].now, bytes);
        if (status != BP_OK)
            return status;
        bp_queue_write(queue, &queue->columns[field].now, 0, column->values, bytes);
        queue->frame.varying |= (uint32_t)(column->mask != 0) << field;
        words += column->mask ? store->count : 0;
    }
    if (!make_inbox(gpu, words))
        return BP_ERROR_MEMORY;
    bp_status status = bp_gpu_sort_plan(world);
    return status == BP_OK ? bp_gpu_substep_plan(world) : status;
}

static bp_status prepare(bp_world *world)
{
    bp_gpu *gpu = world->gpu;
    if (!gpu->ahead && !remember(world, &gpu->past))
        return BP_ERROR_MEMORY;
    if (gpu->loaded)
        return BP_OK;
    bp_status status = upload(world);
    if (has_failed(world))
        return report(world);
    gpu->loaded = status == BP_OK;
    if (!gpu->loaded)
        bp_queue_reset(&gpu->queue);
    return status;
}

static bp_status substep(bp_world *world, double flight)
{
    if (world->gpu->failure) // met by a sum between two substeps
        return BP_ERROR_DEVICE;
    world->gpu->ahead = true;
    bp_id_index_forget(&world->index);
    bp_status status = bp_gpu_substep(world, flight);
    return has_failed(world) ? BP_ERROR_DEVICE : status;
}

// It changes only the device's order of the balls, which the store need not share.
static bp_status survey(bp_world *world)
{
    bp_status status = bp_gpu_substep_survey(world);
    return has_failed(world) ? report(world) : status;
}

static bool retire(bp_world *world, size_t expired)
{
    bp_gpu *gpu = world->gpu;
    bp_gpu_frame *frame = &gpu->queue.frame;
    if (!gpu->ahead || expired == frame->count)
        return false;
    frame->lifespan = world->physics.lifespan;
    bp_gpu_sort(gpu);
    frame->lifespan = 0;
    frame->count -= (uint32_t)expired;
    return true;
}

static void fetch(const bp_world *world)
{
    bp_gpu *gpu = world->gpu;
    const bp_store *store = &world->store;
    pthread_mutex_lock(&gpu->lock);
    size_t bytes = store->count * sizeof(bp_word);
    for (int pass = 0; pass < 2 && gpu->ahead; pass++) {
        bp_word *words = gpu->inbox;
        for (int field = 0; field < BP_COLUMN_COUNT; field++) {
            if (!store->columns[field].mask)
                continue;
            if (pass == 0)
                bp_queue_read(&gpu->queue, &gpu->queue.columns[field].now, words, bytes);
            else
                memcpy(store->columns[field].values, words, bytes);
            words += store->count;
        }
        has_failed(world);
    }
    gpu->ahead = false;
    pthread_mutex_unlock(&gpu->lock);
}

// Runs a kernel over the balls, with `question` in the buffer of that name, and brings back what it left in `answer`,
// which starts as zeros. If it returns false the store is up to date instead, and the caller should ask the host.
static bool ask(const bp_world *world, bp_gpu_kernel kernel, const void *question, size_t question_bytes, void *answer,
                size_t answer_bytes)
{
    bp_gpu *gpu = world->gpu;
    bp_gpu_queue *queue = &gpu->queue;
    pthread_mutex_lock(&gpu->lock);
    bool asked = gpu->loaded && bp_queue_reserve(queue, &queue->question, question_bytes) == BP_OK &&
                 bp_queue_reserve(queue, &queue->answer, answer_bytes) == BP_OK;
    if (asked) {
        bp_queue_write(queue, &queue->question, 0, question, question_bytes);
        bp_queue_fill(queue, &queue->answer, 0, answer_bytes, 0);
        bp_queue_launch(queue, kernel, bp_queue_groups(queue, world->store.count));
        bp_queue_read(queue, &queue->answer, answer, answer_bytes);
        asked = !has_failed(world);
    }
    pthread_mutex_unlock(&gpu->lock);
    if (!asked)
        fetch(world);
    return asked;
}

static void sum(const bp_world *world, const bp_reduction *question, bp_totals *totals)
{
    bp_gpu_totals found;
    if (!ask(world, BP_KERNEL_add_terms, question, sizeof *question, &found, sizeof found)) {
        world->host->sum(world, question, totals);
        return;
    }
    for (int term = 0; term < BP_TERM_SUMS; term++)
        bp_gpu_add_sum(&totals->sums[term], &found.sums[term]);
    for (int top = 0; top < BP_TERM_MAXIMA; top++)
        if (found.maxima[top])
            totals->maxima[top] = (bp_word){bp_gpu_unrank(found.maxima[top])}.real;
    totals->whole = (uint64_t)bp_gpu_join(found.whole);
    for (int bin = 0; bin < question->bins; bin++)
        totals->histogram[bin] = found.histogram[bin];
}

static bp_status bin(bp_world *world, const bp_binning *binning, void *cells)
{
    bp_gpu_binning question = {*binning, bp_bins_frame_of(&world->box, binning)};
    return ask(world, BP_KERNEL_bin, &question, sizeof question, cells, bp_bins_bytes(binning))
               ? report(world)
               : world->host->bin(world, binning, cells);
}

// It counts them first, so that no more comes back than was found.
static bp_status gather(bp_world *world, const bp_gather_filter *wanted, bp_coloured_body *balls, size_t capacity,
                        size_t *found)
{
    bp_gpu_gather_filter question = {.wanted = *wanted, .box = world->box};
    uint32_t count = 0;
    bool asked = ask(world, BP_KERNEL_gather, &question, sizeof question, &count, sizeof count);
    *found = question.room = count;
    if (asked && count > 0 && count <= capacity)
        asked = ask(world, BP_KERNEL_gather, &question, sizeof question, balls, count * sizeof *balls);
    return asked ? report(world) : world->host->gather(world, wanted, balls, capacity, found);
}

bp_status bp_gpu_divide(const bp_world *world, const bp_gpu_division *divisions, bp_word results[][2])
{
    if (ask(world, BP_KERNEL_divide, divisions, BP_GPU_DIVISIONS * sizeof *divisions, results,
            BP_GPU_DIVISIONS * sizeof *results))
        return BP_OK;
    report(world); // a loss; a lack of room has set its own message
    return BP_ERROR_DEVICE;
}

static void forget(bp_world *world, bp_change change)
{
    if (change == BP_CHANGED_WALLS)
        return;
    assert(!world->gpu->ahead);
    world->gpu->loaded = false;
}

static void describe(const bp_world *world, bp_work *work)
{
    bp_gpu *gpu = world->gpu;
    pthread_mutex_lock(&gpu->lock);
    work->threads = 1;
    work->simd = BP_SIMD_SCALAR;
    work->broadphase = gpu->hashed ? BP_BROADPHASE_HASH : BP_BROADPHASE_GRID;
    work->levels = (int)gpu->queue.frame.level_count;
    work->sorts = gpu->sorts;
    work->allocations += gpu->queue.allocations;
    work->device_bytes = gpu->queue.peak_bytes;
    pthread_mutex_unlock(&gpu->lock);
}

const bp_backend bp_gpu_backend = {.prepare = prepare,
                                   .substep = substep,
                                   .survey = survey,
                                   .retire = retire,
                                   .sum = sum,
                                   .bin = bin,
                                   .gather = gather,
                                   .fetch = fetch,
                                   .report = report,
                                   .forget = forget,
                                   .describe = describe};
