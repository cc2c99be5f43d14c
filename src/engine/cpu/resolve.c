#include "engine/cpu/resolve.h"

#include "engine/cpu/kernels.h"
#include "engine/cpu/loads.h"

// In the sweep a mark is LONE for a ball's first candidate, and anything else after that. In the walk it has flags,
// two of which say at which of the worker's borders it is blocked.
enum { LONE = 1, SEVERAL = BP_MARK_SEVERAL, BEHIND = 4, AHEAD = 8, BLOCKED = BP_MARK_BLOCKED, BATCHED = 16 };

enum { WORTH_A_KERNEL = 4 }; // contacts

typedef struct batch {
    bp_contact contacts[BP_PAIRS];
    size_t count;
} batch;

void bp_resolve_singly(const bp_world *world, bp_worker *worker, bp_contact contact)
{
    bp_body first = bp_store_get_body(&world->store, contact.first);
    bp_body second = bp_store_get_body(&world->store, contact.second);
    bp_pair_resolve(&world->substep, &first, &second, &worker->tally);
    bp_cpu_store(world, worker, contact.first, &first);
    bp_cpu_store(world, worker, contact.second, &second);
}

// Whether the rules are those that the collision kernel knows.
static bool is_vectorisable(const bp_substep *substep)
{
    return substep->rewinding && substep->nudge == 0 && !substep->auditing;
}

// A lone contact's loads are the only ones on its balls, so they need not wait.
static void resolve_lone(const bp_world *world, bp_worker *worker, bp_contact contact, bool found)
{
    const bp_substep *substep = &world->substep;
    bp_body first = bp_store_get_body(&world->store, contact.first);
    bp_body second = bp_store_get_body(&world->store, contact.second);
    if (!found && !bp_pair_find(substep, &first, &second, &worker->tally))
        return;
    bp_load loads[2];
    if (bp_spring_press(substep, &first, &second, loads, &worker->tally)) {
        bp_spring_apply(substep, &first, loads[0], &worker->tally);
        bp_spring_apply(substep, &second, loads[1], &worker->tally);
    } else {
        bp_pair_resolve(substep, &first, &second, &worker->tally);
    }
    bp_cpu_store(world, worker, contact.first, &first);
    bp_cpu_store(world, worker, contact.second, &second);
}

// The contacts must share no ball. With `finding` they are lone candidates, which may not overlap at all.
static void resolve_batch(bp_world *world, bp_worker *worker, batch *pairs, bool finding)
{
    bool vectorised = is_vectorisable(&world->substep) && pairs->count >= WORTH_A_KERNEL;
    uint64_t left = pairs->count ? UINT64_MAX >> (BP_PAIRS - pairs->count) : 0;
    if (vectorised)
        left = world->cpu->kernels->collide(world, pairs->contacts, pairs->count, finding, worker);
    for (; left; left &= left - 1) {
        if (finding)
            resolve_lone(world, worker, pairs->contacts[__builtin_ctzll(left)], vectorised);
        else
            bp_resolve_singly(world, worker, pairs->contacts[__builtin_ctzll(left)]);
    }
    pairs->count = 0;
}

// ---- During the sweep -----------------------------------------------------------------------------------------------

bool bp_resolve_reserve(bp_world *world, bp_worker *worker, size_t balls)
{
    size_t usual = balls / (world->cpu->grid.level_count > 1 ? 16 : 64);
    return BP_LIST_RESET(&world->memory, worker->waiting, usual) &&
           BP_LIST_RESET(&world->memory, worker->deferred, usual) &&
           BP_LIST_RESET(&world->memory, worker->behind, usual) &&
           bp_contacts_reserve(&worker->queue, usual, &world->memory);
}

static uint32_t nearest_image(const bp_world *world, bp_contact contact)
{
    int periods[2];
    for (int axis = 0; axis < 2; axis++) {
        const bp_word *positions = bp_store_positions(&world->store, axis);
        periods[axis] =
            bp_box_image(&world->box, axis, positions[contact.second].fixed - positions[contact.first].fixed);
    }
    return bp_grid_image(periods[0], periods[1]);
}

// In a small periodic box a pair may be a candidate in several images, and counts only in the nearest.
static bool is_nearest(const bp_world *world, const bp_candidate *candidate)
{
    return nearest_image(world, candidate->contact) == candidate->image;
}

static bool find_singly(const bp_world *world, bp_worker *worker, const bp_candidate *candidate, bp_body bodies[2])
{
    bodies[0] = bp_store_get_body(&world->store, candidate->contact.first);
    bodies[1] = bp_store_get_body(&world->store, candidate->contact.second);
    return is_nearest(world, candidate) && bp_pair_find(&world->substep, &bodies[0], &bodies[1], &worker->tally);
}

// For a candidate whose second ball is another worker's. False when memory runs out.
static bool admit_crossing(bp_world *world, bp_worker *worker, const bp_candidate *candidate)
{
    bp_contact contact = candidate->contact;
    bp_body bodies[2];
    bp_load loads[2];
    if (!find_singly(world, worker, candidate, bodies))
        return true;
    world->cpu->grid.marks[contact.first] = SEVERAL;
    if (bp_spring_press(&world->substep, &bodies[0], &bodies[1], loads, &worker->tally))
        return bp_loads_hand_over(world, worker, contact.first, loads[0]) &&
               bp_loads_hand_over(world, worker, contact.second, loads[1]);
    worker->crossing.items[worker->crossing.count++] =
        (bp_impact){contact, bp_pair_age(&world->substep, &bodies[0], &bodies[1])};
    return true;
}

static bool is_within_limit(bp_world *world, const bp_worker *worker)
{
    if ((size_t)worker->tally.outcome.counts[BP_COUNT_FOUND] + worker->open.count / 2 <=
        bp_contact_limit(bp_world_balls(world)))
        return true;
    world->cpu->grid.too_deep = true;
    return false;
}

bool bp_resolve_count(bp_world *world, bp_worker *worker, size_t count)
{
    bp_body bodies[2];
    for (size_t i = 0; i < count; i++)
        find_singly(world, worker, &worker->open.items[i], bodies);
    return is_within_limit(world, worker);
}

bool bp_resolve_admit(bp_world *world, bp_worker *worker, size_t count)
{
    if (!BP_LIST_ROOM(&world->memory, worker->crossing, count + 1)) {
        world->cpu->grid.out_of_memory = true;
        return false;
    }
    uint8_t *marks = world->cpu->grid.marks;
    const bp_span own = worker->slots[0];
    bp_candidate *kept = worker->open.items + worker->open.count;
    for (const bp_candidate *next = kept, *end = kept + count; next < end; next++) {
        bp_contact contact = next->contact;
        if (bp_span_has(own, contact.second) || bp_worker_owns(worker, &world->cpu->grid, contact.second)) {
            marks[contact.first] = (marks[contact.first] << 1 | LONE) & SEVERAL;
            marks[contact.second] = (marks[contact.second] << 1 | LONE) & SEVERAL;
            *kept++ = *next;
        } else if (!admit_crossing(world, worker, next)) {
            world->cpu->grid.out_of_memory = true;
            return false;
        }
    }
    worker->open.count = (size_t)(kept - worker->open.items);
    return is_within_limit(world, worker);
}

static void keep_waiting(bp_world *world, bp_worker *worker, batch *pairs)
{
    if (pairs->count)
        world->cpu->kernels->confirm(world, pairs->contacts, pairs->count, worker);
    pairs->count = 0;
}

bool bp_resolve_admit_crowd(bp_world *world, bp_worker *worker, size_t count)
{
    bool room = BP_LIST_ROOM(&world->memory, worker->crossing, count + 1) &&
                BP_LIST_ROOM(&world->memory, worker->waiting, count + 1);
    const bp_span own = worker->slots[0];
    const bool periodic = bp_box_is_periodic(&world->box);
    for (const bp_candidate *next = worker->open.items, *end = next + count; room && next < end;) {
        bp_contact contacts[BP_PAIRS];
        size_t taken = 0;
        for (; taken < BP_PAIRS && next < end; next++) {
            uint32_t second = next->contact.second;
            if (!bp_span_has(own, second) && !bp_worker_owns(worker, &world->cpu->grid, second))
                room &= admit_crossing(world, worker, next);
            else if (!periodic || is_nearest(world, next))
                contacts[taken++] = next->contact;
        }
        if (taken)
            world->cpu->kernels->confirm(world, contacts, taken, worker);
    }
    if (!room)
        world->cpu->grid.out_of_memory = true;
    return room && is_within_limit(world, worker);
}

// Sorts up to 64 candidates into bit sets, since no predictor could guess which is which. Clearing a ball's mark is
// safe, because all its candidates have been found, and those still to be settled will see a mark that is not LONE, and
// wait.
static void settle(bp_world *world, bp_worker *worker, const bp_candidate *group, size_t count, uint32_t known,
                   batch *lone, batch *others)
{
    uint8_t *marks = world->cpu->grid.marks;
    const bp_span inner = worker->inner;
    uint64_t settled = 0;
    uint64_t alone = 0;
    for (size_t i = count; i-- > 0;) {
        bp_contact contact = group[i].contact;
        settled = 2 * settled + ((contact.first < known) & (contact.second < known));
        bool first = bp_span_has(inner, contact.first);
        bool second = bp_span_has(inner, contact.second);
        alone = 2 * alone + (first & second & (marks[contact.first] == LONE) & (marks[contact.second] == LONE));
    }
    for (uint64_t set = settled & alone; set; set &= set - 1) {
        if (lone->count == BP_PAIRS)
            resolve_batch(world, worker, lone, true);
        bp_contact contact = group[__builtin_ctzll(set)].contact;
        marks[contact.first] = marks[contact.second] = 0;
        lone->contacts[lone->count++] = contact;
    }
    for (uint64_t set = settled & ~alone; set; set &= set - 1) {
        const bp_candidate *candidate = &group[__builtin_ctzll(set)];
        marks[candidate->contact.first] = marks[candidate->contact.second] = 0;
        if (others->count == BP_PAIRS)
            keep_waiting(world, worker, others);
        if (!bp_box_is_periodic(&world->box) || is_nearest(world, candidate))
            others->contacts[others->count++] = candidate->contact;
    }
    for (uint64_t set = ~settled & UINT64_MAX >> (64 - count); set; set &= set - 1)
        worker->open.items[worker->open.count++] = group[__builtin_ctzll(set)];
}

bool bp_resolve_early(bp_world *world, bp_worker *worker, uint32_t known)
{
    size_t count = worker->open.count;
    if (!BP_LIST_ROOM(&world->memory, worker->waiting, count + 1)) {
        world->cpu->grid.out_of_memory = true;
        return false;
    }
    batch lone;
    batch others;
    lone.count = others.count = worker->open.count = 0;
    for (size_t first = 0; first < count; first += 64)
        settle(world, worker, worker->open.items + first, count - first < 64 ? count - first : 64, known, &lone,
               &others);
    resolve_batch(world, worker, &lone, true);
    keep_waiting(world, worker, &others);
    return true;
}

void bp_resolve_late(bp_world *world, bp_worker *worker, bp_contact contact)
{
    if (!BP_LIST_RESET(&world->memory, worker->open, 1)) {
        world->cpu->grid.out_of_memory = true;
        return;
    }
    worker->open.items[0] = (bp_candidate){contact, nearest_image(world, contact)};
    world->cpu->grid.marks[contact.first] = SEVERAL;
    if (bp_resolve_admit(world, worker, 1))
        bp_resolve_early(world, worker, UINT32_MAX);
}

// ---- The walk in order ----------------------------------------------------------------------------------------------

static void flush(bp_world *world, bp_worker *worker, batch *pairs)
{
    for (size_t i = 0; i < pairs->count; i++) {
        world->cpu->grid.marks[pairs->contacts[i].first] &= (uint8_t)~BATCHED;
        world->cpu->grid.marks[pairs->contacts[i].second] &= (uint8_t)~BATCHED;
    }
    resolve_batch(world, worker, pairs, false);
}

// Contacts that follow one another without sharing a ball are resolved together.
static void take_turn(bp_world *world, bp_worker *worker, bp_contact contact, batch *pairs)
{
    uint8_t *marks = world->cpu->grid.marks;
    if ((marks[contact.first] | marks[contact.second]) & BATCHED || pairs->count == BP_PAIRS)
        flush(world, worker, pairs);
    marks[contact.first] = marks[contact.second] = BATCHED;
    pairs->contacts[pairs->count++] = contact;
    for (int field = BP_FIELD_X; field <= BP_FIELD_VY; field++) // they have long left the cache
        __builtin_prefetch(world->store.columns[field].values + contact.first);
    __builtin_prefetch(world->cpu->grid.anchors + contact.first);
}

// Adds the crossing impacts that have one of this worker's balls to those that wait, and clears the marks that crossing
// left.
static bool gather_crossings(bp_world *world, bp_worker *worker)
{
    for (size_t i = 0; i < worker->handed.count; i++)
        if (bp_worker_owns(worker, &world->cpu->grid, worker->handed.items[i].slot))
            world->cpu->grid.marks[worker->handed.items[i].slot] &= BLOCKED;
    for (const bp_worker *finder = world->cpu->workers; finder < world->cpu->workers + world->cpu->threads.size;
         finder++)
        for (size_t i = 0; i < finder->crossing.count; i++) {
            bp_contact contact = finder->crossing.items[i].contact;
            if (finder == worker)
                world->cpu->grid.marks[contact.first] &= BLOCKED;
            if ((finder == worker || bp_worker_owns(worker, &world->cpu->grid, contact.second)) &&
                !bp_contacts_append(&worker->waiting, &finder->crossing.items[i], 1, &world->memory))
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

// The border that a contact crosses. Two workers alone have two borders, and must agree on which it is.
static uint8_t border_of(const bp_world *world, const bp_worker *worker, uint32_t other, bool finder)
{
    bool ahead = bp_worker_owns(beside(world, worker, 1), &world->cpu->grid, other);
    bool behind = bp_worker_owns(beside(world, worker, -1), &world->cpu->grid, other);
    if (world->cpu->slab || !(ahead || behind))
        return BLOCKED;
    return (ahead && behind ? finder : ahead) ? AHEAD : BEHIND;
}

static void walk(bp_world *world, bp_worker *worker)
{
    const bp_grid *grid = &world->cpu->grid;
    batch pairs;
    pairs.count = worker->waiting.count = 0; // from here on it lists the balls that are blocked
    worker->tangled = world->cpu->slab;
    for (const bp_turn *turn = worker->queue.turns.items, *end = turn + worker->queue.turns.count; turn < end; turn++) {
        bp_contact contact = turn->contact;
        bool owns_first = bp_worker_owns(worker, grid, contact.first);
        bool owns_second = bp_worker_owns(worker, grid, contact.second);
        bp_contact own = {owns_first ? contact.first : contact.second, owns_second ? contact.second : contact.first};
        uint8_t borders = (grid->marks[own.first] | grid->marks[own.second]) & BLOCKED;
        if (!owns_first || !owns_second)
            borders |= border_of(world, worker, owns_first ? contact.second : contact.first, owns_first);
        if (!borders) {
            take_turn(world, worker, contact, &pairs);
            continue;
        }
        grid->marks[own.first] |= borders;
        grid->marks[own.second] |= borders;
        worker->tangled |= borders == BLOCKED;
        worker->waiting.items[worker->waiting.count++].contact = own;
        bp_impacts *list = borders == BEHIND ? &worker->behind : &worker->deferred;
        if (owns_first) // the worker that found it
            list->items[list->count++] = bp_contacts_impact_of(*turn);
    }
    flush(world, worker, &pairs);
    for (size_t i = 0; i < worker->waiting.count; i++)
        grid->marks[worker->waiting.items[i].contact.first] = grid->marks[worker->waiting.items[i].contact.second] = 0;
}

// Whether the border after a worker must be left for one thread. Both its workers must have finished their walks.
static bool is_tangled(const bp_world *world, const bp_worker *before)
{
    return before->tangled || beside(world, before, 1)->tangled;
}

// Moves what was deferred at the border after a worker to the end of a list.
static bool take_border(bp_world *world, bp_worker *before, bp_impacts *list)
{
    bp_worker *after = beside(world, before, 1);
    bool room = bp_contacts_append(list, before->deferred.items, before->deferred.count, &world->memory) &&
                bp_contacts_append(list, after->behind.items, after->behind.count, &world->memory);
    before->deferred.count = after->behind.count = 0;
    return room;
}

// Resolves all that wait in a worker's list, whoever owns their balls.
static bool walk_freely(bp_world *world, bp_worker *worker)
{
    if (worker->waiting.count == 0)
        return true;
    if (!bp_contacts_order(&world->substep, &world->store, &worker->waiting, &worker->queue))
        return false;
    batch pairs;
    pairs.count = 0;
    for (size_t i = 0; i < worker->queue.turns.count; i++)
        take_turn(world, worker, worker->queue.turns.items[i].contact, &pairs);
    flush(world, worker, &pairs);
    return true;
}

static bool arrive(bp_world *world, bp_worker *worker, bp_worker *before)
{
    return atomic_fetch_add(&before->arrivals, 1) == 0 || is_tangled(world, before) ||
           take_border(world, before, &worker->waiting);
}

void bp_resolve_worker(void *context, int thread)
{
    bp_world *world = context;
    bp_worker *worker = &world->cpu->workers[thread];
    bp_loads_apply(world, worker);
    bool room = gather_crossings(world, worker) &&
                bp_contacts_order(&world->substep, &world->store, &worker->waiting, &worker->queue) &&
                BP_LIST_RESET(&world->memory, worker->deferred, worker->waiting.count + 1) &&
                BP_LIST_RESET(&world->memory, worker->behind, worker->waiting.count + 1);
    if (room) {
        walk(world, worker);
        worker->waiting.count = 0;
        room = arrive(world, worker, beside(world, worker, -1)) && arrive(world, worker, worker) &&
               walk_freely(world, worker);
    }
    if (!room)
        world->cpu->grid.out_of_memory = true;
}

void bp_resolve_deferred(bp_world *world)
{
    bp_worker *first = &world->cpu->workers[0];
    bool room = true;
    first->waiting.count = 0;
    for (bp_worker *worker = first; room && worker < first + world->cpu->threads.size; worker++)
        room = !is_tangled(world, worker) || take_border(world, worker, &first->waiting);
    if (!room || !walk_freely(world, first))
        world->cpu->grid.out_of_memory = true;
}
