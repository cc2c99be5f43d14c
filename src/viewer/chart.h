// The HUD's pictures of figures. Each fills its box, heading and labels included.
#ifndef BP_VIEWER_CHART_H
#define BP_VIEWER_CHART_H

#include "render/painter.h"
#include "viewer/stage.h"

// How the balls move: the histogram of their speeds against Maxwell's curve, or among a few, a line for each.
void bp_chart_motion(bp_painter *painter, bp_area box, const bp_moment *moment, int pane);

// Energy, temperature and pressure over time, side by side.
void bp_chart_strip(bp_painter *painter, bp_area box, const bp_readout *readout);

#endif
