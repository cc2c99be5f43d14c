// What the rules are told: this fills in world->substep.
#ifndef BP_ENGINE_BRIEFING_H
#define BP_ENGINE_BRIEFING_H

#include "engine/world.h"

// What stays the same through a step.
void bp_briefing_begin_step(bp_world *world);

// A bound on how far any ball moves along an axis in a planned substep that starts with none faster than `speed`, in
// units.
double bp_briefing_flight(const bp_world *world, const bp_control_plan *plan, double speed);

// The next substep starts when the share *done of a planned one is over, and sets that to the share at which it ends:
// 1, except among a few balls. False when memory runs out.
bool bp_briefing_begin_substep(bp_world *world, const bp_control_plan *plan, double speed, double *done);

#endif
