// Look-ahead predicts the next touch, so that a substep can end just after it, as in an event-driven simulation. No
// glancing hit is then missed, and hits come in their true order. That matters in a small world in which few balls
// move, such as a shot at pool. control.c decides when it is worth its cost.
#ifndef BP_ENGINE_RULES_LOOK_AHEAD_H
#define BP_ENGINE_RULES_LOOK_AHEAD_H

#include "engine/rules/substep.h"

// Returns the time until a ball next touches another ball or a side of the box, or `horizon` if that is sooner. Both
// are in scaled time (substep.h). The result may be negative if a closing pair already overlaps. Obstacles are ignored.
//
// The bodies may be in any order. Their positions must be wrapped into the box. `keys` is scratch for `count` words.
double bp_look_ahead_next_touch(const bp_substep *substep, const bp_body *bodies, size_t count, double horizon,
                                uint64_t *keys);

#endif
