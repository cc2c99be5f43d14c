// Builds the table of figures (the named quantities that commands report) from figure_list.h, and formats their values
// for people to read.
#include "report/figures.h"

#include "report/scale.h"

#include <inttypes.h>
#include <math.h>

#define ROW(id, key, label, unit, kind, digits) [id] = {key, label, unit, kind, digits},
const bp_figure bp_figures_table[BP_FIGURE_COUNT] = {BP_FIGURE_LIST(ROW)};

bp_figure_set bp_figures_all_nan(void)
{
    bp_figure_set figures;
    for (size_t id = 0; id < BP_FIGURE_COUNT; id++)
        figures.values[id] = NAN;
    return figures;
}

double bp_figures_ratio(double numerator, double denominator)
{
    double ratio = denominator != 0 ? numerator / denominator : NAN;
    return isfinite(ratio) ? ratio : NAN;
}

static void format_with_commas(char text[BP_NUMBER_SIZE], double number)
{
    char digits[32];
    int count = snprintf(digits, sizeof digits, "%.0f", fmin(fabs(number), 1e20));
    if (number < 0)
        *text++ = '-';
    for (int index = 0; index < count; index++) {
        if (index > 0 && (count - index) % 3 == 0)
            *text++ = ',';
        *text++ = digits[index];
    }
    *text = '\0';
}

// Formats a number to `digits` significant digits. Trailing zeros are kept, so that the numbers in a column line up.
static void format_to_digits(char text[BP_NUMBER_SIZE], double number, int digits)
{
    if (fabs(number) < 1e-4 || fabs(number) >= 1e12) {
        snprintf(text, BP_NUMBER_SIZE, "%.*g", digits, number);
        return;
    }
    // The factor adds half a unit in the last place, so that the decimals suit the rounded number: to three digits,
    // 9.999 becomes 10.0 and not 10.00.
    int decimals = digits - 1 - (int)floor(log10(fabs(number) * (1 + 0.5 / pow(10, digits))));
    if (decimals > 0)
        snprintf(text, BP_NUMBER_SIZE, "%.*f", decimals, number);
    else
        format_with_commas(text, number);
}

void bp_figures_format(char text[BP_NUMBER_SIZE], bp_figure_id id, double number)
{
    bp_figure_kind kind = bp_figures_table[id].kind;
    if (!isfinite(number))
        snprintf(text, BP_NUMBER_SIZE, "-");
    else if (kind == BP_KIND_BOOLEAN)
        snprintf(text, BP_NUMBER_SIZE, "%s", number != 0 ? "yes" : "NO");
    else if (kind == BP_KIND_INTEGER)
        format_with_commas(text, number);
    else if (kind == BP_KIND_REAL)
        format_to_digits(text, number, bp_figures_table[id].digits);
    else if (kind == BP_KIND_RATE)
        bp_scale_format(text, BP_NUMBER_SIZE, number, 3);
    else if (kind == BP_KIND_PERCENT)
        snprintf(text, BP_NUMBER_SIZE, "%.1f%%", 100 * number);
    else if (kind == BP_KIND_CHANGE)
        snprintf(text, BP_NUMBER_SIZE, "%+.1f%%", 100 * number);
    else if (kind == BP_KIND_DRIFT && number != 0)
        snprintf(text, BP_NUMBER_SIZE, fabs(number) < 1e-3 ? "%+.1e" : "%+.3g", number);
    else
        snprintf(text, BP_NUMBER_SIZE, "%.7g", number);
}

void bp_figures_format_hash(char text[BP_HASH_SIZE], uint64_t hash)
{
    snprintf(text, BP_HASH_SIZE, "%016" PRIx64, hash);
}

void bp_figures_add_heading(bp_table *table, bp_figure_id id)
{
    const bp_figure *figure = &bp_figures_table[id];
    bp_table_add_formatted(table, "%s%s%s", figure->label, *figure->unit ? ", " : "", figure->unit);
}

void bp_figures_add_cell(bp_table *table, bp_figure_id id, double number)
{
    char text[BP_NUMBER_SIZE];
    bp_figures_format(text, id, number);
    bp_table_add(table, text);
}
