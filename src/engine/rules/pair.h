// Two balls: whether they overlap, and how they part. This is the definition, and it gives the same bits whichever ball
// is named first.
#ifndef BP_ENGINE_RULES_PAIR_H
#define BP_ENGINE_RULES_PAIR_H

#include "engine/rules/collision.h"
#include "engine/rules/substep.h"

static inline bp_gap bp_pair_gap(const bp_substep *substep, size_t first, size_t second)
{
    const bp_store *store = substep->store;
    const bp_word *x = bp_store_positions(store, 0);
    const bp_word *y = bp_store_positions(store, 1);
    bp_vector apart = {bp_box_shortest(&substep->box, 0, x[second].fixed - x[first].fixed),
                       bp_box_shortest(&substep->box, 1, y[second].fixed - y[first].fixed)};
    return bp_collision_gap(apart, bp_store_radius(store, first), bp_store_radius(store, second), substep->box.scale);
}

// Whether a pair overlaps, before anything is resolved. If so its depth is noted, for the substep controller.
static inline bool bp_pair_find(const bp_substep *substep, size_t first, size_t second, bp_outcome *outcome)
{
    bp_gap gap = bp_pair_gap(substep, first, second);
    if (gap.excess <= 0)
        return false;
    float depth = bp_collision_depth(gap, bp_store_radius(substep->store, first),
                                     bp_store_radius(substep->store, second), (float)substep->box.scale);
    outcome->found++;
    if (depth > substep->survey_threshold) {
        outcome->overlaps++;
        outcome->depth += (int64_t)(depth * BP_DEPTH_ONE);
        bp_tally_raise(&outcome->deepest, depth);
    }
    return true;
}

// Resolves a pair if it still overlaps. Returns the farthest that it shifted either ball along an axis, in units.
int64_t bp_pair_resolve(const bp_substep *substep, size_t first, size_t second, bp_tally *tally);

#endif
