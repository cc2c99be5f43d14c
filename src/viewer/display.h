// Draws a whole picture, balls and HUD, into a target of its own. A window and `render` differ only in what they then
// do with that target. It needs a current OpenGL context from open to close.
#ifndef BP_VIEWER_DISPLAY_H
#define BP_VIEWER_DISPLAY_H

#include "viewer/view.h"

// Start one as {0}; it may then be closed whether or not it was opened.
typedef struct bp_display {
    bp_target target;
    bp_renderer *renderer;
    bp_painter *painter;
} bp_display;

// Errors: IO, MEMORY.
bp_status bp_display_open(bp_display *display);
void bp_display_close(bp_display *display);

// It also lists the view's widgets anew. Errors: LIMIT, MEMORY.
bp_status bp_display_draw(bp_display *display, bp_view *view, const bp_frame_data *frame);

#endif
