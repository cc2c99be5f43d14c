#include "engine/state/id_index.h"

#include "base/mix.h"

#include <string.h>

enum { SCANS_WORTH_A_TABLE = 100, LOOK_AHEAD = 16, BLOCK = 256 };

static size_t home_of(const bp_id_index *index, uint64_t id)
{
    return (size_t)((bp_mix(id) >> 32) * index->size >> 32);
}

static size_t after(const bp_id_index *index, size_t place)
{
    return place + 1 == index->size ? 0 : place + 1;
}

// Where an id stands, or the gap where it would.
static size_t place_of(const bp_id_index *index, const bp_store *store, uint64_t id)
{
    size_t place = home_of(index, id);
    while (index->entries[place] && bp_store_id(store, index->entries[place] - 1) != id)
        place = after(index, place);
    return place;
}

void bp_id_index_insert(bp_id_index *index, const bp_store *store, size_t slot)
{
    if (!index->built)
        return;
    size_t place = home_of(index, bp_store_id(store, slot));
    while (index->entries[place])
        place = after(index, place);
    index->entries[place] = (uint32_t)slot + 1;
}

bool bp_id_index_prepare(bp_id_index *index, const bp_store *store, size_t lookups, size_t more)
{
    size_t balls = store->count + more;
    bool roomy = index->size > balls + balls / 2;
    if (index->built && roomy)
        return true;
    index->built = false;
    if (index->scans + lookups <= SCANS_WORTH_A_TABLE)
        return true;
    if (roomy) {
        memset(index->entries, 0, index->size * sizeof *index->entries);
    } else {
        bp_id_index_destroy(index, store->memory);
        index->entries = bp_memory_allocate(store->memory, (2 * balls + 2) * sizeof *index->entries);
        if (!index->entries)
            return false;
        index->size = 2 * balls + 2;
    }
    index->built = true;
    for (size_t slot = 0; slot < store->count; slot++) {
        if (slot + LOOK_AHEAD < store->count)
            __builtin_prefetch(&index->entries[home_of(index, bp_store_id(store, slot + LOOK_AHEAD))]);
        bp_id_index_insert(index, store, slot);
    }
    return true;
}

// The test of a whole block has no branch, so it vectorises.
static size_t scan(const bp_store *store, uint64_t id)
{
    const bp_column *lows = &store->columns[BP_COLUMN_ID_LOW];
    for (size_t first = 0, last = 0; first < store->count; first = last) {
        last = store->count - first < BLOCK ? store->count : first + BLOCK;
        int likely = !lows->mask;
        for (size_t slot = first; lows->mask && slot < last; slot++)
            likely |= lows->values[slot].bits == (uint32_t)id;
        for (size_t slot = first; likely && slot < last; slot++)
            if (bp_store_id(store, slot) == id)
                return slot;
    }
    return BP_NO_SLOT;
}

size_t bp_id_index_find(bp_id_index *index, const bp_store *store, uint64_t id)
{
    if (index->built)
        return (size_t)index->entries[place_of(index, store, id)] - 1;
    size_t *guess = &index->guesses[bp_mix(id) % BP_ID_GUESSES];
    if (*guess >= store->count || bp_store_id(store, *guess) != id) {
        *guess = scan(store, id);
        index->scans++;
    }
    return *guess;
}

void bp_id_index_erase(bp_id_index *index, const bp_store *store, size_t slot)
{
    if (!index->built)
        return;
    // The entries that follow may have been pushed past this one, so each is entered anew.
    size_t place = place_of(index, store, bp_store_id(store, slot));
    index->entries[place] = 0;
    for (place = after(index, place); index->entries[place]; place = after(index, place)) {
        size_t moved = index->entries[place] - 1;
        index->entries[place] = 0;
        bp_id_index_insert(index, store, moved);
    }
}

void bp_id_index_forget(bp_id_index *index)
{
    index->built = false;
    index->scans = 0;
}

void bp_id_index_destroy(bp_id_index *index, bp_memory *memory)
{
    bp_memory_free(memory, index->entries);
    *index = (bp_id_index){0};
}
