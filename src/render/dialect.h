// The renderer uses what OpenGL 3.3 and WebGL 2 have in common. This header includes the right API, and declares the
// few operations in which the two differ. render/dialect.c implements them for OpenGL, and web/dialect.c for WebGL.
#ifndef BP_RENDER_DIALECT_H
#define BP_RENDER_DIALECT_H

#include "render/target.h"

#ifdef BP_WEBGL
#include <GLES3/gl3.h>
#else
#include <glad/gl.h>
#endif

struct bp_batch;

// The #version line, and anything else that must precede a shader's source.
extern const char bp_dialect_shader_opening[];

// Lets vertex shaders set gl_PointSize. Returns the largest point size that the driver supports, in pixels.
double bp_dialect_size_points(void);

// Allocates the bound texture, in the format that a framebuffer needs.
void bp_dialect_allocate(int width, int height);

// Copies pixels, which are 0xffRRGGBB, into a rectangle of the bound texture. The call may overwrite `pixels`.
void bp_dialect_write(bp_rect rect, uint32_t *pixels);

// Copies the whole of `source` into the bound framebuffer, with its top left corner at x, y.
void bp_dialect_copy(const bp_target *source, int x, int y);

// Draws a batch whose shaders output linear light, and blends it in linear light, within `area` of `target`, which must
// be bound. Errors: those of bp_batch_open, bp_batch_draw and bp_target_resize.
bp_status bp_dialect_draw_in_light(const bp_target *target, bp_rect area, struct bp_batch *batch, int corners);

#endif
