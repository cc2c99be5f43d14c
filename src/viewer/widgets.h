// The HUD's controls. Drawing one also notes where it lies, so the pointer is answered by exactly what is on screen.
// One that cannot work is drawn greyed out.
#ifndef BP_VIEWER_WIDGETS_H
#define BP_VIEWER_WIDGETS_H

#include "render/painter.h"
#include "viewer/sliders.h"

enum { BP_MAX_WIDGETS = 128 };

typedef struct bp_widget {
    bp_area area; // in points
    bp_input does;
    bool slides; // it is set by how far along the pointer is, from 0 to 1
    bp_slider slider;
    double knob; // where its middle is along x
} bp_widget;

// Those of one frame, with the topmost last.
typedef struct bp_widgets {
    bp_point pointer;           // in points; NaN while it is elsewhere
    const bp_frame_data *frame; // that is being drawn
    const bp_widget *held;      // the slider that is being dragged, whose ends stay as they were; or NULL
    size_t count;
    bp_widget items[BP_MAX_WIDGETS];
} bp_widgets;

// The one at a place, or NULL.
const bp_widget *bp_widgets_find(const bp_widgets *widgets, bp_point place);

double bp_widgets_share(const bp_widget *slider, bp_point place);
bool bp_widgets_is_on_knob(const bp_widget *slider, bp_point place);

// A colour as it is for a control that can work, and otherwise dimmed.
uint32_t bp_widgets_ink(const bp_widgets *widgets, bp_input does, uint32_t colour);

// Notes an area that the caller draws, and returns whether the pointer is over it.
bool bp_widgets_add(bp_widgets *widgets, bp_area area, bp_input does);

// The same, with the face of a button for the caller to write on.
void bp_widgets_face(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_input does, bool chosen);

void bp_widgets_button(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_input does, const char *label);

// A button that opens a menu.
void bp_widgets_dropdown(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_input does, const char *label);

// Buttons side by side, of which one is chosen. The labels end with NULL, and each button's index is its place.
void bp_widgets_choice(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_action action,
                       const char *const *labels, int chosen);

void bp_widgets_slider(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_action action, double value);

// A box for text. While `typing` it has a caret, or if its text is `selected`, a highlight.
void bp_widgets_text_box(bp_widgets *widgets, bp_painter *painter, bp_area area, bp_input does, const char *text,
                         bool typing, bool selected);

#endif
