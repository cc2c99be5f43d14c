// A block lies inside a larger allocation from calloc, which holds, in order: padding, a header, a margin, the block,
// and another margin.
#include "base/memory.h"

#include "base/platform.h"

#include <stdlib.h>

enum { CACHE_LINE = 64, PAGE = 4096, MARGIN_BYTES = BP_MEMORY_MARGIN * sizeof(bp_word) };

typedef struct header {
    void *start;  // what calloc returned
    size_t bytes; // what calloc was asked for
} header;

static header *header_of(void *block)
{
    return (header *)((char *)block - MARGIN_BYTES) - 1;
}

static void count_bytes(bp_memory *memory, size_t bytes)
{
    size_t held = atomic_fetch_add(&memory->bytes, bytes) + bytes;
    size_t peak = atomic_load(&memory->peak_bytes);
    while (held > peak && !atomic_compare_exchange_weak(&memory->peak_bytes, &peak, held)) {
    }
}

void *bp_memory_allocate(bp_memory *memory, size_t bytes)
{
    // calloc starts all large blocks at the same offset in a page, so arrays that one loop reads together would compete
    // for one cache set. Each large block is therefore offset by a different number of cache lines, its skew.
    size_t serial = atomic_fetch_add(&memory->allocations, 1);
    size_t skew = bytes >= (size_t)4 * PAGE ? serial * 5 * CACHE_LINE % PAGE : 0;
    size_t lead = sizeof(header) + MARGIN_BYTES + skew;
    size_t total = lead + CACHE_LINE + bytes + MARGIN_BYTES;
    char *start = total > bytes ? calloc(1, total) : NULL; // the test fails if the size has overflowed
    if (!start)
        return NULL;
    bp_platform_prefer_large_pages(start, total);
    char *block = start + lead + (CACHE_LINE - (uintptr_t)(start + lead) % CACHE_LINE) % CACHE_LINE;
    *header_of(block) = (header){start, total};
    count_bytes(memory, total);
    return block;
}

void bp_memory_free(bp_memory *memory, void *block)
{
    if (!block)
        return;
    atomic_fetch_sub(&memory->bytes, header_of(block)->bytes);
    free(header_of(block)->start);
}
