// In a shot every collision matters, and few balls move. So a substep there ends just after the next touch: no glancing
// hit is missed, and hits come in their true order. rules/control.h says when that is worth its cost.
#ifndef BP_ENGINE_RULES_LOOK_AHEAD_H
#define BP_ENGINE_RULES_LOOK_AHEAD_H

#include "engine/rules/substep.h"

#include <stddef.h>

// How long until a ball next touches another or a side of the box, in the rules' time, or `span` if none does before
// then. It does not depend on the order of the bodies, whose positions must be wrapped. `order` is room for a word for
// each of them.
double bp_look_ahead_next_touch(const bp_substep *substep, const bp_body *bodies, size_t count, double span,
                                uint64_t *order);

#endif
