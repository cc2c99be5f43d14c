#include "render/font.h"

#include "render/dialect.h"
#include "render/embedded.h"

#include <math.h>
#include <stb_truetype.h>
#include <stdlib.h>
#include <string.h>

enum { TEXTURE_SIDE = 2048, PHASES = 4, ENTRIES = 4096, REPLACEMENT = 0xfffd };

#define MAX_PHASED_SIZE 28.0 // larger letters stand on whole pixels, and nobody can tell

typedef struct entry {
    uint64_t key; // 0 while free
    bp_glyph glyph;
} entry;

struct bp_font {
    stbtt_fontinfo faces[2]; // regular and bold
    GLuint texture;
    int shelf_x, shelf_y, shelf_height; // glyphs fill the texture in rows
    size_t entry_count;
    entry entries[ENTRIES];
};

bp_font *bp_font_create(void)
{
    bp_font *font = calloc(1, sizeof *font);
    if (!font)
        return NULL;
    stbtt_InitFont(&font->faces[0], bp_embedded_dejavusans_ttf, 0);
    stbtt_InitFont(&font->faces[1], bp_embedded_dejavusans_bold_ttf, 0);
    glGenTextures(1, &font->texture);
    bp_font_bind(font);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, TEXTURE_SIDE, TEXTURE_SIDE, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    return font;
}

void bp_font_destroy(bp_font *font)
{
    if (font)
        glDeleteTextures(1, &font->texture);
    free(font);
}

void bp_font_bind(const bp_font *font)
{
    glBindTexture(GL_TEXTURE_2D, font->texture);
}

void bp_font_tidy(bp_font *font)
{
    if (font->entry_count < ENTRIES / 2 && font->shelf_y < TEXTURE_SIDE / 2)
        return;
    memset(font->entries, 0, sizeof font->entries);
    font->entry_count = 0;
    font->shelf_x = font->shelf_y = font->shelf_height = 0;
}

int bp_font_next_character(const char **text)
{
    int first = (unsigned char)*(*text)++;
    if (first < 0x80)
        return first;
    if (first < 0xc2 || first > 0xf4)
        return REPLACEMENT;
    int following = first < 0xe0 ? 1 : first < 0xf0 ? 2 : 3;
    int character = first & 0x3f >> following;
    for (; following > 0; following--) {
        if ((**text & 0xc0) != 0x80)
            return REPLACEMENT;
        character = character << 6 | (*(*text)++ & 0x3f);
    }
    return character;
}

double bp_font_advance(const bp_font *font, bp_typeface typeface, int character)
{
    const stbtt_fontinfo *face = &font->faces[typeface.bold];
    int advance, bearing;
    stbtt_GetCodepointHMetrics(face, character, &advance, &bearing);
    return advance * (double)stbtt_ScaleForMappingEmToPixels(face, (float)typeface.size);
}

static bool find_room(bp_font *font, bp_glyph *glyph)
{
    if (font->shelf_x + glyph->width > TEXTURE_SIDE) {
        font->shelf_y += font->shelf_height;
        font->shelf_x = font->shelf_height = 0;
    }
    if (glyph->width > TEXTURE_SIDE || font->shelf_y + glyph->height > TEXTURE_SIDE)
        return false;
    glyph->texture_x = font->shelf_x;
    glyph->texture_y = font->shelf_y;
    font->shelf_x += glyph->width;
    font->shelf_height = glyph->height > font->shelf_height ? glyph->height : font->shelf_height;
    return true;
}

static bp_glyph draw_glyph(bp_font *font, bp_typeface typeface, int character, float shift)
{
    const stbtt_fontinfo *face = &font->faces[typeface.bold];
    float scale = stbtt_ScaleForMappingEmToPixels(face, (float)typeface.size);
    bp_glyph glyph = {0};
    unsigned char *pixels = stbtt_GetCodepointBitmapSubpixel(face, scale, scale, shift, 0, character, &glyph.width,
                                                             &glyph.height, &glyph.left, &glyph.top);
    if (pixels && find_room(font, &glyph)) {
        bp_font_bind(font);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
        glTexSubImage2D(GL_TEXTURE_2D, 0, glyph.texture_x, glyph.texture_y, glyph.width, glyph.height, GL_RED,
                        GL_UNSIGNED_BYTE, pixels);
    } else {
        glyph.width = 0;
    }
    stbtt_FreeBitmap(pixels, NULL);
    return glyph;
}

bp_glyph bp_font_glyph(bp_font *font, bp_typeface typeface, int character, double fraction)
{
    int phase = typeface.size > MAX_PHASED_SIZE ? 0 : (int)(fraction * PHASES);
    uint64_t key = (uint64_t)lround(typeface.size * 64) << 32 | (uint64_t)character << 8 | (uint64_t)phase << 2 |
                   (uint64_t)typeface.bold << 1 | 1;
    size_t index = (key * UINT64_C(0x9e3779b97f4a7c15) >> 40) % ENTRIES;
    while (font->entries[index].key && font->entries[index].key != key)
        index = (index + 1) % ENTRIES;
    if (font->entries[index].key)
        return font->entries[index].glyph;
    if (font->entry_count == ENTRIES - 1) // the search above needs a free entry to end on
        return (bp_glyph){0};
    font->entry_count++;
    font->entries[index] = (entry){key, draw_glyph(font, typeface, character, (float)phase / PHASES)};
    return font->entries[index].glyph;
}
