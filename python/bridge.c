#include "bridge.h"

#include "app/console.h"
#include "app/overwrite.h"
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

enum { NOTES_SIZE = 8192 };

static _Thread_local struct {
    char text[NOTES_SIZE];
    bool taken;
} notes;

static void keep_note(const char *text)
{
    size_t used = notes.taken ? 0 : strlen(notes.text);
    notes.taken = false;
    if (snprintf(notes.text + used, NOTES_SIZE - used, "%s\n", text) < 0)
        notes.text[used] = '\0';
}

void bp_bridge_keep_notes(void)
{
    bp_console_redirect(keep_note);
}

const char *bp_bridge_take_notes(void)
{
    const char *text = notes.taken ? "" : notes.text;
    notes.taken = true;
    return text;
}

int bp_bridge_builtin(size_t index, const char **name, const char **summary)
{
    *name = bp_builtin_table[index].name;
    *summary = bp_builtin_table[index].summary;
    return *name != NULL;
}

static bp_status set_option(bp_options *options, const char *name, const char *text)
{
    const bp_option *option = bp_option_find(bp_options_table, name);
    if (option && !(option->topic & BP_TOPIC_WORLD))
        return bp_error_set(BP_ERROR_ARGUMENT,
                            "%s is an option of a run, not of a world: use step(), save() or a Trajectory", name);
    return bp_options_set(options, name, text);
}

static bp_status set_options(bp_options *typed, const char *const *names, const char *const *texts, size_t count)
{
    *typed = bp_options_default();
    bp_status status = BP_OK;
    for (size_t index = 0; index < count && status == BP_OK; index++)
        status = set_option(typed, names[index], texts[index]);
    return status;
}

bp_status bp_bridge_start(bp_world **world, const char *scene, const char *const *names, const char *const *texts,
                          size_t count)
{
    bp_options typed;
    bp_start start = {0};
    bp_status status = set_options(&typed, names, texts, count);
    if (status == BP_OK && (status = bp_source_start(scene, &typed, &start)) == BP_OK)
        bp_warnings_before(&start);
    *world = start.world;
    return status;
}

bp_status bp_bridge_step(bp_world *world, uint64_t *left, double seconds, uint32_t *warnings)
{
    double deadline = bp_platform_seconds() + seconds;
    bp_status status = BP_OK;
    for (bool due = false; *left && !due && status == BP_OK; due = bp_platform_seconds() >= deadline) {
        status = bp_world_step(world, 1);
        *warnings |= bp_world_warnings(world);
        --*left;
    }
    return status;
}

void bp_bridge_check_energy(const bp_world *world, double start_energy)
{
    bp_warnings_of_energy(world, start_energy);
}

size_t bp_bridge_find_wall(const bp_world *world, const char *name, uint32_t *id)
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

bp_status bp_bridge_save(bp_world *world, const char *path, const char *scene, const char *const *names,
                         const char *const *texts, size_t count)
{
    bp_options typed;
    bp_status status = set_options(&typed, names, texts, count);
    if (status == BP_OK)
        status = bp_overwrite_check(scene, &typed, &(bp_output){"save()", path, BP_OUTPUT_STATE}, 1);
    if (status == BP_OK && (status = bp_overwrite_save(scene, path, world, BP_REPLACE_ANY)) == BP_OK)
        bp_overwrite_note_losses(world, path);
    return status;
}

bp_status bp_bridge_save_bytes(const bp_world *world, uint8_t **bytes, size_t *size)
{
    return bp_checkpoint_save_bytes(world, bytes, size);
}

void bp_bridge_free_bytes(uint8_t *bytes)
{
    free(bytes);
}

bp_status bp_bridge_load_bytes(bp_world **world, const uint8_t *bytes, size_t size)
{
    return bp_checkpoint_load_bytes(world, bytes, size);
}

bp_status bp_bridge_open_trajectory(bp_trajectory **trajectory, const char *path)
{
    *trajectory = calloc(1, sizeof **trajectory);
    if (!*trajectory)
        return bp_error_set(BP_ERROR_MEMORY, "out of memory while opening %s", path);
    bp_status status = bp_trajectory_open(*trajectory, path);
    if (*(*trajectory)->journal.spare)
        bp_console_note(BP_JOURNAL_DRAFT_NOTE, path, (*trajectory)->journal.spare);
    if (status != BP_OK)
        free(*trajectory);
    return status;
}

bp_status bp_bridge_check_trajectory(bp_world *world, bp_trajectory *trajectory, const char *scene,
                                     const char *const *names, const char *const *texts, size_t count)
{
    const char *path = trajectory->journal.output.path;
    bp_options typed;
    bp_status status = set_options(&typed, names, texts, count);
    if (status == BP_OK)
        status = bp_overwrite_check(scene, &typed, &(bp_output){"the trajectory", path, BP_OUTPUT_JOURNAL}, 1);
    return status == BP_OK ? bp_overwrite_keep_bookmarked(world, path) : status;
}

bp_status bp_bridge_add_frame(bp_world *world, bp_trajectory *trajectory)
{
    return bp_save_frame(trajectory, world);
}

bp_status bp_bridge_close_trajectory(bp_trajectory *trajectory, bp_status status)
{
    status = bp_journal_finish(&trajectory->journal, status);
    free(trajectory);
    return status;
}

void bp_bridge_abandon_trajectory(bp_trajectory *trajectory)
{
    const bp_atomic_file *output = &trajectory->journal.output;
    if (bp_journal_abandon(&trajectory->journal))
        bp_console_note(BP_OVERWRITE_BESIDE_NOTE, output->path, output->draft);
    free(trajectory);
}

void bp_bridge_release_threads(void)
{
#ifdef _OPENMP
    omp_pause_resource_all(omp_pause_soft);
#endif
}
