// Makes a world from a built-in scene or a file. Each rank (MPI process) makes a world with its own part of the balls
// (base/part.h), and bp_job_join then makes one world of them. In a single process the part is the whole, and joining
// does nothing.
#include "app/source.h"

#include "app/console.h"
#include "base/error.h"
#include "formats/format.h"
#include "formats/spool.h"
#include "job/job.h"
#include "scene/builtin/builtin.h"
#include "scene/thermalise.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Returns the first option that the user gave and that describes the balls or the box, or NULL.
static const bp_option *find_ball_or_box_option(const bp_options *overrides)
{
    for (bp_option_id id = 0; id < BP_OPTION_COUNT; id++)
        if (bp_options_given(overrides, id) && bp_options_table[id].topic == BP_TOPIC_START)
            return &bp_options_table[id];
    return NULL;
}

// Reads the balls of those groups of a scene file that name a file of balls. `notes` collects what had to be assumed.
static bp_status read_file_groups(bp_scene *scene, const bp_options *overrides, char notes[BP_TEXT_SIZE])
{
    bp_status status = BP_OK;
    for (size_t index = 0; index < scene->file_groups.count && status == BP_OK; index++)
        status = bp_job_check_input(scene->file_groups.items[index].path);
    for (size_t index = 0; index < scene->file_groups.count && status == BP_OK; index++) {
        const bp_file_group *group = &scene->file_groups.items[index];
        status = bp_job_agree_on_part(bp_ini_read_file_group(scene, index, overrides, notes));
        if (status != BP_OK)
            return bp_error_set(status == BP_ERROR_ARGUMENT ? BP_ERROR_FORMAT : status,
                                "line %" PRIu64 ": group '%s': %s", group->source_line, group->keys.name,
                                bp_error_message());
    }
    return status;
}

static bp_status start_from_scene_file(const char *path, const bp_options *overrides, const bp_part *part,
                                       bp_start *start)
{
    bp_scene scene;
    bp_status status = bp_job_agree(bp_ini_read(path, &scene));
    if (status != BP_OK) {
        bp_scene_free(&scene);
        return status;
    }
    scene.part = *part;
    char notes[BP_TEXT_SIZE] = "";
    if ((status = read_file_groups(&scene, overrides, notes)) == BP_OK &&
        (status = bp_job_join(&start->world, bp_scene_build(&scene, overrides, start))) == BP_OK)
        memcpy(start->notes, notes, sizeof notes);
    bp_scene_free(&scene);
    if (status == BP_OK || status == BP_ERROR_MEMORY)
        return status;
    // If the scene cannot be built, the file is blamed (FORMAT). But if the user's options may be the cause, or the
    // error is IO, the status is left as it is.
    bool overridden = find_ball_or_box_option(overrides) || bp_options_given(overrides, BP_OPTION_SIMD);
    return bp_error_set(overridden || status == BP_ERROR_IO ? status : BP_ERROR_FORMAT, "%s: %s", path,
                        bp_error_message());
}

static bp_status read_balls(const char *path, const bp_options *overrides, const bp_part *part, bp_start *start)
{
    static const bp_option_id refused[] = {BP_OPTION_BALLS, BP_OPTION_PACKING, BP_OPTION_RADIUS_POWER};
    for (size_t index = 0; index < sizeof refused / sizeof *refused; index++)
        if (bp_options_given(overrides, refused[index]))
            return bp_error_set(BP_ERROR_ARGUMENT, "--%s cannot be used with %s, which lists its own balls",
                                bp_options_table[refused[index]].name, path);
    char notes[BP_TEXT_SIZE] = "";
    bp_status status = bp_job_agree_on_part(bp_format_read_balls(path, overrides, part, &start->world, notes));
    if (*notes)
        (void)snprintf(start->notes, sizeof start->notes, "%.200s: %.800s", path, notes);
    if (status == BP_OK &&
        (bp_options_given(overrides, BP_OPTION_SPEEDS) || bp_options_given(overrides, BP_OPTION_TEMPERATURE)))
        status = bp_thermalise_world(start->world, overrides, part);
    return status;
}

static bp_status read_checkpoint(const char *path, const bp_options *overrides, bp_start *start)
{
    const bp_option *option = find_ball_or_box_option(overrides);
    if (option)
        return bp_error_set(BP_ERROR_ARGUMENT, "--%s would rebuild the scene, and %s is a checkpoint", option->name,
                            path);
    bp_status status = bp_job_load(&start->world, path);
    return status == BP_ERROR_LIMIT ? BP_ERROR_FORMAT : status; // too many balls are the file's fault, not bad usage
}

bp_status bp_source_start(const char *name, const bp_options *overrides, bp_start *start)
{
    bp_part part = bp_job_part();
    // A built-in scene comes before a file of the same name, so that a file cannot change what a script means; ./gas
    // names the file. A name that has no dot or slash, and is not a file, is also treated as a built-in scene, so that
    // the error suggests the nearest name.
    if (bp_builtin_find(name) || (!strpbrk(name, "./") && !bp_job_any(access(name, F_OK) == 0)))
        return bp_job_join(&start->world, bp_builtin_start_part(name, overrides, &part, start));
    *start = (bp_start){.options = *overrides};
    bp_status status = bp_job_check_input(name);
    if (status != BP_OK)
        return status;
    // The kind depends on the file's first bytes, which some ranks may fail to read. All ranks must take the same
    // branch, so they use the highest kind that any of them found.
    bp_file_kind kind = (bp_file_kind)bp_comm_maximum_of(bp_job_comm(), bp_format_kind(name));
    if (kind == BP_FILE_SCENE)
        return start_from_scene_file(name, overrides, &part, start);
    status =
        kind == BP_FILE_BALLS ? read_balls(name, overrides, &part, start) : read_checkpoint(name, overrides, start);
    if (status == BP_OK)
        status = bp_options_apply(overrides, start->world);
    return bp_job_join(&start->world, status);
}

bp_status bp_source_spool_pipe(const char *name)
{
    static const char folder[] = "/dev/fd/";
    struct stat info;
    if (bp_job_size() > 1 || bp_builtin_find(name) || stat(name, &info) != 0 || !S_ISFIFO(info.st_mode))
        return BP_OK;
    bool numbered = strncmp(name, folder, strlen(folder)) == 0;
    if (!numbered && strcmp(name, "/dev/stdin") != 0)
        return bp_error_set(BP_ERROR_IO, "%s is a pipe, which can be read only once: give it as stdin", name);
    int descriptor = numbered ? (int)strtol(name + strlen(folder), NULL, 10) : STDIN_FILENO;
    return bp_spool_replace_pipe(descriptor, name);
}

void bp_source_note_if_large(const char *name)
{
    static const double LARGE_BYTES = 5e8; // a trajectory is indexed at about 400 MB a second
    struct stat info;
    if (!bp_builtin_find(name) && stat(name, &info) == 0 && (double)info.st_size >= LARGE_BYTES)
        bp_console_note("reading %s, which has %.1f GB, before anything is drawn", name, (double)info.st_size / 1e9);
}
