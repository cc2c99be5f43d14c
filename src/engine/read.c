// Reading balls out: by id, in order of id, and by slot.
#include "engine/read.h"

#include "base/radix.h"
#include "engine/balls.h"
#include "engine/inspect.h"
#include "engine/measure/gather.h"
#include "engine/state/record.h"

#include <inttypes.h>

enum { BATCH = 64, LOOK_AHEAD = 16 };

static inline bp_ball ball_at(const bp_world *world, size_t slot)
{
    bp_record record = bp_store_get(&world->store, slot);
    return bp_record_to_ball(&world->box, &record);
}

bp_status bp_read_check_capacity(const bp_world *world, const void *array, size_t capacity)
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

bp_status bp_gather_by_id(bp_world *world, const uint64_t *ids, size_t count, bool unwrapped, bp_ball *balls)
{
    if (!world || (count && (!ids || !balls)))
        return bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "array" : "world");
    bp_status status = bp_balls_open(world);
    if (status != BP_OK)
        return status;
    if (!bp_id_index_prepare(&world->index, &world->store, count, 0))
        return bp_store_out_of_memory("indexing", world->store.count);
    // Ids lead all over memory. Finding a batch of slots before reading any lets the cache misses overlap.
    for (size_t first = 0; first < count; first += BATCH) {
        size_t slots[BATCH];
        size_t size = count - first < BATCH ? count - first : BATCH;
        for (size_t i = 0; i < size; i++) {
            slots[i] = bp_id_index_find(&world->index, &world->store, ids[first + i]);
            if (slots[i] == BP_NO_SLOT)
                return bp_error_set(BP_ERROR_NOT_FOUND, "no ball has id %" PRIu64, ids[first + i]);
            for (int field = BP_COLUMN_X; field <= BP_COLUMN_VY; field++)
                __builtin_prefetch(world->store.columns[field].values + slots[i]);
        }
        for (size_t i = 0; i < size; i++)
            balls[first + i] = ball_at(world, slots[i]);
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

bp_status bp_world_list_ids(const bp_world *world, uint64_t *ids, size_t capacity)
{
    bp_status status = bp_read_check_capacity(world, ids, capacity);
    if (status != BP_OK || (status = bp_balls_open(world)) != BP_OK)
        return status;
    size_t count = world->store.count;
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    for (size_t slot = 0; slot < count; slot++) {
        uint64_t id = ids[slot] = bp_store_id(&world->store, slot);
        lowest = id < lowest ? id : lowest;
        highest = id > highest ? id : highest;
    }
    if (highest - lowest < count) // there are no gaps
        for (size_t place = 0; place < count; place++)
            ids[place] = lowest + place;
    else
        bp_radix_sort(ids, count);
    return BP_OK;
}

static uint64_t id_of(const void *store, size_t slot, int word)
{
    (void)word;
    return bp_store_id(store, slot);
}

// Gives each ball its id less the lowest, and returns the highest of those, or UINT64_MAX if they might not fit.
static uint64_t offset_ids(const bp_store *store, uint32_t *offsets)
{
    const bp_word *ids = store->columns[BP_COLUMN_ID_LOW].values;
    size_t count = store->count;
    if (store->columns[BP_COLUMN_ID_HIGH].mask)
        return UINT64_MAX;
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (size_t slot = 0; slot < count; slot++) {
        lowest = ids[slot].bits < lowest ? ids[slot].bits : lowest;
        highest = ids[slot].bits > highest ? ids[slot].bits : highest;
    }
    for (size_t slot = 0; slot < count; slot++)
        offsets[slot] = ids[slot].bits - lowest;
    return highest - lowest;
}

// Turns offsets into places. Each word of the zeroed table gets a bit for each of 32 offsets, and above those the
// number of lower offsets that are in use.
static void close_gaps(uint32_t *offsets, size_t count, uint64_t *table, size_t words)
{
    for (size_t slot = 0; slot < count; slot++)
        table[offsets[slot] / 32] |= 1U << offsets[slot] % 32;
    for (uint64_t word = 0, lower = 0; word < words; word++) {
        table[word] |= lower << 32;
        lower += (uint64_t)__builtin_popcount((uint32_t)table[word]);
    }
    for (size_t slot = 0; slot < count; slot++) {
        uint64_t word = table[offsets[slot] / 32];
        uint32_t below = (uint32_t)word & ((1U << offsets[slot] % 32) - 1);
        offsets[slot] = (uint32_t)(word >> 32) + (uint32_t)__builtin_popcount(below);
    }
}

// Only ids that are thinly spread need sorting.
uint32_t *bp_read_places(bp_world *world)
{
    size_t count = world->store.count;
    uint32_t *places = bp_memory_allocate(&world->memory, count * sizeof *places);
    uint64_t highest = places ? offset_ids(&world->store, places) : 0;
    if (!places || count == 0 || highest == count - 1)
        return places;
    bool dense = highest / 32 < count;
    size_t words = dense ? (size_t)(highest / 32) + 1 : count;
    uint64_t *scratch = bp_memory_allocate(&world->memory, words * sizeof *scratch);
    if (!scratch) {
        bp_memory_free(&world->memory, places);
        return NULL;
    }
    if (dense) {
        close_gaps(places, count, scratch, words);
    } else {
        bp_radix_order(&(bp_radix_keys){id_of, &world->store, 1}, count, scratch);
        for (size_t place = 0; place < count; place++)
            places[scratch[place]] = (uint32_t)place;
    }
    bp_memory_free(&world->memory, scratch);
    return places;
}

// The store is read in its own order, so that each ball costs one cache miss, and not one for each field.
bp_status bp_world_read_all(bp_world *world, bp_ball *balls, size_t capacity)
{
    bp_status status = bp_read_check_capacity(world, balls, capacity);
    if (status != BP_OK || (status = bp_balls_open(world)) != BP_OK)
        return status;
    size_t count = world->store.count;
    uint32_t *places = bp_read_places(world);
    if (!places)
        return bp_store_out_of_memory("ordering", count);
    for (size_t slot = 0; slot < count; slot++) {
        if (slot + LOOK_AHEAD < count) {
            __builtin_prefetch(&balls[places[slot + LOOK_AHEAD]].x);
            __builtin_prefetch(&balls[places[slot + LOOK_AHEAD]].type);
        }
        balls[places[slot]] = ball_at(world, slot);
    }
    bp_memory_free(&world->memory, places);
    return BP_OK;
}

void bp_inspect_read_slots(const bp_world *world, size_t first, size_t count, bp_ball *balls)
{
    bp_balls_fetch(world);
    for (size_t i = 0; i < count; i++)
        balls[i] = ball_at(world, first + i);
}
