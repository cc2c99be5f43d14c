// Turns pictures into a video, by feeding them to ffmpeg through a pipe. No shell is involved, so a file's name is only
// ever a name. The file appears once it is whole.
#ifndef BP_RENDER_VIDEO_H
#define BP_RENDER_VIDEO_H

#include "base/atomic_file.h"
#include "render/target.h"

#include <sys/types.h>

typedef struct bp_video_format {
    const char *ending, *container, *encoder; // the last two as ffmpeg names them
    double usual_rate, top_rate;              // frames per second
    const char *filters;
    const char *encoding[16]; // ffmpeg's options, up to a NULL
} bp_video_format;

// Start one as {0}.
typedef struct bp_video {
    bp_atomic_file output;
    FILE *pipe;
    pid_t encoder;
} bp_video;

// The format that a name's ending stands for, or NULL.
const bp_video_format *bp_video_format_of(const char *path);

// Every picture must have the size that the target has now. Errors: IO.
bp_status bp_video_open(bp_video *video, const char *path, const bp_target *target, double frames_per_second);

// Errors: IO, MEMORY.
bp_status bp_video_add(bp_video *video, const bp_target *target);

// Waits for ffmpeg, and then ends as bp_atomic_file_finish does.
bp_status bp_video_finish(bp_video *video, bp_status status);

#endif
