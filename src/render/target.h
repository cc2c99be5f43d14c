// The picture that is drawn into, alike with a window and without. Its first row is the top one, so OpenGL's pixel
// coordinates are the camera's, and only showing it in a window turns it over.
#ifndef BP_RENDER_TARGET_H
#define BP_RENDER_TARGET_H

#include "ballpit.h"
#include "render/camera.h"

enum { BP_TARGET_MAX_SIDE = 16384 };

// Start one as {0}.
typedef struct bp_target {
    unsigned framebuffer, texture;
    int width, height;
} bp_target;

// Gives the target this size, which clears it if that is a change. Errors: LIMIT, MEMORY.
bp_status bp_target_resize(bp_target *target, int width, int height);
void bp_target_close(bp_target *target);

// Sends all drawing to the target, and lets it reach every pixel.
void bp_target_use(const bp_target *target);

// These two act on the target in use. A fill ignores the clip, and leaves its own rectangle as the new one.
void bp_target_clip(bp_rect rect);
void bp_target_fill(bp_rect rect, uint32_t colour);

// Both leave the target in use. Pixels are 0xffRRGGBB, and writing may spoil them.
void bp_target_paste(const bp_target *target, const bp_target *source, int x, int y);
void bp_target_write(const bp_target *target, bp_rect rect, uint32_t *pixels);

// Copies the target to the window's back buffer.
void bp_target_show(const bp_target *target);

// Three bytes a pixel, from the top row down; the caller frees them. Errors: MEMORY; IO if any drawing failed.
bp_status bp_target_read(const bp_target *target, unsigned char **pixels);

#endif
