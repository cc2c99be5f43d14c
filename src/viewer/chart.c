#include "viewer/chart.h"

#include "analysis/theory.h"
#include "render/colour.h"
#include "viewer/theme.h"

#include <math.h>

#define TOP_DENSITY 0.7 // a little above Maxwell's peak

enum { CURVE_PIECES = 64, LEGEND_PIECES = 76, SWATCHES = 12, SWATCH_SAMPLE = 250000 };

static void draw_maxwell(bp_painter *painter, bp_area plot, double top_speed, double top_density)
{
    bp_point from = {plot.x, plot.y + plot.height};
    for (int piece = 1; piece <= CURVE_PIECES; piece++) {
        double share = (double)piece / CURVE_PIECES, density = bp_theory_maxwell_density(share * top_speed);
        bp_point to = {plot.x + share * plot.width, plot.y + plot.height * (1 - density / top_density)};
        bp_painter_line(painter, from, to, 1.5, BP_THEME_BRIGHT);
        from = to;
    }
}

void bp_chart_speeds(bp_painter *painter, bp_area box, const bp_readout *readout, const bp_shading *shading)
{
    bp_lettering key = BP_THEME_SMALL(BP_ALIGN_RIGHT);
    key.colour = BP_THEME_MUTED;
    double right = box.x + box.width, key_left = right - bp_painter_text_width(painter, key, "Maxwell");
    bp_painter_text(painter, box.x, box.y + 10, BP_THEME_HEADING, "Speeds");
    bp_painter_text(painter, right, box.y + 10, key, "Maxwell");
    bp_painter_line(painter, (bp_point){key_left - 20, box.y + 6.5}, (bp_point){key_left - 7, box.y + 6.5}, 1.5,
                    BP_THEME_BRIGHT);

    // A spike, as when all speeds are alike, flattens the curve only so far, and is then cut off.
    double top_density = TOP_DENSITY;
    for (int bin = 0; bin < BP_SPEEDS_BINS; bin++)
        top_density = fmin(fmax(top_density, readout->speeds.density[bin]), 2 * TOP_DENSITY);
    bp_area plot = {box.x, box.y + 20, box.width, box.height - 38};
    // Bars are a whole number of pixels apart, or they would look uneven. The last few, nearly empty, may not fit.
    double pixel = bp_painter_pixel(painter), pitch = ceil(plot.width / BP_SPEEDS_BINS / pixel) * pixel;
    double floor = plot.y + plot.height, top_speed = plot.width / pitch * BP_SPEEDS_BIN_WIDTH;
    for (int bin = 0; bin < BP_SPEEDS_BINS && (bin + 0.9) * pitch < plot.width; bin++) {
        double height = plot.height * fmin(readout->speeds.density[bin] / top_density, 1);
        double speed = (bin + 0.5) * BP_SPEEDS_BIN_WIDTH * readout->thermal_speed;
        uint32_t colour =
            shading->shade == BP_SHADE_SPEED ? bp_colour_map(speed / shading->top_speed) : BP_THEME_ACCENT;
        if (height > 0)
            bp_painter_box(painter, (bp_area){plot.x + bin * pitch, floor - height, pitch - pixel, height}, 1, colour);
    }
    bp_painter_box(painter, (bp_area){plot.x, floor, plot.width, 1}, 0, BP_THEME_RULE);
    draw_maxwell(painter, plot, top_speed, top_density);

    bp_painter_text(painter, box.x, floor + 16, BP_THEME_SMALL(BP_ALIGN_LEFT), "0");
    bp_painter_text(painter, box.x + box.width / 2, floor + 16, BP_THEME_SMALL(BP_ALIGN_CENTRE), "speed ÷ √(kT/m)");
    bp_painter_text(painter, right, floor + 16, BP_THEME_SMALL(BP_ALIGN_RIGHT), bp_theme_words("%.2g", top_speed).text);
}

// In order, so that they stay put as the balls change slots.
static size_t add_swatch(uint32_t *swatches, size_t count, uint32_t colour)
{
    bool known = false;
    for (size_t index = 0; index < count; index++)
        known |= swatches[index] == colour;
    if (known)
        return count;
    size_t place = count;
    for (; place > 0 && swatches[place - 1] > colour; place--)
        swatches[place] = swatches[place - 1];
    swatches[place] = colour;
    return count + 1;
}

// It stops at one too many.
static size_t list_swatches(const bp_snapshot *snapshot, const bp_shading *shading, uint32_t swatches[SWATCHES + 1])
{
    size_t count = 0, stride = snapshot->count / SWATCH_SAMPLE + 1, sample = snapshot->count / stride;
    for (size_t first = 0; first < sample && count <= SWATCHES; first += BP_CHUNK_SIZE) {
        uint32_t colours[BP_CHUNK_SIZE];
        size_t length = sample - first < BP_CHUNK_SIZE ? sample - first : BP_CHUNK_SIZE;
        bp_shading_apply(shading, snapshot, first * stride, length, stride, colours);
        for (size_t index = 0; index < length && count <= SWATCHES; index++)
            count = add_swatch(swatches, count, colours[index]);
    }
    return count;
}

static void draw_swatches(bp_painter *painter, bp_area box, const bp_snapshot *snapshot, const bp_shading *shading)
{
    uint32_t swatches[SWATCHES + 1];
    size_t count = list_swatches(snapshot, shading, swatches);
    if (count == 0 || count > SWATCHES) {
        bp_painter_text(painter, box.x, box.y + 31, BP_THEME_LABEL, "Each ball has its own");
        return;
    }
    for (size_t index = 0; index < count; index++) {
        bp_point centre = {box.x + 7 + 19.4 * (double)index, box.y + 28};
        bp_painter_disc(painter, centre, 7.5, BP_THEME_FAINT);
        bp_painter_disc(painter, centre, 7, swatches[index]);
    }
}

void bp_chart_legend(bp_painter *painter, bp_area box, const bp_snapshot *snapshot, const bp_shading *shading)
{
    static const char *const headings[BP_SHADE_COUNT] = {"Own colours", "Colour by speed", "Colour by mass",
                                                         "Colour by last collision"};
    bp_painter_text(painter, box.x, box.y + 10, BP_THEME_HEADING, headings[shading->shade]);
    if (shading->shade == BP_SHADE_OWN) {
        draw_swatches(painter, box, snapshot, shading);
        return;
    }

    double pitch = box.width / LEGEND_PIECES;
    for (int piece = 0; piece < LEGEND_PIECES; piece++)
        bp_painter_box(painter, (bp_area){box.x + piece * pitch, box.y + 20, pitch, 9}, 0,
                       bp_colour_map(piece / (LEGEND_PIECES - 1.0)));

    bp_words low = {"0"}, middle = bp_theme_number(shading->top_speed / 2);
    bp_words high = bp_theme_words("%s+", bp_theme_number(shading->top_speed).text);
    if (shading->shade == BP_SHADE_MASS) {
        bool alike = shading->lightest == shading->heaviest;
        low = alike ? (bp_words){""} : bp_theme_number(shading->lightest);
        middle = bp_theme_number(sqrt(shading->lightest * shading->heaviest));
        high = alike ? low : bp_theme_number(shading->heaviest);
    } else if (shading->shade == BP_SHADE_COLLISION) {
        low = bp_theme_words("%d steps ago", BP_SHADING_GLOW_STEPS);
        middle = (bp_words){""};
        high = (bp_words){"now"};
    }
    bp_painter_text(painter, box.x, box.y + 44, BP_THEME_SMALL(BP_ALIGN_LEFT), low.text);
    bp_painter_text(painter, box.x + box.width / 2, box.y + 44, BP_THEME_SMALL(BP_ALIGN_CENTRE), middle.text);
    bp_painter_text(painter, box.x + box.width, box.y + 44, BP_THEME_SMALL(BP_ALIGN_RIGHT), high.text);
}
