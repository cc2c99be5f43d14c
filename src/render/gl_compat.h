// The renderer uses what OpenGL 3.3 and WebGL 2 have in common. This header includes the right API, and declares the
// few operations in which the two differ. render/gl_compat.c implements them for OpenGL, and web/gl_compat.c for WebGL.
#ifndef BP_RENDER_GL_COMPAT_H
#define BP_RENDER_GL_COMPAT_H

#include "render/framebuffer.h"

#ifdef BP_WEBGL
#include <GLES3/gl3.h>
#else
#include <glad/gl.h>
#endif

struct bp_vertex_batch;

// The #version line, and anything else that must precede a shader's source.
extern const char bp_gl_compat_shader_preamble[];

// Lets vertex shaders set gl_PointSize. Returns the largest point size that the driver supports, in pixels.
double bp_gl_compat_enable_points(void);

// Allocates the bound texture, in the format that a framebuffer needs.
void bp_gl_compat_allocate(int width, int height);

// Copies pixels, which are 0xffRRGGBB, into a rectangle of the bound texture. The call may overwrite `pixels`.
void bp_gl_compat_upload(bp_rect rect, uint32_t *pixels);

// Copies the whole of `source` into the bound framebuffer, with its top left corner at x, y.
void bp_gl_compat_blit(const bp_framebuffer *source, int x, int y);

// Draws a batch whose shaders output linear light, and blends it in linear light, within `area` of `target`, which must
// be bound. Each item has `corners` vertices. Errors: those of bp_vertex_batch_open, bp_vertex_batch_draw and
// bp_framebuffer_resize.
bp_status bp_gl_compat_draw_linear(const bp_framebuffer *target, bp_rect area, struct bp_vertex_batch *batch,
                                   int corners);

#endif
