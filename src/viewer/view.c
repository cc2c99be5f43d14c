#include "viewer/view.h"

#include <math.h>
#include <string.h>

// In points: the least room that the HUD is laid out for, and the space round a fitted box.
#define LAYOUT_HEIGHT 720.0
#define LAYOUT_PANE_WIDTH 440.0
#define FIT_MARGIN 22

#define LEAST_COVER 3e-4

static int pixels(const bp_view *view, double points)
{
    return view->hud ? (int)lround(points * view->scale) : 0;
}

bp_rect bp_view_pane(const bp_view *view, int pane)
{
    int left = pixels(view, BP_SIDEBAR_WIDTH), width = (view->width - left) / view->pane_count;
    int height = view->height - (view->pane_count > 1 ? pixels(view, BP_CARD_HEIGHT) : 0);
    return (bp_rect){left + pane * width, 0, width, height};
}

int bp_view_pane_at(const bp_view *view, bp_point pixel)
{
    for (int pane = 0; pane < view->pane_count; pane++)
        if (bp_rect_holds(bp_view_pane(view, pane), pixel))
            return pane;
    return -1;
}

bp_area bp_view_points(const bp_view *view, bp_rect rect)
{
    return (bp_area){rect.x / view->scale, rect.y / view->scale, rect.width / view->scale, rect.height / view->scale};
}

bp_area bp_view_tool_button(const bp_view *view, bp_tool tool)
{
    double width = (BP_SIDEBAR_WIDTH - 2.0 * BP_SIDEBAR_MARGIN) / BP_TOOL_COUNT;
    return (bp_area){BP_SIDEBAR_MARGIN + (int)tool * width, view->height / view->scale - 88, width, 40};
}

static bp_camera fitted_camera(const bp_view *view)
{
    return bp_camera_fit(bp_view_pane(view, 0), view->box_width, view->box_height, pixels(view, FIT_MARGIN));
}

void bp_view_fit(bp_view *view)
{
    view->camera = fitted_camera(view);
    view->fitted = true;
}

void bp_view_resize(bp_view *view, int width, int height, double scale)
{
    double room = fmin(height / LAYOUT_HEIGHT, width / (BP_SIDEBAR_WIDTH + view->pane_count * LAYOUT_PANE_WIDTH));
    view->width = width;
    view->height = height;
    view->scale = fmin(scale, room);
    if (view->fitted)
        bp_view_fit(view);
}

void bp_view_show_hud(bp_view *view, bool hud)
{
    view->hud = hud;
    if (view->fitted)
        bp_view_fit(view);
}

static void keep_box_in_sight(bp_view *view)
{
    bp_rect pane = bp_view_pane(view, 0);
    double across = 0.48 * pane.width / view->camera.scale, down = 0.48 * pane.height / view->camera.scale;
    bp_point *centre = &view->camera.centre;
    centre->x = fmin(fmax(centre->x, -across), view->box_width + across);
    centre->y = fmin(fmax(centre->y, -down), view->box_height + down);
    view->fitted = false;
}

void bp_view_zoom(bp_view *view, const bp_moment *moment, int pane, bp_point pixel, double factor)
{
    // At the closest, the smallest ball fills the pane, and the engine's unit of position is still within a pixel.
    bp_rect viewport = bp_view_pane(view, pane);
    double fit = fitted_camera(view).scale, scale = view->camera.scale;
    double closest = fmin(viewport.height / moment->readouts[pane].smallest_radius, 1 / moment->snapshots[pane].unit);
    closest = fmax(fmax(closest, 8 * fit), scale);
    bp_point place = bp_camera_place(&view->camera, viewport, pixel);
    view->camera.scale = fmin(fmax(scale * factor, fmin(fit / 4, scale)), closest);
    bp_camera_pin(&view->camera, viewport, place, pixel);
    keep_box_in_sight(view);
}

void bp_view_fit_balls(bp_view *view, const bp_snapshot *snapshot)
{
    if (snapshot->count == 0)
        return;
    bp_point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (const bp_chunk *chunk = snapshot->chunks; chunk < snapshot->chunks + snapshot->chunk_count; chunk++) {
        double radius = chunk->largest_radius;
        low = (bp_point){fmin(low.x, chunk->left - radius), fmin(low.y, chunk->bottom - radius)};
        high = (bp_point){fmax(high.x, chunk->right + radius), fmax(high.y, chunk->top + radius)};
    }
    view->camera = bp_camera_fit(bp_view_pane(view, 0), high.x - low.x, high.y - low.y, pixels(view, FIT_MARGIN));
    view->camera.centre = (bp_point){(low.x + high.x) / 2, (low.y + high.y) / 2};
    view->fitted = false;
}

void bp_view_pan(bp_view *view, double right, double down)
{
    view->camera.centre.x -= right / view->camera.scale;
    view->camera.centre.y += down / view->camera.scale;
    keep_box_in_sight(view);
}

static bp_shade scene_shade(const bp_hints *hints, const bp_snapshot *snapshot)
{
    if (hints->colouring == BP_COLOURING_MASS)
        return BP_SHADE_MASS;
    return hints->colouring == BP_COLOURING_OWN || bp_shading_has_own(snapshot) ? BP_SHADE_OWN : BP_SHADE_SPEED;
}

void bp_view_start(bp_view *view, const bp_stage *stage, const bp_moment *moment, const bp_view_settings *settings)
{
    const bp_hints *hints = &stage->starts[0].hints;
    const bp_snapshot *snapshot = &moment->snapshots[0];
    const char *slash = strrchr(stage->cast.scene, '/');
    bp_shade shade = settings->colour >= 0     ? (bp_shade)settings->colour
                     : settings->top_speed > 0 ? BP_SHADE_SPEED
                                               : scene_shade(hints, snapshot);
    *view = (bp_view){.title = slash ? slash + 1 : stage->cast.scene,
                      .pane_count = stage->pane_count,
                      .box_width = snapshot->width,
                      .box_height = snapshot->height,
                      .spawns_on_hover = hints->spawn != NULL,
                      .fitted = true,
                      .look = {.shading = bp_shading_make(shade),
                               .background = hints->background ? hints->background : BP_RENDERER_BACKGROUND,
                               .instanced_only = settings->draw != 0,
                               .least_cover = LEAST_COVER},
                      .hud = !settings->no_hud,
                      .grid = settings->grid,
                      .inspected = BP_NO_BALL};
    view->look.shading.speed_fixed = settings->top_speed > 0;
    if (settings->top_speed > 0)
        view->look.shading.top_speed = settings->top_speed;
    bp_view_resize(view, (int)settings->size[0], (int)settings->size[1], INFINITY);

    view->camera.scale *= settings->zoom;
    bool centred = isnan(settings->centre[0]);
    if (!centred)
        view->camera.centre =
            (bp_point){settings->centre[0] - snapshot->origin.x, settings->centre[1] - snapshot->origin.y};
    view->fitted = centred && settings->zoom == 1;
}
