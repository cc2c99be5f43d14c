// Allocates, grows and fills the columns of a store, each of which holds one attribute of all the balls. A ball's value
// is values[slot & mask]. A uniform column has a mask of 0, so all balls share one value. A varying column has a mask
// of all ones, and an array.
#include "engine/state/store.h"

#include "base/error.h"

#include <string.h>

enum { FIRST_CAPACITY = 64 };

static bp_word *allocate_words(const bp_store *store, size_t capacity)
{
    return bp_memory_allocate(store->memory, capacity * sizeof(bp_word));
}

bool bp_store_create(bp_store *store, bp_memory *memory)
{
    *store = (bp_store){.capacity = FIRST_CAPACITY, .memory = memory};
    for (int id = 0; id < BP_COLUMN_COUNT; id++)
        store->columns[id].values = &store->uniform.words[id];
    return bp_store_make_varying(store, BP_COLUMN_X) && bp_store_make_varying(store, BP_COLUMN_Y) &&
           bp_store_make_varying(store, BP_COLUMN_VX) && bp_store_make_varying(store, BP_COLUMN_VY);
}

void bp_store_destroy(bp_store *store)
{
    for (int id = 0; id < BP_COLUMN_COUNT; id++)
        bp_store_zero_column(store, (bp_column_id)id);
}

bool bp_store_reserve(bp_store *store, size_t capacity)
{
    if (capacity <= store->capacity)
        return true;
    // Copying one column at a time keeps peak memory low. A failure leaves some arrays larger than `capacity` says,
    // which is harmless.
    for (int id = 0; id < BP_COLUMN_COUNT; id++) {
        bp_column *column = &store->columns[id];
        if (!column->mask)
            continue;
        bp_word *values = allocate_words(store, capacity);
        if (!values)
            return false;
        memcpy(values, column->values, store->count * sizeof *values);
        bp_memory_free(store->memory, column->values);
        column->values = values;
    }
    store->capacity = capacity;
    return true;
}

bool bp_store_make_varying(bp_store *store, bp_column_id id)
{
    if (store->columns[id].mask)
        return true;
    bp_word *values = allocate_words(store, store->capacity);
    if (!values)
        return false;
    for (size_t slot = 0; slot < store->count; slot++)
        values[slot] = store->uniform.words[id];
    store->columns[id] = (bp_column){values, SIZE_MAX};
    return true;
}

bool bp_store_prepare_columns(bp_store *store, const bp_record *records, size_t count)
{
    if (store->count == 0)
        store->uniform = records[0];
    uint32_t differences[BP_COLUMN_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        for (int id = 0; id < BP_COLUMN_COUNT; id++)
            differences[id] |= records[i].words[id].bits ^ store->uniform.words[id].bits;
    for (int id = 0; id < BP_COLUMN_COUNT; id++)
        if (differences[id] && !bp_store_make_varying(store, (bp_column_id)id))
            return false;
    return true;
}

void bp_store_zero_column(bp_store *store, bp_column_id id)
{
    if (store->columns[id].mask)
        bp_memory_free(store->memory, store->columns[id].values);
    store->uniform.words[id].bits = 0;
    store->columns[id] = (bp_column){&store->uniform.words[id], 0};
}

void bp_store_put(bp_store *store, size_t first, const bp_record *records, size_t count)
{
    for (int id = 0; id < BP_COLUMN_COUNT; id++) {
        bp_column column = store->columns[id];
        for (size_t i = 0; i < count && column.mask; i++)
            column.values[first + i] = records[i].words[id];
    }
}

bp_status bp_store_out_of_memory(const char *purpose, size_t balls)
{
    return bp_error_set(BP_ERROR_MEMORY, "out of memory while %s %zu balls", purpose, balls);
}
