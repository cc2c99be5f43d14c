// Two balls: whether they overlap, and how they part. Every broadphase uses these and nothing else, and both give the
// same bits whichever ball is named first.
#ifndef BP_ENGINE_PAIR_H
#define BP_ENGINE_PAIR_H

#include "engine/substep.h"

#include <math.h>

// How two balls stand, in units.
typedef struct bp_gap {
    double x, y;    // from the first centre to the second, by the shortest way
    double squared; // the distance
    double reach;   // the sum of the radii
} bp_gap;

static inline bp_gap bp_pair_gap(const bp_substep *substep, size_t first, size_t second)
{
    const bp_store *store = substep->store;
    const bp_word *x = bp_store_positions(store, 0);
    const bp_word *y = bp_store_positions(store, 1);
    bp_gap gap;
    gap.x = bp_box_shortest(&substep->box, 0, x[second].fixed - x[first].fixed);
    gap.y = bp_box_shortest(&substep->box, 1, y[second].fixed - y[first].fixed);
    gap.squared = gap.x * gap.x + gap.y * gap.y;
    gap.reach = ((double)bp_store_radius(store, first) + bp_store_radius(store, second)) * substep->box.scale;
    return gap;
}

static inline bool bp_pair_overlaps(const bp_gap *gap)
{
    return gap->squared < gap->reach * gap->reach;
}

// Notes the depth of an overlap as it is found. The substep controller steers by the sum.
static inline void bp_pair_note(const bp_substep *substep, size_t first, size_t second, const bp_gap *gap,
                                bp_outcome *outcome)
{
    float one = bp_store_radius(substep->store, first);
    float other = bp_store_radius(substep->store, second);
    double depth = (gap->reach - sqrt(gap->squared)) / ((one < other ? one : other) * substep->box.scale);
    outcome->found++;
    if (depth < substep->survey_threshold)
        return;
    outcome->overlaps++;
    outcome->depth += (int64_t)(depth * BP_DEPTH_ONE);
    bp_tally_raise(&outcome->deepest, (float)depth);
}

// Resolves a pair if it still overlaps. Returns the farthest that it shifted either ball along an axis, in units.
int64_t bp_pair_resolve(const bp_substep *substep, size_t first, size_t second, bp_tally *tally);

#endif
