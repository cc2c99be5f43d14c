// Converts hints to and from the text that a world stores. The text has one line for each hint that is set: a keyword,
// a space, and its values. docs/viewer.md lists them.
#include "scene/hints.h"

#include "engine/checkpoint/checkpoint.h"
#include "options/parse.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const colouring_names[] = {"automatic", "own",         "speed", "mass",     "collision",
                                              "density",   "temperature", "flow",  "vorticity"};

static void name_type(bp_hints *hints, uint32_t type, const char *name)
{
    if (!*name || hints->type_count == BP_MAX_NAMED_TYPES || bp_hints_type_name(hints, type))
        return;
    struct bp_type_name *entry = &hints->types[hints->type_count++];
    entry->type = type;
    (void)snprintf(entry->name, sizeof entry->name, "%s", name);
}

void bp_hints_complete(bp_hints *hints, const bp_group *groups, size_t count, bp_world *world)
{
    hints->has_fixed_counts = true;
    for (size_t index = 0; index < count; index++) {
        name_type(hints, (uint32_t)groups[index].type, groups[index].name);
        hints->has_fixed_counts &= bp_group_given(&groups[index], BP_GROUP_COUNT);
    }
    bp_hints_attach(hints, world);
}

const char *bp_hints_type_name(const bp_hints *hints, uint32_t type)
{
    for (size_t index = 0; index < hints->type_count; index++)
        if (hints->types[index].type == type)
            return hints->types[index].name;
    return NULL;
}

__attribute__((format(printf, 2, 3))) static void append(char text[BP_VIEW_TEXT_SIZE], const char *format, ...)
{
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, BP_VIEW_TEXT_SIZE - length, format, arguments);
    va_end(arguments);
}

// Appends a space and a non-negative number, rounded to ten significant digits. The number is written as an integer and
// an exponent, as in 25e-2, because printf's decimal mark depends on the locale of the program that calls us.
static void append_real(char text[BP_VIEW_TEXT_SIZE], double value)
{
    int exponent = value > 0 ? (int)floor(log10(value)) - 9 : 0;
    double digits = round(value / pow(10, exponent));
    for (; digits > 0 && fmod(digits, 10) == 0; exponent++)
        digits /= 10;
    append(text, " %.0fe%d", digits, exponent);
}

static void append_line(char text[BP_VIEW_TEXT_SIZE], const char *keyword, const double *values, size_t count)
{
    append(text, "%s", keyword);
    for (size_t index = 0; index < count; index++)
        append_real(text, values[index]);
    append(text, "\n");
}

void bp_hints_attach(const bp_hints *hints, bp_world *world)
{
    char text[BP_VIEW_TEXT_SIZE] = "";
    if (hints->background)
        append(text, "background %06" PRIx32 "\n", hints->background);
    if (hints->colouring != BP_COLOURING_AUTOMATIC)
        append(text, "colour %s\n", colouring_names[hints->colouring]);
    if (hints->pace > 0 || hints->pace_factor > 0 || hints->best_effort_pace)
        append_line(text, "pace", (double[]){hints->pace, hints->pace_factor, hints->best_effort_pace}, 3);
    if (hints->trail_id)
        append(text, "trail %" PRIu64 "\n", hints->trail_id);
    for (const bp_relative_region *region = hints->regions; region < hints->regions + hints->region_count; region++)
        append_line(text, "region", (double[]){region->left, region->bottom, region->right, region->top}, 4);
    if (hints->heap_bins)
        append_line(text, "heap", (double[]){(double)hints->heap_bins, hints->heap_height}, 2);
    for (size_t index = 0; index < hints->type_count; index++)
        append(text, "type %" PRIu32 " %s\n", hints->types[index].type, hints->types[index].name);
    bp_checkpoint_set_view_text(world, text);
}

// Terminates the text's first word, and returns what follows it.
static char *split_word(char *text)
{
    char *space = strchr(text, ' ');
    if (!space)
        return text + strlen(text);
    *space = '\0';
    return space + 1;
}

// Returns whether an interval lies between 0 and 1, and is not empty.
static bool is_subinterval(double low, double high)
{
    return low >= 0 && low < high && high <= 1;
}

// Parses one line in place. `keyword` is the whole line on entry, and only its first word after split_word.
static void read_line(bp_hints *hints, char *keyword)
{
    char *rest = split_word(keyword);
    double values[4];
    size_t count = bp_parse_list(rest, " ", values, 4);
    if (strcmp(keyword, "background") == 0) {
        (void)bp_parse_colour(rest, &hints->background);
    } else if (strcmp(keyword, "colour") == 0) {
        for (bp_colouring colouring = 0; colouring <= BP_COLOURING_VORTICITY; colouring++)
            hints->colouring = strcmp(rest, colouring_names[colouring]) == 0 ? colouring : hints->colouring;
    } else if (strcmp(keyword, "pace") == 0 && count == 3 && values[0] >= 0 && values[1] >= 0) {
        hints->pace = values[0];
        hints->pace_factor = values[1];
        hints->best_effort_pace = values[2] != 0;
    } else if (strcmp(keyword, "trail") == 0) {
        (void)bp_parse_count(rest, &hints->trail_id);
    } else if (strcmp(keyword, "region") == 0 && count == 4 && hints->region_count < BP_MAX_REGIONS &&
               is_subinterval(values[0], values[2]) && is_subinterval(values[1], values[3])) {
        hints->regions[hints->region_count++] = (bp_relative_region){values[0], values[1], values[2], values[3]};
    } else if (strcmp(keyword, "heap") == 0 && count == 2 && values[0] >= 1 && values[0] <= BP_MAX_HEAP_BINS &&
               is_subinterval(0, values[1])) {
        hints->heap_bins = (size_t)values[0];
        hints->heap_height = values[1];
    } else if (strcmp(keyword, "type") == 0) {
        const char *name = split_word(rest);
        uint64_t type;
        if (bp_parse_count(rest, &type) && type <= UINT32_MAX)
            name_type(hints, (uint32_t)type, name);
    }
}

bp_hints bp_hints_from_world(const bp_world *world)
{
    bp_hints hints = {0};
    char text[BP_VIEW_TEXT_SIZE];
    (void)snprintf(text, sizeof text, "%s", bp_checkpoint_view_text(world));
    for (char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        read_line(&hints, line);
    }
    return hints;
}
