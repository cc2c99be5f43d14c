// The strip under the balls: figures over time, side by side.
#ifndef BP_VIEWER_PLOTS_H
#define BP_VIEWER_PLOTS_H

#include "render/painter.h"
#include "viewer/worlds.h"

// Plots what suits the first world: its regions if it has any, and otherwise the figures of its kind.
void bp_plots_draw(bp_painter *painter, bp_area box, const bp_frame_data *frame);

#endif
