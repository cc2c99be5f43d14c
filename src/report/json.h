// Builds JSON output with the Jansson library. A function that runs out of memory returns NULL, and a function that is
// given a NULL container or member fails in the same way. A caller can therefore build a whole document unchecked, and
// leave the one check to bp_json_print.
#ifndef BP_REPORT_JSON_H
#define BP_REPORT_JSON_H

#include "report/figures.h"

#include <jansson.h>

// Returns a JSON number, or JSON's null if the value is not finite.
json_t *bp_json_number(double value);

// Returns a JSON string, or JSON's null if `text` is NULL. If the text is not valid UTF-8, as may happen with a file
// name, each byte outside ASCII becomes a question mark.
json_t *bp_json_string(const char *text);

// These add a member to an object or to the end of an array, and take ownership of the member. They return the
// container. On failure they release both the container and the member, and return NULL.
json_t *bp_json_set(json_t *object, const char *key, json_t *member);
json_t *bp_json_append(json_t *array, json_t *member);

// Adds the value of a figure (a named quantity: see figures.h) to an object, under the figure's key. The result is that
// of bp_json_set.
json_t *bp_json_add(json_t *object, bp_figure_value value);

// Prints a document on stdout and releases it. Errors: MEMORY, if `value` is NULL.
bp_status bp_json_print(json_t *value);

#endif
