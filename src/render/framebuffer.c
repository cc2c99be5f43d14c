// Allocates, binds, fills and reads the off-screen OpenGL framebuffers that frames are drawn into.
#include "render/framebuffer.h"

#include "base/error.h"
#include "render/colour.h"
#include "render/gl_compat.h"

#include <stdlib.h>
#include <string.h>

bp_status bp_framebuffer_resize(bp_framebuffer *target, int width, int height)
{
    if (target->object && width == target->width && height == target->height)
        return BP_OK;
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (width > limit || height > limit)
        return bp_error_set(BP_ERROR_LIMIT, "a picture of %dx%d is past the OpenGL driver's limit of %d a side", width,
                            height, limit);
    bp_framebuffer_close(target);
    glGenTextures(1, &target->texture);
    glBindTexture(GL_TEXTURE_2D, target->texture);
    bp_gl_compat_allocate(width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glGenFramebuffers(1, &target->object);
    glBindFramebuffer(GL_FRAMEBUFFER, target->object);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture, 0);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE || glGetError() == GL_OUT_OF_MEMORY)
        return bp_error_set(BP_ERROR_MEMORY, "the OpenGL driver has no room for a picture of %dx%d", width, height);
    target->width = width;
    target->height = height;
    return BP_OK;
}

void bp_framebuffer_close(bp_framebuffer *target)
{
    if (target->object) {
        glDeleteFramebuffers(1, &target->object);
        glDeleteTextures(1, &target->texture);
    }
    *target = (bp_framebuffer){0};
}

void bp_framebuffer_bind(const bp_framebuffer *target)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target->object);
    glViewport(0, 0, target->width, target->height);
    glDisable(GL_SCISSOR_TEST);
}

void bp_framebuffer_clip(bp_rect rect)
{
    glEnable(GL_SCISSOR_TEST);
    glScissor(rect.x, rect.y, rect.width, rect.height);
}

void bp_framebuffer_fill(bp_rect rect, uint32_t colour)
{
    float channels[4] = {0, 0, 0, 1};
    for (int channel = 0; channel < 3; channel++)
        channels[channel] = (float)bp_colour_channel(colour, channel) / 255;
    bp_framebuffer_clip(rect);
    glClearBufferfv(GL_COLOR, 0, channels);
}

void bp_framebuffer_present(const bp_framebuffer *target)
{
    bp_framebuffer_bind(target);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    // The destination runs from the top down to 0, which flips the image.
    glBlitFramebuffer(0, 0, target->width, target->height, 0, target->height, target->width, 0, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

bp_status bp_framebuffer_read(const bp_framebuffer *target, unsigned char **pixels)
{
    size_t count = (size_t)target->width * (size_t)target->height;
    *pixels = malloc(4 * count);
    if (!*pixels)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory for a picture of %dx%d", target->width,
                            target->height);
    // WebGL can read only RGBA, so the alpha bytes are removed afterwards.
    bp_framebuffer_bind(target);
    glReadPixels(0, 0, target->width, target->height, GL_RGBA, GL_UNSIGNED_BYTE, *pixels);
    for (size_t index = 0; index < count; index++)
        memmove(*pixels + 3 * index, *pixels + 4 * index, 3);
    GLenum error = glGetError();
    if (error == GL_NO_ERROR)
        return BP_OK;
    free(*pixels);
    *pixels = NULL;
    return bp_error_set(BP_ERROR_IO, "the OpenGL driver failed to draw the picture (error 0x%x)", error);
}
