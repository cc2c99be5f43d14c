// Parses an option's value according to its type, and composes the error message when the value is bad.
#include "options/option.h"

#include "base/error.h"
#include "base/words.h"
#include "options/nearest.h"
#include "options/parse.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

enum { PHRASE_SIZE = 160 };

static const struct {
    size_t size;
    const char *form;       // completes the message "NAME must be ..."
    const char *separators; // between the numbers, for a type that is a fixed number of reals
} types[] = {
    [BP_TYPE_FLAG] = {sizeof(bool), "yes or no", NULL},
    [BP_TYPE_COUNT] = {sizeof(uint64_t), "a whole number", NULL},
    [BP_TYPE_REAL] = {sizeof(double), "a number", ""},
    [BP_TYPE_DURATION] = {sizeof(double), "a time such as 16ms or 2s, in seconds", NULL},
    [BP_TYPE_PAIR] = {2 * sizeof(double), "two numbers, X,Y, each", ", "},
    [BP_TYPE_SIZE] = {2 * sizeof(double), "a width and a height, WxH, each", "xX"},
    [BP_TYPE_CIRCLE] = {3 * sizeof(double), "a centre and a radius, X,Y,R, each", ", "},
    [BP_TYPE_SHAKE] = {3 * sizeof(double), "two amplitudes and a period, X,Y,PERIOD, each", ", "},
    [BP_TYPE_CORNERS] = {4 * sizeof(double), "two corners, X0,Y0,X1,Y1, each", ", "},
    [BP_TYPE_CHOICE] = {sizeof(int), "one of", NULL},
    [BP_TYPE_SPREAD] = {sizeof(bp_spread), "a number, a range MIN:MAX or a mixture A+B, each", NULL},
    [BP_TYPE_COLOUR] = {sizeof(uint32_t), "a colour such as #ff8800 or orange", NULL},
    [BP_TYPE_TEXT] = {BP_TEXT_SIZE, "1 to 1023 bytes of text", NULL},
    [BP_TYPE_LIST] = {sizeof(bp_text_list), "1 to 1023 bytes of text, given at most 16 times", NULL},
};

// Compares a user's text with a lower-case name. Letter case is ignored, and an underscore matches a hyphen.
static bool same_name(const char *text, const char *name)
{
    for (; *text && *name; text++, name++)
        if ((*text == '_' ? '-' : bp_words_lower(*text)) != *name)
            return false;
    return *text == *name;
}

// Returns the index of `text` in a NULL-terminated list, or -1 if it is not there. A NULL list is empty.
static int find_word(const char *const *words, const char *text)
{
    for (int index = 0; words && words[index]; index++)
        if (same_name(text, words[index]))
            return index;
    return -1;
}

const bp_option *bp_option_find(const bp_option *table, const char *name)
{
    for (; table && table->name; table++)
        if (same_name(name, table->name))
            return table;
    return NULL;
}

bp_status bp_option_refuse_name(const bp_option *table, const char *noun, const char *name)
{
    bp_nearest nearest = {.word = name};
    for (; table->name; table++)
        bp_nearest_consider(&nearest, table->name);
    if (nearest.best)
        return bp_error_set(BP_ERROR_ARGUMENT, "unknown %s '%.80s'; did you mean '%s'?", noun, name, nearest.best);
    return bp_error_set(BP_ERROR_ARGUMENT, "unknown %s '%.80s'", noun, name);
}

void bp_option_describe_argument(const bp_option *option, char *text, size_t size)
{
    (void)snprintf(text, size, "%s", option->argument ? option->argument : "");
    for (size_t index = 0; !option->argument && option->choices && option->choices[index]; index++) {
        size_t used = strlen(text);
        (void)snprintf(text + used, size - used, "%s%s", index ? "|" : "", option->choices[index]);
    }
}

static bool has_limits(const bp_option *option)
{
    return option->minimum != 0 || option->maximum != 0;
}

static bool within_limits(const bp_option *option, const double *values, size_t count)
{
    for (size_t index = 0; index < count && has_limits(option); index++)
        if (values[index] < option->minimum || values[index] > option->maximum)
            return false;
    return true;
}

// Parses a spread (a distribution of radii or masses), and returns false if it is invalid. A mixture's values are
// sorted, a range that descends is refused, and a spread whose values are all equal becomes a single value.
static bool read_spread(const bp_option *option, const char *text, bp_spread *spread)
{
    *spread = (bp_spread){.kind = BP_SPREAD_AREA};
    if (find_word(option->choices, text) == 0)
        return true;
    double *values = spread->values;
    spread->kind = strchr(text, ':') ? BP_SPREAD_RANGE : BP_SPREAD_MIXTURE;
    spread->count = spread->kind == BP_SPREAD_RANGE ? bp_parse_list(text, ":", values, 2)
                                                    : bp_parse_list(text, "+", values, BP_MIXTURE_SIZE);
    for (size_t sorted = 1; sorted < spread->count; sorted++) {
        for (size_t index = sorted; index > 0 && values[index] < values[index - 1]; index--) {
            if (spread->kind == BP_SPREAD_RANGE)
                return false;
            double larger = values[index - 1];
            values[index - 1] = values[index];
            values[index] = larger;
        }
    }
    if (spread->count > 1 && values[0] == values[spread->count - 1])
        *spread = (bp_spread){.kind = BP_SPREAD_MIXTURE, .count = 1, .values = {values[0]}};
    return spread->count > 0 && within_limits(option, values, spread->count);
}

typedef union option_value {
    bool flag;
    uint64_t count;
    double reals[4];
    int choice;
    bp_spread spread;
    uint32_t colour;
    char text[BP_TEXT_SIZE];
} option_value;

// Parses a value into a union that the caller has zeroed. Returns false if it is malformed or outside the limits.
static bool read_value(const bp_option *option, const char *text, option_value *value)
{
    // The words that mean yes are at the odd indices.
    static const char *const no_and_yes[] = {"no", "yes", "false", "true", "off", "on", "0", "1", NULL};
    size_t reals = types[option->type].size / sizeof(double);
    switch (option->type) {
    case BP_TYPE_FLAG:
        value->flag = find_word(no_and_yes, text) % 2 == 1;
        return find_word(no_and_yes, text) >= 0;
    case BP_TYPE_COUNT:
        return find_word(option->choices, text) == 0 ||
               (bp_parse_count(text, &value->count) && within_limits(option, &(double){(double)value->count}, 1));
    case BP_TYPE_DURATION:
        return bp_parse_duration(text, value->reals) && within_limits(option, value->reals, 1);
    case BP_TYPE_CHOICE:
        value->choice = find_word(option->choices, text);
        return value->choice >= 0;
    case BP_TYPE_SPREAD:
        return read_spread(option, text, &value->spread);
    case BP_TYPE_COLOUR:
        return bp_parse_colour(text, &value->colour);
    case BP_TYPE_TEXT:
    case BP_TYPE_LIST:
        return *text && snprintf(value->text, BP_TEXT_SIZE, "%s", text) < BP_TEXT_SIZE;
    default: // a fixed number of reals
        return bp_parse_list(text, types[option->type].separators, value->reals, reals) == reals &&
               within_limits(option, value->reals, reals);
    }
}

static bp_status refuse_value(const bp_option *option, const char *text)
{
    char limits[PHRASE_SIZE] = "";
    char word[PHRASE_SIZE] = "";
    char advice[PHRASE_SIZE] = "";
    if (option->type == BP_TYPE_CHOICE) {
        limits[0] = ' ';
        bp_option_describe_argument(&(bp_option){.choices = option->choices}, limits + 1, sizeof limits - 1);
    } else if (has_limits(option)) {
        (void)snprintf(limits, sizeof limits, " from %.12g to %.12g", option->minimum, option->maximum);
    } else if (option->type == BP_TYPE_COUNT) {
        (void)snprintf(limits, sizeof limits, " from 0 to 2^64 - 1");
    }
    if (option->choices && option->type != BP_TYPE_CHOICE)
        (void)snprintf(word, sizeof word, "'%s' or ", option->choices[0]);

    bp_nearest nearest = {.word = text};
    for (size_t index = 0; option->choices && option->choices[index]; index++)
        bp_nearest_consider(&nearest, option->choices[index]);
    if (nearest.best)
        (void)snprintf(advice, sizeof advice, "; did you mean '%s'?", nearest.best);
    else if (strchr(text, ',') && (option->type == BP_TYPE_REAL || option->type == BP_TYPE_SPREAD))
        (void)snprintf(advice, sizeof advice, " (the decimal mark is a point)");
    return bp_error_set(BP_ERROR_ARGUMENT, "%s must be %s%s%s, not '%.80s'%s", option->name, word,
                        types[option->type].form, limits, text, advice);
}

bp_status bp_option_parse(const bp_option *option, const char *text, void *target)
{
    if (!text)
        text = option->type == BP_TYPE_FLAG ? "yes" : "";
    option_value value;
    memset(&value, 0, sizeof value);
    if (!read_value(option, text, &value))
        return refuse_value(option, text);
    if (option->check && option->check(text) != BP_OK)
        return BP_ERROR_ARGUMENT;
    void *member = (char *)target + option->offset;
    if (option->type != BP_TYPE_LIST) {
        memcpy(member, &value, types[option->type].size);
        return BP_OK;
    }
    bp_text_list *list = member;
    if (list->count == BP_TEXT_LIST_SIZE)
        return bp_error_set(BP_ERROR_ARGUMENT, "%s may be given at most %d times", option->name, BP_TEXT_LIST_SIZE);
    memcpy(list->items[list->count++], value.text, BP_TEXT_SIZE);
    return BP_OK;
}

void bp_option_reset(const bp_option *table, void *target)
{
    for (; table && table->name; table++) {
        bp_status status = table->default_text ? bp_option_parse(table, table->default_text, target) : BP_OK;
        assert(status == BP_OK);
        (void)status;
    }
}

void bp_option_copy(const bp_option *option, void *to, const void *from)
{
    memcpy((char *)to + option->offset, (const char *)from + option->offset, types[option->type].size);
}
