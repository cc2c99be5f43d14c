// Every byte that a world holds comes through here, so that it can be counted. Any thread may allocate.
#ifndef BP_BASE_MEMORY_H
#define BP_BASE_MEMORY_H

#include "base/portable.h"

#include <stdatomic.h>

typedef struct bp_memory {
    atomic_size_t bytes, peak_bytes, allocations;
} bp_memory;

// Vector kernels may read this many words before and after a block's own.
enum { BP_MEMORY_MARGIN = 64 };

// A zeroed block on a cache line, or NULL.
void *bp_memory_allocate(bp_memory *memory, size_t bytes);
void bp_memory_free(bp_memory *memory, void *block);

#endif
