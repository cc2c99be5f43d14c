// A substep on the grid: sort if the order may not last it, then sweep, then resolve.
#include "engine/broadphase/grid.h"

#include "engine/broadphase/plan.h"
#include "engine/broadphase/sort.h"
#include "engine/broadphase/sweep.h"
#include "engine/broadphase/tasks.h"
#include "engine/kernels.h"
#include "engine/resolve.h"

#include <string.h>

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

static void wrap(bp_world *world, bp_span slots)
{
    for (int axis = 0; axis < 2; axis++) {
        bp_word *positions = bp_store_positions(&world->store, axis);
        for (uint32_t slot = slots.first; slot < slots.last; slot++)
            positions[slot].fixed = bp_box_wrap(&world->box, axis, positions[slot].fixed);
    }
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
        bp_span slots = {first, bp_span_clamp(share, first + CHUNK)};
        if (world->substep.surveying)
            wrap(world, slots);
        else
            world->kernels->fly(&world->substep, slots, &band->tally);
        bp_plan_observe(world, slots, band);
    }
}

static void observe(void *context, int member)
{
    bp_world *world = context;
    bp_plan_begin_observing(&world->bands[member]);
    bp_plan_observe(world, bp_world_share(world, member), &world->bands[member]);
}

// A band's first row is read by the band before it, or by the last one across a periodic edge.
static bp_span inner_slots(const bp_world *world, const bp_band *band)
{
    const bp_grid *grid = &world->grid;
    bp_span rows = band->rows[0];
    if (grid->level_count != 1 || bp_grid_has_failed(&world->grid))
        return (bp_span){0, 0};
    rows.first += rows.first < rows.last && (band != world->bands || world->box.periodic);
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
            bp_team_run(&world->team, BP_PHASE_SORT, bp_tasks_list, world);
        else
            grid->out_of_memory = true;
    } while (grid->too_deep && !grid->out_of_memory && bp_plan_thin_skin(world));
}

static void fly_and_sort(bp_world *world, double flight)
{
    bp_grid *grid = &world->grid;
    bool measured = grid->sorted && grid->level_count && !world->substep.surveying;
    bp_plan_skin(world, measured ? (drift_of(world, grid->main_level) + flight) / (grid->age + 1) : 0);
    bp_team_balance(&world->team);
    bp_team_run(&world->team, BP_PHASE_FLY, fly_and_observe, world);
    if (world->ranks.seam) {
        bp_ranks_migrate(world);
        bp_team_run(&world->team, BP_PHASE_SORT, observe, world);
    }
    sort_and_list(world);
    grid->listed_tests = 0;
    for (bp_band *band = world->bands; band < world->bands + world->team.size; band++) {
        band->inner = inner_slots(world, band);
        band->jumped = false;
        grid->listed_tests += band->tests;
        memset(band->drift, 0, sizeof band->drift);
    }
    if (world->ranks.seam)
        bp_ranks_guard_edges(world);
    grid->balls = world->store.count;
    grid->age = 0;
    grid->sorts++;
}

// The sweep mixes three phases, and its time is shared out by the bands' own clocks.
static void sweep(bp_world *world)
{
    bp_team *team = &world->team;
    bp_team_run(team, BP_PHASE_FIND, bp_sweep_band, world);
    for (const bp_band *band = world->bands; team->timed && band < world->bands + team->size; band++) {
        team->seconds[BP_PHASE_FLY] += band->flying / team->size;
        team->seconds[BP_PHASE_RESOLVE] += band->resolving / team->size;
        team->seconds[BP_PHASE_FIND] -= (band->flying + band->resolving) / team->size;
    }
}

static void resolve(bp_world *world)
{
    if (!bp_grid_has_failed(&world->grid))
        bp_team_run(&world->team, BP_PHASE_RESOLVE, bp_resolve_band, world);
    if (world->ranks.seam)
        bp_ranks_resolve(world);
    else if (world->team.size > 1 && !bp_grid_has_failed(&world->grid))
        bp_resolve_deferred(world);
}

void bp_grid_substep(bp_world *world, double farthest_flight)
{
    bp_grid *grid = &world->grid;
    const bp_seam *seam = world->ranks.seam;
    bool surveying = world->substep.surveying;
    if (bp_seam_total(seam, surveying || bp_plan_is_due(world) || !bp_grid_holds(world, farthest_flight))) {
        fly_and_sort(world, farthest_flight);
    } else {
        grid->age++;
        bp_team_run(&world->team, BP_PHASE_FLY, bp_sweep_edges, world);
    }
    if (!bp_grid_has_failed(&world->grid))
        sweep(world);
    bool going = !bp_seam_total(seam, bp_grid_has_failed(&world->grid));
    if (going && seam)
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
