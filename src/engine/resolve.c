#include "engine/resolve.h"

#include "engine/pair.h"

enum { BLOCKED = 1, LOOK_AHEAD = 6 };

static inline void note_drift(const bp_world *world, bp_band *band, uint32_t slot, int64_t shift)
{
    const bp_grid *grid = &world->grid;
    int level = bp_grid_level_of(grid, slot);
    uint32_t point = bp_grid_point(bp_store_positions(&world->store, 0)[slot].fixed,
                                   bp_store_positions(&world->store, 1)[slot].fixed, grid->levels[level].shift);
    uint32_t drift = bp_grid_drift(point, grid->anchors[slot].bits);
    band->drift[level] = drift > band->drift[level] ? drift : band->drift[level];
    band->jumped |= shift > grid->levels[level].allowance;
}

static void resolve(bp_world *world, bp_band *band, bp_contact contact)
{
    int64_t shift = bp_pair_resolve(&world->substep, contact.first, contact.second, &band->tally);
    note_drift(world, band, contact.first, shift);
    note_drift(world, band, contact.second, shift);
}

// Contacts that waited have long left the cache.
static inline void prefetch(const bp_world *world, bp_contact contact)
{
    for (int field = BP_FIELD_X; field <= BP_FIELD_VY; field++) {
        __builtin_prefetch(world->store.columns[field].values + contact.first);
        __builtin_prefetch(world->store.columns[field].values + contact.second);
    }
    __builtin_prefetch(world->grid.anchors + contact.first);
    __builtin_prefetch(world->grid.anchors + contact.second);
}

static bool is_lone(const uint8_t *marks, bp_contact contact)
{
    return (marks[contact.first] | marks[contact.second]) == 1;
}

static void resolve_ready(bp_world *world, bp_band *band)
{
    uint8_t *marks = world->grid.marks;
    for (size_t i = 0; i < band->ready.count; i++) {
        bp_contact contact = band->ready.items[i];
        marks[contact.first] = marks[contact.second] = 0;
        resolve(world, band, contact);
    }
}

bool bp_resolve_early(bp_world *world, bp_band *band, uint32_t known)
{
    size_t count = band->open.count;
    if (!BP_LIST_RESET(&world->memory, band->ready, count + 1) ||
        !BP_LIST_ROOM(&world->memory, band->waiting, count + 1)) {
        band->tally.outcome.out_of_memory = 1;
        return false;
    }
    // Each contact is written to all three lists and counted in one, since no predictor could guess which.
    bp_contact *open = band->open.items;
    bp_contact *ready = band->ready.items;
    bp_contact *waiting = band->waiting.items + band->waiting.count;
    const bp_span inner = band->inner;
    const uint8_t *marks = world->grid.marks;
    for (size_t i = 0; i < count; i++) {
        bp_contact contact = band->open.items[i];
        bool settled = (contact.first < known) & (contact.second < known);
        bool now = is_lone(marks, contact) & bp_span_has(inner, contact.first) & bp_span_has(inner, contact.second);
        *open = *ready = *waiting = contact;
        open += !settled;
        ready += settled & now;
        waiting += settled & !now;
    }
    band->open.count = (size_t)(open - band->open.items);
    band->ready.count = (size_t)(ready - band->ready.items);
    band->waiting.count = (size_t)(waiting - band->waiting.items);
    resolve_ready(world, band);
    return true;
}

// Adds the crossing contacts that have one ball in this band to those that wait.
static bool gather_crossings(bp_world *world, bp_band *band)
{
    const bp_grid *grid = &world->grid;
    for (const bp_band *finder = world->bands; finder < world->bands + world->team.size; finder++)
        for (size_t i = 0; i < finder->crossing.count; i++) {
            bp_contact contact = finder->crossing.items[i];
            if (finder != band && !bp_band_owns(band, grid, contact.second))
                continue;
            if (finder != band)
                grid->marks[contact.second] |= BP_MARK_SHARED;
            if (!bp_contact_append(&band->waiting, &contact, 1, &world->memory))
                return false;
        }
    return true;
}

// Resolves the lone ones among the first `count` waiting contacts, and takes them off the list.
static bool resolve_lone(bp_world *world, bp_band *band, size_t count)
{
    if (!BP_LIST_RESET(&world->memory, band->ready, count + 1))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < band->waiting.count; i++) {
        bp_contact contact = band->waiting.items[i];
        bool lone = i < count && is_lone(world->grid.marks, contact);
        band->ready.items[band->ready.count] = band->waiting.items[kept] = contact;
        band->ready.count += lone;
        kept += !lone;
    }
    band->waiting.count = kept;
    resolve_ready(world, band);
    return true;
}

static void set_marks(const bp_grid *grid, const bp_band *band, bp_contact contact, uint8_t mark)
{
    if (bp_band_owns(band, grid, contact.first))
        grid->marks[contact.first] = mark;
    if (bp_band_owns(band, grid, contact.second))
        grid->marks[contact.second] = mark;
}

// By now no waiting contact is lone, so BLOCKED can borrow that mark.
static bool resolve_in_order(bp_world *world, bp_band *band)
{
    const bp_grid *grid = &world->grid;
    if (!bp_contact_order(&world->substep, &band->waiting, &band->queue) ||
        !BP_LIST_ROOM(&world->memory, band->deferred, band->waiting.count + 1))
        return false;
    const bp_turn *turns = band->queue.turns.items;
    size_t count = band->queue.turns.count;
    for (size_t i = 0; i < count; i++)
        set_marks(grid, band, band->waiting.items[i], 0);
    band->waiting.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count)
            prefetch(world, turns[i + LOOK_AHEAD].contact);
        bp_contact contact = turns[i].contact;
        bool finder = bp_band_owns(band, grid, contact.first);
        if (finder && bp_band_owns(band, grid, contact.second) && !grid->marks[contact.first] &&
            !grid->marks[contact.second]) {
            resolve(world, band, contact);
            continue;
        }
        set_marks(grid, band, contact, BLOCKED);
        band->waiting.items[band->waiting.count++] = contact;
        if (finder)
            band->deferred.items[band->deferred.count++] = contact;
    }
    for (size_t i = 0; i < band->waiting.count; i++)
        set_marks(grid, band, band->waiting.items[i], 0);
    return true;
}

void bp_resolve_band(void *context, int member)
{
    bp_world *world = context;
    bp_band *band = &world->bands[member];
    size_t own = band->waiting.count;
    band->deferred.count = 0;
    if (!gather_crossings(world, band) || !resolve_lone(world, band, own) || !resolve_in_order(world, band))
        band->tally.outcome.out_of_memory = 1;
}

void bp_resolve_deferred(bp_world *world)
{
    bp_band *first = &world->bands[0];
    bool room = true;
    for (const bp_band *band = first + 1; room && band < first + world->team.size; band++)
        room = bp_contact_append(&first->deferred, band->deferred.items, band->deferred.count, &world->memory);
    if (!room || !bp_contact_order(&world->substep, &first->deferred, &first->queue)) {
        first->tally.outcome.out_of_memory = 1;
        return;
    }
    const bp_turn *turns = first->queue.turns.items;
    for (size_t i = 0; i < first->queue.turns.count; i++) {
        if (i + LOOK_AHEAD < first->queue.turns.count)
            prefetch(world, turns[i + LOOK_AHEAD].contact);
        resolve(world, first, turns[i].contact);
    }
}
