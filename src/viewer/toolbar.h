// The two rows of buttons over the balls in a window. While a trajectory is played, the second has its slider.
#ifndef BP_VIEWER_TOOLBAR_H
#define BP_VIEWER_TOOLBAR_H

#include "viewer/view.h"

// Draws the toolbar, and adds its controls to the view's widgets.
void bp_toolbar_draw(bp_painter *painter, bp_view *view, const bp_frame_data *frame);

#endif
