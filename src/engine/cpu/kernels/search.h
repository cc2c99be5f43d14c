// The search never decides anything: it may list a pair that does not overlap, but never misses one that does, and
// pair.h has the last word. That lets it be rough. A ball's point is its two coordinates cut to 16 bits each, so one
// subtraction and one multiply-add give a whole vector of squared distances. Points wrap around every few rows'
// heights, which can only make far balls look near.
#ifndef BP_ENGINE_CPU_KERNELS_SEARCH_H
#define BP_ENGINE_CPU_KERNELS_SEARCH_H

#include "engine/cpu/kernels.h"
#include "engine/cpu/simd/wide.h"

// The lanes that come within reach of any of the `shifts` vectors that start at `partner`.
ALWAYS_INLINE uint32_t meet(wide_int point, wide_int reach, const bp_word *points, const bp_word *reaches,
                            ptrdiff_t partner, int shifts, uint32_t limit)
{
    wide_int nearest = {0};
#pragma GCC unroll 8
    for (int shift = 0; shift < shifts; shift++) {
        wide_int squared = wide_point_square(wide_point_subtract(point, wide_load_shifted(points + partner, shift)));
        if (reaches)
            nearest |= squared - wide_point_square(reach + wide_load_shifted(reaches + partner, shift));
        else
            nearest = shift ? wide_min(nearest, squared) : squared;
    }
    return wide_signs(reaches ? nearest : nearest - limit);
}

// Lists the pairs behind one lane of a task that came within reach.
ALWAYS_INLINE bp_candidate *list_pairs(const bp_word *points, const bp_word *reaches, uint32_t limit, uint32_t offset,
                                       const bp_task *task, const bp_link *link, int lane, bp_candidate *found)
{
    uint32_t slot = task->first + (uint32_t)lane;
    wide_int point = wide_point_subtract(wide_splat(points[slot].bits), wide_splat(offset));
    wide_int reach = reaches ? wide_splat(reaches[slot].bits) : point;
    uint32_t shifts = 0;
    for (int shift = 0; shift < BP_SHIFTS; shift += LANES)
        shifts |= meet(point, reach, points, reaches, task->partner + lane + shift, 1, limit) << shift;
    shifts &= (1U << BP_SHIFTS) - 1;
    do {
        uint32_t partner = (uint32_t)(task->partner + lane + __builtin_ctz(shifts));
        if (__builtin_expect(slot < link->last && bp_span_has(link->partners, partner), 1))
            *found++ = (bp_candidate){{slot, partner}, link->image};
    } while ((shifts &= shifts - 1));
    return found;
}

static inline uint32_t bits_below(int64_t count)
{
    return (1U << (count < 0 ? 0 : count > 31 ? 31 : count)) - 1;
}

// The same for a neighbour list, where most lanes have hits: a bit for each pair, so that listing has no inner loop.
ALWAYS_INLINE bp_candidate *list_many_pairs(const bp_word *points, const bp_word *reaches, uint32_t limit,
                                            uint32_t offset, bp_task task, bp_link link, bp_candidate *found)
{
    enum { AT_ONCE = 64 / LANES < BP_SHIFTS ? 64 / LANES : BP_SHIFTS };
    wide_int point = wide_point_subtract(wide_load(points + task.first), wide_splat(offset));
    wide_int reach = reaches ? wide_load(reaches + task.first) : point;
    uint32_t own = wide_first(link.last - task.first);
    uint32_t partners = bits_below((int64_t)link.partners.last - task.partner) &
                        ~bits_below((int64_t)link.partners.first - task.partner);
    for (int first = 0; first < BP_SHIFTS; first += AT_ONCE, task.partner += AT_ONCE) {
        uint64_t pairs = 0;
#pragma GCC unroll 8
        for (int shift = 0; shift < AT_ONCE; shift++, partners >>= 1)
            pairs |= (uint64_t)(meet(point, reach, points, reaches, task.partner + shift, 1, limit) & own & partners)
                     << shift * LANES;
        for (; pairs; pairs &= pairs - 1) {
            uint32_t bit = (uint32_t)__builtin_ctzll(pairs);
            *found++ = (bp_candidate){{task.first + bit % LANES, (uint32_t)task.partner + bit % LANES + bit / LANES},
                                      link.image};
        }
    }
    return found;
}

enum { GROUP = 64 }; // tasks or probes

// A bit for each member of a group in which some lane came within reach.
static inline uint64_t any_lanes(const uint32_t *lanes, size_t count)
{
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i += LANES)
        hits |= (uint64_t)(wide_signs(-wide_load(lanes + i)) & wide_first((uint32_t)(count - i))) << i;
    return hits;
}

// A loop over one member's lanes would be mispredicted, so hits are listed in rounds, each of which takes one lane from
// every member that has any left.
static inline int take_lane(uint32_t *lanes, int member, uint64_t *hits)
{
    int lane = __builtin_ctz(lanes[member]);
    lanes[member] &= lanes[member] - 1;
    *hits ^= (uint64_t)(lanes[member] == 0) << member;
    return lane;
}

// Points at the next two blocks to prefetch, each of a vector for every task of a group.
static inline void next_blocks(const bp_world *world, bp_prefetch *prefetch, const bp_word *blocks[2])
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_store *store = &world->store;
    const bp_word *columns[][2] = {{bp_store_positions(store, 0), bp_store_velocities(store, 0)},
                                   {bp_store_positions(store, 1), bp_store_velocities(store, 1)},
                                   {grid->points, grid->anchors},
                                   {grid->rooms, grid->rooms}};
    size_t slot = prefetch->slot + GROUP * LANES <= grid->capacity ? prefetch->slot : 0;
    blocks[0] = columns[prefetch->turn][0] + slot;
    blocks[1] = columns[prefetch->turn][1] + slot;
    if (++prefetch->turn == 3U + (grid->rooms != NULL))
        *prefetch = (bp_prefetch){prefetch->slot + GROUP * LANES, 0};
}

// Plays a group of tasks without a branch, then goes back to those that had a hit.
ALWAYS_INLINE bp_candidate *search_tasks(const bp_world *world, const bp_level *level, bp_worker *worker, bp_span span,
                                         const bp_word *reaches, bool periodic, bp_candidate *found)
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_word *points = grid->points;
    const bp_link *links = worker->links.items;
    const uint32_t limit = level->limit;
    if (grid->listed) {
        for (const bp_task *task = worker->tasks.items + span.first; task < worker->tasks.items + span.last; task++)
            found = list_many_pairs(points, reaches, limit, level->offsets[links[task->link].image], *task,
                                    links[task->link], found);
        return found;
    }
    for (uint32_t first = span.first; first < span.last; first += GROUP) {
        const bp_task *tasks = worker->tasks.items + first;
        size_t count = span.last - first < GROUP ? span.last - first : GROUP;
        uint32_t lanes[GROUP]; // of each task, that came within reach
        const bp_word *blocks[2];
        next_blocks(world, &worker->prefetch, blocks);
        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(blocks[0] + i * LANES, 0, 2);
            __builtin_prefetch(blocks[1] + i * LANES, 0, 2);
            wide_int point = wide_load(points + tasks[i].first);
            wide_int reach = reaches ? wide_load(reaches + tasks[i].first) : point;
            if (periodic)
                point = wide_point_subtract(point, wide_splat(level->offsets[links[tasks[i].link].image]));
            lanes[i] = meet(point, reach, points, reaches, tasks[i].partner, BP_SHIFTS, limit);
        }
        for (uint64_t hits = any_lanes(lanes, count); hits;)
            for (uint64_t round = hits; round; round &= round - 1) {
                int i = __builtin_ctzll(round);
                const bp_link *link = &links[tasks[i].link];
                int lane = take_lane(lanes, i, &hits);
                found = list_pairs(points, reaches, limit, periodic ? level->offsets[link->image] : 0, &tasks[i], link,
                                   lane, found);
            }
    }
    return found;
}

static size_t search(const bp_world *world, const bp_level *level, bp_worker *worker, bp_span tasks,
                     bp_candidate *found)
{
    const bp_word *reaches = world->cpu->grid.reaches;
    bool periodic = bp_box_is_periodic(&world->box);
    if (level->mixed && reaches)
        return (size_t)(search_tasks(world, level, worker, tasks, reaches, periodic, found) - found);
    return (size_t)((periodic ? search_tasks(world, level, worker, tasks, NULL, true, found)
                              : search_tasks(world, level, worker, tasks, NULL, false, found)) -
                    found);
}

#endif
