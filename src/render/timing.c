#include "render/timing.h"

#include "base/error.h"
#include "engine/inspect.h"
#include "engine/state/columns.h"
#include "render/batch.h"
#include "render/embedded.h"
#include "render/headless.h"
#include "render/renderer.h"

#include <stdlib.h>

enum { SAMPLE = 2000 }; // balls: enough for the scales, when there is no histogram to draw

// An instance of shaders/plain.vert.
typedef struct plain_quad {
    float x, y, radius;
} plain_quad;

struct bp_timing {
    bp_headless headless;
    bp_target target;
    bp_renderer *renderer;
    bp_snapshot snapshot;
    bp_observer observer;
    bp_lens lens;
    bp_look look;
    bp_batch quads;
};

bp_status bp_timing_open(bp_timing **timing, int width, int height)
{
    static const bp_vertex_attribute attributes[] = {{3, GL_FLOAT, 0}, {0}};
    bp_timing *made = *timing = calloc(1, sizeof *made);
    if (!made)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to time frames");
    made->look = (bp_look){.background = BP_RENDERER_BACKGROUND};
    bp_status status = bp_headless_open(&made->headless);
    if (status == BP_OK)
        status = bp_target_resize(&made->target, width, height);
    if (status == BP_OK)
        status = bp_renderer_create(&made->renderer);
    if (status == BP_OK)
        status =
            bp_batch_open(&made->quads, bp_embedded_plain_vert, bp_embedded_plain_frag, attributes, sizeof(plain_quad));
    if (status != BP_OK) {
        bp_timing_close(made);
        *timing = NULL;
    }
    return status;
}

void bp_timing_close(bp_timing *timing)
{
    if (!timing)
        return;
    bp_batch_close(&timing->quads);
    bp_renderer_destroy(timing->renderer);
    bp_target_close(&timing->target);
    bp_snapshot_free(&timing->snapshot);
    bp_snapshot_free_observer(&timing->observer);
    bp_headless_close(&timing->headless);
    free(timing);
}

const char *bp_timing_device(const bp_timing *timing)
{
    (void)timing;
    return bp_headless_device();
}

// Straight from the world: it pays for no copy, no colour and no mixing in linear light.
static bp_status draw_plain_quads(bp_timing *timing, const bp_world *world, bp_rect viewport, const bp_camera *camera)
{
    const bp_column *columns = bp_inspect_columns(world);
    bp_point corner = bp_camera_pixel(camera, viewport, (bp_point){0, 0});
    double pixels_per_unit = bp_inspect_unit(world) * camera->scale;
    for (size_t slot = 0, count = bp_world_count(world); slot < count; slot++) {
        plain_quad *quad = bp_batch_add(&timing->quads);
        if (quad)
            *quad = (plain_quad){(float)(corner.x + columns[BP_COLUMN_X].values[slot].fixed * pixels_per_unit),
                                 (float)(corner.y - columns[BP_COLUMN_Y].values[slot].fixed * pixels_per_unit),
                                 (float)(bp_column_get(&columns[BP_COLUMN_RADIUS], slot).real * camera->scale)};
    }
    bp_target_use(&timing->target);
    glClear(GL_COLOR_BUFFER_BIT);
    return bp_batch_draw(&timing->quads, 4);
}

static bp_status draw_normally(bp_timing *timing, bp_world *world, bp_rect viewport)
{
    bp_snapshot *snapshot = &timing->snapshot;
    bp_status status = bp_snapshot_sample(snapshot, &timing->observer, world, SAMPLE, &timing->look.scales);
    if (status == BP_OK)
        status = bp_snapshot_take(snapshot, &timing->observer, world, &timing->lens, &timing->look.scales);
    if (status == BP_OK)
        status = bp_renderer_draw(timing->renderer, &timing->target, viewport, &timing->lens.camera, snapshot,
                                  &timing->look);
    return status;
}

void bp_timing_aim(bp_timing *timing, const bp_world *world, double zoom, int shade)
{
    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    bp_rect viewport = {0, 0, timing->target.width, timing->target.height};
    timing->lens = (bp_lens){.camera = bp_camera_fit(viewport, width, height, 0),
                             .width = viewport.width,
                             .height = viewport.height,
                             .shade = shade < 0 ? BP_SHADE_SPEED : (bp_shade)shade,
                             .flow_when_far = shade < 0};
    timing->lens.camera.scale *= zoom;
    timing->look.scales = (bp_scales){0};
    bp_snapshot_free_observer(&timing->observer);
    timing->observer = bp_snapshot_observe(world);
}

bp_status bp_timing_frame(bp_timing *timing, bp_world *world, bp_timing_method method, double *seconds)
{
    bp_rect viewport = {0, 0, timing->target.width, timing->target.height};
    timing->look.instanced_only = timing->lens.instanced_only = method == BP_TIMING_INSTANCED;

    double start = bp_platform_seconds();
    bp_status status = method == BP_TIMING_PLAIN_QUADS ? draw_plain_quads(timing, world, viewport, &timing->lens.camera)
                                                       : draw_normally(timing, world, viewport);
    glFinish();
    *seconds = bp_platform_seconds() - start;
    return status;
}
