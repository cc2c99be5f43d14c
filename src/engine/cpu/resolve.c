#include "engine/cpu/resolve.h"

#include "engine/cpu/loads.h"
#include "engine/cpu/pairs.h"

bool bp_resolve_reserve(bp_world *world, bp_worker *worker, size_t balls)
{
    bp_memory *memory = &world->memory;
    size_t usual = balls / (world->cpu->grid.level_count > 1 ? 16 : 64);
    size_t at_borders = world->cpu->threads.size > 1 || world->cpu->slab ? usual / 4 : 0;
    return BP_LIST_RESET(memory, worker->waiting, usual) && bp_contacts_reserve(&worker->queue, usual, memory) &&
           BP_LIST_RESET(memory, worker->ahead, at_borders) && BP_LIST_RESET(memory, worker->behind, at_borders) &&
           BP_LIST_RESET(memory, worker->held, at_borders) && BP_LIST_RESET(memory, worker->borders, at_borders);
}

// ---- Taking impacts in turn -----------------------------------------------------------------------------------------

// Impacts that share no ball.
typedef struct impact_batch {
    bp_contact contacts[BP_PAIRS];
    size_t count;
} impact_batch;

static void resolve_batch(bp_world *world, bp_worker *worker, impact_batch *batch)
{
    uint8_t *holds = world->cpu->grid.holds;
    for (size_t i = 0; i < batch->count; i++) {
        holds[batch->contacts[i].first] &= BP_HELD_DEFERRED;
        holds[batch->contacts[i].second] &= BP_HELD_DEFERRED;
    }
    bp_pairs_resolve_impacts(world, worker, batch->contacts, batch->count);
    batch->count = 0;
}

// Impacts that follow one another without sharing a ball are resolved together.
static inline void take_turn(bp_world *world, bp_worker *worker, bp_contact contact, impact_batch *batch)
{
    uint8_t *holds = world->cpu->grid.holds;
    if ((holds[contact.first] | holds[contact.second]) & BP_HELD_BATCHED || batch->count == BP_PAIRS)
        resolve_batch(world, worker, batch);
    holds[contact.first] = holds[contact.second] = BP_HELD_BATCHED;
    batch->contacts[batch->count++] = contact;
}

// The balls of waiting impacts have long left the cache. Unless this is inlined, gcc drops it for having no effect.
static inline __attribute__((always_inline)) void prefetch_turn(const bp_world *world, const bp_turn *turn,
                                                                const bp_turn *end)
{
    enum { AHEAD = 8 };
    bp_contact contact = end - turn > AHEAD ? turn[AHEAD].contact : turn->contact;
    __builtin_prefetch(world->cpu->grid.holds + contact.first, 1);
    __builtin_prefetch(world->cpu->grid.holds + contact.second, 1);
    for (int field = BP_COLUMN_X; field <= BP_COLUMN_VY; field++)
        __builtin_prefetch(world->store.columns[field].values + contact.first);
    __builtin_prefetch(world->cpu->grid.anchors + contact.first);
}

// Resolves a list in its order, whoever owns the balls. False when memory runs out.
static bool resolve_in_order(bp_world *world, bp_worker *worker, const bp_impacts *impacts)
{
    if (impacts->count == 0)
        return true;
    if (!bp_contacts_order(&world->substep, &world->store, impacts, &worker->queue))
        return false;
    impact_batch batch;
    batch.count = 0;
    for (const bp_turn *turn = worker->queue.turns.items, *end = turn + impacts->count; turn < end; turn++) {
        prefetch_turn(world, turn, end);
        take_turn(world, worker, turn->contact, &batch);
    }
    resolve_batch(world, worker, &batch);
    return true;
}

// ---- A worker's walk ------------------------------------------------------------------------------------------------

// Adds the crossing impacts that have one of this worker's balls to those that wait. False when memory runs out.
static bool gather_crossings(bp_world *world, bp_worker *worker)
{
    const bp_cpu *cpu = world->cpu;
    for (const bp_worker *finder = cpu->workers; finder < cpu->workers + cpu->threads.size; finder++)
        for (size_t i = 0; i < finder->crossing.count; i++) {
            const bp_impact *impact = &finder->crossing.items[i];
            if ((finder == worker || bp_worker_owns(worker, &cpu->grid, impact->contact.second)) &&
                !bp_contacts_append(&worker->waiting, impact, 1, &world->memory))
                return false;
        }
    return true;
}

// The last worker's next is the first, as across a periodic edge.
static bp_worker *beside(const bp_world *world, const bp_worker *worker, int step)
{
    int size = world->cpu->threads.size;
    return &world->cpu->workers[(worker - world->cpu->workers + size + step) % size];
}

// The border that an impact crosses, to the ball in slot `other`. When there are only two workers they share both
// borders, and agree that it is the one ahead of the finder.
static uint8_t border_of(const bp_world *world, const bp_worker *worker, uint32_t other, bool finder)
{
    bool ahead = bp_worker_owns(beside(world, worker, 1), &world->cpu->grid, other);
    bool behind = bp_worker_owns(beside(world, worker, -1), &world->cpu->grid, other);
    if (world->cpu->slab || !(ahead || behind))
        return BP_HELD_DEFERRED;
    return (ahead && behind ? finder : ahead) ? BP_HELD_AHEAD : BP_HELD_BEHIND;
}

// Resolves the waiting impacts that depend on no other worker, and defers the rest. False when memory runs out.
static bool walk(bp_world *world, bp_worker *worker)
{
    const bp_grid *grid = &world->cpu->grid;
    size_t count = worker->waiting.count;
    if (!bp_contacts_order(&world->substep, &world->store, &worker->waiting, &worker->queue))
        return false;
    worker->behind.count = worker->ahead.count = worker->held.count = 0;
    impact_batch batch;
    batch.count = 0;
    worker->tangled = world->cpu->slab;
    for (const bp_turn *turn = worker->queue.turns.items, *end = turn + count; turn < end; turn++) {
        prefetch_turn(world, turn, end);
        bp_contact contact = turn->contact;
        bool owns_first = bp_worker_owns(worker, grid, contact.first); // the finder does
        bool owns_second = bp_worker_owns(worker, grid, contact.second);
        bp_contact own = {owns_first ? contact.first : contact.second, owns_second ? contact.second : contact.first};
        uint8_t borders = (grid->holds[own.first] | grid->holds[own.second]) & BP_HELD_DEFERRED;
        if (!owns_first || !owns_second)
            borders |= border_of(world, worker, owns_first ? contact.second : contact.first, owns_first);
        if (!borders) {
            take_turn(world, worker, contact, &batch);
            continue;
        }
        bp_impacts *deferred = borders == BP_HELD_BEHIND ? &worker->behind : &worker->ahead;
        if (!BP_LIST_RESERVE(&world->memory, worker->held, 1) || !BP_LIST_RESERVE(&world->memory, *deferred, 1))
            return false;
        grid->holds[own.first] |= borders;
        grid->holds[own.second] |= borders;
        worker->held.items[worker->held.count++] = own;
        worker->tangled |= borders == BP_HELD_DEFERRED;
        if (owns_first) // so that a crossing impact is listed once
            deferred->items[deferred->count++] = bp_contacts_impact_of(*turn);
    }
    resolve_batch(world, worker, &batch);
    for (size_t i = 0; i < worker->held.count; i++)
        grid->holds[worker->held.items[i].first] = grid->holds[worker->held.items[i].second] = 0;
    return true;
}

// ---- The borders, each of which is named by the worker before it ----------------------------------------------------

// Both of its workers must have finished their walks.
static bool is_tangled(const bp_world *world, const bp_worker *before)
{
    return before->tangled || beside(world, before, 1)->tangled;
}

// Adds what was deferred at a border to the impacts that `taker` is to resolve. False when memory runs out.
static bool take_border(bp_world *world, const bp_worker *before, bp_worker *taker)
{
    const bp_worker *after = beside(world, before, 1);
    return bp_contacts_append(&taker->borders, before->ahead.items, before->ahead.count, &world->memory) &&
           bp_contacts_append(&taker->borders, after->behind.items, after->behind.count, &world->memory);
}

// The second worker to arrive at a border takes it.
static bool arrive(bp_world *world, bp_worker *worker, bp_worker *before)
{
    return atomic_fetch_add(&before->arrivals, 1) == 0 || is_tangled(world, before) ||
           take_border(world, before, worker);
}

void bp_resolve_worker(void *context, int thread)
{
    bp_world *world = context;
    bp_worker *worker = &world->cpu->workers[thread];
    bp_loads_apply(world, worker);
    worker->borders.count = 0;
    bool room = true;
    if (world->cpu->threads.size == 1 && !world->cpu->slab)
        room = resolve_in_order(world, worker, &worker->waiting);
    else
        room = gather_crossings(world, worker) && walk(world, worker) &&
               arrive(world, worker, beside(world, worker, -1)) && arrive(world, worker, worker) &&
               resolve_in_order(world, worker, &worker->borders);
    if (!room)
        world->cpu->grid.out_of_memory = true;
}

void bp_resolve_deferred(bp_world *world)
{
    bp_worker *first = &world->cpu->workers[0];
    bool room = true;
    first->borders.count = 0;
    for (const bp_worker *worker = first; room && worker < first + world->cpu->threads.size; worker++)
        room = !is_tangled(world, worker) || take_border(world, worker, first);
    if (!room || !resolve_in_order(world, first, &first->borders))
        world->cpu->grid.out_of_memory = true;
}
