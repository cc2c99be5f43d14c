// Draws the viewer's charts. A summary shows the balls as they are now: a bar chart, or a table if they are few. The
// plots under the pane show the meter's metrics (meter.h) over time. Lengths are in points, with y down, and a `pitch`
// is the distance from one item to the next.
#include "viewer/display.h"

#include "base/maths.h"
#include "report/scale.h"

#define BAR_AXIS_WIDTH 28  // for the labels left of the bars
#define PLOT_AXIS_WIDTH 40 // for the labels left of a plot
#define PLOT_GAP 20
#define MIN_TABLE_ROW 23 // the height of the two lines that a ball takes in the table

enum { MAX_TABLE_BALLS = 6, PLOTS = 3, MAX_LINES = 4 };
enum { NEUTRAL_BARS = 0x4a5388, AMBER = 0xffc24d, ROSE = 0xff7f8e, SKY = 0x56c4f0 };

// ---- Bar charts -----------------------------------------------------------------------------------------------------

typedef struct bar_chart {
    const char *heading, *curve_name; // `curve_name` is NULL if there is no curve
    int count;
    const double *bars, *curve;
    const uint32_t *colours; // of the bars, or NULL
    double maximum;          // the vertical axis reaches at least this value
    const char *unit;        // follows the labels of the vertical axis
    double first, last;      // the values at the ends of the horizontal axis
} bar_chart;

// Draws the heading and, at the right, the key to the curve.
static void draw_bar_heading(bp_draw_list *list, bp_ui_rect box, const bar_chart *chart)
{
    bp_draw_list_text(list, box.x, box.y + 10, BP_THEME_HEADING, chart->heading);
    if (!chart->curve_name)
        return;
    bp_text_style key = {10.5, false, BP_THEME_MUTED, BP_ALIGN_RIGHT};
    double right = box.x + box.width, left = right - bp_draw_list_text_width(list, key, chart->curve_name);
    bp_draw_list_text(list, right, box.y + 10, key, chart->curve_name);
    bp_draw_list_line(list, (bp_point){left - 20, box.y + 6.5}, (bp_point){left - 7, box.y + 6.5}, 1.5,
                      BP_THEME_BRIGHT);
}

// Rounds an axis's maximum up. There are few possible results, so that the axis seldom changes. Half of each is also a
// round number, for the middle label.
static double round_up(double maximum)
{
    static const double steps[] = {1, 1.2, 1.6, 2, 3, 4, 6, 8, 10};
    double decade = pow(10, floor(log10(maximum)));
    size_t step = 0;
    while (step + 1 < sizeof steps / sizeof *steps && steps[step] * decade < maximum)
        step++;
    return steps[step] * decade;
}

static void draw_bar_chart(bp_draw_list *list, bp_ui_rect box, const bar_chart *chart)
{
    draw_bar_heading(list, box, chart);
    // Bars are a whole number of pixels apart, because otherwise they would look uneven.
    double pixel = bp_draw_list_pixel_size(list), space = (box.width - BAR_AXIS_WIDTH) / chart->count;
    double pitch = fmax(floor(space / pixel + 0.3), 1) * pixel, width = pitch * chart->count;
    double left = box.x + BAR_AXIS_WIDTH, bottom = box.y + box.height - 18;
    bp_scale heights = {.high = round_up(chart->maximum), .start = bottom, .end = box.y + 24};
    for (int tick = 0; tick < 3; tick++) {
        double value = heights.high * tick / 2, y = bp_scale_coordinate(&heights, value);
        bp_draw_list_box(list, (bp_ui_rect){left, y, width, 1}, 0, BP_THEME_DIVIDER);
        bp_draw_list_text(list, left - 4, y + 4, (bp_text_style){9.5, false, BP_THEME_FAINT, BP_ALIGN_RIGHT},
                          bp_gui_format("%.20s%s", bp_gui_number(value).text, tick ? chart->unit : "").text);
        if (tick == 0 || chart->last > chart->first) // as a bp_align, ticks 0, 1 and 2 are left, centre and right
            bp_draw_list_text(list, left + width * tick / 2, bottom + 15, BP_THEME_SMALL((bp_align)tick),
                              bp_gui_number(chart->first + (chart->last - chart->first) * tick / 2).text);
    }
    for (int bar = 0; bar < chart->count; bar++) {
        double y = bp_scale_coordinate(&heights, chart->bars[bar]);
        if (y < bottom)
            bp_draw_list_box(list, (bp_ui_rect){left + bar * pitch, y, fmax(pitch - pixel, pixel), bottom - y}, 1,
                             chart->colours ? chart->colours[bar] : NEUTRAL_BARS);
    }
    for (int bar = 1; bar < chart->count && chart->curve_name; bar++)
        bp_draw_list_line(list,
                          (bp_point){left + (bar - 0.5) * pitch, bp_scale_coordinate(&heights, chart->curve[bar - 1])},
                          (bp_point){left + (bar + 0.5) * pitch, bp_scale_coordinate(&heights, chart->curve[bar])}, 1.5,
                          BP_THEME_BRIGHT);
}

// Draws the histogram of speeds. With `scales`, each bar has the colour of the balls in it.
static void draw_speeds(bp_draw_list *list, bp_ui_rect box, const bp_histogram *speeds, const bp_colour_scales *scales)
{
    double bars[BP_HISTOGRAM_BINS], curve[BP_HISTOGRAM_BINS], curve_max = 0, bar_max = 100.0 / BP_HISTOGRAM_BINS;
    uint32_t colours[BP_HISTOGRAM_BINS];
    for (int bin = 0; bin < BP_HISTOGRAM_BINS; bin++) {
        double speed = (bin + 0.5) * speeds->max_speed / BP_HISTOGRAM_BINS;
        bars[bin] = 100 * speeds->fractions[bin];
        curve[bin] = 100 * speeds->expected[bin];
        colours[bin] =
            scales ? bp_colour_map(BP_COLOUR_SPEED, bp_colour_fraction(scales, BP_COLOUR_SPEED, speed)) : NEUTRAL_BARS;
        curve_max = fmax(curve_max, curve[bin]);
        bar_max = fmax(bar_max, bars[bin]);
    }
    // If there is a curve, its height sets the vertical axis, so that noise in the bars does not move the axis. A very
    // tall bar, as when all speeds are equal, is then cut off.
    double maximum = !speeds->has_curve ? bar_max : curve_max * (bar_max > 1.7 * curve_max ? 2 : 1.25);
    draw_bar_chart(list, box,
                   &(bar_chart){"Speeds", speeds->has_curve ? "Maxwell" : NULL, BP_HISTOGRAM_BINS, bars, curve, colours,
                                fmin(maximum, 100), "%", 0, speeds->max_speed});
}

// Draws the number of balls in each bin of a Galton board, and the normal curve with the same total, mean and variance.
static void draw_bins(bp_draw_list *list, bp_ui_rect box, const bp_snapshot *snapshot, const bp_hints *hints)
{
    int count = (int)hints->heap_bins;
    double bars[BP_MAX_HEAP_BINS] = {0}, curve[BP_MAX_HEAP_BINS], balls = 0, sum = 0, squares = 0, maximum = 10;
    // Each sampled ball stands for `weight` balls. Only those below the scene's heap_height count as lying in a bin.
    double weight = (double)snapshot->stats.count / (double)snapshot->sample.count;
    for (size_t index = 0; index < snapshot->sample.count; index++) {
        bp_point position = bp_snapshot_position(snapshot, &snapshot->sample.items[index], 0);
        int bin = (int)bp_maths_clamp(position.x / snapshot->width * count, 0, count - 1);
        if (position.y >= hints->heap_height * snapshot->height)
            continue;
        bars[bin] += weight;
        balls += weight;
        sum += weight * bin;
        squares += weight * bin * bin;
    }
    double mean = sum / balls, variance = squares / balls - mean * mean;
    bool has_curve = balls >= 10 && variance > 0.1;
    for (int bin = 0; bin < count; bin++) {
        curve[bin] =
            has_curve ? balls * exp(-(bin - mean) * (bin - mean) / (2 * variance)) / sqrt(2 * BP_PI * variance) : 0;
        maximum = fmax(maximum, fmax(bars[bin], curve[bin]));
    }
    int half = count / 2;
    draw_bar_chart(list, box,
                   &(bar_chart){"Balls in each bin", has_curve ? "normal" : NULL, count, bars, curve, NULL, maximum, "",
                                -half, half});
}

// ---- The table of a few balls ---------------------------------------------------------------------------------------

// A row of the table. A vector's x is drawn above its y, so that each column is one number wide.
typedef struct motion {
    double mass, velocity[2], momentum[2], energy;
} motion;

static void draw_cell(bp_draw_list *list, bp_ui_rect row, int column, double y, uint32_t colour, const char *text)
{
    static const double rights[] = {0.25, 0.5, 0.75, 1};
    bp_draw_list_text_within(list, row.x + rights[column] * row.width, y, row.width * (column ? 0.25 : 0.2) - 3,
                             (bp_text_style){10.5, false, colour, BP_ALIGN_RIGHT}, text);
}

// A component no larger than `noise` is rounding error, and is shown as 0.
static void draw_vector(bp_draw_list *list, bp_ui_rect row, int column, uint32_t colour, const double vector[2],
                        double noise)
{
    for (int axis = 0; axis < 2; axis++)
        draw_cell(list, row, column, row.y + row.height / 2 + (axis ? 9.5 : -1.5), colour,
                  bp_gui_number(fabs(vector[axis]) > noise ? vector[axis] : 0).text);
}

static void draw_motion(bp_draw_list *list, bp_ui_rect row, uint32_t colour, const motion *values)
{
    double middle = row.y + row.height / 2 + 4, noise = 1e-6 * sqrt(2 * values->energy / values->mass);
    bp_draw_list_box(list, (bp_ui_rect){row.x, row.y, row.width, 1}, 0, BP_THEME_DIVIDER);
    draw_cell(list, row, 0, middle, colour, bp_gui_number(values->mass).text);
    if (!isnan(values->velocity[0])) // the row of totals has no velocity
        draw_vector(list, row, 1, colour, values->velocity, noise);
    draw_vector(list, row, 2, colour, values->momentum, noise * values->mass);
    draw_cell(list, row, 3, middle, colour, bp_gui_number(values->energy).text);
}

// Draws a row for each ball, in order of id, and then their totals.
static void draw_table(bp_draw_list *list, bp_ui_rect box, const bp_snapshot *snapshot, const bp_colour_scales *scales)
{
    static const char *const headings[] = {"m", "v: x, y", "p: x, y", "½mv²"};
    const bp_ball_list *balls = &snapshot->sample;
    double pitch = fmin((box.height - 16) / ((double)balls->count + 1), 32);
    for (int column = 0; column < 4; column++)
        draw_cell(list, box, column, box.y + 10, BP_THEME_MUTED, headings[column]);
    motion all = {.velocity = {NAN, NAN}};
    for (const bp_coloured_body *ball = balls->items; ball < balls->items + balls->count; ball++) {
        bp_ui_rect row = {box.x, box.y + 16, box.width, pitch};
        for (const bp_coloured_body *other = balls->items; other < balls->items + balls->count; other++)
            row.y += other->body.id < ball->body.id ? pitch : 0;
        double mass = ball->body.mass, x = ball->body.velocity[0], y = ball->body.velocity[1];
        motion single = {mass, {x, y}, {mass * x, mass * y}, mass * (x * x + y * y) / 2};
        bp_point centre = {row.x + 5, row.y + pitch / 2};
        bp_draw_list_disc(list, centre, 5.5, BP_THEME_FAINT);
        bp_draw_list_disc(list, centre, 5, bp_snapshot_colour(snapshot, scales, ball));
        draw_motion(list, row, BP_THEME_BRIGHT, &single);
        all.mass += single.mass;
        all.momentum[0] += single.momentum[0];
        all.momentum[1] += single.momentum[1];
        all.energy += single.energy;
    }
    bp_ui_rect row = {box.x, box.y + 16 + pitch * (double)balls->count, box.width, pitch};
    bp_draw_list_text(list, row.x, row.y + pitch / 2 + 4, (bp_text_style){10.5, false, BP_THEME_MUTED, BP_ALIGN_LEFT},
                      "all");
    draw_motion(list, row, BP_THEME_WARNING, &all);
}

void bp_charts_draw_summary(bp_draw_list *list, bp_ui_rect box, const bp_frame_data *frame, int pane)
{
    const bp_snapshot *snapshot = &frame->snapshots[pane];
    size_t count = snapshot->stats.count;
    if (snapshot->sample.count == 0)
        return;
    if (count <= MAX_TABLE_BALLS && box.height - 16 >= MIN_TABLE_ROW * ((double)count + 1))
        draw_table(list, box, snapshot, &frame->scales);
    else if (frame->info.hints.heap_bins > 0)
        draw_bins(list, box, snapshot, &frame->info.hints);
    else
        draw_speeds(list, box, &frame->readouts[pane].speeds,
                    bp_snapshot_legend_mode(snapshot) == BP_COLOUR_SPEED ? &frame->scales : NULL);
}

// ---- Plots over time ------------------------------------------------------------------------------------------------

typedef struct plot {
    bp_label title;
    bp_metric first; // the first line's metric; the other lines show the next values of bp_metric
    size_t line_count;
    uint32_t colours[MAX_LINES];
    double min_extent; // the axis reaches at least this far each side of 0, so that rounding error does not fill it
} plot;

static plot single_plot(const char *title, bp_metric metric, uint32_t colour)
{
    return (plot){bp_gui_format("%s", title), metric, 1, {colour}, 0};
}

// Returns a plot with a line for each region.
static plot regions_plot(const char *title, bp_metric first, size_t count)
{
    plot made = {bp_gui_format("%s", title), first, count, {0}, 0};
    for (size_t index = 0; index < count; index++)
        made.colours[index] = bp_overlay_region_colour(index);
    return made;
}

// Returns a plot of the count of each type of ball in a region.
static plot types_plot(const bp_frame_data *frame, size_t region)
{
    const bp_readout *readout = &frame->readouts[0];
    plot made = {.title = bp_gui_format("Balls in %s", bp_overlay_region_letter(region)),
                 .first = BP_METRIC_TYPE_BALLS,
                 .line_count = readout->plotted_type_count};
    for (size_t index = 0; index < made.line_count; index++)
        made.colours[index] = bp_panels_type_colour(&frame->snapshots[0], readout->plotted_types[index]);
    return made;
}

// Fills in the plots, and returns their number. A trajectory records no collisions, and so has no plot of pressure.
static int choose_plots(const bp_frame_data *frame, plot plots[PLOTS])
{
    const bp_readout *readout = &frame->readouts[0];
    size_t regions = frame->info.hints.region_count;
    if (regions > 0) {
        plots[0] = readout->plotted_type_count > 1 ? types_plot(frame, regions - 1)
                                                   : regions_plot("Balls", BP_METRIC_REGION_BALLS, regions);
        plots[1] = regions_plot("Temperature", BP_METRIC_REGION_TEMPERATURE, regions);
        plots[2] = regions_plot("Pressure", BP_METRIC_REGION_PRESSURE, regions);
    } else if (readout->kind == BP_WORLD_FEW_BALLS) {
        const bp_ball_stats *balls = &frame->snapshots[0].stats;
        plots[0] = single_plot(readout->gravity > 0 ? "Energy" : "Kinetic energy", BP_METRIC_ENERGY, AMBER);
        plots[1] = single_plot("Momentum, x", BP_METRIC_MOMENTUM_X, ROSE);
        plots[2] = single_plot("Momentum, y", BP_METRIC_MOMENTUM_Y, SKY);
        plots[1].min_extent = plots[2].min_extent = balls->typical_mass * balls->rms_speed / 2;
        return PLOTS;
    } else if (readout->kind == BP_WORLD_GRAINS) {
        plots[0] = single_plot("Energy", BP_METRIC_ENERGY, AMBER);
        plots[1] = single_plot("Kinetic energy", BP_METRIC_KINETIC_ENERGY, ROSE);
        plots[2] = single_plot("Potential energy", BP_METRIC_POTENTIAL_ENERGY, SKY);
        return PLOTS;
    } else {
        plots[0] = single_plot("Energy", BP_METRIC_ENERGY, AMBER);
        plots[1] = single_plot(readout->without_giants ? "Temperature of the gas" : "Temperature",
                               BP_METRIC_TEMPERATURE, ROSE);
        plots[2] = single_plot(readout->without_giants ? "Pressure of the gas" : "Pressure", BP_METRIC_PRESSURE, SKY);
    }
    return bp_worlds_is_playback(&frame->info) ? PLOTS - 1 : PLOTS;
}

// Draws the title and, after it, each line's present value in that line's colour.
static void draw_plot_heading(bp_draw_list *list, bp_ui_rect box, const plot *spec, const bp_readout *readout)
{
    double x = box.x + bp_draw_list_text_width(list, BP_THEME_LABEL, spec->title.text) + 10;
    bp_draw_list_text(list, box.x, box.y + 11, BP_THEME_LABEL, spec->title.text);
    for (size_t line = 0; line < spec->line_count; line++) {
        bp_text_style style = {spec->line_count > 2 ? 10.5 : 13, false, spec->colours[line], BP_ALIGN_LEFT};
        double value = readout->now[spec->first + line];
        bp_label formatted = bp_gui_number(fabs(value) < 1e-5 * spec->min_extent ? 0 : value);
        bp_draw_list_text(list, x, box.y + 11, style, formatted.text);
        x += fmax(bp_draw_list_text_width(list, style, formatted.text) + 6, 4 * style.size);
    }
}

// Skips entries that are within 3 points of the last one drawn, and leaves a gap where a value is not known.
static void draw_line(bp_draw_list *list, const bp_plot_history *history, bp_metric metric, const bp_scale *times,
                      const bp_scale *values, uint32_t colour)
{
    bp_point from = {NAN, NAN};
    for (size_t entry = 0; entry < history->count; entry++) {
        double value = history->entries[entry].values[metric];
        bp_point to = {bp_scale_coordinate(times, history->entries[entry].time),
                       isfinite(value) ? bp_scale_coordinate(values, value) : NAN};
        if (to.x < from.x + 3 && fabs(to.y - from.y) < 3 && entry + 1 < history->count)
            continue;
        if (isfinite(from.y) && isfinite(to.y))
            bp_draw_list_line(list, from, to, 1.75, colour);
        from = to;
    }
}

// The vertical axis includes 0, so that a steady value looks steady.
static void draw_plot(bp_draw_list *list, bp_ui_rect box, const plot *spec, const bp_readout *readout,
                      const char *time_name)
{
    const bp_plot_history *history = &readout->history;
    bp_ui_rect inner = {box.x + PLOT_AXIS_WIDTH, box.y + 19, box.width - PLOT_AXIS_WIDTH, box.height - 32};
    draw_plot_heading(list, box, spec, readout);
    bp_draw_list_box(list, inner, 4, BP_THEME_SUNKEN);
    if (history->count < 2 || !(history->entries[history->count - 1].time > history->entries[0].time))
        return;
    bp_scale times = bp_scale_begin(false, inner.x + 3, inner.x + inner.width - 3);
    bp_scale values = bp_scale_begin(false, inner.y + inner.height - 3, inner.y + 3);
    bp_scale_include(&values, spec->min_extent);
    bp_scale_include(&values, -spec->min_extent);
    for (size_t entry = 0; entry < history->count; entry++) {
        bp_scale_include(&times, history->entries[entry].time);
        for (size_t line = 0; line < spec->line_count; line++)
            bp_scale_include(&values, 1.03 * history->entries[entry].values[spec->first + line]);
    }
    bp_scale_finish(&times, false);
    if (values.low == values.high) // every value is 0
        bp_scale_include(&values, 1);
    bp_scale_finish(&values, true);
    if (values.low < 0 && values.high > 0)
        bp_draw_list_box(list, (bp_ui_rect){inner.x, bp_scale_coordinate(&values, 0), inner.width, 1}, 0,
                         BP_THEME_DIVIDER);
    for (size_t line = 0; line < spec->line_count; line++)
        draw_line(list, history, spec->first + (bp_metric)line, &times, &values, spec->colours[line]);

    bp_text_style small = {9.5, false, BP_THEME_FAINT, BP_ALIGN_RIGHT};
    double under = inner.y + inner.height + 11;
    bp_draw_list_text(list, inner.x - 4, inner.y + 8, small, bp_gui_number(values.high).text);
    bp_draw_list_text(list, inner.x - 4, inner.y + inner.height - 1, small, bp_gui_number(values.low).text);
    bp_draw_list_text(list, inner.x + inner.width, under, small, bp_gui_number(times.high).text);
    small.align = BP_ALIGN_CENTRE;
    bp_draw_list_text(list, inner.x + inner.width / 2, under, small, time_name);
    small.align = BP_ALIGN_LEFT;
    bp_draw_list_text(list, inner.x, under, small, bp_gui_number(times.low).text);
}

void bp_charts_draw_plots(bp_draw_list *list, bp_ui_rect box, const bp_frame_data *frame)
{
    plot plots[PLOTS];
    int count = choose_plots(frame, plots);
    const char *time_name = !bp_worlds_is_playback(&frame->info) || !isnan(frame->stamp.time) ? "time"
                            : !isnan(frame->stamp.step)                                       ? "step"
                                                                                              : "frame";
    double pitch = (box.width + PLOT_GAP) / count;
    for (int index = 0; index < count; index++)
        draw_plot(list, (bp_ui_rect){box.x + index * pitch, box.y, pitch - PLOT_GAP, box.height}, &plots[index],
                  &frame->readouts[0], time_name);
}
