// The search for overlapping pairs. A ball looks only for those in later slots, which are of its own level or a higher
// one, so each pair is found once and a giant costs a small ball only a few more cells. It looks in every cell that
// such a ball can have been sorted into:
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
    // Of the level that it is searching:
    long touch_squared; // the distance at which it would touch the largest ball, squared
    bool plain;         // each cell has a bucket of its own, and the search crosses no periodic edge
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
INLINED bool note_contact(const scope *all, __local stage *group, uint first, uint second)
{
    uint place = atomic_inc(&group->count);
    if (place >= STAGE)
        return link_contact(all, atomic_inc(&all->report->contacts), first, second);
    group->slots[place][0] = first;
    group->slots[place][1] = second;
    return true;
}

static int apart_along(const scope *all, const seeker *ball, uint other, int axis)
{
    int apart = position_of(all, other, axis) - ball->position[axis];
    return ball->plain ? apart : bp_box_shortest(&all->substep->box, axis, apart);
}

// The first test is most of the search's work. It passes every ball that overlaps, and few others.
static bool overlaps(const scope *all, const seeker *ball, uint other)
{
    int across = apart_along(all, ball, other, 0);
    int up = apart_along(all, ball, other, 1);
    if ((long)across * across + (long)up * up >= ball->touch_squared)
        return false;
    double scale = all->substep->box.scale;
    return bp_collision_gap((bp_vector){across, up}, ball->radius, radius_of(all, other), scale).excess > 0;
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

// Searches cells whose buckets lie side by side. This and the searches below return false when there is no room for
// more contacts.
INLINED bool search_run(const scope *all, __local stage *group, const seeker *ball, const bp_gpu_level *level, uint row,
                        stretch columns)
{
    uint bucket = bucket_of(level, row, columns.first);
    uint other = max(all->buckets[bucket], ball->slot + 1);
    uint last = all->buckets[bucket + columns.count];
    if (last > other + LONG_RUN && atomic_or(&all->report->contacts, 0) > all->frame.contact_room)
        return false;
    for (; other < last; other++)
        if (overlaps(all, ball, other) && is_sorted_into(all, level, other, row, columns) &&
            !note_contact(all, group, ball->slot, other))
            return false;
    return true;
}

// The cells that hold the positions from `below` under a ball's to `above` over it.
static stretch cells_around(const scope *all, const seeker *ball, const bp_gpu_level *level, int axis, uint below,
                            uint above)
{
    const bp_box *box = &all->substep->box;
    uint size = box->size[axis];
    uint position = ball->plain ? ball->position[axis] : bp_box_wrap_stored(box, axis, ball->position[axis]);
    uint low = position - min(position, below); // NVIDIA's sub_sat takes a dozen instructions
    uint high = min(position + above, size);
    bool wraps = false;
    if (!ball->plain && box->period[axis]) {
        if (below + above >= size)
            return (stretch){0, level->cells[axis]};
        low = position - below + (position < below ? size : 0);
        high = position + above - (position + above >= size ? size : 0);
        wraps = high < low;
    }
    uint first = bp_gpu_cell(level->inverse, low);
    uint count = bp_gpu_cell(level->inverse, high) - first + 1;
    return (stretch){first, wraps ? min(count + level->cells[axis], level->cells[axis]) : count};
}

// Nearly every search of a large world is plain. Each row is then one run, and lower rows have earlier slots.
INLINED bool search_plainly(const scope *all, __local stage *group, const seeker *ball, const bp_gpu_level *level,
                            uint reach, uint below)
{
    stretch columns = cells_around(all, ball, level, 0, reach, reach);
    stretch rows = cells_around(all, ball, level, 1, below, reach);
    for (uint row = rows.first; rows.count--; row++)
        if (!search_run(all, group, ball, level, row, columns))
            return false;
    return true;
}

// A row is more than one run at the edge of a periodic box, and at the end of a ring.
INLINED bool search_anywhere(const scope *all, __local stage *group, const seeker *ball, const bp_gpu_level *level,
                             uint reach)
{
    stretch columns = cells_around(all, ball, level, 0, reach, reach);
    stretch rows = cells_around(all, ball, level, 1, reach, reach);
    for (uint row = rows.first; rows.count--; row = row + 1 < level->cells[1] ? row + 1 : 0)
        for (stretch rest = columns; rest.count;) {
            uint bucket = bucket_of(level, row, rest.first);
            uint spare = min(level->cells[0] - 1 - rest.first, level->mask - (bucket - level->first));
            stretch run = {rest.first, min(rest.count, spare + 1)};
            if (!search_run(all, group, ball, level, row, run))
                return false;
            rest.count -= run.count;
            rest.first = run.first + run.count < level->cells[0] ? run.first + run.count : 0;
        }
    return true;
}

static bool stays_inside(const bp_box *box, const seeker *ball, int axis, int reach)
{
    return !box->period[axis] | ((ball->position[axis] >= reach) & (ball->position[axis] < box->period[axis] - reach));
}

INLINED bool search(const scope *all, __local stage *group, uint slot, uint drift)
{
    const bp_box *box = &all->substep->box;
    seeker ball = {slot, {position_of(all, slot, 0), position_of(all, slot, 1)}, .radius = radius_of(all, slot)};
    uint radius = convert_uint_rtp(ball.radius * (float)box->scale);
    uint own = level_of(all, ball.radius);
    for (uint number = own; number < all->frame.level_count; number++) {
        bp_gpu_level level = all->levels[number];
        uint touch = radius + level.largest + 1; // the 1 is more than doubles can be wrong by
        uint reach = min(touch + drift, 1U << 30);
        ball.touch_squared = (ulong)touch * touch;
        ball.plain =
            level.mask == BP_GPU_NONE && stays_inside(box, &ball, 0, reach) && stays_inside(box, &ball, 1, reach);
        if (ball.plain ? !search_plainly(all, group, &ball, &level, reach, number == own ? drift : reach)
                       : !search_anywhere(all, group, &ball, &level, reach))
            return false;
    }
    return true;
}

KERNEL(find, stage)
{
    if (LANE == 0)
        group->count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint drift = all->report->tally.drift;
    FOR_EACH (slot, drift > all->frame.most_drift ? 0 : all->frame.count)
        if (!search(all, group, slot, drift))
            break;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint count = min(group->count, (uint)STAGE);
    if (LANE == 0 && count)
        group->first = atomic_add(&all->report->contacts, count);
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_IN_GROUP (place, count)
        link_contact(all, group->first + place, group->slots[place][0], group->slots[place][1]);
}
