// The web page's main program, which does what `ballpit view` does. The URL's parameters take the place of the command
// line, as in ?scene=galton&balls=2k&mode=swap.
#include "base/error.h"
#include "options/nearest.h"
#include "scene/builtin/builtin.h"
#include "viewer/viewer.h"
#include "viewer/window.h"
#include "web/page.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TOPICS = BP_TOPIC_WORLD | BP_TOPIC_STEPS | BP_TOPIC_JSON }; // the kinds of common option that a URL may set

typedef struct page_options {
    bp_viewer_settings viewer;
    bp_options overrides; // the options of bp_options_table that the URL gave
    char scene[BP_TEXT_SIZE];
} page_options;

static const bp_option page_table[] = {
    BP_VIEWER_OPTIONS, {.name = "scene", .type = BP_TYPE_TEXT, .offset = offsetof(page_options, scene)}, {0}};

static bp_status unknown_option(const char *name)
{
    bp_nearest nearest = {.word = name};
    for (const bp_option *option = page_table; option->name; option++)
        bp_nearest_consider(&nearest, option->name);
    for (const bp_option *option = bp_options_table; option->name; option++)
        if (option->topic & TOPICS)
            bp_nearest_consider(&nearest, option->name);
    if (nearest.best)
        return bp_error_set(BP_ERROR_ARGUMENT, "unknown option '%.80s'; did you mean '%s'?", name, nearest.best);
    return bp_error_set(BP_ERROR_ARGUMENT, "unknown option '%.80s'", name);
}

static bp_status unknown_scene(const char *name)
{
    char names[BP_TEXT_SIZE] = "";
    for (const bp_builtin *scene = bp_builtin_table; scene->name; scene++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", *names ? ", " : "", scene->name);
    return bp_error_set(BP_ERROR_ARGUMENT, "no scene is called '%.40s'; there are %s", name, names);
}

// Sets the option that one parameter names. A flag needs no value, as in ?compare&paused. The option "size" is refused,
// because the canvas always fills the page.
static bp_status parse_parameter(page_options *options, const char *name, const char *value)
{
    const bp_option *page_option = bp_option_find(page_table, name);
    const bp_option *option = page_option ? page_option : bp_option_find(bp_options_table, name);
    if (!option)
        return unknown_option(name);
    if (page_option ? strcmp(page_option->name, "size") == 0 : !(option->topic & TOPICS))
        return bp_error_set(BP_ERROR_ARGUMENT, "the page does not take the option '%s'", option->name);
    const char *text = option->type == BP_TYPE_FLAG && !*value ? NULL : value;
    return page_option ? bp_option_parse(page_option, text, options) : bp_options_set(&options->overrides, name, text);
}

static bp_status parse_url(page_options *options)
{
    bp_option_reset(page_table, options);
    bp_status status = BP_OK;
    char *name, *value;
    for (int index = 0; status == BP_OK && bp_page_parameter(index, &name, &value); index++) {
        status = parse_parameter(options, name, value);
        free(name);
        free(value);
    }
    if (status == BP_OK && !bp_builtin_find(options->scene))
        return unknown_scene(options->scene);
    return status == BP_OK ? bp_view_check_settings(&options->viewer.view, &options->overrides) : status;
}

// The page's bp_start_function. `name` is a built-in scene or, once the user has opened a checkpoint, ./NAME. input.js
// has then copied the checkpoint into Emscripten's file system.
static bp_status start_scene(const char *name, const bp_options *overrides, bp_start *start)
{
    if (strncmp(name, "./", 2) != 0)
        return bp_builtin_start(name, overrides, start);
    *start = (bp_start){.options = *overrides};
    bp_status status = bp_world_load(&start->world, name + 2);
    return status == BP_OK ? bp_options_apply(overrides, start->world) : status;
}

// The page's bp_saver: it writes a checkpoint, and has the browser download it.
static bp_status download(const char *scene, const bp_options *overrides, const char *path, bp_world *world)
{
    (void)scene;
    (void)overrides;
    bp_status status = bp_world_save(world, path);
    if (status == BP_OK)
        bp_page_download(path);
    return status;
}

// Logs what `view --json` prints. The text is one line, so that the browser's console shows it as one message.
static void log_state(const bp_worlds *worlds)
{
    const bp_world *world = worlds->starts[0].world;
    double gravity_x, gravity_y;
    bp_world_get_gravity(world, &gravity_x, &gravity_y);
    printf("{\"balls\": %zu, \"steps\": %" PRIu64 ", \"state_hash\": \"%016" PRIx64 "\", \"time\": %.17g, "
           "\"mode\": \"%s\", \"separation\": \"%s\", \"restitution\": %.17g, \"gravity\": [%.17g, %.17g], "
           "\"device\": \"%s\"}\n",
           bp_world_count(world), worlds->experiment.steps, bp_world_hash(world),
           bp_world_measure(world, BP_QUANTITY_TIME),
           bp_options_choice_name(BP_OPTION_MODE, (int)bp_world_get_mode(world)),
           bp_options_choice_name(BP_OPTION_SEPARATION, (int)bp_world_get_separation(world)),
           bp_world_get_restitution(world), gravity_x, gravity_y, bp_world_device_name(world));
}

// Runs the viewer. If the URL asks for a number of steps, it runs that many, logs the state, and then stays open,
// paused.
static bp_status show(bp_worlds *worlds, page_options *options)
{
    if (bp_options_given(&options->overrides, BP_OPTION_STEPS)) {
        options->viewer.last_step = options->overrides.steps;
        bp_status status = bp_viewer_run(worlds, &options->viewer);
        if (status != BP_OK || bp_page_has_failed())
            return status;
        log_state(worlds);
        options->viewer.pacing.paused = true;
    }
    options->viewer.last_step = UINT64_MAX;
    return bp_viewer_run(worlds, &options->viewer);
}

// A page has no way to quit, so main returns only after the C or the JavaScript has failed. Unsaved work is then
// downloaded.
int main(void)
{
    page_options options = {
        .viewer = {.view = BP_VIEW_UNSET, .interrupted = bp_page_has_failed, .choose_file = bp_page_choose_file},
        .overrides = bp_options_default(),
        .scene = "gas"};
    bp_worlds worlds = {0};
    bp_status status = parse_url(&options);
    if (status == BP_OK)
        status = bp_window_init();
    if (status == BP_OK) {
        bp_page_present(); // let the browser show "Starting…" before the scene is built
        while (bp_page_is_pending())
            bp_page_sleep(1);
        status = bp_worlds_open(&worlds, &(bp_scene_source){.starter = start_scene,
                                                            .saver = download,
                                                            .scene = options.scene,
                                                            .overrides = options.overrides,
                                                            .compare = options.viewer.view.compare,
                                                            .has_pointer = true});
    }
    if (status == BP_OK)
        status = show(&worlds, &options);
    if (status != BP_OK) {
        char message[BP_NOTICE_SIZE];
        bp_edit_format_error(message);
        bp_page_fail(message);
    }
    char autosaved[BP_PATH_SIZE];
    (void)bp_worlds_autosave(&worlds, autosaved);
    bp_worlds_close(&worlds);
    return EXIT_FAILURE;
}
