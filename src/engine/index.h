// Finds a ball's slot from its id. Sorting moves every ball, so the table is built only when someone asks, and a few
// lone questions are answered by a scan, which costs far less than building it.
#ifndef BP_ENGINE_INDEX_H
#define BP_ENGINE_INDEX_H

#include "engine/store.h"

#define BP_NO_SLOT SIZE_MAX

typedef struct bp_index {
    uint32_t *entries; // slot + 1, or 0; open addressing
    size_t size;
    size_t scans; // since the balls last moved
    bool built;
} bp_index;

// Gets ready for `lookups` finds and `more` inserts. False when memory runs out.
bool bp_index_prepare(bp_index *index, const bp_store *store, size_t lookups, size_t more);

// A slot, or BP_NO_SLOT.
size_t bp_index_find(const bp_index *index, const bp_store *store, uint64_t id);

// Call after a ball is put in its slot, and before it leaves it. They do nothing while there is no table.
void bp_index_insert(bp_index *index, const bp_store *store, size_t slot);
void bp_index_erase(bp_index *index, const bp_store *store, size_t slot);

void bp_index_forget(bp_index *index);
void bp_index_destroy(bp_index *index, bp_memory *memory);

#endif
