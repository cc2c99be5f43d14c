// Times the renderer beside its yardstick, one plain instanced quad for each ball. This is the only part of the harness
// that knows whether OpenGL was built in.
#ifndef BP_BENCH_FRAMES_H
#define BP_BENCH_FRAMES_H

#include "ballpit.h"
#include "report/figures.h"

#include <stdbool.h>

typedef struct bp_frames_look {
    double size[2], zoom;
    int instanced; // forbids the cheaper levels of detail
    int colour;    // 0 for what a window would show, and then the words of bp_frames_colours
} bp_frames_look;

// Ends with NULL.
extern const char *const bp_frames_colours[];

typedef struct bp_frames {
    struct bp_timing *timing; // NULL while closed
    bp_frames_look look;
    char device[256]; // what draws, and at what size
} bp_frames;

// Errors: ARGUMENT in a build without OpenGL, and those of bp_timing_open.
bp_status bp_frames_open(bp_frames *frames, const bp_frames_look *look);
void bp_frames_close(bp_frames *frames);

// Steps the world between frames, so that no frame finds the balls where the last one left them.
bp_status bp_frames_measure(const bp_frames *frames, bp_world *world, bp_figures *figures);

#endif
