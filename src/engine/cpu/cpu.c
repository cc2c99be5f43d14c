#include "engine/cpu/cpu.h"

#include "engine/cpu/bins.h"
#include "engine/cpu/near.h"
#include "engine/cpu/schedule.h"
#include "engine/cpu/strays.h"

bool bp_cpu_create(bp_world *world)
{
    world->cpu = bp_memory_allocate(&world->memory, sizeof *world->cpu);
    if (world->cpu)
        bp_threads_create(&world->cpu->threads, &world->clock);
    return world->cpu;
}

static void destroy_workers(bp_world *world)
{
    bp_cpu *cpu = world->cpu;
    for (int thread = 0; thread < cpu->threads.size; thread++)
        bp_grid_destroy_worker(&cpu->workers[thread], &world->memory);
    bp_memory_free(&world->memory, cpu->workers);
    bp_memory_free(&world->memory, cpu->threads.shares);
}

void bp_cpu_destroy(bp_world *world)
{
    if (!world->cpu)
        return;
    destroy_workers(world);
    bp_grid_destroy(&world->cpu->grid, &world->memory);
    bp_memory_free(&world->memory, world->cpu);
}

static int thread_count(const bp_world *world)
{
    return bp_threads_advise(&world->cpu->threads, world->threads, world->store.count);
}

// False, with the workers as they were, when memory runs out.
static bool hire_workers(bp_world *world, int size)
{
    bp_cpu *cpu = world->cpu;
    bp_worker *workers = bp_memory_allocate(&world->memory, (size_t)size * sizeof *workers);
    bp_share *shares = workers ? bp_memory_allocate(&world->memory, ((size_t)size + 1) * sizeof *shares) : NULL;
    if (!shares) {
        bp_memory_free(&world->memory, workers);
        return false;
    }
    destroy_workers(world);
    for (int thread = 0; thread < size; thread++)
        workers[thread].tally.memory = &world->memory;
    cpu->workers = workers;
    bp_threads_form(&cpu->threads, shares, size);
    cpu->grid.sorted = false;
    return true;
}

static bp_status prepare(bp_world *world)
{
    bp_cpu *cpu = world->cpu;
    const bp_kernels *kernels = bp_kernels_for(world->simd);
    cpu->grid.sorted &= kernels == cpu->kernels;                    // tasks are as wide as the vectors
    cpu->grid.sorted &= !world->substep.bedding || cpu->grid.loads; // a sort makes room for them
    cpu->kernels = kernels;
    cpu->threads.wanted = world->threads;
    bp_threads_review(&cpu->threads);
    int size = thread_count(world);
    return size == cpu->threads.size || hire_workers(world, size) ? BP_OK : BP_ERROR_MEMORY;
}

static void collect(bp_world *world)
{
    bp_cpu *cpu = world->cpu;
    for (bp_worker *worker = cpu->workers; worker < cpu->workers + cpu->threads.size; worker++) {
        bp_tally_merge(&world->tally, &worker->tally);
        cpu->vector_contacts += worker->vector_contacts;
        worker->vector_contacts = 0;
    }
    if (bp_grid_has_failed(&cpu->grid)) {
        bp_tally_count(&world->tally, BP_COUNT_OUT_OF_MEMORY, atomic_exchange(&cpu->grid.out_of_memory, false));
        bp_tally_count(&world->tally, BP_COUNT_TOO_DEEP, atomic_exchange(&cpu->grid.too_deep, false));
    }
}

static bp_status substep(bp_world *world, double flight)
{
    bp_threads *threads = &world->cpu->threads;
    world->cpu->last_thread_count = threads->size;
    bp_schedule_substep(world, flight);
    collect(world);
    world->cpu->grid.springs = (uint64_t)world->tally.outcome.counts[BP_COUNT_SPRINGS];
    bp_threads_note_contacts(threads, world->tally.outcome.counts[BP_COUNT_FOUND], world->store.count);
    return BP_OK;
}

static bp_status survey(bp_world *world)
{
    bp_schedule_survey(world);
    collect(world);
    return BP_OK;
}

typedef struct summing {
    const bp_store *store;
    const bp_reduction *question;
    bp_totals *totals;
    int threads;
    atomic_flag merging;
} summing;

static void sum_share(void *context, int thread)
{
    summing *all = context;
    size_t count = all->store->count;
    int64_t histogram[BP_MOST_BINS];
    bp_totals part = bp_totals_begin(all->question, histogram);
    bp_totals_add_slots(&part, all->question, all->store, bp_threads_share(count, thread, all->threads),
                        bp_threads_share(count, thread + 1, all->threads));
    while (atomic_flag_test_and_set(&all->merging)) {
    }
    bp_totals_merge(all->totals, all->question, &part);
    atomic_flag_clear(&all->merging);
}

static void sum(const bp_world *world, const bp_reduction *question, bp_totals *totals)
{
    summing all = {&world->store, question, totals, thread_count(world), ATOMIC_FLAG_INIT};
    bp_threads_spread(all.threads, sum_share, &all);
}

static bool near(const bp_world *world, const double low[2], const double high[2], bp_slots_visitor *visit,
                 void *context)
{
    if (!bp_schedule_order_holds(world, 0))
        return false;
    bp_near_visit(world, low, high, visit, context);
    return true;
}

static void forget(bp_world *world, bp_change change)
{
    if (change & (BP_CHANGED_ORDER | BP_CHANGED_WALLS))
        world->cpu->grid.sorted = false;
}

static void describe(const bp_world *world, bp_work *work)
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

const bp_backend bp_cpu_backend = {.prepare = prepare,
                                   .substep = substep,
                                   .survey = survey,
                                   .sum = sum,
                                   .near = near,
                                   .bin = bp_cpu_bin,
                                   .forget = forget,
                                   .displace = bp_strays_note,
                                   .describe = describe};
