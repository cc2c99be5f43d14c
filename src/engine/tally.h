// The tally on the CPU: the counts, maxima, sums and events that the physics in rules/ reports
// (rules/tally_interface.h). Each thread fills a tally of its own, and these are merged into the world's.
//
// A NULL tally discards everything. When a contact joins balls of two ranks (MPI processes), both ranks resolve it, and
// one of them passes NULL so that the contact is not counted twice.
#ifndef BP_ENGINE_TALLY_H
#define BP_ENGINE_TALLY_H

#include "base/exact_sum.h"
#include "base/list.h"
#include "engine/rules/tally_interface.h"

struct bp_tally {
    bp_outcome outcome;
    uint32_t used_sums; // a bit for each sum that may be nonzero, so that a merge can skip the others
    bp_exact_sum sums[BP_SUMS];
    BP_LIST(bp_collision_event) events;
    BP_LIST(bp_wall_impulse) wall_impulses;
    bp_memory *memory; // allocates the two lists
};

// Adds `part` to `tally`, and empties `part`.
void bp_tally_merge(bp_tally *tally, bp_tally *part);

void bp_tally_destroy(bp_tally *tally);

static inline void bp_tally_keep_maximum(float *maximum, float value)
{
    *maximum = value > *maximum ? value : *maximum;
}

#endif
