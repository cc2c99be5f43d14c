#include "render/renderer.h"

#include "render/backdrop.h"
#include "render/batch.h"
#include "render/embedded.h"
#include "render/splat.h"

#include <math.h>
#include <stdlib.h>

// While no ball is larger than this many pixels, each is drawn on a point, which costs half as much as two triangles.
#define POINT_MAX_RADIUS 16

#define VISIBLE_RADIUS 1.0 // pixels
#define PI 3.14159265358979323846

// An item of shaders/ball.vert.
typedef struct disc {
    float x, y, radius;
    uint32_t paint; // 0xHHRRGGBB, where HH is the heading
} disc;

struct bp_renderer {
    bp_backdrop backdrop;
    bp_batch discs;
    bp_splat splat;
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
    size_t stride;   // of the sample of small balls
} sight;

bp_status bp_renderer_create(bp_renderer **renderer)
{
    *renderer = calloc(1, sizeof **renderer);
    if (!*renderer)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory for the renderer");
    bp_splat_open(&(*renderer)->splat);
    bp_status status =
        bp_batch_open(&(*renderer)->discs, bp_embedded_ball_vert, bp_embedded_ball_frag, NULL, sizeof(disc));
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
    bp_splat_close(&renderer->splat);
    free(renderer);
}

static bool chunk_is_in_sight(const sight *view, const bp_chunk *chunk, bp_point corner)
{
    double reach = chunk->largest_radius * view->scale * view->stretch;
    return corner.x + chunk->right * view->scale + reach > 0 &&
           corner.x + chunk->left * view->scale - reach < view->area.width &&
           corner.y - chunk->bottom * view->scale + reach > 0 &&
           corner.y - chunk->top * view->scale - reach < view->area.height;
}

static size_t choose_stride(const sight *view)
{
    size_t in_sight = 0;
    for (size_t chunk = 0; chunk < view->snapshot->chunk_count; chunk++)
        in_sight += chunk_is_in_sight(view, &view->snapshot->chunks[chunk], view->corner) ? BP_CHUNK_SIZE : 0;
    return view->look->ball_limit ? in_sight / view->look->ball_limit + 1 : 1;
}

// 0 at rest, and otherwise |vy| / (|vx| + |vy|), from 1 along x to 255 along y. Only squashing needs it.
static uint32_t heading_of(const bp_snapshot *snapshot, size_t slot)
{
    if (snapshot->squash == 0)
        return 0;
    float x = fabsf(bp_snapshot_get(snapshot, BP_FIELD_VX, slot).real);
    float y = fabsf(bp_snapshot_get(snapshot, BP_FIELD_VY, slot).real);
    return x + y > 0 ? 1 + (uint32_t)lroundf(y / (x + y) * 254) : 0;
}

static void add_disc(bp_renderer *renderer, const sight *view, size_t slot, bp_speck ball)
{
    disc *added = bp_batch_add(&renderer->discs);
    if (added)
        *added = (disc){ball.x + (float)view->area.x, ball.y + (float)view->area.y, ball.radius,
                        heading_of(view->snapshot, slot) << 24 | (ball.colour & 0xffffff)};
}

static bp_status add_chunk(bp_renderer *renderer, const sight *view, size_t chunk, bp_point corner)
{
    const bp_snapshot *snapshot = view->snapshot;
    bool all_small = snapshot->chunks[chunk].largest_radius * view->scale < view->splat_max;
    size_t stride = all_small ? view->stride : 1;
    size_t start = chunk * BP_CHUNK_SIZE, first = (start + stride - 1) / stride * stride;
    size_t last = start + BP_CHUNK_SIZE < snapshot->count ? start + BP_CHUNK_SIZE : snapshot->count;
    size_t count = first < last ? (last - first + stride - 1) / stride : 0;

    uint32_t colours[BP_CHUNK_SIZE];
    bp_shading_apply(&view->look->shading, snapshot, first, count, stride, colours);

    const bp_word *xs = snapshot->columns[BP_FIELD_X].values, *ys = snapshot->columns[BP_FIELD_Y].values;
    const bp_column radii = snapshot->columns[BP_FIELD_RADIUS];
    const double pixels_per_unit = snapshot->unit * view->scale;
    const float scale = (float)view->scale, splat_min = view->splat_min, splat_max = view->splat_max;
    const float half_width = (float)view->area.width / 2, half_height = (float)view->area.height / 2;
    bp_speck specks[BP_CHUNK_SIZE];
    size_t speck_count = 0;
    for (size_t index = 0, slot = first; index < count; index++, slot += stride) {
        bp_speck ball = {(float)(corner.x + xs[slot].fixed * pixels_per_unit),
                         (float)(corner.y - ys[slot].fixed * pixels_per_unit), bp_column_get(&radii, slot).real * scale,
                         colours[index]};
        bool small = ball.radius < splat_max;
        ball.radius = small && ball.radius < splat_min ? splat_min : ball.radius;
        float reach = small ? ball.radius : ball.radius * (float)view->stretch + 1;
        if (fabsf(ball.x - half_width) > half_width + reach || fabsf(ball.y - half_height) > half_height + reach)
            continue;
        if (small)
            specks[speck_count++] = ball;
        else
            add_disc(renderer, view, slot, ball);
    }
    return bp_splat_add(&renderer->splat, specks, speck_count, (float)stride);
}

// A ball that lies across the edge of a periodic box shows on both sides, as part of the box's next image.
static bp_status add_balls(bp_renderer *renderer, const sight *view, double *largest_radius)
{
    const bp_snapshot *snapshot = view->snapshot;
    int images = snapshot->periodic ? 1 : 0;
    bp_status status = BP_OK;
    for (int row = -images; row <= images; row++)
        for (int column = -images; column <= images; column++) {
            bp_point corner = {view->corner.x + column * snapshot->width * view->scale,
                               view->corner.y + row * snapshot->height * view->scale};
            for (size_t chunk = 0; chunk < snapshot->chunk_count && status == BP_OK; chunk++) {
                if (!chunk_is_in_sight(view, &snapshot->chunks[chunk], corner))
                    continue;
                *largest_radius = fmax(*largest_radius, snapshot->chunks[chunk].largest_radius * view->scale);
                status = add_chunk(renderer, view, chunk, corner);
            }
        }
    return status;
}

static bp_status draw_discs(bp_renderer *renderer, const sight *view, double largest_radius)
{
    double left = view->area.x + view->corner.x, bottom = view->area.y + view->corner.y;
    double right = left + view->snapshot->width * view->scale, top = bottom - view->snapshot->height * view->scale;
    GLfloat point_sizes[2] = {1, 1};
    glGetFloatv(GL_POINT_SIZE_RANGE, point_sizes);
    int corners = largest_radius * view->stretch <= fmin(POINT_MAX_RADIUS, point_sizes[1] / 2 - 1) ? 1 : 6;
    bp_batch *discs = &renderer->discs;
    glUniform4f(bp_batch_uniform(discs, "walls"), (float)left, (float)top, (float)right, (float)bottom);
    glUniform1f(bp_batch_uniform(discs, "squash"), (float)view->snapshot->squash);

    bp_target_clip(view->area);
    glEnable(GL_FRAMEBUFFER_SRGB);
    bp_status status = bp_batch_draw(discs, corners);
    glDisable(GL_FRAMEBUFFER_SRGB);
    return status;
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
    view.stride = choose_stride(&view);
    double least_area = look->least_cover * viewport.width * viewport.height / fmax((double)snapshot->count, 1);
    view.splat_min = (float)fmin(sqrt(least_area / PI), VISIBLE_RADIUS);

    bp_status status = bp_backdrop_draw(&renderer->backdrop, target, viewport, camera, snapshot, look->background);
    if (status != BP_OK || view.area.width == 0 || view.area.height == 0)
        return status;
    double largest_radius = 0;
    bp_splat_begin(&renderer->splat, view.area);
    status = add_balls(renderer, &view, &largest_radius);
    // Both run even after a failure, because they also empty their lists.
    bp_splat_finish(&renderer->splat, target, look->background);
    bp_status drawn = draw_discs(renderer, &view, largest_radius);
    bp_target_use(target);
    return status != BP_OK ? status : drawn;
}
