// What bp_pair_find, bp_spring_press and bp_pair_age do, for a batch of candidates.
#ifndef BP_ENGINE_CPU_KERNELS_CONFIRM_H
#define BP_ENGINE_CPU_KERNELS_CONFIRM_H

#include "engine/cpu/kernels/batch.h"
#include "engine/cpu/loads.h"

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

// The touches must have been renewed.
static void flag_springs(const bp_substep *substep, int count, batch *pairs)
{
    const bp_substep rules = *substep;
    INDEPENDENT
    for (int i = 0; i < count; i++)
        pairs->spring[i] =
            pairs->overlapping[i] & flag(bp_spring_holds(&rules, gap_of(&rules.box, pairs, i), pairs->depth[i],
                                                         pairs->first.touched[i], pairs->second.touched[i]));
}

// Loads the springs, and returns a bit for each.
static uint64_t press(const bp_world *world, int count, batch *pairs, bp_worker *worker)
{
    renew_touches(&world->substep, count, &pairs->first);
    renew_touches(&world->substep, count, &pairs->second);
    flag_springs(&world->substep, count, pairs);
    uint64_t which = collect_flags(pairs->spring, count);
    if (!which)
        return 0;

    const bp_substep rules = world->substep;
    double moves[2][2][BP_PAIRS];
    double power[BP_PAIRS];
    double energy[BP_PAIRS];
    INDEPENDENT
    for (int i = 0; i < count; i++) {
        bp_spring spring = bp_spring_work_out(&rules, gap_of(&rules.box, pairs, i), relative_velocity(pairs, i),
                                              (bp_vector){pairs->first.radius[i], pairs->second.radius[i]},
                                              (bp_vector){pairs->first.mass[i], pairs->second.mass[i]});
        moves[0][0][i] = spring.moves.first.x;
        moves[0][1][i] = spring.moves.first.y;
        moves[1][0][i] = spring.moves.second.x;
        moves[1][1][i] = spring.moves.second.y;
        pairs->virial[i] = spring.virial;
        power[i] = spring.power;
        energy[i] = spring.energy;
    }

    const bp_grid *grid = &world->cpu->grid;
    bp_outcome *outcome = &worker->tally.outcome;
    for (uint64_t left = which; left; left &= left - 1) {
        int i = __builtin_ctzll(left);
        bp_loads_add(grid, worker, pairs->first.slot[i], bp_load_of((bp_vector){moves[0][0][i], moves[0][1][i]}));
        bp_loads_add(grid, worker, pairs->second.slot[i], bp_load_of((bp_vector){moves[1][0][i], moves[1][1][i]}));
        outcome->counts[BP_COUNT_SPRING_DEPTH] += (int64_t)(pairs->depth[i] * BP_DEPTH_ONE);
        bp_tally_raise(&outcome->tops[BP_TOP_SPRING_DEPTH], pairs->depth[i]);
    }
    outcome->counts[BP_COUNT_SPRINGS] += __builtin_popcountll(which);
    bp_tally_sum_some(&worker->tally, BP_SUM_VIRIAL, pairs->virial, which);
    bp_tally_sum_some(&worker->tally, BP_SUM_SPRING_POWER, power, which);
    bp_tally_sum_some(&worker->tally, BP_SUM_SPRING_ENERGY, energy, which);
    return which;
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
        impacts &= ~press(world, count, &pairs, worker);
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
