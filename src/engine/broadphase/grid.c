// A substep on the grid: sort if the order may not last it, then sweep, then resolve.
#include "engine/broadphase/grid.h"

#include "engine/broadphase/plan.h"
#include "engine/broadphase/sort.h"
#include "engine/broadphase/sweep.h"
#include "engine/broadphase/tasks.h"
#include "engine/kernels.h"
#include "engine/resolve.h"

#include <string.h>

bool bp_grid_has_failed(const bp_world *world)
{
    for (int member = 0; member < world->team.size; member++)
        if (world->bands[member].tally.outcome.out_of_memory || world->bands[member].tally.outcome.too_deep)
            return true;
    return false;
}

// In units. A difference of points may fall short of the truth by one.
static double drift_of(const bp_world *world, int level)
{
    uint32_t most = 0;
    for (int member = 0; member < world->team.size; member++)
        most = world->bands[member].drift[level] > most ? world->bands[member].drift[level] : most;
    return (most + 1.0) * (1 << world->grid.levels[level].shift);
}

bool bp_grid_holds(const bp_world *world, double flight)
{
    bool holds = world->grid.sorted;
    for (int member = 0; holds && member < world->team.size; member++)
        holds = !world->bands[member].jumped;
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

// A sort follows the flight, so that the order is good for this substep however far the balls have flown.
static void fly_and_observe(void *context, int member)
{
    enum { CHUNK = 2048 };
    bp_world *world = context;
    bp_band *band = &world->bands[member];
    bp_span share = bp_world_share(world, member);
    bp_plan_begin_observing(band);
    for (uint32_t first = share.first; first < share.last; first += CHUNK) {
        bp_span slots = {first, first + CHUNK < share.last ? first + CHUNK : share.last};
        if (!world->substep.surveying)
            world->kernels->fly(&world->substep, slots, &band->tally);
        for (int axis = 0; axis < 2 && world->substep.surveying; axis++)
            for (bp_word *at = bp_store_positions(&world->store, axis) + first, *end = at + (slots.last - first);
                 at < end; at++)
                at->fixed = bp_box_wrap(&world->box, axis, at->fixed);
        bp_plan_observe(world, slots, band);
    }
}

// A band's first row is read by the band before it, or by the last one across a periodic edge.
static bp_span inner_slots(const bp_world *world, const bp_band *band)
{
    const bp_grid *grid = &world->grid;
    bp_span rows = band->rows[0];
    if (grid->level_count > 1)
        return (bp_span){0, 0};
    rows.first += rows.first < rows.last && (band != world->bands || world->box.periodic);
    return bp_grid_slots(grid, rows);
}

static bool forgive_depth(bp_world *world)
{
    bool too_deep = false;
    for (int member = 0; member < world->team.size; member++)
        too_deep |= world->bands[member].tally.outcome.too_deep != 0;
    if (!too_deep || !bp_plan_thin_skin(world))
        return false;
    for (int member = 0; member < world->team.size; member++)
        world->bands[member].tally.outcome.too_deep = 0;
    return true;
}

static void sort(bp_world *world, double flight)
{
    bp_grid *grid = &world->grid;
    bool measured = grid->sorted && !world->substep.surveying;
    bp_plan_skin(world, measured ? (drift_of(world, grid->main_level) + flight) / (grid->age + 1) : 0);
    bp_team_run(&world->team, BP_PHASE_FLY, fly_and_observe, world);
    do {
        bp_plan_grid(world);
        if (!bp_sort_balls(world)) {
            world->bands[0].tally.outcome.out_of_memory = 1;
            return;
        }
        bp_team_run(&world->team, BP_PHASE_SORT, bp_tasks_list, world);
    } while (forgive_depth(world));

    for (bp_band *band = world->bands; band < world->bands + world->team.size; band++) {
        band->inner = inner_slots(world, band);
        band->jumped = false;
        memset(band->drift, 0, sizeof band->drift);
    }
    grid->balls = world->store.count;
    grid->age = 0;
    grid->sorts++;
}

// The sweep mixes three phases, and its time is shared out by the bands' own clocks.
static void sweep(bp_world *world)
{
    bp_team *team = &world->team;
    bp_team_run(team, BP_PHASE_FIND, bp_sweep_band, world);
    for (const bp_band *band = world->bands; band < world->bands + team->size; band++) {
        team->seconds[BP_PHASE_FLY] += band->flying / team->size;
        team->seconds[BP_PHASE_RESOLVE] += band->resolving / team->size;
        team->seconds[BP_PHASE_FIND] -= (band->flying + band->resolving) / team->size;
        world->grid.pair_tests += world->substep.surveying ? 0 : band->tests;
    }
}

void bp_grid_substep(bp_world *world, double farthest_flight)
{
    bp_grid *grid = &world->grid;
    bool surveying = world->substep.surveying;
    if (!surveying && grid->age + 1 < BP_OLDEST_SORT && bp_grid_holds(world, farthest_flight)) {
        grid->age++;
        bp_team_run(&world->team, BP_PHASE_FLY, bp_sweep_edges, world);
    } else {
        sort(world, farthest_flight);
    }
    if (!bp_grid_has_failed(world))
        sweep(world);
    if (!bp_grid_has_failed(world) && !surveying)
        bp_team_run(&world->team, BP_PHASE_RESOLVE, bp_resolve_band, world);
    if (!bp_grid_has_failed(world) && !surveying && world->team.size > 1)
        bp_resolve_deferred(world);
    // After a survey the order is not trusted: a ball that was added partly behind a wall has yet to jump out of it.
    grid->sorted = !bp_grid_has_failed(world) && !surveying;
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

void bp_grid_destroy_band(bp_band *band, bp_memory *memory)
{
    void *blocks[] = {band->tally.events.items, band->links.items,   band->tasks.items,    band->probes.items,
                      band->open.items,         band->waiting.items, band->crossing.items, band->deferred.items,
                      band->bins.items,         band->counts.items,  band->keys[0].items,  band->keys[1].items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        bp_memory_free(memory, blocks[i]);
    bp_contact_free_queue(&band->queue, memory);
    bp_sparse_destroy(&band->sparse, memory);
}
