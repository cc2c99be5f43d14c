#include "cli/overwrite.h"

#include "analysis/census.h"
#include "cli/console.h"
#include "cli/recorder.h"
#include "engine/inspect.h"
#include "formats/kept.h"
#include "scene/builtin/builtin.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

// ---- Inputs ---------------------------------------------------------------------------------------------------------

static bool names_a_file(const char *scene)
{
    return scene && !bp_builtin_find(scene);
}

static bool is_regular(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

static bool is_input(const char *scene, const char *path)
{
    return names_a_file(scene) && bp_path_same_file(scene, path);
}

// `role` is "scene" or "input".
static bp_status refuse(const bp_output *output, const char *role, const char *input, const char *surplus)
{
    return bp_error_set(BP_ERROR_ARGUMENT, "%s would replace the %s, %s%s%s: choose another name", output->option, role,
                        input, *surplus ? ", and lose " : "", surplus);
}

// A later state may take the place of a file that holds one state, in the same format, and nothing more.
static bp_status check_input(const char *role, const char *input, const bp_options *typed, const bp_output *output)
{
    if (!bp_path_same_file(input, output->path))
        return BP_OK;
    if (output->kind == BP_OUTPUT_OTHER || output->kind == BP_OUTPUT_SERIES || !is_regular(input))
        return refuse(output, role, input, "");
    bool checkpoint = output->kind == BP_OUTPUT_CHECKPOINT || bp_format_saves_checkpoint(output->path);
    if (checkpoint != (bp_format_kind(input) == BP_FILE_CHECKPOINT))
        return refuse(output, role, input, checkpoint ? "" : "its settings and its walls");
    char surplus[BP_SURPLUS_SIZE] = "";
    if (!checkpoint)
        bp_format_find_surplus(input, typed, output->path, surplus);
    return *surplus ? refuse(output, role, input, surplus) : BP_OK;
}

// ---- Before the work ------------------------------------------------------------------------------------------------

static bp_status check_distinct(const bp_output *outputs, size_t count)
{
    for (const bp_output *later = outputs; later < outputs + count; later++)
        for (const bp_output *earlier = outputs; earlier < later; earlier++)
            if (bp_path_same_file(earlier->path, later->path))
                return bp_error_set(BP_ERROR_ARGUMENT, "%s and %s cannot both write %s", earlier->option, later->option,
                                    earlier->path);
    return BP_OK;
}

// Opening an output removes a draft that a killed run left. That is right for half a picture or half a checkpoint, but
// not for what may be frames, or is the input.
static bp_status keep_draft(const char *scene, const bp_output *output)
{
    char target[BP_PATH_SIZE], draft[BP_PATH_SIZE], kept[BP_PATH_SIZE];
    bool read = bp_path_resolve(target, output->path) && bp_path_name_draft(draft, target, 0) && is_input(scene, draft);
    if (output->kind == BP_OUTPUT_SERIES || !(read || bp_format_holds_frames(output->path)))
        return BP_OK;
    bp_status status = bp_atomic_file_set_aside(output->path, kept);
    if (status == BP_OK && *kept)
        bp_console_note(BP_SERIES_DRAFT_NOTE, output->path, kept);
    return status;
}

bp_status bp_overwrite_check(const char *scene, const bp_options *typed, const bp_output *outputs, size_t count)
{
    if (!bp_job_is_first())
        return BP_OK;
    bp_status status = BP_OK;
    for (size_t index = 0; index < count && status == BP_OK && names_a_file(scene); index++)
        status = check_input("scene", scene, typed, &outputs[index]);
    if (status == BP_OK)
        status = check_distinct(outputs, count);
    for (size_t index = 0; index < count && status == BP_OK; index++)
        status = keep_draft(scene, &outputs[index]);
    return status;
}

bp_status bp_overwrite_check_file(const char *input, const bp_output *outputs, size_t count)
{
    for (size_t index = 0; index < count && bp_job_is_first(); index++)
        if (bp_path_same_file(input, outputs[index].path))
            return refuse(&outputs[index], "input", input, "");
    return BP_OK;
}

bp_status bp_overwrite_keep_earlier(const bp_world *world, const char *path)
{
    // Every release's bookmark starts alike, and a file is known by a checksum, so none is too old to be asked.
    bp_bookmark bookmark;
    size_t size = 0, needed = offsetof(bp_bookmark, tracks) + sizeof bookmark.tracks;
    const void *bytes = bp_inspect_bookmark(world, &size);
    if (size < needed || !bp_job_is_first())
        return BP_OK;
    memcpy(&bookmark, bytes, needed);
    char kept[BP_PATH_SIZE] = "";
    bp_status status = BP_OK;
    for (int track = 0; track < BP_TRACK_COUNT && status == BP_OK && !*kept; track++)
        status = bp_series_set_aside(path, bookmark.tracks[track].place, kept);
    if (status == BP_OK && *kept)
        bp_console_note("%s was written by the run that the checkpoint is from, and is now %s; 'ballpit run --append' "
                        "goes on with such a file",
                        path, kept);
    return status;
}

void bp_overwrite_note_losses(const bp_world *world, const char *path)
{
    if (*path && !bp_format_saves_checkpoint(path) && bp_census_has_special_walls(world))
        bp_console_note("%s will hold the balls and the box, but not the scene's walls. A checkpoint, FILE.ballpit, "
                        "keeps those too",
                        path);
}

// ---- After it -------------------------------------------------------------------------------------------------------

bp_status bp_overwrite_choose(const char *scene, const char *path, bp_replacing replacing, char name[BP_PATH_SIZE])
{
    char target[BP_PATH_SIZE];
    bool spared = replacing != BP_REPLACE_ANY && is_regular(path) && bp_path_resolve(target, path) &&
                  bp_path_descriptor(target) < 0 && (replacing == BP_REPLACE_NOTHING || is_input(scene, path));
    bool named = spared ? bp_path_name_spare(name, target) : snprintf(name, BP_PATH_SIZE, "%s", path) < BP_PATH_SIZE;
    return bp_job_agree(named ? BP_OK
                              : bp_error_set(BP_ERROR_IO, "cannot write %.60s...: %s", path, strerror(ENAMETOOLONG)));
}

void bp_overwrite_report(const char *path, char name[BP_PATH_SIZE])
{
    char target[BP_PATH_SIZE];
    if (strcmp(path, name) == 0 || !bp_job_is_first() || !bp_path_resolve(target, path))
        return;
    bp_kept_merge(target, name);
    bp_console_note(BP_OVERWRITE_BESIDE_NOTE, path, name);
}

bp_status bp_overwrite_save(const char *scene, const char *path, bp_world *world, bp_replacing replacing)
{
    char name[BP_PATH_SIZE];
    bp_status status = bp_overwrite_choose(scene, path, replacing, name);
    if (status == BP_OK)
        status = bp_job_agree(bp_overwrite_keep_earlier(world, name));
    if (status != BP_OK || (status = bp_format_save(name, world)) != BP_OK)
        return status;
    bp_overwrite_report(path, name);
    return BP_OK;
}
