// `ballpit view`: opens a scene, runs the interactive viewer (viewer/viewer.h) on it, and writes the outputs when the
// window closes.
#include "app/console.h"
#include "app/save.h"
#include "app/source.h"
#include "app/warnings.h"
#include "cli/command.h"
#include "report/json.h"
#include "viewer/viewer.h"
#include "viewer/window.h"

#include <inttypes.h>
#include <string.h>

typedef struct view_options {
    bp_viewer_settings viewer; // must come first, for the offsets in BP_VIEWER_OPTIONS
    char output[BP_TEXT_SIZE];
} view_options;

// Prints the final state, and the settings as the user left them.
static bp_status print_json(const bp_worlds *worlds)
{
    const bp_world *world = worlds->starts[0].world;
    double gravity_x, gravity_y;
    bp_world_get_gravity(world, &gravity_x, &gravity_y);
    return bp_json_print(json_pack(
        "{sI sI so sf ss ss sf s[ff] ss}", "balls", (json_int_t)bp_world_count(world), "steps",
        (json_int_t)worlds->experiment.steps, "state_hash", json_sprintf("%016" PRIx64, bp_world_hash(world)), "time",
        bp_world_measure(world, BP_QUANTITY_TIME), "mode",
        bp_options_choice_name(BP_OPTION_MODE, (int)bp_world_get_mode(world)), "separation",
        bp_options_choice_name(BP_OPTION_SEPARATION, (int)bp_world_get_separation(world)), "restitution",
        bp_world_get_restitution(world), "gravity", gravity_x, gravity_y, "device", bp_world_device_name(world)));
}

// The viewer's bp_start_function. Without --device it asks for the device "auto", which may be a GPU. The device
// changes only the speed, and not the results.
static bp_status start_on_best_device(const char *name, const bp_options *overrides, bp_start *start)
{
    bp_status status = bp_source_start(name, overrides, start);
    if (status == BP_OK && !bp_options_given(&start->options, BP_OPTION_DEVICE))
        status = bp_world_set_device(start->world, "auto");
    return status;
}

static bp_status check_output(const char *scene, const bp_options *overrides, const char *option, const char *path,
                              const bp_world *world)
{
    bp_status status = bp_overwrite_check(scene, overrides, &(bp_output){option, path, BP_OUTPUT_STATE}, 1);
    return status == BP_OK ? bp_format_check_output(path, bp_world_count(world)) : status;
}

// The viewer's bp_saver.
static bp_status save_from_window(const char *scene, const bp_options *overrides, const char *path, bp_world *world)
{
    bp_status status = check_output(scene, overrides, "Saving as", path, world);
    return status == BP_OK ? bp_save_state(scene, path, BP_REPLACE_ANY, world) : status;
}

// Returns whether -o may replace the file at `path`. Files that were opened or saved in the window count as inputs too,
// although the check at the start could not know of them. Such a file may be replaced only by the experiment that it
// holds. (Opening or resetting a scene begins a new experiment; see viewer/worlds.h.)
static bool may_replace(const bp_worlds *worlds, const char *path)
{
    for (const bp_scene_name *name = worlds->names; name; name = name->next)
        if (name->experiment != worlds->experiment.id && bp_overwrite_replaces_input(name->text, path))
            return false;
    const bp_scene_source *source = &worlds->experiment.source;
    return bp_overwrite_check(source->scene, &source->overrides, &(bp_output){"--output", path, BP_OUTPUT_STATE}, 1) ==
           BP_OK;
}

// Writes the -o file. It does so even after a failure, since the user may have spent a while arranging the world, but
// after a failure no existing file is replaced.
static bp_status save_output(bp_worlds *worlds, const char *path, bool failed)
{
    bp_world *world = worlds->starts[0].world;
    bp_replacing replacing = !failed && may_replace(worlds, path) ? BP_REPLACE_ANY : BP_REPLACE_NOTHING;
    bp_overwrite_note_losses(world, path);
    bp_worlds_attach_hints(worlds);
    bp_status status = bp_save_state(worlds->experiment.source.scene, path, replacing, world);
    if (status == BP_OK)
        bp_worlds_note_saved(worlds, path);
    return status;
}

static int show(bp_worlds *worlds, const view_options *settings, bool as_json)
{
    if (bp_window_init() != BP_OK)
        return bp_command_fail();
    bp_warnings_before(&worlds->starts[0]);
    bp_command_catch_signals();
    int exit_status = bp_viewer_run(worlds, &settings->viewer) == BP_OK ? BP_EXIT_OK : bp_command_fail();
    bp_window_terminate();

    bp_warnings_after(worlds->starts[0].world);
    if (settings->output[0] && save_output(worlds, settings->output, exit_status != BP_EXIT_OK) != BP_OK)
        exit_status = bp_command_fail();
    char autosaved[BP_PATH_SIZE];
    if (bp_worlds_autosave(worlds, autosaved) != BP_OK)
        exit_status = bp_command_fail();
    else if (*autosaved)
        bp_console_note("what you drew is saved as %s, which `ballpit view` opens", autosaved);
    if (as_json && print_json(worlds) != BP_OK)
        exit_status = bp_command_fail();
    return exit_status;
}

static int run(int argc, const char **argv)
{
    bp_arguments arguments;
    view_options settings = {.viewer = {.view = BP_VIEW_UNSET, .interrupted = bp_command_caught_signal}};
    if (!bp_command_parse(&bp_view_command, argc, argv, &arguments, &settings))
        return arguments.exit_status;
    const bp_options *overrides = &arguments.overrides;
    bool has_steps = bp_options_given(overrides, BP_OPTION_STEPS);
    settings.viewer.last_step = has_steps ? overrides->steps : UINT64_MAX;
    // With any of these options, a trajectory is not played: the run starts from one of its frames.
    bool simulates = has_steps || bp_options_given(overrides, BP_OPTION_FRAME) || settings.output[0] ||
                     overrides->json || settings.viewer.view.compare;

    bp_worlds worlds = {0};
    bp_status status = bp_view_check_settings(&settings.viewer.view, overrides);
    if (status == BP_OK) {
        bp_source_note_if_large(arguments.scene);
        status = bp_source_spool_pipe(arguments.scene);
    }
    if (status == BP_OK)
        status =
            bp_worlds_open(&worlds, &(bp_scene_source){.starter = start_on_best_device,
                                                       .saver = save_from_window,
                                                       .scene = arguments.scene,
                                                       .overrides = *overrides,
                                                       .compare = settings.viewer.view.compare,
                                                       .has_pointer = true,
                                                       .playback = simulates ? BP_PLAYBACK_NONE : BP_PLAYBACK_IF_ANY});
    if (status == BP_OK && settings.output[0])
        status = check_output(arguments.scene, overrides, "--output", settings.output, worlds.starts[0].world);
    int exit_status = status == BP_OK ? show(&worlds, &settings, overrides->json) : bp_command_fail_to_start(status);
    bp_worlds_close(&worlds);
    return exit_status;
}

static const bp_option options[] = {BP_VIEWER_OPTIONS,
                                    {.name = "fullscreen",
                                     .help = "fill the screen",
                                     .type = BP_TYPE_FLAG,
                                     .offset = offsetof(view_options, viewer.full_screen)},
                                    {.name = "output",
                                     .letter = 'o',
                                     .argument = "FILE",
                                     .help = "save the world when the window closes; the format follows the extension",
                                     .type = BP_TYPE_TEXT,
                                     .offset = offsetof(view_options, output)},
                                    {0}};

static const bp_example examples[] = {{"view --balls 100k", "watch a gas; H lists the keys"},
                                      {"view squash", "move the pointer to spawn balls that squash on the walls"},
                                      {"view meteor", "watch shock waves, coloured by temperature"},
                                      {"view empty -o mine.ini", "build an experiment, and keep it as a scene"},
                                      {"view run.dump", "play a trajectory"},
                                      {"view --compare", "run the elastic and the swap rule side by side"},
                                      {0}};

const bp_command bp_view_command = {
    .name = "view",
    .usage = "[SCENE] [options]",
    .summary = "watch and play in a window",
    .description =
        "Shows a scene as it runs. Zoom with the wheel, drag to pan, and press H for all the keys. A trajectory is "
        "played "
        "back; with --frame, --steps, -o, --json, --compare, --speeds or --temperature, one of its frames is simulated "
        "instead. Two defaults differ from those below: --device is auto, and without --steps the window stays open "
        "until you close it.",
    .topics = BP_TOPIC_WORLD | BP_TOPIC_STEPS | BP_TOPIC_JSON,
    .options = options,
    .examples = examples,
    .run = run};
