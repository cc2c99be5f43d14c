// Reallocates the growable arrays of list.h.
#include "base/list.h"

#include <stdlib.h>
#include <string.h>

enum { SPARE_ITEMS = 256 }; // added to each new capacity, so that a short list need not grow many times

bool bp_list_grow(bp_memory *memory, void *items, size_t *capacity, size_t count, size_t more, size_t item_size)
{
    size_t limit = (SIZE_MAX / item_size - SPARE_ITEMS) / 2;
    if (count > limit || more > limit - count)
        return false;
    // A world's lists double, so that a warmed-up step allocates nothing. Other lists double when they grow item by
    // item, but a large single request, such as for all the balls of a picture, gets only an eighth to spare.
    size_t wanted = 2 * count + more + (memory ? more : more / 8) + SPARE_ITEMS;
    void *old = NULL;
    memcpy(&old, items, sizeof old);
    void *grown = memory ? bp_memory_allocate(memory, wanted * item_size) : realloc(old, wanted * item_size);
    if (!grown)
        return false;
    if (memory && old) {
        memcpy(grown, old, count * item_size);
        bp_memory_free(memory, old);
    }
    memcpy(items, &grown, sizeof grown);
    *capacity = wanted;
    return true;
}
