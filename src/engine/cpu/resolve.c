// Resolves impacts (instant collisions) in their fixed order, in SIMD batches and on several threads. resolve.h
// explains the method and its terms.
#include "engine/cpu/resolve.h"

#include "engine/cpu/drift.h"
#include "engine/cpu/impulses.h"
#include "engine/cpu/kernels.h"

enum { MIN_KERNEL_BATCH = 4 }; // Fewer contacts than this go to the scalar rules, the plain C of rules/.

bool bp_resolve_reserve(bp_world *world, bp_worker *worker, size_t balls)
{
    bp_memory *memory = &world->memory;
    size_t typical = balls / (world->cpu->grid.level_count > 1 ? 16 : 64);
    size_t at_borders = world->cpu->threads.size > 1 || world->cpu->slab ? typical / 4 : 0;
    return BP_LIST_RESET(memory, worker->impacts, typical) && bp_contacts_reserve(&worker->queue, typical, memory) &&
           BP_LIST_RESET(memory, worker->deferred_ahead, at_borders) &&
           BP_LIST_RESET(memory, worker->deferred_behind, at_borders) &&
           BP_LIST_RESET(memory, worker->deferred_balls, at_borders) &&
           BP_LIST_RESET(memory, worker->border_impacts, at_borders);
}

// ---- Contacts that share no ball ------------------------------------------------------------------------------------

// Resolves one contact without SIMD. If it is `isolated`, its balls have no other contact, so a spring's impulses can
// be applied at once. Unless it is `confirmed`, the pair is first tested for overlap.
static void resolve_one(const bp_world *world, bp_worker *worker, bp_contact contact, bool isolated, bool confirmed)
{
    const bp_substep *substep = &world->substep;
    bp_body first = bp_store_get_body(&world->store, contact.first);
    bp_body second = bp_store_get_body(&world->store, contact.second);
    if (!confirmed && !bp_pair_find(substep, &first, &second, &worker->tally))
        return;
    bp_impulse impulses[2];
    if (isolated && bp_spring_evaluate(substep, &first, &second, impulses, &worker->tally)) {
        bp_spring_apply(substep, &first, impulses[0], &worker->tally);
        bp_spring_apply(substep, &second, impulses[1], &worker->tally);
    } else {
        bp_pair_resolve(substep, &first, &second, &worker->tally);
    }
    bp_drift_store_body(world, worker, contact.first, &first);
    bp_drift_store_body(world, worker, contact.second, &second);
}

void bp_resolve_batch(const bp_world *world, bp_worker *worker, const bp_contact *contacts, size_t count, bool isolated)
{
    const bp_substep *substep = &world->substep;
    // The kernel separates balls only by rewinding, and supports neither the nudge setting nor auditing errors.
    bool vectorised = count >= MIN_KERNEL_BATCH && substep->rewinding && substep->nudge == 0 && !substep->auditing;
    uint64_t remaining = count ? UINT64_MAX >> (BP_BATCH_SIZE - count) : 0; // a bit for each contact
    if (vectorised)
        remaining = world->cpu->kernels->collide(world, contacts, count, isolated, worker);
    // The kernel has confirmed any pair that it leaves, and a contact that is not isolated was confirmed when queued.
    for (; remaining; remaining &= remaining - 1)
        resolve_one(world, worker, contacts[__builtin_ctzll(remaining)], isolated, vectorised || !isolated);
}

// ---- Impacts in order -----------------------------------------------------------------------------------------------

// Impacts that are consecutive in the order and share no ball, so that they can be resolved at once.
typedef struct impact_batch {
    bp_contact contacts[BP_BATCH_SIZE];
    size_t count;
} impact_batch;

static void flush_batch(bp_world *world, bp_worker *worker, impact_batch *batch)
{
    uint8_t *blocked = world->cpu->grid.blocked;
    for (size_t i = 0; i < batch->count; i++) {
        blocked[batch->contacts[i].first] &= (uint8_t)~BP_BLOCKED_BATCH;
        blocked[batch->contacts[i].second] &= (uint8_t)~BP_BLOCKED_BATCH;
    }
    bp_resolve_batch(world, worker, batch->contacts, batch->count, false);
    batch->count = 0;
}

// Adds an impact to the batch, after resolving the batch if it is full or already has one of the two balls.
static inline void add_to_batch(bp_world *world, bp_worker *worker, bp_contact contact, impact_batch *batch)
{
    uint8_t *blocked = world->cpu->grid.blocked;
    if ((blocked[contact.first] | blocked[contact.second]) & BP_BLOCKED_BATCH || batch->count == BP_BATCH_SIZE)
        flush_batch(world, worker, batch);
    blocked[contact.first] = blocked[contact.second] = BP_BLOCKED_BATCH;
    batch->contacts[batch->count++] = contact;
}

// Prefetches the balls of an impact a little later in the order, since they have left the cache while it was queued.
// Unless this function is inlined, gcc drops the call for having no effect.
static inline __attribute__((always_inline)) void prefetch_ahead(const bp_world *world, const bp_queued_impact *queued,
                                                                 const bp_queued_impact *end)
{
    enum { AHEAD = 8 };
    bp_contact contact = end - queued > AHEAD ? queued[AHEAD].contact : queued->contact;
    __builtin_prefetch(world->cpu->grid.blocked + contact.first, 1);
    __builtin_prefetch(world->cpu->grid.blocked + contact.second, 1);
    for (int column = BP_COLUMN_X; column <= BP_COLUMN_VY; column++)
        __builtin_prefetch(world->store.columns[column].values + contact.first);
    __builtin_prefetch(world->cpu->grid.coarse_at_sort + contact.first);
}

// Sorts a list of impacts and resolves them all, whoever owns the balls. Returns false when memory runs out.
static bool resolve_in_order(bp_world *world, bp_worker *worker, const bp_impacts *impacts)
{
    if (impacts->count == 0)
        return true;
    if (!bp_contacts_sort(&world->substep, &world->store, impacts, &worker->queue))
        return false;
    impact_batch batch;
    batch.count = 0;
    for (const bp_queued_impact *queued = worker->queue.sorted.items, *end = queued + impacts->count; queued < end;
         queued++) {
        prefetch_ahead(world, queued, end);
        add_to_batch(world, worker, queued->contact, &batch);
    }
    flush_batch(world, worker, &batch);
    return true;
}

// ---- A worker's own impacts -----------------------------------------------------------------------------------------

// Adds to worker->impacts each impact between one of its balls and another worker's. Returns false if memory runs out.
static bool gather_crossing(bp_world *world, bp_worker *worker)
{
    const bp_cpu *cpu = world->cpu;
    for (const bp_worker *finder = cpu->workers; finder < cpu->workers + cpu->threads.size; finder++)
        for (size_t i = 0; i < finder->crossing.count; i++) {
            const bp_impact *impact = &finder->crossing.items[i];
            if ((finder == worker || bp_worker_owns(worker, &cpu->grid, impact->contact.second)) &&
                !bp_contacts_append(&worker->impacts, impact, 1, &world->memory))
                return false;
        }
    return true;
}

// Returns the next worker (direction 1) or the previous one (-1). They form a ring, as rows do in a periodic box.
static bp_worker *adjacent(const bp_cpu *cpu, const bp_worker *worker, int direction)
{
    return &cpu->workers[(worker - cpu->workers + cpu->threads.size + direction) % cpu->threads.size];
}

// Returns the BP_BLOCKED_* flags of the border across which the worker has an impact with the ball in slot `other`. If
// there are only two workers they share both borders, and agree on the one ahead of the worker that found the impact.
static uint8_t border_of(const bp_cpu *cpu, const bp_worker *worker, uint32_t other, bool is_finder)
{
    bool ahead = bp_worker_owns(adjacent(cpu, worker, 1), &cpu->grid, other);
    bool behind = bp_worker_owns(adjacent(cpu, worker, -1), &cpu->grid, other);
    if (cpu->slab || !(ahead || behind))
        return BP_BLOCKED_SERIAL;
    return (ahead && behind ? is_finder : ahead) ? BP_BLOCKED_AHEAD : BP_BLOCKED_BEHIND;
}

// Resolves those of worker->impacts that depend on no other worker or rank, and defers the rest. Returns false when
// memory runs out.
static bool resolve_or_defer(bp_world *world, bp_worker *worker)
{
    const bp_grid *grid = &world->cpu->grid;
    if (!bp_contacts_sort(&world->substep, &world->store, &worker->impacts, &worker->queue))
        return false;
    worker->deferred_behind.count = worker->deferred_ahead.count = worker->deferred_balls.count = 0;
    worker->needs_serial = world->cpu->slab != NULL; // With MPI ranks, engine/ranks/ resolves all that is deferred.
    impact_batch batch;
    batch.count = 0;
    for (const bp_queued_impact *queued = worker->queue.sorted.items, *end = queued + worker->impacts.count;
         queued < end; queued++) {
        prefetch_ahead(world, queued, end);
        bp_contact contact = queued->contact;
        bool owns_first = bp_worker_owns(worker, grid, contact.first); // This is true for the worker that found it.
        bool owns_second = bp_worker_owns(worker, grid, contact.second);
        // `own` holds the impact's balls that this worker owns. If there is only one, it is named twice.
        bp_contact own = {owns_first ? contact.first : contact.second, owns_second ? contact.second : contact.first};
        uint8_t borders = (grid->blocked[own.first] | grid->blocked[own.second]) & BP_BLOCKED_SERIAL;
        if (!owns_first || !owns_second)
            borders |= border_of(world->cpu, worker, owns_first ? contact.second : contact.first, owns_first);
        if (!borders) {
            add_to_batch(world, worker, contact, &batch);
            continue;
        }
        bp_impacts *deferred = borders == BP_BLOCKED_BEHIND ? &worker->deferred_behind : &worker->deferred_ahead;
        if (!BP_LIST_RESERVE(&world->memory, worker->deferred_balls, 1) ||
            !BP_LIST_RESERVE(&world->memory, *deferred, 1))
            return false;
        grid->blocked[own.first] |= borders;
        grid->blocked[own.second] |= borders;
        worker->deferred_balls.items[worker->deferred_balls.count++] = own;
        worker->needs_serial |= borders == BP_BLOCKED_SERIAL;
        if (owns_first) // Of two workers that share an impact, only the one that found it lists it.
            deferred->items[deferred->count++] = bp_contacts_impact_of(*queued);
    }
    flush_batch(world, worker, &batch);
    for (size_t i = 0; i < worker->deferred_balls.count; i++) {
        bp_contact own = worker->deferred_balls.items[i];
        grid->blocked[own.first] = grid->blocked[own.second] = 0;
    }
    return true;
}

// ---- Borders, each of which is identified by the worker before it ---------------------------------------------------

// Returns whether a border is left to the serial pass. Both its workers must have finished resolve_or_defer.
static bool is_serial(const bp_cpu *cpu, const bp_worker *before)
{
    return before->needs_serial || adjacent(cpu, before, 1)->needs_serial;
}

// Appends the impacts that were deferred to a border to `list`. Returns false when memory runs out.
static bool collect_border(bp_world *world, const bp_worker *before, bp_impacts *list)
{
    const bp_worker *after = adjacent(world->cpu, before, 1);
    return bp_contacts_append(list, before->deferred_ahead.items, before->deferred_ahead.count, &world->memory) &&
           bp_contacts_append(list, after->deferred_behind.items, after->deferred_behind.count, &world->memory);
}

// Counts a worker as finished at one of its borders. The second to finish collects the border's impacts, so neither
// waits for the other. Returns false when memory runs out.
static bool finish_at_border(bp_world *world, bp_worker *worker, bp_worker *before)
{
    return atomic_fetch_add(&before->arrivals, 1) == 0 || is_serial(world->cpu, before) ||
           collect_border(world, before, &worker->border_impacts);
}

void bp_resolve_parallel(void *context, int thread)
{
    bp_world *world = context;
    const bp_cpu *cpu = world->cpu;
    bp_worker *worker = &cpu->workers[thread];
    bp_impulses_apply(world, worker);
    worker->border_impacts.count = 0;
    bool ok = true;
    if (cpu->threads.size == 1 && !cpu->slab)
        ok = resolve_in_order(world, worker, &worker->impacts);
    else
        ok = gather_crossing(world, worker) && resolve_or_defer(world, worker) &&
             finish_at_border(world, worker, adjacent(cpu, worker, -1)) && finish_at_border(world, worker, worker) &&
             resolve_in_order(world, worker, &worker->border_impacts);
    if (!ok)
        bp_cpu_out_of_memory(world);
}

void bp_resolve_serial(bp_world *world)
{
    bp_worker *first = &world->cpu->workers[0];
    bool ok = true;
    first->border_impacts.count = 0;
    for (const bp_worker *worker = first; ok && worker < first + world->cpu->threads.size; worker++)
        ok = !is_serial(world->cpu, worker) || collect_border(world, worker, &first->border_impacts);
    if (!ok || !resolve_in_order(world, first, &first->border_impacts))
        bp_cpu_out_of_memory(world);
}
