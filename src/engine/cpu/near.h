// Where to look for the balls of a region: in the rows that are in reach, and among the strays.
#ifndef BP_ENGINE_CPU_NEAR_H
#define BP_ENGINE_CPU_NEAR_H

#include "engine/cpu/state.h"

// The back end's `near`, for a world whose order is known to hold. No slot is visited twice.
void bp_near_visit(const bp_world *world, const double low[2], const double high[2], bp_slots_visitor *visit,
                   void *context);

#endif
