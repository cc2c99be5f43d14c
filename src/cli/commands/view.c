// ballpit view: a window to watch and play in.
#include "cli/command.h"
#include "cli/signals.h"
#include "cli/source.h"
#include "cli/warnings.h"
#include "formats/format.h"
#include "report/json.h"
#include "viewer/dials.h"
#include "viewer/viewer.h"
#include "viewer/window.h"

#include <inttypes.h>

typedef struct own_options {
    bp_viewer_settings viewer;
    char output[BP_TEXT_SIZE];
} own_options;

// The state that the window was closed on, and the rules as playing left them.
static bp_status print_json(const bp_stage *stage)
{
    const bp_world *world = stage->starts[0].world;
    double gravity_x, gravity_y;
    bp_world_get_gravity(world, &gravity_x, &gravity_y);
    return bp_json_print(json_pack(
        "{sI sI so sf ss ss sf s[ff] ss}", "balls", (json_int_t)bp_world_count(world), "steps",
        (json_int_t)stage->steps, "state_hash", json_sprintf("%016" PRIx64, bp_world_hash(world)), "time",
        bp_world_measure(world, BP_QUANTITY_TIME), "mode",
        bp_options_word(BP_OPTION_MODE, (int)bp_world_get_mode(world)), "separation",
        bp_options_word(BP_OPTION_SEPARATION, (int)bp_world_get_separation(world)), "restitution",
        bp_world_get_restitution(world), "gravity", gravity_x, gravity_y, "device", bp_world_device_name(world)));
}

// A window wants all the speed there is, and a device changes no bit.
static bp_status start_on_best_device(const char *name, const bp_options *typed, bp_start *start)
{
    bp_status status = bp_source_start(name, typed, start);
    if (status == BP_OK && !bp_options_given(&start->options, BP_OPTION_DEVICE))
        status = bp_world_set_device(start->world, "auto");
    return status;
}

static int show(bp_stage *stage, const own_options *own)
{
    bp_status status = bp_window_connect();
    if (status != BP_OK)
        return bp_command_fail();
    bp_warnings_before(&stage->starts[0]);
    bp_signals_catch();
    int exit_status = bp_viewer_run(stage, &own->viewer) == BP_OK ? BP_EXIT_OK : bp_command_fail();
    bp_window_disconnect();

    // Whatever went wrong, the balls are all there, and the user may have spent a while arranging them.
    bp_warnings_after(stage->starts[0].world);
    bp_warnings_of_saving(stage->starts[0].world, own->output);
    if (own->output[0] && bp_format_save(own->output, stage->starts[0].world) != BP_OK)
        exit_status = bp_command_fail();
    if (stage->cast.typed.json && print_json(stage) != BP_OK)
        exit_status = bp_command_fail();
    return exit_status;
}

static int run(int argc, const char **argv)
{
    bp_arguments arguments;
    own_options own = {.viewer = {.view = BP_SETTINGS_UNSET, .interrupted = bp_signals_caught}};
    if (!bp_command_parse(&bp_view_entry, argc, argv, &arguments, &own))
        return arguments.exit_status;
    own.viewer.last_step = bp_options_given(&arguments.typed, BP_OPTION_STEPS) ? arguments.typed.steps : UINT64_MAX;

    bp_stage stage = {0};
    bp_status status = bp_settings_check(&own.viewer.view, &arguments.typed);
    if (status == BP_OK)
        status = bp_source_keep(arguments.scene);
    if (status == BP_OK)
        status = bp_stage_open(&stage, &(bp_cast){.starter = start_on_best_device,
                                                  .scene = arguments.scene,
                                                  .typed = arguments.typed,
                                                  .compare = own.viewer.view.compare,
                                                  .has_pointer = true});
    if (status == BP_OK && own.output[0])
        status = bp_format_check(own.output, bp_world_count(stage.starts[0].world));
    int exit_status = status == BP_OK ? show(&stage, &own) : bp_command_refuse(status);
    bp_stage_close(&stage);
    return exit_status;
}

static const bp_option options[] = {BP_SETTINGS_OPTIONS,
                                    {.name = "paused",
                                     .help = "start paused",
                                     .type = BP_TYPE_FLAG,
                                     .offset = offsetof(own_options, viewer.pacing.paused)},
                                    {.name = "pace",
                                     .argument = "F",
                                     .help = "run this many times as fast as the scene's own pace; 1024 is flat out",
                                     .type = BP_TYPE_REAL,
                                     .offset = offsetof(own_options, viewer.pacing.factor),
                                     .fallback = "1",
                                     .minimum = 1 / BP_DIALS_MAX_PACE,
                                     .maximum = BP_DIALS_MAX_PACE},
                                    {.name = "fullscreen",
                                     .help = "fill the screen",
                                     .type = BP_TYPE_FLAG,
                                     .offset = offsetof(own_options, viewer.full_screen)},
                                    {.name = "output",
                                     .letter = 'o',
                                     .argument = "FILE",
                                     .help = "save the balls when the window closes; the format follows the extension",
                                     .type = BP_TYPE_TEXT,
                                     .offset = offsetof(own_options, output)},
                                    {0}};

static const bp_example examples[] = {{"view --balls 100k", "the gas; press H for the keys"},
                                      {"view squash", "move the pointer to spawn balls that squash on the walls"},
                                      {"view meteor", "shock waves, as a field of temperature"},
                                      {"view --compare", "elastic beside swap: only one finds Maxwell"},
                                      {0}};

const bp_command bp_view_entry = {
    .name = "view",
    .usage = "[SCENE] [options]",
    .summary = "watch and play in a window",
    .description = "Shows a scene as it runs. Zoom with the wheel, drag to pan, and press H for all the keys. The "
                   "window stays open until you close it or, if you give --steps, until those are taken.",
    .topics = BP_TOPIC_WORLD | BP_TOPIC_STEPS | BP_TOPIC_JSON,
    .options = options,
    .examples = examples,
    .run = run};
