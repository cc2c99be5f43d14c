// Paints a field over the pixels. The quantity is interpolated, by a cubic spline, and each pixel then looks its colour
// up: so every colour in the picture is one of the legend's, faded only where there are few balls.
#ifndef BP_RENDER_WASH_H
#define BP_RENDER_WASH_H

#include "render/snapshot.h"

enum { BP_WASH_FADES = 64 };

// Start one as {0}.
typedef struct bp_wash {
    bp_shade shade; // these two are what the colours were mixed for
    uint32_t background;
    uint32_t colours[BP_WASH_FADES][BP_COLOUR_LEVELS];
    float *rows; // of cells, each drawn out to the width of the picture
    size_t capacity;
} bp_wash;

// Fills `area`'s width by its height of pixels, which are 0xffRRGGBB. The box's corner is at `corner`, in pixels from
// the first, and a length is `scale` of them. Errors: MEMORY.
bp_status bp_wash_paint(bp_wash *wash, uint32_t *pixels, bp_rect area, bp_point corner, double scale,
                        const bp_snapshot *snapshot, const bp_scales *scales, uint32_t background);

void bp_wash_close(bp_wash *wash);

#endif
