// The scan and the hash table that find a ball by its id, and the ordering of all balls by id.
#include "engine/state/id_index.h"

#include "base/mix.h"
#include "base/radix.h"

#include <string.h>

enum {
    MAX_SCANS = 100,        // the table is built if more scans than this would be needed between two sorts
    PREFETCH_DISTANCE = 16, // in slots
    SCAN_BLOCK = 256        // slots that a scan tests at once
};

static size_t first_probe(const bp_id_index *index, uint64_t id)
{
    // This maps 32 bits of the hash to [0, size) with no division.
    return (size_t)((bp_mix(id) >> 32) * index->size >> 32);
}

static size_t next_probe(const bp_id_index *index, size_t entry)
{
    return entry + 1 == index->size ? 0 : entry + 1;
}

// Returns the table's entry for an id, or the empty entry at which the search for it ends.
static size_t find_entry(const bp_id_index *index, const bp_store *store, uint64_t id)
{
    size_t entry = first_probe(index, id);
    while (index->entries[entry] && bp_store_id(store, index->entries[entry] - 1) != id)
        entry = next_probe(index, entry);
    return entry;
}

void bp_id_index_insert(bp_id_index *index, const bp_store *store, size_t slot)
{
    if (!index->built)
        return;
    size_t entry = first_probe(index, bp_store_id(store, slot));
    while (index->entries[entry])
        entry = next_probe(index, entry);
    index->entries[entry] = (uint32_t)slot + 1;
}

bool bp_id_index_prepare(bp_id_index *index, const bp_store *store, size_t lookups, size_t inserts)
{
    size_t balls = store->count + inserts;
    bool large_enough = index->size > balls + balls / 2;
    if (index->built && large_enough)
        return true;
    index->built = false;
    if (index->scans + lookups <= MAX_SCANS)
        return true;
    if (large_enough) {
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
        if (slot + PREFETCH_DISTANCE < store->count)
            __builtin_prefetch(&index->entries[first_probe(index, bp_store_id(store, slot + PREFETCH_DISTANCE))]);
        bp_id_index_insert(index, store, slot);
    }
    return true;
}

// Searches the store for an id. Each block is first tested on the ids' low words, in a loop that vectorises.
static size_t scan(const bp_store *store, uint64_t id)
{
    const bp_column *lows = &store->columns[BP_COLUMN_ID_LOW];
    for (size_t first = 0, end = 0; first < store->count; first = end) {
        end = store->count - first < SCAN_BLOCK ? store->count : first + SCAN_BLOCK;
        int candidate = !lows->mask; // a mask of 0 means that all balls share one low word, so the test is skipped
        for (size_t slot = first; lows->mask && slot < end; slot++)
            candidate |= lows->values[slot].bits == (uint32_t)id;
        for (size_t slot = first; candidate && slot < end; slot++)
            if (bp_store_id(store, slot) == id)
                return slot;
    }
    return BP_NO_SLOT;
}

size_t bp_id_index_find(bp_id_index *index, const bp_store *store, uint64_t id)
{
    if (index->built)
        return (size_t)index->entries[find_entry(index, store, id)] - 1; // an empty entry gives BP_NO_SLOT
    size_t *cached = &index->cache[bp_mix(id) % BP_ID_CACHE_SIZE];
    if (*cached >= store->count || bp_store_id(store, *cached) != id) {
        *cached = scan(store, id);
        index->scans++;
    }
    return *cached;
}

void bp_id_index_erase(bp_id_index *index, const bp_store *store, size_t slot)
{
    if (!index->built)
        return;
    // Emptying an entry could end a search too early, so each entry that follows it is inserted again.
    size_t entry = find_entry(index, store, bp_store_id(store, slot));
    index->entries[entry] = 0;
    for (entry = next_probe(index, entry); index->entries[entry]; entry = next_probe(index, entry)) {
        size_t moved = index->entries[entry] - 1;
        index->entries[entry] = 0;
        bp_id_index_insert(index, store, moved);
    }
}

void bp_id_index_invalidate(bp_id_index *index)
{
    index->built = false;
    index->scans = 0;
}

void bp_id_index_destroy(bp_id_index *index, bp_memory *memory)
{
    bp_memory_free(memory, index->entries);
    *index = (bp_id_index){0};
}

// ---- Ordering by id

static uint64_t id_key(const void *store, size_t slot, int word)
{
    (void)word;
    return bp_store_id(store, slot);
}

// Writes each slot's id minus the lowest id, and returns the highest of those offsets. Returns UINT64_MAX, and writes
// nothing, if the ids differ in their high words.
static uint64_t offset_ids(const bp_store *store, uint32_t *offsets)
{
    const bp_word *ids = store->columns[BP_COLUMN_ID_LOW].values;
    size_t count = store->count;
    if (store->columns[BP_COLUMN_ID_HIGH].mask)
        return UINT64_MAX;
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (size_t slot = 0; slot < count; slot++) {
        lowest = ids[slot].bits < lowest ? ids[slot].bits : lowest;
        highest = ids[slot].bits > highest ? ids[slot].bits : highest;
    }
    for (size_t slot = 0; slot < count; slot++)
        offsets[slot] = ids[slot].bits - lowest;
    return highest - lowest;
}

// Replaces each offset by the number of offsets below it. `table` starts zeroed. The low half of each word becomes a
// bitmap of 32 offsets, and the high half the number of offsets in all earlier words.
static void close_gaps(uint32_t *offsets, size_t count, uint64_t *table, size_t words)
{
    for (size_t slot = 0; slot < count; slot++)
        table[offsets[slot] / 32] |= 1U << offsets[slot] % 32;
    for (uint64_t word = 0, lower = 0; word < words; word++) {
        table[word] |= lower << 32;
        lower += (uint64_t)__builtin_popcount((uint32_t)table[word]);
    }
    for (size_t slot = 0; slot < count; slot++) {
        uint64_t word = table[offsets[slot] / 32];
        uint32_t below = (uint32_t)word & ((1U << offsets[slot] % 32) - 1);
        offsets[slot] = (uint32_t)(word >> 32) + (uint32_t)__builtin_popcount(below);
    }
}

// Consecutive ids give the order by subtraction, and ids with small gaps by a bitmap. Only sparse ids are sorted.
uint32_t *bp_id_index_order(const bp_store *store)
{
    size_t count = store->count;
    uint32_t *order = bp_memory_allocate(store->memory, count * sizeof *order);
    uint64_t highest = order ? offset_ids(store, order) : 0;
    if (!order || count == 0 || highest == count - 1)
        return order;
    bool dense = highest / 32 < count;
    size_t words = dense ? (size_t)(highest / 32) + 1 : count;
    uint64_t *scratch = bp_memory_allocate(store->memory, words * sizeof *scratch);
    if (!scratch) {
        bp_memory_free(store->memory, order);
        return NULL;
    }
    if (dense) {
        close_gaps(order, count, scratch, words);
    } else {
        bp_radix_order(&(bp_radix_keys){id_key, store, 1}, count, scratch);
        for (size_t index = 0; index < count; index++)
            order[scratch[index]] = (uint32_t)index;
    }
    bp_memory_free(store->memory, scratch);
    return order;
}
