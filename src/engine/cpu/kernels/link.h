// Lists the tasks between two rows. Both are in order of cell, so each vector of balls needs one unbroken run of
// shifts: from the first at which some lane faces a cell within its window, to the last.
#ifndef BP_ENGINE_CPU_KERNELS_LINK_H
#define BP_ENGINE_CPU_KERNELS_LINK_H

#include "engine/cpu/kernels.h"
#include "engine/cpu/simd/wide.h"

enum { USUAL_TASKS = 3 };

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

// The first place at which some lane faces a cell that is not below its `lowest`, given the place at which lane 0 does.
// No lane can get there a whole vector sooner, since later lanes want later cells.
static inline int32_t slide_back(const bp_word *cells, int32_t place, wide_int lowest)
{
#pragma GCC unroll 4
    for (int step = LANES / 2; step; step /= 2)
        place -= step & -(wide_signs(wide_load(cells + place - step) - lowest) != wide_first(LANES));
    return place;
}

// Whether any lane faces a cell below `beyond` in the vector at `cells`.
static inline uint32_t faces(const bp_word *cells, wide_int beyond, uint32_t lanes)
{
    return (wide_signs(wide_load(cells) - beyond) & lanes) != 0;
}

// A vector of balls, and the run of tasks that it needs.
typedef struct run {
    int32_t start;
    uint32_t tasks;
} run;

// `nearest` is the first partner of the vector's first ball.
ALWAYS_INLINE run measure_run(const bp_linking *linking, uint32_t block, int32_t nearest)
{
    const bp_word *cells = linking->partners.cells;
    wide_int centre = wide_load(linking->own.cells + block) - (uint32_t)linking->offset;
    wide_int beyond = centre + (uint32_t)linking->window + 1;
    uint32_t lanes = wide_first(linking->own.slots.last - linking->own.slots.first - block);
    run needed = {linking->same ? (int32_t)block + 1 : slide_back(cells, nearest, centre - (uint32_t)linking->window),
                  0};
    for (uint32_t tried = 0; needed.tasks == tried; tried += USUAL_TASKS + 1)
        for (uint32_t i = 0; i <= USUAL_TASKS; i++)
            needed.tasks += faces(cells + needed.start + (size_t)(tried + i) * BP_SHIFTS, beyond, lanes);
    return needed;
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
    const int32_t behind = linking.offset + linking.window;
    int32_t nearest = (int32_t)count_below(partners, own->cells[block].fixed - behind);

    while (block < end) {
        run runs[GROUP];
        size_t count = 0;
        size_t total = 0;
        for (; count < GROUP && block + count * LANES < end; count++) {
            uint32_t first = block + (uint32_t)count * LANES;
            if (!linking.same)
                nearest = skip_below(partners->cells, nearest, (uint32_t)(own->cells[first].fixed - behind));
            runs[count] = measure_run(&linking, first, nearest);
            total += runs[count].tasks;
        }
        if (worker->tasks.count + total > linking.most_tasks)
            return BP_ERROR_LIMIT;
        if (!BP_LIST_ROOM(memory, worker->tasks, total + USUAL_TASKS))
            return BP_ERROR_MEMORY;
        bp_task *tasks = worker->tasks.items + worker->tasks.count;
        worker->tasks.count += total;
        for (size_t i = 0; i < count; i++, block += LANES)
            tasks = write_run(tasks,
                              (bp_task){own->slots.first + block, (int32_t)partners->slots.first + runs[i].start,
                                        (uint32_t)worker->links.count - 1},
                              runs[i].tasks);
    }
    return BP_OK;
}

#endif
