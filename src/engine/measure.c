// Measurements of the whole world.
#include "engine/balls.h"

#include <math.h>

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
    return bp_balls_sum(world, (bp_question){.subject = (int32_t)subjects[quantity]}, NULL).sums[0];
}

uint64_t bp_world_total(const bp_world *world, bp_total total)
{
    return world && (unsigned)total < BP_TOTAL_COUNT ? world->history.totals[total] : 0;
}

uint64_t bp_world_hash(const bp_world *world)
{
    return world ? bp_balls_sum(world, (bp_question){.subject = BP_SUBJECT_HASH}, NULL).whole : 0;
}
