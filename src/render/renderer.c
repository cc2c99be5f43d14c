// Draws a snapshot in four passes, from back to front:
//
//     1. the background: the box, its outline and its surroundings
//     2. the field and the small balls, which are rasterised ("splatted") on the CPU and uploaded
//     3. the larger balls, as discs (shaders/ball.vert)
//     4. the obstacles, and the sides of the box that have a temperature
#include "render/renderer.h"

#include "base/error.h"
#include "base/maths.h"
#include "render/draw_list.h"
#include "render/embedded.h"
#include "render/raster.h"
#include "render/vertex_batch.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// These radii are in pixels.
#define MAX_POINT_RADIUS 16     // if no disc is larger, all are point sprites, at half the cost of two triangles
#define MAX_ENLARGED_RADIUS 1.0 // the style's min_coverage enlarges no ball beyond this
#define FULL_GAIN_RADIUS 0.5    // the style's far_gain applies in full up to this typical radius

// These thicknesses are in pixels. The first two grow in proportion in a viewport that is taller than BASE_HEIGHT.
#define MIN_WALL_THICKNESS 2.0
#define SIDE_THICKNESS 6.0
#define HIGHLIGHT_THICKNESS 3.0
#define BASE_HEIGHT 720.0

#define HIGHLIGHT_COLOUR 0xffc24d

// One ball, as shaders/ball.vert reads it. Lengths are in pixels.
typedef struct disc {
    float x, y, radius;
    uint32_t heading_and_colour; // 0xHHRRGGBB
} disc;

// All that the background's image depends on, besides its size. It has no padding, so memcmp can compare two.
typedef struct background_key {
    bp_rect outline, box;
    uint32_t colour;
    int periodic[2];
} background_key;

struct bp_renderer {
    bp_framebuffer background;
    background_key background_key;
    bp_raster *raster;
    bp_vertex_batch discs;
    bp_draw_list *walls;
};

// The arguments of one call of bp_renderer_draw, and what follows from them.
typedef struct view_state {
    const bp_framebuffer *target;
    bp_rect viewport;
    const bp_camera *camera;
    const bp_snapshot *snapshot;
    const bp_render_style *style;
    bp_rect area;    // the pixels that show the box
    bp_point corner; // the box's lower left corner, in pixels from the area's top left corner
    double scale;    // pixels per unit of length
    double stretch;  // the largest factor by which squashing against a wall lengthens a radius
    float splat_max; // a ball whose radius is below this many pixels is splatted
    float splat_min; // a splat is enlarged to at least this radius
} view_state;

bp_status bp_renderer_create(bp_renderer **renderer)
{
    bp_renderer *made = *renderer = calloc(1, sizeof *made);
    if (made)
        made->raster = bp_raster_create();
    bp_status status =
        made && made->raster
            ? bp_vertex_batch_open(&made->discs, bp_embedded_ball_vert, bp_embedded_ball_frag, NULL, sizeof(disc))
            : bp_error_set(BP_ERROR_MEMORY, "there is not enough memory for the renderer");
    if (made && status == BP_OK)
        status = bp_draw_list_create(&made->walls);
    if (status != BP_OK) {
        bp_renderer_destroy(made);
        *renderer = NULL;
    }
    return status;
}

void bp_renderer_destroy(bp_renderer *renderer)
{
    if (!renderer)
        return;
    bp_framebuffer_close(&renderer->background);
    bp_raster_destroy(renderer->raster);
    bp_vertex_batch_close(&renderer->discs);
    bp_draw_list_destroy(renderer->walls);
    free(renderer);
}

// ---- The background

// Fills the four strips that lie inside `outer` and outside `inner`.
static void fill_between(bp_rect outer, bp_rect inner, uint32_t left_and_right, uint32_t top_and_bottom)
{
    int right = inner.x + inner.width, bottom = inner.y + inner.height;
    bp_framebuffer_fill((bp_rect){outer.x, outer.y, outer.width, inner.y - outer.y}, top_and_bottom);
    bp_framebuffer_fill((bp_rect){outer.x, bottom, outer.width, outer.y + outer.height - bottom}, top_and_bottom);
    bp_framebuffer_fill((bp_rect){outer.x, inner.y, inner.x - outer.x, inner.height}, left_and_right);
    bp_framebuffer_fill((bp_rect){right, inner.y, outer.x + outer.width - right, inner.height}, left_and_right);
}

// The box's outline is fainter along a periodic edge than along a solid side.
static uint32_t outline_colour(uint32_t background, bool periodic)
{
    return bp_colour_mix(background, bp_colour_is_light(background) ? 0x000000 : 0xb4c0ff, periodic ? 0.1 : 0.3);
}

// The image is cached until it changes, because software OpenGL copies a rectangle ten times as fast as it fills one.
static bp_status draw_background(bp_renderer *renderer, const view_state *view)
{
    const bp_snapshot *snapshot = view->snapshot;
    bp_rect whole = {0, 0, view->viewport.width, view->viewport.height};
    // The outline is 1 pixel thick, plus 1 for each 1200 pixels of height.
    background_key key = {
        .outline = bp_camera_box_rect(view->camera, whole, snapshot->width, snapshot->height, 1 + whole.height / 1200),
        .box = bp_camera_box_rect(view->camera, whole, snapshot->width, snapshot->height, 0),
        .colour = view->style->background,
        .periodic = {snapshot->periodic[0], snapshot->periodic[1]}};
    bp_framebuffer *cache = &renderer->background;
    if (cache->width != whole.width || cache->height != whole.height ||
        memcmp(&key, &renderer->background_key, sizeof key) != 0) {
        bp_status status = bp_framebuffer_resize(cache, whole.width, whole.height);
        if (status != BP_OK)
            return status;
        renderer->background_key = key;
        bp_framebuffer_bind(cache);
        bp_framebuffer_fill(whole, key.colour); // filling a whole framebuffer is quicker than filling the box alone
        uint32_t outside = bp_colour_mix(key.colour, 0x000000, bp_colour_is_light(key.colour) ? 0.07 : 0.4);
        fill_between(whole, key.outline, outside, outside);
        fill_between(key.outline, key.box, outline_colour(key.colour, key.periodic[0]),
                     outline_colour(key.colour, key.periodic[1]));
    }
    bp_framebuffer_bind(view->target);
    bp_gl_compat_blit(cache, view->viewport.x, view->viewport.y);
    return BP_OK;
}

// ---- Balls and fields

// Encodes a ball's direction in one byte, for the shader's squashing: 0 at rest, and otherwise |vy| / (|vx| + |vy|)
// mapped to 1 (along x) to 255 (along y).
static uint32_t heading_of(const bp_snapshot *snapshot, const bp_body *body)
{
    float x = fabsf(body->velocity[0]), y = fabsf(body->velocity[1]);
    return snapshot->squash > 0 && x + y > 0 ? 1 + (uint32_t)lroundf(y / (x + y) * 254) : 0;
}

// Adds a ball as a splat or a disc, unless it is out of view. Returns a disc's radius in pixels, and otherwise 0.
static float add_ball(bp_renderer *renderer, const view_state *view, const bp_coloured_body *ball, bp_point position)
{
    double x = view->corner.x + position.x * view->scale, y = view->corner.y - position.y * view->scale;
    float radius = ball->body.radius * (float)view->scale;
    bool small = radius < view->splat_max;
    radius = small && radius < view->splat_min ? view->splat_min : radius;
    double reach = small ? radius : radius * view->stretch + 1;
    if (x < -reach || x > view->area.width + reach || y < -reach || y > view->area.height + reach)
        return 0;
    uint32_t colour = bp_snapshot_colour(view->snapshot, &view->style->scales, ball);
    if (small) {
        bp_raster_splat(renderer->raster, (float)x, (float)y, radius, colour);
        return 0;
    }
    disc *added = bp_vertex_batch_add(&renderer->discs);
    if (added)
        *added = (disc){(float)(x + view->area.x), (float)(y + view->area.y), radius,
                        heading_of(view->snapshot, &ball->body) << 24 | (colour & 0xffffff)};
    return radius;
}

// A ball that lies across a periodic edge is drawn at both sides. Returns the offset of the second image, or 0.
static double image_offset(bool periodic, double coordinate, double radius, double period)
{
    return !periodic ? 0 : coordinate < radius ? period : coordinate > period - radius ? -period : 0;
}

// Adds all of the snapshot's single balls. Returns the radius of the largest disc, in pixels.
static double add_balls(bp_renderer *renderer, const view_state *view)
{
    const bp_snapshot *snapshot = view->snapshot;
    double largest = 0;
    for (size_t index = 0; index < snapshot->balls.count; index++) {
        const bp_coloured_body *ball = &snapshot->balls.items[index];
        bp_point position = bp_snapshot_position(snapshot, ball, view->style->lag);
        double dx = image_offset(snapshot->periodic[0], position.x, ball->body.radius, snapshot->width);
        double dy = image_offset(snapshot->periodic[1], position.y, ball->body.radius, snapshot->height);
        // Each loop runs a second time only if the ball has a second image along that axis.
        for (int row = 0; row <= (dy != 0); row++)
            for (int column = 0; column <= (dx != 0); column++) {
                bp_point image = {position.x + column * dx, position.y + row * dy};
                largest = bp_maths_max(largest, add_ball(renderer, view, ball, image));
            }
    }
    return largest;
}

// Finishes the CPU's image of the field and the small balls, and uploads it unless it is empty.
static void draw_raster(bp_renderer *renderer, const view_state *view)
{
    const bp_snapshot *snapshot = view->snapshot;
    double radius = snapshot->stats.typical_radius * view->scale;
    if (snapshot->pixel_sums.columns > 0) {
        double enlargement = bp_maths_max(view->splat_min / radius, 1);
        bp_raster_add_pixel_sums(renderer->raster, (float)(enlargement * enlargement));
    }
    // `farness` rises from 0 to 1 as the typical ball shrinks. If ball_opacity is 0, the snapshot lists only the balls
    // that the field leaves out, and those must stay visible.
    double farness = bp_maths_clamp((BP_RASTER_MAX_RADIUS - radius) / (BP_RASTER_MAX_RADIUS - FULL_GAIN_RADIUS), 0, 1);
    double exposure =
        snapshot->ball_opacity == 0 ? 1 : snapshot->ball_opacity * pow(fmax(view->style->far_gain, 1), farness);
    uint32_t *pixels =
        bp_raster_finish(renderer->raster, &view->style->scales, view->style->background, (float)exposure);
    if (pixels) {
        glBindTexture(GL_TEXTURE_2D, view->target->texture);
        bp_gl_compat_upload(view->area, pixels);
    }
}

static bp_status draw_discs(bp_renderer *renderer, const view_state *view, double largest_radius)
{
    double left = view->area.x + view->corner.x, bottom = view->area.y + view->corner.y;
    double right = left + view->snapshot->width * view->scale, top = bottom - view->snapshot->height * view->scale;
    // A periodic edge must not squash the balls, so the shader is told that it is very far away.
    float far_x = view->snapshot->periodic[0] ? FLT_MAX / 4 : 0, far_y = view->snapshot->periodic[1] ? FLT_MAX / 4 : 0;
    bool as_points = largest_radius * view->stretch <= fmin(MAX_POINT_RADIUS, bp_gl_compat_enable_points() / 2 - 1);
    bp_vertex_batch *discs = &renderer->discs;
    glUniform4f(bp_vertex_batch_uniform(discs, "walls"), (float)left - far_x, (float)top - far_y, (float)right + far_x,
                (float)bottom + far_y);
    glUniform1f(bp_vertex_batch_uniform(discs, "squash"), (float)view->snapshot->squash);
    return bp_gl_compat_draw_linear(view->target, view->area, discs, as_points ? 1 : 6); // vertices for each ball
}

// ---- Walls

uint32_t bp_renderer_wall_colour(const bp_render_style *style, double temperature)
{
    if (temperature > 0)
        return temperature > style->hot_threshold ? 0xff5c38 : 0x3ec5ff;
    return bp_colour_is_light(style->background) ? 0x3a4160 : 0x9aa5d4;
}

// Clips the segment from (u1, v1) to (u2, v2) to low <= u <= high. Returns false if nothing is left.
static bool clip_segment(double *u1, double *v1, double *u2, double *v2, double low, double high)
{
    if (fmax(*u1, *u2) < low || fmin(*u1, *u2) > high)
        return false;
    double slope = *u2 != *u1 ? (*v2 - *v1) / (*u2 - *u1) : 0;
    double start = bp_maths_clamp(*u1, low, high), end = bp_maths_clamp(*u2, low, high);
    *v1 += (start - *u1) * slope;
    *v2 += (end - *u2) * slope;
    *u1 = start;
    *u2 = end;
    return true;
}

// Adds one line of a wall, or the wider highlight that goes under it. The line is clipped to the viewport in doubles,
// because the shader's floats are too coarse for an end that is far off the screen.
static void add_line(bp_draw_list *list, const view_state *view, const bp_obstacle_line *line, double min_thickness,
                     bool highlight)
{
    bp_rect viewport = view->viewport;
    bp_point lag = {line->travel.x * view->style->lag, line->travel.y * view->style->lag};
    bp_point from = bp_camera_to_pixel(view->camera, viewport, (bp_point){line->from.x - lag.x, line->from.y - lag.y});
    bp_point to = bp_camera_to_pixel(view->camera, viewport, (bp_point){line->to.x - lag.x, line->to.y - lag.y});
    double width =
        fmax(2 * line->half_thickness * view->scale, min_thickness) + (highlight ? 2 * HIGHLIGHT_THICKNESS : 0);
    if (clip_segment(&from.x, &from.y, &to.x, &to.y, viewport.x - width, viewport.x + viewport.width + width) &&
        clip_segment(&from.y, &from.x, &to.y, &to.x, viewport.y - width, viewport.y + viewport.height + width))
        bp_draw_list_line(list, from, to, width,
                          highlight ? HIGHLIGHT_COLOUR : bp_renderer_wall_colour(view->style, line->temperature));
}

static bp_status draw_walls(bp_draw_list *list, const view_state *view)
{
    const bp_snapshot *snapshot = view->snapshot;
    const bp_obstacles *obstacles = &snapshot->obstacles;
    const bp_render_style *style = view->style;
    double enlargement = fmax(view->viewport.height / BASE_HEIGHT, 1);
    bp_draw_list_begin(list, 1); // one pixel per point, so lengths are in pixels
    for (size_t index = 0; index < obstacles->count && style->has_highlight; index++)
        if (obstacles->lines[index].wall == style->highlighted_wall)
            add_line(list, view, &obstacles->lines[index], MIN_WALL_THICKNESS * enlargement, true);
    for (size_t index = 0; index < obstacles->count; index++)
        add_line(list, view, &obstacles->lines[index], MIN_WALL_THICKNESS * enlargement, false);
    bp_framebuffer_clip(view->area);
    bp_status status = bp_draw_list_finish(list);
    if (status != BP_OK)
        return status;

    // A side is centred on the box's edge and not clipped to the box, so that it shows with or without a margin.
    for (int side = BP_WALL_LEFT; side <= BP_WALL_TOP; side++) {
        bp_obstacle_line line = {
            .from = {side == BP_WALL_RIGHT ? snapshot->width : 0, side == BP_WALL_TOP ? snapshot->height : 0},
            .to = {side == BP_WALL_LEFT ? 0 : snapshot->width, side == BP_WALL_BOTTOM ? 0 : snapshot->height},
            .temperature = obstacles->side_temperatures[side]};
        double thickness = line.temperature > 0 ? SIDE_THICKNESS * enlargement : 0;
        if (style->has_highlight && style->highlighted_wall == (uint32_t)side)
            add_line(list, view, &line, thickness, true);
        if (line.temperature > 0)
            add_line(list, view, &line, thickness, false);
    }
    bp_framebuffer_clip(view->viewport);
    return bp_draw_list_finish(list);
}

bp_status bp_renderer_draw(bp_renderer *renderer, const bp_framebuffer *target, bp_rect viewport,
                           const bp_camera *camera, const bp_snapshot *snapshot, const bp_render_style *style)
{
    bp_rect area = bp_camera_box_rect(camera, viewport, snapshot->width, snapshot->height, 0);
    bp_point corner = bp_camera_to_pixel(camera, viewport, (bp_point){0, 0});
    double min_ball_area =
        style->min_coverage * viewport.width * viewport.height / fmax((double)snapshot->stats.count, 1);
    view_state view = {target,
                       viewport,
                       camera,
                       snapshot,
                       style,
                       area,
                       .corner = {corner.x - area.x, corner.y - area.y},
                       .scale = camera->scale,
                       .stretch = 1 / (1 - snapshot->squash),
                       .splat_max = style->instanced_only ? 0 : BP_RASTER_MAX_RADIUS,
                       .splat_min = (float)fmin(sqrt(min_ball_area / BP_PI), MAX_ENLARGED_RADIUS)};

    bp_status status = draw_background(renderer, &view);
    if (status != BP_OK || area.width == 0 || area.height == 0)
        return status;
    status = bp_raster_begin(renderer->raster, snapshot, area, view.corner, view.scale);
    if (status != BP_OK)
        return status;
    double largest_radius = add_balls(renderer, &view);
    draw_raster(renderer, &view);
    status = draw_discs(renderer, &view, largest_radius);
    if (status == BP_OK)
        status = draw_walls(renderer->walls, &view);
    bp_framebuffer_bind(target);
    return status;
}
