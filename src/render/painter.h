// Flat shapes and text, laid over the target in the order given. Lengths are in points, of which the painter's scale
// makes pixels, so that one layout serves every screen.
#ifndef BP_RENDER_PAINTER_H
#define BP_RENDER_PAINTER_H

#include "render/camera.h"
#include "render/font.h"

// Colours here are 0xTTRRGGBB, where TT is how transparent: a plain 0xRRGGBB is opaque.
static inline uint32_t bp_painter_fade(uint32_t colour, double opacity)
{
    return (uint32_t)(255.5 - 255 * opacity) << 24 | (colour & 0xffffff);
}

typedef struct bp_area {
    double x, y, width, height;
} bp_area;

typedef enum bp_align { BP_ALIGN_LEFT, BP_ALIGN_CENTRE, BP_ALIGN_RIGHT } bp_align;

typedef struct bp_lettering {
    double size;
    bool bold;
    uint32_t colour;
    bp_align align;
} bp_lettering;

typedef struct bp_painter bp_painter;

// Errors: IO, MEMORY. On failure *painter is NULL.
bp_status bp_painter_create(bp_painter **painter);
void bp_painter_destroy(bp_painter *painter);

// Shapes gather from `begin` until `finish` draws them on the target in use. Errors: MEMORY.
void bp_painter_begin(bp_painter *painter, double pixels_per_point);
bp_status bp_painter_finish(bp_painter *painter);

// The length of a pixel.
double bp_painter_pixel(const bp_painter *painter);

// A box's edges are moved to whole pixels.
void bp_painter_box(bp_painter *painter, bp_area box, double corner_radius, uint32_t colour);
void bp_painter_disc(bp_painter *painter, bp_point centre, double radius, uint32_t colour);
void bp_painter_ring(bp_painter *painter, bp_point centre, double radius, double thickness, uint32_t colour);
void bp_painter_line(bp_painter *painter, bp_point from, bp_point to, double thickness, uint32_t colour);

// UTF-8, on the baseline y.
void bp_painter_text(bp_painter *painter, double x, double y, bp_lettering style, const char *text);
double bp_painter_text_width(const bp_painter *painter, bp_lettering style, const char *text);

// Text that is too wide loses its end to an ellipsis.
void bp_painter_text_within(bp_painter *painter, double x, double y, double width, bp_lettering style,
                            const char *text);

#endif
