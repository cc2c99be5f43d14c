// Runs a reduction on the world's back end, and combines the results of the ranks. The public measurements of a whole
// world are here too, since most of them are reductions.
#include "engine/measure/reduce.h"

#include "engine/balls.h"

#include <string.h>

// Copies the parameters of a caller that gives them by position to their named members.
static void name_parameters(bp_reduction *reduction)
{
    const double *given = reduction->given;
    if (given[0] == 0 && given[1] == 0 && given[2] == 0 && given[3] == 0)
        return;
    reduction->lifespan = reduction->subject == BP_SUBJECT_EXPIRED ? (uint32_t)given[0] : 0;
    reduction->type = reduction->subject == BP_SUBJECT_TYPE ? (uint32_t)given[2] : 0;
    reduction->has_obstacles = given[0] > 0;
    reduction->drift[0] = reduction->speed_squared = reduction->bin_start = given[0];
    reduction->drift[1] = given[1];
    reduction->mass_above = reduction->temperature = given[2];
    reduction->mass_up_to = given[3];
    reduction->bin_width = given[reduction->subject == BP_SUBJECT_TYPES ? 1 : 3];
}

bp_reduced bp_reduce(const bp_world *world, bp_reduction reduction, int64_t *histogram)
{
    name_parameters(&reduction);
    reduction.box = world->box;
    memcpy(reduction.gravity, world->physics.gravity, sizeof reduction.gravity);
    bp_totals accumulator = bp_totals_begin(&reduction, histogram);
    world->backend->sum(world, &reduction, &accumulator);

    bp_reduced result = {.whole = (uint64_t)bp_comm_total(world->comm, (int64_t)accumulator.whole)};
    for (int sum = 0; sum < BP_TERM_SUMS; sum++)
        result.sums[sum] = bp_comm_exact_total(world->comm, &accumulator.sums[sum]);
    for (int maximum = 0; maximum < BP_TERM_MAXIMA; maximum++)
        result.maxima[maximum] = accumulator.maxima[maximum];
    bp_comm_maximum(world->comm, result.maxima, BP_TERM_MAXIMA);
    if (reduction.bins)
        bp_comm_sum(world->comm, histogram, (size_t)reduction.bins);
    return result;
}

double bp_world_measure(const bp_world *world, bp_quantity quantity)
{
    static const bp_subject kinds[] = {[BP_QUANTITY_KINETIC_ENERGY] = BP_SUBJECT_KINETIC,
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
    return bp_reduce(world, (bp_reduction){.subject = (int32_t)kinds[quantity]}, NULL).sums[0];
}

uint64_t bp_world_total(const bp_world *world, bp_total total)
{
    return world && (unsigned)total < BP_TOTAL_COUNT ? world->history.totals[total] : 0;
}

uint64_t bp_world_hash(const bp_world *world)
{
    return world ? bp_reduce(world, (bp_reduction){.subject = BP_SUBJECT_HASH}, NULL).whole : 0;
}
