// The HUD's controls. Drawing one also notes where it lies, so the pointer is answered by exactly what is on screen.
#ifndef BP_VIEWER_WIDGETS_H
#define BP_VIEWER_WIDGETS_H

#include "render/painter.h"
#include "viewer/keys.h"

enum { BP_MAX_WIDGETS = 128 };

typedef struct bp_widget {
    bp_area area; // in points
    bp_keystroke does;
    bool slides; // it is set by how far along the pointer is, from 0 to 1
} bp_widget;

// Those of one frame, with the topmost last.
typedef struct bp_widgets {
    bp_point pointer; // in points; NaN while it is elsewhere
    size_t count;
    bp_widget items[BP_MAX_WIDGETS];
} bp_widgets;

// The one at a place, or NULL.
const bp_widget *bp_widgets_find(const bp_widgets *widgets, bp_point place);

double bp_widgets_share(const bp_widget *slider, bp_point place);

// Notes an area that the caller draws, and returns whether the pointer is over it.
bool bp_widgets_add(bp_widgets *widgets, bp_area area, bp_keystroke does);

// The same, with the face of a button for the caller to write on.
void bp_widgets_face(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_keystroke does, bool chosen);

void bp_widgets_button(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_keystroke does, const char *label);

// A button that opens a menu.
void bp_widgets_dropdown(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_keystroke does, const char *label);

// Buttons side by side, of which one is chosen. The labels end with NULL, and each button's index is its place.
void bp_widgets_choice(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_action action,
                       const char *const *labels, int chosen);

void bp_widgets_slider(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_action action, double share);

#endif
