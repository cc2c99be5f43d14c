// The allocator of one world. A world's arrays in main memory are allocated here, so that its memory use can be
// reported. Any thread may allocate.
#ifndef BP_BASE_MEMORY_H
#define BP_BASE_MEMORY_H

#include "base/portable.h"

#include <stdatomic.h>

typedef struct bp_memory {
    atomic_size_t bytes, peak_bytes; // held now, and the most ever held
    atomic_size_t allocations;       // calls to bp_memory_allocate so far
} bp_memory;

// Each block has this many readable 32-bit words before and after it, so vector kernels may read past its ends.
enum { BP_MEMORY_MARGIN = 64 };

// Allocation returns a zeroed block that starts on a cache line, or NULL. Freeing NULL does nothing.
void *bp_memory_allocate(bp_memory *memory, size_t bytes);
void bp_memory_free(bp_memory *memory, void *block);

#endif
