// The panels beside the balls: the sidebar, a window's toolbar, and under the balls a strip of figures over time, or
// when two modes are compared, a card for each.
#ifndef BP_VIEWER_HUD_H
#define BP_VIEWER_HUD_H

#include "viewer/view.h"

// On a background of BP_THEME_PANEL. In a window, it adds its controls to the view's widgets.
void bp_hud_draw(bp_painter *painter, bp_view *view, const bp_frame_data *frame);

#endif
