// What each key and each of the HUD's controls does. Whatever needs the window itself is only asked for here, and done
// by the window.
#ifndef BP_VIEWER_CONTROLS_H
#define BP_VIEWER_CONTROLS_H

#include "viewer/simulation.h"
#include "viewer/view.h"

// Set the first three, and the rest to zero.
typedef struct bp_controls {
    bp_view *view;
    bp_simulation *simulation;
    void (*choose_file)(void); // see bp_viewer_settings
    bool quit, full_screen, picture_wanted;
    unsigned gesture;            // counts the presses of keys and buttons; the caller adds one for each
    char saved_as[BP_PATH_SIZE]; // the name last saved under
    unsigned saved_opening;      // the opening of a scene that was saved there
    double notice_time;          // when the view's notice was posted; infinity for one that does not fade
} bp_controls;

// `repeated` is for a key that is held down.
void bp_controls_act(bp_controls *controls, const bp_frame_data *frame, bp_input input, bool repeated);

// `key` is as in viewer/keys.h, and `character` is what it types, or 0.
void bp_controls_press_key(bp_controls *controls, const bp_frame_data *frame, int key, unsigned character,
                           bool repeated);

// Moves a slider to a share of its length.
void bp_controls_slide(bp_controls *controls, const bp_slider *slider, double share);

// Queues an edit as a part of the present gesture.
void bp_controls_send(bp_controls *controls, bp_edit edit);

void bp_controls_set_pacing(bp_controls *controls, bool paused, double pace);

// Shows a line of text for a few seconds.
void bp_controls_announce(bp_controls *controls, const char *notice);

// Shows it until the next one, for an edit that may take long and that always ends with a notice of its own.
void bp_controls_announce_wait(bp_controls *controls, const char *notice);

// Fades that line as time passes. Returns whether the view changed.
bool bp_controls_fade_notice(bp_controls *controls, bool lasting);

#endif
