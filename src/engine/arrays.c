// Reads and writes all the balls at once: as bp_ball structs, or as a caller's plain array of one attribute.
//
// The caller's array may hold floats or doubles, in storage order or in order of id. So that the code for each
// attribute need not handle those cases, values pass through a chunk: a small buffer of doubles for consecutive slots
// (indices in the store), which stays in the cache.
#include "base/clones.h"
#include "base/radix.h"
#include "engine/balls.h"
#include "engine/state/record.h"

#include <inttypes.h>

enum { CHUNK = 256, PREFETCH_DISTANCE = 16 }; // both in balls

// The caller's array, and its layout.
typedef struct caller_array {
    void *values;
    bool floats;             // otherwise doubles
    size_t width;            // values for each ball: 1 or 2
    const uint32_t *indices; // for each slot, its ball's index in the array; NULL in storage order
} caller_array;

typedef struct value_chunk {
    size_t first, count; // its range of slots
    double values[2 * CHUNK];
} value_chunk;

// Advances a chunk, which starts zeroed, to the next range of slots. Returns false after the last.
static bool next_chunk(const bp_world *world, value_chunk *chunk)
{
    chunk->first += chunk->count;
    size_t left = world->store.count - chunk->first;
    chunk->count = left < CHUNK ? left : CHUNK;
    return left > 0;
}

static size_t index_of(const caller_array *array, size_t slot)
{
    return array->indices ? array->indices[slot] : slot;
}

// Runs a statement for each value of a chunk, with `i` its index in the chunk and `at` its index in the caller's array.
// Storage order has a loop of its own, which vectorises. The width is 1 or 2, so shifting `i` by `shift` gives the
// ball, and masking it with `shift` gives the component.
#define EACH_VALUE(array, chunk, statement)                                                                            \
    do {                                                                                                               \
        size_t shift = (array)->width - 1, count = (chunk)->count << shift, first = (chunk)->first;                    \
        const uint32_t *indices = (array)->indices;                                                                    \
        if (indices)                                                                                                   \
            for (size_t i = 0; i < count; i++) {                                                                       \
                size_t at = (size_t)indices[first + (i >> shift)] << shift | (i & shift);                              \
                (statement);                                                                                           \
            }                                                                                                          \
        else                                                                                                           \
            for (size_t i = 0, at = first << shift; i < count; i++, at++)                                              \
                (statement);                                                                                           \
    } while (0)

// Fetches the balls from any device, and for BP_ORDER_ID allocates array->indices, which the caller frees.
static bp_status prepare_order(bp_world *world, bp_order order, caller_array *array)
{
    if (order != BP_ORDER_STORAGE && order != BP_ORDER_ID)
        return bp_error_set(BP_ERROR_ARGUMENT, "order %d is not a bp_order", (int)order);
    bp_status status = bp_balls_fetch_and_check(world);
    if (status != BP_OK)
        return status;
    if (order == BP_ORDER_ID && !(array->indices = bp_id_index_order(&world->store)))
        return bp_store_out_of_memory("ordering", world->store.count);
    return BP_OK;
}

static bp_status check_capacity(const bp_world *world, const void *output, size_t capacity)
{
    if (!world || (!output && world->store.count))
        return bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "array" : "world");
    if (capacity < world->store.count)
        return bp_error_set(BP_ERROR_ARGUMENT, "a capacity of %zu is too small for %zu balls", capacity,
                            world->store.count);
    return BP_OK;
}

// ---- Reading whole balls --------------------------------------------------------------------------------------------

bp_status bp_world_list_ids(const bp_world *world, uint64_t *ids, size_t capacity)
{
    bp_status status = check_capacity(world, ids, capacity);
    if (status != BP_OK || (status = bp_balls_fetch_and_check(world)) != BP_OK)
        return status;
    size_t count = world->store.count;
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    for (size_t slot = 0; slot < count; slot++) {
        uint64_t id = ids[slot] = bp_store_id(&world->store, slot);
        lowest = id < lowest ? id : lowest;
        highest = id > highest ? id : highest;
    }
    if (highest - lowest < count) // the ids are consecutive
        for (size_t index = 0; index < count; index++)
            ids[index] = lowest + index;
    else
        bp_radix_sort(ids, count);
    return BP_OK;
}

// The store is read in its own order and the writes are scattered. That costs one cache miss for each ball, where
// scattered reads would cost one for each column.
bp_status bp_world_read_all(bp_world *world, bp_ball *balls, size_t capacity)
{
    bp_status status = check_capacity(world, balls, capacity);
    if (status != BP_OK || (status = bp_balls_fetch_and_check(world)) != BP_OK)
        return status;
    size_t count = world->store.count;
    uint32_t *indices = bp_id_index_order(&world->store);
    if (!indices)
        return bp_store_out_of_memory("ordering", count);
    for (size_t slot = 0; slot < count; slot++) {
        if (slot + PREFETCH_DISTANCE < count) {
            __builtin_prefetch(&balls[indices[slot + PREFETCH_DISTANCE]].x);
            __builtin_prefetch(&balls[indices[slot + PREFETCH_DISTANCE]].type);
        }
        balls[indices[slot]] = bp_record_read_ball(&world->box, &world->store, slot);
    }
    bp_memory_free(&world->memory, indices);
    return BP_OK;
}

// ---- Reading one attribute ------------------------------------------------------------------------------------------

static void get_positions(const bp_world *world, value_chunk *chunk)
{
    const bp_box box = world->box;
    const bp_word *x = bp_store_positions(&world->store, 0) + chunk->first;
    const bp_word *y = bp_store_positions(&world->store, 1) + chunk->first;
    for (size_t i = 0; i < chunk->count; i++) {
        chunk->values[2 * i] = bp_box_stored_coordinate(&box, 0, x[i].fixed);
        chunk->values[2 * i + 1] = bp_box_stored_coordinate(&box, 1, y[i].fixed);
    }
}

static void get_unwrapped(const bp_world *world, value_chunk *chunk)
{
    for (size_t i = 0; i < chunk->count; i++)
        for (int axis = 0; axis < 2; axis++)
            chunk->values[2 * i + (size_t)axis] =
                bp_store_unwrapped(&world->store, &world->box, axis, chunk->first + i);
}

static void get_velocities(const bp_world *world, value_chunk *chunk)
{
    const bp_word *x = bp_store_velocities(&world->store, 0) + chunk->first;
    const bp_word *y = bp_store_velocities(&world->store, 1) + chunk->first;
    for (size_t i = 0; i < chunk->count; i++) {
        chunk->values[2 * i] = x[i].real;
        chunk->values[2 * i + 1] = y[i].real;
    }
}

static void get_column(const bp_world *world, bp_column_id column, value_chunk *chunk)
{
    bool real = column == BP_COLUMN_RADIUS || column == BP_COLUMN_MASS;
    for (size_t i = 0; i < chunk->count; i++) {
        bp_word word = bp_column_get(&world->store.columns[column], chunk->first + i);
        chunk->values[i] = real ? (double)word.real : (double)word.bits;
    }
}

static void read_values(const bp_world *world, bp_attribute attribute, const caller_array *array)
{
    static const bp_column_id columns[] = {[BP_ATTRIBUTE_RADIUS] = BP_COLUMN_RADIUS,
                                           [BP_ATTRIBUTE_MASS] = BP_COLUMN_MASS,
                                           [BP_ATTRIBUTE_COLOUR] = BP_COLUMN_COLOUR,
                                           [BP_ATTRIBUTE_TYPE] = BP_COLUMN_TYPE};
    float *floats = array->values;
    double *doubles = array->values;
    for (value_chunk chunk = {0}; next_chunk(world, &chunk);) {
        if (attribute == BP_ATTRIBUTE_POSITION)
            get_positions(world, &chunk);
        else if (attribute == BP_ATTRIBUTE_VELOCITY)
            get_velocities(world, &chunk);
        else if (attribute == BP_ATTRIBUTE_UNWRAPPED_POSITION)
            get_unwrapped(world, &chunk);
        else
            get_column(world, columns[attribute], &chunk);
        if (array->floats)
            EACH_VALUE(array, &chunk, floats[at] = (float)chunk.values[i]);
        else
            EACH_VALUE(array, &chunk, doubles[at] = chunk.values[i]);
    }
}

static bp_status read_array(bp_world *world, bp_attribute attribute, bp_order order, caller_array array, uint64_t *ids,
                            size_t capacity)
{
    bp_status status = check_capacity(world, array.values ? array.values : ids, capacity);
    if (status == BP_OK && (unsigned)attribute > BP_ATTRIBUTE_UNWRAPPED_POSITION)
        return bp_error_set(BP_ERROR_ARGUMENT, "attribute %d is not a bp_attribute", (int)attribute);
    if (status == BP_OK && attribute == BP_ATTRIBUTE_UNWRAPPED_POSITION && !bp_store_counts_images(&world->store))
        return bp_error_set(BP_ERROR_ARGUMENT, "this world does not keep unwrapped positions: ask for them first");
    if (status != BP_OK || (status = prepare_order(world, order, &array)) != BP_OK)
        return status;
    // The attributes with one value for each ball are consecutive in bp_attribute.
    array.width = attribute >= BP_ATTRIBUTE_RADIUS && attribute <= BP_ATTRIBUTE_TYPE ? 1 : 2;
    if (array.values)
        read_values(world, attribute, &array);
    for (size_t slot = 0, count = world->store.count; ids && slot < count; slot++)
        ids[index_of(&array, slot)] = bp_store_id(&world->store, slot);
    bp_memory_free(&world->memory, (void *)array.indices);
    return BP_OK;
}

bp_status bp_world_read_floats(bp_world *world, bp_attribute attribute, bp_order order, float *values, uint64_t *ids,
                               size_t capacity)
{
    return read_array(world, attribute, order, (caller_array){.values = values, .floats = true}, ids, capacity);
}

bp_status bp_world_read_doubles(bp_world *world, bp_attribute attribute, bp_order order, double *values, uint64_t *ids,
                                size_t capacity)
{
    return read_array(world, attribute, order, (caller_array){.values = values}, ids, capacity);
}

// ---- Writing velocities ---------------------------------------------------------------------------------------------

// Fills a chunk with the velocities that its balls would have after the update.
BP_CLONED static void get_new_velocities(const bp_world *world, bp_update update, const caller_array *array,
                                         value_chunk *chunk)
{
    const float *floats = array->values;
    const double *doubles = array->values;
    if (array->floats)
        EACH_VALUE(array, chunk, chunk->values[i] = floats[at]);
    else
        EACH_VALUE(array, chunk, chunk->values[i] = doubles[at]);
    const bp_word *x = bp_store_velocities(&world->store, 0) + chunk->first;
    const bp_word *y = bp_store_velocities(&world->store, 1) + chunk->first;
    for (size_t i = 0; update == BP_UPDATE_KICK && i < chunk->count; i++) {
        chunk->values[2 * i] += x[i].real;
        chunk->values[2 * i + 1] += y[i].real;
    }
}

// A vectorised test that `ids` are those of the store, in storage order. It handles only ids below 2^32, and returns
// false for any others even if they match.
BP_CLONED static bool ids_match_quickly(const bp_store *store, const uint64_t *ids)
{
    const bp_column *low = &store->columns[BP_COLUMN_ID_LOW];
    const bp_column *high = &store->columns[BP_COLUMN_ID_HIGH];
    // The loop needs a low word for each ball, and a high word of 0 for all. A mask of 0 means one value for all.
    uint64_t differences = !low->mask || high->mask || high->values->bits;
    for (size_t slot = 0, count = differences ? 0 : store->count; slot < count; slot++)
        differences |= ids[slot] ^ low->values[slot].bits;
    return !differences;
}

static bp_status check_ids(const bp_world *world, const caller_array *array, const uint64_t *ids)
{
    if (!array->indices && ids_match_quickly(&world->store, ids))
        return BP_OK;
    for (size_t slot = 0; slot < world->store.count; slot++)
        if (ids[index_of(array, slot)] != bp_store_id(&world->store, slot))
            return bp_error_set(BP_ERROR_ARGUMENT,
                                "the order of the balls has changed: ball %zu has id %" PRIu64 ", not %" PRIu64
                                ", so read them again",
                                index_of(array, slot), bp_store_id(&world->store, slot), ids[index_of(array, slot)]);
    return BP_OK;
}

BP_CLONED static bp_status check_velocities(const bp_world *world, bp_update update, const caller_array *array)
{
    for (value_chunk chunk = {0}; next_chunk(world, &chunk);) {
        get_new_velocities(world, update, array, &chunk);
        int suspect = 0; // this rough test has no branch, and the exact test runs only if it fails
        for (size_t i = 0; i < 2 * chunk.count; i++)
            suspect |= !(fabsf((float)chunk.values[i]) < (float)BP_MAX_SPEED);
        for (size_t i = 0; suspect && i < chunk.count; i++) {
            bp_status status = bp_record_check_velocity(chunk.values[2 * i], chunk.values[2 * i + 1]);
            if (status != BP_OK)
                return bp_error_set(status, "ball %zu (id %" PRIu64 "): %s", index_of(array, chunk.first + i),
                                    bp_store_id(&world->store, chunk.first + i), bp_error_message());
        }
    }
    return BP_OK;
}

BP_CLONED static void put_velocities(bp_world *world, bp_update update, const caller_array *array)
{
    for (value_chunk chunk = {0}; next_chunk(world, &chunk);) {
        get_new_velocities(world, update, array, &chunk);
        bp_word *x = bp_store_velocities(&world->store, 0) + chunk.first;
        bp_word *y = bp_store_velocities(&world->store, 1) + chunk.first;
        for (size_t i = 0; i < chunk.count; i++) {
            x[i].real = bp_record_velocity(chunk.values[2 * i]);
            y[i].real = bp_record_velocity(chunk.values[2 * i + 1]);
        }
    }
    bp_balls_changed(world, BP_CHANGED_VALUES);
}

static bp_status write_array(bp_world *world, bp_update update, bp_order order, caller_array array, const uint64_t *ids,
                             size_t count)
{
    if (!world || (count && !array.values))
        return bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "array" : "world");
    if (update != BP_UPDATE_VELOCITY && update != BP_UPDATE_KICK)
        return bp_error_set(BP_ERROR_ARGUMENT, "update %d is not a bp_update", (int)update);
    if (count != world->store.count)
        return bp_error_set(BP_ERROR_ARGUMENT, "there are %zu balls, not %zu", world->store.count, count);
    if (count && !ids && order == BP_ORDER_STORAGE)
        return bp_error_set(BP_ERROR_ARGUMENT, "writing in storage order needs the ids that were read");
    array.width = 2;
    bp_status status = prepare_order(world, order, &array);
    if (status == BP_OK && ids)
        status = check_ids(world, &array, ids);
    if (status == BP_OK && (status = check_velocities(world, update, &array)) == BP_OK)
        put_velocities(world, update, &array);
    bp_memory_free(&world->memory, (void *)array.indices);
    return status;
}

bp_status bp_world_write_floats(bp_world *world, bp_update update, bp_order order, const float *values,
                                const uint64_t *ids, size_t count)
{
    return write_array(world, update, order, (caller_array){.values = (void *)values, .floats = true}, ids, count);
}

bp_status bp_world_write_doubles(bp_world *world, bp_update update, bp_order order, const double *values,
                                 const uint64_t *ids, size_t count)
{
    return write_array(world, update, order, (caller_array){.values = (void *)values}, ids, count);
}
