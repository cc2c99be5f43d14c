// The loop behind `ballpit view`. It draws only when something has changed, and no more often than the screen can
// show, so a paused window costs nothing.
#ifndef BP_VIEWER_VIEWER_H
#define BP_VIEWER_VIEWER_H

#include "viewer/simulation.h"
#include "viewer/view.h"

typedef struct bp_viewer_settings {
    bp_view_settings view;
    bp_pacing pacing; // with a factor of 0 for 1, or the one that a checkpoint was saved with
    bool full_screen;
    uint64_t last_step;       // after which the window closes
    int (*interrupted)(void); // so it does when this returns nonzero
} bp_viewer_settings;

// Shows the worlds until the window is closed, and leaves them as they then were. It needs bp_window_connect first.
// Errors: IO, LIMIT, MEMORY, and that of a step which failed last.
bp_status bp_viewer_run(bp_worlds *worlds, const bp_viewer_settings *settings);

#endif
