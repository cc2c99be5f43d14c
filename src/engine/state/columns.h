// How balls are stored: one array of 32-bit words for each field.
#ifndef BP_ENGINE_STATE_COLUMNS_H
#define BP_ENGINE_STATE_COLUMNS_H

#include "engine/state/body.h"

// A field of every ball: slot s has values[s & mask]. The mask is 0 while all balls share one value, and never is for
// positions and velocities.
typedef struct bp_column {
    BP_GLOBAL bp_word *values;
    size_t mask;
} bp_column;

typedef enum bp_column_id {
    BP_COLUMN_X, // fixed: units from the box's corner; in a periodic box it may be up to one period outside
    BP_COLUMN_Y,
    BP_COLUMN_VX, // real, as are the next three
    BP_COLUMN_VY,
    BP_COLUMN_RADIUS,
    BP_COLUMN_MASS,
    BP_COLUMN_ID_LOW, // bits, as are the rest
    BP_COLUMN_ID_HIGH,
    BP_COLUMN_COLOUR,
    BP_COLUMN_TYPE,
    BP_COLUMN_TOUCHED, // see rules/touch.h
    BP_COLUMN_BOUNCES,
    BP_COLUMN_LAPS_X, // the periods that have been taken from the position, modulo 2^32; 0 unless they are counted
    BP_COLUMN_LAPS_Y,
    BP_COLUMN_COUNT
} bp_column_id;

static inline bp_word bp_column_get(const bp_column *column, size_t slot)
{
    return column->values[slot & column->mask];
}

// `columns` is indexed by bp_column_id.
static inline uint64_t bp_columns_get_id(const bp_column *columns, size_t slot)
{
    uint64_t high = bp_column_get(&columns[BP_COLUMN_ID_HIGH], slot).bits;
    return high << 32 | bp_column_get(&columns[BP_COLUMN_ID_LOW], slot).bits;
}

static inline bp_body bp_columns_get_body(const bp_column *columns, size_t slot)
{
    return (bp_body){
        {columns[BP_COLUMN_X].values[slot].fixed, columns[BP_COLUMN_Y].values[slot].fixed},
        {columns[BP_COLUMN_VX].values[slot].real, columns[BP_COLUMN_VY].values[slot].real},
        bp_column_get(&columns[BP_COLUMN_RADIUS], slot).real,
        bp_column_get(&columns[BP_COLUMN_MASS], slot).real,
        bp_columns_get_id(columns, slot),
        bp_column_get(&columns[BP_COLUMN_TOUCHED], slot).bits,
        bp_column_get(&columns[BP_COLUMN_BOUNCES], slot).bits,
        {bp_column_get(&columns[BP_COLUMN_LAPS_X], slot).bits, bp_column_get(&columns[BP_COLUMN_LAPS_Y], slot).bits}};
}

static inline bp_coloured_body bp_columns_get_coloured_body(const bp_column *columns, size_t slot)
{
    return (bp_coloured_body){bp_columns_get_body(columns, slot), bp_column_get(&columns[BP_COLUMN_COLOUR], slot).bits,
                              bp_column_get(&columns[BP_COLUMN_TYPE], slot).bits};
}

// Stores what the rules may change. A step gives arrays to the fields that its rules will write.
static inline void bp_columns_put_body(const bp_column *columns, size_t slot, const bp_body *body)
{
    for (int axis = 0; axis < 2; axis++) {
        columns[BP_COLUMN_X + axis].values[slot].fixed = body->position[axis];
        columns[BP_COLUMN_VX + axis].values[slot].real = body->velocity[axis];
        if (columns[BP_COLUMN_LAPS_X + axis].mask)
            columns[BP_COLUMN_LAPS_X + axis].values[slot].bits = body->laps[axis];
    }
    if (columns[BP_COLUMN_TOUCHED].mask)
        columns[BP_COLUMN_TOUCHED].values[slot].bits = body->touched;
    if (columns[BP_COLUMN_BOUNCES].mask)
        columns[BP_COLUMN_BOUNCES].values[slot].bits = body->bounces;
}

#endif
