// Turns the pointer's moves and buttons into the use of the HUD's controls, moves of the camera and, by the view's
// tool, edits of the world.
#ifndef BP_VIEWER_POINTER_H
#define BP_VIEWER_POINTER_H

#include "viewer/controls.h"

enum { BP_POINTER_TRAIL = 32 };

typedef enum bp_drag { BP_DRAG_NONE, BP_DRAG_CLICK, BP_DRAG_PAN, BP_DRAG_TOOL, BP_DRAG_SLIDER } bp_drag;

// Set the first two, and the rest to zero.
typedef struct bp_pointer {
    bp_view *view;
    bp_controls *controls;
    double slowdown; // the last moment's

    bp_drag drag;     // a click becomes a pan once it has moved
    bp_edit_kind use; // what the tool goes on doing. This and the next four were settled when the button went down.
    int pane;
    bp_point pressed_at;
    double pressed_time;
    bp_stroke grasp; // the held ball, and its centre's offset from the pointer; or the held wall
    bp_widget slider;
    bool moved; // since the last frame
    struct {
        bp_point pixel;
        double time;
    } trail[BP_POINTER_TRAIL];
    size_t trail_count;
} bp_pointer;

// `moment` is the one on screen, so a click hits what the user sees. Any button but the main one pans.
void bp_pointer_press(bp_pointer *pointer, const bp_moment *moment, bool main_button);
void bp_pointer_release(bp_pointer *pointer, const bp_moment *moment);
void bp_pointer_move(bp_pointer *pointer, bp_point pixel);
void bp_pointer_scroll(bp_pointer *pointer, const bp_moment *moment, double notches);

// Call it once a frame: tools act at that rate, however often the pointer reports.
void bp_pointer_act(bp_pointer *pointer, const bp_moment *moment);

#endif
