// A counting sort of the balls by bucket. The buckets start as zeros, get their counts, then their ends, and are left
// with their starts once each ball has taken a slot from the end. The order within a bucket is left to chance, and
// reaches no result.
#include "engine/gpu/kernels/scope.cl"

enum { EACH = BP_GPU_BLOCK / BP_GPU_WIDTH };

typedef struct lanes {
    uint sums[BP_GPU_WIDTH];
} lanes;

static uint home_of(const scope *all, uint slot)
{
    if (all->frame.lifespan && bp_column_get(&all->columns[BP_COLUMN_BOUNCES], slot).bits >= all->frame.lifespan)
        return all->frame.bucket_count - 1; // which is no cell's
    bp_gpu_level level = all->levels[level_of(all, radius_of(all, slot))];
    return bucket_of(&level, bp_gpu_cell(level.inverse, wrapped_position(all, slot, 1)),
                     bp_gpu_cell(level.inverse, wrapped_position(all, slot, 0)));
}

// The sum of what the lanes before this one give.
static uint sum_before(__local lanes *group, uint own)
{
    uint sum = own;
    for (uint gap = 1; gap < BP_GPU_WIDTH; gap *= 2) {
        group->sums[LANE] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += LANE >= gap ? group->sums[LANE - gap] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return sum - own;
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
    FOR_EACH (slot, all->frame.count)
        atomic_inc(&all->buckets[home_of(all, slot)]);
}

// A group for each block.
KERNEL(add_blocks, lanes)
{
    uint own = sum_of(all->buckets + get_global_id(0) * EACH, EACH);
    uint before = sum_before(group, own);
    if (LANE == BP_GPU_WIDTH - 1)
        all->blocks[get_group_id(0)] = before + own;
}

// One group, which leaves each block with the number of balls before it.
KERNEL(scan_blocks, lanes)
{
    uint count = all->frame.bucket_count / BP_GPU_BLOCK;
    uint each = (count + BP_GPU_WIDTH - 1) / BP_GPU_WIDTH;
    uint first = min(LANE * each, count);
    uint last = min(first + each, count);
    uint sum = sum_before(group, sum_of(all->blocks + first, last - first));
    for (uint block = first; block < last; block++) {
        uint own = all->blocks[block];
        all->blocks[block] = sum;
        sum += own;
    }
}

// A group for each block.
KERNEL(scan_buckets, lanes)
{
    __global uint *buckets = all->buckets + get_global_id(0) * EACH;
    uint sum = all->blocks[get_group_id(0)] + sum_before(group, sum_of(buckets, EACH));
    for (uint bucket = 0; bucket < EACH; bucket++)
        buckets[bucket] = sum += buckets[bucket];
}

KERNEL(scatter, uint)
{
    FOR_EACH (slot, all->frame.count) {
        bp_word words[BP_COLUMN_COUNT]; // all are read before any is written, so that the reads overlap
        UNROLLED
        for (int field = 0; field < BP_COLUMN_COUNT; field++)
            words[field].bits = all->columns[field].mask ? all->columns[field].values[slot].bits : 0;
        bp_gpu_point anchor = {{wrapped_position(all, slot, 0), wrapped_position(all, slot, 1)}};
        UNROLLED
        for (int axis = 0; axis < 2; axis++) { // a ball that has strayed over a periodic edge comes back into the box
            int stored = words[BP_COLUMN_X + axis].fixed;
            words[BP_COLUMN_LAPS_X + axis].bits += (stored > anchor.at[axis]) - (stored < anchor.at[axis]);
            words[BP_COLUMN_X + axis].fixed = anchor.at[axis];
        }
        uint place = atomic_dec(&all->buckets[home_of(all, slot)]) - 1;
        all->anchors[place] = anchor;
        UNROLLED
        for (int field = 0; field < BP_COLUMN_COUNT; field++)
            if (all->columns[field].mask)
                all->spares[field][place] = words[field];
    }
}
