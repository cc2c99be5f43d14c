// Turns the collision events that a step recorded in world->tally (tally.h) into the list that bp_world_collisions
// returns.
#ifndef BP_ENGINE_EVENTS_H
#define BP_ENGINE_EVENTS_H

#include "engine/world.h"

// Builds the list, in an order that does not depend on the back end, and empties the tally's events. Returns false when
// memory runs out.
bool bp_events_collect(bp_world *world);

#endif
