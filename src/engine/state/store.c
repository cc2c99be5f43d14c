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
    for (int field = 0; field < BP_COLUMN_COUNT; field++)
        store->columns[field].values = &store->shared.words[field];
    return bp_store_vary(store, BP_COLUMN_X) && bp_store_vary(store, BP_COLUMN_Y) &&
           bp_store_vary(store, BP_COLUMN_VX) && bp_store_vary(store, BP_COLUMN_VY);
}

void bp_store_destroy(bp_store *store)
{
    for (int field = 0; field < BP_COLUMN_COUNT; field++)
        bp_store_clear(store, (bp_column_id)field);
}

bool bp_store_reserve(bp_store *store, size_t capacity)
{
    if (capacity <= store->capacity)
        return true;
    // One column at a time, to keep the peak low. After a failure some are larger than they need be, which is harmless.
    for (int field = 0; field < BP_COLUMN_COUNT; field++) {
        bp_column *column = &store->columns[field];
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

bool bp_store_grow(bp_store *store, size_t more)
{
    size_t needed = store->count + more;
    size_t roomy = store->capacity + store->capacity / 4;
    return needed <= store->capacity || bp_store_reserve(store, needed > roomy ? needed : roomy);
}

bool bp_store_vary(bp_store *store, bp_column_id field)
{
    if (store->columns[field].mask)
        return true;
    bp_word *values = allocate_words(store, store->capacity);
    if (!values)
        return false;
    for (size_t slot = 0; slot < store->count; slot++)
        values[slot] = store->shared.words[field];
    store->columns[field] = (bp_column){values, SIZE_MAX};
    return true;
}

void bp_store_expect(bp_store *store, const bp_record *record)
{
    if (store->count == 0)
        store->shared = *record;
}

bool bp_store_admit(bp_store *store, const bp_record *records, size_t count)
{
    uint32_t differences[BP_COLUMN_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        for (int field = 0; field < BP_COLUMN_COUNT; field++)
            differences[field] |= records[i].words[field].bits ^ store->shared.words[field].bits;
    for (int field = 0; field < BP_COLUMN_COUNT; field++)
        if (differences[field] && !bp_store_vary(store, (bp_column_id)field))
            return false;
    return true;
}

void bp_store_clear(bp_store *store, bp_column_id field)
{
    if (store->columns[field].mask)
        bp_memory_free(store->memory, store->columns[field].values);
    store->shared.words[field].bits = 0;
    store->columns[field] = (bp_column){&store->shared.words[field], 0};
}

void bp_store_put(bp_store *store, size_t first, const bp_record *records, size_t count)
{
    for (int field = 0; field < BP_COLUMN_COUNT; field++) {
        bp_column column = store->columns[field];
        for (size_t i = 0; i < count && column.mask; i++)
            column.values[first + i] = records[i].words[field];
    }
}

void bp_store_remove(bp_store *store, size_t slot)
{
    bp_record last = bp_store_get(store, --store->count);
    bp_store_put(store, slot, &last, 1);
}

bp_status bp_store_out_of_memory(const char *purpose, size_t balls)
{
    return bp_error_set(BP_ERROR_MEMORY, "out of memory while %s %zu balls", purpose, balls);
}
