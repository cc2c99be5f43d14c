// The lists that the user chooses from: of scenes, of numbers of balls and of what colour can show, which drop from the
// sidebar; and of files, in the dialog that saves or opens one.
#ifndef BP_VIEWER_MENU_H
#define BP_VIEWER_MENU_H

#include "viewer/view.h"

// Draws the view's open menu or dialog, if it has one, and makes its controls the only widgets.
void bp_menu_draw(bp_painter *painter, bp_view *view, const bp_frame_data *frame);

// What an entry of the first two stands for.
const char *bp_menu_scene(const bp_scene_info *info, int index);
uint64_t bp_menu_balls(int index);

#endif
