// The usual way to collide like balls of radius 1 on a GPU: in every step, sort them into cells, and let each gather
// impulses from its nine. It keeps neither energy nor its bits when a ball has two contacts. Each ball takes its
// number in the gas along, as it would in any program that has to say which is which.
#define WIDTH 256
#define EACH 8
#define DT 0.05F

#define ARGUMENTS                                                                                                      \
    float side, int across, uint count, uint blocks, __global float4 *balls, __global float4 *sorted,                  \
        __global uint *numbers, __global uint *sorted_numbers, __global uint *ranks, __global uint *starts,            \
        __global uint *sums

static int2 cell_of(float4 ball, float side, int across)
{
    return min(convert_int2(ball.xy * (across / side)), across - 1);
}

static uint sum_before(__local uint *lanes, uint own)
{
    uint lane = get_local_id(0);
    uint sum = own;
    for (uint gap = 1; gap < WIDTH; gap *= 2) {
        lanes[lane] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += lane >= gap ? lanes[lane - gap] : 0;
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

// Turns counts into starts.
static void scan(__global uint *words, uint count, uint start)
{
    for (uint word = 0; word < count; word++) {
        uint own = words[word];
        words[word] = start;
        start += own;
    }
}

__kernel void fly(ARGUMENTS)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    float4 ball = balls[i];
    float2 free = ball.xy + ball.zw * DT;
    ball.xy = clamp(free, 1.0F, side - 1);
    ball.zw = select(ball.zw, -ball.zw, ball.xy != free);
    balls[i] = ball;
    int2 cell = cell_of(ball, side, across);
    ranks[i] = atomic_inc(&starts[cell.y * across + cell.x]);
}

__kernel void add_blocks(ARGUMENTS)
{
    __local uint lanes[WIDTH];
    uint own = sum_of(starts + get_global_id(0) * EACH, EACH);
    uint before = sum_before(lanes, own);
    if (get_local_id(0) == WIDTH - 1)
        sums[get_group_id(0)] = before + own;
}

__kernel void scan_blocks(ARGUMENTS)
{
    __local uint lanes[WIDTH];
    uint each = (blocks + WIDTH - 1) / WIDTH;
    uint first = min((uint)get_local_id(0) * each, blocks);
    each = min(each, blocks - first);
    scan(sums + first, each, sum_before(lanes, sum_of(sums + first, each)));
}

__kernel void scan_cells(ARGUMENTS)
{
    __local uint lanes[WIDTH];
    __global uint *own = starts + get_global_id(0) * EACH;
    scan(own, EACH, sums[get_group_id(0)] + sum_before(lanes, sum_of(own, EACH)));
}

__kernel void reorder(ARGUMENTS)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    int2 cell = cell_of(balls[i], side, across);
    uint place = starts[cell.y * across + cell.x] + ranks[i];
    sorted[place] = balls[i];
    sorted_numbers[place] = numbers[i];
}

__kernel void collide(ARGUMENTS)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    float4 ball = sorted[i];
    float4 after = ball;
    int2 cell = cell_of(ball, side, across);
    int2 low = max(cell - 1, 0);
    int2 high = min(cell + 1, across - 1);
    for (int row = low.y; row <= high.y; row++)
        for (uint j = starts[row * across + low.x], last = starts[row * across + high.x + 1]; j < last; j++) {
            float4 apart = sorted[j] - ball;
            float squared = dot(apart.xy, apart.xy);
            float closing = dot(apart.xy, apart.zw);
            if (squared >= 4 || closing >= 0)
                continue;
            after.zw += apart.xy * (closing / squared);
        }
    balls[i] = after;
    numbers[i] = sorted_numbers[i];
}
