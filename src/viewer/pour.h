// New balls, each like one of those that are there. `serial` picks which, and differs from one call to the next.
#ifndef BP_VIEWER_POUR_H
#define BP_VIEWER_POUR_H

#include "viewer/tools.h"

// Errors, of both: those of reading and adding balls.

// One at the pointer, whatever is there. With `own_type` its type is its place among the balls, which gives it a
// colour.
bp_status bp_pour_one(bp_world *world, const bp_stroke *stroke, uint64_t serial, bool own_type);

// One frame's worth of a stream: as many as find room within reach, up to a number that follows the reach. They all
// move one way, with gravity or else with the pointer, and so make room for the next.
bp_status bp_pour_stream(bp_world *world, const bp_stroke *stroke, uint64_t serial);

#endif
