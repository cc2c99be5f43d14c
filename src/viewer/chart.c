#include "viewer/chart.h"

#include "viewer/theme.h"

#include <math.h>

#define NEUTRAL_BARS 0x4a5388 // while colour stands for anything but speed

enum { FEW = 6 };

static void draw_speeds(bp_painter *painter, bp_area box, const bp_histogram *speeds, const bp_scales *colours)
{
    bp_lettering key = BP_THEME_SMALL(BP_ALIGN_RIGHT);
    key.colour = BP_THEME_MUTED;
    double right = box.x + box.width, key_left = right - bp_painter_text_width(painter, key, "Maxwell");
    bp_painter_text(painter, box.x, box.y + 10, BP_THEME_HEADING, "Speeds");
    bp_painter_text(painter, right, box.y + 10, key, "Maxwell");
    bp_painter_line(painter, (bp_point){key_left - 20, box.y + 6.5}, (bp_point){key_left - 7, box.y + 6.5}, 1.5,
                    BP_THEME_BRIGHT);

    // A spike, as when all speeds are alike, flattens the curve only so far, and is then cut off.
    double curve_top = 1.0 / BP_HISTOGRAM_BINS, top = 0;
    for (int bin = 0; bin < BP_HISTOGRAM_BINS; bin++) {
        curve_top = fmax(curve_top, 1.15 * speeds->expected[bin]);
        top = fmax(top, speeds->shares[bin]);
    }
    top = fmin(fmax(top, curve_top), 2 * curve_top);
    // Bars are a whole number of pixels apart, or they would look uneven. The last few, nearly empty, may not fit.
    double pixel = bp_painter_pixel(painter), pitch = ceil(box.width / BP_HISTOGRAM_BINS / pixel - 1e-6) * pixel;
    double floor = box.y + box.height - 18, height = box.height - 38, bin_width = speeds->top_speed / BP_HISTOGRAM_BINS;
    int bins = (int)fmin(box.width / pitch + 0.1, BP_HISTOGRAM_BINS);
    for (int bin = 0; bin < bins; bin++) {
        double bar = height * fmin(speeds->shares[bin] / top, 1);
        uint32_t colour =
            colours ? bp_colour_map(BP_SHADE_SPEED, bp_shading_share(colours, BP_SHADE_SPEED, (bin + 0.5) * bin_width))
                    : NEUTRAL_BARS;
        if (bar > 0)
            bp_painter_box(painter, (bp_area){box.x + bin * pitch, floor - bar, pitch - pixel, bar}, 1, colour);
    }
    bp_painter_box(painter, (bp_area){box.x, floor, box.width, 1}, 0, BP_THEME_RULE);
    bp_point from = {box.x, floor};
    for (int bin = 0; bin < bins && !isnan(speeds->gap); bin++) {
        bp_point to = {box.x + (bin + 0.5) * pitch, floor - height * speeds->expected[bin] / top};
        bp_painter_line(painter, from, to, 1.5, BP_THEME_BRIGHT);
        from = to;
    }
    for (int place = 0; place < (bin_width > 0 ? 3 : 1); place++)
        bp_painter_text(painter, box.x + box.width * place / 2, floor + 16, BP_THEME_SMALL((bp_align)place),
                        bp_theme_rough(box.width / pitch * bin_width * place / 2).text);
}

static void draw_line_of(bp_painter *painter, bp_area box, uint32_t colour, const char *const texts[4])
{
    static const double rights[4] = {0.17, 0.5, 0.83, 1};
    for (int column = 0; column < 4; column++)
        bp_painter_text(painter, box.x + rights[column] * box.width, box.y,
                        (bp_lettering){11, false, colour, BP_ALIGN_RIGHT}, texts[column]);
}

static bp_words write_pair(double x, double y)
{
    // What is left of a difference of nearly equal floats is nothing.
    double least = 1e-6 * hypot(x, y);
    return bp_theme_words("%s, %s", bp_theme_rough(fabs(x) > least ? x : 0).text,
                          bp_theme_rough(fabs(y) > least ? y : 0).text);
}

static void draw_balls(bp_painter *painter, bp_area box, const bp_snapshot *snapshot, const bp_scales *scales)
{
    const bp_sightings *balls = &snapshot->sample;
    double pitch = fmin((box.height - 12) / ((double)balls->count + 1), 21), mass = 0, momentum[2] = {0, 0}, energy = 0;
    box.y += 10;
    draw_line_of(painter, box, BP_THEME_MUTED, (const char *const[]){"m", "v", "p = mv", "½mv²"});
    for (const bp_sighting *ball = balls->items; ball < balls->items + balls->count; ball++) {
        bp_area line = {box.x, box.y + pitch, box.width, 0};
        for (const bp_sighting *other = balls->items; other < balls->items + balls->count; other++)
            line.y += other->body.id < ball->body.id ? pitch : 0;
        double own = ball->body.mass, x = ball->body.velocity[0], y = ball->body.velocity[1];
        bp_painter_disc(painter, (bp_point){line.x + 5, line.y - 3.5}, 5.5, BP_THEME_FAINT);
        bp_painter_disc(painter, (bp_point){line.x + 5, line.y - 3.5}, 5, bp_snapshot_colour(snapshot, scales, ball));
        draw_line_of(painter, line, BP_THEME_BRIGHT,
                     (const char *const[]){bp_theme_rough(own).text, write_pair(x, y).text,
                                           write_pair(own * x, own * y).text,
                                           bp_theme_number(own * (x * x + y * y) / 2).text});
        mass += own;
        momentum[0] += own * x;
        momentum[1] += own * y;
        energy += own * (x * x + y * y) / 2;
    }
    box.y += ((double)balls->count + 1) * pitch;
    bp_painter_box(painter, (bp_area){box.x, box.y - pitch / 2 - 4, box.width, 1}, 0, BP_THEME_RULE);
    bp_painter_text(painter, box.x, box.y, (bp_lettering){11, false, BP_THEME_MUTED, BP_ALIGN_LEFT}, "all");
    draw_line_of(painter, box, BP_THEME_WARNING,
                 (const char *const[]){bp_theme_rough(mass).text, "", write_pair(momentum[0], momentum[1]).text,
                                       bp_theme_number(energy).text});
}

void bp_chart_motion(bp_painter *painter, bp_area box, const bp_moment *moment, int pane)
{
    const bp_snapshot *snapshot = &moment->snapshots[pane];
    if (snapshot->population.count > FEW)
        draw_speeds(painter, box, &moment->readouts[pane].speeds,
                    bp_snapshot_legend(snapshot) == BP_SHADE_SPEED ? &moment->scales : NULL);
    else if (snapshot->population.count > 0)
        draw_balls(painter, box, snapshot, &moment->scales);
}

// The axis includes 0, so that what is steady looks it.
static void draw_gauge(bp_painter *painter, bp_area plot, const bp_chronicle *past, int gauge, uint32_t colour)
{
    double low = 0, high = 0;
    for (size_t entry = 0; entry < past->count; entry++) {
        low = fmin(low, past->entries[entry].values[gauge]);
        high = fmax(high, 1.15 * past->entries[entry].values[gauge]);
    }
    bp_painter_box(painter, plot, 5, BP_THEME_SUNKEN);
    double start = past->entries[0].time, span = past->count ? past->entries[past->count - 1].time - start : 0;
    bp_point from = {NAN, NAN};
    for (size_t entry = 0; entry < past->count && span > 0; entry++) {
        double share = high > low ? (past->entries[entry].values[gauge] - low) / (high - low) : 0;
        bp_point to = {plot.x + 5 + (plot.width - 10) * (past->entries[entry].time - start) / span,
                       plot.y + 4 + (plot.height - 8) * (1 - share)};
        if (to.x < from.x + 3 && fabs(to.y - from.y) < 3 && entry + 1 < past->count)
            continue;
        if (isfinite(from.y) && isfinite(to.y))
            bp_painter_line(painter, from, to, 2, colour);
        from = to;
    }
}

void bp_chart_strip(bp_painter *painter, bp_area box, const bp_readout *readout)
{
    static const char *const names[BP_GAUGE_COUNT] = {"Energy", "Temperature", "Pressure"};
    static const uint32_t colours[BP_GAUGE_COUNT] = {0xffc24d, 0xff7f8e, 0x56c4f0};
    const double gap = 22, label = 86, width = (box.width + gap) / BP_GAUGE_COUNT;
    for (int gauge = 0; gauge < BP_GAUGE_COUNT; gauge++) {
        double x = box.x + gauge * width;
        bp_painter_text(painter, x, box.y + 14, BP_THEME_LABEL, names[gauge]);
        bp_painter_text_within(painter, x, box.y + 36, label - 4,
                               (bp_lettering){17, false, BP_THEME_BRIGHT, BP_ALIGN_LEFT},
                               bp_theme_number(readout->now[gauge]).text);
        draw_gauge(painter, (bp_area){x + label, box.y, width - gap - label, box.height}, &readout->past, gauge,
                   colours[gauge]);
    }
}
