// Draws the obstacles, and the sides of the box that have a temperature, over the balls.
#ifndef BP_RENDER_SCENERY_H
#define BP_RENDER_SCENERY_H

#include "render/painter.h"
#include "render/renderer.h"

// A plain wall's colour; or for one with a temperature, red if that is above the look's and otherwise blue.
uint32_t bp_scenery_colour(const bp_look *look, double temperature);

// On the target in use, whose clip it changes. Errors: MEMORY.
bp_status bp_scenery_draw(bp_painter *painter, bp_rect viewport, const bp_camera *camera, const bp_snapshot *snapshot,
                          const bp_look *look);

#endif
