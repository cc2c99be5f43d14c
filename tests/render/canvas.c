// Draws a world into a headless framebuffer, and reads pixels and their moments back for the renderer's tests.
#include "canvas.h"

#include "render/colour.h"
#include "render/headless.h"

#include <stdlib.h>

static bp_headless headless;
static bp_framebuffer target;
static bp_renderer *renderer;
static unsigned char *pixels;
static bp_snapshot snapshot;
static bp_rect box;
static double to_linear[256];

int canvas_open(void **state)
{
    (void)state;
    for (int srgb = 0; srgb < 256; srgb++)
        to_linear[srgb] = bp_colour_to_linear(srgb / 255.0);
    assert_ok(bp_headless_open(&headless));
    assert_ok(bp_framebuffer_resize(&target, CANVAS_SIDE, CANVAS_SIDE));
    assert_ok(bp_renderer_create(&renderer));
    return 0;
}

int canvas_close(void **state)
{
    (void)state;
    free(pixels);
    bp_snapshot_free(&snapshot);
    bp_renderer_destroy(renderer);
    bp_framebuffer_close(&target);
    bp_headless_close(&headless);
    return 0;
}

const bp_snapshot *canvas_snapshot(void)
{
    return &snapshot;
}

void canvas_draw(bp_world *world, const bp_camera *camera, canvas_options *options)
{
    bp_snapshot_history history = bp_snapshot_start_history(world);
    bp_render_style *style = &options->style;
    bp_snapshot_view view = {*camera,
                             CANVAS_SIDE,
                             CANVAS_SIDE,
                             options->mode,
                             options->flow_when_far,
                             .instanced_only = style->instanced_only};
    assert_ok(bp_snapshot_sample(&snapshot, &history, world, 2000, &style->scales));
    assert_ok(bp_snapshot_take(&snapshot, &history, world, &view, &style->scales));
    assert_ok(bp_renderer_draw(renderer, &target, CANVAS, camera, &snapshot, style));
    box = bp_camera_box_rect(camera, CANVAS, snapshot.width, snapshot.height, 0);
    bp_snapshot_free_history(&history);
    free(pixels);
    assert_ok(bp_framebuffer_read(&target, &pixels));
}

uint32_t canvas_pixel(int x, int y)
{
    const unsigned char *pixel = pixels + 3 * ((size_t)y * CANVAS_SIDE + (size_t)x);
    return (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
}

// A filled ellipse's standard deviation along an axis is half of its half-axis.
moments canvas_measure(bp_rect region, int channel)
{
    double area = 0;
    bp_point sum = {0, 0}, squares = {0, 0};
    for (int y = region.y; y < region.y + region.height; y++)
        for (int x = region.x; x < region.x + region.width; x++) {
            bp_point pixel = {x + 0.5, y + 0.5};
            double light = bp_rect_contains(box, pixel) ? to_linear[bp_colour_channel(canvas_pixel(x, y), channel)] : 0;
            area += light;
            sum = (bp_point){sum.x + light * pixel.x, sum.y + light * pixel.y};
            squares = (bp_point){squares.x + light * pixel.x * pixel.x, squares.y + light * pixel.y * pixel.y};
        }
    bp_point centre = {sum.x / area, sum.y / area};
    return (moments){
        area,
        centre,
        {2 * sqrt(squares.x / area - centre.x * centre.x), 2 * sqrt(squares.y / area - centre.y * centre.y)}};
}
