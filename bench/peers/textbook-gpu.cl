// The usual way to collide equal balls of radius 1 on a GPU, as a baseline for ballpit's OpenCL back end. Every step
// sorts the balls into a grid with a counting sort, and then each ball adds up the impulses from the balls in the nine
// cells around it. When a ball has two contacts at once, energy is not conserved and the result is not repeatable.
//
// The kernels run in the order of this file. `fly` counts the balls in each cell, the next three are a prefix sum that
// turns the counts into each cell's first index, and `reorder` moves the balls there.
#define GROUP_SIZE 256        // work items in a work group
#define CELLS_PER_WORK_ITEM 8 // in the prefix sum, where the cells of one work group are called a block
#define DT 0.05F              // BP_PEER_DT

// Every kernel takes these arguments. The box and its grid are square. A ball is (x, y, vx, vy), and its id is sorted
// along with it, as in any program that must tell its balls apart. `offsets` has each ball's index within its cell, and
// `starts` has each cell's count of balls, which the prefix sum replaces with its first index.
#define ARGUMENTS                                                                                                      \
    float side, int columns, uint count, uint blocks, __global float4 *balls, __global float4 *sorted,                 \
        __global uint *ids, __global uint *sorted_ids, __global uint *offsets, __global uint *starts,                  \
        __global uint *block_sums

static int2 cell_of(float4 ball, float side, int columns)
{
    return min(convert_int2(ball.xy * (columns / side)), columns - 1);
}

// Returns the sum of `own` over the work items before this one in its group. Every work item of the group must call
// this.
static uint exclusive_scan(__local uint *partial_sums, uint own)
{
    uint item = get_local_id(0);
    uint sum = own;
    for (uint gap = 1; gap < GROUP_SIZE; gap *= 2) {
        partial_sums[item] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += item >= gap ? partial_sums[item - gap] : 0;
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

// Replaces each count with `start` plus the sum of the counts before it.
static void scan(__global uint *words, uint count, uint start)
{
    for (uint word = 0; word < count; word++) {
        uint own = words[word];
        words[word] = start;
        start += own;
    }
}

// Moves each ball, bounces it off the walls, and counts it in its cell.
__kernel void fly(ARGUMENTS)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    float4 ball = balls[i];
    float2 unclamped = ball.xy + ball.zw * DT;
    ball.xy = clamp(unclamped, 1.0F, side - 1);
    ball.zw = select(ball.zw, -ball.zw, ball.xy != unclamped);
    balls[i] = ball;
    int2 cell = cell_of(ball, side, columns);
    offsets[i] = atomic_inc(&starts[cell.y * columns + cell.x]);
}

__kernel void sum_blocks(ARGUMENTS)
{
    __local uint partial_sums[GROUP_SIZE];
    uint own = sum_of(starts + get_global_id(0) * CELLS_PER_WORK_ITEM, CELLS_PER_WORK_ITEM);
    uint before = exclusive_scan(partial_sums, own);
    if (get_local_id(0) == GROUP_SIZE - 1)
        block_sums[get_group_id(0)] = before + own;
}

// A single work group turns the blocks' sums into the number of balls before each block.
__kernel void scan_blocks(ARGUMENTS)
{
    __local uint partial_sums[GROUP_SIZE];
    uint run = (blocks + GROUP_SIZE - 1) / GROUP_SIZE;
    uint first = min((uint)get_local_id(0) * run, blocks);
    run = min(run, blocks - first);
    scan(block_sums + first, run, exclusive_scan(partial_sums, sum_of(block_sums + first, run)));
}

__kernel void scan_cells(ARGUMENTS)
{
    __local uint partial_sums[GROUP_SIZE];
    __global uint *own = starts + get_global_id(0) * CELLS_PER_WORK_ITEM;
    scan(own, CELLS_PER_WORK_ITEM,
         block_sums[get_group_id(0)] + exclusive_scan(partial_sums, sum_of(own, CELLS_PER_WORK_ITEM)));
}

__kernel void reorder(ARGUMENTS)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    int2 cell = cell_of(balls[i], side, columns);
    uint place = starts[cell.y * columns + cell.x] + offsets[i];
    sorted[place] = balls[i];
    sorted_ids[place] = ids[i];
}

// Each ball takes an elastic impulse from every ball that overlaps it and is approaching. Only velocities change.
__kernel void collide(ARGUMENTS)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    float4 ball = sorted[i];
    float4 after = ball;
    int2 cell = cell_of(ball, side, columns);
    int2 low = max(cell - 1, 0);
    int2 high = min(cell + 1, columns - 1);
    for (int row = low.y; row <= high.y; row++)
        for (uint j = starts[row * columns + low.x], last = starts[row * columns + high.x + 1]; j < last; j++) {
            float4 apart = sorted[j] - ball;
            float squared = dot(apart.xy, apart.xy);
            float closing = dot(apart.xy, apart.zw);
            if (squared >= 4 || closing >= 0) // 4 is the square of the diameter
                continue;
            after.zw += apart.xy * (closing / squared);
        }
    balls[i] = after;
    ids[i] = sorted_ids[i];
}
