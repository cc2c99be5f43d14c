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

static bool grant(void)
{
    long turn = requests++;
    if (turn < first_refused || turn - first_refused >= refused_count)
        return true;
    errno = ENOMEM;
    return false;
}

static void *counted(void *block)
{
    bytes += (long)malloc_usable_size(block);
    return block;
}

void *allocator_malloc(size_t size)
{
    return grant() ? counted(real_malloc(size)) : NULL;
}

void *allocator_calloc(size_t count, size_t size)
{
    return grant() ? counted(real_calloc(count, size)) : NULL;
}

void *allocator_aligned_alloc(size_t alignment, size_t size)
{
    return grant() ? counted(real_aligned_alloc(alignment, size)) : NULL;
}

void *allocator_realloc(void *block, size_t size)
{
    long before = (long)malloc_usable_size(block);
    void *moved = grant() ? real_realloc(block, size) : NULL;
    bytes -= moved ? before : 0;
    return counted(moved);
}

void allocator_free(void *block)
{
    bytes -= (long)malloc_usable_size(block);
    real_free(block);
}

// It allocates inside the C library, where the linker cannot step in.
void allocator_qsort(void *items, size_t count, size_t size, comparison *compare)
{
    requests++;
    real_qsort(items, count, size, compare);
}
