// What bp_pair_find does, for a batch of candidates.
#ifndef BP_ENGINE_CPU_KERNELS_CONFIRM_H
#define BP_ENGINE_CPU_KERNELS_CONFIRM_H

#include "engine/cpu/kernels/batch.h"

static const float DEEPEST_SUMMED = 32; // a batch of deeper ones would overflow a lane

// Notes the depths of the pairs that overlap, and returns a bit for each.
static uint64_t note_overlaps(const batch *pairs, int count, bp_outcome *outcome)
{
    uint32_t sum = 0;
    int32_t deepest = 0; // floats that are not negative are in the same order as their bits
    for (int i = 0; i < count; i++) {
        bp_word depth = {.real = pairs->depth[i]};
        depth.bits &= pairs->overlapping[i];
        sum += (uint32_t)(int32_t)((depth.real < DEEPEST_SUMMED ? depth.real : 0) * BP_DEPTH_ONE);
        deepest = depth.fixed > deepest ? depth.fixed : deepest;
    }
    outcome->counts[BP_COUNT_DEPTH] += sum;
    bp_tally_raise(&outcome->tops[BP_TOP_DEPTH], (bp_word){.fixed = deepest}.real);
    for (int i = 0; i < count && (bp_word){.fixed = deepest}.real >= DEEPEST_SUMMED; i++)
        if (pairs->overlapping[i] && pairs->depth[i] >= DEEPEST_SUMMED)
            outcome->counts[BP_COUNT_DEPTH] += (int64_t)(pairs->depth[i] * BP_DEPTH_ONE);

    uint64_t found = collect_flags(pairs->overlapping, count);
    outcome->counts[BP_COUNT_FOUND] += __builtin_popcountll(found);
    outcome->counts[BP_COUNT_OVERLAPS] += __builtin_popcountll(found);
    return found;
}

static uint64_t confirm(const bp_world *world, const bp_contact *contacts, size_t real, bp_outcome *outcome)
{
    _Alignas(64) batch pairs;
    int count = load_slots(contacts, real, &pairs);
    load_discs(world->store.columns, count, &pairs.first);
    load_discs(world->store.columns, count, &pairs.second);
    const bp_box box = world->box;
    INDEPENDENT
    for (int i = 0; i < count; i++) {
        bp_gap gap = gap_of(&box, &pairs, i);
        pairs.depth[i] = bp_collision_depth(gap, pairs.first.radius[i], pairs.second.radius[i], (float)box.scale);
        pairs.overlapping[i] = flag(i < (int)real) & flag(gap.excess > 0);
    }
    return note_overlaps(&pairs, count, outcome);
}

#endif
