// Finds a ball's slot from its id. Sorting moves every ball, so the table is built only when someone asks, and a few
// lone questions are answered by a scan, which costs far less than building it.
#ifndef BP_ENGINE_STATE_ID_INDEX_H
#define BP_ENGINE_STATE_ID_INDEX_H

#include "engine/state/store.h"

#define BP_NO_SLOT SIZE_MAX

enum { BP_ID_GUESSES = 64 };

typedef struct bp_id_index {
    uint32_t *entries; // slot + 1, or 0; open addressing
    size_t size;
    size_t scans;                  // since the balls last moved
    size_t guesses[BP_ID_GUESSES]; // what recent scans found, since a ball that is read is often written next
    bool built;
} bp_id_index;

// Gets ready for `lookups` finds and `more` inserts. False when memory runs out.
bool bp_id_index_prepare(bp_id_index *index, const bp_store *store, size_t lookups, size_t more);

// A slot, or BP_NO_SLOT.
size_t bp_id_index_find(bp_id_index *index, const bp_store *store, uint64_t id);

// Call after a ball is put in its slot, and before it leaves it. They do nothing while there is no table.
void bp_id_index_insert(bp_id_index *index, const bp_store *store, size_t slot);
void bp_id_index_erase(bp_id_index *index, const bp_store *store, size_t slot);

void bp_id_index_forget(bp_id_index *index);
void bp_id_index_destroy(bp_id_index *index, bp_memory *memory);

#endif
