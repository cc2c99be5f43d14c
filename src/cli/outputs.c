#include "cli/outputs.h"

#include "base/error.h"
#include "cli/console.h"
#include "engine/checkpoint/checkpoint.h"
#include "formats/field.h"
#include "scene/builtin/builtin.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const bp_option_id files[] = {BP_OPTION_OUTPUT, BP_OPTION_LOG, BP_OPTION_TRAJECTORY, BP_OPTION_CHECKPOINT,
                                     BP_OPTION_FIELD};

enum { FILE_COUNT = sizeof files / sizeof *files };

// Splits off the last name, and finds the folder that holds it. NULL if there is no such folder.
static const char *find_folder(const char *path, struct stat *folder)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    char prefix[BP_TEXT_SIZE + 1];
    (void)snprintf(prefix, sizeof prefix, "%.*s.", (int)(name - path), path);
    return stat(prefix, folder) == 0 ? name : NULL;
}

static bool same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    if (stat(a, &first) == 0 && stat(b, &second) == 0)
        return (S_ISREG(first.st_mode) || S_ISFIFO(first.st_mode)) && first.st_dev == second.st_dev &&
               first.st_ino == second.st_ino;
    a = find_folder(a, &first);
    b = find_folder(b, &second);
    return a && b && strcmp(a, b) == 0 && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bp_status check_usage(const bp_options *options, const char *scene)
{
    if (bp_options_given(options, BP_OPTION_EVERY) && !*options->log && !*options->trajectory)
        return bp_error_set(BP_ERROR_ARGUMENT, "--every needs --log or --trajectory");
    if (bp_options_given(options, BP_OPTION_CHECKPOINT_EVERY) && !*options->checkpoint)
        return bp_error_set(BP_ERROR_ARGUMENT, "--checkpoint-every needs --checkpoint");
    if (bp_options_given(options, BP_OPTION_CELLS) && !*options->field)
        return bp_error_set(BP_ERROR_ARGUMENT, "--cells needs --field");
    // The final state may replace the start, and a checkpoint the one that it goes on from.
    const char *replacer = same_file(options->log, scene)          ? "log"
                           : same_file(options->trajectory, scene) ? "trajectory"
                           : same_file(options->field, scene)      ? "field"
                                                                   : NULL;
    if (same_file(options->checkpoint, scene) && bp_format_kind(scene) != BP_FILE_CHECKPOINT)
        replacer = "checkpoint";
    if (replacer && !bp_builtin_find(scene))
        return bp_error_set(BP_ERROR_ARGUMENT, "--%s would replace the scene, %s", replacer, scene);
    for (size_t later = 1; later < FILE_COUNT; later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            const bp_option *first = &bp_options_table[files[earlier]];
            const bp_option *second = &bp_options_table[files[later]];
            const char *path = (const char *)options + first->offset;
            if (*path && same_file(path, (const char *)options + second->offset))
                return bp_error_set(BP_ERROR_ARGUMENT, "--%s and --%s cannot both write %s", first->name, second->name,
                                    path);
        }
    }
    return BP_OK;
}

// A terminal is read by a person, who can tell a file from a summary.
static bool takes_stdout(const bp_options *options)
{
    struct stat out;
    if (fstat(STDOUT_FILENO, &out) != 0 || S_ISCHR(out.st_mode))
        return false;
    for (size_t index = 0; index < FILE_COUNT; index++) {
        struct stat file;
        const char *path = (const char *)options + bp_options_table[files[index]].offset;
        if (stat(path, &file) == 0 && file.st_dev == out.st_dev && file.st_ino == out.st_ino)
            return true;
    }
    return false;
}

bp_status bp_outputs_open(bp_outputs *outputs, const bp_options *options, const char *scene, bp_world *world)
{
    *outputs = (bp_outputs){.options = options, .world = world, .saved_step = UINT64_MAX};
    outputs->takes_stdout = bp_job_most(takes_stdout(options)) != 0;
    size_t balls = bp_world_count(world);
    bp_status status = bp_job_agree(check_usage(options, scene));
    if (status == BP_OK && *options->output)
        status = bp_format_check(options->output, balls);
    if (status == BP_OK && *options->field)
        status = bp_field_check(options->field, options->cells);
    if (status == BP_OK && *options->checkpoint)
        status = bp_job_check_save(options->checkpoint, balls * BP_CHECKPOINT_RECORD_SIZE);
    if (status == BP_OK && *options->trajectory)
        status = bp_trajectory_open(&outputs->trajectory, options->trajectory);
    if (status == BP_OK && *options->log)
        status = bp_job_open(&outputs->log_file, options->log);
    return status == BP_OK ? BP_OK : bp_trajectory_finish(&outputs->trajectory, status);
}

static void report(bp_outputs *outputs, bp_status status)
{
    if (bp_job_agree(status) == BP_OK)
        return;
    bp_console_error("%s", bp_error_message());
    outputs->failed = true;
}

static bp_status write_row(bp_outputs *outputs)
{
    bp_status status = outputs->recording ? bp_log_write(&outputs->log, outputs->world)
                                          : bp_log_start(&outputs->log, outputs->log_file.file, outputs->world);
    if (status != BP_OK)
        return bp_error_set(status, "%s: %s", outputs->options->log, bp_error_message());
    return bp_atomic_file_flush(&outputs->log_file);
}

void bp_outputs_record(bp_outputs *outputs)
{
    uint64_t step = bp_world_total(outputs->world, BP_TOTAL_STEPS);
    if (outputs->recording && step == outputs->recorded_step)
        return;
    bp_status status = outputs->log_file.file ? bp_job_agree(write_row(outputs)) : BP_OK;
    if (status != BP_OK)
        report(outputs, bp_atomic_file_finish(&outputs->log_file, status));
    status = outputs->trajectory.output.file ? bp_trajectory_add(&outputs->trajectory, outputs->world) : BP_OK;
    if (status != BP_OK)
        report(outputs, bp_trajectory_finish(&outputs->trajectory, status));
    outputs->recording = true;
    outputs->recorded_step = step;
}

void bp_outputs_checkpoint(bp_outputs *outputs)
{
    uint64_t step = bp_world_total(outputs->world, BP_TOTAL_STEPS);
    if (*outputs->options->checkpoint && step != outputs->saved_step)
        report(outputs, bp_job_save(outputs->world, outputs->options->checkpoint));
    outputs->saved_step = step;
}

void bp_outputs_finish(bp_outputs *outputs, bool whole)
{
    if (whole) {
        bp_outputs_checkpoint(outputs);
        if (*outputs->options->output)
            report(outputs, bp_format_save(outputs->options->output, outputs->world));
        if (*outputs->options->field)
            report(outputs, bp_field_save(outputs->options->field, outputs->options->cells, outputs->world));
        bp_outputs_record(outputs);
    }
    // A run that failed before its first record must not replace old files with empty ones.
    if (!outputs->recording) {
        bp_atomic_file_finish(&outputs->log_file, BP_ERROR_IO);
        bp_trajectory_finish(&outputs->trajectory, BP_ERROR_IO);
        return;
    }
    report(outputs, bp_atomic_file_finish(&outputs->log_file, BP_OK));
    report(outputs, bp_trajectory_finish(&outputs->trajectory, BP_OK));
}
