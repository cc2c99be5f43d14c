// Turns the pointer's moves and buttons into the use of the HUD's controls, moves of the camera and, by the view's
// tool, edits of the world.
#ifndef BP_VIEWER_POINTER_H
#define BP_VIEWER_POINTER_H

#include "viewer/controls.h"

#define BP_POINTER_ZOOM_PER_NOTCH 1.2

enum { BP_POINTER_TRAIL = 32 };

typedef enum bp_drag {
    BP_DRAG_NONE,
    BP_DRAG_CLICK,
    BP_DRAG_PAN,
    BP_DRAG_OUTLINE,
    BP_DRAG_TOOL,
    BP_DRAG_SLIDER,
    BP_DRAG_ARROW
} bp_drag;

// Set the first two, and the rest to zero.
typedef struct bp_pointer {
    bp_view *view;
    bp_controls *controls;
    double slowdown; // the last frame's

    bp_drag drag;     // a click becomes a pan once it has moved
    bp_edit_kind use; // what the tool goes on doing. This and the next four were settled when the button went down.
    int pane;
    bp_point pressed_at;
    double pressed_time;
    bp_stroke grasp; // the held ball, and its centre's offset from the pointer; or the held wall
    bp_widget slider;
    double knob_offset; // in points, from the pointer to the middle of the knob that it holds
    bp_point corner;    // the pixel of the stroke's last corner: see bp_edit
    bool shift;
    double moved_time;
    bool moved; // since the last frame
    struct {
        bp_point pixel;
        double time;
    } trail[BP_POINTER_TRAIL];
    size_t trail_count;
} bp_pointer;

// `frame` is the one on screen, so a click hits what the user sees. Any button but the main one pans.
void bp_pointer_press(bp_pointer *pointer, const bp_frame_data *frame, bool main_button);
void bp_pointer_release(bp_pointer *pointer, const bp_frame_data *frame);
void bp_pointer_move(bp_pointer *pointer, bp_point pixel);
void bp_pointer_scroll(bp_pointer *pointer, const bp_frame_data *frame, double notches);

// Whether the pointer has lain still for long enough to show what it points at.
bool bp_pointer_is_resting(const bp_pointer *pointer);

// Call it once a frame: tools act at that rate, however often the pointer reports.
void bp_pointer_act(bp_pointer *pointer, const bp_frame_data *frame);

#endif
