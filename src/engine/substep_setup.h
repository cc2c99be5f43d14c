// Fills in world->substep, which is all that the rules are told.
#ifndef BP_ENGINE_SUBSTEP_SETUP_H
#define BP_ENGINE_SUBSTEP_SETUP_H

#include "engine/world.h"

// Sets what stays the same through a step.
void bp_substep_setup_step(bp_world *world);

// An upper bound, in units, on how far any ball flies along an axis in a substep of this share of a step.
double bp_substep_setup_flight(const bp_world *world, const bp_control_facts *facts, double share);

// Ends the chosen substep at the next touch, if the controller looks ahead, and sets the rest. False when memory runs
// out.
bool bp_substep_setup_next(bp_world *world, const bp_control_facts *facts, const bp_step_progress *step,
                           bp_substep_choice *choice);

#endif
