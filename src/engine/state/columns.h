// The layout of stored balls, as a structure of arrays. Each attribute of a ball is a column of 32-bit words, and a
// ball's index in the columns is its slot. This header also compiles as OpenCL C.
//
// A uniform column holds one word, which is the value of every ball. Once the balls differ in it, it becomes a varying
// column, with a word for each slot. Positions and velocities are always varying.
#ifndef BP_ENGINE_STATE_COLUMNS_H
#define BP_ENGINE_STATE_COLUMNS_H

#include "engine/state/body.h"

// The value for slot s is values[s & mask]. The mask is 0 for a uniform column, and all ones for a varying one.
typedef struct bp_column {
    BP_GLOBAL bp_word *values;
    size_t mask;
} bp_column;

// Each Y column must follow its X column, since code adds an axis to the X column's id. Positions use the `fixed`
// member of bp_word; velocities, radius and mass use `real`; the other columns use `bits`.
typedef enum bp_column_id {
    BP_COLUMN_X, // in position units from the box's lower left corner, and not always wrapped: see box.h
    BP_COLUMN_Y,
    BP_COLUMN_VX,
    BP_COLUMN_VY,
    BP_COLUMN_RADIUS,
    BP_COLUMN_MASS,
    BP_COLUMN_ID_LOW,
    BP_COLUMN_ID_HIGH,
    BP_COLUMN_COLOUR,
    BP_COLUMN_TYPE,
    BP_COLUMN_TOUCHED, // the contact history: see bp_touch_word
    BP_COLUMN_BOUNCES, // the number of bounces off walls, counted while a lifespan is set
    // The periodic image counts: how many periods have been subtracted from the position, modulo 2^32. Code that wraps
    // a stored position must add to them. Unless the world keeps unwrapped positions, they are a uniform 0.
    BP_COLUMN_IMAGE_X,
    BP_COLUMN_IMAGE_Y,
    BP_COLUMN_COUNT
} bp_column_id;

static inline bp_word bp_column_get(const bp_column *column, size_t slot)
{
    return column->values[slot & column->mask];
}

// In this function and those below, `columns` is an array indexed by bp_column_id.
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
        {bp_column_get(&columns[BP_COLUMN_IMAGE_X], slot).bits, bp_column_get(&columns[BP_COLUMN_IMAGE_Y], slot).bits}};
}

static inline bp_coloured_body bp_columns_get_coloured_body(const bp_column *columns, size_t slot)
{
    return (bp_coloured_body){bp_columns_get_body(columns, slot), bp_column_get(&columns[BP_COLUMN_COLOUR], slot).bits,
                              bp_column_get(&columns[BP_COLUMN_TYPE], slot).bits};
}

// Stores the members of a body that a substep may change. Uniform columns are skipped. If a step needs to write a
// column, step.c makes it varying before the step starts.
static inline void bp_columns_put_body(const bp_column *columns, size_t slot, const bp_body *body)
{
    for (int axis = 0; axis < 2; axis++) {
        columns[BP_COLUMN_X + axis].values[slot].fixed = body->position[axis];
        columns[BP_COLUMN_VX + axis].values[slot].real = body->velocity[axis];
        if (columns[BP_COLUMN_IMAGE_X + axis].mask)
            columns[BP_COLUMN_IMAGE_X + axis].values[slot].bits = body->image[axis];
    }
    if (columns[BP_COLUMN_TOUCHED].mask)
        columns[BP_COLUMN_TOUCHED].values[slot].bits = body->touched;
    if (columns[BP_COLUMN_BOUNCES].mask)
        columns[BP_COLUMN_BOUNCES].values[slot].bits = body->bounces;
}

#endif
