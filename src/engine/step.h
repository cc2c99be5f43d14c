// What the rest of the engine may ask of the step.
#ifndef BP_ENGINE_STEP_H
#define BP_ENGINE_STEP_H

#include "engine/world.h"

// What the controller would be told, were a step to start now.
bp_control_facts bp_step_facts(const bp_world *world);

// The controller's state for that step. It takes a pass over the balls if the caller has changed them.
bp_control bp_step_control(const bp_world *world, const bp_control_facts *facts);

// Finds the pairs that overlap by more than `threshold`, and moves nothing. With `listing`, world->tally gets an event
// for each: see bp_pair_find.
bp_status bp_step_survey(bp_world *world, double threshold, bool listing, bp_outcome *outcome);

#endif
