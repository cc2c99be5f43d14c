#include "cli/overwrite.h"

#include "analysis/census.h"
#include "base/error.h"
#include "cli/console.h"
#include "cli/recorder.h"
#include "engine/checkpoint/checkpoint.h"
#include "formats/ini_save.h"
#include "formats/kept.h"
#include "scene/builtin/builtin.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

// ---- Inputs ---------------------------------------------------------------------------------------------------------

static bool names_a_file(const char *scene)
{
    return scene && *scene && !bp_builtin_find(scene);
}

static bool is_regular(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

// The file that a scene's balls go to, if the path is one to save a scene at; otherwise empty.
static void name_balls(const char *path, char balls[BP_PATH_SIZE])
{
    if (!bp_format_saves_scene(path) || bp_ini_name_balls(path, balls) != BP_OK)
        balls[0] = '\0';
}

static bool is_input(const char *name, const char *path)
{
    if (!names_a_file(name))
        return false;
    bp_scene scene;
    bool listed = bp_format_peek_scene(name, &scene) && bp_listed_names(&scene.listed, path);
    bp_scene_free(&scene);
    return listed || bp_path_same_file(name, path);
}

// `role` says what the input is to the run, and `surplus` what would be lost of it, unless that is empty.
static bp_status refuse(const bp_output *output, const char *role, const char *input, const char *surplus)
{
    return bp_error_set(BP_ERROR_ARGUMENT, "%s would replace the %s, %s%s%s: choose another name", output->option, role,
                        input, *surplus ? ", and lose " : "", surplus);
}

// A later state may take the place of a file that holds one state, in the same format, and nothing more. `parsed` is
// what the file says, if it is a scene file.
static bp_status check_scene(const char *scene, const bp_scene *parsed, const bp_options *typed,
                             const bp_output *output)
{
    if (!bp_path_same_file(scene, output->path))
        return BP_OK;
    if (output->kind == BP_OUTPUT_OTHER || output->kind == BP_OUTPUT_SERIES || !is_regular(scene))
        return refuse(output, "scene", scene, "");
    bp_file_kind kind = output->kind == BP_OUTPUT_CHECKPOINT || bp_format_saves_checkpoint(output->path)
                            ? BP_FILE_CHECKPOINT
                        : bp_format_saves_scene(output->path) ? BP_FILE_SCENE
                                                              : BP_FILE_BALLS;
    if (kind != bp_format_kind(scene))
        return refuse(output, "scene", scene, kind == BP_FILE_BALLS ? "its settings and its walls" : "");
    char surplus[BP_SURPLUS_SIZE] = "";
    if (kind == BP_FILE_BALLS)
        bp_format_find_surplus(scene, typed, output->path, surplus);
    const char *lost = kind != BP_FILE_SCENE ? surplus : parsed ? bp_ini_find_surplus(parsed) : "all that it says";
    return lost && *lost ? refuse(output, "scene", scene, lost) : BP_OK;
}

// A group's file may change only together with its scene file, or the scene would start elsewhere from then on.
static bp_status check_listed(const char *scene, const bp_scene *parsed, const bp_output *output, const char *balls)
{
    if (bp_listed_names(&parsed->listed, output->path))
        return refuse(output, "balls of the scene", output->path, "");
    bool replaced = bp_path_same_file(scene, output->path);
    if (!bp_listed_names(&parsed->listed, balls))
        return replaced ? refuse(output, "scene", scene, "where it takes its balls from") : BP_OK;
    if (!replaced)
        return refuse(output, "balls of the scene", balls, "");
    char surplus[BP_SURPLUS_SIZE];
    bp_format_find_surplus(balls, &parsed->listed.list->reading, balls, surplus);
    return *surplus ? refuse(output, "balls of the scene", balls, surplus) : BP_OK;
}

static bp_status check_inputs(const char *scene, const bp_options *typed, const bp_output *output, const char *balls)
{
    bp_scene parsed;
    bool is_scene_file = bp_format_peek_scene(scene, &parsed);
    bp_status status = check_scene(scene, is_scene_file ? &parsed : NULL, typed, output);
    if (status == BP_OK)
        status = is_scene_file ? check_listed(scene, &parsed, output, balls)
                               : check_scene(scene, NULL, typed, &(bp_output){output->option, balls, output->kind});
    bp_scene_free(&parsed);
    return status;
}

// ---- Before the work ------------------------------------------------------------------------------------------------

static bp_status check_output(const char *scene, const bp_options *typed, const bp_output *outputs, size_t count,
                              const bp_output *output)
{
    char balls[BP_PATH_SIZE] = "";
    if (output->kind == BP_OUTPUT_STATE)
        name_balls(output->path, balls);
    bp_status status = names_a_file(scene) && *output->path ? check_inputs(scene, typed, output, balls) : BP_OK;
    for (const bp_output *other = outputs; other < outputs + count && status == BP_OK; other++)
        if ((other > output && bp_path_same_file(output->path, other->path)) || bp_path_same_file(balls, other->path))
            return bp_error_set(BP_ERROR_ARGUMENT, "%s and %s cannot both write %s", output->option, other->option,
                                other->path);
    return status;
}

// Opening an output removes a draft that a killed run left. That is right for half a picture or half a checkpoint, but
// not for what may be frames, or is the input.
static bp_status keep_draft(const char *scene, const bp_output *output)
{
    char target[BP_PATH_SIZE], draft[BP_PATH_SIZE], kept[BP_PATH_SIZE];
    bool read = bp_path_resolve(target, output->path) && bp_path_name_draft(draft, target, 0) && is_regular(draft) &&
                is_input(scene, draft);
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
    for (size_t index = 0; index < count && status == BP_OK; index++)
        status = check_output(scene, typed, outputs, count, &outputs[index]);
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
    const void *bytes = bp_checkpoint_bookmark(world, &size);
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
    if (*path && !bp_format_saves_checkpoint(path) && !bp_format_saves_scene(path) &&
        bp_census_has_special_walls(world))
        bp_console_note("%s will hold the balls and the box, but not the scene's walls. A checkpoint, FILE.ballpit, "
                        "keeps those too, and so does a scene file, FILE.ini",
                        path);
}

// ---- After it -------------------------------------------------------------------------------------------------------

bool bp_overwrite_replaces_input(const char *scene, const char *path)
{
    char balls[BP_PATH_SIZE];
    name_balls(path, balls);
    return is_input(scene, path) || is_input(scene, balls);
}

bp_status bp_overwrite_choose(const char *scene, const char *path, bp_replacing replacing, char name[BP_PATH_SIZE])
{
    char target[BP_PATH_SIZE];
    bool spared = replacing != BP_REPLACE_ANY && is_regular(path) && bp_path_resolve(target, path) &&
                  bp_path_descriptor(target) < 0 &&
                  (replacing == BP_REPLACE_NOTHING || bp_overwrite_replaces_input(scene, path));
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
