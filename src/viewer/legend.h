// What the colours mean, in the world's own units.
#ifndef BP_VIEWER_LEGEND_H
#define BP_VIEWER_LEGEND_H

#include "viewer/view.h"

// At the foot of the sidebar, in BP_LEGEND_HEIGHT.
void bp_legend_draw(bp_painter *painter, bp_view *view, const bp_moment *moment);

#endif
