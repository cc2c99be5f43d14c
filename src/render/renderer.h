// Draws a snapshot of a world: the box, and the balls and walls that the camera sees. Balls that are large enough to
// have a shape are antialiased discs, drawn by OpenGL. Smaller balls and fields are drawn on the CPU (raster.h). All
// calls need a current context of OpenGL 3.3 or WebGL 2, with or without a window.
#ifndef BP_RENDER_RENDERER_H
#define BP_RENDER_RENDERER_H

#include "render/framebuffer.h"
#include "render/snapshot.h"

#define BP_RENDERER_BACKGROUND 0x0d1020 // the default colour inside the box

// The settings that can change between two drawings of one snapshot.
typedef struct bp_render_style {
    bp_colour_scales scales;
    uint32_t background;  // the colour inside the box
    bool instanced_only;  // draw even the smallest balls as OpenGL discs, and none on the CPU
    double hot_threshold; // a wall that is hotter than this is red; any other wall that has a temperature is blue
    bool has_highlight;   // whether highlighted_wall is drawn with an outline
    uint32_t highlighted_wall;
    double lag; // draw the balls and walls as they were this fraction of a step before the snapshot
    // If all balls together would cover less than this fraction of the viewport, they are enlarged, to a radius of at
    // most one pixel, so that a nearly empty box does not look empty.
    double min_coverage;
    // Balls that are too small to tell apart are brightened by up to this factor. Without it, amber balls that cover a
    // fifth of the box look brown. A value below 1 counts as 1.
    double far_gain;
} bp_render_style;

typedef struct bp_renderer bp_renderer;

// Errors: IO, MEMORY. On failure *renderer is NULL.
bp_status bp_renderer_create(bp_renderer **renderer);
void bp_renderer_destroy(bp_renderer *renderer);

// Draws every pixel of the viewport, and leaves `target` bound. Errors: LIMIT, MEMORY.
bp_status bp_renderer_draw(bp_renderer *renderer, const bp_framebuffer *target, bp_rect viewport,
                           const bp_camera *camera, const bp_snapshot *snapshot, const bp_render_style *style);

// Returns the colour of a wall. A temperature of 0 means an ordinary wall, which neither heats nor cools the balls.
uint32_t bp_renderer_wall_colour(const bp_render_style *style, double temperature);

#endif
