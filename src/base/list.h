// Growable arrays of any type. A zeroed list is empty, and a list never shrinks. To append, call BP_LIST_RESERVE and
// then write to items[count++].
#ifndef BP_BASE_LIST_H
#define BP_BASE_LIST_H

#include "base/memory.h"

#define BP_LIST(type)                                                                                                  \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                          \
        size_t count, capacity;                                                                                        \
    }

// Makes sure that `more` items fit after those in the list. A list that must grow gets spare capacity, so a list in
// steady use stops allocating. Evaluates to false, and leaves the list as it was, when memory runs out. The arguments
// are evaluated more than once.
//
// `memory` is the allocator of the world that owns the list; release the items with bp_memory_free. For any other list
// pass NULL, and release the items with free.
#define BP_LIST_RESERVE(memory, list, more)                                                                            \
    ((more) <= (list).capacity - (list).count ||                                                                       \
     bp_list_grow(memory, &(list).items, &(list).capacity, (list).count, more, sizeof *(list).items))

// Empties a list, and reserves `size` items.
#define BP_LIST_RESET(memory, list, size) ((list).count = 0, BP_LIST_RESERVE(memory, list, size))

// The slow path of BP_LIST_RESERVE. `items` is the address of the list's `items` pointer.
bool bp_list_grow(bp_memory *memory, void *items, size_t *capacity, size_t count, size_t more, size_t item_size);

#endif
