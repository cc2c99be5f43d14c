#include "report/scale.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double SLACK = 1e-9;    // of a step: a value this near a tick is on it
static const double LARGEST = 1e200; // leaves room to round outwards

bp_scale bp_scale_begin(bool logarithmic, double start, double end)
{
    return (bp_scale){.logarithmic = logarithmic, .low = INFINITY, .high = -INFINITY, .start = start, .end = end};
}

bool bp_scale_can_show(const bp_scale *scale, double value)
{
    return fabs(value) <= LARGEST && (!scale->logarithmic || value >= 1 / LARGEST);
}

void bp_scale_include(bp_scale *scale, double value)
{
    if (!bp_scale_can_show(scale, value))
        return;
    scale->low = fmin(scale->low, value);
    scale->high = fmax(scale->high, value);
}

// The least of 1, 2 and 5 times a power of ten that cuts a span into at most six steps.
static double round_step(double span)
{
    double power = pow(10, floor(log10(span / 6))), needed = span / 6 / power - SLACK;
    return power * (needed <= 1 ? 1 : needed <= 2 ? 2 : needed <= 5 ? 5 : 10);
}

// Round values are numbered, so that ticks are a run of whole numbers on either kind of axis. A step of 0 stands for
// the ladder 1, 2, 5, 10, 20; any other is in values, or on a logarithmic axis in decades.
static double round_value(const bp_scale *scale, double step, double number)
{
    if (step > 0)
        return scale->logarithmic ? pow(10, number * step) : number * step;
    double decade = floor(number / 3), rung = number - 3 * decade;
    return pow(10, decade) * (rung * rung + 1);
}

// The number of the round value at or below `value`, or with `upward`, at or above it.
static double round_number(const bp_scale *scale, double step, double value, bool upward)
{
    double number = step > 0 ? (scale->logarithmic ? log10(value) : value) / step : 3 * log10(value);
    double nearest = round(number), excess = step > 0 ? number - nearest : value / round_value(scale, 0, nearest) - 1;
    return upward ? nearest + (excess > SLACK) : nearest - (excess < -SLACK);
}

void bp_scale_finish(bp_scale *scale, bool rounded)
{
    if (scale->low > scale->high)
        scale->low = scale->high = 1;
    double size = fmax(fabs(scale->low), fabs(scale->high));
    if (scale->logarithmic && scale->high < 3 * scale->low) {
        scale->low /= 1.6;
        scale->high *= 1.6;
    } else if (scale->high - scale->low <= 1e-4 * size || size < 1 / LARGEST) {
        scale->low -= size < 1 / LARGEST ? 1 : size / 10;
        scale->high += size < 1 / LARGEST ? 1 : size / 10;
    }

    double decades = scale->logarithmic ? log10(scale->high) - log10(scale->low) : 0;
    double step = !scale->logarithmic ? round_step(scale->high - scale->low) : decades < 2.5 ? 0 : ceil(decades / 7);
    double first = round_number(scale, step, scale->low, !rounded);
    double last = round_number(scale, step, scale->high, rounded);
    for (size_t tick = 0; tick < BP_SCALE_MAX_TICKS && first + (double)tick <= last; tick++)
        scale->ticks[scale->tick_count++] = round_value(scale, step, first + (double)tick);
    if (rounded) {
        scale->low = round_value(scale, step, first);
        scale->high = round_value(scale, step, last);
    }
}

double bp_scale_place(const bp_scale *scale, double value)
{
    value = fmin(fmax(value, scale->low), scale->high);
    double share = scale->logarithmic ? (log(value) - log(scale->low)) / (log(scale->high) - log(scale->low))
                                      : (value - scale->low) / (scale->high - scale->low);
    return scale->start + share * (scale->end - scale->start);
}

void bp_scale_format(char *text, size_t size, double value, int digits)
{
    char mantissa[32];
    snprintf(mantissa, sizeof mantissa, "%.*e", digits - 1, value);
    value = strtod(mantissa, NULL);
    double magnitude = fabs(value);
    if (value == 0 || !isfinite(value)) {
        snprintf(text, size, "%g", value == 0 ? 0 : value);
    } else if (magnitude < 1e-3 || magnitude >= 1e12) {
        char *exponent = strchr(mantissa, 'e');
        *exponent = '\0';
        snprintf(text, size, "%ge%ld", strtod(mantissa, NULL), strtol(exponent + 1, NULL, 10));
    } else {
        int thousands = magnitude >= 1e9 ? 3 : magnitude >= 1e6 ? 2 : magnitude >= 1e4 || magnitude == 1e3;
        snprintf(text, size, "%g%.*s", value / pow(1000, thousands), thousands > 0, &" kMG"[thousands]);
    }
}
