// The list of a step's collisions.
#ifndef BP_ENGINE_EVENTS_H
#define BP_ENGINE_EVENTS_H

#include "engine/world.h"

// Moves the threads' lists into the world's, in an order that owes nothing to the threads. False when memory runs out.
bool bp_events_collect(bp_world *world);

#endif
