// The HUD's two pictures: the histogram of speeds against Maxwell's curve, and the legend of the colours.
#ifndef BP_VIEWER_CHART_H
#define BP_VIEWER_CHART_H

#include "render/painter.h"
#include "render/shading.h"
#include "viewer/meter.h"

enum { BP_CHART_LEGEND_HEIGHT = 46 };

// Each fills its box, heading and labels included.
void bp_chart_speeds(bp_painter *painter, bp_area box, const bp_readout *readout, const bp_shading *shading);
void bp_chart_legend(bp_painter *painter, bp_area box, const bp_snapshot *snapshot, const bp_shading *shading);

#endif
