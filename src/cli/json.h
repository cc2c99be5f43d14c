// Results as JSON, on stdout.
#ifndef BP_CLI_JSON_H
#define BP_CLI_JSON_H

#include "ballpit.h"

#include <jansson.h>

// null for a figure that is undefined.
json_t *bp_json_number(double value);

// Prints a value and releases it. Errors: MEMORY, which is what a NULL value means.
bp_status bp_json_print(json_t *value);

#endif
