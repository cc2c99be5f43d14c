// What is drawn over the balls.
#ifndef BP_VIEWER_OVERLAY_H
#define BP_VIEWER_OVERLAY_H

#include "viewer/view.h"

// The broadphase's cells, the arrows of a flow, the regions, the inspected ball and the pointer's reach. Clip it to the
// pane.
void bp_overlay_draw_pane(bp_painter *painter, bp_view *view, const bp_frame_data *frame, int pane);

// The notice and the help sheet.
void bp_overlay_draw_messages(bp_painter *painter, const bp_view *view, const bp_frame_data *frame);

// What the control under a resting pointer does, or why it cannot. Draw it after all the controls.
void bp_overlay_draw_tip(bp_painter *painter, const bp_view *view, const bp_frame_data *frame);

// Whether the cells are large enough on screen to be drawn.
bool bp_overlay_can_show_cells(const bp_view *view, const bp_snapshot *snapshot);

#endif
