// Implements the table of engine/backend.h for the CPU, and creates and destroys the workers (state.h). The substep
// itself is in schedule.c.
#include "engine/cpu/cpu.h"

#include "engine/balls.h"
#include "engine/cpu/drift.h"
#include "engine/cpu/kernels.h"
#include "engine/cpu/schedule.h"
#include "engine/cpu/unsorted.h"

#include <string.h>

// ---- The workers ----------------------------------------------------------------------------------------------------

bool bp_cpu_create(bp_world *world)
{
    world->cpu = bp_memory_allocate(&world->memory, sizeof *world->cpu);
    if (world->cpu)
        bp_threads_init(&world->cpu->threads, &world->timer);
    return world->cpu;
}

static void destroy_workers(bp_cpu *cpu, bp_memory *memory)
{
    for (int thread = 0; thread < cpu->threads.size; thread++) {
        bp_worker *worker = &cpu->workers[thread];
        void *lists[] = {worker->row_pairs.items,      worker->tiles.items,           worker->cross_tiles.items,
                         worker->candidates.items,     worker->impacts.items,         worker->crossing.items,
                         worker->deferred_ahead.items, worker->deferred_behind.items, worker->deferred_balls.items,
                         worker->border_impacts.items, worker->neighbours.items,      worker->crossing_neighbours.items,
                         worker->sent_impulses.items,  worker->row_counts.items,      worker->cell_counts.items,
                         worker->cells[0].items,       worker->cells[1].items};
        for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
            bp_memory_free(memory, lists[i]);
        bp_tally_destroy(&worker->tally);
        bp_contacts_free_queue(&worker->queue, memory);
        bp_spatial_hash_destroy(&worker->hash, memory);
    }
    bp_memory_free(memory, cpu->workers);
    bp_memory_free(memory, cpu->threads.shares);
}

void bp_cpu_destroy(bp_world *world)
{
    if (!world->cpu)
        return;
    destroy_workers(world->cpu, &world->memory);
    bp_grid_destroy(&world->cpu->grid, &world->memory);
    bp_memory_free(&world->memory, world->cpu);
}

static int thread_count(const bp_world *world)
{
    return bp_threads_choose_size(&world->cpu->threads, world->threads, world->store.count);
}

// Replaces the workers with `size` new ones. Returns false, with the old ones kept, when memory runs out.
static bool replace_workers(bp_world *world, int size)
{
    bp_cpu *cpu = world->cpu;
    bp_worker *workers = bp_memory_allocate(&world->memory, (size_t)size * sizeof *workers);
    bp_thread_share *shares = workers ? bp_memory_allocate(&world->memory, ((size_t)size + 1) * sizeof *shares) : NULL;
    if (!shares) {
        bp_memory_free(&world->memory, workers);
        return false;
    }
    destroy_workers(cpu, &world->memory);
    for (int thread = 0; thread < size; thread++)
        workers[thread].tally.memory = &world->memory;
    cpu->workers = workers;
    bp_threads_resize(&cpu->threads, shares, size);
    cpu->grid.sorted = false;
    return true;
}

// ---- Stepping -------------------------------------------------------------------------------------------------------

static bp_status prepare(bp_world *world)
{
    bp_cpu *cpu = world->cpu;
    const bp_kernels *kernels = bp_kernels_for(world->simd);
    // A sort is needed if the kernels have changed, because tiles (tiles.h) depend on the number of SIMD lanes. It is
    // also needed if grid.impulses is wanted but missing, because only a sort allocates that array.
    cpu->grid.sorted &= kernels == cpu->kernels;
    cpu->grid.sorted &= !world->substep.has_springs || cpu->grid.impulses;
    cpu->kernels = kernels;
    cpu->threads.requested = world->threads;
    bp_threads_update_limit(&cpu->threads);
    int size = thread_count(world);
    return size == cpu->threads.size || replace_workers(world, size) ? BP_OK : BP_ERROR_MEMORY;
}

// Moves the workers' tallies (their statistics for the substep), and the grid's failure flags, into the world's tally.
static void merge_tallies(bp_world *world)
{
    bp_cpu *cpu = world->cpu;
    for (bp_worker *worker = cpu->workers; worker < cpu->workers + cpu->threads.size; worker++) {
        bp_tally_merge(&world->tally, &worker->tally);
        cpu->vector_contacts += worker->vector_contacts;
        worker->vector_contacts = 0;
    }
    if (bp_grid_has_failed(&cpu->grid)) {
        bp_tally_count(&world->tally, BP_COUNT_OUT_OF_MEMORY, atomic_exchange(&cpu->grid.out_of_memory, false));
        bp_tally_count(&world->tally, BP_COUNT_TOO_MANY_CONTACTS, atomic_exchange(&cpu->grid.too_many_contacts, false));
    }
}

static bp_status substep(bp_world *world, double flight)
{
    bp_cpu *cpu = world->cpu;
    cpu->last_thread_count = cpu->threads.size;
    bp_schedule_substep(world, flight);
    merge_tallies(world);
    cpu->grid.springs = (uint64_t)world->tally.outcome.counts[BP_COUNT_SPRINGS];
    bp_threads_record_contacts(&cpu->threads, world->tally.outcome.counts[BP_COUNT_CONTACTS], world->store.count);
    return BP_OK;
}

static bp_status find_overlaps(bp_world *world)
{
    bp_schedule_find_overlaps(world);
    merge_tallies(world);
    return BP_OK;
}

static void invalidate(bp_world *world, bp_change change)
{
    if (change & (BP_CHANGED_ORDER | BP_CHANGED_WALLS))
        world->cpu->grid.sorted = false;
}

void bp_cpu_split_sizes(bp_world *world)
{
    world->cpu->split_sizes = true;
}

// ---- Measuring ------------------------------------------------------------------------------------------------------

typedef struct reduce_context {
    const bp_store *store;
    const bp_reduction *reduction;
    bp_accumulator *accumulator;
    int threads;
    atomic_flag lock; // a spin lock on `accumulator`, whose exact sums do not depend on the order of merging
} reduce_context;

static void reduce_share(void *context, int thread)
{
    reduce_context *job = context;
    size_t count = job->store->count;
    int64_t histogram[BP_MAX_HISTOGRAM_BINS];
    bp_accumulator part = bp_accumulator_begin(job->reduction, histogram);
    bp_accumulator_add_slots(&part, job->reduction, job->store, bp_threads_equal_start(count, thread, job->threads),
                             bp_threads_equal_start(count, thread + 1, job->threads));
    while (atomic_flag_test_and_set(&job->lock)) {
    }
    bp_accumulator_merge(job->accumulator, job->reduction, &part);
    atomic_flag_clear(&job->lock);
}

static void reduce(const bp_world *world, const bp_reduction *reduction, bp_accumulator *accumulator)
{
    reduce_context job = {&world->store, reduction, accumulator, thread_count(world), ATOMIC_FLAG_INIT};
    bp_threads_run_untimed(job.threads, reduce_share, &job);
}

static bool visit_near(const bp_world *world, const double low[2], const double high[2], bp_slots_visitor *visit,
                       void *context)
{
    if (!bp_drift_order_is_valid(world->cpu, 0))
        return false;
    bp_grid_visit_near(&world->cpu->grid, world, low, high, visit, context);
    return true;
}

typedef struct bin_context {
    const bp_world *world;
    const bp_binning *binning;
    void *cells;
    int threads;
    bp_bins_grid bins;
} bin_context;

static void bin_slots(void *context, size_t first, size_t end)
{
    const bin_context *job = context;
    const bp_kernels *kernels = bp_kernels_for(job->world->simd);
    kernels->bin(job->world, job->binning, &job->bins, (bp_range){(uint32_t)first, (uint32_t)end}, job->cells);
}

// Fills one thread's band of the output's cells (measure/bins.h), which no other thread writes to. The band runs along
// the grid's rows, so that few rows reach into it.
static void bin_band(void *context, int thread)
{
    bin_context job = *(const bin_context *)context;
    bp_bins_grid *bins = &job.bins;
    int across = 1 - job.world->cpu->grid.row_axis;
    int64_t cells = bins->end[across];
    bins->first[across] = (int32_t)(cells * thread / job.threads);
    bins->end[across] = (int32_t)(cells * (thread + 1) / job.threads);
    double low[2];
    double high[2];
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = bins->origin[axis] + bins->first[axis] / bins->cells_per_unit[axis];
        high[axis] = bins->origin[axis] + bins->end[axis] / bins->cells_per_unit[axis];
    }
    if (bins->first[across] < bins->end[across])
        bp_balls_visit_near(job.world, low, high, bin_slots, &job);
}

static bp_status bin(bp_world *world, const bp_binning *binning, void *cells)
{
    bin_context job = {world, binning, cells, thread_count(world), bp_bins_make_grid(&world->box, binning)};
    memset(cells, 0, bp_bins_bytes(binning));
    bp_threads_run_untimed(job.threads, bin_band, &job);
    return BP_OK;
}

static void describe(const bp_world *world, bp_work_stats *work)
{
    const bp_cpu *cpu = world->cpu;
    bool hashed = world->broadphase == BP_BROADPHASE_AUTO ? cpu->grid.hashed : world->broadphase == BP_BROADPHASE_HASH;
    work->threads = bp_threads_granted(cpu->last_thread_count ? cpu->last_thread_count : thread_count(world));
    work->simd = bp_kernels_for(world->simd)->simd;
    work->broadphase = hashed ? BP_BROADPHASE_HASH : BP_BROADPHASE_GRID;
    work->levels = cpu->grid.level_count;
    work->sorts = cpu->grid.sorts;
    work->vector_contacts = cpu->vector_contacts;
}

bool bp_cpu_has_simd(bp_simd simd)
{
    return bp_kernels_for(simd) != NULL;
}

bp_simd bp_cpu_widest_simd(void)
{
    return bp_kernels_for(BP_SIMD_AUTO)->simd;
}

bool bp_cpu_cell_size(const bp_world *world, double *width, double *height)
{
    const bp_grid *grid = &world->cpu->grid;
    if (!grid->sorts)
        return false;
    // inverse_height is 2^40 over the height in position units.
    double row_height = 0x1p40 / grid->levels[grid->main_level].inverse_height * world->box.unit;
    *width = grid->row_axis == 0 ? row_height / BP_CELLS_PER_HEIGHT : row_height;
    *height = grid->row_axis == 0 ? row_height : row_height / BP_CELLS_PER_HEIGHT;
    return true;
}

const bp_backend bp_cpu_backend = {.prepare = prepare,
                                   .substep = substep,
                                   .find_overlaps = find_overlaps,
                                   .reduce = reduce,
                                   .visit_near = visit_near,
                                   .bin = bin,
                                   .invalidate = invalidate,
                                   .invalidate_slot = bp_unsorted_add,
                                   .describe = describe};
