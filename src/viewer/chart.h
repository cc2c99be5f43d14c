// The sidebar's picture of the balls as they are now.
#ifndef BP_VIEWER_CHART_H
#define BP_VIEWER_CHART_H

#include "render/painter.h"
#include "viewer/worlds.h"

// Fills the box, heading and labels included, with what suits the world: a table of a few balls' motion, the heap of a
// scene that has bins, or else the histogram of speeds.
void bp_chart_draw(bp_painter *painter, bp_area box, const bp_frame_data *frame, int pane);

#endif
