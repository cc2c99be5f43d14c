#include "engine/state/memory.h"

#include "base/error.h"
#include "base/platform.h"

#include <stdlib.h>
#include <string.h>

enum { LINE = 64, PAGE = 4096, MARGIN_BYTES = BP_MEMORY_MARGIN * sizeof(bp_word), LEAST_ITEMS = 256 };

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

bp_status bp_memory_refuse(const char *purpose, size_t balls)
{
    return bp_error_set(BP_ERROR_MEMORY, "out of memory while %s %zu balls", purpose, balls);
}

bool bp_memory_grow(bp_memory *memory, void *items, size_t *capacity, size_t count, size_t more, size_t item_size)
{
    size_t most = (SIZE_MAX / item_size - LEAST_ITEMS) / 2;
    if (count > most || more > most - count)
        return false;
    size_t wanted = 2 * (count + more) + LEAST_ITEMS;
    void *grown = bp_memory_allocate(memory, wanted * item_size);
    if (!grown)
        return false;
    void *old = NULL;
    memcpy(&old, items, sizeof old);
    if (count)
        memcpy(grown, old, count * item_size);
    bp_memory_free(memory, old);
    memcpy(items, &grown, sizeof grown);
    *capacity = wanted;
    return true;
}
