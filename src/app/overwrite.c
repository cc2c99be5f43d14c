// Keeps outputs from destroying a run's inputs, by the rules in overwrite.h. An input's surplus is whatever would be
// lost if a state of the world were saved over it, such as further frames or comments. Saving a scene file writes two
// files, since the balls go to a CSV file beside it, so both are checked.
#include "app/overwrite.h"

#include "analysis/census.h"
#include "app/bookmark.h"
#include "app/console.h"
#include "base/error.h"
#include "formats/format.h"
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
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

// Gives the name of the file that the balls would go to if a scene file were saved at the path. For any other format it
// gives an empty name.
static void name_balls_file(const char *path, char balls_path[BP_PATH_SIZE])
{
    if (!bp_format_is_scene_name(path) || bp_ini_balls_path(path, balls_path) != BP_OK)
        balls_path[0] = '\0';
}

// Whether the path leads to one of the inputs of the scene called `name`.
static bool is_input(const char *name, const char *path)
{
    if (!names_a_file(name))
        return false;
    bp_scene scene;
    bool listed = bp_ini_try_read(name, &scene) && bp_file_groups_use_path(&scene.file_groups, path);
    bp_scene_free(&scene);
    return listed || bp_path_same_file(name, path);
}

// `role` says what the input is to the run. `surplus` names what would be lost of it, or is empty.
static bp_status refuse(const bp_output *output, const char *role, const char *input, const char *surplus)
{
    return bp_error_set(BP_ERROR_ARGUMENT, "%s would replace the %s, %s%s%s: choose another name", output->option, role,
                        input, *surplus ? ", and lose " : "", surplus);
}

// Checks an output against the file that `scene` names. A later state may replace that file if it has the same format
// and no surplus. `parsed` is the file's contents if it is a scene file, and otherwise NULL.
static bp_status check_scene(const char *scene, const bp_scene *parsed, const bp_options *overrides,
                             const bp_output *output)
{
    if (!bp_path_same_file(scene, output->path))
        return BP_OK;
    if ((output->kind != BP_OUTPUT_STATE && output->kind != BP_OUTPUT_CHECKPOINT) || !is_regular(scene))
        return refuse(output, "scene", scene, "");
    bp_file_kind kind = output->kind == BP_OUTPUT_CHECKPOINT || bp_format_is_checkpoint_name(output->path)
                            ? BP_FILE_CHECKPOINT
                        : bp_format_is_scene_name(output->path) ? BP_FILE_SCENE
                                                                : BP_FILE_BALLS;
    if (kind != bp_format_kind(scene))
        return refuse(output, "scene", scene, kind == BP_FILE_BALLS ? "its settings and its walls" : "");
    char surplus[BP_SURPLUS_SIZE] = "";
    if (kind == BP_FILE_BALLS)
        bp_format_find_surplus(scene, overrides, output->path, surplus);
    const char *lost = kind != BP_FILE_SCENE ? surplus : parsed ? bp_ini_find_surplus(parsed) : "all that it says";
    return lost && *lost ? refuse(output, "scene", scene, lost) : BP_OK;
}

// Checks an output against the files from which a scene file's groups of balls are read. Such a file may be replaced
// only if the scene file is replaced too. Otherwise the scene would silently start from other balls from then on.
static bp_status check_group_files(const char *scene, const bp_scene *parsed, const bp_output *output,
                                   const char *balls_path)
{
    if (bp_file_groups_use_path(&parsed->file_groups, output->path))
        return refuse(output, "balls of the scene", output->path, "");
    bool replaced = bp_path_same_file(scene, output->path);
    if (!bp_file_groups_use_path(&parsed->file_groups, balls_path))
        return replaced ? refuse(output, "scene", scene, "where it takes its balls from") : BP_OK;
    if (!replaced)
        return refuse(output, "balls of the scene", balls_path, "");
    char surplus[BP_SURPLUS_SIZE];
    bp_format_find_surplus(balls_path, &parsed->file_groups.items->read_options, balls_path, surplus);
    return *surplus ? refuse(output, "balls of the scene", balls_path, surplus) : BP_OK;
}

// Checks an output, and the file `balls_path` that is written with it if it is a scene file, against all of the scene's
// inputs.
static bp_status check_inputs(const char *scene, const bp_options *overrides, const bp_output *output,
                              const char *balls_path)
{
    bp_scene parsed;
    bool is_scene_file = bp_ini_try_read(scene, &parsed);
    bp_status status = check_scene(scene, is_scene_file ? &parsed : NULL, overrides, output);
    if (status == BP_OK)
        status = is_scene_file
                     ? check_group_files(scene, &parsed, output, balls_path)
                     : check_scene(scene, NULL, overrides, &(bp_output){output->option, balls_path, output->kind});
    bp_scene_free(&parsed);
    return status;
}

// ---- Before the work ------------------------------------------------------------------------------------------------

// Checks one of the outputs against the inputs and against the other outputs.
static bp_status check_output(const char *scene, const bp_options *overrides, const bp_output *outputs, size_t count,
                              const bp_output *output)
{
    char balls_path[BP_PATH_SIZE] = "";
    if (output->kind == BP_OUTPUT_STATE)
        name_balls_file(output->path, balls_path);
    bp_status status =
        names_a_file(scene) && *output->path ? check_inputs(scene, overrides, output, balls_path) : BP_OK;
    for (const bp_output *other = outputs; other < outputs + count && status == BP_OK; other++)
        if ((other > output && bp_path_same_file(output->path, other->path)) ||
            bp_path_same_file(balls_path, other->path))
            return bp_error_set(BP_ERROR_ARGUMENT, "%s and %s cannot both write %s", output->option, other->option,
                                other->path);
    return status;
}

// Sets aside, by renaming it, an output's draft (temporary file) that may hold frames or that is this run's input.
// Opening an output removes any draft that a killed run left. That is right only for worthless ones, such as half a
// picture or half a checkpoint.
static bp_status keep_draft(const char *scene, const bp_output *output)
{
    char target[BP_PATH_SIZE], draft[BP_PATH_SIZE], kept[BP_PATH_SIZE];
    bool draft_is_input = bp_path_resolve(target, output->path) && bp_path_name_draft(draft, target, 0) &&
                          is_regular(draft) && is_input(scene, draft);
    if (output->kind == BP_OUTPUT_JOURNAL || !(draft_is_input || bp_format_is_trajectory_name(output->path)))
        return BP_OK;
    bp_status status = bp_atomic_file_keep_drafts(output->path, kept);
    if (status == BP_OK && *kept)
        bp_console_note(BP_JOURNAL_DRAFT_NOTE, output->path, kept);
    return status;
}

bp_status bp_overwrite_check(const char *scene, const bp_options *overrides, const bp_output *outputs, size_t count)
{
    bp_status status = BP_OK;
    for (size_t index = 0; index < count && status == BP_OK; index++)
        status = check_output(scene, overrides, outputs, count, &outputs[index]);
    for (size_t index = 0; index < count && status == BP_OK; index++)
        status = keep_draft(scene, &outputs[index]);
    return status;
}

bp_status bp_overwrite_check_input(const char *input, const bp_output *output)
{
    return bp_path_same_file(input, output->path) ? refuse(output, "input", input, "") : BP_OK;
}

bp_status bp_overwrite_keep_bookmarked(const bp_world *world, const char *path)
{
    // A file is recognised by a checksum, so this is safe even with a bookmark from which no run can continue.
    bp_bookmark bookmark;
    bp_bookmark_read(world, &bookmark);
    char kept[BP_PATH_SIZE] = "";
    bp_status status = BP_OK;
    for (int file = 0; file < BP_BOOKMARK_FILES && status == BP_OK && !*kept; file++)
        status = bp_journal_keep_existing(path, bookmark.files[file].position, kept);
    if (status == BP_OK && *kept)
        bp_console_note("%s was written by the run that the checkpoint is from, and is now %s; 'ballpit run --append' "
                        "goes on with such a file",
                        path, kept);
    return status;
}

void bp_overwrite_note_losses(const bp_world *world, const char *path)
{
    if (*path && !bp_format_is_checkpoint_name(path) && !bp_format_is_scene_name(path) &&
        bp_census_has_custom_walls(world))
        bp_console_note("%s will hold the balls and the box, but not the scene's walls. A checkpoint, FILE.ballpit, "
                        "keeps those too, and so does a scene file, FILE.ini",
                        path);
}

// ---- After the work -------------------------------------------------------------------------------------------------

bool bp_overwrite_replaces_input(const char *scene, const char *path)
{
    char balls_path[BP_PATH_SIZE];
    name_balls_file(path, balls_path);
    return is_input(scene, path) || is_input(scene, balls_path);
}

bp_status bp_overwrite_choose_name(const char *scene, const char *path, bp_replacing replacing, char name[BP_PATH_SIZE])
{
    char target[BP_PATH_SIZE];
    // A name such as /dev/fd/1 is always written to, even if a regular file is behind it.
    bool must_stay = replacing != BP_REPLACE_ANY && is_regular(path) && bp_path_resolve(target, path) &&
                     bp_path_descriptor(target) < 0 &&
                     (replacing == BP_REPLACE_NOTHING || bp_overwrite_replaces_input(scene, path));
    bool named =
        must_stay ? bp_path_name_unused_kept(name, target) : snprintf(name, BP_PATH_SIZE, "%s", path) < BP_PATH_SIZE;
    return named ? BP_OK : bp_error_set(BP_ERROR_IO, "cannot write %.60s...: %s", path, strerror(ENAMETOOLONG));
}

void bp_overwrite_report_name(const char *path, char name[BP_PATH_SIZE])
{
    char target[BP_PATH_SIZE];
    if (strcmp(path, name) == 0 || !bp_path_resolve(target, path))
        return;
    bp_journal_merge_kept(target, name);
    bp_console_note(BP_OVERWRITE_BESIDE_NOTE, path, name);
}
