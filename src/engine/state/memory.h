// Every byte that a world holds comes through here, so that it can be counted. Any thread may allocate.
#ifndef BP_ENGINE_STATE_MEMORY_H
#define BP_ENGINE_STATE_MEMORY_H

#include "ballpit.h"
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

// Sets the message for a failed allocation, and returns BP_ERROR_MEMORY.
bp_status bp_memory_refuse(const char *purpose, size_t balls);

// A list that only grows. It takes twice the room asked for, so that a warmed-up step allocates nothing.
#define BP_LIST(type)                                                                                                  \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                          \
        size_t count, capacity;                                                                                        \
    }

// Makes room for `more` items after those in a list. False, with the list as it was, when memory runs out.
#define BP_LIST_ROOM(memory, list, more)                                                                               \
    ((more) <= (list).capacity - (list).count ||                                                                       \
     bp_memory_grow(memory, &(list).items, &(list).capacity, (list).count, more, sizeof *(list).items))

// Empties a list and makes room for `size` items.
#define BP_LIST_RESET(memory, list, size) ((list).count = 0, BP_LIST_ROOM(memory, list, size))

bool bp_memory_grow(bp_memory *memory, void *items, size_t *capacity, size_t count, size_t more, size_t item_size);

#endif
