#include "engine/gpu/sort.h"

static const double CELL_SIDE = 4;        // in the largest radius of a level: about one and a half balls of the gas
static const double GOLDEN = 0.618033988; // of a ring: the pitch that spreads any number of rows most evenly
// In cells of the lowest level. A search costs more as the drift grows, and the balls are sorted once it has added up
// to what a sort costs. In the gas that is every eighth substep.
static const double SORT_COST = 2;
static const double MOST_DRIFT = 4;

typedef struct size_class {
    size_t count;
    float largest;
} size_class;

// Returns the number of its buckets.
static size_t shape_level(const bp_box *box, size_class balls, bp_gpu_level *level)
{
    double radius = balls.largest * box->scale;
    level->largest = (uint32_t)ceil(radius);
    level->inverse = (uint32_t)ceil(0x1p32 / (CELL_SIDE * radius));
    for (int axis = 0; axis < 2; axis++)
        level->cells[axis] = bp_gpu_cell(level->inverse, (uint32_t)box->size[axis]) + 1;
    size_t cells = (size_t)level->cells[0] * level->cells[1];
    size_t ring = 64;
    while (ring < balls.count)
        ring *= 2;
    bool wound = cells > ring + balls.count / 2;
    level->pitch = wound ? (uint32_t)(GOLDEN * (double)ring) | 1 : level->cells[0];
    level->mask = wound ? (uint32_t)ring - 1 : BP_GPU_NONE;
    return wound ? ring : cells;
}

static bp_status make_room(bp_gpu_queue *queue)
{
    const bp_gpu_frame *frame = &queue->frame;
    bp_status status = BP_OK;
    for (int field = 0; field < BP_COLUMN_COUNT && status == BP_OK; field++)
        if (frame->varying >> field & 1)
            status = bp_queue_reserve(queue, &queue->columns[field].spare, frame->count * sizeof(bp_word));
    if (status != BP_OK ||
        (status = bp_queue_reserve(queue, &queue->anchors, frame->count * sizeof(bp_gpu_point))) != BP_OK ||
        (status = bp_queue_reserve(queue, &queue->buckets, frame->bucket_count * sizeof(uint32_t))) != BP_OK ||
        (status = bp_queue_reserve(queue, &queue->levels, BP_GPU_LEVELS * sizeof(bp_gpu_level))) != BP_OK)
        return status;
    return bp_queue_reserve(queue, &queue->blocks, frame->bucket_count / BP_GPU_BLOCK * sizeof(uint32_t));
}

bp_status bp_gpu_sort_plan(bp_world *world)
{
    bp_gpu *gpu = world->gpu;
    bp_gpu_frame *frame = &gpu->queue.frame;
    const bp_store *store = &world->store;
    frame->smallest_radius = world->radii.smallest;
    size_class classes[BP_GPU_LEVELS] = {0};
    bool alike = !store->columns[BP_COLUMN_RADIUS].mask;
    for (size_t slot = 0; slot < (alike ? 1 : store->count); slot++) {
        float radius = bp_store_radius(store, slot);
        size_class *balls = &classes[bp_gpu_size_class(radius, frame->smallest_radius)];
        balls->count += alike ? store->count : 1;
        balls->largest = radius > balls->largest ? radius : balls->largest;
    }

    bp_gpu_level levels[BP_GPU_LEVELS] = {0};
    size_t buckets = 0;
    gpu->hashed = false;
    for (uint32_t number = 0; number < BP_GPU_LEVELS; number++) {
        if (!classes[number].count)
            continue;
        bp_gpu_level *level = &levels[frame->level_count++];
        *level = (bp_gpu_level){.size_class = number, .first = (uint32_t)buckets};
        buckets += shape_level(&world->box, classes[number], level);
        gpu->hashed |= level->mask != BP_GPU_NONE;
    }
    if (buckets >= UINT32_MAX - BP_GPU_BLOCK)
        return bp_error_set(BP_ERROR_DEVICE, "%zu balls of these sizes need more cells than a device can number",
                            store->count);
    frame->bucket_count = (uint32_t)(buckets / BP_GPU_BLOCK + 1) * BP_GPU_BLOCK;
    gpu->cell_side = CELL_SIDE * levels[0].largest;
    frame->most_drift = (uint32_t)fmin(MOST_DRIFT * gpu->cell_side, 0x1p30);

    bp_status status = make_room(&gpu->queue);
    if (status == BP_OK)
        bp_queue_write(&gpu->queue, &gpu->queue.levels, 0, levels, sizeof levels);
    bp_queue_finish(&gpu->queue);
    return status;
}

bool bp_gpu_sort_is_due(const bp_gpu *gpu, double flight)
{
    return !gpu->queue.frame.anchored || gpu->staleness + gpu->drift + flight > SORT_COST * gpu->cell_side;
}

void bp_gpu_sort(bp_gpu *gpu)
{
    bp_gpu_queue *queue = &gpu->queue;
    bp_gpu_frame *frame = &queue->frame;
    size_t groups = bp_queue_groups(queue, frame->count);
    bp_queue_fill(queue, &queue->buckets, 0, frame->bucket_count * sizeof(uint32_t), 0);
    bp_queue_launch(queue, BP_KERNEL_count_balls, groups);
    bp_queue_launch(queue, BP_KERNEL_add_blocks, frame->bucket_count / BP_GPU_BLOCK);
    bp_queue_launch(queue, BP_KERNEL_scan_blocks, 1);
    bp_queue_launch(queue, BP_KERNEL_scan_buckets, frame->bucket_count / BP_GPU_BLOCK);
    bp_queue_launch(queue, BP_KERNEL_scatter, groups);
    for (int field = 0; field < BP_COLUMN_COUNT; field++)
        if (frame->varying >> field & 1)
            bp_queue_swap(queue, &queue->columns[field].now, &queue->columns[field].spare);
    frame->anchored = true;
    gpu->drift = gpu->staleness = 0;
    gpu->sorts++;
}
