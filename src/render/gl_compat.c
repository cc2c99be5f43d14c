// The desktop OpenGL 3.3 version of the operations that differ in WebGL. A framebuffer here is an sRGB texture. OpenGL
// blends its bytes as they are, or in linear light while GL_FRAMEBUFFER_SRGB is enabled.
#include "render/gl_compat.h"

#include "render/vertex_batch.h"

const char bp_gl_compat_shader_preamble[] = "#version 330 core\n";

double bp_gl_compat_enable_points(void)
{
    GLfloat range[2] = {1, 1};
    glEnable(GL_PROGRAM_POINT_SIZE);
    glGetFloatv(GL_POINT_SIZE_RANGE, range);
    return range[1];
}

void bp_gl_compat_allocate(int width, int height)
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, width, height, 0, GL_BGRA, GL_UNSIGNED_BYTE, NULL);
}

void bp_gl_compat_upload(bp_rect rect, uint32_t *pixels)
{
    glTexSubImage2D(GL_TEXTURE_2D, 0, rect.x, rect.y, rect.width, rect.height, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV,
                    pixels);
}

void bp_gl_compat_blit(const bp_framebuffer *source, int x, int y)
{
    // With GL_FRAMEBUFFER_SRGB, the blit decodes sRGB and encodes it again, which leaves the bytes unchanged. The
    // setting is on because only then does Mesa use a plain copy for the blit.
    glEnable(GL_FRAMEBUFFER_SRGB);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source->object);
    glBlitFramebuffer(0, 0, source->width, source->height, x, y, x + source->width, y + source->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glDisable(GL_FRAMEBUFFER_SRGB);
}

bp_status bp_gl_compat_draw_linear(const bp_framebuffer *target, bp_rect area, bp_vertex_batch *batch, int corners)
{
    (void)target;
    bp_framebuffer_clip(area);
    glEnable(GL_FRAMEBUFFER_SRGB);
    bp_status status = bp_vertex_batch_draw(batch, corners);
    glDisable(GL_FRAMEBUFFER_SRGB);
    return status;
}
