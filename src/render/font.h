// Letters from DejaVu Sans, drawn into one texture as they are first needed. Each is drawn at the size and the fraction
// of a pixel at which it will be shown, so text is sharp and evenly spaced at any scale.
#ifndef BP_RENDER_FONT_H
#define BP_RENDER_FONT_H

#include "ballpit.h"

#include <stdbool.h>

typedef struct bp_typeface {
    double size; // of an em, in pixels
    bool bold;
} bp_typeface;

// In pixels.
typedef struct bp_glyph {
    int left, top; // from the whole pixel at which the pen stands on the baseline
    int width, height;
    int texture_x, texture_y;
} bp_glyph;

typedef struct bp_font bp_font;

// NULL if memory runs out.
bp_font *bp_font_create(void);
void bp_font_destroy(bp_font *font);

// Call it between frames: it empties the texture when that is getting full, which spoils the glyphs given out before.
void bp_font_tidy(bp_font *font);

// Takes one character from UTF-8 text. A stray byte comes back as the replacement character.
int bp_font_next_character(const char **text);

double bp_font_advance(const bp_font *font, bp_typeface typeface, int character);

// The pen stands `fraction` of a pixel to the right of a whole one. A glyph that finds no room has no width.
bp_glyph bp_font_glyph(bp_font *font, bp_typeface typeface, int character, double fraction);

void bp_font_bind(const bp_font *font);

#endif
