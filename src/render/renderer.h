// Draws a snapshot: the box, and the balls and walls that the camera sees. Balls large enough to show a shape are
// smooth discs from one instanced call. The rest, and fields, are painted on the processor, which software OpenGL
// cannot match. It needs a current context of OpenGL 3.3 or WebGL 2, from anywhere.
#ifndef BP_RENDER_RENDERER_H
#define BP_RENDER_RENDERER_H

#include "render/snapshot.h"
#include "render/target.h"

#define BP_RENDERER_BACKGROUND 0x0d1020

typedef struct bp_look {
    bp_scales scales;
    uint32_t background; // inside the box
    bool instanced_only; // forbids the splat
    double temperature;  // a wall that is hotter is drawn red, and any other that has one, blue
    bool marks_wall;     // whether the next is drawn with an outline
    uint32_t marked_wall;
    double lag; // balls are drawn as they were this share of a step ago
    // Balls that together would light less than this share of the viewport are enlarged, up to the size of a speck that
    // can be seen, so that a nearly empty box does not look quite empty.
    double least_cover;
    // A crowd too fine to show its balls gives this many times its light, or it would be a dull wash: amber that covers
    // a fifth of the box looks brown. 0 is as 1.
    double far_gain;
} bp_look;

typedef struct bp_renderer bp_renderer;

// Errors: IO, MEMORY. On failure *renderer is NULL.
bp_status bp_renderer_create(bp_renderer **renderer);
void bp_renderer_destroy(bp_renderer *renderer);

// Fills the viewport, and leaves the target in use. Errors: LIMIT, MEMORY.
bp_status bp_renderer_draw(bp_renderer *renderer, const bp_target *target, bp_rect viewport, const bp_camera *camera,
                           const bp_snapshot *snapshot, const bp_look *look);

#endif
