// The level of detail for balls too small to be worth a triangle. Each adds its exact area, in its colour, to the few
// pixels under it: a disc's share to each, or if it is smaller than a pixel, a share by nearness. So every pixel ends
// with the light that the discs in it would give, for a few additions a ball.
#ifndef BP_RENDER_SPLAT_H
#define BP_RENDER_SPLAT_H

#include "render/snapshot.h"

#define BP_SPLAT_MAX_RADIUS 1.5F // pixels

// Stamps are made for this many radii, and for this many places along each side of a pixel.
enum { BP_SPLAT_RADII = 16, BP_SPLAT_PLACES = 8, BP_SPLAT_SPAN = 4, BP_SPLAT_LIGHT_LEVELS = 4096 };

// Red, green and blue light, and the share of a pixel that gives it.
typedef float bp_light __attribute__((vector_size(16)));

// The share of a disc that falls on each pixel.
typedef float bp_stamp_shares[BP_SPLAT_SPAN][BP_SPLAT_SPAN];

typedef struct bp_splat {
    int width, height;
    size_t row_length, capacity;
    bp_light *sums; // the area and a border round it; all zero between pictures
    bool used;
    float light_of[256];
    uint8_t encoding_of[BP_SPLAT_LIGHT_LEVELS];
    bp_stamp_shares stamps[BP_SPLAT_RADII][BP_SPLAT_PLACES][BP_SPLAT_PLACES];
} bp_splat;

// Start with one that is {0}.
void bp_splat_open(bp_splat *splat);
void bp_splat_close(bp_splat *splat);

// Starts a picture of this many pixels. Errors: MEMORY.
bp_status bp_splat_begin(bp_splat *splat, int width, int height);

// In pixels from the picture's corner, and at most BP_SPLAT_MAX_RADIUS outside it.
void bp_splat_add(bp_splat *splat, float x, float y, float radius, uint32_t colour);

// Adds the balls that the engine has summed, each `gain` times as bright as its area. The box's corner is at `corner`,
// in pixels, and a length is `scale` of them.
void bp_splat_add_paint(bp_splat *splat, const bp_snapshot *snapshot, bp_point corner, double scale, float gain);

// Lays all that was added over the pixels, which are 0xffRRGGBB, and ends the picture. Each ball counts
// `exposure` times its area.
void bp_splat_finish(bp_splat *splat, uint32_t *pixels, float exposure);

#endif
