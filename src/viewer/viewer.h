// The loop behind `ballpit view`. It draws only when something has changed, and no more often than the screen can
// show, so a paused window costs nothing.
#ifndef BP_VIEWER_VIEWER_H
#define BP_VIEWER_VIEWER_H

#include "viewer/simulation.h"
#include "viewer/sliders.h"
#include "viewer/view.h"

typedef struct bp_viewer_settings {
    bp_view_settings view;
    bp_pacing pacing; // with a factor of 0 for 1, or the one that a checkpoint was saved with
    bool full_screen;
    uint64_t last_step;       // after which the window closes
    int (*interrupted)(void); // so it does when this returns nonzero
    // A browser has its own dialogs for files, and its own way to close a page. There, this asks the user for a file,
    // which arrives as if it were dropped; Save then asks for no name, and no key quits. Elsewhere it is NULL.
    void (*choose_file)(void);
} bp_viewer_settings;

// Rows for the option table of a command whose own struct starts with a bp_viewer_settings.
// clang-format off
#define BP_VIEWER_OPTIONS                                                                                              \
    BP_SETTINGS_OPTIONS,                                                                                               \
    {.name = "paused", .help = "start paused", .type = BP_TYPE_FLAG,                                                   \
     .offset = offsetof(bp_viewer_settings, pacing.paused)},                                                           \
    {.name = "pace", .argument = "F", .help = "run this many times as fast as the scene's own pace; 1024 is flat out", \
     .type = BP_TYPE_REAL, .offset = offsetof(bp_viewer_settings, pacing.factor), .minimum = 1 / BP_MAX_PACE,          \
     .maximum = BP_MAX_PACE}
// clang-format on

// Shows the worlds until the window is closed, and leaves them as they then were. It needs bp_window_connect first.
// Errors: IO, LIMIT, MEMORY, and that of a step which failed last.
bp_status bp_viewer_run(bp_worlds *worlds, const bp_viewer_settings *settings);

#endif
