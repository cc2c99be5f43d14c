// A scale maps the values on one axis of a plot to coordinates on the page, and chooses round values for the ticks.
// Call bp_scale_begin, then bp_scale_include for each value to be shown, and then bp_scale_finish.
#ifndef BP_REPORT_SCALE_H
#define BP_REPORT_SCALE_H

#include <stdbool.h>
#include <stddef.h>

#define BP_SCALE_MAX_TICKS 12

typedef struct bp_scale {
    bool logarithmic;
    double low, high;  // the range of values
    double start, end; // the coordinates of `low` and of `high` on the page
    double ticks[BP_SCALE_MAX_TICKS];
    size_t tick_count;
} bp_scale;

bp_scale bp_scale_begin(bool logarithmic, double start, double end);

// Returns false for a value that is NaN, is larger than 1e200 in size, or is below 1e-200 on a logarithmic scale.
bool bp_scale_can_show(const bp_scale *scale, double value);

// Widens the range to include a value, unless the scale cannot show that value.
void bp_scale_include(bp_scale *scale, double value);

// Widens a range that is empty or very narrow, and chooses the ticks. With `round_ends`, the ends of the range also
// move outwards to the next round values.
void bp_scale_finish(bp_scale *scale, bool round_ends);

// Returns the coordinate of a value on the page. A value outside the range is clamped to it.
double bp_scale_coordinate(const bp_scale *scale, double value);

// Formats a value briefly, to at most `digits` significant digits: 0.25, 1500, 20k, 3.5M or 1e-6.
void bp_scale_format(char *text, size_t size, double value, int digits);

#endif
