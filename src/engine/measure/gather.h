// Reading out some of the balls. A rank sees its own.
#ifndef BP_ENGINE_MEASURE_GATHER_H
#define BP_ENGINE_MEASURE_GATHER_H

#include "ballpit.h"
#include "engine/measure/filter.h"

#define BP_GATHER_ALL ((bp_gather_filter){.reach = {INFINITY, INFINITY}, .id = BP_ANY_ID})

// Counts the balls that pass a filter into *found. If they all fit in `capacity`, it lists them in no set order. A
// device sends back only those. Errors: only a device's.
bp_status bp_gather(bp_world *world, bp_gather_filter wanted, bp_coloured_body *balls, size_t capacity, size_t *found);

// bp_world_read, which gives unwrapped positions if asked to.
bp_status bp_gather_by_id(bp_world *world, const uint64_t *ids, size_t count, bool unwrapped, bp_ball *balls);

#endif
