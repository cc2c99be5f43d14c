// Copies selected balls out of the host's store. A back end that keeps its balls on a device applies the filter there
// instead.
#include "engine/measure/gather.h"

#include "engine/balls.h"
#include "engine/state/record.h"

#include <inttypes.h>

enum { BATCH = 64 }; // ids that are looked up before any of their balls is read

typedef struct gather_job {
    const bp_world *world;
    bp_gather_filter filter;
    bp_coloured_body *balls;
    size_t capacity, found;
} gather_job;

// A bp_slots_visitor. The local copies tell the compiler that writing to the output cannot change the store, the box or
// the filter.
static void gather_slots(void *context, size_t first, size_t end)
{
    gather_job *job = context;
    const bp_store store = job->world->store;
    const bp_box box = job->world->box;
    const bp_gather_filter filter = job->filter;
    size_t stride = filter.stride > 1 ? filter.stride : 1;
    size_t start = first + (stride + stride / 2 - first % stride) % stride; // the next slot in the middle of a run
    for (size_t slot = start; slot < end; slot += stride) {
        bp_body body = bp_store_get_body(&store, slot);
        if (bp_gather_accepts(&box, &filter, &body) && job->found++ < job->capacity)
            job->balls[job->found - 1] = bp_gather_wrap(&box, bp_columns_get_coloured_body(store.columns, slot));
    }
}

bp_status bp_gather(bp_world *world, bp_gather_filter filter, bp_coloured_body *balls, size_t capacity, size_t *found)
{
    if (world->backend->gather && world->backend->gather(world, &filter, balls, capacity, found))
        return bp_balls_check_device(world);
    bp_status status = bp_balls_fetch_and_check(world);
    if (status != BP_OK)
        return status;
    double low[2];
    double high[2];
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = (filter.centre[axis] - filter.half_size[axis]) * world->box.scale;
        high[axis] = (filter.centre[axis] + filter.half_size[axis]) * world->box.scale;
    }
    gather_job job = {world, filter, balls, capacity, 0};
    bp_balls_visit_near(world, low, high, gather_slots, &job);
    *found = job.found;
    return BP_OK;
}

bp_status bp_gather_by_id(bp_world *world, const uint64_t *ids, size_t count, bool unwrapped, bp_ball *balls)
{
    if (!world || (count && (!ids || !balls)))
        return bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "array" : "world");
    bp_status status = bp_balls_fetch_and_check(world);
    if (status != BP_OK)
        return status;
    if (!bp_id_index_prepare(&world->index, &world->store, count, 0))
        return bp_store_out_of_memory("indexing", world->store.count);
    // The slots are scattered, so a batch is prefetched before any is read. The cache misses can then overlap.
    for (size_t first = 0; first < count; first += BATCH) {
        size_t slots[BATCH];
        size_t size = count - first < BATCH ? count - first : BATCH;
        for (size_t i = 0; i < size; i++) {
            slots[i] = bp_id_index_find(&world->index, &world->store, ids[first + i]);
            if (slots[i] == BP_NO_SLOT)
                return bp_error_set(BP_ERROR_NOT_FOUND, "no ball has id %" PRIu64, ids[first + i]);
            // These four columns are the position and the velocity.
            for (int column = BP_COLUMN_X; column <= BP_COLUMN_VY; column++)
                __builtin_prefetch(world->store.columns[column].values + slots[i]);
        }
        for (size_t i = 0; i < size; i++)
            balls[first + i] = bp_record_read_ball(&world->box, &world->store, slots[i]);
        for (size_t i = 0; unwrapped && i < size; i++) {
            balls[first + i].x = bp_store_unwrapped(&world->store, &world->box, 0, slots[i]);
            balls[first + i].y = bp_store_unwrapped(&world->store, &world->box, 1, slots[i]);
        }
    }
    return BP_OK;
}

bp_status bp_world_read(bp_world *world, const uint64_t *ids, size_t count, bp_ball *balls)
{
    return bp_gather_by_id(world, ids, count, false, balls);
}
