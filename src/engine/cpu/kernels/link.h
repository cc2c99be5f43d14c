// Lists the tasks between two rows. Both are in order of cell, so each vector of balls needs one unbroken run of
// shifts: from the first at which some lane faces a cell within its window, to the last.
#ifndef BP_ENGINE_CPU_KERNELS_LINK_H
#define BP_ENGINE_CPU_KERNELS_LINK_H

#include "engine/cpu/kernels.h"
#include "engine/cpu/simd/wide.h"

enum { USUAL_TASKS = 3, USUAL_IN_SAME_ROW = 2 }; // the most that a vector of balls usually has in a link

static uint32_t count_below(const bp_keys *keys, int32_t cell)
{
    uint32_t count = keys->slots.last - keys->slots.first;
    if (keys->cells[0].fixed >= cell)
        return 0;
    if (keys->cells[count - 1].fixed < cell)
        return count;
    uint32_t first = 0;
    for (; count; count /= 2)
        first += keys->cells[first + count / 2].fixed < cell ? count - count / 2 : 0;
    return first;
}

// The first place from `place` on whose cell is not below `lowest`.
static inline int32_t skip_below(const bp_word *cells, int32_t place, uint32_t lowest)
{
    for (int below = 2 * LANES; below == 2 * LANES; place += below)
        below = __builtin_popcount(wide_signs(wide_load(cells + place) - lowest) |
                                   wide_signs(wide_load(cells + place + LANES) - lowest) << LANES);
    return place;
}

// Whether any lane faces a cell below `beyond` in the vector at `cells`.
static inline uint32_t faces(const bp_word *cells, wide_int beyond, uint32_t lanes)
{
    return (wide_signs(wide_load(cells) - beyond) & lanes) != 0;
}

// Where each of some vectors starts its run: the first place at which any lane faces a cell in its window, or beyond.
// No lane gets there a whole vector before lane 0, since later lanes want later cells, so halving finds it. Each round
// goes through all the vectors, which then need not wait for one another. `nearest` follows lane 0's first partner.
static inline void find_starts(const bp_linking *linking, uint32_t block, size_t count, int32_t *nearest,
                               int32_t *starts)
{
    const bp_word *own = linking->own.cells + block;
    const bp_word *cells = linking->partners.cells;
    const uint32_t behind = (uint32_t)(linking->offset + linking->window);
    if (linking->same) {
        for (size_t i = 0; i < count; i++)
            starts[i] = (int32_t)(block + i * LANES) + 1;
        return;
    }
    for (size_t i = 0; i < count; i++)
        starts[i] = *nearest = skip_below(cells, *nearest, own[i * LANES].bits - behind);
#pragma GCC unroll 4
    for (int step = LANES / 2; step; step /= 2)
        for (size_t i = 0; i < count; i++) {
            wide_int lowest = wide_load(own + i * LANES) - behind;
            starts[i] -= step & -(wide_signs(wide_load(cells + starts[i] - step) - lowest) != wide_first(LANES));
        }
}

// It looks for the `usual` number without a branch.
ALWAYS_INLINE uint32_t count_tasks(const bp_linking *linking, uint32_t block, int32_t start, uint32_t usual)
{
    wide_int beyond = wide_load(linking->own.cells + block) + (uint32_t)(linking->window + 1 - linking->offset);
    uint32_t lanes = wide_first(linking->own.slots.last - linking->own.slots.first - block);
    uint32_t tasks = 0;
    const bp_word *cells = linking->partners.cells + start;
    for (size_t i = 0; i < usual; i++)
        tasks += faces(cells + i * BP_SHIFTS, beyond, lanes);
    for (size_t i = usual; faces(cells + i * BP_SHIFTS, beyond, lanes); i++)
        tasks++;
    return tasks;
}

// The usual number of tasks is written whether or not they are needed, which saves a branch.
static inline bp_task *write_run(bp_task *tasks, bp_task task, uint32_t count)
{
    for (uint32_t i = 0; i < USUAL_TASKS; i++, task.partner += BP_SHIFTS)
        tasks[i] = task;
    for (uint32_t i = USUAL_TASKS; i < count; i++, task.partner += BP_SHIFTS)
        tasks[i] = task;
    return tasks + count;
}

static bp_status link_rows(const bp_linking *request, bp_worker *worker, bp_memory *memory)
{
    enum { GROUP = 64 };
    const bp_linking linking = *request;
    const bp_keys *own = &linking.own;
    const bp_keys *partners = &linking.partners;
    int32_t last_cell = partners->cells[partners->slots.last - partners->slots.first - 1].fixed;
    uint32_t block = count_below(own, partners->cells[0].fixed + linking.offset - linking.window);
    uint32_t end = count_below(own, last_cell + linking.offset + linking.window + 1);
    if (block >= end)
        return BP_OK;
    int32_t nearest = (int32_t)count_below(partners, own->cells[block].fixed - linking.offset - linking.window);

    while (block < end) {
        int32_t starts[GROUP];
        uint32_t needed[GROUP];
        size_t count = end - block < GROUP * LANES ? (end - block + LANES - 1) / LANES : GROUP;
        find_starts(&linking, block, count, &nearest, starts);
        size_t total = 0;
        for (size_t i = 0; i < count; i++)
            total += needed[i] = linking.same
                                     ? count_tasks(&linking, block + (uint32_t)i * LANES, starts[i], USUAL_IN_SAME_ROW)
                                     : count_tasks(&linking, block + (uint32_t)i * LANES, starts[i], USUAL_TASKS);
        if (worker->tasks.count + total > linking.most_tasks)
            return BP_ERROR_LIMIT;
        if (!BP_LIST_RESERVE(memory, worker->tasks, total + USUAL_TASKS))
            return BP_ERROR_MEMORY;
        bp_task *tasks = worker->tasks.items + worker->tasks.count;
        worker->tasks.count += total;
        for (size_t i = 0; i < count; i++, block += LANES)
            tasks = write_run(tasks,
                              (bp_task){own->slots.first + block, (int32_t)partners->slots.first + starts[i],
                                        (uint32_t)worker->links.count - 1},
                              needed[i]);
    }
    return BP_OK;
}

#endif
