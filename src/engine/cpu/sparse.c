#include "engine/cpu/sparse.h"

#include "base/radix.h"

#include <string.h>

enum { LEAST_TABLE = 16, SLACK = 4 };

static bp_sparse_entry *entry_of(const bp_sparse *sparse, uint64_t segment)
{
    size_t mask = sparse->table.count - 1;
    size_t place = (size_t)((uint64_t)((uint32_t)segment * 0x9e3779b9U) * sparse->table.count >> 32);
    while (sparse->table.items[place].tag != segment + 1 && sparse->table.items[place].tag)
        place = (place + 1) & mask;
    return &sparse->table.items[place];
}

static bool rebuild(bp_sparse *sparse, size_t size, bp_memory *memory)
{
    if (!BP_LIST_RESET(memory, sparse->table, size) || !BP_LIST_RESERVE(memory, sparse->segments, size / SLACK + 1))
        return false;
    sparse->table.count = size;
    memset(sparse->table.items, 0, size * sizeof *sparse->table.items);
    for (size_t i = 0; i < sparse->segments.count; i++)
        entry_of(sparse, sparse->segments.items[i])->tag = (uint32_t)sparse->segments.items[i] + 1;
    return true;
}

// Sized for as many segments as last time: one row is much like the next.
bool bp_sparse_clear(bp_sparse *sparse, bp_memory *memory)
{
    size_t size = LEAST_TABLE;
    while (size < SLACK * sparse->segments.count)
        size *= 2;
    sparse->segments.count = 0;
    return rebuild(sparse, size, memory);
}

bool bp_sparse_insert(bp_sparse *sparse, const bp_word *cells, size_t count, bp_memory *memory)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t segment = cells[i].bits / BP_SEGMENT;
        bp_sparse_entry *entry = entry_of(sparse, segment);
        if (entry->tag)
            continue;
        entry->tag = segment + 1;
        sparse->segments.items[sparse->segments.count++] = segment;
        if (SLACK * sparse->segments.count > sparse->table.count && !rebuild(sparse, 2 * sparse->table.count, memory))
            return false;
    }
    return true;
}

size_t bp_sparse_rank(bp_sparse *sparse)
{
    bp_radix_sort(sparse->segments.items, sparse->segments.count);
    for (size_t rank = 0; rank < sparse->segments.count; rank++)
        entry_of(sparse, sparse->segments.items[rank])->rank = (uint32_t)rank;
    return sparse->segments.count * BP_SEGMENT;
}

void bp_sparse_place(const bp_sparse *sparse, bp_word *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cells[i].bits = entry_of(sparse, cells[i].bits / BP_SEGMENT)->rank * BP_SEGMENT + cells[i].bits % BP_SEGMENT;
}

void bp_sparse_destroy(bp_sparse *sparse, bp_memory *memory)
{
    bp_memory_free(memory, sparse->table.items);
    bp_memory_free(memory, sparse->segments.items);
}
