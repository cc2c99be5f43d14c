// A substep on the grid: sort if the order may not last it, then sweep, then resolve.
#include "engine/cpu/grid.h"

#include "engine/cpu/kernels.h"
#include "engine/cpu/plan.h"
#include "engine/cpu/resolve.h"
#include "engine/cpu/sort.h"
#include "engine/cpu/sweep.h"
#include "engine/cpu/tasks.h"

#include <string.h>

// In units. A difference of points may fall short of the truth by one.
static double drift_of(const bp_world *world, int level)
{
    uint32_t most = 0;
    for (int thread = 0; thread < world->threads.size; thread++)
        most = world->workers[thread].drift[level] > most ? world->workers[thread].drift[level] : most;
    return (most + 1.0) * (1 << world->grid.levels[level].shift);
}

bool bp_grid_holds(const bp_world *world, double flight)
{
    bool holds = world->grid.sorted;
    for (int thread = 0; holds && thread < world->threads.size; thread++)
        holds = !world->workers[thread].jumped;
    for (int level = 0; holds && level < world->grid.level_count; level++)
        holds = drift_of(world, level) + flight <= world->grid.levels[level].allowance;
    return holds;
}

// The first of a level's rows whose number is not below `number`.
static uint32_t find_row(const bp_grid *grid, const bp_level *level, uint32_t number)
{
    const bp_row *rows = grid->rows.items;
    uint32_t first = level->rows.first;
    uint32_t if_unbroken = first + (number - rows[first].number);
    if (bp_span_has(level->rows, if_unbroken) && rows[if_unbroken].number == number)
        return if_unbroken;
    for (uint32_t count = level->rows.last - first; count;) {
        uint32_t half = count / 2;
        first += rows[first + half].number < number ? count - half : 0;
        count = half;
    }
    return first;
}

bp_span bp_grid_rows_between(const bp_grid *grid, const bp_level *level, int64_t low, int64_t high)
{
    low = low < 0 ? 0 : low > INT32_MAX ? INT32_MAX : low;
    high = high < low ? low : high > INT32_MAX ? INT32_MAX : high;
    return (bp_span){find_row(grid, level, bp_grid_row(level, (uint32_t)low)),
                     find_row(grid, level, bp_grid_row(level, (uint32_t)high) + 1)};
}

static void wrap(bp_world *world, bp_span slots)
{
    for (int axis = 0; axis < 2; axis++) {
        bp_word *positions = bp_store_positions(&world->store, axis);
        for (uint32_t slot = slots.first; slot < slots.last; slot++)
            positions[slot].fixed = bp_box_wrap(&world->box, axis, positions[slot].fixed);
    }
}

// A sort follows the flight, so that the order is good for this substep however far the balls have flown.
static void fly_and_observe(void *context, int thread)
{
    enum { CHUNK = 2048 };
    bp_world *world = context;
    bp_worker *worker = &world->workers[thread];
    bp_span share = bp_world_share(world, thread);
    bp_plan_begin_observing(worker);
    for (uint32_t first = share.first; first < share.last; first += CHUNK) {
        bp_span slots = {first, bp_span_clamp(share, first + CHUNK)};
        if (world->substep.surveying)
            wrap(world, slots);
        else
            world->kernels->fly(&world->substep, slots, &worker->tally);
        bp_plan_observe(world, slots, worker);
    }
}

static void observe(void *context, int thread)
{
    bp_world *world = context;
    bp_plan_begin_observing(&world->workers[thread]);
    bp_plan_observe(world, bp_world_share(world, thread), &world->workers[thread]);
}

// A worker's first row is read by the worker before it, or by the last one across a periodic edge.
static bp_span inner_slots(const bp_world *world, const bp_worker *worker)
{
    const bp_grid *grid = &world->grid;
    bp_span rows = worker->rows[0];
    if (grid->level_count != 1 || bp_grid_has_failed(&world->grid))
        return (bp_span){0, 0};
    rows.first += rows.first < rows.last && (worker != world->workers || world->box.periodic);
    return bp_grid_slots(grid, rows);
}

// Too many tasks may only mean that the skin was too thick for the crowd.
static void sort_and_list(bp_world *world)
{
    bp_grid *grid = &world->grid;
    do {
        grid->too_deep = false;
        bp_plan_grid(world);
        if (bp_sort_balls(world))
            bp_threads_run(&world->threads, BP_PHASE_SORT, bp_tasks_list, world);
        else
            grid->out_of_memory = true;
    } while (grid->too_deep && !grid->out_of_memory && bp_plan_thin_skin(world));
}

static void fly_and_sort(bp_world *world, double flight)
{
    bp_grid *grid = &world->grid;
    bool measured = grid->sorted && grid->level_count && !world->substep.surveying;
    bp_plan_skin(world, measured ? (drift_of(world, grid->main_level) + flight) / (grid->age + 1) : 0);
    bp_threads_balance(&world->threads);
    bp_threads_run(&world->threads, BP_PHASE_FLY, fly_and_observe, world);
    if (world->ranks.comm) {
        bp_ranks_migrate(world);
        bp_threads_run(&world->threads, BP_PHASE_SORT, observe, world);
    }
    sort_and_list(world);
    grid->listed_tests = 0;
    for (bp_worker *worker = world->workers; worker < world->workers + world->threads.size; worker++) {
        worker->inner = inner_slots(world, worker);
        worker->jumped = false;
        grid->listed_tests += worker->tests;
        memset(worker->drift, 0, sizeof worker->drift);
    }
    if (world->ranks.comm)
        bp_ranks_guard_edges(world);
    grid->balls = world->store.count;
    grid->age = 0;
    grid->sorts++;
}

// The sweep mixes three phases, and its time is shared out by the workers' own clocks.
static void sweep(bp_world *world)
{
    bp_threads *threads = &world->threads;
    bp_threads_run(threads, BP_PHASE_FIND, bp_sweep_worker, world);
    for (const bp_worker *worker = world->workers; threads->timed && worker < world->workers + threads->size;
         worker++) {
        threads->seconds[BP_PHASE_FLY] += worker->flying / threads->size;
        threads->seconds[BP_PHASE_RESOLVE] += worker->resolving / threads->size;
        threads->seconds[BP_PHASE_FIND] -= (worker->flying + worker->resolving) / threads->size;
    }
}

static void resolve(bp_world *world)
{
    if (!bp_grid_has_failed(&world->grid))
        bp_threads_run(&world->threads, BP_PHASE_RESOLVE, bp_resolve_worker, world);
    if (world->ranks.comm)
        bp_ranks_resolve(world);
    else if (world->threads.size > 1 && !bp_grid_has_failed(&world->grid))
        bp_resolve_deferred(world);
}

void bp_grid_substep(bp_world *world, double farthest_flight)
{
    bp_grid *grid = &world->grid;
    const bp_comm *comm = world->ranks.comm;
    bool surveying = world->substep.surveying;
    if (bp_comm_total(comm, surveying || bp_plan_is_due(world) || !bp_grid_holds(world, farthest_flight))) {
        fly_and_sort(world, farthest_flight);
    } else {
        grid->age++;
        bp_threads_run(&world->threads, BP_PHASE_FLY, bp_sweep_edges, world);
    }
    if (!bp_grid_has_failed(&world->grid))
        sweep(world);
    bool going = !bp_comm_total(comm, bp_grid_has_failed(&world->grid));
    if (going && comm)
        bp_ranks_find(world);
    if (going && !surveying)
        resolve(world);
    grid->pair_tests += surveying ? 0 : grid->listed_tests;
    // After a survey the order is not trusted: a ball that was added partly behind a wall has yet to jump out of it.
    grid->sorted = going && !bp_grid_has_failed(&world->grid) && !surveying;
}

void bp_grid_free_columns(bp_grid *grid, bp_memory *memory)
{
    void *blocks[] = {grid->points, grid->anchors, grid->reaches, grid->marks};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        bp_memory_free(memory, blocks[i]);
    grid->points = grid->anchors = grid->reaches = NULL;
    grid->marks = NULL;
    grid->capacity = 0;
}

void bp_grid_destroy(bp_grid *grid, bp_memory *memory)
{
    bp_grid_free_columns(grid, memory);
    bp_memory_free(memory, grid->rows.items);
    bp_sparse_destroy(&grid->sparse, memory);
}

void bp_grid_destroy_worker(bp_worker *worker, bp_memory *memory)
{
    void *blocks[] = {worker->tally.events.items, worker->links.items,   worker->tasks.items,    worker->probes.items,
                      worker->open.items,         worker->waiting.items, worker->crossing.items, worker->deferred.items,
                      worker->bins.items,         worker->counts.items,  worker->keys[0].items,  worker->keys[1].items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        bp_memory_free(memory, blocks[i]);
    bp_contact_free_queue(&worker->queue, memory);
    bp_sparse_destroy(&worker->sparse, memory);
}
