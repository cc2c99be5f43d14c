// A worker is swept a few rows at a time: fly them and the row after, find their contacts, and resolve the lone ones
// while their balls are still in cache. A large world is then read from memory once a substep.
//
//   | resolved ... | finding | flown | not yet flown ... |
//                  ^ every contact of the balls before here is known
//
// That is for level 0. A ball of a higher level reaches across many rows, so those count as edges: they fly first, and
// all their contacts wait.
#include "engine/cpu/sweep.h"

#include "engine/cpu/admit.h"
#include "engine/cpu/kernels.h"
#include "engine/cpu/neighbour_list.h"
#include "engine/cpu/strays.h"

enum { STRIP = 8192, ALIGNMENT = 16 }; // in slots

static uint32_t round_up(uint32_t slot)
{
    return (slot + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

// The slots that the sweep itself flies: the inner ones, less those that another worker's vectors spill into.
static bp_span swept_slots(const bp_worker *worker)
{
    uint32_t first = bp_span_clamp(worker->inner, round_up(worker->inner.first + BP_OVERREAD));
    uint32_t last = worker->inner.last > BP_OVERREAD ? (worker->inner.last - BP_OVERREAD) / ALIGNMENT * ALIGNMENT : 0;
    return (bp_span){first, bp_span_clamp((bp_span){first, worker->inner.last}, last)};
}

static void fly(bp_world *world, bp_worker *worker, int level, bp_span slots)
{
    if (slots.first < slots.last)
        world->cpu->kernels->fly_sorted(world, &world->cpu->grid.levels[level], slots, &worker->drift[level],
                                        &worker->tally);
}

void bp_sweep_edges(void *context, int thread)
{
    bp_world *world = context;
    bp_worker *worker = &world->cpu->workers[thread];
    bp_span swept = swept_slots(worker);
    for (int level = 0; level < world->cpu->grid.level_count; level++) {
        bp_span slots = worker->slots[level];
        worker->drift[level] = 0;
        fly(world, worker, level, (bp_span){slots.first, bp_span_clamp(slots, swept.first)});
        fly(world, worker, level, (bp_span){bp_span_clamp(slots, swept.last), slots.last});
    }
}

static bool make_room(bp_world *world, bp_worker *worker, size_t candidates)
{
    if (BP_LIST_RESERVE(&world->memory, worker->open, candidates))
        return true;
    world->cpu->grid.out_of_memory = true;
    return false;
}

static bool search(bp_world *world, bp_worker *worker, int level, bp_span tasks, bp_admission *admit)
{
    size_t most =
        (worker->tasks.count < BP_BATCH ? worker->tasks.count : BP_BATCH) * BP_SHIFTS * world->cpu->kernels->lanes;
    while (tasks.first < tasks.last) {
        bp_span batch = {tasks.first, bp_span_clamp(tasks, tasks.first + BP_BATCH)};
        if (!make_room(world, worker, most) ||
            !admit(world, worker,
                   world->cpu->kernels->search(world, &world->cpu->grid.levels[level], worker, batch,
                                               worker->open.items + worker->open.count)))
            return false;
        tasks.first = batch.last;
    }
    return true;
}

static bool probe(bp_world *world, bp_worker *worker, bp_span probes, bp_admission *admit)
{
    while (probes.first < probes.last) {
        bp_span batch = {probes.first, bp_span_clamp(probes, probes.first + BP_BATCH)};
        if (!make_room(world, worker, (size_t)BP_BATCH * world->cpu->kernels->lanes) ||
            !admit(world, worker,
                   world->cpu->kernels->probe(world, worker, batch, worker->open.items + worker->open.count)))
            return false;
        probes.first = batch.last;
    }
    return true;
}

static bool admit_sorted(bp_world *world, bp_worker *worker, size_t count)
{
    count = bp_strays_drop(world, worker->open.items + worker->open.count, count);
    return bp_admit_open(world, worker, count);
}

// For balls that need not fly first.
static bool search_all(bp_world *world, bp_worker *worker, bp_admission *admit)
{
    const bp_grid *grid = &world->cpu->grid;
    worker->open.count = 0;
    for (int level = 0; level < grid->level_count; level++)
        if (!search(world, worker, level, worker->level_tasks[level], admit))
            return false;
    return probe(world, worker, (bp_span){0, (uint32_t)worker->probes.count}, admit);
}

static void sweep_neighbours(bp_world *world, bp_worker *worker)
{
    if (world->cpu->grid.age == 0) {
        bp_neighbour_list_begin(world, worker);
        if (!search_all(world, worker, bp_neighbour_list_add))
            return;
        bp_neighbour_list_end(world, worker);
    }
    bp_neighbour_list_sweep(world, worker);
}

void bp_sweep_worker(void *context, int thread)
{
    bp_world *world = context;
    const bp_grid *grid = &world->cpu->grid;
    const bp_row *rows = grid->rows.items;
    bp_worker *worker = &world->cpu->workers[thread];
    bp_span unflown = grid->age ? swept_slots(worker) : (bp_span){0, 0};
    worker->open.count = worker->waiting.count = worker->crossing.count = worker->handed.count = 0;
    worker->counted = worker->inner;
    worker->flying = worker->resolving = 0;
    atomic_store_explicit(&worker->arrivals, 0, memory_order_relaxed);
    if (grid->listed) {
        sweep_neighbours(world, worker);
        return;
    }

    bool going = true;
    bp_span tasks = {0, 0};
    bp_span probes = {0, 0};
    for (int level = 0; level < grid->level_count; level++) {
        for (uint32_t row = worker->rows[level].first, last = worker->rows[level].last; row < last && going;) {
            for (uint32_t enough = rows[row].first + STRIP; row < last && rows[row].first < enough;)
                row++;
            double start = bp_clock_read(&world->clock);
            uint32_t needed = bp_span_clamp(unflown, round_up(rows[row < last ? row + 1 : row].first));
            fly(world, worker, 0, (bp_span){unflown.first, needed});
            unflown.first = needed;
            worker->flying += bp_clock_read(&world->clock) - start;

            worker->prefetch = (bp_prefetch){grid->age && level == 0 ? needed : rows[row].first, 0};
            tasks = (bp_span){tasks.last, rows[row - 1].task_end};
            probes = (bp_span){probes.last, rows[row - 1].probe_end};
            going = search(world, worker, level, tasks, admit_sorted) && probe(world, worker, probes, admit_sorted);

            start = bp_clock_read(&world->clock);
            going = going && bp_admit_settle(world, worker, rows[row].first);
            worker->resolving += bp_clock_read(&world->clock) - start;
        }
    }
    fly(world, worker, 0, unflown); // if the worker gave up, its balls must still keep time with the others
}

void bp_sweep_survey(void *context, int thread)
{
    bp_world *world = context;
    search_all(world, &world->cpu->workers[thread], bp_admit_survey);
}
