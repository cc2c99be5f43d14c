// What the calls that read all the balls share.
#ifndef BP_ENGINE_READ_H
#define BP_ENGINE_READ_H

#include "engine/world.h"

// Refuses a NULL world or array, and an array too small for the balls.
bp_status bp_read_check_capacity(const bp_world *world, const void *array, size_t capacity);

// For each slot of the fetched store, its ball's place in the order of id. The caller frees it. NULL when memory runs
// out.
uint32_t *bp_read_places(bp_world *world);

#endif
