// Decides the colour of a ball. The renderer and the back ends share these functions, so a ball has the same colour
// whether it is drawn as a disc or binned into a cell (bins.h). This header also compiles as OpenCL C.
#ifndef BP_ENGINE_MEASURE_PALETTE_H
#define BP_ENGINE_MEASURE_PALETTE_H

#include "engine/state/body.h"

// What the colour shows: the ball's own colour, its speed, its mass, or how recently it had a contact. The last three
// give a fraction from 0 to 1, which the renderer looks up in a colour map.
typedef enum bp_palette_mode {
    BP_PALETTE_OWN_COLOUR,
    BP_PALETTE_SPEED,
    BP_PALETTE_MASS,
    BP_PALETTE_COLLISION
} bp_palette_mode;

enum {
    BP_PALETTE_TYPES = 8,  // the number of colours for ball types; higher types reuse them
    BP_PALETTE_FULL = 1023 // the integer that stands for full brightness, or for the fraction 1
};

typedef struct bp_palette {
    int32_t colour_by;  // a bp_palette_mode
    float offset, gain; // the offset and scale that map a value to a fraction: see bp_palette_fraction
    uint32_t substep;   // the number of the current substep, as BP_TOTAL_SUBSTEPS counts it
    uint32_t type_colours[BP_PALETTE_TYPES]; // 0xRRGGBB, for balls with no colour of their own
    uint32_t light[256]; // the linear brightness of each sRGB channel value, from 0 to BP_PALETTE_FULL
} bp_palette;

// Approximates log2 of a positive number to within 0.008. It takes the float's exponent, and fits a parabola to the
// fraction. The C library's log2 would differ between machines.
static inline float bp_palette_log2(float value)
{
    bp_word word = {.real = value};
    float fraction = (float)(word.fixed & 0x7fffff) * 0x1p-23F;
    return (float)((word.fixed >> 23) - 127) + fraction + 0.3466F * fraction * (1 - fraction);
}

// Returns a ball's place on the colour map, from 0 to 1, when colouring by speed, mass or contact.
static inline float bp_palette_fraction(bp_palette_mode colour_by, BP_GLOBAL const bp_palette *palette,
                                        const bp_body *body)
{
    float x = body->velocity[0] * palette->gain;
    float y = body->velocity[1] * palette->gain;
    float fraction = colour_by == BP_PALETTE_SPEED  ? sqrtf(x * x + y * y)
                     : colour_by == BP_PALETTE_MASS ? (bp_palette_log2(body->mass) - palette->offset) * palette->gain
                     : body->touched
                         ? 1 - (float)bp_touch_substeps_since(palette->substep, body->touched) * palette->gain
                         : 0;
    fraction = fraction < 1 ? fraction : 1;
    return fraction > 0 ? fraction : 0;
}

// Returns the ball's colour as 0xRRGGBB, or that of its type if it has none.
static inline uint32_t bp_palette_own_colour(BP_GLOBAL const bp_palette *palette, const bp_coloured_body *ball)
{
    return ball->colour ? ball->colour : palette->type_colours[ball->type % BP_PALETTE_TYPES];
}

#endif
