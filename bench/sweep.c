#include "bench/sweep.h"

#include "base/error.h"
#include "options/nearest.h"
#include "options/parse.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static char *trim(char *text)
{
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length > 0 && strchr(" \t", text[length - 1]); length--)
        text[length - 1] = '\0';
    return text;
}

static bool can_sweep(const bp_option *option)
{
    return option->topic & (BP_TOPIC_WORLD | BP_TOPIC_STEPS);
}

static bp_status choose_option(bp_sweep *sweep, const char *name)
{
    sweep->option = bp_option_find(bp_options_table, name);
    sweep->name = sweep->option ? sweep->option->name : "scene";
    if (sweep->option ? can_sweep(sweep->option) : strcasecmp(name, "scene") == 0)
        return BP_OK;

    bp_nearest nearest = {.word = name};
    bp_nearest_offer(&nearest, "scene");
    for (const bp_option *option = bp_options_table; option->name; option++)
        if (can_sweep(option))
            bp_nearest_offer(&nearest, option->name);
    if (nearest.best && !sweep->option)
        return bp_error_set(BP_ERROR_ARGUMENT, "there is no option '%s'; did you mean '%s'?", name, nearest.best);
    return bp_error_set(BP_ERROR_ARGUMENT, "'%s' is not an option that can be swept", name);
}

static bp_status split_values(bp_sweep *sweep, char *list)
{
    char separator = sweep->option && sweep->option->type == BP_TYPE_PAIR ? '/' : ',';
    bp_options scratch = bp_options_default();
    for (char *next = list; next;) {
        char *value = next;
        next = strchr(value, separator);
        if (next)
            *next++ = '\0';
        value = trim(value);
        if (!*value)
            return bp_error_set(BP_ERROR_ARGUMENT, "value %zu is empty", sweep->count + 1);
        if (sweep->count == BP_MAX_SWEEP_VALUES)
            return bp_error_set(BP_ERROR_ARGUMENT, "a sweep takes at most %d values", BP_MAX_SWEEP_VALUES);
        if (sweep->option && bp_option_parse(sweep->option, value, &scratch) != BP_OK)
            return bp_error_set(BP_ERROR_ARGUMENT, "%s%s", bp_error_message(),
                                separator == '/' ? " (part pairs with slashes, as in 0,0/0,-1)" : "");
        sweep->values[sweep->count++] = value;
    }
    return BP_OK;
}

bp_status bp_sweep_parse(bp_sweep *sweep, const char *text)
{
    sweep->count = 0;
    snprintf(sweep->text, sizeof sweep->text, "%s", text);
    char *list = strchr(sweep->text, '=');
    if (!list)
        return bp_error_set(BP_ERROR_ARGUMENT, "--sweep %s: write OPTION=A,B,... as in balls=1k,10k", text);
    *list++ = '\0';
    const char *name = trim(sweep->text);
    if (choose_option(sweep, name + strspn(name, "-")) != BP_OK || split_values(sweep, list) != BP_OK)
        return bp_error_set(BP_ERROR_ARGUMENT, "--sweep %s: %s", name, bp_error_message());
    return BP_OK;
}

double bp_sweep_number(const bp_sweep *sweep, size_t index)
{
    uint64_t count;
    double real;
    if (bp_parse_count(sweep->values[index], &count))
        return (double)count;
    return bp_parse_real(sweep->values[index], &real) ? real : NAN;
}
