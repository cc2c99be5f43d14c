// The level of detail for balls too small to show a shape. Each adds its exact area, in its colour, to the few pixels
// under it, as a square no smaller than a pixel. So every pixel ends with the light that the discs in it would give,
// for a few additions a ball where OpenGL would set up a triangle.
#ifndef BP_RENDER_SPLAT_H
#define BP_RENDER_SPLAT_H

#include "render/target.h"

#define BP_SPLAT_MAX_RADIUS 1.5F // pixels

enum { BP_SPLAT_LIGHT_LEVELS = 4096 };

// Red, green and blue light, and the share of a pixel that gives it.
typedef float bp_light __attribute__((vector_size(16)));

// In pixels from the corner of the area, and at most BP_SPLAT_MAX_RADIUS outside it.
typedef struct bp_speck {
    float x, y, radius;
    uint32_t colour;
} bp_speck;

typedef struct bp_splat {
    bp_rect area;
    size_t row_length, capacity;
    bp_light *sums; // the area and a border round it; all zero between pictures
    uint32_t *pixels;
    bool used;
    float light_of[256];
    uint8_t encoding_of[BP_SPLAT_LIGHT_LEVELS];
} bp_splat;

void bp_splat_open(bp_splat *splat);
void bp_splat_close(bp_splat *splat);

// Starts a picture that will cover this area of the target.
void bp_splat_begin(bp_splat *splat, bp_rect area);

// Each speck counts as `weight` balls. Errors: MEMORY.
bp_status bp_splat_add(bp_splat *splat, const bp_speck *specks, size_t count, float weight);

// Replaces the area with the specks on their background, unless there were none.
void bp_splat_finish(bp_splat *splat, const bp_target *target, uint32_t background);

#endif
