// The two jobs of the CPU back end that go through all its passes (schedule.c). Both leave their counts in the tally
// (tally.h) of each thread, and record a failure in the flags of bp_grid.
#ifndef BP_ENGINE_CPU_SCHEDULE_H
#define BP_ENGINE_CPU_SCHEDULE_H

#include "engine/world.h"

// Runs world->substep, in which no ball flies more than `flight` position units along an axis.
void bp_schedule_substep(bp_world *world, double flight);

// Finds and counts the overlaps, and moves no ball.
void bp_schedule_find_overlaps(bp_world *world);

#endif
