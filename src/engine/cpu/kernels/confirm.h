// What bp_pair_find, bp_spring_press and bp_pair_age do, for a batch of candidates.
#ifndef BP_ENGINE_CPU_KERNELS_CONFIRM_H
#define BP_ENGINE_CPU_KERNELS_CONFIRM_H

#include "engine/cpu/kernels/batch.h"
#include "engine/cpu/loads.h"

// Notes the depths of the pairs that overlap, and returns a bit for each.
static uint64_t note_overlaps(const batch *pairs, int count, bp_outcome *outcome)
{
    note_depths(pairs->depth, pairs->overlapping, count, &outcome->counts[BP_COUNT_DEPTH],
                &outcome->maxima[BP_MAXIMUM_DEPTH]);
    uint64_t found = collect_flags(pairs->overlapping, count);
    outcome->counts[BP_COUNT_FOUND] += __builtin_popcountll(found);
    outcome->counts[BP_COUNT_OVERLAPS] += __builtin_popcountll(found);
    return found;
}

// Loads the springs, and returns a bit for each. Where there are many, a neighbour list has them instead.
static uint64_t press_singly(const bp_world *world, int count, batch *pairs, bp_worker *worker)
{
    renew_touches(&world->substep, count, &pairs->first);
    renew_touches(&world->substep, count, &pairs->second);
    flag_springs(&world->substep, count, pairs);
    uint64_t springs = collect_flags(pairs->spring, count);
    for (uint64_t left = springs; left; left &= left - 1) {
        int i = __builtin_ctzll(left);
        bp_loads_press(world, worker, (bp_contact){pairs->first.slot[i], pairs->second.slot[i]});
    }
    return springs;
}

static void confirm(const bp_world *world, const bp_contact *contacts, size_t real, bp_worker *worker)
{
    _Alignas(64) batch pairs;
    int count = load_slots(contacts, real, &pairs);
    load_balls(world->store.columns, NULL, count, &pairs.first);
    load_balls(world->store.columns, NULL, count, &pairs.second);
    const bp_box box = world->box;
    INDEPENDENT
    for (int i = 0; i < count; i++) {
        bp_gap gap = gap_of(&box, &pairs, i);
        pairs.depth[i] = bp_collision_depth(gap, pairs.first.radius[i], pairs.second.radius[i], (float)box.scale);
        pairs.overlapping[i] = flag(i < (int)real) & flag(gap.excess > 0);
    }
    uint64_t impacts = note_overlaps(&pairs, count, &worker->tally.outcome);
    if (world->substep.bedding)
        impacts &= ~press_singly(world, count, &pairs, worker);
    if (!impacts)
        return;

    const double span = world->substep.span;
    uint32_t ages[BP_PAIRS];
    INDEPENDENT
    for (int i = 0; i < count; i++)
        ages[i] = bp_collision_age(bp_collision_since(gap_of(&box, &pairs, i), relative_velocity(&pairs, i)), span);
    for (; impacts; impacts &= impacts - 1) {
        int i = __builtin_ctzll(impacts);
        worker->waiting.items[worker->waiting.count++] = (bp_impact){contacts[i], ages[i]};
    }
}

#endif
