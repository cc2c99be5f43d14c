// The host's side of the counting sort in kernels/sort.cl: it plans the grid, decides when to sort, and launches it.
//
// Balls are divided into size classes, each spanning a factor of four in radius. Every class that has balls gets a
// level: a grid of square cells sized for the largest ball of the class. A bucket is the run of slots (indices in
// storage) that holds the balls of one cell, or of several cells in a level that is a spatial hash.
//
// The balls are not sorted in every substep. Instead the search for contacts is widened by the drift, which is the
// farthest that any ball has moved since the last sort.
#include "engine/gpu/state.h"

// The side of a cell, in radii of its level's largest ball. In the default scene a cell then holds about 1.5 balls.
static const double CELL_SIDE_IN_RADII = 4;

// In a spatial hash, each row starts this fraction of the table after the last. The golden ratio spreads any number of
// rows most evenly.
static const double GOLDEN_FRACTION = 0.618033988;

// The balls are sorted when the drift, summed over the substeps, reaches this many cell sides. The extra cost of a
// search is proportional to the drift, and by then adds up to that of one sort. The default scene sorts about every
// eighth substep.
static const double SORT_COST_IN_CELLS = 2;

// A search is not begun if the drift exceeds this many cell sides, because it would cost more than a sort.
static const double MAX_DRIFT_IN_CELLS = 4;

typedef struct size_class {
    size_t count;
    float largest_radius;
} size_class;

// Chooses a level's cells and how they map to buckets, and returns its number of buckets.
static size_t plan_level(const bp_box *box, size_class balls, bp_gpu_level *level)
{
    double radius = balls.largest_radius * box->scale;
    level->largest_radius = (uint32_t)ceil(radius);
    level->inverse_side = (uint32_t)ceil(0x1p32 / (CELL_SIDE_IN_RADII * radius));
    for (int axis = 0; axis < 2; axis++)
        level->cells[axis] = bp_gpu_cell(level->inverse_side, (uint32_t)box->size[axis]) + 1;
    size_t cells = (size_t)level->cells[0] * level->cells[1];
    size_t table_size = 64;
    while (table_size < balls.count)
        table_size *= 2;
    bool hashed = cells > table_size + balls.count / 2;
    // The pitch of a spatial hash is made odd, so that it has no common factor with the table's size.
    level->pitch = hashed ? (uint32_t)(GOLDEN_FRACTION * (double)table_size) | 1 : level->cells[0];
    level->mask = hashed ? (uint32_t)table_size - 1 : BP_GPU_NONE;
    return hashed ? table_size : cells;
}

static bool reserve_buffers(bp_gpu_queue *queue)
{
    const bp_gpu_params *params = &queue->params;
    for (int id = 0; id < BP_COLUMN_COUNT; id++)
        if (params->varying >> id & 1 &&
            !bp_gpu_queue_reserve(queue, &queue->columns[id].scratch, params->ball_count * sizeof(bp_word)))
            return false;
    return bp_gpu_queue_reserve(queue, &queue->sorted_at, params->ball_count * sizeof(bp_gpu_point)) &&
           bp_gpu_queue_reserve(queue, &queue->buckets, params->bucket_count * sizeof(uint32_t)) &&
           bp_gpu_queue_reserve(queue, &queue->levels, BP_GPU_LEVELS * sizeof(bp_gpu_level)) &&
           bp_gpu_queue_reserve(queue, &queue->block_sums, params->bucket_count / BP_GPU_SCAN_BLOCK * sizeof(uint32_t));
}

bool bp_gpu_sort_plan(bp_world *world)
{
    bp_gpu *gpu = world->gpu;
    bp_gpu_params *params = &gpu->queue.params;
    const bp_store *store = &world->store;
    params->smallest_radius = world->radii.smallest;
    size_class classes[BP_GPU_LEVELS] = {0};
    bool one_radius = !store->columns[BP_COLUMN_RADIUS].mask; // A mask of 0 means one value for all balls.
    for (size_t slot = 0; slot < (one_radius ? 1 : store->count); slot++) {
        float radius = bp_store_radius(store, slot);
        size_class *balls = &classes[bp_gpu_size_class(radius, params->smallest_radius)];
        balls->count += one_radius ? store->count : 1;
        balls->largest_radius = radius > balls->largest_radius ? radius : balls->largest_radius;
    }

    bp_gpu_level levels[BP_GPU_LEVELS] = {0};
    size_t buckets = 0;
    gpu->hashed = false;
    for (uint32_t number = 0; number < BP_GPU_LEVELS; number++) {
        if (!classes[number].count)
            continue;
        bp_gpu_level *level = &levels[params->level_count++];
        *level = (bp_gpu_level){.size_class = number, .first = (uint32_t)buckets};
        buckets += plan_level(&world->box, classes[number], level);
        gpu->hashed |= level->mask != BP_GPU_NONE;
    }
    if (buckets >= UINT32_MAX - BP_GPU_SCAN_BLOCK) {
        bp_error_set(BP_ERROR_DEVICE, "%zu balls of these sizes need more cells than a device can number",
                     store->count);
        return false;
    }
    // The prefix sum needs whole blocks, and at least one unused bucket must follow the last cell to mark its end.
    params->bucket_count = (uint32_t)(buckets / BP_GPU_SCAN_BLOCK + 1) * BP_GPU_SCAN_BLOCK;
    gpu->cell_side = CELL_SIDE_IN_RADII * levels[0].largest_radius;
    params->max_drift = (uint32_t)fmin(MAX_DRIFT_IN_CELLS * gpu->cell_side, 0x1p30);

    bool fitted = reserve_buffers(&gpu->queue);
    if (fitted)
        bp_gpu_queue_write(&gpu->queue, &gpu->queue.levels, 0, levels, sizeof levels);
    bp_gpu_queue_finish(&gpu->queue); // The write reads `levels` from this function's stack.
    return fitted;
}

bool bp_gpu_sort_is_due(const bp_gpu *gpu, double flight)
{
    return !gpu->queue.params.sorted || gpu->summed_drift + gpu->drift + flight > SORT_COST_IN_CELLS * gpu->cell_side;
}

void bp_gpu_sort(bp_gpu *gpu)
{
    bp_gpu_queue *queue = &gpu->queue;
    bp_gpu_params *params = &queue->params;
    size_t ball_groups = bp_gpu_queue_groups(queue, params->ball_count);
    size_t blocks = params->bucket_count / BP_GPU_SCAN_BLOCK;
    bp_gpu_queue_fill(queue, &queue->buckets, 0, params->bucket_count * sizeof(uint32_t), 0);
    bp_gpu_queue_launch(queue, BP_KERNEL_count_balls, ball_groups);
    bp_gpu_queue_launch(queue, BP_KERNEL_sum_blocks, blocks);
    bp_gpu_queue_launch(queue, BP_KERNEL_scan_blocks, 1);
    bp_gpu_queue_launch(queue, BP_KERNEL_scan_buckets, blocks);
    bp_gpu_queue_launch(queue, BP_KERNEL_scatter, ball_groups);
    for (int id = 0; id < BP_COLUMN_COUNT; id++)
        if (params->varying >> id & 1)
            bp_gpu_queue_swap(queue, &queue->columns[id].current, &queue->columns[id].scratch);
    params->sorted = true;
    gpu->drift = gpu->summed_drift = 0;
    gpu->sorts++;
}
