// The interactive viewer behind `ballpit view` and the web page. Its parts are:
//
//     window.h --events--> input.h --edits--> simulation.h (a thread) --> edit.h --> worlds.h
//                             |                     |
//                             v                     | frames
//                          view.h --> display.h <---+
//
// The main loop draws only when something has changed, and no more often than the screen refreshes, so a paused window
// uses almost no processor time.
#ifndef BP_VIEWER_VIEWER_H
#define BP_VIEWER_VIEWER_H

#include "viewer/simulation.h"
#include "viewer/view.h"

typedef struct bp_viewer_settings {
    bp_view_settings view;
    bp_pacing pacing; // a factor of 0 means unset: the one saved in the checkpoint is used, or else 1
    bool full_screen;
    uint64_t last_step;       // the window closes after this step; UINT64_MAX for never
    int (*interrupted)(void); // the window also closes when this returns nonzero
    // NULL except in a browser, which has its own file dialog and its own way to close a page. There this function asks
    // the user for a file, which arrives as if it had been dropped. Save then asks for no name, and no key quits.
    void (*choose_file)(void);
} bp_viewer_settings;

// Rows for the option table of a command whose struct of options starts with a bp_viewer_settings.
// clang-format off
#define BP_VIEWER_OPTIONS                                                                                              \
    BP_VIEW_OPTIONS,                                                                                                   \
    {.name = "paused", .help = "start paused", .type = BP_TYPE_FLAG,                                                   \
     .offset = offsetof(bp_viewer_settings, pacing.paused)},                                                           \
    {.name = "pace", .argument = "F", .help = "multiply the scene's own pace by F; 1024 runs as fast as possible",     \
     .type = BP_TYPE_REAL, .offset = offsetof(bp_viewer_settings, pacing.factor), .minimum = 1 / BP_MAX_PACE,          \
     .maximum = BP_MAX_PACE}
// clang-format on

// Opens a window, and runs the worlds in it until it closes. The worlds are left in their last state. Call
// bp_window_init first. Errors: IO, LIMIT, MEMORY, and the last step's error if that step failed.
bp_status bp_viewer_run(bp_worlds *worlds, const bp_viewer_settings *settings);

#endif
