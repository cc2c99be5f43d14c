// How balls are stored: one array of 32-bit words for each field.
#ifndef BP_ENGINE_STATE_COLUMNS_H
#define BP_ENGINE_STATE_COLUMNS_H

#include "base/portable.h"

#include <stddef.h>

// A field of every ball: slot s has values[s & mask]. The mask is 0 while all balls share one value, and never is for
// positions and velocities.
typedef struct bp_column {
    bp_word *values;
    size_t mask;
} bp_column;

typedef enum bp_field {
    BP_FIELD_X, // fixed: units from the box's corner; in a periodic box it may be up to one period outside
    BP_FIELD_Y,
    BP_FIELD_VX, // real, as are the next three
    BP_FIELD_VY,
    BP_FIELD_RADIUS,
    BP_FIELD_MASS,
    BP_FIELD_ID_LOW, // bits, as are the rest
    BP_FIELD_ID_HIGH,
    BP_FIELD_COLOUR,
    BP_FIELD_TYPE,
    BP_FIELD_TOUCHED, // see rules/touch.h
    BP_FIELD_BOUNCES,
    BP_FIELD_COUNT
} bp_field;

static inline bp_word bp_column_get(const bp_column *column, size_t slot)
{
    return column->values[slot & column->mask];
}

#endif
