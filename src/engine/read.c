// Reading balls out: by id, in order of id, and by slot.
#include "base/radix.h"
#include "engine/balls.h"
#include "engine/inspect.h"
#include "engine/state/record.h"

#include <inttypes.h>

enum { BATCH = 64 };

static bp_ball ball_at(const bp_world *world, size_t slot)
{
    bp_record record = bp_store_get(&world->store, slot);
    return bp_record_to_ball(&world->box, &record);
}

static bp_status check_capacity(const bp_world *world, const void *array, size_t capacity)
{
    if (!world || (!array && world->store.count))
        return bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "array" : "world");
    if (capacity < world->store.count)
        return bp_error_set(BP_ERROR_ARGUMENT, "a capacity of %zu is too small for %zu balls", capacity,
                            world->store.count);
    return BP_OK;
}

size_t bp_world_count(const bp_world *world)
{
    return !world ? 0 : bp_world_balls(world);
}

bp_status bp_world_read(bp_world *world, const uint64_t *ids, size_t count, bp_ball *balls)
{
    if (!world || (count && (!ids || !balls)))
        return bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "array" : "world");
    bp_balls_fetch(world);
    if (!bp_id_index_prepare(&world->index, &world->store, count, 0))
        return bp_memory_refuse("indexing", world->store.count);
    // Ids lead all over memory. Finding a batch of slots before reading any lets the cache misses overlap.
    for (size_t first = 0; first < count; first += BATCH) {
        size_t slots[BATCH];
        size_t size = count - first < BATCH ? count - first : BATCH;
        for (size_t i = 0; i < size; i++) {
            slots[i] = bp_id_index_find(&world->index, &world->store, ids[first + i]);
            if (slots[i] == BP_NO_SLOT)
                return bp_error_set(BP_ERROR_NOT_FOUND, "no ball has id %" PRIu64, ids[first + i]);
            for (int field = BP_FIELD_X; field <= BP_FIELD_VY; field++)
                __builtin_prefetch(world->store.columns[field].values + slots[i]);
        }
        for (size_t i = 0; i < size; i++)
            balls[first + i] = ball_at(world, slots[i]);
    }
    return BP_OK;
}

bp_status bp_world_list_ids(const bp_world *world, uint64_t *ids, size_t capacity)
{
    bp_status status = check_capacity(world, ids, capacity);
    if (status != BP_OK)
        return status;
    bp_balls_fetch(world);
    for (size_t slot = 0; slot < world->store.count; slot++)
        ids[slot] = bp_store_id(&world->store, slot);
    bp_radix_sort(ids, world->store.count);
    return BP_OK;
}

bp_status bp_world_read_all(bp_world *world, bp_ball *balls, size_t capacity)
{
    bp_status status = check_capacity(world, balls, capacity);
    if (status != BP_OK)
        return status;
    size_t count = world->store.count;
    uint64_t *ids = bp_memory_allocate(&world->memory, count * sizeof *ids);
    if (!ids)
        return bp_memory_refuse("listing", count);
    status = bp_world_list_ids(world, ids, count);
    if (status == BP_OK)
        status = bp_world_read(world, ids, count, balls);
    bp_memory_free(&world->memory, ids);
    return status;
}

void bp_inspect_read_slots(const bp_world *world, size_t first, size_t count, bp_ball *balls)
{
    bp_balls_fetch(world);
    for (size_t i = 0; i < count; i++)
        balls[i] = ball_at(world, first + i);
}
