// The list of a step's collisions.
#ifndef BP_ENGINE_EVENTS_H
#define BP_ENGINE_EVENTS_H

#include "engine/world.h"

// Makes the list from the tally's events, in an order that owes nothing to the back end. False when memory runs out.
bool bp_events_collect(bp_world *world);

#endif
