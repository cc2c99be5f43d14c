// Draws worlds without a display, on black, and measures the light in the picture.
#ifndef BP_TESTS_RENDER_CANVAS_H
#define BP_TESTS_RENDER_CANVAS_H

#include "base/maths.h"
#include "render/renderer.h"
#include "support/check.h"

enum { CANVAS_SIDE = 400, WHITE = 0xffffff };

#define CANVAS ((bp_rect){0, 0, CANVAS_SIDE, CANVAS_SIDE})

// The light of one channel, taken as an ellipse. All in pixels.
typedef struct blot {
    double area;
    bp_point centre, half_axes;
} blot;

typedef struct canvas_style {
    bp_look look;
    bp_shade shade;
    bool flow_when_far;
} canvas_style;

// A group's set-up and tear-down.
int canvas_open(void **state);
int canvas_close(void **state);

// By the balls' own colours.
canvas_style canvas_look(void);

// Each is a first picture, but for the scales, which the style keeps.
void canvas_draw(bp_world *world, const bp_camera *camera, canvas_style *style);
const bp_snapshot *canvas_snapshot(void);

// These look at the last picture; a blot, only at what lies inside the box.
uint32_t canvas_pixel(int x, int y);
blot canvas_blot(bp_rect region, int channel);

#endif
