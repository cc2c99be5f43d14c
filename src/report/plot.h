// The project's one plot writer: SVG that needs no script, font or other file. A plot is plain data, and all of its
// text is escaped. Write errors stay in the stream, for the caller to find when closing it.
#ifndef BP_REPORT_PLOT_H
#define BP_REPORT_PLOT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef struct bp_axis {
    const char *label;
    bool logarithmic;
    bool from_zero; // a linear axis reaches 0 even if the data do not; bars always do
} bp_axis;

typedef enum bp_series_style {
    BP_SERIES_MARKED, // a line with a marker at each point
    BP_SERIES_LINE,
    BP_SERIES_HISTOGRAM, // shaded steps; x holds the evenly spaced middles of the bins
    BP_SERIES_REFERENCE  // a dashed dark line, for theory; it takes no colour from the palette
} bp_series_style;

// A point that is not finite, or not positive on a logarithmic axis, is left out.
typedef struct bp_series {
    const char *name; // for the legend; NULL leaves it out
    bp_series_style style;
    size_t count;
    const double *x, *y;
    const double *low, *high; // the ends of each y's error bar, or NULL for none
} bp_series;

// With categories, the plot is a chart of horizontal bars, each labelled with its value: y[i] of every series belongs
// to categories[i], the y axis describes the values, and x and style are not read.
typedef struct bp_plot {
    const char *title;
    bp_axis x, y;
    const bp_series *series;
    size_t series_count;
    const char *const *categories;
    size_t category_count;
} bp_plot;

// Writes one <svg> element with the plots laid out in `columns` columns. It is a whole .svg file, and valid in HTML.
void bp_plot_write(FILE *file, const bp_plot *plots, size_t count, size_t columns);

#endif
