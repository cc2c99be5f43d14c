// Wraps the C allocator: see allocator.h. With --wrap=NAME, the linker sends calls of NAME to __wrap_NAME, and calls of
// __real_NAME to the original. Those names are reserved in C, so they are given as assembler labels.
#include "engine/allocator.h"

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef int comparison(const void *, const void *);

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_aligned_alloc(size_t alignment, size_t size) __asm__("__real_aligned_alloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
void real_free(void *block) __asm__("__real_free");
void real_qsort(void *items, size_t count, size_t size, comparison *compare) __asm__("__real_qsort");

void *allocator_malloc(size_t size) __asm__("__wrap_malloc");
void *allocator_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *allocator_aligned_alloc(size_t alignment, size_t size) __asm__("__wrap_aligned_alloc");
void *allocator_realloc(void *block, size_t size) __asm__("__wrap_realloc");
void allocator_free(void *block) __asm__("__wrap_free");
void allocator_qsort(void *items, size_t count, size_t size, comparison *compare) __asm__("__wrap_qsort");

static atomic_long requests, bytes;
static long first_refused, refused_count;

long allocator_requests(void)
{
    return requests;
}

long allocator_bytes(void)
{
    return bytes;
}

void allocator_refuse(long first, long count)
{
    first_refused = first;
    refused_count = count;
}

// Counts a request, and returns whether it may succeed.
static bool count_request(void)
{
    long number = requests++;
    if (number < first_refused || number - first_refused >= refused_count)
        return true;
    errno = ENOMEM;
    return false;
}

// Adds a block, which may be NULL, to the bytes in use, and returns it.
static void *count_bytes(void *block)
{
    bytes += (long)malloc_usable_size(block);
    return block;
}

void *allocator_malloc(size_t size)
{
    return count_request() ? count_bytes(real_malloc(size)) : NULL;
}

void *allocator_calloc(size_t count, size_t size)
{
    return count_request() ? count_bytes(real_calloc(count, size)) : NULL;
}

void *allocator_aligned_alloc(size_t alignment, size_t size)
{
    return count_request() ? count_bytes(real_aligned_alloc(alignment, size)) : NULL;
}

void *allocator_realloc(void *block, size_t size)
{
    long before = (long)malloc_usable_size(block);
    void *moved = count_request() ? real_realloc(block, size) : NULL;
    bytes -= moved ? before : 0;
    return count_bytes(moved);
}

void allocator_free(void *block)
{
    bytes -= (long)malloc_usable_size(block);
    real_free(block);
}

// qsort may allocate inside the C library, where --wrap has no effect. So each call counts as a request.
void allocator_qsort(void *items, size_t count, size_t size, comparison *compare)
{
    requests++;
    real_qsort(items, count, size, compare);
}
