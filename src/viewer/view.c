// Lays out the view, moves its camera, and updates the view from each frame (the data for one picture; see worlds.h).
// view.h shows the layout, and defines panes, points and positions.
#include "viewer/view.h"

#include "base/error.h"
#include "base/maths.h"
#include "viewer/simulation.h"

// The smallest picture that the HUD is laid out for, in points.
#define LAYOUT_WIDTH 1152.0
#define LAYOUT_HEIGHT 720.0

#define MIN_FILL 0.85    // the HUD is drawn at no less than this fraction of the largest scale that would fit
#define FIT_MARGIN 14    // points round a fitted box
#define DEFAULT_BRUSH 56 // points

// How far the renderer enlarges and brightens balls that are too small to see: see bp_render_style.
#define MIN_COVERAGE 3e-4
#define FAR_GAIN 3

const char *const bp_view_draw_words[] = {"auto", "instanced", NULL};

bp_status bp_view_check_settings(const bp_view_settings *settings, const bp_options *overrides)
{
    const double *size = settings->size;
    if (size[0] != floor(size[0]) || size[1] != floor(size[1]))
        return bp_error_set(BP_ERROR_ARGUMENT, "--size must be whole numbers of pixels, not %gx%g", size[0], size[1]);
    if (settings->compare && bp_options_given(overrides, BP_OPTION_MODE))
        return bp_error_set(BP_ERROR_ARGUMENT, "--compare shows both the elastic and the swap mode; leave out --mode");
    if (settings->colour_maximum > 0 && settings->colour != BP_COLOUR_SPEED &&
        (settings->colour < 0 || !bp_colour_is_field((bp_colour_mode)settings->colour)))
        return bp_error_set(BP_ERROR_ARGUMENT, "--top needs --colour speed, density, temperature, flow or vorticity");
    return BP_OK;
}

// ---- Layout ---------------------------------------------------------------------------------------------------------

// Converts a length in the HUD from points to pixels. Returns 0 while the HUD is hidden.
static int hud_pixels(const bp_view *view, double points)
{
    return view->hud ? (int)lround(points * view->scale) : 0;
}

bp_rect bp_view_pane(const bp_view *view, int pane)
{
    int left = hud_pixels(view, BP_SIDEBAR_WIDTH), width = (view->width - left) / view->pane_count;
    int top = view->interactive ? hud_pixels(view, BP_TOOLBAR_HEIGHT) : 0;
    int bottom = view->height - hud_pixels(view, view->pane_count > 1 ? BP_COMPARISON_HEIGHT : BP_PLOTS_HEIGHT);
    return (bp_rect){left + pane * width, top, width, bottom - top};
}

int bp_view_pane_at(const bp_view *view, bp_point pixel)
{
    for (int pane = 0; pane < view->pane_count; pane++)
        if (bp_rect_contains(bp_view_pane(view, pane), pixel))
            return pane;
    return -1;
}

bp_point bp_view_point(const bp_view *view, bp_point pixel)
{
    return (bp_point){pixel.x / view->scale, pixel.y / view->scale};
}

bp_ui_rect bp_view_area(const bp_view *view, bp_rect rect)
{
    return (bp_ui_rect){rect.x / view->scale, rect.y / view->scale, rect.width / view->scale,
                        rect.height / view->scale};
}

bp_point bp_view_project(const bp_view *view, int pane, bp_point position)
{
    return bp_view_point(view, bp_camera_to_pixel(&view->camera, bp_view_pane(view, pane), position));
}

void bp_view_resize(bp_view *view, int width, int height, double scale)
{
    double largest = fmin(height / LAYOUT_HEIGHT, width / LAYOUT_WIDTH);
    view->width = width;
    view->height = height;
    view->scale = fmin(fmax(scale, MIN_FILL * largest), largest);
    if (view->fitted)
        bp_view_fit(view);
}

bool bp_view_has_brush(const bp_view *view)
{
    return view->tool >= BP_TOOL_SPAWN && view->tool <= BP_TOOL_ERASE;
}

bool bp_view_is_modal(const bp_view *view)
{
    return view->menu != BP_MENU_NONE || view->prompt.kind >= BP_PROMPT_SAVE;
}

double bp_view_tool_radius(const bp_view *view)
{
    return view->tool == BP_TOOL_WALL ? view->brush / 14 : view->brush;
}

uint32_t bp_view_foreground(const bp_view *view, double opacity)
{
    return bp_draw_list_fade(bp_colour_is_light(view->style.background) ? 0x10142a : BP_THEME_BRIGHT, opacity);
}

// ---- The camera -----------------------------------------------------------------------------------------------------

static bp_camera fitted_camera(const bp_view *view)
{
    return bp_camera_fit(bp_view_pane(view, 0), view->box_width, view->box_height, hud_pixels(view, FIT_MARGIN));
}

void bp_view_fit(bp_view *view)
{
    view->camera = fitted_camera(view);
    view->fitted = true;
    view->following = false;
}

void bp_view_fit_balls(bp_view *view, const bp_snapshot *snapshot)
{
    if (snapshot->stats.count == 0)
        return;
    bp_point low = snapshot->stats.low, high = snapshot->stats.high;
    view->following = false;
    view->camera = bp_camera_fit(bp_view_pane(view, 0), high.x - low.x, high.y - low.y, hud_pixels(view, FIT_MARGIN));
    view->camera.centre = (bp_point){(low.x + high.x) / 2, (low.y + high.y) / 2};
    view->fitted = false;
}

// Limits the camera so that the box reaches at least 2% of the way into the pane. Call it after the user has moved the
// camera.
static void keep_box_in_sight(bp_view *view)
{
    bp_rect pane = bp_view_pane(view, 0);
    double across = 0.48 * pane.width / view->camera.scale, down = 0.48 * pane.height / view->camera.scale;
    bp_point *centre = &view->camera.centre;
    centre->x = fmin(fmax(centre->x, -across), view->box_width + across);
    centre->y = fmin(fmax(centre->y, -down), view->box_height + down);
    view->fitted = false;
}

void bp_view_zoom(bp_view *view, const bp_frame_data *frame, int pane, bp_point pixel, double factor)
{
    // A scale is in pixels per unit of length. Zooming in stops when the smallest ball's radius fills the pane's
    // height, or when the resolution of the engine's fixed-point positions fills a pixel, but never below 8 times the
    // fitted scale. Zooming out stops at a quarter of the fitted scale. A scale already past a limit may stay there.
    bp_rect viewport = bp_view_pane(view, pane);
    double fit = fitted_camera(view).scale, scale = view->camera.scale;
    double closest = fmin(viewport.height / frame->readouts[pane].smallest_radius, 1 / frame->snapshots[pane].unit);
    closest = fmax(fmax(closest, 8 * fit), scale);
    bp_point position = bp_camera_to_world(&view->camera, viewport, pixel);
    view->camera.scale = fmin(fmax(scale * factor, fmin(fit / 4, scale)), closest);
    bp_camera_pin(&view->camera, viewport, position, pixel);
    keep_box_in_sight(view);
}

void bp_view_pan(bp_view *view, double right, double down)
{
    view->following = false;
    view->camera.centre.x -= right / view->camera.scale;
    view->camera.centre.y += down / view->camera.scale;
    keep_box_in_sight(view);
}

// ---- Frames ---------------------------------------------------------------------------------------------------------

bool bp_view_reports_slowdown(const bp_view *view)
{
    return !view->paused && !view->info.hints.best_effort_pace && !bp_worlds_is_playback(&view->info) &&
           view->pace < BP_MAX_PACE;
}

_Static_assert(BP_COLOURING_VORTICITY - BP_COLOURING_OWN == BP_COLOUR_VORTICITY, "both list the colours in one order");

// The colour is the user's choice, or else the scene's, or else one that suits the balls. A bp_colouring is a
// bp_colour_mode plus BP_COLOURING_OWN, so the colour mode -1 (no choice) becomes BP_COLOURING_AUTOMATIC.
bp_frame_request bp_view_request(const bp_view *view)
{
    const bp_scene_info *info = &view->info;
    bp_rect pane = bp_view_pane(view, 0);
    bp_snapshot_view snapshot_view = {.camera = view->camera,
                                      .width = pane.width,
                                      .height = pane.height,
                                      .instanced_only = view->style.instanced_only};
    if (view->colour_mode >= 0 && (view->colour_mode != BP_COLOUR_COLLISION || !bp_worlds_is_playback(info))) {
        snapshot_view.colour_mode = (bp_colour_mode)view->colour_mode;
    } else if (info->hints.colouring != BP_COLOURING_AUTOMATIC) {
        snapshot_view.colour_mode = (bp_colour_mode)(info->hints.colouring - BP_COLOURING_OWN);
    } else {
        snapshot_view.colour_mode =
            info->extremes.has_colours || info->extremes.has_types ? BP_COLOUR_OWN : BP_COLOUR_SPEED;
        snapshot_view.flow_when_far = !info->extremes.has_colours;
    }
    return (bp_frame_request){.scene_serial = info->scene_serial,
                              .snapshot_view = snapshot_view,
                              .inspected_ball = view->inspected_ball,
                              .inspected_wall = view->inspected_wall,
                              .following = view->following,
                              .colouring = (bp_colouring)(BP_COLOURING_OWN + view->colour_mode)};
}

// Resets the view for the frame's scene. A pace factor above 0 marks a checkpoint that was saved from a window, whose
// pace and colouring then replace the user's.
static void adopt_scene(bp_view *view, const bp_frame_data *frame)
{
    const bp_hints *hints = &frame->info.hints;
    view->info = frame->info;
    view->box_width = frame->snapshots[0].width;
    view->box_height = frame->snapshots[0].height;
    view->style.background = hints->background ? hints->background : BP_RENDERER_BACKGROUND;
    view->style.hot_threshold = frame->info.temperature;
    view->inspected_ball = hints->trail_id ? hints->trail_id : BP_NO_BALL;
    view->inspected_wall = BP_NO_WALL;
    if (hints->pace_factor > 0) {
        view->pace = bp_maths_clamp(hints->pace_factor, 1 / BP_MAX_PACE, BP_MAX_PACE);
        view->colour_mode = -1;
    }
    bp_view_fit(view);
}

bool bp_view_find_inspected(const bp_view *view, const bp_frame_data *frame, int pane, bp_point *position)
{
    const bp_trail *trail = &frame->trails[pane];
    const bp_snapshot *snapshot = &frame->snapshots[pane];
    if (trail->id != view->inspected_ball || !trail->found)
        return false;
    *position = bp_snapshot_position(snapshot, &trail->ball, 0);
    // In slow motion, the snapshot also has the balls' earlier states, and the position is interpolated.
    for (size_t index = 0; index < snapshot->previous.count; index++)
        if (snapshot->balls.items[index].body.id == trail->id)
            *position = bp_snapshot_position(snapshot, &snapshot->balls.items[index], view->style.lag);
    return true;
}

void bp_view_update(bp_view *view, const bp_frame_data *frame, double lag)
{
    bool refits = view->fitted && view->pane_count != frame->pane_count;
    view->pane_count = frame->pane_count;
    if (frame->info.scene_serial != view->info.scene_serial)
        adopt_scene(view, frame);
    // A trajectory's box may change from frame to frame.
    refits |= view->fitted &&
              (view->box_width != frame->snapshots[0].width || view->box_height != frame->snapshots[0].height);
    view->box_width = frame->snapshots[0].width;
    view->box_height = frame->snapshots[0].height;
    view->info = frame->info;
    if (refits)
        bp_view_fit(view);
    // While a trajectory is played, only the tools that change nothing are available.
    if (bp_worlds_is_playback(&frame->info) && view->tool != BP_TOOL_MEASURE)
        view->tool = BP_TOOL_LOOK;
    view->style.scales = frame->scales;
    view->style.lag = lag;
    view->style.has_highlight = view->inspected_wall != BP_NO_WALL;
    view->style.highlighted_wall = view->inspected_wall;
    if (view->following && bp_view_find_inspected(view, frame, 0, &view->camera.centre))
        view->fitted = false;
}

bp_status bp_view_start(bp_view *view, bp_worlds *worlds, const bp_view_settings *settings, bool interactive)
{
    bp_frame_data first = {0};
    bp_status status = bp_worlds_capture(worlds, NULL, &first);
    if (status != BP_OK) {
        bp_worlds_free_frame(&first);
        return status;
    }
    *view =
        (bp_view){.pane_count = worlds->pane_count,
                  .pace = 1,
                  .style = {.instanced_only = settings->draw != 0, .min_coverage = MIN_COVERAGE, .far_gain = FAR_GAIN},
                  .hud = !settings->no_hud,
                  .grid = settings->grid,
                  .interactive = interactive,
                  .brush = DEFAULT_BRUSH};
    bp_view_resize(view, (int)settings->size[0], (int)settings->size[1], INFINITY); // the largest HUD that fits
    adopt_scene(view, &first);
    view->colour_mode = settings->colour >= 0 ? settings->colour : settings->top_speed > 0 ? BP_COLOUR_SPEED : -1;
    if (settings->top_speed > 0)
        bp_colour_fix_scale(&worlds->scales, BP_COLOUR_SPEED, settings->top_speed);
    if (settings->colour_maximum > 0)
        bp_colour_fix_scale(&worlds->scales, (bp_colour_mode)settings->colour, settings->colour_maximum);

    view->camera.scale *= settings->zoom;
    bool centred = isnan(settings->centre[0]);
    bp_point origin = first.snapshots[0].origin;
    if (!centred)
        view->camera.centre = (bp_point){settings->centre[0] - origin.x, settings->centre[1] - origin.y};
    view->fitted = centred && settings->zoom == 1;
    bp_worlds_free_frame(&first);
    return BP_OK;
}
