#include "viewer/overlay.h"

#include "render/colour.h"
#include "viewer/inspector.h"
#include "viewer/keys.h"
#include "viewer/regions.h"
#include "viewer/theme.h"
#include "viewer/tips.h"

#include <math.h>

#define MIN_CELL_PIXELS 6
#define ARROW_PITCH 30.0 // points
#define LEAST_FLOW 0.25  // of the scale, that has an arrow

bool bp_overlay_can_show_cells(const bp_view *view, const bp_snapshot *snapshot)
{
    return fmax(snapshot->cell_width, snapshot->cell_height) * view->camera.scale >= MIN_CELL_PIXELS;
}

// Lines are fainter the closer they lie.
static uint32_t line_ink(const bp_view *view, double spacing)
{
    return bp_view_ink(view, fmin(0.06 + spacing / 200, 0.3));
}

static void draw_cells(bp_painter *painter, const bp_view *view, const bp_snapshot *snapshot, bp_rect viewport)
{
    bp_rect area = bp_camera_clip(&view->camera, viewport, snapshot->width, snapshot->height, 0);
    bp_area box = bp_view_points(view, area);
    bp_point corner = bp_view_point(view, viewport, (bp_point){0, 0});
    double across = snapshot->cell_width * view->camera.scale / view->scale;
    double down = snapshot->cell_height * view->camera.scale / view->scale;

    // Cells need not be square, so the lines of one axis may show before those of the other.
    double left = corner.x + ceil((box.x - corner.x) / across) * across, least = MIN_CELL_PIXELS / view->scale;
    for (int line = 0; across >= least && left + line * across < box.x + box.width; line++)
        bp_painter_box(painter, (bp_area){left + line * across, box.y, 1, box.height}, 0, line_ink(view, across));
    double top = corner.y + ceil((box.y - corner.y) / down) * down;
    for (int line = 0; down >= least && top + line * down < box.y + box.height; line++)
        bp_painter_box(painter, (bp_area){box.x, top + line * down, box.width, 1}, 0, line_ink(view, down));
}

// Colour gives a flow's speed, and these its direction. They stand on places in the box, so that they pan with it.
static void draw_arrows(bp_painter *painter, const bp_view *view, const bp_snapshot *snapshot, bp_rect viewport)
{
    bp_area box = bp_view_points(view, bp_camera_clip(&view->camera, viewport, snapshot->width, snapshot->height, 0));
    bp_point corner = bp_view_point(view, viewport, (bp_point){0, 0});
    double left = box.x + fmod(fmod(corner.x - box.x + ARROW_PITCH / 2, ARROW_PITCH) + ARROW_PITCH, ARROW_PITCH);
    double top = box.y + fmod(corner.y - box.y + ARROW_PITCH / 2, ARROW_PITCH),
           length = view->scale / view->camera.scale;
    for (int row = 0; top + row * ARROW_PITCH < box.y + box.height; row++)
        for (int column = 0; left + column * ARROW_PITCH < box.x + box.width; column++) {
            bp_point at = {left + column * ARROW_PITCH, top + row * ARROW_PITCH};
            bp_field_cell cell =
                bp_field_at(&snapshot->field, (bp_point){(at.x - corner.x) * length, (corner.y - at.y) * length});
            double speed = hypotf(cell.flow[0], cell.flow[1]);
            double share = fmin(bp_shading_share(&view->look.scales, BP_SHADE_FLOW, speed), 1);
            if (share < LEAST_FLOW || cell.presence < 0.5)
                continue;
            double half = ARROW_PITCH * (0.12 + 0.26 * share) / speed;
            bp_point reach = {cell.flow[0] * half, -cell.flow[1] * half};
            bool on_light = snapshot->field_opacity * share > 0.6;
            bp_theme_arrow(
                painter, (bp_point){at.x - reach.x, at.y - reach.y}, (bp_point){at.x + reach.x, at.y + reach.y},
                1.2 + snapshot->ball_opacity,
                bp_painter_fade(on_light ? BP_THEME_PANEL : BP_THEME_BRIGHT, fmin(4 * (share - LEAST_FLOW), 0.7)));
        }
}

void bp_overlay_draw_pane(bp_painter *painter, bp_view *view, const bp_frame_data *frame, int pane)
{
    const bp_snapshot *snapshot = &frame->snapshots[pane];
    bp_rect viewport = bp_view_pane(view, pane);
    if (view->grid && bp_overlay_can_show_cells(view, snapshot))
        draw_cells(painter, view, snapshot, viewport);
    if (snapshot->field_opacity > 0 && bp_snapshot_legend(snapshot) == BP_SHADE_FLOW)
        draw_arrows(painter, view, snapshot, viewport);
    bp_regions_draw(painter, view, frame, pane);
    bp_inspector_draw(painter, view, frame, pane);

    int pointed = view->pointer_inside && !bp_view_is_modal(view) ? bp_view_pane_at(view, view->pointer) : -1;
    if (pointed >= 0 && bp_view_has_brush(view)) {
        bp_point centre = {(view->pointer.x + viewport.x - bp_view_pane(view, pointed).x) / view->scale,
                           view->pointer.y / view->scale};
        bp_painter_ring(painter, centre, bp_view_reach(view), 1.5, bp_view_ink(view, 0.8));
    }
}

// Its last line stands at y, and any others above that.
static void draw_pill(bp_painter *painter, bp_area area, double y, uint32_t colour, double opacity, const char *text)
{
    bp_lettering style = {13, false, bp_painter_fade(colour, opacity), BP_ALIGN_CENTRE};
    double middle = area.x + area.width / 2, room = area.width - 60;
    bp_point size = bp_theme_paragraph(painter, middle, NAN, room, style, text);
    y -= size.y - BP_THEME_LINE_HEIGHT;
    bp_painter_box(painter, (bp_area){middle - size.x / 2 - 18, y - 17, size.x + 36, size.y + 17}, 17,
                   bp_painter_fade(BP_THEME_RAISED, 0.96 * opacity));
    bp_theme_paragraph(painter, middle, y + 4.5, room, style, text);
}

void bp_overlay_draw_messages(bp_painter *painter, const bp_view *view, const bp_frame_data *frame)
{
    bp_area area = bp_view_points(view, bp_view_pane(view, 0));
    area.width *= view->pane_count;
    bool is_bare = frame->snapshots[0].population.count == 0 && frame->snapshots[0].obstacles.count == 0;
    if (view->hud && view->live && is_bare && view->info.frame_count == 0 && view->tool == BP_TOOL_LOOK)
        draw_pill(painter, area, area.y + area.height / 2, BP_THEME_BRIGHT, 1,
                  view->info.hints.spawn ? "Move the pointer over the box"
                                         : "Add balls with Spawn, and walls with Wall");
    if (view->notice_opacity > 0 && *view->notice)
        draw_pill(painter, area, area.y + area.height - 44, frame->failed ? BP_THEME_WARNING : BP_THEME_BRIGHT,
                  view->notice_opacity, view->notice);
    if (view->help)
        bp_keys_draw_help(painter, bp_view_points(view, (bp_rect){0, 0, view->width, view->height}));
}

void bp_overlay_draw_tip(bp_painter *painter, const bp_view *view, const bp_frame_data *frame)
{
    const bp_widget *widget = bp_widgets_find(&view->widgets, view->widgets.pointer);
    const char *cap = NULL,
               *text = widget && view->tip_shown && !view->help ? bp_tips_describe(frame, widget->does, &cap) : NULL;
    if (!text || view->typing.purpose != BP_TYPING_NOTHING)
        return;
    const double widest = 300, padding = 10;
    bp_lettering style = {12, false, BP_THEME_BRIGHT, BP_ALIGN_LEFT};
    bp_point size = bp_theme_paragraph(painter, 0, NAN, widest, style, text);
    double cap_room = cap ? bp_painter_text_width(painter, style, cap) + 24 : 0;
    bp_area card = {widget->area.x, widget->area.y + widget->area.height + 8, size.x + cap_room + 2 * padding,
                    size.y + 14};
    card.x = fmin(card.x, view->width / view->scale - card.width - 6);
    if (card.y + card.height > view->height / view->scale)
        card.y = widget->area.y - card.height - 8;
    bp_theme_card(painter, card, 7);
    bp_theme_paragraph(painter, card.x + padding, card.y + 19.5, widest, style, text);
    if (cap)
        bp_theme_key(painter, card.x + padding + size.x + 9, card.y + 19.5, cap);
}
