// The hash table of occupied blocks of rows or cells, which spatial_hash.h describes.
#include "engine/cpu/spatial_hash.h"

#include "base/radix.h"

#include <string.h>

enum { MIN_ENTRIES = 16, ENTRIES_PER_BLOCK = 4 }; // the table is kept at most a quarter full

// Returns a block's entry, or the empty one where it belongs. This is Fibonacci hashing: the multiplier is 2^32 divided
// by the golden ratio, and the top bits of the product are the index.
static bp_spatial_hash_entry *find_entry(const bp_spatial_hash *hash, uint64_t block)
{
    size_t mask = hash->table.count - 1;
    size_t index = (size_t)((uint64_t)((uint32_t)block * 0x9e3779b9U) * hash->table.count >> 32);
    while (hash->table.items[index].tag != block + 1 && hash->table.items[index].tag)
        index = (index + 1) & mask;
    return &hash->table.items[index];
}

// Refills the table from `blocks` at a new size, and reserves room for every block that can be added before the table
// must grow again. Returns false when memory runs out.
static bool rebuild(bp_spatial_hash *hash, size_t entries, bp_memory *memory)
{
    if (!BP_LIST_RESET(memory, hash->table, entries) ||
        !BP_LIST_RESERVE(memory, hash->blocks, entries / ENTRIES_PER_BLOCK + 1))
        return false;
    hash->table.count = entries;
    memset(hash->table.items, 0, entries * sizeof *hash->table.items);
    for (size_t i = 0; i < hash->blocks.count; i++)
        find_entry(hash, hash->blocks.items[i])->tag = (uint32_t)hash->blocks.items[i] + 1;
    return true;
}

// The empty table is sized for as many blocks as it last held, since one row is much like the next.
bool bp_spatial_hash_clear(bp_spatial_hash *hash, bp_memory *memory)
{
    size_t entries = MIN_ENTRIES;
    while (entries < ENTRIES_PER_BLOCK * hash->blocks.count)
        entries *= 2;
    hash->blocks.count = 0;
    return rebuild(hash, entries, memory);
}

bool bp_spatial_hash_insert(bp_spatial_hash *hash, const bp_word *keys, size_t count, bp_memory *memory)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t block = keys[i].bits / BP_HASH_BLOCK;
        bp_spatial_hash_entry *entry = find_entry(hash, block);
        if (entry->tag)
            continue;
        entry->tag = block + 1;
        hash->blocks.items[hash->blocks.count++] = block;
        if (ENTRIES_PER_BLOCK * hash->blocks.count > hash->table.count && !rebuild(hash, 2 * hash->table.count, memory))
            return false;
    }
    return true;
}

size_t bp_spatial_hash_number(bp_spatial_hash *hash)
{
    bp_radix_sort(hash->blocks.items, hash->blocks.count);
    for (size_t index = 0; index < hash->blocks.count; index++)
        find_entry(hash, hash->blocks.items[index])->index = (uint32_t)index;
    return hash->blocks.count * BP_HASH_BLOCK;
}

void bp_spatial_hash_to_buckets(const bp_spatial_hash *hash, bp_word *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        keys[i].bits =
            find_entry(hash, keys[i].bits / BP_HASH_BLOCK)->index * BP_HASH_BLOCK + keys[i].bits % BP_HASH_BLOCK;
}

void bp_spatial_hash_destroy(bp_spatial_hash *hash, bp_memory *memory)
{
    bp_memory_free(memory, hash->table.items);
    bp_memory_free(memory, hash->blocks.items);
}
