// Chooses the range and the ticks of an axis, maps values to the page, and formats short numeric labels.
#include "report/scale.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double TOLERANCE = 1e-9;  // a value within this fraction of a step from a tick counts as on the tick
static const double MAX_VALUE = 1e200; // small enough that rounding a range outwards cannot overflow

bp_scale bp_scale_begin(bool logarithmic, double page_start, double page_end)
{
    return (bp_scale){
        .logarithmic = logarithmic, .low = INFINITY, .high = -INFINITY, .start = page_start, .end = page_end};
}

bool bp_scale_can_show(const bp_scale *scale, double value)
{
    return fabs(value) <= MAX_VALUE && (!scale->logarithmic || value >= 1 / MAX_VALUE);
}

void bp_scale_include(bp_scale *scale, double value)
{
    if (!bp_scale_can_show(scale, value))
        return;
    scale->low = fmin(scale->low, value);
    scale->high = fmax(scale->high, value);
}

// Returns the smallest step of the form 1, 2 or 5 times a power of ten that cuts a span into at most six steps.
static double round_step(double span)
{
    double power = pow(10, floor(log10(span / 6))), needed = span / 6 / power - TOLERANCE;
    return power * (needed <= 1 ? 1 : needed <= 2 ? 2 : needed <= 5 ? 5 : 10);
}

// Returns the value of tick number `index`. All possible ticks are numbered by integers, so that choosing the ticks of
// either kind of axis means choosing a range of integers. `step` is the distance between ticks, which on a logarithmic
// axis is in decades. A step of 0 stands for the logarithmic sequence 1, 2, 5, 10, 20, ...
static double tick_value(const bp_scale *scale, double step, double index)
{
    if (step > 0)
        return scale->logarithmic ? pow(10, index * step) : index * step;
    double decade = floor(index / 3), within_decade = index - 3 * decade;
    return pow(10, decade) * (within_decade * within_decade + 1); // 0, 1 and 2 give 1, 2 and 5
}

// Returns the number of the nearest tick at or below `value`, or with `upward`, at or above it.
static double tick_index(const bp_scale *scale, double step, double value, bool upward)
{
    double index = step > 0 ? (scale->logarithmic ? log10(value) : value) / step : 3 * log10(value);
    double nearest = round(index), excess = step > 0 ? index - nearest : value / tick_value(scale, 0, nearest) - 1;
    // Move one tick on from the nearest if that lies on the wrong side of the value.
    return upward ? nearest + (excess > TOLERANCE) : nearest - (excess < -TOLERANCE);
}

void bp_scale_finish(bp_scale *scale, bool extend_to_ticks)
{
    if (scale->low > scale->high) // no value was included
        scale->low = scale->high = 1;
    double magnitude = fmax(fabs(scale->low), fabs(scale->high));
    if (scale->logarithmic && scale->high < 3 * scale->low) {
        scale->low /= 1.6;
        scale->high *= 1.6;
    } else if (scale->high - scale->low <= 1e-4 * magnitude || magnitude < 1 / MAX_VALUE) {
        scale->low -= magnitude < 1 / MAX_VALUE ? 1 : magnitude / 10;
        scale->high += magnitude < 1 / MAX_VALUE ? 1 : magnitude / 10;
    }

    double decades = scale->logarithmic ? log10(scale->high) - log10(scale->low) : 0;
    // A logarithmic axis of under 2.5 decades has ticks at 1, 2, 5, 10, ..., and a longer one at whole decades.
    double step = !scale->logarithmic ? round_step(scale->high - scale->low) : decades < 2.5 ? 0 : ceil(decades / 7);
    // The outermost ticks lie inside the range, or just outside it if the range is to be extended to them.
    double first = tick_index(scale, step, scale->low, !extend_to_ticks);
    double last = tick_index(scale, step, scale->high, extend_to_ticks);
    for (size_t tick = 0; tick < BP_SCALE_MAX_TICKS && first + (double)tick <= last; tick++)
        scale->ticks[scale->tick_count++] = tick_value(scale, step, first + (double)tick);
    if (extend_to_ticks) {
        scale->low = tick_value(scale, step, first);
        scale->high = tick_value(scale, step, last);
    }
}

double bp_scale_coordinate(const bp_scale *scale, double value)
{
    value = fmin(fmax(value, scale->low), scale->high);
    double fraction = scale->logarithmic ? (log(value) - log(scale->low)) / (log(scale->high) - log(scale->low))
                                         : (value - scale->low) / (scale->high - scale->low);
    return scale->start + fraction * (scale->end - scale->start);
}

void bp_scale_format(char *text, size_t size, double value, int digits)
{
    char mantissa[32];
    snprintf(mantissa, sizeof mantissa, "%.*e", digits - 1, value);
    value = strtod(mantissa, NULL); // the value is now rounded to `digits` digits
    double magnitude = fabs(value);
    if (value == 0 || !isfinite(value)) {
        snprintf(text, size, "%g", value == 0 ? 0 : value);
    } else if (magnitude < 1e-3 || magnitude >= 1e12) {
        char *exponent = strchr(mantissa, 'e');
        *exponent = '\0';
        snprintf(text, size, "%ge%ld", strtod(mantissa, NULL), strtol(exponent + 1, NULL, 10));
    } else {
        // `thousands` selects the suffix: none, k, M or G. Below 10,000, only 1000 itself gets a k. The "%.*s" prints
        // one character of " kMG", or none if `thousands` is 0.
        int thousands = magnitude >= 1e9 ? 3 : magnitude >= 1e6 ? 2 : magnitude >= 1e4 || magnitude == 1e3;
        snprintf(text, size, "%g%.*s", value / pow(1000, thousands), thousands > 0, &" kMG"[thousands]);
    }
}
