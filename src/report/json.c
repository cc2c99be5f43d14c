// Converts numbers, strings and figures (figures.h) to Jansson values, and prints the finished document.
#include "report/json.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *bp_json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *bp_json_string(const char *text)
{
    if (!text)
        return json_null();
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text); // json_string refuses invalid UTF-8
    if (!ascii)
        return string;
    for (char *byte = ascii; *byte; byte++)
        if ((unsigned char)*byte > 127)
            *byte = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

json_t *bp_json_set(json_t *object, const char *key, json_t *member)
{
    if (json_object_set_new(object, key, member) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *bp_json_append(json_t *array, json_t *member)
{
    if (json_array_append_new(array, member) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *figure_to_json(bp_figure_value value)
{
    bp_figure_kind kind = bp_figures_table[value.id].kind;
    if (kind == BP_KIND_TEXT)
        return bp_json_string(value.text);
    if (kind == BP_KIND_PAIR)
        return json_pack("[oo]", bp_json_number(value.number), bp_json_number(value.second));
    if (!isfinite(value.number))
        return json_null();
    if (kind == BP_KIND_BOOLEAN)
        return json_boolean(value.number != 0);
    return kind == BP_KIND_INTEGER ? json_integer((json_int_t)value.number) : json_real(value.number);
}

json_t *bp_json_add(json_t *object, bp_figure_value value)
{
    return bp_json_set(object, bp_figures_table[value.id].key, figure_to_json(value));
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
