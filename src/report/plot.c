// Draws plots as SVG. All lengths are in SVG pixels, with y pointing down. A plot is narrow enough to be legible on a
// phone, and has this layout:
//
//     title
//     y label | frame with the data      (a bar chart has a label above each group of bars instead)
//               ticks, x label
//     legend, on as many lines as it needs
#include "report/plot.h"

#include "report/markup.h"
#include "report/scale.h"

#include <math.h>

static const double WIDTH = 440, MARGIN = 14, FRAME_TOP = 38, FRAME_LEFT = 68, FRAME_HEIGHT = 210, AXIS_HEIGHT = 46;
static const double LINE_HEIGHT = 20, BAR_HEIGHT = 16, BAR_LABEL_WIDTH = 50, SWATCH_WIDTH = 26;
static const double FONT_SIZE = 13, CHARACTER_WIDTH = 0.6; // the width is in font sizes, and suits a wide font

// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
static const char *const PALETTE[] = {"#0072b2", "#d55e00", "#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#777777"};
static const char *const TEXT_COLOUR = "#222222";
enum { COLOURS = sizeof PALETTE / sizeof *PALETTE };

typedef struct svg_pen {
    const char *colour, *dashes;
    double width;
} svg_pen;

// Returns the pen of a series. When the palette runs out, its colours are used again with dotted lines. The first plain
// line is drawn wider, so that it stays visible if another series has the same values.
static svg_pen choose_pen(const bp_plot *plot, size_t index)
{
    if (!plot->categories && plot->series[index].style == BP_SERIES_REFERENCE)
        return (svg_pen){TEXT_COLOUR, "6 4", 1.5};
    size_t coloured = 0; // how many earlier series have taken a colour from the palette
    for (size_t earlier = 0; earlier < index; earlier++)
        coloured += plot->categories || plot->series[earlier].style != BP_SERIES_REFERENCE;
    bool wide = coloured == 0 && plot->series[index].style == BP_SERIES_LINE;
    return (svg_pen){PALETTE[coloured % COLOURS], coloured < COLOURS ? "none" : "2 3", wide ? 4 : 2};
}

static double text_width(const char *text)
{
    return (double)bp_markup_length(text) * FONT_SIZE * CHARACTER_WIDTH;
}

// Draws text, in a smaller font if it would otherwise be wider than `max_width`.
static void draw_text(FILE *file, double x, double y, double max_width, const char *attributes, const char *text)
{
    fprintf(file, "<text x=\"%.1f\" y=\"%.1f\" %s", x, y, attributes);
    if (text_width(text) > max_width)
        fprintf(file, " font-size=\"%.1f\"", FONT_SIZE * max_width / text_width(text));
    fputc('>', file);
    bp_markup_write(file, text);
    fputs("</text>\n", file);
}

static void draw_number(FILE *file, double x, double y, const char *attributes, double value, int digits)
{
    char text[32];
    bp_scale_format(text, sizeof text, value, digits);
    draw_text(file, x, y, BAR_LABEL_WIDTH, attributes, text);
}

static void draw_line(FILE *file, double x, double y, double to_x, double to_y, const char *colour)
{
    fprintf(file, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"/>\n", x, y, to_x, to_y, colour);
}

// Finishes a <path> element whose "d" attribute has been written except for its closing quote.
static void finish_path(FILE *file, svg_pen pen, bool shaded)
{
    fprintf(file, "\" fill=\"%s\" fill-opacity=\"0.3\" stroke=\"%s\" stroke-width=\"%.1f\" stroke-dasharray=\"%s\"/>\n",
            shaded ? pen.colour : "none", pen.colour, shaded ? 1.2 : pen.width, pen.dashes);
}

static void draw_bottom_axis(FILE *file, const bp_scale *scale, double bottom, const char *label)
{
    for (size_t tick = 0; tick < scale->tick_count; tick++) {
        double x = bp_scale_coordinate(scale, scale->ticks[tick]);
        draw_line(file, x, FRAME_TOP, x, bottom + 4, "#e4e4e4");
        draw_number(file, x, bottom + 18, "text-anchor=\"middle\"", scale->ticks[tick], 6);
    }
    draw_line(file, scale->start, bottom, scale->end, bottom, "#888888");
    draw_text(file, (scale->start + scale->end) / 2, bottom + 37, scale->end - scale->start, "text-anchor=\"middle\"",
              label);
}

static void draw_left_axis(FILE *file, const bp_scale *scale, double right, const char *label)
{
    for (size_t tick = 0; tick < scale->tick_count; tick++) {
        double y = bp_scale_coordinate(scale, scale->ticks[tick]);
        draw_line(file, FRAME_LEFT - 4, y, right, y, "#e4e4e4");
        draw_number(file, FRAME_LEFT - 7, y + 4, "text-anchor=\"end\"", scale->ticks[tick], 6);
    }
    draw_text(file, -(FRAME_TOP + FRAME_HEIGHT / 2), MARGIN + 2, FRAME_HEIGHT + AXIS_HEIGHT,
              "text-anchor=\"middle\" transform=\"rotate(-90)\"", label);
}

// Returns a scale that covers the y values and the error bars of all series.
static bp_scale fit_values(const bp_plot *plot, double start, double end)
{
    bp_scale scale = bp_scale_begin(plot->y.logarithmic, start, end);
    for (size_t index = 0; index < plot->series_count; index++) {
        const bp_series *series = &plot->series[index];
        for (size_t point = 0; point < series->count; point++) {
            bp_scale_include(&scale, series->y[point]);
            bp_scale_include(&scale, series->low ? series->low[point] : NAN);
            bp_scale_include(&scale, series->high ? series->high[point] : NAN);
        }
        if (plot->y.from_zero || plot->categories || series->style == BP_SERIES_HISTOGRAM)
            bp_scale_include(&scale, 0);
    }
    if (plot->categories) // start below the lowest value, so that the shortest bar has a length
        bp_scale_include(&scale, scale.logarithmic ? scale.low / 1.5 : 0);
    bp_scale_finish(&scale, true);
    return scale;
}

static bool has_error_bar(const bp_series *series, size_t point)
{
    return series->low && series->high && series->low[point] <= series->high[point];
}

// ---- Curves ---------------------------------------------------------------------------------------------------------

// Returns half the width of a histogram's bins, or 0 for any other series.
static double half_bin(const bp_series *series)
{
    return series->style == BP_SERIES_HISTOGRAM && series->count > 1 ? (series->x[1] - series->x[0]) / 2 : 0;
}

static void draw_series(FILE *file, const bp_series *series, svg_pen pen, const bp_scale *x_scale,
                        const bp_scale *y_scale)
{
    bool histogram = series->style == BP_SERIES_HISTOGRAM, started = false;
    fputs("<path stroke-linejoin=\"round\" d=\"", file);
    for (size_t point = 0; point < series->count; point++) {
        if (!bp_scale_can_show(x_scale, series->x[point]) || !bp_scale_can_show(y_scale, series->y[point]))
            continue;
        double x = bp_scale_coordinate(x_scale, series->x[point] - half_bin(series));
        double y = bp_scale_coordinate(y_scale, series->y[point]);
        if (histogram && !started)
            fprintf(file, "M%.1f %.1f", x, y_scale->start);
        fprintf(file, "%c%.1f %.1f", started || histogram ? 'L' : 'M', x, y);
        if (histogram)
            fprintf(file, "H%.1f", bp_scale_coordinate(x_scale, series->x[point] + half_bin(series)));
        started = true;
    }
    if (histogram && started)
        fprintf(file, "V%.1f", y_scale->start);
    finish_path(file, pen, histogram);

    for (size_t point = 0; point < series->count; point++) {
        if (!bp_scale_can_show(x_scale, series->x[point]) || !bp_scale_can_show(y_scale, series->y[point]))
            continue;
        double x = bp_scale_coordinate(x_scale, series->x[point]);
        if (has_error_bar(series, point))
            fprintf(file, "<path d=\"M%.1f %.1fh8m-4 0V%.1fm-4 0h8\" fill=\"none\" stroke=\"%s\"/>\n", x - 4,
                    bp_scale_coordinate(y_scale, series->low[point]), bp_scale_coordinate(y_scale, series->high[point]),
                    pen.colour);
        if (series->style == BP_SERIES_MARKERS)
            fprintf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\"/>\n", x,
                    bp_scale_coordinate(y_scale, series->y[point]), pen.colour);
    }
}

static void draw_curves(FILE *file, const bp_plot *plot)
{
    bp_scale x_scale = bp_scale_begin(plot->x.logarithmic, FRAME_LEFT, WIDTH - MARGIN - 8);
    for (size_t index = 0; index < plot->series_count; index++) {
        const bp_series *series = &plot->series[index];
        for (size_t point = 0; point < series->count; point++) {
            bp_scale_include(&x_scale, series->x[point] - half_bin(series));
            bp_scale_include(&x_scale, series->x[point] + half_bin(series));
        }
    }
    if (plot->x.from_zero)
        bp_scale_include(&x_scale, 0);
    bp_scale_finish(&x_scale, false);
    bp_scale y_scale = fit_values(plot, FRAME_TOP + FRAME_HEIGHT, FRAME_TOP);

    draw_left_axis(file, &y_scale, x_scale.end, plot->y.label);
    draw_bottom_axis(file, &x_scale, y_scale.start, plot->x.label);
    for (size_t index = 0; index < plot->series_count; index++)
        draw_series(file, &plot->series[index], choose_pen(plot, index), &x_scale, &y_scale);
}

// ---- Bars -----------------------------------------------------------------------------------------------------------

static double group_height(const bp_plot *plot)
{
    return LINE_HEIGHT + (double)plot->series_count * BAR_HEIGHT + 4;
}

static double frame_bottom(const bp_plot *plot)
{
    return FRAME_TOP + (plot->categories ? (double)plot->category_count * group_height(plot) + 4 : FRAME_HEIGHT);
}

static void draw_bar(FILE *file, const bp_series *series, size_t point, svg_pen pen, const bp_scale *scale, double top)
{
    double base = bp_scale_coordinate(scale, 0), tip = bp_scale_coordinate(scale, series->y[point]),
           right = fmax(base, tip);
    fprintf(file, "<path d=\"M%.1f %.1fH%.1fv%.1fH%.1fz\" fill=\"%s\"/>\n", base, top, tip, BAR_HEIGHT - 2, base,
            pen.colour);
    if (has_error_bar(series, point)) {
        double high = bp_scale_coordinate(scale, series->high[point]);
        fprintf(file, "<path d=\"M%.1f %.1fv8m0 -4H%.1fm0 -4v8\" fill=\"none\" stroke=\"%s\"/>\n",
                bp_scale_coordinate(scale, series->low[point]), top + 3, high, TEXT_COLOUR);
        right = fmax(right, high);
    }
    draw_number(file, right + 5, top + BAR_HEIGHT - 4, "", series->y[point], 3);
}

static void draw_bars(FILE *file, const bp_plot *plot)
{
    bp_scale scale = fit_values(plot, MARGIN + 8, WIDTH - MARGIN - BAR_LABEL_WIDTH);
    draw_bottom_axis(file, &scale, frame_bottom(plot), plot->y.label);
    for (size_t point = 0; point < plot->category_count; point++) {
        double top = FRAME_TOP + (double)point * group_height(plot) + LINE_HEIGHT;
        draw_text(file, scale.start + 2, top - 5, WIDTH - MARGIN - scale.start, "", plot->categories[point]);
        for (size_t index = 0; index < plot->series_count; index++) {
            const bp_series *series = &plot->series[index];
            if (point < series->count && bp_scale_can_show(&scale, series->y[point]))
                draw_bar(file, series, point, choose_pen(plot, index), &scale, top + (double)index * BAR_HEIGHT);
        }
    }
}

// ---- Layout ---------------------------------------------------------------------------------------------------------

// Draws the legend unless `file` is NULL, and returns the height of the whole plot with its legend.
static double draw_legend(FILE *file, const bp_plot *plot)
{
    double x = INFINITY, y = frame_bottom(plot) + AXIS_HEIGHT - 6; // the infinite x makes the first entry start a line
    for (size_t index = 0; index < plot->series_count; index++) {
        const bp_series *series = &plot->series[index];
        if (!series->name)
            continue;
        if (x + SWATCH_WIDTH + text_width(series->name) > WIDTH - MARGIN) {
            x = MARGIN;
            y += LINE_HEIGHT;
        }
        if (file) {
            svg_pen pen = choose_pen(plot, index);
            bool block = plot->categories || series->style == BP_SERIES_HISTOGRAM;
            fprintf(file, "<path d=\"M%.1f %.1fh20\" stroke=\"%s\" stroke-width=\"%d\" stroke-dasharray=\"%s\"/>\n", x,
                    y - 4, pen.colour, block ? 10 : 2, block ? "none" : pen.dashes);
            draw_text(file, x + SWATCH_WIDTH, y, WIDTH - MARGIN - x - SWATCH_WIDTH, "", series->name);
        }
        x += SWATCH_WIDTH + text_width(series->name) + MARGIN;
    }
    return y + MARGIN;
}

// Returns the total height of the first `count` plots, laid out in rows of `columns`.
static double stacked_height(const bp_plot *plots, size_t count, size_t columns)
{
    double height = 0;
    for (size_t first = 0; first < count; first += columns) {
        double tallest = 0;
        for (size_t index = first; index < first + columns && index < count; index++)
            tallest = fmax(tallest, draw_legend(NULL, &plots[index]));
        height += tallest;
    }
    return height;
}

void bp_plot_write(FILE *file, const bp_plot *plots, size_t count, size_t columns)
{
    columns = columns ? columns : 1;
    double width = WIDTH * (double)columns, height = stacked_height(plots, count, columns);
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" "
            "role=\"img\" font-family=\"system-ui, sans-serif\" font-size=\"%.0f\" fill=\"%s\" aria-label=\"",
            width, height, width, height, FONT_SIZE, TEXT_COLOUR);
    for (size_t index = 0; index < count; index++) {
        fputs(index ? "; " : "", file);
        bp_markup_write(file, plots[index].title);
    }
    fputs("\">\n<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n", file);
    for (size_t index = 0; index < count; index++) {
        size_t column = index % columns;
        fprintf(file, "<g transform=\"translate(%.0f %.0f)\">\n", WIDTH * (double)column,
                stacked_height(plots, index - column, columns));
        draw_text(file, MARGIN, 22, WIDTH - 3 * MARGIN, "font-weight=\"bold\"", plots[index].title);
        (plots[index].categories ? draw_bars : draw_curves)(file, &plots[index]);
        draw_legend(file, &plots[index]);
        fputs("</g>\n", file);
    }
    fputs("</svg>\n", file);
}
