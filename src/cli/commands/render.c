// `ballpit render`: runs a scene, or plays a trajectory, and draws it into PNG files or a video without a window. It
// uses the viewer's worlds, view and display (viewer/display.h), but steps the worlds itself, on one thread. A picture
// is one PNG file or one frame of the video. To capture a world is to measure it and copy what is needed to draw it.
#include "app/console.h"
#include "app/overwrite.h"
#include "app/source.h"
#include "app/warnings.h"
#include "base/atomic_file.h"
#include "base/error.h"
#include "cli/command.h"
#include "render/headless.h"
#include "render/picture.h"
#include "render/video.h"
#include "report/json.h"
#include "viewer/display.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    DEFAULT_DIGITS = 5,    // of a picture's number in its file name
    CAPTURE_STEPS = 8,     // the number of steps between captures that are made only for an average or a plot
    AVERAGED_CAPTURES = 12 // how many captures before a picture go into a field (averages over a grid of cells)
};

typedef struct render_options {
    bp_view_settings view; // must come first, for the offsets in BP_VIEW_OPTIONS
    char output[BP_TEXT_SIZE];
    uint64_t every;
    double frames_per_second, seconds;
    bool play;
} render_options;

// A picture's file name is the stem, the separator, the picture's number and the ending.
typedef struct name_pattern {
    int stem_length, digits; // `digits` is 0 for a single picture, whose name is the stem alone
    const char *stem, *separator, *ending;
} name_pattern;

typedef struct rendering {
    name_pattern names;
    const bp_video_format *format; // NULL for PNG files
    bp_video video;
    bp_scene_source source;
    bp_worlds worlds;
    bp_frame_data captured; // what the next picture is drawn from
    bp_view view;
    bp_display display;
    uint64_t pictures;        // written so far
    uint64_t length;          // the steps to take or, for a trajectory, the index of its last frame
    uint64_t wanted_pictures; // the number that --seconds asks for, or 0
    char first_path[BP_PATH_SIZE], path[BP_PATH_SIZE];
} rendering;

// With --every, -o out.png gives out-00000.png and so on, unless the name has ffmpeg's %d or %04d to say where the
// number goes.
static bp_status choose_names(const render_options *settings, name_pattern *names)
{
    const char *output = settings->output;
    size_t length = strlen(output);
    if (length == 0)
        return bp_error_set(BP_ERROR_ARGUMENT, "render needs a file to write: add -o FILE.png");
    if (length < 4 || strcasecmp(output + length - 4, ".png") != 0)
        return bp_error_set(BP_ERROR_ARGUMENT, "-o %s: the name must end in .png, .mp4, .webm or .gif", output);
    if (settings->frames_per_second > 0 || settings->seconds > 0)
        return bp_error_set(BP_ERROR_ARGUMENT, "--%s is for a video, and %s is a picture",
                            settings->seconds > 0 ? "seconds" : "fps", output);
    *names = (name_pattern){(int)length - 4, settings->every ? DEFAULT_DIGITS : 0, output, "-", output + length - 4};

    const char *percent = settings->every ? strrchr(output, '%') : NULL;
    if (!percent)
        return BP_OK;
    bool padded = percent[1] == '0' && percent[2] >= '1' && percent[2] <= '9';
    const char *letter = percent + (padded ? 3 : 1);
    if (*letter == 'd')
        *names = (name_pattern){(int)(percent - output), padded ? percent[2] - '0' : 1, output, "", letter + 1};
    return BP_OK;
}

// Refuses options that contradict --play or --seconds.
static bp_status check_timing(const render_options *settings, const bp_options *overrides)
{
    static const bp_option_id run_options[] = {BP_OPTION_STEPS, BP_OPTION_WARMUP, BP_OPTION_FRAME, BP_OPTION_SPEEDS,
                                               BP_OPTION_TEMPERATURE};
    for (size_t index = 0; index < sizeof run_options / sizeof *run_options && settings->play; index++)
        if (bp_options_given(overrides, run_options[index]))
            return bp_error_set(BP_ERROR_ARGUMENT,
                                "--play draws the frames of a file, and --%s is for a run from one of them",
                                bp_options_table[run_options[index]].name);
    if (settings->play && settings->view.compare)
        return bp_error_set(BP_ERROR_ARGUMENT, "--play draws the frames of a file, and --compare is for a run");
    if (settings->play && settings->view.colour == BP_COLOUR_COLLISION)
        return bp_error_set(
            BP_ERROR_ARGUMENT,
            "--play draws the frames of a file, which do not say when balls collided: choose another --colour");
    if (settings->seconds > 0 && settings->every > 0 &&
        (settings->play || bp_options_given(overrides, BP_OPTION_STEPS)))
        return bp_error_set(BP_ERROR_ARGUMENT,
                            "--every and %s already set the video's length; leave out --seconds or --every",
                            settings->play ? "the file" : "--steps");
    return BP_OK;
}

// Chooses between PNG files and a video from the output's name, and fills in the defaults of --every and --fps.
static bp_status choose_output(rendering *self, render_options *settings)
{
    if (settings->play && settings->every == 0 && settings->seconds == 0)
        settings->every = 1;
    self->format = bp_video_format_of(settings->output);
    if (!self->format)
        return choose_names(settings, &self->names);
    self->names = (name_pattern){.stem = settings->output};
    if (settings->frames_per_second > self->format->max_rate)
        return bp_error_set(BP_ERROR_ARGUMENT, "--fps: a %s file has at most %g frames a second",
                            self->format->extension, self->format->max_rate);
    if (settings->frames_per_second == 0)
        settings->frames_per_second = settings->play && settings->seconds == 0
                                          ? fmin(BP_PLAYBACK_RATE, self->format->default_rate)
                                          : self->format->default_rate;
    return BP_OK;
}

// Sets the length of the run and, for a video, the steps between pictures. Unless --every says otherwise, a video plays
// at the scene's pace (simulated time per real second), as nearly as whole steps allow. --seconds sets the number of
// pictures. If the length of the run is given too, the pictures are spread evenly over the run.
static bp_status plan_pictures(rendering *self, render_options *settings, const bp_options *overrides)
{
    const bp_experiment *experiment = &self->worlds.experiment;
    const bp_start *start = &self->worlds.starts[0];
    if (settings->play && experiment->info.frame_count == 0)
        return bp_error_set(BP_ERROR_ARGUMENT, "--play needs a file of several frames, and %s is not one",
                            experiment->info.scene);
    self->length = settings->play ? experiment->info.frame_count - 1 : start->options.steps;
    if (!self->format)
        return BP_OK;
    double steps_per_picture = experiment->info.pace / bp_world_get_dt(start->world) / settings->frames_per_second;
    if (settings->seconds == 0) {
        settings->every = settings->every ? settings->every : (uint64_t)fmin(fmax(round(steps_per_picture), 1), 1e18);
        return BP_OK;
    }
    self->wanted_pictures = (uint64_t)fmax(round(settings->seconds * settings->frames_per_second), 2);
    if (!settings->play && !bp_options_given(overrides, BP_OPTION_STEPS))
        self->length = (uint64_t)fmin(round((settings->every ? (double)settings->every : steps_per_picture) *
                                            (double)(self->wanted_pictures - 1)),
                                      1e18);
    return BP_OK;
}

// Returns the step, or the trajectory's frame, that a picture shows. The last picture shows the end, even if that is
// not a multiple of --every.
static uint64_t step_of_picture(const rendering *self, const render_options *settings, uint64_t picture)
{
    if (self->wanted_pictures > 0 && picture + 1 < self->wanted_pictures)
        return (uint64_t)round((double)self->length * (double)picture / (double)(self->wanted_pictures - 1));
    bool is_multiple = self->wanted_pictures == 0 && settings->every > 0 && picture <= self->length / settings->every;
    return is_multiple ? picture * settings->every : self->length;
}

static void name_picture(const name_pattern *names, uint64_t picture, char path[BP_PATH_SIZE])
{
    if (names->digits == 0)
        snprintf(path, BP_PATH_SIZE, "%s", names->stem);
    else
        snprintf(path, BP_PATH_SIZE, "%.*s%s%0*" PRIu64 "%s", names->stem_length, names->stem, names->separator,
                 names->digits, picture, names->ending);
}

static bp_status check_output(const rendering *self, const char *path)
{
    const bp_scene_source *source = &self->source;
    return bp_overwrite_check(source->scene, &source->overrides, &(bp_output){"--output", path, BP_OUTPUT_OTHER}, 1);
}

// Captures the worlds into self->captured. With `closes_interval`, it first ends the interval over which the meters
// (viewer/meter.h) average the rates in the HUD. An interval's duration is the time that its steps took, so that the
// rates leave out the time spent drawing. Without `with_picture`, only the measurements are captured.
static bp_status capture(rendering *self, bool closes_interval, bool with_picture)
{
    bp_worlds *worlds = &self->worlds;
    for (int pane = 0; pane < worlds->pane_count && closes_interval; pane++)
        bp_meter_close_interval(&worlds->meters[pane], worlds->starts[pane].world, worlds->meters[pane].busy_seconds);
    bp_frame_request request = bp_view_request(&self->view);
    return bp_worlds_capture(worlds, with_picture ? &request : NULL, &self->captured);
}

// Captures now and then between pictures, often enough to fill the plots over the run, and several times just before a
// picture that shows a field. A window captures all the time, and its plots, colour scales and averaged fields depend
// on that, so these captures make the picture look as it would in a window.
static bp_status capture_between_pictures(rendering *self, uint64_t steps_to_picture, uint64_t run_length)
{
    bool has_field = self->captured.snapshots[0].field_opacity > 0;
    bool closes_interval = self->worlds.experiment.steps % (run_length / BP_PLOT_LENGTH + CAPTURE_STEPS) == 0;
    bool averaging =
        has_field && steps_to_picture % CAPTURE_STEPS == 0 && steps_to_picture / CAPTURE_STEPS <= AVERAGED_CAPTURES;
    return closes_interval || averaging ? capture(self, closes_interval, has_field) : BP_OK;
}

static bp_status write_picture(rendering *self, const render_options *settings)
{
    bp_status status = capture(self, true, true);
    if (status != BP_OK)
        return status;
    bp_view_update(&self->view, &self->captured, 0);
    name_picture(&self->names, self->pictures++, self->path);
    status = self->format ? BP_OK : check_output(self, self->path);
    if (status == BP_OK)
        status = bp_display_draw(&self->display, &self->view, &self->captured);
    if (status != BP_OK)
        return status;
    return self->format ? bp_video_add(&self->video, &self->display.target)
                        : bp_picture_save(&self->display.target, self->path, settings->every > 0);
}

static bp_status step_to(rendering *self, uint64_t goal)
{
    const bp_experiment *experiment = &self->worlds.experiment;
    double total = (double)self->length + (double)self->worlds.starts[0].options.warmup;
    bp_status status = BP_OK;
    while (status == BP_OK && (experiment->warmup_left > 0 || experiment->steps < goal) &&
           !bp_command_caught_signal()) {
        bp_console_progress("rendering",
                            1 - ((double)(self->length - experiment->steps) + (double)experiment->warmup_left) / total);
        status = bp_worlds_step(&self->worlds);
        if (status == BP_OK && experiment->warmup_left == 0 && experiment->steps < goal)
            status = capture_between_pictures(self, goal - experiment->steps, self->length);
    }
    return status;
}

static bp_status play_to(rendering *self, uint64_t frame)
{
    bp_console_progress("rendering", (double)frame / ((double)self->length + 1));
    return frame == self->worlds.experiment.source.frame ? BP_OK : bp_worlds_show_frame(&self->worlds, frame);
}

// Runs or plays to the end, and writes each picture. After a signal, the last picture shows the state that was reached.
static bp_status write_pictures(rendering *self, const render_options *settings)
{
    bp_status status = bp_view_start(&self->view, &self->worlds, &settings->view, false);
    if (status == BP_OK)
        status = capture(self, false, true);
    for (bool ended = false; status == BP_OK && !ended;) {
        uint64_t step = step_of_picture(self, settings, self->pictures);
        status = settings->play ? play_to(self, step) : step_to(self, step);
        if (status == BP_OK)
            status = write_picture(self, settings);
        ended = bp_command_caught_signal() || (step == self->length && self->pictures >= self->wanted_pictures);
    }
    bp_console_progress("rendering", 1);
    return status;
}

static bp_status report(const rendering *self, bool as_json)
{
    const bp_world *world = self->worlds.starts[0].world;
    int width = self->view.width, height = self->view.height;
    if (as_json)
        return bp_json_print(json_pack(
            "{sI sI so sI si si ss}", "balls", (json_int_t)bp_world_count(world), "steps",
            (json_int_t)self->worlds.experiment.steps, "state_hash", json_sprintf("%016" PRIx64, bp_world_hash(world)),
            "frames", (json_int_t)self->pictures, "width", width, "height", height, "device", bp_headless_device()));
    if (self->format)
        printf("Wrote %s, %" PRIu64 " frames of %dx%d, drawn by %s\n", self->path, self->pictures, width, height,
               bp_headless_device());
    else if (self->pictures > 1)
        printf("Wrote %" PRIu64 " frames of %dx%d, %s to %s, drawn by %s\n", self->pictures, width, height,
               self->first_path, self->path, bp_headless_device());
    else
        printf("Wrote %s, %dx%d, drawn by %s\n", self->path, width, height, bp_headless_device());
    return BP_OK;
}

// Opens OpenGL and the video, writes everything, and closes them again.
static bp_status render(rendering *self, const render_options *settings, bool as_json)
{
    bp_headless headless;
    bp_status status = bp_headless_open(&headless);
    if (status == BP_OK)
        status = bp_display_open(&self->display);
    if (status == BP_OK)
        status = bp_framebuffer_resize(&self->display.target, (int)settings->view.size[0], (int)settings->view.size[1]);
    if (status == BP_OK && self->format)
        status = bp_video_open(&self->video, settings->output, &self->display.target, settings->frames_per_second);
    if (status == BP_OK) {
        bp_warnings_before(&self->worlds.starts[0]);
        bp_command_catch_signals();
        status = bp_video_finish(&self->video, write_pictures(self, settings));
    }
    if (status == BP_OK) {
        bp_warnings_after(self->worlds.starts[0].world);
        if (bp_command_caught_signal())
            bp_console_note("stopped after %" PRIu64 " %s",
                            settings->play ? self->pictures : self->worlds.experiment.steps,
                            settings->play ? "frames" : "steps");
        status = report(self, as_json);
    }
    bp_display_close(&self->display);
    bp_headless_close(&headless);
    return status;
}

static int run(int argc, const char **argv)
{
    bp_arguments arguments;
    render_options settings = {.view = BP_VIEW_UNSET};
    if (!bp_command_parse(&bp_render_command, argc, argv, &arguments, &settings))
        return arguments.exit_status;

    rendering self = {.source = {.starter = bp_source_start,
                                 .scene = arguments.scene,
                                 .overrides = arguments.overrides,
                                 .compare = settings.view.compare,
                                 .playback = settings.play ? BP_PLAYBACK_IF_ANY : BP_PLAYBACK_NONE}};
    bp_status status = bp_view_check_settings(&settings.view, &arguments.overrides);
    if (status == BP_OK)
        status = check_timing(&settings, &arguments.overrides);
    if (status == BP_OK)
        status = choose_output(&self, &settings);
    if (status == BP_OK) {
        name_picture(&self.names, 0, self.first_path);
        status = check_output(&self, self.first_path);
    }
    if (status == BP_OK)
        status = bp_atomic_file_check(self.first_path, 0);
    if (status == BP_OK) {
        bp_source_note_if_large(arguments.scene);
        status = bp_source_spool_pipe(arguments.scene);
    }
    if (status == BP_OK)
        status = bp_worlds_open(&self.worlds, &self.source);
    if (status == BP_OK)
        status = plan_pictures(&self, &settings, &arguments.overrides);
    if (status != BP_OK) {
        bp_worlds_close(&self.worlds);
        return bp_command_fail_to_start(status);
    }

    status = render(&self, &settings, arguments.overrides.json);
    bp_worlds_free_frame(&self.captured);
    bp_worlds_close(&self.worlds);
    return status == BP_OK ? BP_EXIT_OK : bp_command_fail();
}

static const bp_option options[] = {
    {.name = "output",
     .letter = 'o',
     .argument = "FILE",
     .help = "the picture (.png) or video (.mp4, .webm, .gif) to write",
     .type = BP_TYPE_TEXT,
     .offset = offsetof(render_options, output)},
    {.name = "every",
     .argument = "K",
     .help = "draw a frame at the start and after every K steps; with --play, draw every Kth frame of the file",
     .type = BP_TYPE_COUNT,
     .offset = offsetof(render_options, every),
     .minimum = 1,
     .maximum = 1e18},
    {.name = "fps",
     .argument = "F",
     .help = "a video's frames per second (default 60, or 25 for a GIF)",
     .type = BP_TYPE_REAL,
     .offset = offsetof(render_options, frames_per_second),
     .minimum = 0.1,
     .maximum = 1000},
    {.name = "seconds",
     .argument = "S",
     .help = "a video's length; without --steps, the run lasts as long as the viewer would show in that time",
     .type = BP_TYPE_REAL,
     .offset = offsetof(render_options, seconds),
     .minimum = 0.01,
     .maximum = 1e6},
    {.name = "play",
     .help = "draw every frame of a trajectory, and simulate nothing",
     .type = BP_TYPE_FLAG,
     .offset = offsetof(render_options, play)},
    BP_VIEW_OPTIONS,
    {0}};

static const bp_example examples[] = {
    {"render --balls 1M --steps 100 -o gas.png", "draw a million balls, with the measurements (the HUD) beside them"},
    {"render pile --steps 2000 --size 1920x1080 --no-hud -o pile.png", "draw only the box and its balls"},
    {"render mixing --steps 3000 -o mixing.mp4", "make a video that plays as fast as the viewer would"},
    {"render piston --seconds 20 -o piston.webm", "make a video of 20 seconds, which is one whole stroke"},
    {"render run.dump --play -o run.mp4", "turn a trajectory into a video"},
    {"render mixing --steps 3000 --every 10 -o frame.png", "write frame-00000.png to frame-00300.png"},
    {0}};

const bp_command bp_render_command = {
    .name = "render",
    .usage = "[SCENE] [options] -o FILE",
    .summary = "draw a picture or a video, with no display",
    .description =
        "Runs a scene and draws its last state as the viewer would, on a GPU where there is one. An output whose name "
        "ends in .mp4, .webm or .gif gets a video of the whole run, which needs the program ffmpeg.",
    .topics = BP_TOPIC_WORLD | BP_TOPIC_STEPS | BP_TOPIC_JSON,
    .options = options,
    .examples = examples,
    .run = run};
