// The pairs that overlap now: their sums, and their list.
#include "base/radix.h"
#include "engine/step.h"

bp_status bp_world_measure_overlap(bp_world *world, double threshold, uint64_t *pairs, double *mean, double *deepest)
{
    bp_outcome outcome;
    bp_status status = bp_step_survey(world, threshold, false, &outcome);
    if (status != BP_OK)
        return status;
    double overlaps = (double)outcome.counts[BP_COUNT_OVERLAPS];
    if (pairs)
        *pairs = (uint64_t)overlaps;
    if (mean)
        *mean = overlaps > 0 ? (double)outcome.counts[BP_COUNT_DEPTH] / BP_DEPTH_ONE / overlaps : 0;
    if (deepest)
        *deepest = outcome.maxima[BP_MAXIMUM_DEPTH];
    return BP_OK;
}

static uint64_t id_of(const void *events, size_t index, int word)
{
    const bp_collision_event *event = (const bp_collision_event *)events + index;
    return word ? event->second : event->first;
}

static bp_status collect(bp_world *world, const bp_collision_event *events, size_t count)
{
    if (!BP_LIST_RESET(&world->memory, world->overlaps, count) ||
        !BP_LIST_RESET(&world->memory, world->event_order, count))
        return bp_store_out_of_memory("listing the overlaps of", world->store.count);
    bp_radix_order(&(bp_radix_keys){id_of, events, 2}, count, world->event_order.items);
    for (size_t i = 0; i < count; i++) {
        const bp_collision_event *event = &events[world->event_order.items[i]];
        world->overlaps.items[world->overlaps.count++] = (bp_overlap){event->first, event->second, event->impulse};
    }
    return BP_OK;
}

bp_status bp_world_list_overlaps(bp_world *world, double threshold, const bp_overlap **pairs, size_t *count)
{
    if (!world || !pairs || !count)
        return bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "place for the list" : "world");
    bp_outcome outcome;
    bp_status status = bp_step_survey(world, threshold, true, &outcome);
    if (status == BP_OK)
        status = collect(world, world->tally.events.items, world->tally.events.count);
    world->tally.events.count = 0;
    *pairs = status == BP_OK ? world->overlaps.items : NULL;
    *count = status == BP_OK ? world->overlaps.count : 0;
    return status;
}
