// Unwrapped positions. A world that keeps them has arrays for the two fields of laps, and one that does not has none.
// Whoever moves a stored position by whole periods adds those to the laps, so that their sum stays what it was.
#include "engine/balls.h"

int bp_world_get_unwrapping(const bp_world *world)
{
    return world && bp_store_counts_laps(&world->store);
}

bp_status bp_world_set_unwrapping(bp_world *world, int unwrapping)
{
    if (!world)
        return bp_error_set(BP_ERROR_ARGUMENT, "the world is NULL");
    bp_store *store = &world->store;
    if (bp_store_counts_laps(store) == (unwrapping != 0))
        return bp_balls_report(world);
    bp_status status = bp_balls_open(world);
    if (status != BP_OK)
        return status;
    // Which balls have drifted over an edge depends on the back end, so the count starts from inside the box.
    for (size_t slot = 0; slot < store->count; slot++)
        bp_store_wrap(store, &world->box, slot);
    bp_balls_changed(world, BP_CHANGED_ORDER);
    if (unwrapping && bp_store_vary(store, BP_COLUMN_LAPS_X) && bp_store_vary(store, BP_COLUMN_LAPS_Y))
        return BP_OK;
    bp_store_clear(store, BP_COLUMN_LAPS_X);
    bp_store_clear(store, BP_COLUMN_LAPS_Y);
    return unwrapping ? bp_store_out_of_memory("counting the laps of", store->count) : BP_OK;
}
