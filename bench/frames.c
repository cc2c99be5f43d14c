#include "bench/frames.h"

#include "base/error.h"

// After the first, in the order of bp_shade.
const char *const bp_frames_colours[] = {"auto",    "own",         "speed", "mass",      "collision",
                                         "density", "temperature", "flow",  "vorticity", NULL};

#ifdef BP_HAVE_OPENGL

#include "analysis/samples.h"
#include "render/timing.h"

#include <math.h>
#include <stdio.h>

enum { FRAMES = 9 };

// The yardstick takes about a second for this many balls on software OpenGL, so large worlds get fewer of its frames.
// It copies every ball, so the largest get none.
#define PLAIN_BALLS 1e6
#define MOST_PLAIN_BALLS 4e6

bp_status bp_frames_open(bp_frames *frames, const bp_frames_look *look)
{
    *frames = (bp_frames){.look = *look};
    int width = (int)look->size[0], height = (int)look->size[1];
    bp_status status = bp_timing_open(&frames->timing, width, height);
    if (status == BP_OK)
        snprintf(frames->device, sizeof frames->device, "%s at %dx%d", bp_timing_device(frames->timing), width, height);
    return status;
}

void bp_frames_close(bp_frames *frames)
{
    if (frames->timing)
        bp_timing_close(frames->timing);
    frames->timing = NULL;
}

// One frame more is drawn than is counted: the first compiles shaders and sizes buffers.
static bp_status time_method(const bp_frames *frames, bp_world *world, bp_timing_method method, size_t count,
                             double *milliseconds)
{
    double seconds[FRAMES + 1] = {0};
    bp_status status = BP_OK;
    for (size_t frame = 0; frame <= count && status == BP_OK; frame++) {
        status = bp_world_step(world, 1);
        if (status == BP_OK)
            status = bp_timing_frame(frames->timing, world, method, &seconds[frame]);
    }
    *milliseconds = 1e3 * bp_samples_summarise(seconds + 1, count).median;
    return status;
}

bp_status bp_frames_measure(const bp_frames *frames, bp_world *world, bp_figures *figures)
{
    size_t few = (size_t)fmin(ceil(PLAIN_BALLS / fmax((double)bp_world_count(world), 1)), FRAMES);
    bp_timing_aim(frames->timing, world, frames->look.zoom, frames->look.colour - 1);
    bp_status status = time_method(frames, world, frames->look.instanced ? BP_TIMING_INSTANCED : BP_TIMING_AUTO,
                                   frames->look.instanced ? few : FRAMES, &figures->values[BP_FIGURE_FRAME]);
    if (status == BP_OK && (double)bp_world_count(world) <= MOST_PLAIN_BALLS)
        status = time_method(frames, world, BP_TIMING_PLAIN_QUADS, few, &figures->values[BP_FIGURE_PLAIN_FRAME]);
    return status;
}

#else

static bp_status refuse(void)
{
    return bp_error_set(BP_ERROR_ARGUMENT, "--render: this program was built without OpenGL");
}

bp_status bp_frames_open(bp_frames *frames, const bp_frames_look *look)
{
    *frames = (bp_frames){.look = *look};
    return refuse();
}

void bp_frames_close(bp_frames *frames)
{
    (void)frames;
}

bp_status bp_frames_measure(const bp_frames *frames, bp_world *world, bp_figures *figures)
{
    (void)frames, (void)world, (void)figures;
    return refuse();
}

#endif
