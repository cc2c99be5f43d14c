// What the rules are told: this fills in world->substep.
#ifndef BP_ENGINE_BRIEFING_H
#define BP_ENGINE_BRIEFING_H

#include "engine/world.h"

// What stays the same through a step.
void bp_briefing_begin_step(bp_world *world);

// The next substep starts when the share `from` of a planned one is done, at which no ball is faster than `speed`.
// Returns the share at which it ends: 1, except among a few balls.
double bp_briefing_begin_substep(bp_world *world, const bp_control_plan *plan, double from, double speed);

#endif
