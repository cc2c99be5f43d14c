// Draws and times frames for the benchmark, either with the renderer or, for comparison, as one plain quad for each
// ball.
#include "render/frame_timer.h"

#include "base/error.h"
#include "engine/inspect.h"
#include "engine/state/columns.h"
#include "render/embedded.h"
#include "render/headless.h"
#include "render/renderer.h"
#include "render/vertex_batch.h"

#include <stdlib.h>

enum { SAMPLE_SIZE = 2000 }; // enough balls to fit the colour scales; the viewer takes more, for its histogram

// One instance of shaders/plain.vert, in pixels.
typedef struct plain_quad {
    float x, y, radius;
} plain_quad;

struct bp_frame_timer {
    bp_headless headless;
    bp_framebuffer target;
    bp_rect viewport;
    bp_renderer *renderer;
    bp_snapshot snapshot;
    bp_snapshot_history history;
    bp_snapshot_view view;
    bp_render_style style;
    bp_vertex_batch quads;
};

bp_status bp_frame_timer_open(bp_frame_timer **timer, int width, int height)
{
    static const bp_vertex_attribute attributes[] = {{3, GL_FLOAT, 0}, {0}};
    bp_frame_timer *made = *timer = calloc(1, sizeof *made);
    if (!made)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to time frames");
    made->viewport = (bp_rect){0, 0, width, height};
    bp_status status = bp_headless_open(&made->headless);
    if (status == BP_OK)
        status = bp_framebuffer_resize(&made->target, width, height);
    if (status == BP_OK)
        status = bp_renderer_create(&made->renderer);
    if (status == BP_OK)
        status = bp_vertex_batch_open(&made->quads, bp_embedded_plain_vert, bp_embedded_plain_frag, attributes,
                                      sizeof(plain_quad));
    if (status != BP_OK) {
        bp_frame_timer_close(made);
        *timer = NULL;
    }
    return status;
}

void bp_frame_timer_close(bp_frame_timer *timer)
{
    if (!timer)
        return;
    bp_vertex_batch_close(&timer->quads);
    bp_renderer_destroy(timer->renderer);
    bp_framebuffer_close(&timer->target);
    bp_snapshot_free(&timer->snapshot);
    bp_snapshot_free_history(&timer->history);
    bp_headless_close(&timer->headless);
    free(timer);
}

void bp_frame_timer_set_view(bp_frame_timer *timer, const bp_world *world, double zoom, int colour_mode)
{
    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    timer->view = (bp_snapshot_view){.camera = bp_camera_fit(timer->viewport, width, height, 0),
                                     .width = timer->viewport.width,
                                     .height = timer->viewport.height,
                                     .colour_mode = colour_mode < 0 ? BP_COLOUR_SPEED : (bp_colour_mode)colour_mode,
                                     .flow_when_far = colour_mode < 0};
    timer->view.camera.scale *= zoom;
    timer->style = (bp_render_style){.background = BP_RENDERER_BACKGROUND};
    bp_snapshot_free_history(&timer->history);
    timer->history = bp_snapshot_start_history(world);
}

// Draws one white quad for each ball, straight from the world's arrays. It takes no snapshot, and blends in sRGB.
static bp_status draw_plain_quads(bp_frame_timer *timer, const bp_world *world)
{
    const bp_camera *camera = &timer->view.camera;
    const bp_column *columns = bp_inspect_columns(world);
    bp_point corner = bp_camera_to_pixel(camera, timer->viewport, (bp_point){0, 0});
    double pixels_per_unit = bp_inspect_unit(world) * camera->scale; // per unit of the fixed-point positions
    for (size_t slot = 0, count = bp_world_count(world); slot < count; slot++) {
        plain_quad *quad = bp_vertex_batch_add(&timer->quads);
        if (quad)
            *quad = (plain_quad){(float)(corner.x + columns[BP_COLUMN_X].values[slot].fixed * pixels_per_unit),
                                 (float)(corner.y - columns[BP_COLUMN_Y].values[slot].fixed * pixels_per_unit),
                                 (float)(bp_column_get(&columns[BP_COLUMN_RADIUS], slot).real * camera->scale)};
    }
    bp_framebuffer_bind(&timer->target);
    glClear(GL_COLOR_BUFFER_BIT);
    return bp_vertex_batch_draw(&timer->quads, 4);
}

static bp_status draw_with_renderer(bp_frame_timer *timer, bp_world *world)
{
    bp_snapshot *snapshot = &timer->snapshot;
    bp_status status = bp_snapshot_sample(snapshot, &timer->history, world, SAMPLE_SIZE, &timer->style.scales);
    if (status == BP_OK)
        status = bp_snapshot_take(snapshot, &timer->history, world, &timer->view, &timer->style.scales);
    if (status != BP_OK)
        return status;
    return bp_renderer_draw(timer->renderer, &timer->target, timer->viewport, &timer->view.camera, snapshot,
                            &timer->style);
}

bp_status bp_frame_timer_draw(bp_frame_timer *timer, bp_world *world, bp_frame_timer_method method, double *seconds)
{
    timer->style.instanced_only = timer->view.instanced_only = method == BP_FRAME_TIMER_INSTANCED;
    double start = bp_platform_seconds();
    bp_status status =
        method == BP_FRAME_TIMER_PLAIN ? draw_plain_quads(timer, world) : draw_with_renderer(timer, world);
    glFinish();
    *seconds = bp_platform_seconds() - start;
    return status;
}
