// How a ball is coloured. The back ends and the renderer share these functions, so that a ball has one colour whether
// it is drawn or binned.
#ifndef BP_ENGINE_MEASURE_PALETTE_H
#define BP_ENGINE_MEASURE_PALETTE_H

#include "engine/state/body.h"

typedef enum bp_trait { BP_TRAIT_COLOUR, BP_TRAIT_SPEED, BP_TRAIT_MASS, BP_TRAIT_COLLISION } bp_trait;

enum { BP_PALETTE_TYPES = 8, BP_PALETTE_FULL = 1023 };

typedef struct bp_palette {
    int32_t trait;
    float zero, gain; // see bp_palette_fraction
    uint32_t now;     // BP_TOTAL_SUBSTEPS
    uint32_t type_colours[BP_PALETTE_TYPES];
    uint32_t light[256]; // of each value of a channel, up to BP_PALETTE_FULL
} bp_palette;

// The logarithm to base 2 of a positive number, within 0.008, from its bits: libraries' logarithms differ.
static inline float bp_palette_log2(float value)
{
    bp_word word = {.real = value};
    float fraction = (float)(word.fixed & 0x7fffff) * 0x1p-23F;
    return (float)((word.fixed >> 23) - 127) + fraction + 0.3466F * fraction * (1 - fraction);
}

// Where a ball lies on the map of any trait but its colour, from 0 to 1.
static inline float bp_palette_fraction(bp_trait trait, BP_GLOBAL const bp_palette *palette, const bp_body *body)
{
    float x = body->velocity[0] * palette->gain;
    float y = body->velocity[1] * palette->gain;
    float share = trait == BP_TRAIT_SPEED  ? sqrtf(x * x + y * y)
                  : trait == BP_TRAIT_MASS ? (bp_palette_log2(body->mass) - palette->zero) * palette->gain
                  : body->touched          ? 1 - (float)bp_touch_idle(palette->now, body->touched) * palette->gain
                                           : 0;
    share = share < 1 ? share : 1;
    return share > 0 ? share : 0;
}

static inline uint32_t bp_palette_own_colour(BP_GLOBAL const bp_palette *palette, const bp_coloured_body *ball)
{
    return ball->colour ? ball->colour : palette->type_colours[ball->type % BP_PALETTE_TYPES];
}

#endif
