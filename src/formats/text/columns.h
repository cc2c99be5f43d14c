// Every text format is a table with a row for each ball. This says which of a file's columns means what.
#ifndef BP_FORMATS_TEXT_COLUMNS_H
#define BP_FORMATS_TEXT_COLUMNS_H

#include "formats/text/text.h"

enum { BP_MAX_COLUMNS = 1024, BP_COLUMN_NAME_SIZE = 32, BP_IGNORED_SIZE = 128 };

// A y follows its x.
typedef enum bp_meaning {
    BP_MEANS_X,
    BP_MEANS_Y,
    BP_MEANS_Z,
    BP_MEANS_SCALED_X, // a share of the box
    BP_MEANS_SCALED_Y,
    BP_MEANS_VX,
    BP_MEANS_VY,
    BP_MEANS_VZ,
    BP_MEANS_MOMENTUM_X,
    BP_MEANS_MOMENTUM_Y,
    BP_MEANS_MOMENTUM_Z,
    BP_MEANS_RADIUS,
    BP_MEANS_DIAMETER,
    BP_MEANS_MASS,
    BP_MEANS_DENSITY, // of a sphere
    BP_MEANS_RED,
    BP_MEANS_GREEN,
    BP_MEANS_BLUE,
    BP_MEANS_FRAME,
    BP_MEANS_ID, // this and the rest are not plain reals
    BP_MEANS_TYPE,
    BP_MEANS_SPECIES,
    BP_MEANS_COLOUR,        // #rrggbb or a name
    BP_MEANS_COLOUR_NUMBER, // 0xRRGGBB in decimal
    BP_MEANING_COUNT,
    BP_MEANS_NOTHING = BP_MEANING_COUNT // a column that is known, and of no use
} bp_meaning;

// A format's names for a meaning: lower case, parted by spaces. A table of these ends with a row that has no names. Of
// two columns with one meaning, the name that comes first wins.
typedef struct bp_column_names {
    const char *names;
    bp_meaning meaning;
} bp_column_names;

// Zeroed, it has no columns.
typedef struct bp_columns {
    size_t count;
    struct bp_place {
        size_t number; // from 1; 0 when the file has no such column
        char name[BP_COLUMN_NAME_SIZE];
        const char *known_as; // within the table's names
    } places[BP_MEANING_COUNT];
    char ignored[BP_IGNORED_SIZE]; // the names that were not understood, for the notes
    size_t twins[2];               // two columns of one name, if there are any
} bp_columns;

// Adds the next column, which the file calls `name` and the table may know as `key`. Returns its meaning.
bp_meaning bp_columns_add(bp_columns *columns, const bp_column_names *table, const char *key, const char *name);

// Refuses, on the present line, columns that make no ball or leave a doubt.
bp_status bp_columns_check(const bp_columns *columns, bp_text *text);

static inline bool bp_columns_have(const bp_columns *columns, bp_meaning meaning)
{
    return columns->places[meaning].number != 0;
}

#endif
