// One ball's flight and its bounces off the walls. This is the definition: the flight kernel does the same arithmetic
// on many balls at once, and hands over to this for any that leave the box.
#ifndef BP_ENGINE_RULES_FLIGHT_H
#define BP_ENGINE_RULES_FLIGHT_H

#include "engine/rules/substep.h"

#include <math.h>

// Flies a ball for one substep. In a periodic box it is wrapped only if `wrap` says so: the sorted order survives a
// ball that strays over the edge, but not one that jumps to the other side.
void bp_flight_move(const bp_substep *substep, size_t slot, bool wrap, bp_tally *tally);

// Stores a position that may be behind a wall. The ball bounces if it is.
void bp_flight_place(const bp_substep *substep, size_t slot, const int64_t position[2], bp_tally *tally);

// The nearest that a centre comes to a wall, in units.
static inline int32_t bp_flight_clearance(const bp_substep *substep, float radius)
{
    return (int32_t)lrintf(radius * substep->wall_scale);
}

#endif
