#include "viewer/overlay.h"

#include "render/colour.h"
#include "viewer/keys.h"
#include "viewer/theme.h"

#include <inttypes.h>
#include <math.h>

#define MIN_CELL_PIXELS 6

static uint32_t ink(const bp_view *view, double opacity)
{
    return bp_painter_fade(bp_colour_is_light(view->look.background) ? 0x10142a : BP_THEME_BRIGHT, opacity);
}

static bp_point in_points(const bp_view *view, bp_point pixel)
{
    return (bp_point){pixel.x / view->scale, pixel.y / view->scale};
}

bool bp_overlay_can_show_cells(const bp_view *view, const bp_snapshot *snapshot)
{
    return fmax(snapshot->cell_width, snapshot->cell_height) * view->camera.scale >= MIN_CELL_PIXELS;
}

// Lines are fainter the closer they lie.
static uint32_t line_ink(const bp_view *view, double spacing)
{
    return ink(view, fmin(0.06 + spacing / 200, 0.3));
}

static void draw_cells(bp_painter *painter, const bp_view *view, const bp_snapshot *snapshot, bp_rect viewport)
{
    bp_rect area = bp_camera_clip(&view->camera, viewport, snapshot->width, snapshot->height, 0);
    bp_area box = bp_view_points(view, area);
    bp_point corner = in_points(view, bp_camera_pixel(&view->camera, viewport, (bp_point){0, 0}));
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

// A ring, and an arrow along the ball's velocity.
static void mark_ball(bp_painter *painter, const bp_view *view, const bp_ball *ball, bp_rect viewport)
{
    bp_point centre = in_points(view, bp_camera_pixel(&view->camera, viewport, (bp_point){ball->x, ball->y}));
    double radius = fmax(ball->radius * view->camera.scale / view->scale + 4, 9), speed = hypot(ball->vx, ball->vy);
    bp_painter_ring(painter, centre, radius + 1.5, 5, bp_painter_fade(view->look.background, 0.7));
    bp_painter_ring(painter, centre, radius, 2, ink(view, 1));
    if (speed == 0)
        return;
    bp_point along = {ball->vx / speed, -ball->vy / speed};
    bp_point tip = {centre.x + along.x * (radius + 22), centre.y + along.y * (radius + 22)};
    bp_painter_line(painter, (bp_point){centre.x + along.x * radius, centre.y + along.y * radius}, tip, 2,
                    ink(view, 1));
    for (int side = -1; side <= 1; side += 2) {
        bp_point barb = {tip.x - 6 * along.x + 4 * side * along.y, tip.y - 6 * along.y - 4 * side * along.x};
        bp_painter_line(painter, tip, barb, 2, ink(view, 1));
    }
}

static void describe_ball(bp_painter *painter, const bp_view *view, const bp_snapshot *snapshot, size_t slot,
                          bp_area pane)
{
    bp_ball ball = bp_snapshot_ball(snapshot, slot);
    bp_area card = {pane.x + pane.width - 226, pane.y + 62, 212, 200};
    bp_area row = {card.x + 16, card.y + 54, card.width - 32, 0};
    uint32_t colour;
    bp_shading_apply(&view->look.shading, snapshot, slot, 1, 1, &colour);
    bp_theme_card(painter, card, 10);
    bp_painter_disc(painter, (bp_point){row.x + 6, card.y + 23}, 6, colour);
    bp_painter_text_within(painter, row.x + 20, card.y + 27, row.width - 20, BP_THEME_HEADING,
                           bp_theme_words("Ball %" PRIu64, ball.id).text);

    // Enough decimals to place the ball within a hundredth of its radius.
    int decimals = (int)fmin(fmax(ceil(2 - log10(ball.radius)), 0), 20);
    bp_theme_row(painter, &row, "x", bp_theme_words("%.*f", decimals, snapshot->origin.x + ball.x).text);
    bp_theme_row(painter, &row, "y", bp_theme_words("%.*f", decimals, snapshot->origin.y + ball.y).text);
    bp_theme_row(painter, &row, "Velocity",
                 bp_theme_words("%s, %s", bp_theme_number(ball.vx).text, bp_theme_number(ball.vy).text).text);
    bp_theme_row(painter, &row, "Speed", bp_theme_number(hypot(ball.vx, ball.vy)).text);
    bp_theme_row(painter, &row, "Radius", bp_theme_number(ball.radius).text);
    bp_theme_row(painter, &row, "Mass", bp_theme_number(ball.mass).text);
    bp_theme_row(painter, &row, "Type", bp_theme_count(ball.type).text);
}

void bp_overlay_draw_pane(bp_painter *painter, const bp_view *view, const bp_moment *moment, int pane)
{
    const bp_snapshot *snapshot = &moment->snapshots[pane];
    bp_rect viewport = bp_view_pane(view, pane);
    if (view->grid && bp_overlay_can_show_cells(view, snapshot))
        draw_cells(painter, view, snapshot, viewport);

    size_t slot;
    if (view->inspected != BP_NO_BALL && bp_snapshot_find(snapshot, view->inspected, &slot)) {
        bp_ball ball = bp_snapshot_ball(snapshot, slot);
        mark_ball(painter, view, &ball, viewport);
        describe_ball(painter, view, snapshot, slot, bp_view_points(view, viewport));
    }

    int pointed = view->pointer_inside ? bp_view_pane_at(view, view->pointer) : -1;
    if (pointed >= 0 && (view->tool == BP_TOOL_STIR || view->tool == BP_TOOL_PUSH)) {
        bp_point pixel = {view->pointer.x + viewport.x - bp_view_pane(view, pointed).x, view->pointer.y};
        bp_painter_ring(painter, in_points(view, pixel), BP_BRUSH_RADIUS, 1.5, ink(view, 0.8));
    }
}

static void draw_pill(bp_painter *painter, bp_area area, double y, uint32_t colour, double opacity, const char *text)
{
    bp_lettering style = {13, false, bp_painter_fade(colour, opacity), BP_ALIGN_CENTRE};
    double width = fmin(bp_painter_text_width(painter, style, text), area.width - 60), middle = area.x + area.width / 2;
    bp_painter_box(painter, (bp_area){middle - width / 2 - 18, y - 17, width + 36, 34}, 17,
                   bp_painter_fade(BP_THEME_RAISED, 0.96 * opacity));
    bp_painter_text_within(painter, middle, y + 4.5, area.width - 60, style, text);
}

void bp_overlay_draw_messages(bp_painter *painter, const bp_view *view, const bp_moment *moment)
{
    bp_area area = bp_view_points(view, bp_view_pane(view, 0));
    area.width *= view->pane_count;
    const char *state = moment->failed       ? "Stopped: a step failed"
                        : moment->warming_up ? "Warming up"
                        : view->paused       ? "Paused"
                                             : NULL;
    if (state && view->hud)
        draw_pill(painter, area, 36, BP_THEME_WARNING, 1, state);
    if (view->hud && view->live && view->spawns_on_hover && moment->snapshots[0].count == 0)
        draw_pill(painter, area, area.height / 2, BP_THEME_BRIGHT, 1, "Move the pointer over the box");
    if (view->notice_opacity > 0)
        draw_pill(painter, area, area.height - 44, BP_THEME_BRIGHT, view->notice_opacity, view->notice);
    if (view->help)
        bp_keys_draw_help(painter,
                          area.width > 720 ? area : bp_view_points(view, (bp_rect){0, 0, view->width, view->height}));
}
