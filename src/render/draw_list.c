// Collects and draws the shapes and text of a draw list (draw_list.h). Every shape is a rotated box with round corners,
// and so is every letter: see shaders/shape.vert.
//
// Letters come from DejaVu Sans. stb_truetype rasterises each glyph into one texture, the glyph atlas, when it is first
// needed. The glyph is made at the exact size and subpixel offset, so that text is sharp and evenly spaced at any
// scale.
#include "render/draw_list.h"

#include "base/error.h"
#include "render/colour.h"
#include "render/embedded.h"
#include "render/vertex_batch.h"

#include <math.h>
#include <stb_truetype.h>
#include <stdlib.h>
#include <string.h>

enum { ATLAS_SIDE = 2048, CACHE_SIZE = 4096, SUBPIXEL_OFFSETS = 4 };
enum { ELLIPSIS = 0x2026, REPLACEMENT_CHARACTER = 0xfffd };

#define MAX_SUBPIXEL_SIZE 28.0 // pixels per em; larger letters are placed on whole pixels, where the error is invisible

// One instance of shaders/shape.vert. Lengths are in pixels.
typedef struct shape {
    float centre[2], half_size[2];
    float axis[2];                // the unit vector along the box's width
    float corner_radius, outline; // an outline of thickness 0 fills the shape
    float atlas_centre[2];        // the centre of a glyph in the atlas; negative for a plain shape
    uint8_t colour[4];
} shape;

// Lengths are in pixels.
typedef struct glyph {
    uint64_t key;  // packs the size, character, subpixel offset and weight; 0 in a free entry of the cache
    int left, top; // the offset from the pen, which is on the baseline
    int width, height;
    int atlas_x, atlas_y;
} glyph;

// The atlas is filled in shelves: rows of glyphs, each as tall as its tallest glyph.
typedef struct glyph_cache {
    int shelf_x, shelf_y, shelf_height; // where the next glyph goes, and the height of that shelf so far
    size_t count;
    glyph glyphs[CACHE_SIZE]; // a hash table with linear probing
} glyph_cache;

struct bp_draw_list {
    bp_vertex_batch shapes;
    double scale;            // pixels per point
    stbtt_fontinfo fonts[2]; // regular and bold
    GLuint atlas;
    glyph_cache cache;
};

bp_status bp_draw_list_create(bp_draw_list **list)
{
    static const bp_vertex_attribute attributes[] = {{4, GL_FLOAT, offsetof(shape, centre)},
                                                     {4, GL_FLOAT, offsetof(shape, axis)},
                                                     {2, GL_FLOAT, offsetof(shape, atlas_centre)},
                                                     {4, GL_UNSIGNED_BYTE, offsetof(shape, colour)},
                                                     {0}};
    bp_draw_list *made = *list = calloc(1, sizeof *made);
    if (!made)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to draw text");
    stbtt_InitFont(&made->fonts[0], bp_embedded_dejavusans_ttf, 0);
    stbtt_InitFont(&made->fonts[1], bp_embedded_dejavusans_bold_ttf, 0);
    glGenTextures(1, &made->atlas);
    glBindTexture(GL_TEXTURE_2D, made->atlas);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_SIDE, ATLAS_SIDE, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    bp_status status =
        bp_vertex_batch_open(&made->shapes, bp_embedded_shape_vert, bp_embedded_shape_frag, attributes, sizeof(shape));
    if (status != BP_OK) {
        bp_draw_list_destroy(made);
        *list = NULL;
    }
    return status;
}

void bp_draw_list_destroy(bp_draw_list *list)
{
    if (!list)
        return;
    bp_vertex_batch_close(&list->shapes);
    glDeleteTextures(1, &list->atlas);
    free(list);
}

void bp_draw_list_begin(bp_draw_list *list, double pixels_per_point)
{
    list->scale = pixels_per_point;
    // The cache can be emptied only between frames, while no shape refers to it. It is emptied once it is half full, so
    // that the coming frame has room.
    if (list->cache.count >= CACHE_SIZE / 2 || list->cache.shelf_y >= ATLAS_SIDE / 2)
        memset(&list->cache, 0, sizeof list->cache);
}

bp_status bp_draw_list_finish(bp_draw_list *list)
{
    glBindTexture(GL_TEXTURE_2D, list->atlas);
    return bp_vertex_batch_draw(&list->shapes, 4); // each shape is a quad of four vertices
}

double bp_draw_list_pixel_size(const bp_draw_list *list)
{
    return 1 / list->scale;
}

// ---- Shapes

// Returns a filled, unrotated box. Lengths are in pixels.
static shape make_box(double left, double top, double width, double height, double corner_radius)
{
    return (shape){.centre = {(float)(left + width / 2), (float)(top + height / 2)},
                   .half_size = {(float)(width / 2), (float)(height / 2)},
                   .axis = {1, 0},
                   .corner_radius = (float)fmin(corner_radius, fmin(width, height) / 2),
                   .atlas_centre = {-1, -1}};
}

static void add_shape(bp_draw_list *list, shape added, uint32_t colour)
{
    for (int channel = 0; channel < 3; channel++)
        added.colour[channel] = (uint8_t)bp_colour_channel(colour, channel);
    added.colour[3] = (uint8_t)(255 - (colour >> 24));
    shape *item = bp_vertex_batch_add(&list->shapes);
    if (item)
        *item = added;
}

void bp_draw_list_box(bp_draw_list *list, bp_ui_rect box, double corner_radius, uint32_t colour)
{
    double scale = list->scale, left = round(box.x * scale), top = round(box.y * scale);
    double width = fmax(1, round((box.x + box.width) * scale) - left);
    double height = fmax(1, round((box.y + box.height) * scale) - top);
    add_shape(list, make_box(left, top, width, height, corner_radius * scale), colour);
}

void bp_draw_list_ring(bp_draw_list *list, bp_point centre, double radius, double thickness, uint32_t colour)
{
    double scale = list->scale, outer = radius * scale;
    shape ring = make_box(centre.x * scale - outer, centre.y * scale - outer, 2 * outer, 2 * outer, outer);
    ring.outline = (float)(thickness * scale);
    add_shape(list, ring, colour);
}

void bp_draw_list_disc(bp_draw_list *list, bp_point centre, double radius, uint32_t colour)
{
    bp_draw_list_ring(list, centre, radius, 0, colour);
}

void bp_draw_list_line(bp_draw_list *list, bp_point from, bp_point to, double thickness, uint32_t colour)
{
    double scale = list->scale, length = hypot(to.x - from.x, to.y - from.y);
    shape line = make_box(0, 0, (length + thickness) * scale, thickness * scale, thickness * scale);
    line.centre[0] = (float)((from.x + to.x) / 2 * scale);
    line.centre[1] = (float)((from.y + to.y) / 2 * scale);
    if (length > 0) {
        line.axis[0] = (float)((to.x - from.x) / length);
        line.axis[1] = (float)((to.y - from.y) / length);
    }
    add_shape(list, line, colour);
}

// ---- Text

int bp_draw_list_decode_utf8(const char **text)
{
    int first = (unsigned char)*(*text)++;
    if (first < 0x80)
        return first;
    if (first < 0xc2 || first > 0xf4)
        return REPLACEMENT_CHARACTER;
    int following = first < 0xe0 ? 1 : first < 0xf0 ? 2 : 3;
    int character = first & 0x3f >> following; // the bits after the first byte's length prefix
    for (; following > 0; following--) {
        if ((**text & 0xc0) != 0x80)
            return REPLACEMENT_CHARACTER;
        character = character << 6 | (*(*text)++ & 0x3f);
    }
    return character;
}

// Returns the number of pixels in one of the font's own units.
static float font_scale(const bp_draw_list *list, bp_text_style style)
{
    return stbtt_ScaleForMappingEmToPixels(&list->fonts[style.bold], (float)(style.size * list->scale));
}

// Returns how far a character moves the pen, in pixels.
static double advance_of(const bp_draw_list *list, bp_text_style style, int character)
{
    int advance, bearing;
    stbtt_GetCodepointHMetrics(&list->fonts[style.bold], character, &advance, &bearing);
    return advance * (double)font_scale(list, style);
}

// Gives a glyph its place in the atlas. Returns false if it does not fit.
static bool place_glyph(glyph_cache *cache, glyph *placed)
{
    if (cache->shelf_x + placed->width > ATLAS_SIDE) {
        cache->shelf_y += cache->shelf_height;
        cache->shelf_x = cache->shelf_height = 0;
    }
    if (placed->width > ATLAS_SIDE || cache->shelf_y + placed->height > ATLAS_SIDE)
        return false;
    placed->atlas_x = cache->shelf_x;
    placed->atlas_y = cache->shelf_y;
    cache->shelf_x += placed->width;
    cache->shelf_height = placed->height > cache->shelf_height ? placed->height : cache->shelf_height;
    return true;
}

// Returns a character's glyph for a pen that is `fraction` of a pixel right of a whole one, and rasterises it if it is
// not cached. The glyph has a width of 0 if it is blank, or if the cache or the atlas is full.
static glyph find_glyph(bp_draw_list *list, bp_text_style style, int character, double fraction)
{
    glyph_cache *cache = &list->cache;
    double size = style.size * list->scale;
    int offset = size > MAX_SUBPIXEL_SIZE ? 0 : (int)(fraction * SUBPIXEL_OFFSETS);
    // The size is keyed in 64ths of a pixel. The lowest bit is always set, because a key of 0 marks a free entry.
    uint64_t key = (uint64_t)lround(size * 64) << 32 | (uint64_t)character << 8 | (uint64_t)offset << 2 |
                   (uint64_t)style.bold << 1 | 1;
    size_t index = (key * UINT64_C(0x9e3779b97f4a7c15) >> 40) % CACHE_SIZE; // Fibonacci hashing
    while (cache->glyphs[index].key && cache->glyphs[index].key != key)
        index = (index + 1) % CACHE_SIZE;
    glyph *entry = &cache->glyphs[index];
    if (entry->key || cache->count == CACHE_SIZE - 1) // one entry stays free, so that the probing always ends
        return *entry;

    cache->count++;
    entry->key = key;
    float scale = font_scale(list, style);
    unsigned char *pixels =
        stbtt_GetCodepointBitmapSubpixel(&list->fonts[style.bold], scale, scale, (float)offset / SUBPIXEL_OFFSETS, 0,
                                         character, &entry->width, &entry->height, &entry->left, &entry->top);
    if (pixels && place_glyph(cache, entry)) {
        glBindTexture(GL_TEXTURE_2D, list->atlas);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
        glTexSubImage2D(GL_TEXTURE_2D, 0, entry->atlas_x, entry->atlas_y, entry->width, entry->height, GL_RED,
                        GL_UNSIGNED_BYTE, pixels);
    } else {
        entry->width = 0;
    }
    stbtt_FreeBitmap(pixels, NULL);
    return *entry;
}

static void add_character(bp_draw_list *list, bp_point pen, bp_text_style style, int character)
{
    glyph found = find_glyph(list, style, character, pen.x - floor(pen.x));
    if (found.width == 0)
        return;
    shape letter = make_box(floor(pen.x) + found.left, round(pen.y) + found.top, found.width, found.height, 0);
    letter.atlas_centre[0] = (float)found.atlas_x + letter.half_size[0];
    letter.atlas_centre[1] = (float)found.atlas_y + letter.half_size[1];
    add_shape(list, letter, style.colour);
}

double bp_draw_list_text_width(const bp_draw_list *list, bp_text_style style, const char *text)
{
    double width = 0;
    while (*text)
        width += advance_of(list, style, bp_draw_list_decode_utf8(&text));
    return width / list->scale;
}

void bp_draw_list_text_within(bp_draw_list *list, double x, double y, double width, bp_text_style style,
                              const char *text)
{
    double full_width = bp_draw_list_text_width(list, style, text), shown = fmin(full_width, width);
    double left = x - (style.align == BP_ALIGN_RIGHT ? shown : style.align == BP_ALIGN_CENTRE ? shown / 2 : 0);
    bp_point pen = {left * list->scale, y * list->scale};
    double end = (left + width) * list->scale - advance_of(list, style, ELLIPSIS);
    while (*text) {
        int character = bp_draw_list_decode_utf8(&text);
        double advance = advance_of(list, style, character);
        bool cut = full_width > width && pen.x + advance > end;
        add_character(list, pen, style, cut ? ELLIPSIS : character);
        if (cut)
            return;
        pen.x += advance;
    }
}

void bp_draw_list_text(bp_draw_list *list, double x, double y, bp_text_style style, const char *text)
{
    bp_draw_list_text_within(list, x, y, INFINITY, style, text);
}
