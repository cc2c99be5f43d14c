// The inspected ball: its trail, a mark on it, and a card of its figures.
#ifndef BP_VIEWER_INSPECTOR_H
#define BP_VIEWER_INSPECTOR_H

#include "viewer/view.h"

// It draws nothing if the pane has no such ball. Clip it to the pane.
void bp_inspector_draw(bp_painter *painter, bp_view *view, const bp_moment *moment, int pane);

#endif
