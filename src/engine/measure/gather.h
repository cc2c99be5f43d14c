// Copies selected balls out of a world, by a filter or by id. If ranks (MPI processes) share the world, each sees only
// its own balls.
#ifndef BP_ENGINE_MEASURE_GATHER_H
#define BP_ENGINE_MEASURE_GATHER_H

#include "ballpit.h"
#include "engine/measure/filter.h"

// The filter that accepts every ball.
#define BP_GATHER_ALL ((bp_gather_filter){.half_size = {INFINITY, INFINITY}, .id = BP_ANY_ID})

// Sets *found to the number of balls that pass a filter. If that is at most `capacity`, it also copies them to `balls`,
// in no particular order. A device sends back only those balls. The call fails only if a device fails.
bp_status bp_gather(bp_world *world, bp_gather_filter filter, bp_coloured_body *balls, size_t capacity, size_t *found);

// Does what bp_world_read does, but gives unwrapped positions (see bp_world_set_unwrapping) if `unwrapped` is set.
bp_status bp_gather_by_id(bp_world *world, const uint64_t *ids, size_t count, bool unwrapped, bp_ball *balls);

#endif
