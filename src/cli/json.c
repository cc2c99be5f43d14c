#include "cli/json.h"

#include "base/error.h"

#include <math.h>

json_t *bp_json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

bp_status bp_json_print(json_t *value)
{
    if (!value)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while writing JSON");
    (void)json_dumpf(value, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(value);
    return BP_OK;
}
