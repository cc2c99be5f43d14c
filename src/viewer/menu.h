// The lists that drop from the sidebar: of scenes, of numbers of balls, and of what colour can show.
#ifndef BP_VIEWER_MENU_H
#define BP_VIEWER_MENU_H

#include "viewer/view.h"

// Draws the view's open menu, if it has one, and makes its entries the only widgets.
void bp_menu_draw(bp_painter *painter, bp_view *view, const bp_moment *moment);

// What an entry of the first two stands for.
const char *bp_menu_scene(const bp_premise *premise, int index);
uint64_t bp_menu_balls(int index);

#endif
