// Measures the time to draw a frame, for `ballpit bench --render`. For comparison it also times the simplest method,
// which draws one plain instanced quad for each ball. This is the only part of the benchmark that depends on whether
// OpenGL was built in.
#ifndef BP_BENCH_FRAMES_H
#define BP_BENCH_FRAMES_H

#include "ballpit.h"
#include "report/figures.h"

// The values of the options --size, --zoom, --draw and --colour.
typedef struct bp_frames_settings {
    double size[2], zoom;
    int instanced; // 1 draws every ball as a disc, however small
    int colour;    // an index into bp_frames_colours
} bp_frames_settings;

// "auto", then the names of the colour modes in the order of bp_colour_mode, then NULL.
extern const char *const bp_frames_colours[];

typedef struct bp_frames {
    struct bp_frame_timer *timer; // NULL while closed
    bp_frames_settings settings;
    char device[256]; // the OpenGL device and the size of the frames, for the report
} bp_frames;

// Errors: ARGUMENT in a build without OpenGL; IO, LIMIT, MEMORY.
bp_status bp_frames_open(bp_frames *frames, const bp_frames_settings *settings);
void bp_frames_close(bp_frames *frames);

// Stores the median times of the renderer's frames and of the plain quads' in `figures`. The world takes one untimed
// step before each frame, so that the balls move as they would in the viewer.
bp_status bp_frames_measure(const bp_frames *frames, bp_world *world, bp_figure_set *figures);

#endif
