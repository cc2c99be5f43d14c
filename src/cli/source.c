#include "cli/source.h"

#include "base/error.h"
#include "cli/console.h"
#include "formats/format.h"
#include "job/job.h"
#include "scene/builtin/builtin.h"
#include "scene/reheat.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Every rank opens the file for itself, so it must be the same one everywhere, and cannot be a pipe.
static bp_status check_shared(const char *path)
{
    struct stat facts = {0};
    bp_status status = BP_OK;
    if (stat(path, &facts) != 0)
        status = bp_error_set(BP_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
    else if (!S_ISREG(facts.st_mode))
        status = bp_error_set(BP_ERROR_IO, "cannot read %s: ranks can share only a regular file", path);
    if ((status = bp_job_agree(status)) != BP_OK)
        return status;
    double sizes[2] = {(double)facts.st_size, -(double)facts.st_size};
    bp_comm_maximum(bp_job_comm(), sizes, 2);
    return sizes[0] == -sizes[1] ? BP_OK : bp_error_set(BP_ERROR_IO, "%s is not the same file on every rank", path);
}

// A file is at fault for what it says, even where the same thing typed would be bad usage.
static bp_status start_from_scene(const char *path, const bp_options *typed, bp_start *start)
{
    bp_scene scene;
    bp_status status = bp_job_agree(bp_format_read_scene(path, &scene));
    if (status != BP_OK) {
        bp_scene_free(&scene);
        return status;
    }
    char notes[BP_TEXT_SIZE];
    for (size_t index = 0; index < scene.listed.count && bp_job_size() > 1 && status == BP_OK; index++)
        status = check_shared(scene.listed.list[index].path);
    if (status == BP_OK && (status = bp_format_read_listed(&scene, typed, notes)) == BP_OK &&
        (status = bp_scene_build(&scene, typed, start)) == BP_OK)
        memcpy(start->notes, notes, sizeof notes);
    bp_scene_free(&scene);
    if (status == BP_OK || status == BP_ERROR_MEMORY)
        return status;
    bool retyped = false;
    for (bp_option_id id = 0; id < BP_OPTION_COUNT; id++)
        retyped |=
            bp_options_given(typed, id) && (bp_options_table[id].topic == BP_TOPIC_START || id == BP_OPTION_SIMD);
    return bp_error_set(retyped || status == BP_ERROR_IO ? status : BP_ERROR_FORMAT, "%s: %s", path,
                        bp_error_message());
}

static bp_status start_from_balls(const char *path, const bp_options *typed, bp_start *start)
{
    static const bp_option_id refused[] = {BP_OPTION_BALLS, BP_OPTION_PACKING, BP_OPTION_RADIUS_POWER};
    for (size_t index = 0; index < sizeof refused / sizeof *refused; index++)
        if (bp_options_given(typed, refused[index]))
            return bp_error_set(BP_ERROR_ARGUMENT, "--%s cannot be used with %s, which lists its own balls",
                                bp_options_table[refused[index]].name, path);
    char notes[BP_TEXT_SIZE] = "";
    bp_status status = bp_job_agree(bp_format_read_balls(path, typed, &start->world, notes));
    if (*notes)
        (void)snprintf(start->notes, sizeof start->notes, "%.200s: %.800s", path, notes);
    if (status == BP_OK &&
        (bp_options_given(typed, BP_OPTION_SPEEDS) || bp_options_given(typed, BP_OPTION_TEMPERATURE)))
        status = bp_reheat_world(start->world, typed);
    return status;
}

static bp_status start_from_checkpoint(const char *path, const bp_options *typed, bp_start *start)
{
    for (bp_option_id id = 0; id < BP_OPTION_COUNT; id++)
        if (bp_options_given(typed, id) && bp_options_table[id].topic == BP_TOPIC_START)
            return bp_error_set(BP_ERROR_ARGUMENT, "--%s would rebuild the scene, and %s is a checkpoint",
                                bp_options_table[id].name, path);
    bp_status status = bp_job_load(&start->world, path);
    return status == BP_ERROR_LIMIT ? BP_ERROR_FORMAT : status;
}

// Copies no more than memory could load, so that an endless pipe does not fill the disk.
static bool copy_pipe(int descriptor, FILE *copy)
{
    uint64_t most = bp_job_memory();
    for (uint64_t copied = 0; copied <= most;) {
        char block[1 << 16];
        ssize_t length = read(descriptor, block, sizeof block);
        if (length <= 0)
            return length == 0 && fflush(copy) == 0;
        if (fwrite(block, (size_t)length, 1, copy) != 1)
            return false;
        copied += (uint64_t)length;
    }
    errno = EFBIG;
    return false;
}

bp_status bp_source_keep(const char *name)
{
    static const char folder[] = "/dev/fd/";
    struct stat facts;
    if (bp_job_size() > 1 || bp_builtin_find(name) || stat(name, &facts) != 0 || !S_ISFIFO(facts.st_mode))
        return BP_OK;
    bool numbered = strncmp(name, folder, strlen(folder)) == 0;
    if (!numbered && strcmp(name, "/dev/stdin") != 0)
        return bp_error_set(BP_ERROR_IO, "%s is a pipe, which can be read only once: give it as stdin", name);
    int descriptor = numbered ? (int)strtol(name + strlen(folder), NULL, 10) : STDIN_FILENO;
    FILE *copy = tmpfile();
    bp_status status = copy && copy_pipe(descriptor, copy) && dup2(fileno(copy), descriptor) >= 0
                           ? BP_OK
                           : bp_error_set(BP_ERROR_IO, "cannot keep a copy of %s: %s", name, strerror(errno));
    if (copy)
        (void)fclose(copy);
    return status;
}

void bp_source_note_if_large(const char *name)
{
    static const double LARGE_BYTES = 5e8; // a trajectory is indexed at about 400 MB a second
    struct stat facts;
    if (!bp_builtin_find(name) && stat(name, &facts) == 0 && (double)facts.st_size >= LARGE_BYTES)
        bp_console_note("reading %s, which has %.1f GB, before anything is drawn", name, (double)facts.st_size / 1e9);
}

bp_status bp_source_start(const char *name, const bp_options *typed, bp_start *start)
{
    // A built-in name wins, so that a stray file cannot change what a script means. ./gas names the file.
    if (bp_builtin_find(name) || (!strpbrk(name, "./") && bp_job_most(access(name, F_OK) == 0) == 0))
        return bp_builtin_start(name, typed, start);
    *start = (bp_start){.options = *typed};
    bp_status status = bp_job_size() > 1 ? check_shared(name) : BP_OK;
    if (status != BP_OK)
        return status;
    bp_file_kind kind = (bp_file_kind)bp_job_most(bp_format_kind(name));
    if (kind == BP_FILE_SCENE)
        return start_from_scene(name, typed, start);
    status = kind == BP_FILE_BALLS ? start_from_balls(name, typed, start) : start_from_checkpoint(name, typed, start);
    if (status == BP_OK)
        status = bp_options_apply(typed, start->world);
    return bp_job_join(&start->world, status);
}
