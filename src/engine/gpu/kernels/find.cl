// The search for overlapping pairs. A ball looks for those of its own level that are above it, and for all those of the
// higher levels, so each pair is found once and a giant costs a small ball only a few more cells. It looks in every
// cell that such a ball can have been sorted into:
//
//   +-------+-------+-------+
//   |   ....|.......|....   |      the dots are the reach, and the drift since the sort on every side of that
//   +---:---+-------+---:---+
//   |   :...|...o...|...:   |      the cells of one row are one run of slots
//   +-------+-------+-------+
//
// Each contact is then put on the lists of its two balls.
#include "engine/gpu/kernels/scope.cl"

enum {
    STAGE = 1024,   // a group gathers this many contacts, and then takes room for them with one atomic
    LONG_RUN = 1024 // before a run of so many slots, it is worth asking whether the search has been given up
};

typedef struct stage {
    uint count, first;
    uint slots[STAGE][2];
} stage;

typedef struct seeker {
    uint slot;
    int position[2];
    float radius;
    float reach_squared; // to the largest ball of the level that it is searching
    bool among_equals;
    bool stopped; // there is no room for its contacts
} seeker;

// So many cells from the first, going on from cell 0 after the last of a periodic box.
typedef struct stretch {
    uint first, count;
} stretch;

// False if the search was not made or did not fit. The host then sorts or makes room, and has it made again.
static bool is_found(const scope *all)
{
    return all->report->tally.drift <= all->frame.most_drift && all->report->contacts <= all->frame.contact_room;
}

static bool link_contact(const scope *all, uint contact, uint first, uint second)
{
    if (contact >= all->frame.contact_room)
        return false;
    __global bp_gpu_contact *made = &all->contacts[contact];
    made->slots[0] = first;
    made->slots[1] = second;
    made->next[0] = atomic_xchg(&all->heads[first], 2 * contact);
    made->next[1] = atomic_xchg(&all->heads[second], 2 * contact + 1);
    return true;
}

// False if there is no room for it.
static bool note_contact(const scope *all, __local stage *group, uint first, uint second)
{
    uint place = atomic_inc(&group->count);
    if (place >= STAGE)
        return link_contact(all, atomic_inc(&all->report->contacts), first, second);
    group->slots[place][0] = first;
    group->slots[place][1] = second;
    return true;
}

static float distance_along(const scope *all, const seeker *ball, uint other, int axis)
{
    uint apart = abs(position_of(all, other, axis) - ball->position[axis]);
    return (float)min(apart, abs_diff(apart, (uint)all->substep->box.period[axis]));
}

// The first test, which is most of the search's work. It passes every ball that overlaps, and few others.
static bool is_near(const scope *all, const seeker *ball, uint other)
{
    float across = distance_along(all, ball, other, 0);
    float up = distance_along(all, ball, other, 1);
    return (across * across + up * up < ball->reach_squared) & (other != ball->slot);
}

static bool is_contact(const scope *all, const seeker *ball, uint other)
{
    const bp_box *box = &all->substep->box;
    int across = bp_box_shortest(box, 0, position_of(all, other, 0) - ball->position[0]);
    int up = bp_box_shortest(box, 1, position_of(all, other, 1) - ball->position[1]);
    return (up > 0 || (up == 0 && other > ball->slot) || !ball->among_equals) &&
           bp_collision_gap((bp_vector){across, up}, ball->radius, radius_of(all, other), box->scale).excess > 0;
}

// Cells far apart may share a bucket, which one search may therefore pass twice.
static bool is_sorted_into(const scope *all, const bp_gpu_level *level, uint slot, uint row, stretch columns)
{
    if (level->mask == BP_GPU_NONE)
        return true;
    bp_gpu_point anchor = all->anchors[slot];
    return bp_gpu_cell(level->inverse, anchor.at[1]) == row &&
           bp_gpu_cell(level->inverse, anchor.at[0]) - columns.first < columns.count;
}

static void search_row(const scope *all, __local stage *group, seeker *ball, const bp_gpu_level *level, uint row,
                       stretch columns)
{
    while (columns.count) { // more than once only at the edge of a periodic box, or at the end of a ring
        uint bucket = bucket_of(level, row, columns.first);
        uint spare = min(level->cells[0] - 1 - columns.first, level->mask - (bucket - level->first));
        stretch run = {columns.first, min(columns.count, spare + 1)};
        uint other = all->buckets[bucket];
        uint last = all->buckets[bucket + run.count];
        if (last - other > LONG_RUN && atomic_or(&all->report->contacts, 0) > all->frame.contact_room)
            ball->stopped = true;
        for (last = ball->stopped ? 0 : last; other < last; other++)
            if (is_near(all, ball, other) && is_contact(all, ball, other) &&
                is_sorted_into(all, level, other, row, run) && !note_contact(all, group, ball->slot, other)) {
                ball->stopped = true;
                break;
            }
        columns.count -= run.count;
        columns.first = run.first + run.count < level->cells[0] ? run.first + run.count : 0;
    }
}

// The cells that hold the positions from `below` under a ball's to `above` over it.
static stretch cells_around(const scope *all, const bp_gpu_level *level, uint slot, int axis, uint below, uint above)
{
    uint size = all->substep->box.size[axis];
    uint position = wrapped_position(all, slot, axis);
    uint low = sub_sat(position, below);
    uint high = min(position + above, size);
    bool wraps = false;
    if (all->substep->box.period[axis]) {
        if (below + above >= size)
            return (stretch){0, level->cells[axis]};
        low = position - below + (position < below ? size : 0);
        high = position + above - (position + above >= size ? size : 0);
        wraps = high < low;
    }
    uint first = bp_gpu_cell(level->inverse, low);
    uint count = bp_gpu_cell(level->inverse, high) + (wraps ? level->cells[axis] : 0) - first + 1;
    return (stretch){first, min(count, level->cells[axis])};
}

static void search(const scope *all, __local stage *group, seeker *ball, uint drift)
{
    uint radius = convert_uint_rtp(ball->radius * (float)all->substep->box.scale);
    for (uint number = level_of(all, ball->radius); number < all->frame.level_count; number++) {
        bp_gpu_level level = all->levels[number];
        float touch = (float)(radius + level.largest);
        ball->reach_squared = touch * touch * 1.00001F; // more than floats can be wrong by
        uint reach = min(radius + level.largest + drift, 1U << 30);
        stretch columns = cells_around(all, &level, ball->slot, 0, reach, reach);
        stretch rows = cells_around(all, &level, ball->slot, 1, ball->among_equals ? drift : reach, reach);
        for (uint row = rows.first; rows.count--; row = row + 1 < level.cells[1] ? row + 1 : 0)
            search_row(all, group, ball, &level, row, columns);
        ball->among_equals = false;
    }
}

KERNEL(find, stage)
{
    if (LANE == 0)
        group->count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint drift = all->report->tally.drift;
    bool stopped = drift > all->frame.most_drift;
    FOR_EACH (slot, stopped ? 0 : all->frame.count) {
        seeker ball = {
            slot, {position_of(all, slot, 0), position_of(all, slot, 1)}, radius_of(all, slot), .among_equals = true};
        search(all, group, &ball, drift);
        stopped = ball.stopped;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint count = min(group->count, (uint)STAGE);
    if (LANE == 0 && count)
        group->first = atomic_add(&all->report->contacts, count);
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_IN_GROUP (place, count)
        link_contact(all, group->first + place, group->slots[place][0], group->slots[place][1]);
}
