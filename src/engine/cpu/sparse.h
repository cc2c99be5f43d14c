// The spatial hash. Sorting needs a counter for every cell along an axis, and when the box is mostly empty there are
// far too many. Cells are grouped in segments; a hash table holds the occupied ones and numbers them in their order,
// which squeezes the emptiness out and leaves the rest of the sort as it was.
//
//   cells    ..oo.o..  ........  ........  .....ooo  ........  o.......
//   places   0 to 7                        8 to 15             16 to 23
#ifndef BP_ENGINE_CPU_SPARSE_H
#define BP_ENGINE_CPU_SPARSE_H

#include "base/list.h"

enum { BP_SEGMENT = 32 }; // cells

typedef struct bp_sparse_entry {
    uint32_t tag; // the segment plus one, or 0
    uint32_t rank;
} bp_sparse_entry;

typedef struct bp_sparse {
    BP_LIST(bp_sparse_entry) table; // open addressing; the count is a power of two
    BP_LIST(uint64_t) segments;     // in order, once ranked
} bp_sparse;

// These two return false when memory runs out.
bool bp_sparse_clear(bp_sparse *sparse, bp_memory *memory);
bool bp_sparse_insert(bp_sparse *sparse, const bp_word *cells, size_t count, bp_memory *memory);

// Numbers the segments, and returns the number of places.
size_t bp_sparse_rank(bp_sparse *sparse);

// Turns cells that were inserted into their places.
void bp_sparse_place(const bp_sparse *sparse, bp_word *cells, size_t count);

static inline uint32_t bp_sparse_cell(const bp_sparse *sparse, size_t place)
{
    return (uint32_t)(sparse->segments.items[place / BP_SEGMENT] * BP_SEGMENT + place % BP_SEGMENT);
}

void bp_sparse_destroy(bp_sparse *sparse, bp_memory *memory);

#endif
