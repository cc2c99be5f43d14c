#include "viewer/regions.h"

#include "viewer/legend.h"
#include "viewer/theme.h"

#include <math.h>

// In points.
#define CARD_WIDTH 156
#define CARD_INSET 8
#define ROW_PITCH 16

const char *bp_regions_letter(size_t index)
{
    return (const char *const[BP_MAX_REGIONS]){"A", "B", "C", "D"}[index];
}

uint32_t bp_regions_colour(size_t index)
{
    return (const uint32_t[BP_MAX_REGIONS]){0x7ee2a8, 0xff8fb8, 0xc3a8ff, 0xffe98a}[index];
}

// The rectangle between two places, cut to a little more than the pane, since floats could not place a far corner.
static bp_area area_between(const bp_view *view, int pane, bp_point one, bp_point other)
{
    bp_rect viewport = bp_view_pane(view, pane);
    bp_area bounds = bp_view_points(view, viewport);
    one = bp_view_point(view, viewport, one);
    other = bp_view_point(view, viewport, other);
    double left = fmax(fmin(one.x, other.x), bounds.x - 4), top = fmax(fmin(one.y, other.y), bounds.y - 4);
    return (bp_area){left, top, fmin(fmax(one.x, other.x), bounds.x + bounds.width + 4) - left,
                     fmin(fmax(one.y, other.y), bounds.y + bounds.height + 4) - top};
}

// The outline is dashed, so that it is not taken for a wall.
static void draw_outline(bp_painter *painter, const bp_view *view, bp_area area, uint32_t colour)
{
    const double line = 1.5, dash = 6, pitch = 12;
    colour = bp_colour_is_light(view->look.background) ? bp_colour_mix(colour, 0, 0.35) : colour;
    for (int far = 0; far < 2; far++) {
        for (int index = 0; index * pitch < area.width; index++)
            bp_painter_box(painter,
                           (bp_area){area.x + index * pitch, area.y + far * (area.height - line),
                                     fmin(dash, area.width - index * pitch), line},
                           0, colour);
        for (int index = 0; index * pitch < area.height; index++)
            bp_painter_box(painter,
                           (bp_area){area.x + far * (area.width - line), area.y + index * pitch, line,
                                     fmin(dash, area.height - index * pitch)},
                           0, colour);
    }
}

static void draw_row(bp_painter *painter, bp_area *row, const char *label, const char *value)
{
    bp_lettering left = {11, false, BP_THEME_MUTED, BP_ALIGN_LEFT},
                 right = {11, false, BP_THEME_BRIGHT, BP_ALIGN_RIGHT};
    bp_painter_text_within(painter, row->x, row->y, row->width - bp_painter_text_width(painter, right, value) - 6, left,
                           label);
    bp_painter_text(painter, row->x + row->width, row->y, right, value);
    row->y += ROW_PITCH;
}

static bp_label write_count(const bp_subvolume *region, size_t balls)
{
    return region->estimated ? bp_theme_label("≈%.20s", bp_theme_number((double)balls).text) : bp_theme_count(balls);
}

static void draw_card(bp_painter *painter, bp_view *view, const bp_frame_data *frame, int pane, size_t index,
                      bp_area outline)
{
    const bp_readout *readout = &frame->readouts[pane];
    const bp_subvolume *region = &readout->regions[index];
    size_t types = readout->plotted_type_count > 1 ? region->type_count : 0;
    bp_area bounds = bp_view_points(view, bp_view_pane(view, pane));
    bp_area card = {outline.x + CARD_INSET, outline.y + CARD_INSET, CARD_WIDTH, 30 + ROW_PITCH * (2.0 + (double)types)};
    // The card stands beside a region of which it would hide over a quarter.
    if (outline.width * outline.height < 4 * card.width * card.height)
        card = (bp_area){outline.x + outline.width + CARD_INSET, outline.y, card.width, card.height};
    card.x = fmin(card.x, bounds.x + bounds.width - card.width - CARD_INSET);
    card.y = fmin(card.y, bounds.y + bounds.height - card.height - CARD_INSET);
    bp_painter_box(painter, card, 8, BP_THEME_PANEL);

    bp_area row = {card.x + 10, card.y + 18, card.width - 20, 0};
    bp_painter_text(painter, row.x, row.y, (bp_lettering){12, true, bp_regions_colour(index), BP_ALIGN_LEFT},
                    bp_regions_letter(index));
    bp_painter_text(
        painter, row.x + 16, row.y, (bp_lettering){11, false, BP_THEME_BRIGHT, BP_ALIGN_LEFT},
        bp_theme_label("%.30s %s", write_count(region, region->balls).text, region->balls == 1 ? "ball" : "balls")
            .text);
    if (view->live) {
        bool pointed = bp_widgets_add(&view->widgets, (bp_area){card.x + card.width - 24, card.y + 3, 21, 21},
                                      (bp_input){BP_ACTION_REMOVE_REGION, (int)index});
        bp_painter_text(painter, row.x + row.width + 1, row.y,
                        (bp_lettering){13, false, pointed ? BP_THEME_BRIGHT : BP_THEME_FAINT, BP_ALIGN_RIGHT}, "×");
    }
    row.y += ROW_PITCH + 2;
    for (const struct bp_type_count *type = region->types; type < region->types + types; type++, row.y += ROW_PITCH) {
        bp_painter_disc(painter, (bp_point){row.x + 4, row.y - 4}, 4,
                        bp_legend_type_colour(&frame->snapshots[pane], type->type));
        draw_row(painter, &(bp_area){row.x + 16, row.y, row.width - 16, 0},
                 bp_legend_type_name(&frame->info, type->type).text, write_count(region, type->balls).text);
    }
    draw_row(painter, &row, "Temperature", bp_theme_number(region->temperature).text);
    draw_row(painter, &row, "Pressure", bp_theme_number(readout->now[BP_GAUGE_REGION_PRESSURE + index]).text);
}

void bp_regions_draw(bp_painter *painter, bp_view *view, const bp_frame_data *frame, int pane)
{
    const bp_hints *hints = &frame->info.hints;
    for (size_t index = 0; index < hints->region_count && view->hud; index++) {
        bp_box_part part = hints->regions[index];
        bp_area area = area_between(view, pane, (bp_point){part.left * view->box_width, part.bottom * view->box_height},
                                    (bp_point){part.right * view->box_width, part.top * view->box_height});
        if (area.width <= 0 || area.height <= 0)
            continue;
        draw_outline(painter, view, area, bp_regions_colour(index));
        draw_card(painter, view, frame, pane, index, area);
    }
    if (view->outlining)
        draw_outline(painter, view, area_between(view, pane, view->outline[0], view->outline[1]),
                     bp_regions_colour(hints->region_count - (hints->region_count == BP_MAX_REGIONS)));
}
