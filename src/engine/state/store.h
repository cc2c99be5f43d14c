// The store owns the copy of a world's balls that is in main memory (a GPU may have another), in the columns that
// columns.h describes. The balls fill slots 0 to count - 1 in no particular order, and a back end may reorder them
// whenever it sorts.
//
// A column in which all balls agree is uniform, and has no array. So a world of identical balls neither stores, loads
// nor sorts its radii and masses. A column must be made varying, which gives it an array, before a different value is
// written to it.
#ifndef BP_ENGINE_STATE_STORE_H
#define BP_ENGINE_STATE_STORE_H

#include "ballpit.h"
#include "base/memory.h"
#include "engine/state/box.h"
#include "engine/state/columns.h"

// One ball with all its columns, indexed by bp_column_id. Checkpoints and MPI ranks copy balls in this form.
typedef struct bp_record {
    bp_word words[BP_COLUMN_COUNT];
} bp_record;

typedef struct bp_store {
    bp_column columns[BP_COLUMN_COUNT];
    bp_record uniform; // the values of the uniform columns; those columns point into this record
    size_t count, capacity;
    bp_memory *memory;
} bp_store;

// Every function here that returns a bool returns false when memory runs out, and leaves the balls unchanged.

bool bp_store_create(bp_store *store, bp_memory *memory);
void bp_store_destroy(bp_store *store);

// Raises the capacity to at least this many balls.
bool bp_store_reserve(bp_store *store, size_t capacity);

// Makes a column varying, if it is not already.
bool bp_store_make_varying(bp_store *store, bp_column_id id);

// Makes a column uniform, with the value zero.
void bp_store_zero_column(bp_store *store, bp_column_id id);

// Makes a uniform column varying if one of these records has a different value in it. An empty store first takes its
// uniform values from the first record.
bool bp_store_prepare_columns(bp_store *store, const bp_record *records, size_t count);

// Writes records to the slots from `first` on. They must have been through bp_store_prepare_columns.
void bp_store_put(bp_store *store, size_t first, const bp_record *records, size_t count);

static inline bp_record bp_store_get(const bp_store *store, size_t slot)
{
    bp_record record;
#pragma GCC unroll 16
    for (int id = 0; id < BP_COLUMN_COUNT; id++)
        record.words[id] = bp_column_get(&store->columns[id], slot);
    return record;
}

static inline bp_word *bp_store_positions(const bp_store *store, int axis)
{
    return store->columns[BP_COLUMN_X + axis].values;
}

static inline bp_word *bp_store_velocities(const bp_store *store, int axis)
{
    return store->columns[BP_COLUMN_VX + axis].values;
}

// Returns whether the store keeps periodic image counts, and so unwrapped positions.
static inline bool bp_store_counts_images(const bp_store *store)
{
    return store->columns[BP_COLUMN_IMAGE_Y].mask;
}

// Returns the image count that goes with a ball's wrapped position, or 0 if none are kept.
static inline uint32_t bp_store_image(const bp_store *store, const bp_box *box, int axis, size_t slot)
{
    if (!bp_store_counts_images(store))
        return 0;
    return store->columns[BP_COLUMN_IMAGE_X + axis].values[slot].bits +
           bp_box_image_count(box, axis, bp_store_positions(store, axis)[slot].fixed);
}

// Returns the coordinate that a ball would have if it had never been wrapped.
static inline double bp_store_unwrapped(const bp_store *store, const bp_box *box, int axis, size_t slot)
{
    return bp_box_coordinate(box, axis, bp_store_positions(store, axis)[slot].fixed) +
           (int32_t)bp_store_image(store, box, axis, slot) * box->side[axis];
}

// Wraps a ball's stored position into a periodic box, and updates its image counts to match.
static inline void bp_store_wrap(const bp_store *store, const bp_box *box, size_t slot)
{
    for (int axis = 0; axis < 2; axis++) {
        bp_word *position = bp_store_positions(store, axis) + slot;
        if (bp_store_counts_images(store))
            store->columns[BP_COLUMN_IMAGE_X + axis].values[slot].bits = bp_store_image(store, box, axis, slot);
        position->fixed = bp_box_wrap(box, axis, position->fixed);
    }
}

static inline float bp_store_radius(const bp_store *store, size_t slot)
{
    return bp_column_get(&store->columns[BP_COLUMN_RADIUS], slot).real;
}

static inline uint64_t bp_store_id(const bp_store *store, size_t slot)
{
    return bp_columns_get_id(store->columns, slot);
}

static inline bp_body bp_store_get_body(const bp_store *store, size_t slot)
{
    return bp_columns_get_body(store->columns, slot);
}

static inline void bp_store_put_body(const bp_store *store, size_t slot, const bp_body *body)
{
    bp_columns_put_body(store->columns, slot, body);
}

// Sets the message "out of memory while <purpose> <balls> balls", and returns BP_ERROR_MEMORY.
bp_status bp_store_out_of_memory(const char *purpose, size_t balls);

#endif
