// The balls: one array of 32-bit words for each field. A field in which all balls agree has no array, so a gas of
// like balls neither keeps, loads nor sorts its radii and masses.
#ifndef BP_ENGINE_STATE_STORE_H
#define BP_ENGINE_STATE_STORE_H

#include "ballpit.h"
#include "base/list.h"
#include "engine/state/box.h"
#include "engine/state/columns.h"

// One ball, indexed by bp_column_id: what checkpoints hold and ranks trade.
typedef struct bp_record {
    bp_word words[BP_COLUMN_COUNT];
} bp_record;

typedef struct bp_store {
    bp_column columns[BP_COLUMN_COUNT];
    bp_record shared; // what the columns without an array point to
    size_t count, capacity;
    bp_memory *memory;
} bp_store;

bool bp_store_create(bp_store *store, bp_memory *memory);
void bp_store_destroy(bp_store *store);

// These four only make room, and return false when memory runs out. None changes a ball.
bool bp_store_reserve(bp_store *store, size_t capacity);
bool bp_store_grow(bp_store *store, size_t more);        // with some to spare
bool bp_store_vary(bp_store *store, bp_column_id field); // gives a field its array
// Gives arrays to the fields in which these balls differ from the rest.
bool bp_store_admit(bp_store *store, const bp_record *records, size_t count);

// Before the first balls are admitted: takes the shared values from one of them.
void bp_store_expect(bp_store *store, const bp_record *record);

// Gives every ball zero in a field.
void bp_store_clear(bp_store *store, bp_column_id field);

static inline bp_record bp_store_get(const bp_store *store, size_t slot)
{
    bp_record record;
#pragma GCC unroll 16
    for (int field = 0; field < BP_COLUMN_COUNT; field++)
        record.words[field] = bp_column_get(&store->columns[field], slot);
    return record;
}

// Writes balls that have been admitted, from slot `first` on.
void bp_store_put(bp_store *store, size_t first, const bp_record *records, size_t count);

// Moves the last ball into the slot.
void bp_store_remove(bp_store *store, size_t slot);

static inline bp_word *bp_store_positions(const bp_store *store, int axis)
{
    return store->columns[BP_COLUMN_X + axis].values;
}

static inline bp_word *bp_store_velocities(const bp_store *store, int axis)
{
    return store->columns[BP_COLUMN_VX + axis].values;
}

static inline bool bp_store_counts_laps(const bp_store *store)
{
    return store->columns[BP_COLUMN_LAPS_Y].mask;
}

// What a ball's laps would be if its position were wrapped.
static inline uint32_t bp_store_laps(const bp_store *store, const bp_box *box, int axis, size_t slot)
{
    if (!bp_store_counts_laps(store))
        return 0;
    return store->columns[BP_COLUMN_LAPS_X + axis].values[slot].bits +
           bp_box_laps(box, axis, bp_store_positions(store, axis)[slot].fixed);
}

static inline double bp_store_unwrapped(const bp_store *store, const bp_box *box, int axis, size_t slot)
{
    return bp_box_coordinate(box, axis, bp_store_positions(store, axis)[slot].fixed) +
           (int32_t)bp_store_laps(store, box, axis, slot) * box->side[axis];
}

// Brings a ball that has drifted over a periodic edge back into the box.
static inline void bp_store_wrap(const bp_store *store, const bp_box *box, size_t slot)
{
    for (int axis = 0; axis < 2; axis++) {
        bp_word *position = bp_store_positions(store, axis) + slot;
        if (bp_store_counts_laps(store))
            store->columns[BP_COLUMN_LAPS_X + axis].values[slot].bits = bp_store_laps(store, box, axis, slot);
        position->fixed = bp_box_wrap(box, axis, position->fixed);
    }
}

static inline float bp_store_radius(const bp_store *store, size_t slot)
{
    return bp_column_get(&store->columns[BP_COLUMN_RADIUS], slot).real;
}

static inline float bp_store_mass(const bp_store *store, size_t slot)
{
    return bp_column_get(&store->columns[BP_COLUMN_MASS], slot).real;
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
