// Times the drawing of frames without a display, for `ballpit bench --render`. The time covers all the work from a
// world to finished pixels: the snapshot, colouring, upload and drawing. It leaves out the HUD.
#ifndef BP_RENDER_FRAME_TIMER_H
#define BP_RENDER_FRAME_TIMER_H

#include "ballpit.h"

typedef enum bp_frame_timer_method {
    BP_FRAME_TIMER_AUTO,      // the renderer as it normally runs
    BP_FRAME_TIMER_INSTANCED, // the renderer with every ball as a disc
    BP_FRAME_TIMER_PLAIN      // for comparison: one white instanced quad for each ball, and nothing else
} bp_frame_timer_method;

typedef struct bp_frame_timer bp_frame_timer;

// Opens a headless OpenGL context on the calling thread, and a framebuffer of this size. Errors: IO, LIMIT, MEMORY.
bp_status bp_frame_timer_open(bp_frame_timer **timer, int width, int height);
void bp_frame_timer_close(bp_frame_timer *timer);

// Sets the view. Call it before a world's first frame. A zoom of 1 shows the whole box. `colour_mode` is a
// bp_colour_mode, or negative for the default: the flow field when zoomed out, and the balls' speeds when zoomed in.
void bp_frame_timer_set_view(bp_frame_timer *timer, const bp_world *world, double zoom, int colour_mode);

// Draws one frame, waits for OpenGL to finish it, and stores the elapsed time in *seconds.
bp_status bp_frame_timer_draw(bp_frame_timer *timer, bp_world *world, bp_frame_timer_method method, double *seconds);

#endif
