// A parallel counting sort of the balls by grid cell, so that find.cl can look up a ball's neighbours.
//
// Each size class of balls has its own grid, called a level, and each cell maps to a bucket (see bp_gpu_level). After
// the sort the balls of bucket b are in the slots (storage indices) from buckets[b] up to buckets[b + 1]. The host
// zeroes `buckets` and launches five kernels, of which the middle three are a prefix sum, or scan:
//
//   count_balls   counts the balls in each bucket, with atomics
//   sum_blocks    adds up each block of BP_GPU_SCAN_BLOCK counts
//   scan_blocks   turns those sums into the number of balls before each block
//   scan_buckets  turns each count into the end of its bucket
//   scatter       has each ball decrement its bucket's end and move to that slot, which leaves the buckets' starts
//
// The order within a bucket depends on the timing of the atomics, but no result depends on the order of the slots.
#include "engine/gpu/kernels/common.cl"

enum { BUCKETS_PER_WORK_ITEM = BP_GPU_SCAN_BLOCK / BP_GPU_GROUP_SIZE };

typedef struct scan_buffer {
    uint sums[BP_GPU_GROUP_SIZE];
} scan_buffer;

// Returns a ball's position, wrapped into the box if that is periodic.
static uint wrapped_position(const kernel_args *args, uint slot, int axis)
{
    return bp_box_wrap_stored(&args->substep->box, axis, position_of(args, slot, axis));
}

// Returns the bucket into which to sort a ball. A ball that has used up its lifespan (a limit on bounces) goes into the
// last bucket, which no cell uses, so that the host can drop it.
static uint bucket_of_ball(const kernel_args *args, uint slot)
{
    if (args->params.lifespan && bp_column_get(&args->columns[BP_COLUMN_BOUNCES], slot).bits >= args->params.lifespan)
        return args->params.bucket_count - 1;
    bp_gpu_level level = args->levels[level_of(args, radius_of(args, slot))];
    return bucket_of(&level, bp_gpu_cell(level.inverse_side, wrapped_position(args, slot, 1)),
                     bp_gpu_cell(level.inverse_side, wrapped_position(args, slot, 0)));
}

// Returns the sum of `value` over the work items before this one in its group, by the Hillis-Steele method. Every work
// item of the group must call this.
static uint exclusive_scan(__local scan_buffer *shared, uint value)
{
    uint sum = value;
    for (uint gap = 1; gap < BP_GPU_GROUP_SIZE; gap *= 2) {
        shared->sums[LOCAL_ID] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += LOCAL_ID >= gap ? shared->sums[LOCAL_ID - gap] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return sum - value;
}

static uint sum_of(const __global uint *words, uint count)
{
    uint sum = 0;
    for (uint word = 0; word < count; word++)
        sum += words[word];
    return sum;
}

KERNEL(count_balls, uint)
{
    FOR_EACH (slot, args->params.ball_count)
        atomic_inc(&args->buckets[bucket_of_ball(args, slot)]);
}

// The host launches one work group for each block.
KERNEL(sum_blocks, scan_buffer)
{
    uint item_sum = sum_of(args->buckets + get_global_id(0) * BUCKETS_PER_WORK_ITEM, BUCKETS_PER_WORK_ITEM);
    uint before = exclusive_scan(shared, item_sum);
    if (LOCAL_ID == BP_GPU_GROUP_SIZE - 1)
        args->block_sums[get_group_id(0)] = before + item_sum;
}

// The host launches a single work group, in which each work item takes a run of blocks.
KERNEL(scan_blocks, scan_buffer)
{
    uint count = args->params.bucket_count / BP_GPU_SCAN_BLOCK;
    uint run = (count + BP_GPU_GROUP_SIZE - 1) / BP_GPU_GROUP_SIZE;
    uint first = min(LOCAL_ID * run, count);
    uint end = min(first + run, count);
    uint sum = exclusive_scan(shared, sum_of(args->block_sums + first, end - first));
    for (uint block = first; block < end; block++) {
        uint block_sum = args->block_sums[block];
        args->block_sums[block] = sum;
        sum += block_sum;
    }
}

// The host launches one work group for each block.
KERNEL(scan_buckets, scan_buffer)
{
    __global uint *buckets = args->buckets + get_global_id(0) * BUCKETS_PER_WORK_ITEM;
    uint sum = args->block_sums[get_group_id(0)] + exclusive_scan(shared, sum_of(buckets, BUCKETS_PER_WORK_ITEM));
    for (uint bucket = 0; bucket < BUCKETS_PER_WORK_ITEM; bucket++)
        buckets[bucket] = sum += buckets[bucket];
}

// Copies each ball to its new slot in the scratch columns (common.cl), which the host then swaps with the current ones.
// A ball that has crossed a periodic edge is wrapped back into the box, and its count of such crossings is updated. A
// column whose mask is 0 has one value for all balls, and is skipped.
KERNEL(scatter, uint)
{
    FOR_EACH (slot, args->params.ball_count) {
        bp_word words[BP_COLUMN_COUNT]; // All are loaded before any is stored, so that the loads overlap in time.
        UNROLLED
        for (int id = 0; id < BP_COLUMN_COUNT; id++)
            words[id].bits = args->columns[id].mask ? args->columns[id].values[slot].bits : 0;
        bp_gpu_point wrapped = {{wrapped_position(args, slot, 0), wrapped_position(args, slot, 1)}};
        UNROLLED
        for (int axis = 0; axis < 2; axis++) {
            int stored = words[BP_COLUMN_X + axis].fixed;
            // This adds 1 if wrapping lowered the position, and -1 if it raised it.
            words[BP_COLUMN_IMAGE_X + axis].bits += (stored > wrapped.at[axis]) - (stored < wrapped.at[axis]);
            words[BP_COLUMN_X + axis].fixed = wrapped.at[axis];
        }
        uint new_slot = atomic_dec(&args->buckets[bucket_of_ball(args, slot)]) - 1;
        args->sorted_at[new_slot] = wrapped;
        UNROLLED
        for (int id = 0; id < BP_COLUMN_COUNT; id++)
            if (args->columns[id].mask)
                args->scratch[id][new_slot] = words[id];
    }
}
