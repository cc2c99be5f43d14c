// The parts of the step (step.c) that the rest of the engine uses without advancing the world: to predict how the next
// step will be divided, and to measure overlaps. bp_world_step itself is declared in ballpit.h.
#ifndef BP_ENGINE_STEP_H
#define BP_ENGINE_STEP_H

#include "engine/world.h"

// Returns the substep controller's inputs for a step that starts now.
bp_control_inputs bp_step_inputs(const bp_world *world);

// Returns the controller's state for that step. If balls have been edited since the last step, this reads them all.
bp_control bp_step_control(const bp_world *world, const bp_control_inputs *inputs);

// Finds the pairs that overlap by more than `threshold` times the smaller radius, and moves nothing. `outcome` gets
// their number, and the sum and the maximum of their depths. If `list` is set, world->tally also gets an event for each
// pair (see bp_pair_find).
bp_status bp_step_find_overlaps(bp_world *world, double threshold, bool list, bp_outcome *outcome);

#endif
