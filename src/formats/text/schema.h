// Every text format is a table with one record for each ball. A schema is made from the names of the table's columns,
// and says which column has each role: x, radius, id and so on. Columns are numbered from 1, and 0 means none.
#ifndef BP_FORMATS_TEXT_SCHEMA_H
#define BP_FORMATS_TEXT_SCHEMA_H

#include "formats/text/istream.h"

enum { BP_MAX_COLUMNS = 1024, BP_COLUMN_NAME_SIZE = 32, BP_NAME_LIST_SIZE = 128 };

// The components of a vector or a colour are consecutive. The roles before BP_ROLE_ID hold real numbers.
typedef enum bp_role {
    BP_ROLE_X,
    BP_ROLE_Y,
    BP_ROLE_Z,
    BP_ROLE_SCALED_X, // a fraction of the box's side
    BP_ROLE_SCALED_Y,
    BP_ROLE_VX,
    BP_ROLE_VY,
    BP_ROLE_VZ,
    BP_ROLE_MOMENTUM_X,
    BP_ROLE_MOMENTUM_Y,
    BP_ROLE_MOMENTUM_Z,
    BP_ROLE_RADIUS,
    BP_ROLE_DIAMETER,
    BP_ROLE_MASS,
    BP_ROLE_DENSITY, // of a sphere
    BP_ROLE_RED,
    BP_ROLE_GREEN,
    BP_ROLE_BLUE,
    BP_ROLE_FRAME,
    BP_ROLE_ID,
    BP_ROLE_TYPE,
    BP_ROLE_SPECIES,       // a chemical symbol, or another name
    BP_ROLE_COLOUR,        // #rrggbb or a name
    BP_ROLE_COLOUR_NUMBER, // 0xRRGGBB in decimal
    BP_ROLE_CLOCK,         // a time or a step, which may divide a CSV file into frames
    BP_ROLE_COUNT,
    BP_ROLE_NONE = BP_ROLE_COUNT // for a column that is recognised and skipped
} bp_role;

typedef enum bp_clock_kind { BP_CLOCK_STEP, BP_CLOCK_TIME, BP_CLOCK_KINDS } bp_clock_kind;

// The names for one role, separated by spaces. A table of aliases ends with a zeroed entry. All formats share a common
// table, which ignores case and punctuation. A format may also pass a table as `format_aliases`, which is matched
// exactly and takes precedence. If two columns have the same role, the one whose name is listed first is used.
typedef struct bp_role_aliases {
    const char *names;
    bp_role role;
} bp_role_aliases;

typedef struct bp_schema_column {
    size_t number;
    char name[BP_COLUMN_NAME_SIZE]; // as the file spells it
    size_t precedence;              // of that name in the tables of aliases; the lowest wins
} bp_schema_column;

// A zeroed schema has no columns.
typedef struct bp_schema {
    size_t count;                            // of all columns, which may exceed BP_MAX_COLUMNS
    bp_schema_column columns[BP_ROLE_COUNT]; // by role
    size_t clock_columns[BP_CLOCK_KINDS];    // the numbers of the columns for the step and the time
    bool radius_is_area;                     // the column for BP_ROLE_RADIUS holds the disc's area
    char ignored[BP_NAME_LIST_SIZE];         // the names of unused columns, for a note to the user
    char surplus[BP_COLUMN_NAME_SIZE];       // the name of one further column that saving a world would lose
    bool has_duplicates;                     // some column has the same name as an earlier one
    uint16_t duplicate_of[BP_MAX_COLUMNS];   // entry n - 1 is the number of the column that column n repeats, or 0
} bp_schema;

// Appends a column. `format_aliases` may be NULL, here and below.
void bp_schema_add(bp_schema *schema, const bp_role_aliases *format_aliases, const char *name);

// Replaces all the columns. Only the first BP_MAX_COLUMNS names are read, so `count` may exceed the array's size.
void bp_schema_set(bp_schema *schema, const bp_role_aliases *format_aliases, char *const *names, size_t count);

// Replaces all the columns by those of a list, which is split at commas, or at blanks if it has none.
void bp_schema_parse(bp_schema *schema, const bp_role_aliases *format_aliases, const char *list);

// Appends ignored columns, named by their numbers, until there are `count`.
void bp_schema_pad(bp_schema *schema, size_t count);

// Takes a role away from its column, which is then ignored.
void bp_schema_drop(bp_schema *schema, bp_role role);

// Returns where the unit starts in a name such as "Pos X (mm)", or the end of a name that has none.
const char *bp_schema_unit(const char *name);

// Fails, at the given line of the stream, if the columns are too many, lack positions, or have only one of a vector's x
// and y components.
bp_status bp_schema_check(const bp_schema *schema, bp_istream *stream, uint64_t line);

static inline bool bp_schema_has(const bp_schema *schema, bp_role role)
{
    return schema->columns[role].number != 0;
}

static inline bool bp_schema_has_positions(const bp_schema *schema)
{
    return bp_schema_has(schema, BP_ROLE_X) && bp_schema_has(schema, BP_ROLE_Y);
}

#endif
