// Resolves contacts that share no ball, and so may go in any order: in vectors where the kernel can, and otherwise one
// by one, as the rules define it.
#ifndef BP_ENGINE_CPU_PAIRS_H
#define BP_ENGINE_CPU_PAIRS_H

#include "engine/cpu/kernels.h"

typedef struct bp_pairs {
    bp_contact contacts[BP_PAIRS];
    size_t count;
} bp_pairs;

// Both empty the list. Impacts have been confirmed; lone candidates have not, and may be springs or not overlap at all.
void bp_pairs_resolve_impacts(const bp_world *world, bp_worker *worker, bp_pairs *pairs);
void bp_pairs_resolve_lone(const bp_world *world, bp_worker *worker, bp_pairs *pairs);

void bp_pairs_resolve_impact(const bp_world *world, bp_worker *worker, bp_contact contact);

#endif
