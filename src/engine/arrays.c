// One attribute of all the balls, to and from a caller's array. The balls go through in chunks, as doubles in a buffer
// that stays in the cache, so that what a value means is written apart from how the caller keeps it.
#include "base/clones.h"
#include "engine/balls.h"
#include "engine/read.h"
#include "engine/state/record.h"

#include <inttypes.h>

enum { CHUNK = 256 };

// The caller's side of a call.
typedef struct array {
    void *values;
    bool floats;
    size_t width;           // values for each ball: 1 or 2
    const uint32_t *places; // in the array, by slot; NULL in storage order
} array;

typedef struct chunk {
    size_t first, count; // slots
    double values[2 * CHUNK];
} chunk;

static bool next_chunk(const bp_world *world, chunk *part)
{
    part->first += part->count;
    size_t left = world->store.count - part->first;
    part->count = left < CHUNK ? left : CHUNK;
    return left > 0;
}

static size_t place_of(const array *all, size_t slot)
{
    return all->places ? all->places[slot] : slot;
}

// Runs a statement for each of a chunk's values, with `i` its index there and `at` its index in the caller's array.
#define EACH_VALUE(all, part, statement)                                                                               \
    do {                                                                                                               \
        size_t shift = (all)->width - 1, count = (part)->count << shift, first = (part)->first;                        \
        const uint32_t *places = (all)->places;                                                                        \
        if (places)                                                                                                    \
            for (size_t i = 0; i < count; i++) {                                                                       \
                size_t at = (size_t)places[first + (i >> shift)] << shift | (i & shift);                               \
                (statement);                                                                                           \
            }                                                                                                          \
        else                                                                                                           \
            for (size_t i = 0, at = first << shift; i < count; i++, at++)                                              \
                (statement);                                                                                           \
    } while (0)

static bp_status open_array(bp_world *world, bp_order order, array *all)
{
    if (order != BP_ORDER_STORAGE && order != BP_ORDER_ID)
        return bp_error_set(BP_ERROR_ARGUMENT, "order %d is not a bp_order", (int)order);
    bp_status status = bp_balls_open(world);
    if (status != BP_OK)
        return status;
    if (order == BP_ORDER_ID && !(all->places = bp_read_places(world)))
        return bp_store_out_of_memory("ordering", world->store.count);
    return BP_OK;
}

// ---- Reading --------------------------------------------------------------------------------------------------------

static void get_positions(const bp_world *world, chunk *part)
{
    const bp_box box = world->box;
    const bp_word *x = bp_store_positions(&world->store, 0) + part->first;
    const bp_word *y = bp_store_positions(&world->store, 1) + part->first;
    for (size_t i = 0; i < part->count; i++) {
        part->values[2 * i] = bp_box_stored_coordinate(&box, 0, x[i].fixed);
        part->values[2 * i + 1] = bp_box_stored_coordinate(&box, 1, y[i].fixed);
    }
}

static void get_unwrapped(const bp_world *world, chunk *part)
{
    for (size_t i = 0; i < part->count; i++)
        for (int axis = 0; axis < 2; axis++)
            part->values[2 * i + (size_t)axis] = bp_store_unwrapped(&world->store, &world->box, axis, part->first + i);
}

static void get_velocities(const bp_world *world, chunk *part)
{
    const bp_word *x = bp_store_velocities(&world->store, 0) + part->first;
    const bp_word *y = bp_store_velocities(&world->store, 1) + part->first;
    for (size_t i = 0; i < part->count; i++) {
        part->values[2 * i] = x[i].real;
        part->values[2 * i + 1] = y[i].real;
    }
}

static void get_column(const bp_world *world, bp_column_id field, chunk *part)
{
    bool real = field == BP_COLUMN_RADIUS || field == BP_COLUMN_MASS;
    for (size_t i = 0; i < part->count; i++) {
        bp_word word = bp_column_get(&world->store.columns[field], part->first + i);
        part->values[i] = real ? (double)word.real : (double)word.bits;
    }
}

static const struct {
    void (*get_pairs)(const bp_world *world, chunk *part);
    bp_column_id field; // if it has one value a ball
} attributes[] = {
    [BP_ATTRIBUTE_POSITION] = {.get_pairs = get_positions},
    [BP_ATTRIBUTE_VELOCITY] = {.get_pairs = get_velocities},
    [BP_ATTRIBUTE_RADIUS] = {.field = BP_COLUMN_RADIUS},
    [BP_ATTRIBUTE_MASS] = {.field = BP_COLUMN_MASS},
    [BP_ATTRIBUTE_COLOUR] = {.field = BP_COLUMN_COLOUR},
    [BP_ATTRIBUTE_TYPE] = {.field = BP_COLUMN_TYPE},
    [BP_ATTRIBUTE_UNWRAPPED_POSITION] = {.get_pairs = get_unwrapped},
};

static void read_values(const bp_world *world, bp_attribute attribute, const array *all)
{
    float *floats = all->values;
    double *doubles = all->values;
    for (chunk part = {0}; next_chunk(world, &part);) {
        if (attributes[attribute].get_pairs)
            attributes[attribute].get_pairs(world, &part);
        else
            get_column(world, attributes[attribute].field, &part);
        if (all->floats)
            EACH_VALUE(all, &part, floats[at] = (float)part.values[i]);
        else
            EACH_VALUE(all, &part, doubles[at] = part.values[i]);
    }
}

static bp_status read_array(bp_world *world, bp_attribute attribute, bp_order order, array all, uint64_t *ids,
                            size_t capacity)
{
    bp_status status = bp_read_check_capacity(world, all.values ? all.values : ids, capacity);
    if (status == BP_OK && (unsigned)attribute >= sizeof attributes / sizeof *attributes)
        return bp_error_set(BP_ERROR_ARGUMENT, "attribute %d is not a bp_attribute", (int)attribute);
    if (status == BP_OK && attribute == BP_ATTRIBUTE_UNWRAPPED_POSITION && !bp_store_counts_laps(&world->store))
        return bp_error_set(BP_ERROR_ARGUMENT, "this world does not keep unwrapped positions: ask for them first");
    if (status != BP_OK || (status = open_array(world, order, &all)) != BP_OK)
        return status;
    all.width = attributes[attribute].get_pairs ? 2 : 1;
    if (all.values)
        read_values(world, attribute, &all);
    for (size_t slot = 0, count = world->store.count; ids && slot < count; slot++)
        ids[place_of(&all, slot)] = bp_store_id(&world->store, slot);
    bp_memory_free(&world->memory, (void *)all.places);
    return BP_OK;
}

bp_status bp_world_read_floats(bp_world *world, bp_attribute attribute, bp_order order, float *values, uint64_t *ids,
                               size_t capacity)
{
    return read_array(world, attribute, order, (array){.values = values, .floats = true}, ids, capacity);
}

bp_status bp_world_read_doubles(bp_world *world, bp_attribute attribute, bp_order order, double *values, uint64_t *ids,
                                size_t capacity)
{
    return read_array(world, attribute, order, (array){.values = values}, ids, capacity);
}

// ---- Writing --------------------------------------------------------------------------------------------------------

BP_CLONED static void get_new_velocities(const bp_world *world, bp_update update, const array *all, chunk *part)
{
    const float *floats = all->values;
    const double *doubles = all->values;
    if (all->floats)
        EACH_VALUE(all, part, part->values[i] = floats[at]);
    else
        EACH_VALUE(all, part, part->values[i] = doubles[at]);
    const bp_word *x = bp_store_velocities(&world->store, 0) + part->first;
    const bp_word *y = bp_store_velocities(&world->store, 1) + part->first;
    for (size_t i = 0; update == BP_UPDATE_KICK && i < part->count; i++) {
        part->values[2 * i] += x[i].real;
        part->values[2 * i + 1] += y[i].real;
    }
}

// The usual case, in a loop that vectorises. It also says no where an id has high bits.
BP_CLONED static bool are_stored_ids(const bp_store *store, const uint64_t *ids)
{
    const bp_column *low = &store->columns[BP_COLUMN_ID_LOW];
    const bp_column *high = &store->columns[BP_COLUMN_ID_HIGH];
    uint64_t differences = !low->mask || high->mask || high->values->bits;
    for (size_t slot = 0, count = differences ? 0 : store->count; slot < count; slot++)
        differences |= ids[slot] ^ low->values[slot].bits;
    return !differences;
}

static bp_status check_ids(const bp_world *world, const array *all, const uint64_t *ids)
{
    if (!all->places && are_stored_ids(&world->store, ids))
        return BP_OK;
    for (size_t slot = 0; slot < world->store.count; slot++)
        if (ids[place_of(all, slot)] != bp_store_id(&world->store, slot))
            return bp_error_set(BP_ERROR_ARGUMENT,
                                "the order of the balls has changed: ball %zu has id %" PRIu64 ", not %" PRIu64
                                ", so read them again",
                                place_of(all, slot), bp_store_id(&world->store, slot), ids[place_of(all, slot)]);
    return BP_OK;
}

BP_CLONED static bp_status check_velocities(const bp_world *world, bp_update update, const array *all)
{
    for (chunk part = {0}; next_chunk(world, &part);) {
        get_new_velocities(world, update, all, &part);
        int doubtful = 0; // so that the loop that sees every ball has no branch
        for (size_t i = 0; i < 2 * part.count; i++)
            doubtful |= !(fabsf((float)part.values[i]) < (float)BP_MAX_SPEED);
        for (size_t i = 0; doubtful && i < part.count; i++) {
            bp_status status = bp_record_check_velocity(part.values[2 * i], part.values[2 * i + 1]);
            if (status != BP_OK)
                return bp_error_set(status, "ball %zu (id %" PRIu64 "): %s", place_of(all, part.first + i),
                                    bp_store_id(&world->store, part.first + i), bp_error_message());
        }
    }
    return BP_OK;
}

BP_CLONED static void put_velocities(bp_world *world, bp_update update, const array *all)
{
    for (chunk part = {0}; next_chunk(world, &part);) {
        get_new_velocities(world, update, all, &part);
        bp_word *x = bp_store_velocities(&world->store, 0) + part.first;
        bp_word *y = bp_store_velocities(&world->store, 1) + part.first;
        for (size_t i = 0; i < part.count; i++) {
            x[i].real = bp_record_velocity(part.values[2 * i]);
            y[i].real = bp_record_velocity(part.values[2 * i + 1]);
        }
    }
    bp_balls_changed(world, BP_CHANGED_VALUES);
}

static bp_status write_array(bp_world *world, bp_update update, bp_order order, array all, const uint64_t *ids,
                             size_t count)
{
    if (!world || (count && !all.values))
        return bp_error_set(BP_ERROR_ARGUMENT, "the %s is NULL", world ? "array" : "world");
    if (update != BP_UPDATE_VELOCITY && update != BP_UPDATE_KICK)
        return bp_error_set(BP_ERROR_ARGUMENT, "update %d is not a bp_update", (int)update);
    if (count != world->store.count)
        return bp_error_set(BP_ERROR_ARGUMENT, "there are %zu balls, not %zu", world->store.count, count);
    if (count && !ids && order == BP_ORDER_STORAGE)
        return bp_error_set(BP_ERROR_ARGUMENT, "writing in storage order needs the ids that were read");
    all.width = 2;
    bp_status status = open_array(world, order, &all);
    if (status == BP_OK && ids)
        status = check_ids(world, &all, ids);
    if (status == BP_OK && (status = check_velocities(world, update, &all)) == BP_OK)
        put_velocities(world, update, &all);
    bp_memory_free(&world->memory, (void *)all.places);
    return status;
}

bp_status bp_world_write_floats(bp_world *world, bp_update update, bp_order order, const float *values,
                                const uint64_t *ids, size_t count)
{
    return write_array(world, update, order, (array){.values = (void *)values, .floats = true}, ids, count);
}

bp_status bp_world_write_doubles(bp_world *world, bp_update update, bp_order order, const double *values,
                                 const uint64_t *ids, size_t count)
{
    return write_array(world, update, order, (array){.values = (void *)values}, ids, count);
}
