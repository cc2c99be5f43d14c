#include "viewer/plots.h"

#include "report/scale.h"
#include "viewer/legend.h"
#include "viewer/regions.h"

#include <math.h>

// In points.
#define PLOT_GAP 20
#define AXIS_WIDTH 40

enum { PLOTS = 3, MOST_LINES = 4, AMBER = 0xffc24d, ROSE = 0xff7f8e, SKY = 0x56c4f0 };

typedef struct plot {
    bp_label title;
    bp_gauge first; // the gauge of its first line; the others follow
    size_t line_count;
    uint32_t colours[MOST_LINES];
    double least_reach; // of its axis, so that rounding is not blown up to fill it
} plot;

static plot single(const char *title, bp_gauge gauge, uint32_t colour)
{
    return (plot){bp_theme_label("%s", title), gauge, 1, {colour}, 0};
}

static plot of_regions(const char *title, bp_gauge first, size_t count)
{
    plot made = {bp_theme_label("%s", title), first, count, {0}, 0};
    for (size_t index = 0; index < count; index++)
        made.colours[index] = bp_regions_colour(index);
    return made;
}

static plot of_types(const bp_frame_data *frame, size_t region)
{
    const bp_readout *readout = &frame->readouts[0];
    plot made = {bp_theme_label("Balls in %s", bp_regions_letter(region)),
                 BP_GAUGE_TYPE_BALLS,
                 readout->plotted_type_count,
                 {0},
                 0};
    for (size_t index = 0; index < made.line_count; index++)
        made.colours[index] = bp_legend_type_colour(&frame->snapshots[0], readout->plotted_types[index]);
    return made;
}

// Returns their number. A recording has no collisions, and so no pressure.
static int choose_plots(const bp_frame_data *frame, plot plots[PLOTS])
{
    const bp_readout *readout = &frame->readouts[0];
    size_t regions = frame->info.hints.region_count;
    if (regions > 0) {
        plots[0] = readout->plotted_type_count > 1 ? of_types(frame, regions - 1)
                                                   : of_regions("Balls", BP_GAUGE_REGION_BALLS, regions);
        plots[1] = of_regions("Temperature", BP_GAUGE_REGION_TEMPERATURE, regions);
        plots[2] = of_regions("Pressure", BP_GAUGE_REGION_PRESSURE, regions);
    } else if (readout->kind == BP_WORLD_FEW_BALLS) {
        const bp_population *balls = &frame->snapshots[0].population;
        plots[0] = single(readout->gravity > 0 ? "Energy" : "Kinetic energy", BP_GAUGE_ENERGY, AMBER);
        plots[1] = single("Momentum, x", BP_GAUGE_MOMENTUM_X, ROSE);
        plots[2] = single("Momentum, y", BP_GAUGE_MOMENTUM_Y, SKY);
        plots[1].least_reach = plots[2].least_reach = balls->mass * balls->speed / 2;
        return PLOTS;
    } else if (readout->kind == BP_WORLD_GRAINS) {
        plots[0] = single("Energy", BP_GAUGE_ENERGY, AMBER);
        plots[1] = single("Kinetic energy", BP_GAUGE_KINETIC_ENERGY, ROSE);
        plots[2] = single("Potential energy", BP_GAUGE_POTENTIAL_ENERGY, SKY);
        return PLOTS;
    } else {
        plots[0] = single("Energy", BP_GAUGE_ENERGY, AMBER);
        plots[1] =
            single(readout->without_giants ? "Temperature of the gas" : "Temperature", BP_GAUGE_TEMPERATURE, ROSE);
        plots[2] = single(readout->without_giants ? "Pressure of the gas" : "Pressure", BP_GAUGE_PRESSURE, SKY);
    }
    return frame->info.frame_count > 0 ? PLOTS - 1 : PLOTS;
}

// The title, and after it each line's present value in its colour.
static void draw_heading(bp_painter *painter, bp_area box, const plot *what, const bp_readout *readout)
{
    double x = box.x + bp_painter_text_width(painter, BP_THEME_LABEL, what->title.text) + 10;
    bp_painter_text(painter, box.x, box.y + 11, BP_THEME_LABEL, what->title.text);
    for (size_t line = 0; line < what->line_count; line++) {
        bp_lettering style = {what->line_count > 2 ? 10.5 : 13, false, what->colours[line], BP_ALIGN_LEFT};
        double value = readout->now[what->first + line];
        bp_label written = bp_theme_number(fabs(value) < 1e-5 * what->least_reach ? 0 : value);
        bp_painter_text(painter, x, box.y + 11, style, written.text);
        x += fmax(bp_painter_text_width(painter, style, written.text) + 6, 4 * style.size);
    }
}

static void draw_line(bp_painter *painter, const bp_plot_history *past, bp_gauge gauge, const bp_scale *times,
                      const bp_scale *values, uint32_t colour)
{
    bp_point from = {NAN, NAN};
    for (size_t entry = 0; entry < past->count; entry++) {
        double value = past->entries[entry].values[gauge];
        bp_point to = {bp_scale_place(times, past->entries[entry].time),
                       isfinite(value) ? bp_scale_place(values, value) : NAN};
        if (to.x < from.x + 3 && fabs(to.y - from.y) < 3 && entry + 1 < past->count)
            continue;
        if (isfinite(from.y) && isfinite(to.y))
            bp_painter_line(painter, from, to, 1.75, colour);
        from = to;
    }
}

// The axis includes 0, so that what is steady looks it.
static void draw_plot(bp_painter *painter, bp_area box, const plot *what, const bp_readout *readout,
                      const char *time_name)
{
    const bp_plot_history *past = &readout->past;
    bp_area inner = {box.x + AXIS_WIDTH, box.y + 19, box.width - AXIS_WIDTH, box.height - 32};
    draw_heading(painter, box, what, readout);
    bp_painter_box(painter, inner, 4, BP_THEME_SUNKEN);
    if (past->count < 2 || !(past->entries[past->count - 1].time > past->entries[0].time))
        return;
    bp_scale times = bp_scale_begin(false, inner.x + 3, inner.x + inner.width - 3);
    bp_scale values = bp_scale_begin(false, inner.y + inner.height - 3, inner.y + 3);
    bp_scale_include(&values, what->least_reach);
    bp_scale_include(&values, -what->least_reach);
    for (size_t entry = 0; entry < past->count; entry++) {
        bp_scale_include(&times, past->entries[entry].time);
        for (size_t line = 0; line < what->line_count; line++)
            bp_scale_include(&values, 1.03 * past->entries[entry].values[what->first + line]);
    }
    bp_scale_finish(&times, false);
    if (values.low == values.high) // all are 0
        bp_scale_include(&values, 1);
    bp_scale_finish(&values, true);
    if (values.low < 0 && values.high > 0)
        bp_painter_box(painter, (bp_area){inner.x, bp_scale_place(&values, 0), inner.width, 1}, 0, BP_THEME_RULE);
    for (size_t line = 0; line < what->line_count; line++)
        draw_line(painter, past, what->first + (bp_gauge)line, &times, &values, what->colours[line]);

    bp_lettering small = {9.5, false, BP_THEME_FAINT, BP_ALIGN_RIGHT};
    double under = inner.y + inner.height + 11;
    bp_painter_text(painter, inner.x - 4, inner.y + 8, small, bp_theme_number(values.high).text);
    bp_painter_text(painter, inner.x - 4, inner.y + inner.height - 1, small, bp_theme_number(values.low).text);
    bp_painter_text(painter, inner.x + inner.width, under, small, bp_theme_number(times.high).text);
    small.align = BP_ALIGN_CENTRE;
    bp_painter_text(painter, inner.x + inner.width / 2, under, small, time_name);
    small.align = BP_ALIGN_LEFT;
    bp_painter_text(painter, inner.x, under, small, bp_theme_number(times.low).text);
}

void bp_plots_draw(bp_painter *painter, bp_area box, const bp_frame_data *frame)
{
    plot plots[PLOTS];
    int count = choose_plots(frame, plots);
    const char *time_name = frame->info.frame_count == 0 || !isnan(frame->stamp.time) ? "time"
                            : !isnan(frame->stamp.step)                               ? "step"
                                                                                      : "frame";
    double pitch = (box.width + PLOT_GAP) / count;
    for (int index = 0; index < count; index++)
        draw_plot(painter, (bp_area){box.x + index * pitch, box.y, pitch - PLOT_GAP, box.height}, &plots[index],
                  &frame->readouts[0], time_name);
}
