// The fixture of the renderer's tests. It draws a world into a small headless framebuffer, the canvas, and measures the
// result. The background is black, so the linear light in a pixel is the fraction of it that white balls cover.
#ifndef BP_TESTS_RENDER_CANVAS_H
#define BP_TESTS_RENDER_CANVAS_H

#include "base/maths.h"
#include "render/renderer.h"
#include "support/check.h"

enum { CANVAS_SIDE = 400, WHITE = 0xffffff };

#define CANVAS ((bp_rect){0, 0, CANVAS_SIDE, CANVAS_SIDE})

// The total light of one channel, and the ellipse that has the same centroid and second moments. Lengths are in pixels.
typedef struct moments {
    double area;
    bp_point centre, half_axes;
} moments;

// {0} draws the balls in their own colours.
typedef struct canvas_options {
    bp_render_style style;
    bp_colour_mode mode;
    bool flow_when_far;
} canvas_options;

// These are the set-up and the tear-down of a cmocka group.
int canvas_open(void **state);
int canvas_close(void **state);

// Draws a world. Nothing carries over from an earlier call except the colour scales, which are kept in `options`.
void canvas_draw(bp_world *world, const bp_camera *camera, canvas_options *options);

// These read the last image. canvas_measure ignores the pixels outside the box.
const bp_snapshot *canvas_snapshot(void);
uint32_t canvas_pixel(int x, int y);
moments canvas_measure(bp_rect region, int channel);

#endif
