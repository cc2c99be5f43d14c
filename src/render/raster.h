// Draws on the CPU what would be too slow as OpenGL primitives under a software driver: a snapshot's field and pixel
// sums (see snapshot.h), and balls of about a pixel. Such a ball is splatted, which means that its area is added to the
// few pixels under it. The result is an image that the renderer uploads.
#ifndef BP_RENDER_RASTER_H
#define BP_RENDER_RASTER_H

#include "render/snapshot.h"

#define BP_RASTER_MAX_RADIUS 1.5F // pixels; the largest ball that can be splatted

typedef struct bp_raster bp_raster;

// Returns NULL if memory runs out.
bp_raster *bp_raster_create(void);
void bp_raster_destroy(bp_raster *raster);

// Starts an image of a snapshot, with the width and height of `area`. The box's lower left corner lies at the pixel
// `corner` of the image, and `scale` is in pixels per unit of length. Errors: MEMORY.
bp_status bp_raster_begin(bp_raster *raster, const bp_snapshot *snapshot, bp_rect area, bp_point corner, double scale);

// Adds one ball. All lengths are in pixels. The centre may lie up to BP_RASTER_MAX_RADIUS outside the image.
void bp_raster_splat(bp_raster *raster, float x, float y, float radius, uint32_t colour);

// Adds the snapshot's pixel sums, with each ball's area multiplied by `gain`.
void bp_raster_add_pixel_sums(bp_raster *raster, float gain);

// Draws the field or the background, and blends the added balls over it, with their areas multiplied by `exposure`.
// Returns the pixels as 0xffRRGGBB, in memory that the next image reuses, or NULL if there was nothing to draw, which
// is not an error.
uint32_t *bp_raster_finish(bp_raster *raster, const bp_colour_scales *scales, uint32_t background, float exposure);

#endif
