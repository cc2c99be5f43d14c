#include "render/painter.h"

#include "base/error.h"
#include "render/batch.h"
#include "render/colour.h"
#include "render/embedded.h"

#include <math.h>
#include <stdlib.h>

enum { ELLIPSIS = 0x2026 };

// An instance of shaders/shape.vert, in pixels: a box with round corners, turned to lie along `axis`.
typedef struct shape {
    float centre[2], half_size[2];
    float axis[2];
    float corner_radius, outline; // an outline of 0 fills it
    float texture[2];             // of a glyph, the middle of its picture; negative for a plain shape
    uint8_t colour[4];
} shape;

struct bp_painter {
    bp_batch shapes;
    bp_font *font;
    double scale;
};

bp_status bp_painter_create(bp_painter **painter)
{
    static const bp_vertex_attribute attributes[] = {{4, GL_FLOAT, offsetof(shape, centre)},
                                                     {4, GL_FLOAT, offsetof(shape, axis)},
                                                     {2, GL_FLOAT, offsetof(shape, texture)},
                                                     {4, GL_UNSIGNED_BYTE, offsetof(shape, colour)},
                                                     {0}};
    bp_painter *made = *painter = calloc(1, sizeof *made);
    if (made)
        made->font = bp_font_create();
    bp_status status = made && made->font ? bp_batch_open(&made->shapes, bp_embedded_shape_vert, bp_embedded_shape_frag,
                                                          attributes, sizeof(shape))
                                          : bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw text");
    if (status != BP_OK) {
        bp_painter_destroy(made);
        *painter = NULL;
    }
    return status;
}

void bp_painter_destroy(bp_painter *painter)
{
    if (!painter)
        return;
    bp_batch_close(&painter->shapes);
    bp_font_destroy(painter->font);
    free(painter);
}

void bp_painter_begin(bp_painter *painter, double pixels_per_point)
{
    painter->scale = pixels_per_point;
    bp_font_tidy(painter->font);
}

bp_status bp_painter_finish(bp_painter *painter)
{
    bp_font_bind(painter->font);
    return bp_batch_draw(&painter->shapes, 4);
}

double bp_painter_pixel(const bp_painter *painter)
{
    return 1 / painter->scale;
}

static shape upright(double left, double top, double width, double height, double corner_radius)
{
    return (shape){.centre = {(float)(left + width / 2), (float)(top + height / 2)},
                   .half_size = {(float)(width / 2), (float)(height / 2)},
                   .axis = {1, 0},
                   .corner_radius = (float)fmin(corner_radius, fmin(width, height) / 2),
                   .texture = {-1, -1}};
}

static void add(bp_painter *painter, shape added, uint32_t colour)
{
    for (int channel = 0; channel < 3; channel++)
        added.colour[channel] = (uint8_t)bp_colour_channel(colour, channel);
    added.colour[3] = (uint8_t)(255 - (colour >> 24));
    shape *room = bp_batch_add(&painter->shapes);
    if (room)
        *room = added;
}

void bp_painter_box(bp_painter *painter, bp_area box, double corner_radius, uint32_t colour)
{
    double scale = painter->scale, left = round(box.x * scale), top = round(box.y * scale);
    double width = fmax(1, round((box.x + box.width) * scale) - left);
    double height = fmax(1, round((box.y + box.height) * scale) - top);
    add(painter, upright(left, top, width, height, corner_radius * scale), colour);
}

void bp_painter_ring(bp_painter *painter, bp_point centre, double radius, double thickness, uint32_t colour)
{
    double scale = painter->scale, outer = radius * scale;
    shape ring = upright(centre.x * scale - outer, centre.y * scale - outer, 2 * outer, 2 * outer, outer);
    ring.outline = (float)(thickness * scale);
    add(painter, ring, colour);
}

void bp_painter_disc(bp_painter *painter, bp_point centre, double radius, uint32_t colour)
{
    bp_painter_ring(painter, centre, radius, 0, colour);
}

void bp_painter_line(bp_painter *painter, bp_point from, bp_point to, double thickness, uint32_t colour)
{
    double scale = painter->scale, length = hypot(to.x - from.x, to.y - from.y);
    shape line = upright(0, 0, (length + thickness) * scale, thickness * scale, thickness * scale);
    line.centre[0] = (float)((from.x + to.x) / 2 * scale);
    line.centre[1] = (float)((from.y + to.y) / 2 * scale);
    if (length > 0) {
        line.axis[0] = (float)((to.x - from.x) / length);
        line.axis[1] = (float)((to.y - from.y) / length);
    }
    add(painter, line, colour);
}

static bp_typeface typeface_of(const bp_painter *painter, bp_lettering style)
{
    return (bp_typeface){style.size * painter->scale, style.bold};
}

double bp_painter_text_width(const bp_painter *painter, bp_lettering style, const char *text)
{
    double width = 0;
    while (*text)
        width += bp_font_advance(painter->font, typeface_of(painter, style), bp_font_next_character(&text));
    return width / painter->scale;
}

static void add_character(bp_painter *painter, bp_point pen, bp_lettering style, int character)
{
    bp_glyph glyph = bp_font_glyph(painter->font, typeface_of(painter, style), character, pen.x - floor(pen.x));
    if (glyph.width == 0)
        return;
    shape letter = upright(floor(pen.x) + glyph.left, round(pen.y) + glyph.top, glyph.width, glyph.height, 0);
    letter.texture[0] = (float)glyph.texture_x + letter.half_size[0];
    letter.texture[1] = (float)glyph.texture_y + letter.half_size[1];
    add(painter, letter, style.colour);
}

void bp_painter_text_within(bp_painter *painter, double x, double y, double width, bp_lettering style, const char *text)
{
    bp_typeface typeface = typeface_of(painter, style);
    double whole = bp_painter_text_width(painter, style, text), shown = fmin(whole, width);
    double left = x - (style.align == BP_ALIGN_RIGHT ? shown : style.align == BP_ALIGN_CENTRE ? shown / 2 : 0);
    bp_point pen = {left * painter->scale, y * painter->scale};
    double end = (left + width) * painter->scale - bp_font_advance(painter->font, typeface, ELLIPSIS);
    while (*text) {
        int character = bp_font_next_character(&text);
        double advance = bp_font_advance(painter->font, typeface, character);
        bool cut = whole > width && pen.x + advance > end;
        add_character(painter, pen, style, cut ? ELLIPSIS : character);
        if (cut)
            return;
        pen.x += advance;
    }
}

void bp_painter_text(bp_painter *painter, double x, double y, bp_lettering style, const char *text)
{
    bp_painter_text_within(painter, x, y, INFINITY, style, text);
}
