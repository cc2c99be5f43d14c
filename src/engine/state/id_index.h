// Finds a ball's slot (its index in the store) from its id, and orders the slots by id.
//
// A back end often sorts the balls by position, which moves them all to new slots, so keeping a hash table up to date
// would be expensive. The first few lookups after a sort therefore scan the column of ids, and the table is built only
// when there are enough lookups to make it worthwhile.
#ifndef BP_ENGINE_STATE_ID_INDEX_H
#define BP_ENGINE_STATE_ID_INDEX_H

#include "engine/state/store.h"

#define BP_NO_SLOT SIZE_MAX

enum { BP_ID_CACHE_SIZE = 64 };

typedef struct bp_id_index {
    uint32_t *entries; // a hash table with linear probing; an entry is a slot plus 1, or 0 if it is empty
    size_t size;       // of `entries`
    bool built;        // the table is up to date
    size_t scans;      // the number of scans since the balls were last reordered
    // The slots that recent scans found, since a ball that is read is often written next.
    size_t cache[BP_ID_CACHE_SIZE];
} bp_id_index;

// Call this before a series of finds and inserts, with the number of each. It builds or enlarges the table if that is
// worthwhile, and returns false when memory runs out.
bool bp_id_index_prepare(bp_id_index *index, const bp_store *store, size_t lookups, size_t inserts);

// Returns the slot of the ball with this id, or BP_NO_SLOT.
size_t bp_id_index_find(bp_id_index *index, const bp_store *store, uint64_t id);

// Call insert after a ball is put in a slot, and erase before it leaves one. They do nothing while there is no table.
void bp_id_index_insert(bp_id_index *index, const bp_store *store, size_t slot);
void bp_id_index_erase(bp_id_index *index, const bp_store *store, size_t slot);

// Call after the balls have been reordered.
void bp_id_index_invalidate(bp_id_index *index);

void bp_id_index_destroy(bp_id_index *index, bp_memory *memory);

// Returns an array that gives, for each slot, the index that its ball has when the balls are sorted by id. The caller
// frees it with bp_memory_free. Returns NULL when memory runs out.
uint32_t *bp_id_index_order(const bp_store *store);

#endif
