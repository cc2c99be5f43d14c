#include "viewer/chart.h"

#include "base/maths.h"
#include "report/scale.h"
#include "viewer/theme.h"

#include <math.h>

#define NEUTRAL_BARS 0x4a5388 // while colour stands for anything but speed
#define AXIS_WIDTH 28         // points, left of the bars
#define LEAST_ROW 23          // points, for the two lines of a ball in the table

enum { MOST_TABLED = 6 };

// ---- Histograms -----------------------------------------------------------------------------------------------------

typedef struct bar_chart {
    const char *heading, *curve_name; // the second is NULL if there is no curve
    int count;
    const double *bars, *curve;
    const uint32_t *colours; // or NULL
    double top;              // that must be in sight
    const char *unit;        // of the heights, written after them
    double first, last;      // the values at the ends of the horizontal axis
} bar_chart;

static void draw_heading(bp_painter *painter, bp_area box, const bar_chart *chart)
{
    bp_painter_text(painter, box.x, box.y + 10, BP_THEME_HEADING, chart->heading);
    if (!chart->curve_name)
        return;
    bp_lettering key = {10.5, false, BP_THEME_MUTED, BP_ALIGN_RIGHT};
    double right = box.x + box.width, left = right - bp_painter_text_width(painter, key, chart->curve_name);
    bp_painter_text(painter, right, box.y + 10, key, chart->curve_name);
    bp_painter_line(painter, (bp_point){left - 20, box.y + 6.5}, (bp_point){left - 7, box.y + 6.5}, 1.5,
                    BP_THEME_BRIGHT);
}

// The steps are coarse, so that the scale seldom changes, and their halves are round too.
static double round_up(double top)
{
    static const double steps[] = {1, 1.2, 1.6, 2, 3, 4, 6, 8, 10};
    double decade = pow(10, floor(log10(top)));
    size_t step = 0;
    while (step + 1 < sizeof steps / sizeof *steps && steps[step] * decade < top)
        step++;
    return steps[step] * decade;
}

static void draw_bar_chart(bp_painter *painter, bp_area box, const bar_chart *chart)
{
    draw_heading(painter, box, chart);
    // Bars are a whole number of pixels apart, or they would look uneven.
    double pixel = bp_painter_pixel(painter), room = (box.width - AXIS_WIDTH) / chart->count;
    double pitch = fmax(floor(room / pixel + 0.3), 1) * pixel, width = pitch * chart->count;
    double left = box.x + AXIS_WIDTH, floor = box.y + box.height - 18;
    bp_scale heights = {.high = round_up(chart->top), .start = floor, .end = box.y + 24};
    for (int place = 0; place < 3; place++) {
        double value = heights.high * place / 2, y = bp_scale_place(&heights, value);
        bp_painter_box(painter, (bp_area){left, y, width, 1}, 0, BP_THEME_RULE);
        bp_painter_text(painter, left - 4, y + 4, (bp_lettering){9.5, false, BP_THEME_FAINT, BP_ALIGN_RIGHT},
                        bp_theme_label("%.20s%s", bp_theme_number(value).text, place ? chart->unit : "").text);
        if (place == 0 || chart->last > chart->first)
            bp_painter_text(painter, left + width * place / 2, floor + 15, BP_THEME_SMALL((bp_align)place),
                            bp_theme_number(chart->first + (chart->last - chart->first) * place / 2).text);
    }
    for (int bar = 0; bar < chart->count; bar++) {
        double y = bp_scale_place(&heights, chart->bars[bar]);
        if (y < floor)
            bp_painter_box(painter, (bp_area){left + bar * pitch, y, fmax(pitch - pixel, pixel), floor - y}, 1,
                           chart->colours ? chart->colours[bar] : NEUTRAL_BARS);
    }
    for (int bar = 1; bar < chart->count && chart->curve_name; bar++)
        bp_painter_line(
            painter, (bp_point){left + (bar - 0.5) * pitch, bp_scale_place(&heights, chart->curve[bar - 1])},
            (bp_point){left + (bar + 0.5) * pitch, bp_scale_place(&heights, chart->curve[bar])}, 1.5, BP_THEME_BRIGHT);
}

static void draw_speeds(bp_painter *painter, bp_area box, const bp_histogram *speeds, const bp_scales *scales)
{
    double bars[BP_HISTOGRAM_BINS], curve[BP_HISTOGRAM_BINS], curve_top = 0, bar_top = 100.0 / BP_HISTOGRAM_BINS;
    uint32_t colours[BP_HISTOGRAM_BINS];
    for (int bin = 0; bin < BP_HISTOGRAM_BINS; bin++) {
        double speed = (bin + 0.5) * speeds->top_speed / BP_HISTOGRAM_BINS;
        bars[bin] = 100 * speeds->shares[bin];
        curve[bin] = 100 * speeds->expected[bin];
        colours[bin] =
            scales ? bp_colour_map(BP_SHADE_SPEED, bp_shading_share(scales, BP_SHADE_SPEED, speed)) : NEUTRAL_BARS;
        curve_top = fmax(curve_top, curve[bin]);
        bar_top = fmax(bar_top, bars[bin]);
    }
    // Beside a curve, the scale does not follow the bars' noise. A spike, as when all speeds are alike, is cut off.
    double top = !speeds->has_curve ? bar_top : curve_top * (bar_top > 1.7 * curve_top ? 2 : 1.25);
    draw_bar_chart(painter, box,
                   &(bar_chart){"Speeds", speeds->has_curve ? "Maxwell" : NULL, BP_HISTOGRAM_BINS, bars, curve, colours,
                                fmin(top, 100), "%", 0, speeds->top_speed});
}

// The balls in each bin, beside the normal curve of the same number, mean and spread.
static void draw_heap(bp_painter *painter, bp_area box, const bp_snapshot *snapshot, const bp_hints *hints)
{
    int count = (int)hints->heap_bins;
    double bars[BP_MAX_HEAP_BINS] = {0}, curve[BP_MAX_HEAP_BINS], balls = 0, sum = 0, squares = 0, top = 10;
    double weight = (double)snapshot->population.count / (double)snapshot->sample.count;
    for (size_t index = 0; index < snapshot->sample.count; index++) {
        bp_point place = bp_snapshot_place(snapshot, &snapshot->sample.items[index], 0);
        int bin = (int)bp_maths_clamp(place.x / snapshot->width * count, 0, count - 1);
        if (place.y >= hints->heap_top * snapshot->height)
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
        top = fmax(top, fmax(bars[bin], curve[bin]));
    }
    int half = count / 2;
    draw_bar_chart(
        painter, box,
        &(bar_chart){"Balls in each bin", has_curve ? "normal" : NULL, count, bars, curve, NULL, top, "", -half, half});
}

// ---- A few balls ----------------------------------------------------------------------------------------------------

// What a row of the table holds. A vector's x stands over its y, so that each column is one number wide.
typedef struct motion {
    double mass, velocity[2], momentum[2], energy;
} motion;

static void write_cell(bp_painter *painter, bp_area row, int column, double y, uint32_t colour, const char *text)
{
    static const double rights[] = {0.25, 0.5, 0.75, 1};
    bp_painter_text_within(painter, row.x + rights[column] * row.width, y, row.width * (column ? 0.25 : 0.2) - 3,
                           (bp_lettering){10.5, false, colour, BP_ALIGN_RIGHT}, text);
}

// A vector that is less than `least` in size is what rounding has left of nothing.
static void write_vector(bp_painter *painter, bp_area row, int column, uint32_t colour, const double vector[2],
                         double least)
{
    for (int axis = 0; axis < 2; axis++)
        write_cell(painter, row, column, row.y + row.height / 2 + (axis ? 9.5 : -1.5), colour,
                   bp_theme_number(fabs(vector[axis]) > least ? vector[axis] : 0).text);
}

static void draw_motion(bp_painter *painter, bp_area row, uint32_t colour, const motion *of)
{
    double middle = row.y + row.height / 2 + 4, least = 1e-6 * sqrt(2 * of->energy / of->mass);
    bp_painter_box(painter, (bp_area){row.x, row.y, row.width, 1}, 0, BP_THEME_RULE);
    write_cell(painter, row, 0, middle, colour, bp_theme_number(of->mass).text);
    if (!isnan(of->velocity[0]))
        write_vector(painter, row, 1, colour, of->velocity, least);
    write_vector(painter, row, 2, colour, of->momentum, least * of->mass);
    write_cell(painter, row, 3, middle, colour, bp_theme_number(of->energy).text);
}

static void draw_table(bp_painter *painter, bp_area box, const bp_snapshot *snapshot, const bp_scales *scales)
{
    static const char *const headings[] = {"m", "v: x, y", "p: x, y", "½mv²"};
    const bp_sightings *balls = &snapshot->sample;
    double pitch = fmin((box.height - 16) / ((double)balls->count + 1), 32);
    for (int column = 0; column < 4; column++)
        write_cell(painter, box, column, box.y + 10, BP_THEME_MUTED, headings[column]);
    motion all = {.velocity = {NAN, NAN}};
    for (const bp_coloured_body *ball = balls->items; ball < balls->items + balls->count; ball++) {
        bp_area row = {box.x, box.y + 16, box.width, pitch};
        for (const bp_coloured_body *other = balls->items; other < balls->items + balls->count; other++)
            row.y += other->body.id < ball->body.id ? pitch : 0;
        double mass = ball->body.mass, x = ball->body.velocity[0], y = ball->body.velocity[1];
        motion own = {mass, {x, y}, {mass * x, mass * y}, mass * (x * x + y * y) / 2};
        bp_point centre = {row.x + 5, row.y + pitch / 2};
        bp_painter_disc(painter, centre, 5.5, BP_THEME_FAINT);
        bp_painter_disc(painter, centre, 5, bp_snapshot_colour(snapshot, scales, ball));
        draw_motion(painter, row, BP_THEME_BRIGHT, &own);
        all.mass += own.mass;
        all.momentum[0] += own.momentum[0];
        all.momentum[1] += own.momentum[1];
        all.energy += own.energy;
    }
    bp_area row = {box.x, box.y + 16 + pitch * (double)balls->count, box.width, pitch};
    bp_painter_text(painter, row.x, row.y + pitch / 2 + 4, (bp_lettering){10.5, false, BP_THEME_MUTED, BP_ALIGN_LEFT},
                    "all");
    draw_motion(painter, row, BP_THEME_WARNING, &all);
}

void bp_chart_draw(bp_painter *painter, bp_area box, const bp_frame_data *frame, int pane)
{
    const bp_snapshot *snapshot = &frame->snapshots[pane];
    size_t count = snapshot->population.count;
    if (snapshot->sample.count == 0)
        return;
    if (count <= MOST_TABLED && box.height - 16 >= LEAST_ROW * ((double)count + 1))
        draw_table(painter, box, snapshot, &frame->scales);
    else if (frame->info.hints.heap_bins > 0)
        draw_heap(painter, box, snapshot, &frame->info.hints);
    else
        draw_speeds(painter, box, &frame->readouts[pane].speeds,
                    bp_snapshot_legend(snapshot) == BP_SHADE_SPEED ? &frame->scales : NULL);
}
