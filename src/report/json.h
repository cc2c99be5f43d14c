// Results as JSON. Jansson takes a NULL container or value as one more failure, so running out of memory need be looked
// for only once, when the whole is printed.
#ifndef BP_REPORT_JSON_H
#define BP_REPORT_JSON_H

#include "report/figures.h"

#include <jansson.h>

// null for a number that is undefined.
json_t *bp_json_number(double value);

// A string, even of a file name that is not UTF-8. NULL gives null.
json_t *bp_json_string(const char *text);

// Gives an object one more member, which it takes over, and returns the object; or releases both and returns NULL.
json_t *bp_json_set(json_t *object, const char *key, json_t *member);

// The same for a figure, under its key, and for the end of an array.
json_t *bp_json_add(json_t *object, bp_value value);
json_t *bp_json_append(json_t *array, json_t *member);

// Prints a value on stdout and releases it. Errors: MEMORY, which is what a NULL value means.
bp_status bp_json_print(json_t *value);

#endif
