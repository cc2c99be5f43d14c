// Times frames without a display. A frame takes a world to finished pixels: the snapshot that a window would draw
// from, colouring, upload and drawing, without the HUD.
#ifndef BP_RENDER_TIMING_H
#define BP_RENDER_TIMING_H

#include "ballpit.h"

typedef enum bp_timing_method {
    BP_TIMING_AUTO,       // the renderer as it normally runs
    BP_TIMING_INSTANCED,  // the renderer without its cheaper level of detail
    BP_TIMING_PLAIN_QUADS // the yardstick: one instanced quad for each ball, in one colour, and nothing else
} bp_timing_method;

typedef struct bp_timing bp_timing;

// Opens an OpenGL context, which belongs to the calling thread until it is closed.
bp_status bp_timing_open(bp_timing **timing, int width, int height);
void bp_timing_close(bp_timing *timing);

// What draws, as its driver names it: "llvmpipe (LLVM 15.0.6, 256 bits)".
const char *bp_timing_device(const bp_timing *timing);

// Call it before a world's first frame. The zoom is about the middle, and 1 fits the box. `shade` is a bp_shade, or
// negative for what a gas shows by default: its flow from afar, and speeds from near.
void bp_timing_aim(bp_timing *timing, const bp_world *world, double zoom, int shade);

// Draws one frame and waits for it. A method's first frame also compiles its shaders, so leave that one out.
bp_status bp_timing_frame(bp_timing *timing, bp_world *world, bp_timing_method method, double *seconds);

#endif
