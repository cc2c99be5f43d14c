// Table-driven parsing of options. A bp_option is one row of a table: it gives an option's name, type, limits, default
// and help, and the member of a struct in which its value is stored. A table ends with a row whose name is NULL. There
// are such tables for the common options (options.h), for the keys of a scene file's sections, and for the options that
// only one command has.
#ifndef BP_OPTIONS_OPTION_H
#define BP_OPTIONS_OPTION_H

#include "ballpit.h"

#include <stdbool.h>

enum { BP_TEXT_SIZE = 1024, BP_TEXT_LIST_SIZE = 16, BP_MIXTURE_SIZE = 8 };

typedef struct bp_text_list {
    size_t count;
    char items[BP_TEXT_LIST_SIZE][BP_TEXT_SIZE];
} bp_text_list;

typedef enum bp_spread_kind {
    BP_SPREAD_MIXTURE, // `count` values in equal proportions; a single value has a count of 1
    BP_SPREAD_RANGE,   // any value from values[0] to values[1]
    BP_SPREAD_AREA     // for masses only: each is the ball's radius squared
} bp_spread_kind;

// The distribution of the radii or masses of some balls.
typedef struct bp_spread {
    bp_spread_kind kind;
    size_t count;
    double values[BP_MIXTURE_SIZE]; // ascending
} bp_spread;

// The types of value, each with the C type of the member that stores it.
typedef enum bp_option_type {
    BP_TYPE_FLAG,     // bool
    BP_TYPE_COUNT,    // uint64_t; the word choices[0], if there is one, stands for 0
    BP_TYPE_REAL,     // double
    BP_TYPE_DURATION, // double, in seconds
    BP_TYPE_PAIR,     // double[2], as X,Y
    BP_TYPE_SIZE,     // double[2], as WxH
    BP_TYPE_CIRCLE,   // double[3], as X,Y,R
    BP_TYPE_SHAKE,    // double[3], as X,Y,PERIOD
    BP_TYPE_CORNERS,  // double[4], as X0,Y0,X1,Y1
    BP_TYPE_CHOICE,   // int or an enum: the index into choices
    BP_TYPE_SPREAD,   // bp_spread, as V, MIN:MAX or A+B; the word choices[0], if there is one, means BP_SPREAD_AREA
    BP_TYPE_COLOUR,   // uint32_t
    BP_TYPE_TEXT,     // char[BP_TEXT_SIZE]; empty until given
    BP_TYPE_LIST      // bp_text_list: text that may be given several times
} bp_option_type;

typedef struct bp_option {
    const char *name;     // without dashes
    const char *argument; // the value's name in the help, such as "N"; NULL for a flag or a choice
    const char *help;     // one phrase, with no full stop; the choices and the default are added to it
    bp_option_type type;
    size_t offset;                        // of the member that stores the value
    const char *default_text;             // the default, as a user would write it; NULL if there is none
    double minimum, maximum;              // inclusive limits on every number in the value; none if both are 0
    const char *const *choices;           // ends with NULL
    bp_status (*check)(const char *text); // a further check, which sets its own error message; or NULL
    char letter;                          // the one-letter form, or 0
    unsigned topic;                       // for a common option, its category (bp_topic in options.h)
} bp_option;

// Returns the row with this name, or NULL. Letter case is ignored, and an underscore matches a hyphen.
const bp_option *bp_option_find(const bp_option *table, const char *name);

// Returns the ARGUMENT error for an unknown name, and suggests the nearest in the table. `noun` is "option" or "key".
bp_status bp_option_refuse_name(const bp_option *table, const char *noun, const char *name);

// Writes how the help shows the option's value: its argument, or else its choices as "a|b|c", or nothing for a flag.
void bp_option_describe_argument(const bp_option *option, char *text, size_t size);

// Parses `text`, and stores the value in the option's member of the struct `target`. A flag accepts NULL (meaning yes),
// yes, no, true, false, on, off, 1 or 0. Errors: ARGUMENT, with the option's name and limits.
bp_status bp_option_parse(const bp_option *option, const char *text, void *target);

// Stores the default of every option in the table that has one.
void bp_option_reset(const bp_option *table, void *target);

// Copies the option's member from one struct to another of the same type.
void bp_option_copy(const bp_option *option, void *to, const void *from);

#endif
