#include "engine/cpu/resolve.h"

#include "engine/cpu/kernels.h"
#include "engine/rules/pair.h"

// In the sweep a mark is LONE for a ball's first candidate, and anything else after that. In the walk it has flags.
enum { LONE = 1, SEVERAL = 3, BLOCKED = BP_MARK_BLOCKED, BATCHED = 8 };

enum { WORTH_A_KERNEL = 4 }; // contacts

typedef struct batch {
    bp_contact contacts[BP_PAIRS];
    size_t count;
} batch;

void bp_resolve_note_drift(const bp_world *world, bp_worker *worker, bp_contact contact, int64_t shift)
{
    const bp_grid *grid = &world->grid;
    const uint32_t slots[] = {contact.first, contact.second};
    for (int i = 0; i < 2; i++) {
        int level = bp_grid_level_of(grid, slots[i]);
        uint32_t point = bp_grid_point(bp_store_positions(&world->store, 0)[slots[i]].fixed,
                                       bp_store_positions(&world->store, 1)[slots[i]].fixed, grid->levels[level].shift);
        uint32_t drift = bp_grid_drift(point, grid->anchors[slots[i]].bits);
        worker->drift[level] = drift > worker->drift[level] ? drift : worker->drift[level];
    }
    worker->jumped |= shift > grid->least_allowance;
}

// The contacts must share no ball. With `finding` they are candidates, which may not overlap at all.
static void resolve_batch(bp_world *world, bp_worker *worker, batch *pairs, bool finding)
{
    const bp_substep *substep = &world->substep;
    uint64_t left = pairs->count ? UINT64_MAX >> (BP_PAIRS - pairs->count) : 0;
    if (substep->usual && pairs->count >= WORTH_A_KERNEL)
        left = world->kernels->collide(substep, &world->grid, pairs->contacts, pairs->count, finding, worker);
    else if (finding && left)
        left = world->kernels->confirm(substep, pairs->contacts, pairs->count, &worker->tally.outcome);
    for (; left; left &= left - 1) {
        bp_contact contact = pairs->contacts[__builtin_ctzll(left)];
        bp_resolve_note_drift(world, worker, contact,
                              bp_pair_resolve(substep, contact.first, contact.second, &worker->tally));
    }
    pairs->count = 0;
}

// ---- During the sweep -----------------------------------------------------------------------------------------------

bool bp_resolve_reserve(bp_world *world, bp_worker *worker, size_t balls)
{
    size_t usual = balls / (world->grid.level_count > 1 ? 16 : 64);
    return BP_LIST_RESET(&world->memory, worker->waiting, usual) &&
           BP_LIST_RESET(&world->memory, worker->deferred, usual) &&
           bp_contact_reserve(&worker->queue, usual, &world->memory);
}

// In a small periodic box a pair may be a candidate in several images, and counts only in the nearest.
static bool is_nearest(const bp_substep *substep, const bp_candidate *candidate)
{
    bp_contact contact = candidate->contact;
    int periods[2];
    for (int axis = 0; axis < 2; axis++) {
        const bp_word *positions = bp_store_positions(substep->store, axis);
        periods[axis] =
            bp_box_image(&substep->box, axis, positions[contact.second].fixed - positions[contact.first].fixed);
    }
    return bp_grid_image(periods[0], periods[1]) == candidate->image;
}

bool bp_resolve_admit(bp_world *world, bp_worker *worker, size_t count)
{
    const bp_substep *substep = &world->substep;
    bp_outcome *outcome = &worker->tally.outcome;
    if (!BP_LIST_ROOM(&world->memory, worker->crossing, count + 1)) {
        world->grid.out_of_memory = true;
        return false;
    }
    uint8_t *marks = world->grid.marks;
    const bp_span own = substep->surveying ? (bp_span){0, 0} : worker->slots[0];
    bp_candidate *kept = worker->open.items + worker->open.count;
    for (const bp_candidate *next = kept, *end = kept + count; next < end; next++) {
        bp_contact contact = next->contact;
        if (bp_span_has(own, contact.second) ||
            (!substep->surveying && bp_worker_owns(worker, &world->grid, contact.second))) {
            marks[contact.first] = (marks[contact.first] << 1 | LONE) & SEVERAL;
            marks[contact.second] = (marks[contact.second] << 1 | LONE) & SEVERAL;
            *kept++ = *next;
        } else if (is_nearest(substep, next) && bp_pair_find(substep, contact.first, contact.second, outcome) &&
                   !substep->surveying) {
            marks[contact.first] = SEVERAL;
            worker->crossing.items[worker->crossing.count++] = contact;
        }
    }
    worker->open.count = (size_t)(kept - worker->open.items);
    if ((size_t)outcome->found + worker->open.count / 2 <= bp_contact_limit(bp_world_count(world)))
        return true;
    world->grid.too_deep = true;
    return false;
}

static void keep_waiting(bp_world *world, bp_worker *worker, batch *pairs)
{
    uint64_t found =
        pairs->count ? world->kernels->confirm(&world->substep, pairs->contacts, pairs->count, &worker->tally.outcome)
                     : 0;
    for (; found; found &= found - 1)
        worker->waiting.items[worker->waiting.count++] = pairs->contacts[__builtin_ctzll(found)];
    pairs->count = 0;
}

// Sorts up to 64 candidates into bit sets, since no predictor could guess which is which. Clearing a mark is safe: its
// ball has no candidates still to come, and a cleared mark makes none of its others lone.
static void settle(bp_world *world, bp_worker *worker, const bp_candidate *group, size_t count, uint32_t known,
                   batch *lone, batch *others)
{
    uint8_t *marks = world->grid.marks;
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
        if (!world->box.periodic || is_nearest(&world->substep, candidate))
            others->contacts[others->count++] = candidate->contact;
    }
    for (uint64_t set = ~settled & UINT64_MAX >> (64 - count); set; set &= set - 1)
        worker->open.items[worker->open.count++] = group[__builtin_ctzll(set)];
}

bool bp_resolve_early(bp_world *world, bp_worker *worker, uint32_t known)
{
    size_t count = worker->open.count;
    if (!BP_LIST_ROOM(&world->memory, worker->waiting, count + 1)) {
        world->grid.out_of_memory = true;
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

// ---- The walk in hash order -----------------------------------------------------------------------------------------

static void flush(bp_world *world, bp_worker *worker, batch *pairs)
{
    for (size_t i = 0; i < pairs->count; i++) {
        world->grid.marks[pairs->contacts[i].first] &= (uint8_t)~BATCHED;
        world->grid.marks[pairs->contacts[i].second] &= (uint8_t)~BATCHED;
    }
    resolve_batch(world, worker, pairs, false);
}

// Contacts that follow one another without sharing a ball are resolved together.
static void take_turn(bp_world *world, bp_worker *worker, bp_contact contact, batch *pairs)
{
    uint8_t *marks = world->grid.marks;
    if ((marks[contact.first] | marks[contact.second]) & BATCHED || pairs->count == BP_PAIRS)
        flush(world, worker, pairs);
    marks[contact.first] = marks[contact.second] = BATCHED;
    pairs->contacts[pairs->count++] = contact;
    for (int field = BP_FIELD_X; field <= BP_FIELD_VY; field++) // they have long left the cache
        __builtin_prefetch(world->store.columns[field].values + contact.first);
    __builtin_prefetch(world->grid.anchors + contact.first);
}

// Adds the crossing contacts that have one ball in this worker to those that wait.
static bool gather_crossings(bp_world *world, bp_worker *worker)
{
    for (const bp_worker *finder = world->workers; finder < world->workers + world->threads.size; finder++)
        for (size_t i = 0; i < finder->crossing.count; i++) {
            bp_contact contact = finder->crossing.items[i];
            if (finder == worker)
                world->grid.marks[contact.first] &= BLOCKED;
            if ((finder == worker || bp_worker_owns(worker, &world->grid, contact.second)) &&
                !bp_contact_append(&worker->waiting, &contact, 1, &world->memory))
                return false;
        }
    return true;
}

void bp_resolve_worker(void *context, int thread)
{
    bp_world *world = context;
    const bp_grid *grid = &world->grid;
    bp_worker *worker = &world->workers[thread];
    if (!gather_crossings(world, worker) || !bp_contact_order(&world->substep, &worker->waiting, &worker->queue) ||
        !BP_LIST_RESET(&world->memory, worker->deferred, worker->waiting.count + 1)) {
        world->grid.out_of_memory = true;
        return;
    }
    batch pairs;
    pairs.count = worker->waiting.count = 0; // from here on it lists the balls that are blocked
    for (const bp_turn *turn = worker->queue.turns.items, *end = turn + worker->queue.turns.count; turn < end; turn++) {
        bp_contact contact = turn->contact;
        bool owns_first = bp_worker_owns(worker, grid, contact.first);
        bool owns_second = bp_worker_owns(worker, grid, contact.second);
        if (owns_first && owns_second && !((grid->marks[contact.first] | grid->marks[contact.second]) & BLOCKED)) {
            take_turn(world, worker, contact, &pairs);
            continue;
        }
        bp_contact own = {owns_first ? contact.first : contact.second, owns_second ? contact.second : contact.first};
        grid->marks[own.first] |= BLOCKED;
        grid->marks[own.second] |= BLOCKED;
        worker->waiting.items[worker->waiting.count++] = own;
        if (owns_first) // the worker that found it
            worker->deferred.items[worker->deferred.count++] = contact;
    }
    flush(world, worker, &pairs);
    for (size_t i = 0; i < worker->waiting.count; i++)
        grid->marks[worker->waiting.items[i].first] = grid->marks[worker->waiting.items[i].second] = 0;
}

void bp_resolve_deferred(bp_world *world)
{
    bp_worker *first = &world->workers[0];
    bool room = true;
    for (const bp_worker *worker = first + 1; room && worker < first + world->threads.size; worker++)
        room = bp_contact_append(&first->deferred, worker->deferred.items, worker->deferred.count, &world->memory);
    if (!room || !bp_contact_order(&world->substep, &first->deferred, &first->queue)) {
        world->grid.out_of_memory = true;
        return;
    }
    batch pairs;
    pairs.count = 0;
    for (size_t i = 0; i < first->queue.turns.count; i++)
        take_turn(world, first, first->queue.turns.items[i].contact, &pairs);
    flush(world, first, &pairs);
}
