#include "render/renderer.h"

#include "base/error.h"
#include "base/maths.h"
#include "render/backdrop.h"
#include "render/batch.h"
#include "render/embedded.h"
#include "render/scenery.h"
#include "render/splat.h"
#include "render/wash.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

// While no ball is larger than this many pixels, each is drawn on a point, which costs half as much as two triangles.
#define POINT_MAX_RADIUS 16

#define VISIBLE_RADIUS 1.0 // pixels
#define FAR_RADIUS 0.5     // and the radius from which down a crowd has the whole of its gain

// An item of shaders/ball.vert.
typedef struct disc {
    float x, y, radius;
    uint32_t paint; // 0xHHRRGGBB, where HH is the heading
} disc;

struct bp_renderer {
    bp_backdrop backdrop;
    bp_batch discs;
    bp_painter *painter;
    bp_splat splat;
    bp_wash wash;
    uint32_t *pixels;
    size_t pixel_capacity;
};

// One call's view of the box.
typedef struct sight {
    const bp_snapshot *snapshot;
    const bp_look *look;
    bp_rect area;    // the pixels that show the box
    bp_point corner; // the box's lower left corner, in pixels from the area's corner
    double scale;
    double stretch;  // the most that squashing lengthens a radius
    float splat_max; // radii below this many pixels are splatted
    float splat_min; // and none is splatted smaller than this
} sight;

bp_status bp_renderer_create(bp_renderer **renderer)
{
    *renderer = calloc(1, sizeof **renderer);
    if (!*renderer)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory for the renderer");
    bp_splat_open(&(*renderer)->splat);
    bp_status status =
        bp_batch_open(&(*renderer)->discs, bp_embedded_ball_vert, bp_embedded_ball_frag, NULL, sizeof(disc));
    if (status == BP_OK)
        status = bp_painter_create(&(*renderer)->painter);
    if (status != BP_OK) {
        bp_renderer_destroy(*renderer);
        *renderer = NULL;
    }
    return status;
}

void bp_renderer_destroy(bp_renderer *renderer)
{
    if (!renderer)
        return;
    bp_backdrop_close(&renderer->backdrop);
    bp_batch_close(&renderer->discs);
    bp_painter_destroy(renderer->painter);
    bp_splat_close(&renderer->splat);
    bp_wash_close(&renderer->wash);
    free(renderer->pixels);
    free(renderer);
}

// 0 at rest, and otherwise |vy| / (|vx| + |vy|), from 1 along x to 255 along y. Only squashing needs it.
static uint32_t heading_of(const bp_snapshot *snapshot, const bp_body *body)
{
    float x = fabsf(body->velocity[0]), y = fabsf(body->velocity[1]);
    return snapshot->squash > 0 && x + y > 0 ? 1 + (uint32_t)lroundf(y / (x + y) * 254) : 0;
}

// Returns its radius in pixels if it became a disc, and otherwise 0.
static float add_ball(bp_renderer *renderer, const sight *view, const bp_coloured_body *ball, bp_point image)
{
    double x = view->corner.x + image.x * view->scale, y = view->corner.y - image.y * view->scale;
    float radius = ball->body.radius * (float)view->scale;
    bool small = radius < view->splat_max;
    radius = small && radius < view->splat_min ? view->splat_min : radius;
    double reach = small ? radius : radius * view->stretch + 1;
    if (x < -reach || x > view->area.width + reach || y < -reach || y > view->area.height + reach)
        return 0;
    uint32_t colour = bp_snapshot_colour(view->snapshot, &view->look->scales, ball);
    if (small) {
        bp_splat_add(&renderer->splat, (float)x, (float)y, radius, colour);
        return 0;
    }
    disc *added = bp_batch_add(&renderer->discs);
    if (added)
        *added = (disc){(float)(x + view->area.x), (float)(y + view->area.y), radius,
                        heading_of(view->snapshot, &ball->body) << 24 | (colour & 0xffffff)};
    return radius;
}

// How far away the other part of a ball is drawn, if it lies across a periodic edge; or 0.
static double image_offset(bool wraps, double place, double radius, double period)
{
    return !wraps ? 0 : place < radius ? period : place > period - radius ? -period : 0;
}

// Returns the radius of the largest disc, in pixels.
static double add_balls(bp_renderer *renderer, const sight *view)
{
    const bp_snapshot *snapshot = view->snapshot;
    double largest = 0;
    for (size_t index = 0; index < snapshot->balls.count; index++) {
        const bp_coloured_body *ball = &snapshot->balls.items[index];
        bp_point place = bp_snapshot_place(snapshot, ball, view->look->lag);
        double across = image_offset(snapshot->wraps[0], place.x, ball->body.radius, snapshot->width);
        double up = image_offset(snapshot->wraps[1], place.y, ball->body.radius, snapshot->height);
        for (int row = 0; row <= (up != 0); row++)
            for (int column = 0; column <= (across != 0); column++) {
                bp_point image = {place.x + column * across, place.y + row * up};
                largest = bp_maths_max(largest, add_ball(renderer, view, ball, image));
            }
    }
    return largest;
}

// What the light of the small balls is multiplied by.
static float exposure_of(const sight *view)
{
    const bp_snapshot *snapshot = view->snapshot;
    // Where only the giants were taken, they are all there is to see of the balls.
    if (snapshot->ball_opacity == 0)
        return 1;
    double radius = snapshot->population.radius * view->scale;
    double farness = bp_maths_clamp((BP_SPLAT_MAX_RADIUS - radius) / (BP_SPLAT_MAX_RADIUS - FAR_RADIUS), 0, 1);
    return (float)(snapshot->ball_opacity * pow(fmax(view->look->far_gain, 1), farness));
}

// Replaces the area with the field and the small balls, unless there are none.
static bp_status paint_pixels(bp_renderer *renderer, const bp_target *target, const sight *view)
{
    const bp_snapshot *snapshot = view->snapshot;
    if (snapshot->paint.columns > 0) {
        double enlarged = bp_maths_max(view->splat_min / (snapshot->population.radius * view->scale), 1);
        bp_splat_add_paint(&renderer->splat, snapshot, view->corner, view->scale, (float)(enlarged * enlarged));
    }
    if (!renderer->splat.used && snapshot->field_opacity == 0)
        return BP_OK;
    bp_status status = BP_OK;
    if (snapshot->field_opacity > 0)
        status = bp_wash_paint(&renderer->wash, renderer->pixels, view->area, view->corner, view->scale, snapshot,
                               &view->look->scales, view->look->background);
    if (snapshot->field_opacity == 0 || status != BP_OK)
        for (size_t index = 0, count = (size_t)view->area.width * (size_t)view->area.height; index < count; index++)
            renderer->pixels[index] = 0xff000000 | view->look->background;
    bp_splat_finish(&renderer->splat, renderer->pixels, exposure_of(view));
    bp_target_write(target, view->area, renderer->pixels);
    return status;
}

static bp_status make_room(bp_renderer *renderer, bp_rect area)
{
    size_t count = (size_t)area.width * (size_t)area.height;
    if (count > renderer->pixel_capacity) {
        free(renderer->pixels);
        renderer->pixels = malloc(count * sizeof *renderer->pixels);
        renderer->pixel_capacity = renderer->pixels ? count : 0;
    }
    if (!renderer->pixels)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw on %dx%d pixels", area.width,
                            area.height);
    return bp_splat_begin(&renderer->splat, area.width, area.height);
}

static bp_status draw_discs(bp_renderer *renderer, const bp_target *target, const sight *view, double largest_radius)
{
    double left = view->area.x + view->corner.x, bottom = view->area.y + view->corner.y;
    double right = left + view->snapshot->width * view->scale, top = bottom - view->snapshot->height * view->scale;
    // A periodic edge squashes nothing.
    const float open_x = view->snapshot->wraps[0] ? FLT_MAX / 4 : 0,
                open_y = view->snapshot->wraps[1] ? FLT_MAX / 4 : 0;
    int corners = largest_radius * view->stretch <= fmin(POINT_MAX_RADIUS, bp_dialect_size_points() / 2 - 1) ? 1 : 6;
    bp_batch *discs = &renderer->discs;
    glUniform4f(bp_batch_uniform(discs, "walls"), (float)left - open_x, (float)top - open_y, (float)right + open_x,
                (float)bottom + open_y);
    glUniform1f(bp_batch_uniform(discs, "squash"), (float)view->snapshot->squash);
    return bp_dialect_draw_in_light(target, view->area, discs, corners);
}

bp_status bp_renderer_draw(bp_renderer *renderer, const bp_target *target, bp_rect viewport, const bp_camera *camera,
                           const bp_snapshot *snapshot, const bp_look *look)
{
    sight view = {.snapshot = snapshot,
                  .look = look,
                  .area = bp_camera_clip(camera, viewport, snapshot->width, snapshot->height, 0),
                  .corner = bp_camera_pixel(camera, viewport, (bp_point){0, 0}),
                  .scale = camera->scale,
                  .stretch = 1 / (1 - snapshot->squash),
                  .splat_max = look->instanced_only ? 0 : BP_SPLAT_MAX_RADIUS};
    view.corner.x -= view.area.x;
    view.corner.y -= view.area.y;
    double least_area =
        look->least_cover * viewport.width * viewport.height / fmax((double)snapshot->population.count, 1);
    view.splat_min = (float)fmin(sqrt(least_area / BP_PI), VISIBLE_RADIUS);

    bp_status status = bp_backdrop_draw(&renderer->backdrop, target, viewport, camera, snapshot, look->background);
    if (status != BP_OK || view.area.width == 0 || view.area.height == 0 ||
        (status = make_room(renderer, view.area)) != BP_OK)
        return status;
    double largest_radius = add_balls(renderer, &view);
    // Both run even after a failure, because they also empty their lists.
    status = paint_pixels(renderer, target, &view);
    bp_status drawn = draw_discs(renderer, target, &view, largest_radius);
    if (drawn == BP_OK)
        drawn = bp_scenery_draw(renderer->painter, viewport, camera, snapshot, look);
    bp_target_use(target);
    return status != BP_OK ? status : drawn;
}
