// One axis of a plot: the values that it spans, where each falls on the page, and which round ones get a tick.
#ifndef BP_REPORT_SCALE_H
#define BP_REPORT_SCALE_H

#include <stdbool.h>
#include <stddef.h>

#define BP_SCALE_MAX_TICKS 12

typedef struct bp_scale {
    bool logarithmic;
    double low, high;
    double start, end; // where low and high fall on the page
    double ticks[BP_SCALE_MAX_TICKS];
    size_t tick_count;
} bp_scale;

// A scale starts empty, is widened by each value to be shown, and is then finished.
bp_scale bp_scale_begin(bool logarithmic, double start, double end);
bool bp_scale_can_show(const bp_scale *scale, double value);
void bp_scale_include(bp_scale *scale, double value);

// Chooses the ticks. With `rounded`, the ends move out to round values; without, they stay at the data.
void bp_scale_finish(bp_scale *scale, bool rounded);

// A value beyond either end is placed at that end.
double bp_scale_place(const bp_scale *scale, double value);

// Writes a value briefly, as 0.25, 1500, 20k, 3.5M or 1e-6.
void bp_scale_format(char *text, size_t size, double value, int digits);

#endif
