// What lies behind the balls: the box, its walls and its surroundings. It is kept as a picture until the camera moves,
// because software OpenGL copies a rectangle ten times as fast as it fills one.
#ifndef BP_RENDER_BACKDROP_H
#define BP_RENDER_BACKDROP_H

#include "render/snapshot.h"
#include "render/target.h"

// Start one as {0}.
typedef struct bp_backdrop {
    bp_target picture;
    bp_rect walls, box; // these four are what the picture shows
    uint32_t background;
    bool wraps[2];
} bp_backdrop;

// Fills the viewport, and leaves the target in use. Errors: LIMIT, MEMORY.
bp_status bp_backdrop_draw(bp_backdrop *backdrop, const bp_target *target, bp_rect viewport, const bp_camera *camera,
                           const bp_snapshot *snapshot, uint32_t background);

void bp_backdrop_close(bp_backdrop *backdrop);

#endif
