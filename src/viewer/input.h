// Turns the window's events into changes of the view, and into edits for the simulation thread. input.c performs the
// actions of keys and widgets, pointer.c follows the mouse, and prompt.c handles typed text. All run on the window's
// thread, and share the state below.
#ifndef BP_VIEWER_INPUT_H
#define BP_VIEWER_INPUT_H

#include "viewer/simulation.h"
#include "viewer/view.h"
#include "viewer/window.h"

enum { BP_POINTER_SAMPLES = 32 };

// What the pointer is doing while a button is down.
typedef enum bp_drag {
    BP_DRAG_NONE,
    BP_DRAG_CLICK, // a press with the Look tool, which becomes a pan if the pointer moves
    BP_DRAG_PAN,
    BP_DRAG_REGION,
    BP_DRAG_TOOL, // the kinds from here on may send edits while they last
    BP_DRAG_SLIDER,
    BP_DRAG_ARROW
} bp_drag;

// Set the first four members, set `gesture` to 1, and zero the rest.
typedef struct bp_input {
    bp_view *view;
    bp_simulation *simulation;
    const bp_frame_data *frame; // the one on screen, so that a click hits what the user sees
    void (*choose_file)(void);  // NULL except in a browser; see bp_viewer_settings

    bool quit, full_screen, screenshot_wanted; // requests that the main loop carries out
    unsigned gesture;                          // numbers the present press of a key or a button; see edit.h
    char saved_as[BP_PATH_SIZE];               // the name last saved under
    unsigned saved_scene_serial;               // of the scene that was saved there
    double notice_time;                        // when the notice appeared; infinity for one that does not fade

    // The present drag. Times are from bp_platform_seconds.
    bp_drag drag;
    bp_edit_kind tool_edit; // what a BP_DRAG_TOOL goes on sending
    int pane;
    bp_point pressed_at; // in pixels
    double pressed_time;
    bp_stroke held;       // what is held; for a ball, `position` is its centre's offset from the pointer
    bp_widget slider;     // a copy of the slider that is being dragged
    double knob_offset;   // in points, from the pointer to the middle of that slider's knob
    bp_point last_vertex; // the pixel of the last edit that had `is_vertex`

    // The pointer's recent motion.
    bool shift;
    bool moved; // since the last bp_pointer_update
    double moved_time;
    size_t sample_count; // of all the samples so far; only the latest are kept
    struct bp_pointer_sample {
        bp_point pixel;
        double time;
    } samples[BP_POINTER_SAMPLES]; // a ring buffer
} bp_input;

// ---- input.c --------------------------------------------------------------------------------------------------------

void bp_input_handle(bp_input *input, const bp_event *event);

// Performs an action, or tells the user why it is disabled. `repeated` means that its key is being held down.
void bp_input_perform(bp_input *input, bp_action action, bool repeated);

// Acts as if a slider had been moved to a fraction of its length.
void bp_input_set_slider(bp_input *input, const bp_slider_range *range, double fraction);

// Queues an edit as a part of the present gesture.
void bp_input_send(bp_input *input, bp_edit edit);

// Queues an edit that may take long, and shows a notice until the edit's notice replaces it.
void bp_input_send_slow(bp_input *input, bp_edit edit, const char *notice);

void bp_input_set_pacing(bp_input *input, bool paused, double pace);

// Shows a notice for a few seconds.
void bp_input_notify(bp_input *input, const char *notice);

// ---- pointer.c ------------------------------------------------------------------------------------------------------

// The main (left) button uses the tool, and any other button pans.
void bp_pointer_press(bp_input *input, bool main_button);
void bp_pointer_release(bp_input *input);
void bp_pointer_move(bp_input *input, bp_point pixel);

// Sends the edit for the drag in progress. Call it once a frame, so that tools act at that rate however often the
// pointer reports a move.
void bp_pointer_update(bp_input *input);

// ---- prompt.c -------------------------------------------------------------------------------------------------------

// These begin a prompt. In a browser, the first downloads at once, and the second opens the browser's own dialog.
void bp_prompt_begin_save(bp_input *input);
void bp_prompt_begin_open(bp_input *input);
void bp_prompt_begin_number(bp_input *input, bp_property property);

// Handles a key while there is a prompt.
void bp_prompt_press(bp_input *input, const bp_event *event);

// Puts an entry of the file dialog's listing into the dialog's text. Choosing the same file a second time accepts it.
void bp_prompt_pick(bp_input *input, size_t index);

void bp_prompt_scroll(bp_prompt *prompt, double lines);

// Acts on what has been typed. The dialog stays open if the name cannot be used yet.
void bp_prompt_accept(bp_input *input);

// Ends a prompt for a number, if there is one, and sets the property to what was typed.
void bp_prompt_finish_number(bp_input *input);

// Closes any prompt, and opens a file.
void bp_prompt_open_file(bp_input *input, const char *path);

#endif
