// Reductions, and the measurements of a whole world that ballpit.h offers.
#include "engine/measure/reduce.h"

#include "engine/balls.h"

#include <math.h>
#include <string.h>

bp_reduced bp_reduce(const bp_world *world, bp_reduction reduction, int64_t *histogram)
{
    reduction.box = world->box;
    memcpy(reduction.gravity, world->physics.gravity, sizeof reduction.gravity);
    bp_totals totals = bp_totals_begin(&reduction, histogram);
    world->backend->sum(world, &reduction, &totals);

    bp_reduced result = {.whole = (uint64_t)bp_comm_total(world->comm, (int64_t)totals.whole)};
    for (int sum = 0; sum < BP_TERM_SUMS; sum++)
        result.sums[sum] = bp_comm_exact_total(world->comm, &totals.sums[sum]);
    for (int top = 0; top < BP_TERM_MAXIMA; top++)
        result.maxima[top] = totals.maxima[top];
    bp_comm_maximum(world->comm, result.maxima, BP_TERM_MAXIMA);
    if (reduction.bins)
        bp_comm_sum(world->comm, histogram, (size_t)reduction.bins);
    return result;
}

double bp_world_measure(const bp_world *world, bp_quantity quantity)
{
    static const bp_subject subjects[] = {[BP_QUANTITY_KINETIC_ENERGY] = BP_SUBJECT_KINETIC,
                                          [BP_QUANTITY_POTENTIAL_ENERGY] = BP_SUBJECT_POTENTIAL,
                                          [BP_QUANTITY_MOMENTUM_X] = BP_SUBJECT_MOMENTUM_X,
                                          [BP_QUANTITY_MOMENTUM_Y] = BP_SUBJECT_MOMENTUM_Y};
    if (!world || (unsigned)quantity > BP_QUANTITY_VIRIAL)
        return NAN;
    if (quantity == BP_QUANTITY_TIME)
        return bp_world_time(world);
    if (quantity == BP_QUANTITY_VIRIAL)
        return world->history.virial;
    if (quantity == BP_QUANTITY_POTENTIAL_ENERGY && world->physics.gravity[0] == 0 && world->physics.gravity[1] == 0)
        return 0;
    return bp_reduce(world, (bp_reduction){.subject = (int32_t)subjects[quantity]}, NULL).sums[0];
}

uint64_t bp_world_total(const bp_world *world, bp_total total)
{
    return world && (unsigned)total < BP_TOTAL_COUNT ? world->history.totals[total] : 0;
}

uint64_t bp_world_hash(const bp_world *world)
{
    return world ? bp_reduce(world, (bp_reduction){.subject = BP_SUBJECT_HASH}, NULL).whole : 0;
}
