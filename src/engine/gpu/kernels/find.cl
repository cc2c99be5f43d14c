// The search for contacts, which are the pairs of balls that overlap. One work item searches around one ball at a time.
//
// sort.cl has ordered the balls' slots (storage indices) by level and then by bucket. A level is the grid for one size
// class, smallest first, and a bucket holds the balls of a cell. A ball looks only for partners in later slots, which
// are in its own level or in a level of larger balls. So each pair is found once, and a huge ball never searches a fine
// grid.
//
// The balls have moved since they were sorted, by at most a distance called the drift, which fly.cl measures. So in
// each level a ball searches all cells within its reach: its radius, plus the level's largest radius, plus the drift.
//
//   +-------+-------+-------+
//   |   ....|.......|....   |      The dots bound the reach of the ball o.
//   +---:---+-------+---:---+
//   |   :...|...o...|...:   |      Adjacent cells of a row are adjacent buckets, and so one run of slots.
//   +-------+-------+-------+
//
// Each contact is appended to `contacts`, and pushed onto a linked list for each of its two balls. If that buffer
// overflows, the search functions return false and the work item stops; the host enlarges the buffer and searches
// again. Lengths are in position units (state/box.h).
#include "engine/gpu/kernels/common.cl"

enum {
    BATCH_SIZE = 1024, // a work group collects this many contacts locally, and appends them with one global atomic
    LONG_RUN = 1024    // before a run of more slots than this, a work item checks whether the buffer has overflowed
};

typedef struct found_batch {
    uint count; // may exceed BATCH_SIZE, since the contacts that do not fit are counted too
    uint first; // the index in `contacts` at which the batch is stored
    uint slots[BATCH_SIZE][2];
} found_batch;

// The ball whose partners are being searched for. The last two members change with the level that is searched.
typedef struct query_ball {
    uint slot;
    int position[2];
    float radius;
    long touch_squared; // the square of a distance beyond which it can overlap no ball of the level
    bool unwrapped;     // nothing wraps round: the level is dense, and the reach crosses no periodic edge
} query_ball;

// Consecutive rows or columns of cells. In a periodic box, 0 follows the last.
typedef struct cell_range {
    uint first, count;
} cell_range;

// Tells later kernels whether `find` listed every contact. If not they do nothing, and the host repeats the search.
static bool search_succeeded(const kernel_args *args)
{
    return args->counters->tally.drift <= args->params.max_drift &&
           args->counters->contacts <= args->params.contact_capacity;
}

// Stores the contact between two slots at an index, and pushes its two nodes onto the balls' lists.
static bool store_contact(const kernel_args *args, uint index, uint first, uint second)
{
    if (index >= args->params.contact_capacity)
        return false;
    __global bp_gpu_contact *contact = &args->contacts[index];
    contact->slots[0] = first;
    contact->slots[1] = second;
    contact->next[0] = atomic_xchg(&args->heads[first], 2 * index);
    contact->next[1] = atomic_xchg(&args->heads[second], 2 * index + 1);
    return true;
}

// Adds a contact to the work group's batch, or stores it at once if the batch is full.
INLINED bool add_contact(const kernel_args *args, __local found_batch *batch, uint first, uint second)
{
    uint index = atomic_inc(&batch->count);
    if (index >= BATCH_SIZE)
        return store_contact(args, atomic_inc(&args->counters->contacts), first, second);
    batch->slots[index][0] = first;
    batch->slots[index][1] = second;
    return true;
}

static int offset_to(const kernel_args *args, const query_ball *ball, uint other, int axis)
{
    int offset = position_of(args, other, axis) - ball->position[axis];
    return ball->unwrapped ? offset : bp_box_minimum_image(&args->substep->box, axis, offset);
}

// Returns whether two balls overlap. A cheap test in integers, which is most of the search's work, rejects nearly all
// pairs before the exact test that every back end uses.
static bool overlaps(const kernel_args *args, const query_ball *ball, uint other)
{
    int dx = offset_to(args, ball, other, 0);
    int dy = offset_to(args, ball, other, 1);
    if ((long)dx * dx + (long)dy * dy >= ball->touch_squared)
        return false;
    double scale = args->substep->box.scale;
    return bp_collision_gap((bp_vector){dx, dy}, ball->radius, radius_of(args, other), scale).excess > 0;
}

// Returns whether a ball was sorted into one of these cells. In a spatial hash different cells share a bucket, so a
// search may pass the same ball twice, and this test keeps the search from listing the contact twice.
static bool is_sorted_into(const kernel_args *args, const bp_gpu_level *level, uint slot, uint row, cell_range columns)
{
    if (level->mask == BP_GPU_NONE) // An all-ones mask means a dense grid, in which no cells share a bucket.
        return true;
    bp_gpu_point sorted_at = args->sorted_at[slot];
    return bp_gpu_cell(level->inverse_side, sorted_at.at[1]) == row &&
           bp_gpu_cell(level->inverse_side, sorted_at.at[0]) - columns.first < columns.count;
}

// Searches cells of one row whose buckets are consecutive.
INLINED bool search_run(const kernel_args *args, __local found_batch *batch, const query_ball *ball,
                        const bp_gpu_level *level, uint row, cell_range columns)
{
    uint bucket = bucket_of(level, row, columns.first);
    uint other = max(args->buckets[bucket], ball->slot + 1);
    uint end = args->buckets[bucket + columns.count];
    // OpenCL 1.2 has no atomic load, so the count is read by an atomic_or with 0.
    if (end > other + LONG_RUN && atomic_or(&args->counters->contacts, 0) > args->params.contact_capacity)
        return false;
    for (; other < end; other++)
        if (overlaps(args, ball, other) && is_sorted_into(args, level, other, row, columns) &&
            !add_contact(args, batch, ball->slot, other))
            return false;
    return true;
}

// Returns the cells along an axis that cover the ball's position minus `below` to its position plus `above`.
static cell_range cells_around(const kernel_args *args, const query_ball *ball, const bp_gpu_level *level, int axis,
                               uint below, uint above)
{
    const bp_box *box = &args->substep->box;
    uint size = box->size[axis];
    uint position = ball->unwrapped ? ball->position[axis] : bp_box_wrap_stored(box, axis, ball->position[axis]);
    uint low = position - min(position, below); // sub_sat would do this, but in a dozen instructions on NVIDIA.
    uint high = min(position + above, size);
    bool wraps = false;
    if (!ball->unwrapped && box->period[axis]) {
        if (below + above >= size)
            return (cell_range){0, level->cells[axis]};
        low = position - below + (position < below ? size : 0);
        high = position + above - (position + above >= size ? size : 0);
        wraps = high < low;
    }
    uint first = bp_gpu_cell(level->inverse_side, low);
    uint count = bp_gpu_cell(level->inverse_side, high) - first + 1;
    return (cell_range){first, wraps ? min(count + level->cells[axis], level->cells[axis]) : count};
}

// The fast path, which nearly every search of a large world takes: each row is one run of slots. It searches as far as
// `below` downwards, and as far as `reach` in the other directions.
INLINED bool search_unwrapped(const kernel_args *args, __local found_batch *batch, const query_ball *ball,
                              const bp_gpu_level *level, uint reach, uint below)
{
    cell_range columns = cells_around(args, ball, level, 0, reach, reach);
    cell_range rows = cells_around(args, ball, level, 1, below, reach);
    for (uint row = rows.first; rows.count--; row++)
        if (!search_run(args, batch, ball, level, row, columns))
            return false;
    return true;
}

// The general path. It cuts a row into several runs, at the edge of a periodic box and at the end of a hash table.
INLINED bool search_wrapped(const kernel_args *args, __local found_batch *batch, const query_ball *ball,
                            const bp_gpu_level *level, uint reach)
{
    cell_range columns = cells_around(args, ball, level, 0, reach, reach);
    cell_range rows = cells_around(args, ball, level, 1, reach, reach);
    for (uint row = rows.first; rows.count--; row = row + 1 < level->cells[1] ? row + 1 : 0)
        for (cell_range rest = columns; rest.count;) {
            uint bucket = bucket_of(level, row, rest.first);
            uint cells_after = min(level->cells[0] - 1 - rest.first, level->mask - (bucket - level->first));
            cell_range run = {rest.first, min(rest.count, cells_after + 1)};
            if (!search_run(args, batch, ball, level, row, run))
                return false;
            rest.count -= run.count;
            rest.first = run.first + run.count < level->cells[0] ? run.first + run.count : 0;
        }
    return true;
}

// Returns whether the reach crosses no periodic edge along an axis.
static bool stays_inside(const bp_box *box, const query_ball *ball, int axis, int reach)
{
    return !box->period[axis] | ((ball->position[axis] >= reach) & (ball->position[axis] < box->period[axis] - reach));
}

INLINED bool search_around(const kernel_args *args, __local found_batch *batch, uint slot, uint drift)
{
    const bp_box *box = &args->substep->box;
    query_ball ball = {slot, {position_of(args, slot, 0), position_of(args, slot, 1)}, .radius = radius_of(args, slot)};
    uint radius = convert_uint_rtp(ball.radius * (float)box->scale);
    uint own_level = level_of(args, ball.radius);
    for (uint level_index = own_level; level_index < args->params.level_count; level_index++) {
        bp_gpu_level level = args->levels[level_index];
        uint touch = radius + level.largest_radius + 1; // The 1 covers the rounding of the exact test.
        uint reach = min(touch + drift, 1U << 30);      // No box is larger than 2^30 position units.
        ball.touch_squared = (ulong)touch * touch;
        ball.unwrapped =
            level.mask == BP_GPU_NONE && stays_inside(box, &ball, 0, reach) && stays_inside(box, &ball, 1, reach);
        // In the ball's own level, rows below the one that it was sorted into hold only earlier slots. That row is at
        // most `drift` below the ball, so the fast path looks no lower.
        if (ball.unwrapped
                ? !search_unwrapped(args, batch, &ball, &level, reach, level_index == own_level ? drift : reach)
                : !search_wrapped(args, batch, &ball, &level, reach))
            return false;
    }
    return true;
}

KERNEL(find, found_batch)
{
    if (LOCAL_ID == 0)
        shared->count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint drift = args->counters->tally.drift;
    // With too much drift no ball is searched, since the host must sort first.
    FOR_EACH (slot, drift > args->params.max_drift ? 0 : args->params.ball_count)
        if (!search_around(args, shared, slot, drift))
            break;
    barrier(CLK_LOCAL_MEM_FENCE);

    // One work item reserves indices for the whole batch, and then all of them store it.
    uint count = min(shared->count, (uint)BATCH_SIZE);
    if (LOCAL_ID == 0 && count)
        shared->first = atomic_add(&args->counters->contacts, count);
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_IN_GROUP (index, count)
        store_contact(args, shared->first + index, shared->slots[index][0], shared->slots[index][1]);
}
