// A draw list collects flat shapes and text, for the HUD and the walls, and draws them in order with one instanced
// call. Lengths are in points (logical pixels), with y down. bp_draw_list_begin sets the number of pixels per point, so
// that one layout suits screens of any density.
//
// Colours here are 0xTTRRGGBB, where TT is the transparency, so a plain 0xRRGGBB is opaque.
#ifndef BP_RENDER_DRAW_LIST_H
#define BP_RENDER_DRAW_LIST_H

#include "ballpit.h"
#include "render/camera.h"

// A rectangle in points. x and y are its top left corner.
typedef struct bp_ui_rect {
    double x, y, width, height;
} bp_ui_rect;

typedef enum bp_align { BP_ALIGN_LEFT, BP_ALIGN_CENTRE, BP_ALIGN_RIGHT } bp_align;

typedef struct bp_text_style {
    double size; // the font size: the height of an em, in points
    bool bold;
    uint32_t colour;
    bp_align align; // which part of the text lies at x
} bp_text_style;

typedef struct bp_draw_list bp_draw_list;

// Returns a colour with its opacity set, from 0 to 1.
static inline uint32_t bp_draw_list_fade(uint32_t colour, double opacity)
{
    return (uint32_t)(255.5 - 255 * opacity) << 24 | (colour & 0xffffff);
}

// Errors: IO, MEMORY. On failure *list is NULL.
bp_status bp_draw_list_create(bp_draw_list **list);
void bp_draw_list_destroy(bp_draw_list *list);

// Starts a frame. Call it before adding anything.
void bp_draw_list_begin(bp_draw_list *list, double pixels_per_point);

// Draws all that was added into the bound framebuffer, and empties the list. Errors: MEMORY.
bp_status bp_draw_list_finish(bp_draw_list *list);

// Returns the size of a pixel, in points.
double bp_draw_list_pixel_size(const bp_draw_list *list);

// These add one shape each. A box's edges are rounded to whole pixels, and a line has round ends.
void bp_draw_list_box(bp_draw_list *list, bp_ui_rect box, double corner_radius, uint32_t colour);
void bp_draw_list_disc(bp_draw_list *list, bp_point centre, double radius, uint32_t colour);
void bp_draw_list_ring(bp_draw_list *list, bp_point centre, double radius, double thickness, uint32_t colour);
void bp_draw_list_line(bp_draw_list *list, bp_point from, bp_point to, double thickness, uint32_t colour);

// These add one line of UTF-8 text, with its baseline at y. Text that exceeds `width` is cut short with an ellipsis.
void bp_draw_list_text(bp_draw_list *list, double x, double y, bp_text_style style, const char *text);
void bp_draw_list_text_within(bp_draw_list *list, double x, double y, double width, bp_text_style style,
                              const char *text);

double bp_draw_list_text_width(const bp_draw_list *list, bp_text_style style, const char *text);

// Decodes one character of UTF-8 and advances *text past it. Returns U+FFFD for an invalid sequence.
int bp_draw_list_decode_utf8(const char **text);

#endif
