// One substep on the CPU, as a sequence of passes. A pass runs on all threads, and ends when all have finished it. Each
// thread has a worker (state.h), which owns some rows of the grid (grid.h). To fly a ball is to move it freely.
//
//   if a sort is due   fly all balls, sort them (sort.c), and list the tiles of the broadphase (tiles.h)
//   otherwise          fly only the balls that another worker will read
//   find contacts      by the strip pass, or in a pile from the neighbour list (neighbour_list.h)
//   resolve            apply the impulses of springs (impulses.h), then resolve the queued impacts (resolve.h)
//
// The strip pass joins three phases, so that a large world is read from memory only once in a substep. Each worker
// takes its rows a strip at a time: it flies the strip and the row after, tests the strip's tiles, and resolves the
// isolated contacts (narrowphase.h) while their balls are still in the cache.
//
//   | done ... | this strip | one row, flown | not yet flown ... |
//              ^ all candidates of the balls before here have been found
//
// That applies to level 0 of the grid, the smallest balls. A ball of a higher level can reach across many rows, so all
// of those fly beforehand, and all their contacts are queued.
#include "engine/cpu/schedule.h"

#include "engine/cpu/drift.h"
#include "engine/cpu/impulses.h"
#include "engine/cpu/kernels.h"
#include "engine/cpu/narrowphase.h"
#include "engine/cpu/neighbour_list.h"
#include "engine/cpu/resolve.h"
#include "engine/cpu/slab.h"
#include "engine/cpu/sort.h"
#include "engine/cpu/tiles.h"
#include "engine/cpu/tuning.h"
#include "engine/cpu/unsorted.h"

#include <string.h>

// These are numbers of slots. A strip is extended to a whole number of rows.
enum {
    STRIP = 8192,
    CHUNK = 2048,  // flown, wrapped and sampled in one go before a sort, while they are in the cache
    ALIGNMENT = 16 // a cache line of one column, and the widest vector
};

// ---- Sorting --------------------------------------------------------------------------------------------------------

// Flies balls that are about to be sorted. Among obstacles, the `fly` kernel cannot use SIMD. So `fly_sorted` is used
// instead if the old order and its clearance circles (clearance.h) are still valid.
static void fly_before_sort(bp_world *world, bp_range slots, bp_tally *tally)
{
    const bp_cpu *cpu = world->cpu;
    if (!cpu->clearances_valid) {
        cpu->kernels->fly(world, slots, tally);
        return;
    }
    uint32_t unused_drift = 0;
    for (const bp_level *level = cpu->grid.levels; level < cpu->grid.levels + cpu->grid.level_count; level++) {
        bp_range part = {bp_range_clamp(level->slots, slots.first), bp_range_clamp(level->slots, slots.end)};
        cpu->kernels->fly_sorted(world, level, part, &unused_drift, tally);
    }
}

// Wraps a thread's share of the balls into the box and samples them for tuning.h, after flying them if asked.
static void prepare_share(bp_world *world, int thread, bool flying)
{
    bp_worker *worker = &world->cpu->workers[thread];
    bp_range share = bp_cpu_share(world, thread);
    bp_tuning_reset_sample(worker);
    for (uint32_t first = share.first; first < share.end; first += CHUNK) {
        bp_range slots = {first, bp_range_clamp(share, first + CHUNK)};
        if (flying)
            fly_before_sort(world, slots, &worker->tally);
        world->cpu->kernels->wrap(world, slots);
        bp_tuning_sample(world, slots, worker);
    }
}

// The flight comes before the sort, so that the new order is valid for this substep however far the balls have flown.
static void fly_and_prepare(void *context, int thread)
{
    prepare_share(context, thread, true);
}

static void prepare(void *context, int thread)
{
    prepare_share(context, thread, false);
}

// Returns the worker's slots of level 0 that are in no other worker's tiles. Its first row is in the tiles of the
// previous worker, or of the last worker across a periodic edge. Cross tiles can also read past the end of a row.
static bp_range find_private_slots(const bp_world *world, const bp_worker *worker)
{
    const bp_grid *grid = &world->cpu->grid;
    if (grid->level_count == 0 || grid->has_neighbour_list || bp_grid_has_failed(grid))
        return (bp_range){0, 0};
    bool is_first = worker == world->cpu->workers;
    bp_range rows = worker->rows[0];
    // Skip the first row, if there is one and if another row can come before it.
    rows.first += rows.first < rows.end && (!is_first || world->box.period[1 - grid->row_axis]);
    bp_range slots = bp_grid_slots(grid, rows);
    if (grid->level_count > 1 && !is_first)
        slots.first = bp_range_clamp(slots, worker->slots[0].first + BP_TILE_OVERREAD);
    return slots;
}

// Tunes the grid, sorts the balls and lists the tiles. `first_pass` is fly_and_prepare or prepare, and `drift_rate` is
// as for bp_tuning_choose_skin.
static void sort(bp_world *world, bp_thread_function *first_pass, double drift_rate, bool with_neighbour_list)
{
    bp_cpu *cpu = world->cpu;
    bp_grid *grid = &cpu->grid;
    grid->unsorted.count = grid->unsorted.pairs.count = 0;
    bp_tuning_choose_skin(world, drift_rate);
    grid->has_neighbour_list = with_neighbour_list;
    bp_threads_balance(&cpu->threads);
    bp_cpu_run(world, BP_PHASE_FLY, first_pass);
    if (cpu->slab) {
        cpu->slab->migrate(world);
        bp_cpu_run(world, BP_PHASE_SORT, prepare);
    }

    do {
        grid->too_many_contacts = false;
        bp_tuning_shape_grid(world);
        if (bp_sort_balls(world))
            bp_cpu_run(world, BP_PHASE_SORT, bp_tiles_list);
        else
            bp_cpu_out_of_memory(world);
    } while (!grid->out_of_memory && bp_tuning_revise(world));

    grid->pair_tests = 0;
    for (bp_worker *worker = cpu->workers; worker < cpu->workers + cpu->threads.size; worker++) {
        worker->private_slots = find_private_slots(world, worker);
        worker->drift_overflowed = false;
        memset(worker->drift, 0, sizeof worker->drift);
        grid->pair_tests += worker->pair_tests;
    }
    if (cpu->slab)
        bp_slab_exclude_halo(world);
    grid->balls_at_sort = world->store.count;
    grid->wall_travel_at_sort = world->walls.total_travel;
    grid->substeps_since_sort = 0;
    grid->sorts++;
}

// Returns whether this process needs a sort in this substep. If not, the pairs of its edited balls (unsorted.h) have
// been listed.
static bool needs_sort(bp_world *world, double flight)
{
    // A wall moves less than flight / 2 in a substep. Allowing for that makes the sort come a substep early, while the
    // clearance circles are still valid for the flight that precedes the sort.
    double wall_travel = world->walls.movers.count ? flight / 2 : 0;
    return bp_tuning_is_due(world) || bp_neighbour_list_is_wanted(world) != world->cpu->grid.has_neighbour_list ||
           !bp_drift_order_is_valid(world->cpu, flight) || !bp_clearance_is_valid(world, wall_travel) ||
           !bp_unsorted_list_pairs(world, flight);
}

static void fly_and_sort(bp_world *world, double flight)
{
    bp_cpu *cpu = world->cpu;
    const bp_grid *grid = &cpu->grid;
    // The old circles can serve after max_drift has been passed, but not so far that coarse positions could wrap. The
    // negative flight allows that much extra drift.
    cpu->clearances_valid = bp_substep_has_obstacles(&world->substep) && bp_clearance_is_valid(world, 0) &&
                            flight <= 2.0 * grid->least_max_drift &&
                            bp_drift_order_is_valid(cpu, -grid->least_max_drift);
    double drift_rate = 0;
    if (grid->sorted && grid->level_count)
        drift_rate = (bp_drift_of_level(cpu, grid->main_level) + flight) / (grid->substeps_since_sort + 1);
    sort(world, fly_and_prepare, drift_rate, bp_neighbour_list_is_wanted(world));
}

// ---- Flying without a sort, and the strip pass ----------------------------------------------------------------------

static uint32_t align_up(uint32_t slot)
{
    return (slot + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

// Returns the slots that the strip pass flies: the private ones, except a margin that other workers' vectors may read.
static bp_range flown_in_strips(const bp_worker *worker)
{
    const bp_range slots = worker->private_slots;
    uint32_t first = bp_range_clamp(slots, align_up(slots.first + BP_TILE_OVERREAD));
    uint32_t end = slots.end > BP_TILE_OVERREAD ? (slots.end - BP_TILE_OVERREAD) / ALIGNMENT * ALIGNMENT : 0;
    return (bp_range){first, bp_range_clamp((bp_range){first, slots.end}, end)};
}

static void fly_sorted(bp_world *world, bp_worker *worker, int level, bp_range slots)
{
    if (slots.first < slots.end)
        world->cpu->kernels->fly_sorted(world, &world->cpu->grid.levels[level], slots, &worker->drift[level],
                                        &worker->tally);
}

// Flies all of a worker's balls except those that the strip pass will fly.
static void fly_shared_balls(void *context, int thread)
{
    bp_world *world = context;
    bp_worker *worker = &world->cpu->workers[thread];
    bp_range later = flown_in_strips(worker);
    for (int level = 0; level < world->cpu->grid.level_count; level++) {
        bp_range slots = worker->slots[level];
        worker->drift[level] = 0;
        fly_sorted(world, worker, level, (bp_range){slots.first, bp_range_clamp(slots, later.first)});
        fly_sorted(world, worker, level, (bp_range){bp_range_clamp(slots, later.end), slots.end});
    }
}

// The strip pass's bp_candidate_handler.
static bool add_candidates(bp_world *world, bp_worker *worker, bp_candidate *found, size_t count)
{
    return bp_narrowphase_add(world, worker, found, bp_unsorted_drop_stale(world, found, count));
}

static void run_strips(bp_world *world, bp_worker *worker)
{
    const bp_grid *grid = &world->cpu->grid;
    const bp_grid_row *rows = grid->rows.items;
    const bool flying = grid->substeps_since_sort > 0; // A sort in this substep has flown all balls already.
    bp_range unflown = flying ? flown_in_strips(worker) : (bp_range){0, 0};
    bp_range tiles = {0, 0};
    bp_range cross_tiles = {0, 0};
    bool ok = true;
    for (int level = 0; level < grid->level_count; level++) {
        for (uint32_t row = worker->rows[level].first, end = worker->rows[level].end; row < end && ok;) {
            for (uint32_t goal = rows[row].first + STRIP; row < end && rows[row].first < goal;)
                row++; // This stops at the first row after the strip.
            double start = bp_phase_timer_now(&world->timer);
            uint32_t flown_end = bp_range_clamp(unflown, align_up(rows[row < end ? row + 1 : row].first));
            fly_sorted(world, worker, 0, (bp_range){unflown.first, flown_end});
            unflown.first = flown_end;
            worker->fly_seconds += bp_phase_timer_now(&world->timer) - start;

            worker->prefetch = (bp_prefetch){flying && level == 0 ? flown_end : rows[row].first, 0};
            tiles = (bp_range){tiles.end, rows[row - 1].tile_end};
            cross_tiles = (bp_range){cross_tiles.end, rows[row - 1].cross_tile_end};
            ok = bp_tiles_test(world, worker, level, tiles, add_candidates) &&
                 bp_tiles_test_cross(world, worker, cross_tiles, add_candidates);

            start = bp_phase_timer_now(&world->timer);
            ok = ok && bp_narrowphase_flush(world, worker, rows[row].first);
            worker->resolve_seconds += bp_phase_timer_now(&world->timer) - start;
        }
    }
    fly_sorted(world, worker, 0, unflown); // Even after a failure, all balls must end at the same time.
}

// ---- The substep ----------------------------------------------------------------------------------------------------

static void find_worker_contacts(void *context, int thread)
{
    bp_world *world = context;
    bp_worker *worker = &world->cpu->workers[thread];
    worker->candidates.count = worker->impacts.count = worker->crossing.count = worker->sent_impulses.count = 0;
    worker->counted = worker->private_slots;
    worker->fly_seconds = worker->resolve_seconds = 0;
    atomic_store_explicit(&worker->arrivals, 0, memory_order_relaxed);
    if (world->cpu->grid.has_neighbour_list)
        bp_neighbour_list_find_contacts(world, worker);
    else
        run_strips(world, worker);
}

// Runs the pass that finds contacts. The time that the workers spent flying and resolving in it is credited to the
// timer's phases for flying and resolving.
static void find_contacts(bp_world *world)
{
    const bp_cpu *cpu = world->cpu;
    double *seconds = world->timer.seconds;
    int size = cpu->threads.size;
    bp_cpu_run(world, BP_PHASE_FIND, find_worker_contacts);
    for (const bp_worker *worker = cpu->workers; world->timer.enabled && worker < cpu->workers + size; worker++) {
        seconds[BP_PHASE_FLY] += worker->fly_seconds / size;
        seconds[BP_PHASE_RESOLVE] += worker->resolve_seconds / size;
        seconds[BP_PHASE_FIND] -= (worker->fly_seconds + worker->resolve_seconds) / size;
    }
}

// Finds the contacts with the balls of other MPI ranks, if any (slab.h). The call is collective. Returns false if this
// rank or any other had already failed.
static bool find_across_cuts(bp_world *world, bool count_only)
{
    bp_cpu *cpu = world->cpu;
    if (bp_comm_sum_of(world->comm, bp_grid_has_failed(&cpu->grid)))
        return false;
    if (cpu->slab && !cpu->slab->find(world, count_only))
        cpu->grid.too_many_contacts = true;
    return true;
}

static void resolve(bp_world *world)
{
    const bp_cpu *cpu = world->cpu;
    if (!bp_grid_has_failed(&cpu->grid))
        bp_cpu_run(world, BP_PHASE_RESOLVE, bp_resolve_parallel);
    if (cpu->slab)
        cpu->slab->resolve(world, bp_grid_has_failed(&cpu->grid));
    else if (cpu->threads.size > 1 && !bp_grid_has_failed(&cpu->grid))
        bp_resolve_serial(world);
}

static void count_pair_tests(bp_world *world)
{
    const bp_cpu *cpu = world->cpu;
    if (!cpu->grid.has_neighbour_list || cpu->grid.substeps_since_sort == 0)
        world->pair_tests += cpu->grid.pair_tests;
    for (int thread = 0; cpu->grid.has_neighbour_list && thread < cpu->threads.size; thread++)
        world->pair_tests += cpu->workers[thread].neighbour_count;
}

static void fly_only(void *context, int thread)
{
    bp_world *world = context;
    world->cpu->kernels->fly(world, bp_cpu_share(world, thread), &world->cpu->workers[thread].tally);
}

void bp_schedule_substep(bp_world *world, double flight)
{
    bp_grid *grid = &world->cpu->grid;
    if (bp_world_global_count(world) < 2 || !world->substep.colliding) {
        grid->sorted = false;
        bp_cpu_run(world, BP_PHASE_FLY, fly_only);
        return;
    }
    grid->flight = flight;
    if (bp_comm_sum_of(world->comm, needs_sort(world, flight))) { // All MPI ranks sort if one must.
        fly_and_sort(world, flight);
    } else {
        grid->substeps_since_sort++;
        bp_cpu_run(world, BP_PHASE_FLY, fly_shared_balls);
    }
    if (!bp_grid_has_failed(grid))
        find_contacts(world);
    bp_unsorted_queue_pairs(world);
    bool ok = find_across_cuts(world, false);
    if (ok)
        resolve(world);
    count_pair_tests(world);
    grid->sorted = ok && !bp_grid_has_failed(grid);
    if (!grid->sorted)
        bp_impulses_discard(world);
}

static void count_overlaps(void *context, int thread)
{
    bp_world *world = context;
    bp_tiles_test_all(world, &world->cpu->workers[thread], bp_narrowphase_count_overlaps);
}

void bp_schedule_find_overlaps(bp_world *world)
{
    bp_grid *grid = &world->cpu->grid;
    if (bp_world_global_count(world) >= 2) {
        sort(world, prepare, 0, false);
        if (!bp_grid_has_failed(grid))
            bp_cpu_run(world, BP_PHASE_FIND, count_overlaps);
        find_across_cuts(world, true);
    }
    // The next substep must sort again: its flight may move a ball that was added partly behind a wall a long way.
    grid->sorted = false;
    if (grid->flight == 0) // No substep has run, and the first should choose a skin that suits its flight.
        grid->skin = 0;    // A skin of 0 is chosen anew.
}
