// Growable arrays. A zeroed list is empty, and a list never shrinks.
#ifndef BP_BASE_LIST_H
#define BP_BASE_LIST_H

#include "base/memory.h"

#define BP_LIST(type)                                                                                                  \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                          \
        size_t count, capacity;                                                                                        \
    }

// Makes sure that `more` items fit after those in a list. When it has to grow, it takes twice what is needed, so that a
// list in steady use stops allocating. False, with the list as it was, when memory runs out.
//
// `memory` is the allocator of the world that owns the list, whose items bp_memory_free then releases. For any other
// list it is NULL, and free releases them.
#define BP_LIST_RESERVE(memory, list, more)                                                                            \
    ((more) <= (list).capacity - (list).count ||                                                                       \
     bp_list_grow(memory, &(list).items, &(list).capacity, (list).count, more, sizeof *(list).items))

// Empties a list, and reserves `size` items.
#define BP_LIST_RESET(memory, list, size) ((list).count = 0, BP_LIST_RESERVE(memory, list, size))

// The slow path of BP_LIST_RESERVE. `items` is the address of the list's pointer.
bool bp_list_grow(bp_memory *memory, void *items, size_t *capacity, size_t count, size_t more, size_t item_size);

#endif
