// The host's tally of what the rules did (rules/effects.h). Each thread has its own, and the world has the one into
// which they are merged. A NULL tally is deaf: two ranks resolve a contact across their cut, and only one may count it.
#ifndef BP_ENGINE_TALLY_H
#define BP_ENGINE_TALLY_H

#include "base/exact_sum.h"
#include "base/list.h"
#include "engine/rules/effects.h"

typedef BP_LIST(bp_collision_event) bp_events;

struct bp_tally {
    bp_outcome outcome;
    uint32_t summed; // a bit for each sum that may not be zero
    bp_exact_sum sums[BP_SUMS];
    bp_events events;
    BP_LIST(bp_wall_hit) hits;
    bp_memory *memory;
};

// Adds `part` to `tally`, and empties it.
void bp_tally_merge(bp_tally *tally, bp_tally *part);

void bp_tally_destroy(bp_tally *tally);

static inline void bp_tally_raise(float *top, float value)
{
    *top = value > *top ? value : *top;
}

#endif
