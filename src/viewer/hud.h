// The panels beside the balls: the sidebar, and when two modes are compared, a card under each.
#ifndef BP_VIEWER_HUD_H
#define BP_VIEWER_HUD_H

#include "viewer/view.h"

// On a background of BP_THEME_PANEL.
void bp_hud_draw(bp_painter *painter, const bp_view *view, const bp_moment *moment);

#endif
