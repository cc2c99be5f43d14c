// Follows a sample of the balls, to tell how far they wander. A periodic box forgets how often a ball has crossed it,
// so the tracers must be looked at again before any can have gone half way round.
#ifndef BP_ANALYSIS_COMPARE_TRACERS_H
#define BP_ANALYSIS_COMPARE_TRACERS_H

#include "ballpit.h"

typedef struct bp_tracers {
    struct bp_tracer *list; // by id
    size_t count;
    uint64_t sieve; // a ball is followed if the hash of its id is at most this
} bp_tracers;

// Starts to follow up to about 16,000 balls, chosen by id alone so that twin worlds follow the same. Errors: MEMORY.
bp_status bp_tracers_start(bp_tracers *tracers, const bp_world *world);
void bp_tracers_free(bp_tracers *tracers);

// How many steps may pass before the next look: at least 1.
uint64_t bp_tracers_patience(const bp_world *world);

// Looks, and returns the mean square of the distance from the start. In a periodic box, where the gas may drift as a
// whole, the tracers' common displacement is left out. NaN when none is left.
double bp_tracers_follow(bp_tracers *tracers, const bp_world *world);

#endif
