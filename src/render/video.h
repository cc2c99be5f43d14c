// Writes a video, by piping raw frames to the program ffmpeg. No shell is involved, so a file name needs no quoting.
// The file appears under its name only once it is complete.
#ifndef BP_RENDER_VIDEO_H
#define BP_RENDER_VIDEO_H

#include "base/atomic_file.h"
#include "render/framebuffer.h"

#include <sys/types.h>

typedef struct bp_video_format {
    const char *extension;           // of the file name, with its dot
    const char *container, *encoder; // as ffmpeg names them
    double default_rate, max_rate;   // frames per second
    const char *filters;             // ffmpeg's -vf
    const char *options[16];         // further arguments of ffmpeg, ending with NULL
} bp_video_format;

// Initialise to {0}.
typedef struct bp_video {
    bp_atomic_file output;
    FILE *pipe;
    pid_t encoder;
} bp_video;

// Returns the format for a file name's extension, or NULL if the extension is not that of a video.
const bp_video_format *bp_video_format_of(const char *path);

// Starts ffmpeg. `path` must have a video format, and every frame must have the present size of `target`. Errors: IO.
bp_status bp_video_open(bp_video *video, const char *path, const bp_framebuffer *target, double frames_per_second);

// Appends the framebuffer's image as one frame. Errors: IO, MEMORY.
bp_status bp_video_add(bp_video *video, const bp_framebuffer *target);

// Closes the pipe and waits for ffmpeg. If `status` is BP_OK and ffmpeg succeeded, puts the file in place. Otherwise
// discards the file, and returns `status` or ffmpeg's failure.
bp_status bp_video_finish(bp_video *video, bp_status status);

#endif
