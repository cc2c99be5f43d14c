// The CPU's implementation of the tally: the counts, maxima, sums and events that the physics reports during a substep
// (rules/tally_interface.h). A NULL tally discards them. A list that cannot grow sets BP_COUNT_OUT_OF_MEMORY, which the
// step turns into an error.
#include "engine/tally.h"

void bp_tally_count(bp_tally *tally, bp_count count, int64_t amount)
{
    if (tally)
        tally->outcome.counts[count] += amount;
}

void bp_tally_maximum(bp_tally *tally, bp_maximum maximum, float value)
{
    if (tally)
        bp_tally_keep_maximum(&tally->outcome.maxima[maximum], value);
}

void bp_tally_sum(bp_tally *tally, bp_sum sum, double term)
{
    if (!tally)
        return;
    tally->used_sums |= 1U << sum;
    bp_exact_sum_add(&tally->sums[sum], term);
}

void bp_tally_event(bp_tally *tally, const bp_collision_event *event)
{
    if (!tally)
        return;
    if (BP_LIST_RESERVE(tally->memory, tally->events, 1))
        tally->events.items[tally->events.count++] = *event;
    else
        tally->outcome.counts[BP_COUNT_OUT_OF_MEMORY] = 1;
}

void bp_tally_wall(bp_tally *tally, const bp_wall_impulse *impulse)
{
    if (!tally)
        return;
    if (BP_LIST_RESERVE(tally->memory, tally->wall_impulses, 1))
        tally->wall_impulses.items[tally->wall_impulses.count++] = *impulse;
    else
        tally->outcome.counts[BP_COUNT_OUT_OF_MEMORY] = 1;
}

void bp_tally_merge(bp_tally *tally, bp_tally *part)
{
    for (int count = 0; count < BP_COUNTS; count++)
        tally->outcome.counts[count] += part->outcome.counts[count];
    for (int maximum = 0; maximum < BP_MAXIMA; maximum++)
        bp_tally_keep_maximum(&tally->outcome.maxima[maximum], part->outcome.maxima[maximum]);
    for (int sum = 0; part->used_sums >> sum; sum++)
        if (part->used_sums >> sum & 1)
            bp_exact_sum_drain(&tally->sums[sum], &part->sums[sum]);
    for (size_t i = 0; i < part->events.count; i++)
        bp_tally_event(tally, &part->events.items[i]);
    for (size_t i = 0; i < part->wall_impulses.count; i++)
        bp_tally_wall(tally, &part->wall_impulses.items[i]);
    tally->used_sums |= part->used_sums;
    part->outcome = (bp_outcome){0};
    part->used_sums = 0;
    part->events.count = part->wall_impulses.count = 0;
}

void bp_tally_destroy(bp_tally *tally)
{
    bp_memory_free(tally->memory, tally->events.items);
    bp_memory_free(tally->memory, tally->wall_impulses.items);
}
