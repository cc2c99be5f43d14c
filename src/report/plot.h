// Writes line plots, histograms and bar charts as SVG that needs no script, font or other file. The caller describes a
// plot with the structs below, and must check the stream for write errors. All text is escaped.
#ifndef BP_REPORT_PLOT_H
#define BP_REPORT_PLOT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef struct bp_axis {
    const char *label;
    bool logarithmic;
    bool from_zero; // extend a linear axis to 0; the value axis of bars or of a histogram always includes 0
} bp_axis;

typedef enum bp_series_style {
    BP_SERIES_MARKERS, // a line with a marker at each point
    BP_SERIES_LINE,
    BP_SERIES_HISTOGRAM, // shaded steps; x holds the evenly spaced centres of the bins
    BP_SERIES_REFERENCE  // a dashed dark line, for theory; it takes no colour from the palette
} bp_series_style;

// One curve, or one set of bars. A point is left out if it is not finite, or not positive on a logarithmic axis.
typedef struct bp_series {
    const char *name; // shown in the legend, unless it is NULL
    bp_series_style style;
    size_t count;
    const double *x, *y;
    const double *low, *high; // the ends of each y's error bar, or NULL for none
} bp_series;

// A plot without categories shows its series as curves. A plot with categories is a chart of horizontal bars: y[i] of
// every series belongs to categories[i], the y axis describes the values, and the series' x and style are ignored.
typedef struct bp_plot {
    const char *title;
    bp_axis x, y;
    const bp_series *series;
    size_t series_count;
    const char *const *categories;
    size_t category_count;
} bp_plot;

// Writes the plots in a grid of `columns` columns, as one <svg> element that is valid as an .svg file or within HTML.
void bp_plot_write(FILE *file, const bp_plot *plots, size_t count, size_t columns);

#endif
