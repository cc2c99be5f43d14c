// The inspected ball or wall: a mark on it, and a card of its numbers, which the user may type over. A ball also has a
// trail, and an arrow whose tip can be dragged to set its velocity.
#ifndef BP_VIEWER_INSPECTOR_H
#define BP_VIEWER_INSPECTOR_H

#include "viewer/theme.h"
#include "viewer/view.h"

// Draws nothing unless the pane has the inspected ball or wall. Clip the painter to the pane first.
void bp_inspector_draw(bp_painter *painter, bp_view *view, const bp_frame_data *frame, int pane);

// A number as the card shows it.
bp_label bp_inspector_write(const bp_frame_data *frame, int pane, bp_property property);

// The property after this one on its card, or after the last, the first.
bp_property bp_inspector_next(const bp_frame_data *frame, bp_property property);

// The speed that an arrow of the usual length stands for.
double bp_inspector_arrow_speed(const bp_view *view, const bp_frame_data *frame, int pane);

// The velocity whose arrow has its tip at a place, in points. False if the pane has no inspected ball.
bool bp_inspector_read_arrow(const bp_view *view, const bp_frame_data *frame, int pane, bp_point tip,
                             bp_point *velocity);

#endif
