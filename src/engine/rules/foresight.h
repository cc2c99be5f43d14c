// Among a few balls every collision matters, and looking at every pair costs little. So a substep there ends just after
// the next touch: no glancing hit is missed, and hits come in their true order.
#ifndef BP_ENGINE_RULES_FORESIGHT_H
#define BP_ENGINE_RULES_FORESIGHT_H

#include "engine/rules/substep.h"

#include <stddef.h>

enum { BP_FEW_BALLS = 32 };

// How long until a ball next touches another or a wall, in the rules' time, or `span` if none does before then. It does
// not depend on the order of the bodies, whose positions must be wrapped.
double bp_foresight_next_touch(const bp_substep *substep, const bp_body *bodies, size_t count, double span);

#endif
