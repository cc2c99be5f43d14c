// The C side of the Python package: thin wrappers over src/app/. Python sees only the functions that are marked BP_API,
// so some here merely forward.
#include "shim.h"

#include "app/console.h"
#include "app/save.h"
#include "app/source.h"
#include "app/warnings.h"
#include "base/error.h"
#include "base/platform.h"
#include "engine/checkpoint/checkpoint.h"
#include "engine/inspect.h"
#include "scene/builtin/builtin.h"

#include <stdlib.h>
#include <string.h>

#ifdef _OPENMP
#include <omp.h>
#endif

static _Thread_local struct {
    char text[8192]; // what does not fit is dropped
    size_t length;
} messages;

static void collect_message(const char *text)
{
    if (snprintf(messages.text + messages.length, sizeof messages.text - messages.length, "%s\n", text) > 0)
        messages.length = strlen(messages.text);
}

void bp_shim_collect_messages(void)
{
    bp_console_redirect(collect_message);
}

const char *bp_shim_take_messages(void)
{
    messages.text[messages.length] = '\0';
    messages.length = 0;
    return messages.text;
}

int bp_shim_builtin(size_t index, const char **name, const char **summary)
{
    *name = bp_builtin_table[index].name;
    *summary = bp_builtin_table[index].summary;
    return *name != NULL;
}

static bp_status parse_options(const char *const *options, bp_options *overrides)
{
    *overrides = bp_options_default();
    bp_status status = BP_OK;
    for (; *options && status == BP_OK; options += 2) {
        const bp_option *option = bp_option_find(bp_options_table, options[0]);
        // Only the options of the balls, the box and the engine are allowed.
        if (option && !(option->topic & BP_TOPIC_WORLD))
            return bp_error_set(BP_ERROR_ARGUMENT,
                                "%s is an option of a run, not of a world: use step(), save() or a Trajectory",
                                options[0]);
        status = bp_options_set(overrides, options[0], options[1]);
    }
    return status;
}

// Refuses an output that would destroy an input of the scene.
static bp_status check_output(const char *scene, const char *const *options, bp_output output)
{
    bp_options overrides;
    bp_status status = parse_options(options, &overrides);
    return status == BP_OK ? bp_overwrite_check(scene, &overrides, &output, 1) : status;
}

bp_status bp_shim_start(bp_world **world, const char *scene, const char *const *options)
{
    bp_options overrides;
    bp_start start = {0};
    bp_status status = parse_options(options, &overrides);
    if (status == BP_OK && (status = bp_source_start(scene, &overrides, &start)) == BP_OK)
        bp_warnings_before(&start);
    *world = start.world;
    return status;
}

bp_status bp_shim_step(bp_world *world, uint64_t *left, double seconds, uint32_t *warnings)
{
    double deadline = bp_platform_seconds() + seconds;
    bp_status status = BP_OK;
    for (bool timed_out = false; *left && !timed_out && status == BP_OK;
         timed_out = bp_platform_seconds() >= deadline) {
        status = bp_world_step(world, 1);
        *warnings |= bp_world_warnings(world);
        --*left;
    }
    return status;
}

void bp_shim_check_energy(const bp_world *world, double start_energy)
{
    bp_warnings_of_energy(world, start_energy);
}

size_t bp_shim_find_wall(const bp_world *world, const char *name, uint32_t *id)
{
    size_t count = 0;
    bp_wall wall;
    for (size_t cursor = 0; *name && bp_inspect_next_wall(world, &cursor, &wall);) {
        if (strcmp(wall.name, name) == 0) {
            *id = wall.id;
            count++;
        }
    }
    return count;
}

bp_status bp_shim_save(bp_world *world, const char *path, const char *scene, const char *const *options)
{
    bp_status status = check_output(scene, options, (bp_output){"save()", path, BP_OUTPUT_STATE});
    if (status == BP_OK && (status = bp_save_state(scene, path, BP_REPLACE_ANY, world)) == BP_OK)
        bp_overwrite_note_losses(world, path);
    return status;
}

bp_status bp_shim_save_bytes(const bp_world *world, uint8_t **bytes, size_t *size)
{
    return bp_checkpoint_save_bytes(world, bytes, size);
}

void bp_shim_free_bytes(uint8_t *bytes)
{
    free(bytes);
}

bp_status bp_shim_load_bytes(bp_world **world, const uint8_t *bytes, size_t size)
{
    return bp_checkpoint_load_bytes(world, bytes, size);
}

bp_status bp_shim_open_trajectory(bp_trajectory **trajectory, const char *path)
{
    *trajectory = calloc(1, sizeof **trajectory);
    if (!*trajectory)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while opening %s", path);
    bp_status status = bp_trajectory_open(*trajectory, path);
    if (*(*trajectory)->journal.kept_draft)
        bp_console_note(BP_JOURNAL_DRAFT_NOTE, path, (*trajectory)->journal.kept_draft);
    if (status != BP_OK)
        free(*trajectory);
    return status;
}

bp_status bp_shim_check_trajectory(bp_world *world, bp_trajectory *trajectory, const char *scene,
                                   const char *const *options)
{
    const char *path = trajectory->journal.output.path;
    bp_status status = check_output(scene, options, (bp_output){"the trajectory", path, BP_OUTPUT_JOURNAL});
    return status == BP_OK ? bp_overwrite_keep_bookmarked(world, path) : status;
}

bp_status bp_shim_add_frame(bp_world *world, bp_trajectory *trajectory)
{
    return bp_save_frame(trajectory, world);
}

bp_status bp_shim_close_trajectory(bp_trajectory *trajectory, bp_status status)
{
    status = bp_journal_finish(&trajectory->journal, status);
    free(trajectory);
    return status;
}

void bp_shim_abandon_trajectory(bp_trajectory *trajectory)
{
    const bp_atomic_file *output = &trajectory->journal.output;
    if (bp_journal_abandon(&trajectory->journal))
        bp_console_note(BP_OVERWRITE_BESIDE_NOTE, output->path, output->draft);
    free(trajectory);
}

void bp_shim_release_threads(void)
{
#ifdef _OPENMP
    omp_pause_resource_all(omp_pause_soft);
#endif
}
