// Times frames for the benchmark with render/frame_timer.h. A build without OpenGL gets stubs that refuse --render.
#include "bench/frames.h"

#include "base/error.h"

const char *const bp_frames_colours[] = {"auto",    "own",         "speed", "mass",      "collision",
                                         "density", "temperature", "flow",  "vorticity", NULL};

#ifdef BP_HAVE_OPENGL

#include "analysis/median.h"
#include "render/frame_timer.h"
#include "render/headless.h"

#include <math.h>
#include <stdio.h>

enum { MAX_FRAMES = 9 };

// A method that draws every ball is timed for only as many frames as add up to this many balls. Plain quads (frames.h)
// take about a second for that many on software OpenGL.
#define BALL_BUDGET 1e6

#define MAX_PLAIN_BALLS 4e6 // plain quads need a copy of every ball, so they are not timed in a larger world

bp_status bp_frames_open(bp_frames *frames, const bp_frames_settings *settings)
{
    *frames = (bp_frames){.settings = *settings};
    int width = (int)settings->size[0], height = (int)settings->size[1];
    bp_status status = bp_frame_timer_open(&frames->timer, width, height);
    if (status == BP_OK)
        snprintf(frames->device, sizeof frames->device, "%s at %dx%d", bp_headless_device(), width, height);
    return status;
}

void bp_frames_close(bp_frames *frames)
{
    bp_frame_timer_close(frames->timer);
    frames->timer = NULL;
}

// Stores the median time of `count` frames. An extra first frame, which compiles shaders and sizes buffers, is not
// counted.
static bp_status time_method(const bp_frames *frames, bp_world *world, bp_frame_timer_method method, size_t count,
                             double *milliseconds)
{
    double seconds[MAX_FRAMES + 1] = {0};
    bp_status status = BP_OK;
    for (size_t frame = 0; frame <= count && status == BP_OK; frame++) {
        status = bp_world_step(world, 1);
        if (status == BP_OK)
            status = bp_frame_timer_draw(frames->timer, world, method, &seconds[frame]);
    }
    *milliseconds = 1e3 * bp_median_summarise(seconds + 1, count).median;
    return status;
}

bp_status bp_frames_measure(const bp_frames *frames, bp_world *world, bp_figure_set *figures)
{
    bool instanced = frames->settings.instanced;
    size_t slow_frames = (size_t)fmin(ceil(BALL_BUDGET / fmax((double)bp_world_count(world), 1)), MAX_FRAMES);
    // Subtracting 1 turns an index into bp_frames_colours into a bp_colour_mode, and "auto" into -1.
    bp_frame_timer_set_view(frames->timer, world, frames->settings.zoom, frames->settings.colour - 1);
    bp_status status = time_method(frames, world, instanced ? BP_FRAME_TIMER_INSTANCED : BP_FRAME_TIMER_AUTO,
                                   instanced ? slow_frames : MAX_FRAMES, &figures->values[BP_FIGURE_FRAME]);
    if (status == BP_OK && (double)bp_world_count(world) <= MAX_PLAIN_BALLS)
        status = time_method(frames, world, BP_FRAME_TIMER_PLAIN, slow_frames, &figures->values[BP_FIGURE_PLAIN_FRAME]);
    return status;
}

#else

bp_status bp_frames_open(bp_frames *frames, const bp_frames_settings *settings)
{
    *frames = (bp_frames){.settings = *settings};
    return bp_frames_measure(frames, NULL, NULL); // always fails, with the message below
}

void bp_frames_close(bp_frames *frames)
{
    (void)frames;
}

bp_status bp_frames_measure(const bp_frames *frames, bp_world *world, bp_figure_set *figures)
{
    (void)frames, (void)world, (void)figures;
    return bp_error_set(BP_ERROR_ARGUMENT, "--render: this program was built without OpenGL");
}

#endif
