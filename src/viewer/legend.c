#include "viewer/legend.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { PIECES = 76, SWATCHES = 16 };

bp_label bp_legend_type_name(const bp_scene_info *info, uint32_t type)
{
    const char *name = bp_hints_type_name(&info->hints, type);
    return name ? bp_theme_label("%s", name) : bp_theme_label("type %" PRIu32, type);
}

uint32_t bp_legend_type_colour(const bp_snapshot *snapshot, uint32_t type)
{
    for (size_t index = 0; index < snapshot->sample.count; index++)
        if (snapshot->sample.items[index].type == type && snapshot->sample.items[index].colour)
            return snapshot->sample.items[index].colour;
    return bp_colour_of_type(type);
}

// A swatch has a type in its upper half and a colour in its lower. They are kept in order, so that they stay put as the
// balls change slots. It stops at one too many.
static size_t add_swatches(uint64_t swatches[SWATCHES + 1], size_t count, const bp_palette *palette,
                           const bp_sightings *balls)
{
    for (size_t index = 0; index < balls->count && count <= SWATCHES; index++) {
        uint64_t swatch =
            (uint64_t)balls->items[index].type << 32 | bp_palette_own_colour(palette, &balls->items[index]);
        size_t place = 0;
        while (place < count && swatches[place] < swatch)
            place++;
        if (place < count && swatches[place] == swatch)
            continue;
        for (size_t later = count++; later > place; later--)
            swatches[later] = swatches[later - 1];
        swatches[place] = swatch;
    }
    return count;
}

// Swatches of one name stand together before it, on up to two lines. Returns whether they fit; `drawn` false only
// tries.
static bool lay_swatches(bp_painter *painter, bp_area bar, const bp_scene_info *info, const uint64_t *swatches,
                         size_t count, bool named, bool drawn)
{
    const double pitch = 12.5, line = 17;
    bp_lettering style = {11, false, BP_THEME_MUTED, BP_ALIGN_LEFT};
    bp_point pen = {bar.x, bar.y + 7};
    for (size_t first = 0, last = 0; first < count; first = last) {
        bp_label name = bp_legend_type_name(info, (uint32_t)(swatches[first] >> 32));
        while (last < count && strcmp(bp_legend_type_name(info, (uint32_t)(swatches[last] >> 32)).text, name.text) == 0)
            last++;
        double width =
            pitch * (double)(last - first) + (named ? 2 + bp_painter_text_width(painter, style, name.text) : 0);
        if (pen.x > bar.x && pen.x + width > bar.x + bar.width)
            pen = (bp_point){bar.x, pen.y + line};
        for (size_t index = first; index < last && drawn; index++) {
            bp_point centre = {pen.x + 5.5 + pitch * (double)(index - first), pen.y};
            bp_painter_disc(painter, centre, 5.5, BP_THEME_FAINT);
            bp_painter_disc(painter, centre, 5, (uint32_t)swatches[index]);
        }
        double left = pen.x + pitch * (double)(last - first) + 2;
        if (drawn && named)
            bp_painter_text_within(painter, left, pen.y + 4, bar.x + bar.width - left + 1, style, name.text);
        pen.x += width + (named ? 10 : 0);
    }
    return pen.y < bar.y + 2 * line;
}

static void draw_swatches(bp_painter *painter, bp_area bar, const bp_frame_data *frame)
{
    const bp_snapshot *snapshot = &frame->snapshots[0];
    uint64_t swatches[SWATCHES + 1];
    size_t count = add_swatches(swatches, 0, &snapshot->palette, &snapshot->sample);
    count = add_swatches(swatches, count, &snapshot->palette, &snapshot->balls);
    if (count > SWATCHES)
        bp_painter_text(painter, bar.x, bar.y + 13, BP_THEME_LABEL, "Each ball has its own");
    else
        lay_swatches(painter, bar, &frame->info, swatches, count,
                     lay_swatches(painter, bar, &frame->info, swatches, count, true, false), true);
}

static void draw_map(bp_painter *painter, bp_area bar, const bp_snapshot *snapshot, const bp_scales *scales)
{
    bp_shade shade = bp_snapshot_legend(snapshot);
    double pitch = bar.width / PIECES;
    for (int piece = 0; piece < PIECES; piece++)
        bp_painter_box(painter, (bp_area){bar.x + piece * pitch, bar.y, pitch, bar.height}, 0,
                       shade == snapshot->shade ? snapshot->map[piece * (BP_COLOUR_LEVELS - 1) / (PIECES - 1)]
                                                : bp_colour_map(shade, piece / (PIECES - 1.0)));

    bp_label labels[3];
    for (int place = 0; place < 3; place++)
        labels[place] = bp_theme_number(bp_shading_value(scales, shade, place / 2.0));
    if (shade == BP_SHADE_MASS) {
        double heaviest = scales->tops[shade];
        labels[0] = scales->lightest == heaviest ? (bp_label){""} : bp_theme_number(scales->lightest);
        labels[1] = bp_theme_number(sqrt(scales->lightest * heaviest));
        labels[2] = scales->lightest == heaviest ? labels[0] : bp_theme_number(heaviest);
    } else if (shade == BP_SHADE_COLLISION) {
        labels[0] = bp_theme_label("%d steps ago", BP_SHADING_GLOW_STEPS);
        labels[1] = (bp_label){""};
        labels[2] = (bp_label){"now"};
    } else if (shade == BP_SHADE_VORTICITY) {
        labels[0] = bp_theme_label("↻ %s", labels[0].text);
        labels[2] = bp_theme_label("%s ↺", labels[2].text);
    } else {
        labels[2] = bp_theme_label("%s+", labels[2].text);
    }
    for (int place = 0; place < 3; place++)
        bp_painter_text(painter, bar.x + bar.width * place / 2, bar.y + bar.height + 15,
                        BP_THEME_SMALL((bp_align)place), labels[place].text);
}

void bp_legend_draw(bp_painter *painter, bp_view *view, const bp_frame_data *frame)
{
    static const char *const meanings[BP_SHADE_COUNT] = {
        "Own colours",           "Speed",           "Mass",        "Last collision",
        "Density, area covered", "Temperature, kT", "Flow, speed", "Vorticity, per time"};
    const bp_snapshot *snapshot = &frame->snapshots[0];
    bp_shade shade = bp_snapshot_legend(snapshot);
    bp_area row = {BP_SIDEBAR_MARGIN, view->height / view->scale - BP_LEGEND_HEIGHT,
                   BP_SIDEBAR_WIDTH - 2 * BP_SIDEBAR_MARGIN, 23};
    bool refits = shade == BP_SHADE_SPEED || bp_shade_is_field(shade);
    if (view->live)
        bp_widgets_dropdown(&view->widgets, painter, (bp_area){row.x, row.y, row.width - (refits ? 54 : 0), row.height},
                            (bp_input){BP_ACTION_MENU, BP_MENU_COLOURS}, meanings[shade]);
    else
        bp_painter_text(painter, row.x, row.y + 19, BP_THEME_HEADING, meanings[shade]);
    if (view->live && refits)
        bp_widgets_button(&view->widgets, painter, (bp_area){row.x + row.width - 48, row.y, 48, row.height},
                          (bp_input){BP_ACTION_RESCALE, 0}, "Refit");

    bp_area bar = {row.x, row.y + 31, row.width, 9};
    if (shade == BP_SHADE_OWN)
        draw_swatches(painter, bar, frame);
    else
        draw_map(painter, bar, snapshot, &frame->scales);
}
