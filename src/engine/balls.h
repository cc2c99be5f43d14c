// Balls as records: the way in and out for checkpoints and ranks, which must not round anything.
#ifndef BP_ENGINE_BALLS_H
#define BP_ENGINE_BALLS_H

#include "engine/world.h"

// A ball's record, the same whatever the broadphase: its position is wrapped into the box.
bp_record bp_balls_get_record(const bp_world *world, size_t slot);

// Adds records whose ids are known to be new. It checks nothing else either, and leaves the pace and the next id alone.
bp_status bp_balls_add_records(bp_world *world, const bp_record *records, size_t count);

// Moves the last ball into the slot. Returns whether the range of radii must be measured again.
bool bp_balls_take_out(bp_world *world, size_t slot);
void bp_balls_measure_radii(bp_world *world);

// Removes the balls that have used up their lifespan, and returns how many.
size_t bp_balls_retire(bp_world *world);

#endif
