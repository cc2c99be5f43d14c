// Runs ffmpeg as a child process, and feeds it raw RGB frames through a pipe to encode an MP4, a WebM or a GIF.
#include "render/video.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): only some C libraries declare it

// Most players need 4:2:0 chroma subsampling, which requires an even width and height. They also guess the colour space
// wrongly unless the file states it.
#define TO_YUV420 "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p"
#define COLOUR_TAGS "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"

// A GIF gets a palette for each frame, because a single palette would make ffmpeg keep every frame in memory. A GIF's
// delays are in hundredths of a second, and browsers lengthen any below two, so its highest rate is 50.
// clang-format off
static const bp_video_format formats[] = {
    {".mp4", "mp4", "libx264", 60, 1000, TO_YUV420, {"-crf", "18", "-movflags", "+faststart", COLOUR_TAGS}},
    {".webm", "webm", "libvpx-vp9", 60, 1000, TO_YUV420, {"-crf", "24", "-b:v", "0", "-cpu-used", "5", COLOUR_TAGS}},
    {".gif", "gif", "gif", 25, 50,
     "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none", {0}},
};
// clang-format on

const bp_video_format *bp_video_format_of(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (size_t index = 0; extension && index < sizeof formats / sizeof *formats; index++)
        if (strcasecmp(extension, formats[index].extension) == 0)
            return &formats[index];
    return NULL;
}

// Starts a program with `descriptor` as its standard input or output (`stream`). Returns 0 or an errno value. The child
// gets its own process group, so that Ctrl-C does not kill it before it has received the last frame.
static int spawn(pid_t *child, int descriptor, int stream, const char *const *arguments)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int error = posix_spawn_file_actions_adddup2(&actions, descriptor, stream);
    if (error == 0)
        error = posix_spawnp(child, arguments[0], &actions, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

// Starts ffmpeg, reading frames from the descriptor `input`. Returns 0 or an errno value.
static int start_encoder(bp_video *video, int input, const bp_framebuffer *target, double frames_per_second)
{
    const bp_atomic_file *output = &video->output;
    const bp_video_format *format = bp_video_format_of(output->path);
    char size[32], rate[32], file[BP_PATH_SIZE + sizeof "file:"];
    snprintf(size, sizeof size, "%dx%d", target->width, target->height);
    snprintf(rate, sizeof rate, "%.6g", frames_per_second);
    // ffmpeg writes to the temporary draft of the file, if there is one (base/atomic_file.h). Without "file:", it would
    // read some names as options or as URLs.
    snprintf(file, sizeof file, "file:%s", output->draft[0] ? output->draft : output->target);

    // clang-format off
    const char *arguments[48] = {"ffmpeg", "-loglevel", "error", "-nostdin", "-xerror", "-y",
                                 "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", size, "-framerate", rate,
                                 "-i", "pipe:0", "-vf", format->filters,
                                 "-c:v", format->encoder, "-f", format->container};
    // clang-format on
    size_t count = 0;
    while (arguments[count])
        count++;
    for (const char *const *option = format->options; *option; option++)
        arguments[count++] = *option;
    arguments[count] = file;
    return spawn(&video->encoder, input, STDIN_FILENO, arguments);
}

// Returns true only if `ffmpeg -encoders` succeeds and does not list this encoder. Any other failure is reported later,
// when ffmpeg is started to encode.
static bool lacks_encoder(const char *encoder)
{
    int ends[2], wait_status = -1;
    if (pipe(ends) != 0)
        return false;
    pid_t child;
    bool started = spawn(&child, ends[1], STDOUT_FILENO,
                         (const char *const[]){"ffmpeg", "-loglevel", "error", "-nostdin", "-encoders", NULL}) == 0;
    close(ends[1]);
    FILE *list = fdopen(ends[0], "r");
    bool listed = !list;
    for (char line[512], name[64]; list && fgets(line, sizeof line, list);) // a line is: flags, name, description
        listed |= sscanf(line, "%*s %63s", name) == 1 && strcmp(name, encoder) == 0;
    if (list)
        (void)fclose(list);
    else
        close(ends[0]);
    return started && waitpid(child, &wait_status, 0) == child && wait_status == 0 && !listed;
}

bp_status bp_video_open(bp_video *video, const char *path, const bp_framebuffer *target, double frames_per_second)
{
    const bp_video_format *format = bp_video_format_of(path);
    if (lacks_encoder(format->encoder))
        return bp_error_set(BP_ERROR_IO,
                            "cannot write %s: this ffmpeg lacks the encoder %s. Write a %s file instead, or install an "
                            "ffmpeg that has it",
                            path, format->encoder, strcmp(format->extension, ".webm") == 0 ? ".mp4 or .gif" : ".webm");
    bp_status status = bp_atomic_file_open(&video->output, path);
    if (status != BP_OK)
        return status;
    int ends[2] = {-1, -1};
    if (pipe(ends) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0)
        video->pipe = fdopen(ends[1], "w");
    int error = video->pipe ? start_encoder(video, ends[0], target, frames_per_second) : errno;
    if (ends[0] >= 0)
        close(ends[0]);
    if (error == 0)
        return BP_OK;
    video->encoder = 0;
    if (error == ENOENT)
        return bp_video_finish(video, bp_error_set(BP_ERROR_IO,
                                                   "cannot write %s: a video needs the program ffmpeg, which is not on "
                                                   "the PATH. Install it (on Debian: apt install ffmpeg), or write "
                                                   "numbered pictures with --every K -o frame.png",
                                                   path));
    return bp_video_finish(video, bp_error_set(BP_ERROR_IO, "cannot start ffmpeg: %s", strerror(error)));
}

static bp_status encoder_error(const bp_video *video)
{
    return bp_error_set(BP_ERROR_IO, "cannot write %s: ffmpeg failed", video->output.path);
}

bp_status bp_video_add(bp_video *video, const bp_framebuffer *target)
{
    unsigned char *pixels;
    bp_status status = bp_framebuffer_read(target, &pixels);
    if (status == BP_OK && fwrite(pixels, 3 * (size_t)target->width * (size_t)target->height, 1, video->pipe) != 1)
        status = encoder_error(video);
    free(pixels);
    return status;
}

bp_status bp_video_finish(bp_video *video, bp_status status)
{
    bool closed = !video->pipe || fclose(video->pipe) == 0;
    int wait_status = 0;
    if (video->encoder && waitpid(video->encoder, &wait_status, 0) < 0)
        closed = false;
    video->pipe = NULL;
    video->encoder = 0;
    if (status == BP_OK && (!closed || wait_status != 0))
        status = encoder_error(video);
    return bp_atomic_file_finish(&video->output, status);
}
