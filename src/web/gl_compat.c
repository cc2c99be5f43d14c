// The page's version of render/gl_compat.c: the parts of drawing in which WebGL 2 differs from OpenGL 3.3.
//
// The main difference is blending in linear light. WebGL cannot switch sRGB conversion on and off: it always converts
// an sRGB texture, and never any other. The framebuffer that is drawn into, the target, is therefore a plain texture. A
// batch that must blend in linear light is drawn on an sRGB copy of the target, which recode.frag then copies back:
//
//     target --decode--> sRGB copy, with the batch drawn on it --encode--> target
#include "render/gl_compat.h"

#include "render/vertex_batch.h"

extern const unsigned char bp_embedded_recode_vert[], bp_embedded_recode_frag[];

const char bp_gl_compat_shader_preamble[] = "#version 300 es\n"
                                            "precision highp float;\n"
                                            "precision highp int;\n"
                                            "precision highp sampler2D;\n"
                                            "precision highp usampler2D;\n";

// A page has one WebGL context, and these two objects last as long as the context does.
static bp_vertex_batch recoder;
static bp_framebuffer srgb_copy;

double bp_gl_compat_enable_points(void)
{
    static GLfloat range[2];
    if (range[1] == 0)
        glGetFloatv(GL_ALIASED_POINT_SIZE_RANGE, range);
    return range[1];
}

void bp_gl_compat_allocate(int width, int height)
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
}

// WebGL takes no BGRA pixels, so this swaps red and blue in place.
void bp_gl_compat_upload(bp_rect rect, uint32_t *pixels)
{
    for (size_t index = 0, count = (size_t)rect.width * (size_t)rect.height; index < count; index++) {
        uint32_t pixel = pixels[index];
        pixels[index] = (pixel & 0xff00ff00) | (pixel >> 16 & 0xff) | (pixel & 0xff) << 16;
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, rect.x, rect.y, rect.width, rect.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

void bp_gl_compat_blit(const bp_framebuffer *source, int x, int y)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source->object);
    glBlitFramebuffer(0, 0, source->width, source->height, x, y, x + source->width, y + source->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

// Gives the sRGB copy this size, and compiles the shaders the first time.
static bp_status prepare_srgb_copy(int width, int height)
{
    static const bp_vertex_attribute attributes[] = {{1, GL_FLOAT, 0}, {0}};
    if (srgb_copy.width == width && srgb_copy.height == height)
        return BP_OK;
    bp_status status = bp_framebuffer_resize(&srgb_copy, width, height);
    if (status != BP_OK)
        return status;
    glBindTexture(GL_TEXTURE_2D, srgb_copy.texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    return recoder.program ? BP_OK
                           : bp_vertex_batch_open(&recoder, bp_embedded_recode_vert, bp_embedded_recode_frag,
                                                  attributes, sizeof(float));
}

// Copies an area between the target and its sRGB copy. It leaves `to` bound, and clipped to the area.
static bp_status recode(const bp_framebuffer *from, const bp_framebuffer *to, bp_rect area)
{
    float *encodes = bp_vertex_batch_add(&recoder);
    if (encodes)
        *encodes = from == &srgb_copy ? 1.0F : 0.0F;
    bp_framebuffer_bind(to);
    bp_framebuffer_clip(area);
    glBindTexture(GL_TEXTURE_2D, from->texture);
    return bp_vertex_batch_draw(&recoder, 3); // the corners of one triangle that covers the target
}

bp_status bp_gl_compat_draw_linear(const bp_framebuffer *target, bp_rect area, bp_vertex_batch *batch, int corners)
{
    if (batch->count == 0)
        return bp_vertex_batch_draw(batch, corners);
    bp_status status = prepare_srgb_copy(target->width, target->height);
    if (status == BP_OK)
        status = recode(target, &srgb_copy, area);
    bp_status drawn = bp_vertex_batch_draw(batch, corners); // draw even after a failure, to empty the batch
    if (status != BP_OK || drawn != BP_OK)
        return status != BP_OK ? status : drawn;
    return recode(&srgb_copy, target, area);
}
