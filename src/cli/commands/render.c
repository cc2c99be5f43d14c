// ballpit render: pictures of a run, with no display.
#include "base/atomic_file.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/signals.h"
#include "cli/source.h"
#include "cli/warnings.h"
#include "render/headless.h"
#include "render/picture.h"
#include "render/video.h"
#include "report/json.h"
#include "viewer/display.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { USUAL_DIGITS = 5, GLANCE_STEPS = 8, GLANCES = 12 };

typedef struct own_options {
    bp_view_settings view;
    char output[BP_TEXT_SIZE];
    uint64_t every;
    double frames_per_second;
} own_options;

// Frames are named stem, number, ending.
typedef struct naming {
    int stem_length, digits; // no digits for a single picture
    const char *stem, *joint, *ending;
} naming;

typedef struct film {
    naming names;
    const bp_video_format *format; // NULL for pictures
    bp_video video;
    bp_stage stage;
    bp_moment moment;
    bp_view view;
    bp_display display;
    uint64_t frames;
    char first_path[BP_PATH_SIZE], path[BP_PATH_SIZE];
} film;

// Frames of out.png are out-00000.png and so on, unless the name has ffmpeg's %d or %04d to say where the number goes.
static bp_status choose_names(const own_options *own, naming *names)
{
    const char *output = own->output;
    size_t length = strlen(output);
    if (length == 0)
        return bp_error_set(BP_ERROR_ARGUMENT, "render needs a file to write: add -o FILE.png");
    if (length < 4 || strcasecmp(output + length - 4, ".png") != 0)
        return bp_error_set(BP_ERROR_ARGUMENT, "-o %s: the name must end in .png, .mp4, .webm or .gif", output);
    if (own->frames_per_second > 0)
        return bp_error_set(BP_ERROR_ARGUMENT, "--fps is for a video, and %s is a picture", output);
    *names = (naming){(int)length - 4, own->every ? USUAL_DIGITS : 0, output, "-", output + length - 4};

    const char *percent = own->every ? strrchr(output, '%') : NULL;
    if (!percent)
        return BP_OK;
    bool padded = percent[1] == '0' && percent[2] >= '1' && percent[2] <= '9';
    const char *letter = percent + (padded ? 3 : 1);
    if (*letter == 'd')
        *names = (naming){(int)(percent - output), padded ? percent[2] - '0' : 1, output, "", letter + 1};
    return BP_OK;
}

static bp_status choose_output(film *self, own_options *own)
{
    self->format = bp_video_format_of(own->output);
    if (!self->format)
        return choose_names(own, &self->names);
    self->names = (naming){.stem = own->output};
    if (own->frames_per_second > self->format->top_rate)
        return bp_error_set(BP_ERROR_ARGUMENT, "--fps: a %s file has at most %g frames a second", self->format->ending,
                            self->format->top_rate);
    if (own->frames_per_second == 0)
        own->frames_per_second = self->format->usual_rate;
    return BP_OK;
}

// So that the video plays as near to the scene's own pace as whole steps allow.
static uint64_t steps_per_frame(const bp_stage *stage, double frames_per_second)
{
    double steps = stage->premise.pace / bp_world_get_dt(stage->starts[0].world) / frames_per_second;
    return (uint64_t)fmin(fmax(round(steps), 1), 1e18);
}

static void name_frame(const naming *names, uint64_t frame, char path[BP_PATH_SIZE])
{
    if (names->digits == 0)
        snprintf(path, BP_PATH_SIZE, "%s", names->stem);
    else
        snprintf(path, BP_PATH_SIZE, "%.*s%s%0*" PRIu64 "%s", names->stem_length, names->stem, names->joint,
                 names->digits, frame, names->ending);
}

// Brings the moment up to date. Drawing is no part of the run, so rates are taken over the time spent in steps.
static bp_status glance(film *self, bool closing, bool with_picture)
{
    bp_stage *stage = &self->stage;
    for (int pane = 0; pane < stage->pane_count && closing; pane++)
        bp_meter_close_interval(&stage->meters[pane], stage->starts[pane].world, stage->meters[pane].busy_seconds);
    bp_outlook outlook = bp_view_outlook(&self->view);
    return bp_stage_capture(stage, with_picture ? &outlook : NULL, &self->moment);
}

// A window looks at the world all the time. Between frames, this looks often enough to draw the same: now and then for
// the strip of figures and the scales, and several times shortly before a frame, for a field to be averaged over.
static bp_status glance_between_frames(film *self, uint64_t steps_to_frame, uint64_t steps)
{
    bool has_field = self->moment.snapshots[0].field_opacity > 0;
    bool closing = self->stage.steps % (steps / BP_CHRONICLE_LENGTH + GLANCE_STEPS) == 0;
    bool averaging = has_field && steps_to_frame % GLANCE_STEPS == 0 && steps_to_frame / GLANCE_STEPS <= GLANCES;
    return closing || averaging ? glance(self, closing, has_field) : BP_OK;
}

static bp_status shoot(film *self, const own_options *own)
{
    bp_status status = glance(self, true, true);
    if (status != BP_OK)
        return status;
    bp_view_follow(&self->view, &self->moment, 0);
    name_frame(&self->names, self->frames++, self->path);
    status = bp_display_draw(&self->display, &self->view, &self->moment);
    if (status != BP_OK)
        return status;
    return self->format ? bp_video_add(&self->video, &self->display.target)
                        : bp_picture_save(&self->display.target, self->path, own->every > 0);
}

// With --every, the first frame is the start and the last is the end, whether or not that falls on the beat.
static bp_status roll(film *self, const own_options *own)
{
    bp_stage *stage = &self->stage;
    uint64_t steps = stage->starts[0].options.steps;
    double total = (double)steps + (double)stage->warmup_left;
    bp_status status = bp_stage_capture(stage, NULL, &self->moment);
    if (status == BP_OK) {
        bp_view_start(&self->view, stage, &self->moment, &own->view, false);
        status = glance(self, false, true);
    }
    while (status == BP_OK && (stage->warmup_left > 0 || stage->steps < steps) && !bp_signals_caught()) {
        bp_console_progress("rendering", 1 - ((double)(steps - stage->steps) + (double)stage->warmup_left) / total);
        uint64_t left = steps - stage->steps,
                 beat = own->every ? (own->every - stage->steps % own->every) % own->every : left;
        if (stage->warmup_left == 0)
            status = beat == 0 ? shoot(self, own) : glance_between_frames(self, beat < left ? beat : left, steps);
        if (status == BP_OK)
            status = bp_stage_step(stage);
    }
    bp_console_progress("rendering", 1);
    return status == BP_OK ? shoot(self, own) : status;
}

static bp_status report(const film *self, bool as_json)
{
    const bp_world *world = self->stage.starts[0].world;
    int width = self->view.width, height = self->view.height;
    if (as_json)
        return bp_json_print(json_pack(
            "{sI sI so sI si si ss}", "balls", (json_int_t)bp_world_count(world), "steps",
            (json_int_t)self->stage.steps, "state_hash", json_sprintf("%016" PRIx64, bp_world_hash(world)), "frames",
            (json_int_t)self->frames, "width", width, "height", height, "device", bp_headless_device()));
    if (self->format)
        printf("Wrote %s, %" PRIu64 " frames of %dx%d, drawn by %s\n", self->path, self->frames, width, height,
               bp_headless_device());
    else if (self->frames > 1)
        printf("Wrote %" PRIu64 " frames of %dx%d, %s to %s, drawn by %s\n", self->frames, width, height,
               self->first_path, self->path, bp_headless_device());
    else
        printf("Wrote %s, %dx%d, drawn by %s\n", self->path, width, height, bp_headless_device());
    return BP_OK;
}

static bp_status produce(film *self, const own_options *own, bool as_json)
{
    bp_headless headless;
    bp_status status = bp_headless_open(&headless);
    if (status == BP_OK)
        status = bp_display_open(&self->display);
    if (status == BP_OK)
        status = bp_target_resize(&self->display.target, (int)own->view.size[0], (int)own->view.size[1]);
    if (status == BP_OK && self->format)
        status = bp_video_open(&self->video, own->output, &self->display.target, own->frames_per_second);
    if (status == BP_OK) {
        bp_warnings_before(&self->stage.starts[0]);
        bp_signals_catch();
        status = bp_video_finish(&self->video, roll(self, own));
    }
    if (status == BP_OK) {
        bp_warnings_after(self->stage.starts[0].world);
        if (bp_signals_caught())
            bp_console_note("stopped after %" PRIu64 " steps", self->stage.steps);
        status = report(self, as_json);
    }
    bp_display_close(&self->display);
    bp_headless_close(&headless);
    return status;
}

static int run(int argc, const char **argv)
{
    bp_arguments arguments;
    own_options own = {.view = BP_SETTINGS_UNSET};
    if (!bp_command_parse(&bp_render_entry, argc, argv, &arguments, &own))
        return arguments.exit_status;

    film self = {0};
    bp_status status = bp_settings_check(&own.view, &arguments.typed);
    if (status == BP_OK)
        status = choose_output(&self, &own);
    if (status == BP_OK) {
        name_frame(&self.names, 0, self.first_path);
        status = bp_atomic_file_check(self.first_path, 0);
    }
    if (status == BP_OK)
        status = bp_source_keep(arguments.scene);
    if (status == BP_OK)
        status = bp_stage_open(&self.stage, &(bp_cast){.starter = bp_source_start,
                                                       .scene = arguments.scene,
                                                       .typed = arguments.typed,
                                                       .compare = own.view.compare});
    if (status != BP_OK)
        return bp_command_refuse(status);

    if (self.format && own.every == 0)
        own.every = steps_per_frame(&self.stage, own.frames_per_second);
    status = produce(&self, &own, arguments.typed.json);
    bp_stage_free_moment(&self.moment);
    bp_stage_close(&self.stage);
    return status == BP_OK ? BP_EXIT_OK : bp_command_fail();
}

static const bp_option options[] = {{.name = "output",
                                     .letter = 'o',
                                     .argument = "FILE",
                                     .help = "the picture (.png) or video (.mp4, .webm, .gif) to write",
                                     .type = BP_TYPE_TEXT,
                                     .offset = offsetof(own_options, output)},
                                    {.name = "every",
                                     .argument = "K",
                                     .help = "draw a frame at the start and after every K steps",
                                     .type = BP_TYPE_COUNT,
                                     .offset = offsetof(own_options, every),
                                     .minimum = 1,
                                     .maximum = 1e18},
                                    {.name = "fps",
                                     .argument = "F",
                                     .help = "a video's frames per second, if not 60, or 25 for a GIF",
                                     .type = BP_TYPE_REAL,
                                     .offset = offsetof(own_options, frames_per_second),
                                     .minimum = 0.1,
                                     .maximum = 1000},
                                    BP_SETTINGS_OPTIONS,
                                    {0}};

static const bp_example examples[] = {
    {"render --balls 1M --steps 100 -o gas.png", "a million balls, with the HUD"},
    {"render pile --steps 2000 --size 1920x1080 --no-hud -o pile.png", "the box alone"},
    {"render mixing --steps 3000 -o mixing.mp4", "a video, at the scene's own pace"},
    {"render mixing --steps 3000 --every 10 -o frame.png", "frame-00000.png to frame-00300.png"},
    {0}};

const bp_command bp_render_entry = {
    .name = "render",
    .usage = "[SCENE] [options] -o FILE",
    .summary = "draw a picture or a video, with no display",
    .description =
        "Runs a scene and draws its last state as the viewer would, on a GPU where there is one. A name that "
        "ends in .mp4, .webm or .gif gets a video of the whole run, which needs the program ffmpeg.",
    .topics = BP_TOPIC_WORLD | BP_TOPIC_STEPS | BP_TOPIC_JSON,
    .options = options,
    .examples = examples,
    .run = run};
