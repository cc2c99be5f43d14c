// Times the renderer beside its yardstick, one plain instanced quad for each ball. This is the only part of the harness
// that knows whether OpenGL was built in.
#ifndef BP_BENCH_FRAMES_H
#define BP_BENCH_FRAMES_H

#include "ballpit.h"
#include "report/figures.h"

#include <stdbool.h>

typedef struct bp_frames {
    struct bp_timing *timing; // NULL while closed
    bool instanced;           // forbids the cheaper level of detail
    char device[256];         // what draws, and at what size
} bp_frames;

// Errors: ARGUMENT in a build without OpenGL, and those of bp_timing_open.
bp_status bp_frames_open(bp_frames *frames, int width, int height, bool instanced);
void bp_frames_close(bp_frames *frames);

// Steps the world between frames, so that no frame finds the balls where the last one left them.
bp_status bp_frames_measure(const bp_frames *frames, bp_world *world, bp_figures *figures);

#endif
