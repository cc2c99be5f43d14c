// One row of an option table: how a named piece of text becomes a checked field of a struct. The common options, the
// keys of a group of balls and each command's own options are all tables of these rows, ended by a row with no name.
#ifndef BP_OPTIONS_OPTION_H
#define BP_OPTIONS_OPTION_H

#include "ballpit.h"

#include <stdbool.h>

enum { BP_TEXT_SIZE = 1024, BP_LIST_SIZE = 16, BP_MIXTURE_SIZE = 8 };

typedef struct bp_text_list {
    size_t count;
    char items[BP_LIST_SIZE][BP_TEXT_SIZE];
} bp_text_list;

typedef enum bp_spread_kind {
    BP_SPREAD_MIXTURE, // equal shares of `count` values; a single value is a mixture of one
    BP_SPREAD_RANGE,   // anything from values[0] to values[1]
    BP_SPREAD_AREA     // mass only: the radius squared
} bp_spread_kind;

typedef struct bp_spread {
    bp_spread_kind kind;
    size_t count;
    double values[BP_MIXTURE_SIZE]; // ascending
} bp_spread;

// Each type, with the field that it fills.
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
    BP_TYPE_SPREAD,   // bp_spread, as V, MIN:MAX or A+B; the word choices[0], if there is one, means by area
    BP_TYPE_COLOUR,   // uint32_t
    BP_TYPE_TEXT,     // char[BP_TEXT_SIZE]; empty until given
    BP_TYPE_LIST      // bp_text_list: text that may be given again and again
} bp_option_type;

typedef struct bp_option {
    const char *name;     // without dashes
    const char *argument; // its name in the help, such as "N"; NULL for a flag or a choice
    const char *help;     // one phrase, with no full stop; the choices and the default are added to it
    bp_option_type type;
    size_t offset;                        // of the field
    const char *fallback;                 // the default, as it would be typed; NULL leaves the field alone
    double minimum, maximum;              // of every number in the value, both allowed; unchecked if both are 0
    const char *const *choices;           // ends with NULL
    bp_status (*check)(const char *text); // of a TEXT; may be NULL
    char letter;                          // the short form, or 0
    unsigned topic;                       // of a common option: its bp_topic
} bp_option;

// NULL if there is none. Letter case is ignored, and an underscore stands for a hyphen.
const bp_option *bp_option_find(const bp_option *table, const char *name);

// Sets the message for a name that is not in the table, with the nearest that is. `noun` is "option" or "key".
bp_status bp_option_refuse_name(const bp_option *table, const char *noun, const char *name);

// The choices as "a|b|c", or else the option's argument; empty for a flag.
void bp_option_describe_argument(const bp_option *option, char *text, size_t size);

// Checks `text` and stores it in the option's field of `target`. The message of an ARGUMENT error starts with the
// option's name and gives its limits. A flag takes NULL, or yes, no, true, false, on, off, 1 or 0.
bp_status bp_option_parse(const bp_option *option, const char *text, void *target);

// Gives every field that has a fallback its value.
void bp_option_reset(const bp_option *table, void *target);

// Copies the option's field between two structs of one type.
void bp_option_copy(const bp_option *option, void *to, const void *from);

#endif
