#include "base/memory.h"

#include "base/platform.h"

#include <stdlib.h>

enum { LINE = 64, PAGE = 4096, MARGIN_BYTES = BP_MEMORY_MARGIN * sizeof(bp_word) };

// Stands just before a block's front margin.
typedef struct header {
    void *start;
    size_t bytes;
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
    // Large blocks all start at one offset into a page, and arrays walked in step would then fight for one cache set.
    size_t turn = atomic_fetch_add(&memory->allocations, 1);
    size_t skew = bytes >= (size_t)4 * PAGE ? turn * 5 * LINE % PAGE : 0;
    size_t lead = sizeof(header) + MARGIN_BYTES + skew;
    size_t whole = lead + LINE + bytes + MARGIN_BYTES;
    char *start = whole > bytes ? calloc(1, whole) : NULL;
    if (!start)
        return NULL;
    bp_platform_prefer_large_pages(start, whole);
    char *block = start + lead + (LINE - (uintptr_t)(start + lead) % LINE) % LINE;
    *header_of(block) = (header){start, whole};
    count_bytes(memory, whole);
    return block;
}

void bp_memory_free(bp_memory *memory, void *block)
{
    if (!block)
        return;
    atomic_fetch_sub(&memory->bytes, header_of(block)->bytes);
    free(header_of(block)->start);
}
