// The renderer is written in what OpenGL 3.3 and WebGL 2 have in common. This is all that they do differently:
// dialect.c has it for the first, and web/dialect.c for the second.
#ifndef BP_RENDER_DIALECT_H
#define BP_RENDER_DIALECT_H

#include "render/target.h"

#ifdef BP_WEBGL
#include <GLES3/gl3.h>
#else
#include <glad/gl.h>
#endif

struct bp_batch;

// The lines that go before every shader.
extern const char bp_dialect_shader_opening[];

// Lets shaders set the size of points, and returns the largest, in pixels.
double bp_dialect_size_points(void);

// These two act on the bound texture, which is a target's. Pixels are 0xffRRGGBB, and writing may spoil them.
void bp_dialect_allocate(int width, int height);
void bp_dialect_write(bp_rect rect, uint32_t *pixels);

// Copies the whole of one target into the one in use.
void bp_dialect_copy(const bp_target *source, int x, int y);

// bp_batch_draw within an area of the target in use, for shaders whose colours are linear light and mix as such.
// Errors: those of bp_batch_open, bp_batch_draw and bp_target_resize.
bp_status bp_dialect_draw_in_light(const bp_target *target, bp_rect area, struct bp_batch *batch, int corners);

#endif
