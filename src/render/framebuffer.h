// An off-screen framebuffer. Every frame is drawn into one, with or without a window. Its first row is the top of the
// image, so OpenGL's pixel coordinates equal the camera's. Only bp_framebuffer_present flips it.
#ifndef BP_RENDER_FRAMEBUFFER_H
#define BP_RENDER_FRAMEBUFFER_H

#include "ballpit.h"
#include "render/camera.h"

enum { BP_FRAMEBUFFER_MAX_SIDE = 16384 }; // the largest --size, in pixels; a driver may allow less

// Initialise to {0}.
typedef struct bp_framebuffer {
    unsigned object, texture; // OpenGL's names for the framebuffer object and its colour attachment
    int width, height;
} bp_framebuffer;

// Allocates a framebuffer or changes its size. A change of size discards the image. Errors: LIMIT, MEMORY.
bp_status bp_framebuffer_resize(bp_framebuffer *target, int width, int height);
void bp_framebuffer_close(bp_framebuffer *target);

// Sends all later drawing to this framebuffer, and turns clipping off.
void bp_framebuffer_bind(const bp_framebuffer *target);

// Limits all later drawing to a rectangle of the bound framebuffer, with the scissor test.
void bp_framebuffer_clip(bp_rect rect);

// Fills a rectangle of the bound framebuffer. Later drawing is also clipped to that rectangle.
void bp_framebuffer_fill(bp_rect rect, uint32_t colour);

// Copies the image to the window's back buffer.
void bp_framebuffer_present(const bp_framebuffer *target);

// Reads the image as RGB bytes, from the top row down, into memory that the caller frees. Errors: MEMORY; IO if OpenGL
// has recorded an error in earlier drawing.
bp_status bp_framebuffer_read(const bp_framebuffer *target, unsigned char **pixels);

#endif
