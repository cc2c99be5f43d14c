// Resolves contacts that share no ball, and so may go in any order: in vectors where the kernel can, and otherwise one
// by one, as the rules define it.
#ifndef BP_ENGINE_CPU_PAIRS_H
#define BP_ENGINE_CPU_PAIRS_H

#include "engine/cpu/kernels.h"

// Both take up to BP_PAIRS. Impacts have been confirmed; lone candidates have not, and may be springs or not overlap.
void bp_pairs_resolve_impacts(const bp_world *world, bp_worker *worker, const bp_contact *contacts, size_t count);
void bp_pairs_resolve_lone(const bp_world *world, bp_worker *worker, const bp_contact *contacts, size_t count);

void bp_pairs_resolve_impact(const bp_world *world, bp_worker *worker, bp_contact contact);

#endif
