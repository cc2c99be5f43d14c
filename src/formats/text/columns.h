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
    BP_MEANS_CLOCK,         // a time or a step, which may part frames
    BP_MEANING_COUNT,
    BP_MEANS_NOTHING = BP_MEANING_COUNT // a column that is known, and of no use
} bp_meaning;

typedef enum bp_clock_kind { BP_CLOCK_STEP, BP_CLOCK_TIME, BP_CLOCKS } bp_clock_kind;

// Names for a meaning, parted by spaces. A table of these ends with a row that has no names. Every format knows the
// common names, in any case and with any punctuation. It may have a table of its own, spelled exactly, which comes
// before them. Of two columns with one meaning, the name that comes first wins.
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
        size_t rank; // of that name in the tables
    } places[BP_MEANING_COUNT];
    size_t clocks[BP_CLOCKS];           // the numbers of such columns, or 0
    bool by_area;                       // the radius's column holds the disc's area
    char ignored[BP_IGNORED_SIZE];      // the names that were not understood, for the notes
    char unused[BP_COLUMN_NAME_SIZE];   // a column that gets no note, although a world does not keep it either
    bool repeating;                     // some column has the name of an earlier one
    uint16_t originals[BP_MAX_COLUMNS]; // the number of that earlier one, or 0
} bp_columns;

// Adds the next column. `own` may be NULL.
void bp_columns_add(bp_columns *columns, const bp_column_names *own, const char *name);

// Names all the columns, of which there may be more than the BP_MAX_COLUMNS that `names` holds.
void bp_columns_name(bp_columns *columns, const bp_column_names *own, char *const *names, size_t count);

// The same from a list, parted by commas or else by blanks.
void bp_columns_list(bp_columns *columns, const bp_column_names *own, const char *list);

// Adds columns of no meaning, named by their numbers, until there are `count`.
void bp_columns_pad(bp_columns *columns, size_t count);

// Makes a column one of those that were not understood.
void bp_columns_drop(bp_columns *columns, bp_meaning meaning);

// Where the unit starts in a name such as "Pos X (mm)", or else its end.
const char *bp_columns_unit(const char *name);

// Refuses, on the present line, columns that make no ball.
bp_status bp_columns_check(const bp_columns *columns, bp_text *text);

static inline bool bp_columns_have(const bp_columns *columns, bp_meaning meaning)
{
    return columns->places[meaning].number != 0;
}

static inline bool bp_columns_have_positions(const bp_columns *columns)
{
    return bp_columns_have(columns, BP_MEANS_X) && bp_columns_have(columns, BP_MEANS_Y);
}

#endif
