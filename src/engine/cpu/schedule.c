#include "engine/cpu/schedule.h"

#include "engine/cpu/kernels.h"
#include "engine/cpu/levels.h"
#include "engine/cpu/loads.h"
#include "engine/cpu/neighbour_list.h"
#include "engine/cpu/plan.h"
#include "engine/cpu/resolve.h"
#include "engine/cpu/rooms.h"
#include "engine/cpu/sort.h"
#include "engine/cpu/strays.h"
#include "engine/cpu/sweep.h"
#include "engine/cpu/tasks.h"

#include <string.h>

enum { CHUNK = 2048 }; // slots that stay in the cache

// In units. A difference of points may fall short of the truth by one.
static double drift_of(const bp_world *world, int level)
{
    uint32_t most = 0;
    for (int thread = 0; thread < world->cpu->threads.size; thread++)
        most = world->cpu->workers[thread].drift[level] > most ? world->cpu->workers[thread].drift[level] : most;
    return (most + 1.0) * (1 << world->cpu->grid.levels[level].shift);
}

bool bp_schedule_order_holds(const bp_world *world, double flight)
{
    bool holds = world->cpu->grid.sorted;
    for (int thread = 0; holds && thread < world->cpu->threads.size; thread++)
        holds = !world->cpu->workers[thread].jumped;
    for (int level = 0; holds && level < world->cpu->grid.level_count; level++)
        holds = drift_of(world, level) + flight <= world->cpu->grid.levels[level].allowance;
    return holds;
}

static void fly(void *context, int thread)
{
    bp_world *world = context;
    world->cpu->kernels->fly(world, bp_cpu_share(world, thread), &world->cpu->workers[thread].tally);
}

// Among obstacles, only the sorted flight knows which balls it need not hand to the rules.
static void fly_before_sort(bp_world *world, bp_span slots, bp_tally *tally)
{
    const bp_cpu *cpu = world->cpu;
    uint32_t drift = 0;
    if (!cpu->roomy)
        cpu->kernels->fly(world, slots, tally);
    for (const bp_level *level = cpu->grid.levels; cpu->roomy && level < cpu->grid.levels + cpu->grid.level_count;
         level++)
        cpu->kernels->fly_sorted(
            world, level, (bp_span){bp_span_clamp(level->slots, slots.first), bp_span_clamp(level->slots, slots.last)},
            &drift, tally);
}

static void wrap_and_observe(bp_world *world, int thread, bool flying)
{
    bp_worker *worker = &world->cpu->workers[thread];
    bp_span share = bp_cpu_share(world, thread);
    bp_plan_begin_observing(worker);
    for (uint32_t first = share.first; first < share.last; first += CHUNK) {
        bp_span slots = {first, bp_span_clamp(share, first + CHUNK)};
        if (flying)
            fly_before_sort(world, slots, &worker->tally);
        world->cpu->kernels->wrap(world, slots);
        bp_plan_observe(world, slots, worker);
    }
}

// A sort follows the flight, so that the order is good for this substep however far the balls have flown.
static void fly_and_observe(void *context, int thread)
{
    wrap_and_observe(context, thread, true);
}

static void observe(void *context, int thread)
{
    wrap_and_observe(context, thread, false);
}

// A worker's first row is read by the worker before it, or by the last one across a periodic edge. Its
// first slots may also lie under that worker's probes, which spill over the ends of rows.
static bp_span inner_slots(const bp_world *world, const bp_worker *worker)
{
    const bp_grid *grid = &world->cpu->grid;
    bp_span rows = worker->rows[0];
    if (grid->level_count == 0 || grid->listed || bp_grid_has_failed(&world->cpu->grid))
        return (bp_span){0, 0};
    rows.first += rows.first < rows.last && (worker != world->cpu->workers || world->box.period[1 - grid->along]);
    bp_span inner = bp_grid_slots(grid, rows);
    if (grid->level_count > 1 && worker != world->cpu->workers)
        inner.first = bp_span_clamp(inner, worker->slots[0].first + BP_OVERREAD);
    return inner;
}

// Too many tasks may only mean that a level was too wide for the crowd, or the skin too thick.
static void sort_and_list(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    do {
        grid->too_deep = false;
        bp_plan_grid(world);
        if (bp_sort_balls(world))
            bp_cpu_run(world, BP_PHASE_SORT, bp_tasks_list);
        else
            grid->out_of_memory = true;
    } while (!grid->out_of_memory && (bp_levels_review(world) || (grid->too_deep && bp_plan_thin_skin(world))));
}

// `first_pass` leaves the balls wrapped and observed.
static void sort(bp_world *world, bp_routine *first_pass, double drift_rate, bool listing)
{
    bp_cpu *cpu = world->cpu;
    bp_grid *grid = &cpu->grid;
    grid->strays.count = grid->strays.pairs.count = 0;
    bp_plan_skin(world, drift_rate);
    grid->listed = listing;
    bp_threads_balance(&cpu->threads);
    bp_cpu_run(world, BP_PHASE_FLY, first_pass);
    if (cpu->slab) {
        cpu->slab->migrate(world);
        bp_cpu_run(world, BP_PHASE_SORT, observe);
    }
    sort_and_list(world);
    grid->listed_tests = 0;
    for (bp_worker *worker = cpu->workers; worker < cpu->workers + cpu->threads.size; worker++) {
        worker->inner = inner_slots(world, worker);
        worker->jumped = false;
        grid->listed_tests += worker->tests;
        memset(worker->drift, 0, sizeof worker->drift);
    }
    if (cpu->slab)
        cpu->slab->guard_edges(world);
    grid->balls = world->store.count;
    grid->odometer = world->walls.odometer;
    grid->age = 0;
    grid->sorts++;
}

// The sweep mixes three phases, and its time is shared out by the workers' own clocks.
static void sweep(bp_world *world)
{
    const bp_cpu *cpu = world->cpu;
    double *seconds = world->clock.seconds;
    int size = cpu->threads.size;
    bp_cpu_run(world, BP_PHASE_FIND, bp_sweep_worker);
    for (const bp_worker *worker = cpu->workers; world->clock.running && worker < cpu->workers + size; worker++) {
        seconds[BP_PHASE_FLY] += worker->flying / size;
        seconds[BP_PHASE_RESOLVE] += worker->resolving / size;
        seconds[BP_PHASE_FIND] -= (worker->flying + worker->resolving) / size;
    }
}

// False if any rank has failed.
static bool find_across_cuts(bp_world *world, bool surveying)
{
    if (bp_comm_total(world->comm, bp_grid_has_failed(&world->cpu->grid)))
        return false;
    if (world->cpu->slab)
        world->cpu->slab->find(world, surveying);
    return true;
}

static void resolve(bp_world *world)
{
    const bp_cpu *cpu = world->cpu;
    if (!bp_grid_has_failed(&cpu->grid))
        bp_cpu_run(world, BP_PHASE_RESOLVE, bp_resolve_worker);
    if (cpu->slab)
        cpu->slab->resolve(world);
    else if (cpu->threads.size > 1 && !bp_grid_has_failed(&cpu->grid))
        bp_resolve_deferred(world);
}

void bp_schedule_substep(bp_world *world, double flight)
{
    bp_grid *grid = &world->cpu->grid;
    if (bp_world_balls(world) < 2 || !world->substep.colliding) {
        grid->sorted = false;
        bp_cpu_run(world, BP_PHASE_FLY, fly);
        return;
    }
    grid->flight = flight;
    // Walls move less than half a flight. Sorting a substep early leaves the rooms good for the flight before the sort.
    bool lasts =
        bp_schedule_order_holds(world, flight) && bp_rooms_hold(world, world->walls.movers.count ? flight / 2 : 0);
    bool listing = bp_neighbour_list_is_wanted(world);
    if (bp_comm_total(world->comm,
                      bp_plan_is_due(world) || listing != grid->listed || !lasts || !bp_strays_watch(world, flight))) {
        world->cpu->roomy = world->substep.lines.cells[0] && bp_rooms_hold(world, 0) &&
                            flight <= 2.0 * grid->least_allowance &&
                            bp_schedule_order_holds(world, -grid->least_allowance);
        bool measured = grid->sorted && grid->level_count;
        sort(world, fly_and_observe, measured ? (drift_of(world, grid->main_level) + flight) / (grid->age + 1) : 0,
             listing);
    } else {
        grid->age++;
        bp_cpu_run(world, BP_PHASE_FLY, bp_sweep_edges);
    }
    if (!bp_grid_has_failed(grid))
        sweep(world);
    bp_strays_admit(world);
    bool going = find_across_cuts(world, false);
    if (going)
        resolve(world);
    world->pair_tests += grid->listed && grid->age ? 0 : grid->listed_tests;
    for (int thread = 0; grid->listed && thread < world->cpu->threads.size; thread++)
        world->pair_tests += world->cpu->workers[thread].neighbour_count;
    grid->sorted = going && !bp_grid_has_failed(grid);
    if (!grid->sorted)
        bp_loads_drop(world);
}

// The order is not trusted afterwards: a ball that was added partly behind a wall has yet to jump out of it.
void bp_schedule_survey(bp_world *world)
{
    if (bp_world_balls(world) >= 2) {
        sort(world, observe, 0, false);
        if (!bp_grid_has_failed(&world->cpu->grid))
            bp_cpu_run(world, BP_PHASE_FIND, bp_sweep_survey);
        find_across_cuts(world, true);
    }
    world->cpu->grid.sorted = false;
    if (world->cpu->grid.flight == 0) // the first substep is to choose its own
        world->cpu->grid.skin = 0;
}
