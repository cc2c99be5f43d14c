// A draw list collects flat shapes and text, for the HUD and the walls, and draws them in order with one instanced
// call. Lengths are in points, with y down. bp_painter_begin sets the number of pixels per point, so that one layout
// suits screens of any density.
//
// Colours here are 0xTTRRGGBB, where TT is the transparency, so a plain 0xRRGGBB is opaque.
#ifndef BP_RENDER_PAINTER_H
#define BP_RENDER_PAINTER_H

#include "ballpit.h"
#include "render/camera.h"

// A rectangle in points. x and y are its top left corner.
typedef struct bp_area {
    double x, y, width, height;
} bp_area;

typedef enum bp_align { BP_ALIGN_LEFT, BP_ALIGN_CENTRE, BP_ALIGN_RIGHT } bp_align;

typedef struct bp_lettering {
    double size; // of an em, in points
    bool bold;
    uint32_t colour;
    bp_align align; // which part of the text lies at x
} bp_lettering;

typedef struct bp_painter bp_painter;

// Returns a colour with its opacity set, from 0 to 1.
static inline uint32_t bp_painter_fade(uint32_t colour, double opacity)
{
    return (uint32_t)(255.5 - 255 * opacity) << 24 | (colour & 0xffffff);
}

// Errors: IO, MEMORY. On failure *list is NULL.
bp_status bp_painter_create(bp_painter **list);
void bp_painter_destroy(bp_painter *list);

// Starts a frame. Call it before adding anything.
void bp_painter_begin(bp_painter *list, double pixels_per_point);

// Draws all that was added into the bound framebuffer, and empties the list. Errors: MEMORY.
bp_status bp_painter_finish(bp_painter *list);

// Returns the size of a pixel, in points.
double bp_painter_pixel(const bp_painter *list);

// These add one shape each. A box's edges are rounded to whole pixels, and a line has round ends.
void bp_painter_box(bp_painter *list, bp_area box, double corner_radius, uint32_t colour);
void bp_painter_disc(bp_painter *list, bp_point centre, double radius, uint32_t colour);
void bp_painter_ring(bp_painter *list, bp_point centre, double radius, double thickness, uint32_t colour);
void bp_painter_line(bp_painter *list, bp_point from, bp_point to, double thickness, uint32_t colour);

// These add one line of UTF-8 text, with its baseline at y. Text that exceeds `width` is cut short with an ellipsis.
void bp_painter_text(bp_painter *list, double x, double y, bp_lettering style, const char *text);
void bp_painter_text_within(bp_painter *list, double x, double y, double width, bp_lettering style, const char *text);

double bp_painter_text_width(const bp_painter *list, bp_lettering style, const char *text);

// Decodes one character of UTF-8 and advances *text past it. Returns U+FFFD for an invalid sequence.
int bp_font_next_character(const char **text);

#endif
