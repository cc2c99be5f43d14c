#include "engine/measure/gather.h"

#include "engine/balls.h"

typedef struct gatherer {
    const bp_world *world;
    bp_gather_filter wanted;
    bp_coloured_body *balls;
    size_t capacity, found;
} gatherer;

// The copies let the compiler see that no ball that is listed can change them.
static void gather_slots(void *context, size_t first, size_t last)
{
    gatherer *job = context;
    const bp_store store = job->world->store;
    const bp_box box = job->world->box;
    const bp_gather_filter wanted = job->wanted;
    size_t stride = wanted.stride > 1 ? wanted.stride : 1;
    for (size_t slot = first + (stride + stride / 2 - first % stride) % stride; slot < last; slot += stride) {
        bp_body body = bp_store_get_body(&store, slot);
        if (bp_gather_accepts(&box, &wanted, &body) && job->found++ < job->capacity)
            job->balls[job->found - 1] = bp_gather_wrap(&box, bp_columns_get_coloured_body(store.columns, slot));
    }
}

bp_status bp_gather(bp_world *world, bp_gather_filter wanted, bp_coloured_body *balls, size_t capacity, size_t *found)
{
    if (world->backend->gather)
        return world->backend->gather(world, &wanted, balls, capacity, found);
    bp_status status = bp_balls_open(world);
    if (status != BP_OK)
        return status;
    double low[2];
    double high[2];
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = (wanted.centre[axis] - wanted.reach[axis]) * world->box.scale;
        high[axis] = (wanted.centre[axis] + wanted.reach[axis]) * world->box.scale;
    }
    gatherer job = {world, wanted, balls, capacity, 0};
    bp_balls_visit_near(world, low, high, gather_slots, &job);
    *found = job.found;
    return BP_OK;
}
