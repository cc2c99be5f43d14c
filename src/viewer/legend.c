#include "viewer/legend.h"

#include "viewer/theme.h"

#include <math.h>

enum { PIECES = 76, SWATCHES = 12 };

// In order, so that they stay put as the balls change slots. It stops at one too many.
static size_t add_swatches(uint32_t swatches[SWATCHES + 1], size_t count, const bp_palette *palette,
                           const bp_sightings *balls)
{
    for (size_t index = 0; index < balls->count && count <= SWATCHES; index++) {
        uint32_t colour = bp_bins_colour(palette, &balls->items[index]);
        size_t place = 0;
        while (place < count && swatches[place] < colour)
            place++;
        if (place < count && swatches[place] == colour)
            continue;
        for (size_t later = count++; later > place; later--)
            swatches[later] = swatches[later - 1];
        swatches[place] = colour;
    }
    return count;
}

static void draw_swatches(bp_painter *painter, bp_area bar, const bp_snapshot *snapshot)
{
    uint32_t swatches[SWATCHES + 1];
    size_t count = add_swatches(swatches, 0, &snapshot->palette, &snapshot->sample);
    count = add_swatches(swatches, count, &snapshot->palette, &snapshot->balls);
    if (count == 0 || count > SWATCHES) {
        bp_painter_text(painter, bar.x, bar.y + 13, BP_THEME_LABEL, "Each ball has its own");
        return;
    }
    for (size_t index = 0; index < count; index++) {
        bp_point centre = {bar.x + 7 + 19.4 * (double)index, bar.y + 10};
        bp_painter_disc(painter, centre, 7.5, BP_THEME_FAINT);
        bp_painter_disc(painter, centre, 7, swatches[index]);
    }
}

static void draw_map(bp_painter *painter, bp_area bar, bp_shade shade, const bp_scales *scales)
{
    double pitch = bar.width / PIECES;
    for (int piece = 0; piece < PIECES; piece++)
        bp_painter_box(painter, (bp_area){bar.x + piece * pitch, bar.y, pitch, bar.height}, 0,
                       bp_colour_map(shade, piece / (PIECES - 1.0)));

    bp_words labels[3];
    for (int place = 0; place < 3; place++)
        labels[place] = bp_theme_number(bp_shading_value(scales, shade, place / 2.0));
    if (shade == BP_SHADE_MASS) {
        double heaviest = scales->tops[shade];
        labels[0] = scales->lightest == heaviest ? (bp_words){""} : bp_theme_number(scales->lightest);
        labels[1] = bp_theme_number(sqrt(scales->lightest * heaviest));
        labels[2] = scales->lightest == heaviest ? labels[0] : bp_theme_number(heaviest);
    } else if (shade == BP_SHADE_COLLISION) {
        labels[0] = bp_theme_words("%d steps ago", BP_SHADING_GLOW_STEPS);
        labels[1] = (bp_words){""};
        labels[2] = (bp_words){"now"};
    } else if (shade == BP_SHADE_VORTICITY) {
        labels[0] = bp_theme_words("↻ %s", labels[0].text);
        labels[2] = bp_theme_words("%s ↺", labels[2].text);
    } else {
        labels[2] = bp_theme_words("%s+", labels[2].text);
    }
    for (int place = 0; place < 3; place++)
        bp_painter_text(painter, bar.x + bar.width * place / 2, bar.y + bar.height + 15,
                        BP_THEME_SMALL((bp_align)place), labels[place].text);
}

void bp_legend_draw(bp_painter *painter, bp_view *view, const bp_moment *moment)
{
    static const char *const meanings[BP_SHADE_COUNT] = {
        "Own colours",           "Speed",           "Mass",        "Last collision",
        "Density, area covered", "Temperature, kT", "Flow, speed", "Vorticity, per time"};
    const bp_snapshot *snapshot = &moment->snapshots[0];
    bp_shade shade = bp_snapshot_legend(snapshot);
    bp_area row = {BP_SIDEBAR_MARGIN, view->height / view->scale - BP_LEGEND_HEIGHT,
                   BP_SIDEBAR_WIDTH - 2 * BP_SIDEBAR_MARGIN, 23};
    bool refits = shade == BP_SHADE_SPEED || bp_shade_is_field(shade);
    if (view->live)
        bp_widgets_dropdown(&view->widgets, painter, (bp_area){row.x, row.y, row.width - (refits ? 54 : 0), row.height},
                            (bp_keystroke){BP_ACTION_MENU, BP_MENU_COLOURS}, meanings[shade]);
    else
        bp_painter_text(painter, row.x, row.y + 19, BP_THEME_HEADING, meanings[shade]);
    if (view->live && refits)
        bp_widgets_button(&view->widgets, painter, (bp_area){row.x + row.width - 48, row.y, 48, row.height},
                          (bp_keystroke){BP_ACTION_RESCALE, 0}, "Refit");

    bp_area bar = {row.x, row.y + 31, row.width, 9};
    if (shade == BP_SHADE_OWN)
        draw_swatches(painter, bar, snapshot);
    else
        draw_map(painter, bar, shade, &moment->scales);
}
