// A scale maps the values on one axis of a plot to coordinates on the page, and chooses round values for the ticks. To
// set one up, call bp_scale_begin, then bp_scale_include for each value to be shown, and then bp_scale_finish. Only
// after that can its ticks and bp_scale_coordinate be used.
#ifndef BP_REPORT_SCALE_H
#define BP_REPORT_SCALE_H

#include <stdbool.h>
#include <stddef.h>

#define BP_SCALE_MAX_TICKS 12

typedef struct bp_scale {
    bool logarithmic;
    double low, high;  // the range of values that the axis shows
    double start, end; // where the axis lies on the page: `low` is drawn at `start`, and `high` at `end`
    double ticks[BP_SCALE_MAX_TICKS];
    size_t tick_count;
} bp_scale;

// Returns a scale that includes no values yet, for an axis between two coordinates on the page.
bp_scale bp_scale_begin(bool logarithmic, double page_start, double page_end);

// Returns false if the value is NaN or its absolute value is over 1e200, or if the scale is logarithmic and the value
// is below 1e-200.
bool bp_scale_can_show(const bp_scale *scale, double value);

// Widens the range to include a value, unless the scale cannot show that value.
void bp_scale_include(bp_scale *scale, double value);

// Settles the range, and chooses the ticks. The range is widened if no value was included, or if the values are very
// close together. With `extend_to_ticks`, `low` and `high` then move outwards to the nearest ticks.
void bp_scale_finish(bp_scale *scale, bool extend_to_ticks);

// Returns the coordinate of a value on the page. A value outside the range is drawn at the nearer end of the axis.
double bp_scale_coordinate(const bp_scale *scale, double value);

// Formats a value briefly, to at most `digits` significant digits: 0.25, 1500, 20k, 3.5M or 1e-6.
void bp_scale_format(char *text, size_t size, double value, int digits);

#endif
