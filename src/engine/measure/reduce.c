// Runs a reduction (sums, maxima and a histogram over the balls) on the world's back end, and combines the results of
// all MPI ranks. The public measurements of a whole world are here too, since most of them are reductions.
#include "engine/measure/reduce.h"

#include "engine/balls.h"

#include <string.h>

bp_reduction_result bp_reduce(const bp_world *world, bp_reduction reduction, int64_t *histogram)
{
    reduction.box = world->box;
    memcpy(reduction.gravity, world->physics.gravity, sizeof reduction.gravity);
    bp_accumulator accumulator = bp_accumulator_begin(&reduction, histogram);
    world->backend->reduce(world, &reduction, &accumulator);

    bp_reduction_result result = {.integer_sum =
                                      (uint64_t)bp_comm_sum_of(world->comm, (int64_t)accumulator.integer_sum)};
    for (int sum = 0; sum < BP_TERM_SUMS; sum++)
        result.sums[sum] = bp_comm_exact_sum(world->comm, &accumulator.sums[sum]);
    for (int maximum = 0; maximum < BP_TERM_MAXIMA; maximum++)
        result.maxima[maximum] = accumulator.maxima[maximum];
    bp_comm_maximum(world->comm, result.maxima, BP_TERM_MAXIMA);
    if (reduction.bins)
        bp_comm_sum(world->comm, histogram, (size_t)reduction.bins);
    return result;
}

double bp_world_measure(const bp_world *world, bp_quantity quantity)
{
    static const bp_reduction_kind kinds[] = {[BP_QUANTITY_KINETIC_ENERGY] = BP_REDUCE_KINETIC_ENERGY,
                                              [BP_QUANTITY_POTENTIAL_ENERGY] = BP_REDUCE_POTENTIAL_ENERGY,
                                              [BP_QUANTITY_MOMENTUM_X] = BP_REDUCE_MOMENTUM_X,
                                              [BP_QUANTITY_MOMENTUM_Y] = BP_REDUCE_MOMENTUM_Y};
    if (!world || (unsigned)quantity > BP_QUANTITY_VIRIAL)
        return NAN;
    if (quantity == BP_QUANTITY_TIME)
        return bp_world_time(world);
    if (quantity == BP_QUANTITY_VIRIAL)
        return world->history.virial;
    if (quantity == BP_QUANTITY_POTENTIAL_ENERGY && world->physics.gravity[0] == 0 && world->physics.gravity[1] == 0)
        return 0;
    return bp_reduce(world, (bp_reduction){.kind = (int32_t)kinds[quantity]}, NULL).sums[0];
}

uint64_t bp_world_total(const bp_world *world, bp_total total)
{
    return world && (unsigned)total < BP_TOTAL_COUNT ? world->history.totals[total] : 0;
}

uint64_t bp_world_hash(const bp_world *world)
{
    return world ? bp_reduce(world, (bp_reduction){.kind = BP_REDUCE_HASH}, NULL).integer_sum : 0;
}
