// An off-screen framebuffer. Every frame is drawn into one, with or without a window. Its first row is the top of the
// image, so OpenGL's pixel coordinates equal the camera's. Only bp_target_show flips it.
#ifndef BP_RENDER_TARGET_H
#define BP_RENDER_TARGET_H

#include "ballpit.h"
#include "render/camera.h"

enum { BP_TARGET_MAX_SIDE = 16384 }; // the largest --size, in pixels; a driver may allow less

// Initialise to {0}.
typedef struct bp_target {
    unsigned framebuffer, texture; // OpenGL's names for the framebuffer object and its colour attachment
    int width, height;
} bp_target;

// Allocates a framebuffer or changes its size. A change of size discards the image. Errors: LIMIT, MEMORY.
bp_status bp_target_resize(bp_target *target, int width, int height);
void bp_target_close(bp_target *target);

// Sends all later drawing to this framebuffer, and turns clipping off.
void bp_target_use(const bp_target *target);

// Limits all later drawing to a rectangle of the bound framebuffer, with the scissor test.
void bp_target_clip(bp_rect rect);

// Fills a rectangle of the bound framebuffer. That rectangle also becomes the clip.
void bp_target_fill(bp_rect rect, uint32_t colour);

// Copies the image to the window's back buffer.
void bp_target_show(const bp_target *target);

// Reads the image as RGB bytes, from the top row down, into memory that the caller frees. Errors: MEMORY; IO if OpenGL
// has recorded an error in earlier drawing.
bp_status bp_target_read(const bp_target *target, unsigned char **pixels);

#endif
