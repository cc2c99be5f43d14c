// The spatial hash, for boxes that are mostly empty. A counting sort (sort.c) needs a bucket for every possible key,
// which is the number of a row or of a cell, and in such a box there are far too many.
//
// Keys are grouped in blocks of consecutive numbers. A hash table holds the occupied blocks, and numbers them in
// ascending order. That gives every occupied key a bucket, keeps the keys' order, and leaves out the empty stretches.
// With blocks of 8 keys:
//
//   keys      ..oo.o..  ........  ........  .....ooo  ........  o.......
//   buckets   0 to 7                        8 to 15             16 to 23
//
// To use it: clear, insert all keys, number the blocks, and then convert keys to buckets.
#ifndef BP_ENGINE_CPU_SPATIAL_HASH_H
#define BP_ENGINE_CPU_SPATIAL_HASH_H

#include "base/list.h"

enum { BP_HASH_BLOCK = 32 }; // the number of keys in a block

typedef struct bp_spatial_hash_entry {
    uint32_t tag;   // 1 + the block's first key / BP_HASH_BLOCK; 0 in an empty entry
    uint32_t index; // the block's index in `blocks`, once the blocks are numbered
} bp_spatial_hash_entry;

typedef struct bp_spatial_hash {
    BP_LIST(bp_spatial_hash_entry) table; // with linear probing; the count is a power of two
    BP_LIST(uint64_t) blocks;             // each occupied block's first key / BP_HASH_BLOCK; ascending once numbered
} bp_spatial_hash;

// These two return false when memory runs out.
bool bp_spatial_hash_clear(bp_spatial_hash *hash, bp_memory *memory);
bool bp_spatial_hash_insert(bp_spatial_hash *hash, const bp_word *keys, size_t count, bp_memory *memory);

// Numbers the occupied blocks in ascending order, and returns the number of buckets.
size_t bp_spatial_hash_number(bp_spatial_hash *hash);

// Replaces each key, which must have been inserted, with its bucket.
void bp_spatial_hash_to_buckets(const bp_spatial_hash *hash, bp_word *keys, size_t count);

static inline uint32_t bp_spatial_hash_key_of(const bp_spatial_hash *hash, size_t bucket)
{
    return (uint32_t)(hash->blocks.items[bucket / BP_HASH_BLOCK] * BP_HASH_BLOCK + bucket % BP_HASH_BLOCK);
}

void bp_spatial_hash_destroy(bp_spatial_hash *hash, bp_memory *memory);

#endif
