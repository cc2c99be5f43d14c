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
    if ((options->append || bp_options_given(options, BP_OPTION_EVERY)) && !*options->log && !*options->trajectory)
        return bp_error_set(BP_ERROR_ARGUMENT, "--%s needs --log or --trajectory",
                            options->append ? "append" : "every");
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

bp_status bp_outputs_open(bp_outputs *outputs, bp_options *options, const char *scene, bp_world *world)
{
    *outputs = (bp_outputs){.options = options, .world = world, .saved_step = UINT64_MAX};
    outputs->takes_stdout = bp_job_most(takes_stdout(options)) != 0;
    size_t balls = bp_world_count(world);
    bp_status status = bp_job_agree(check_usage(options, scene));
    // The name may have been a trajectory's in an earlier run.
    if (status == BP_OK && *options->output && !bp_format_saves_checkpoint(options->output))
        status = bp_recorder_spare_draft(options->output);
    if (status == BP_OK && *options->output)
        status = bp_format_check(options->output, balls);
    if (status == BP_OK && *options->field)
        status = bp_field_check(options->field, options->cells);
    if (status == BP_OK && *options->checkpoint)
        status = bp_job_check_save(options->checkpoint, balls * BP_CHECKPOINT_RECORD_SIZE);
    return status == BP_OK ? bp_recorder_open(&outputs->recorder, options, world) : status;
}

static void report(bp_outputs *outputs, bp_status status)
{
    if (bp_job_agree(status) == BP_OK)
        return;
    bp_console_error("%s", bp_error_message());
    outputs->failed = true;
}

void bp_outputs_record(bp_outputs *outputs)
{
    outputs->failed |= !bp_recorder_follow(&outputs->recorder);
}

void bp_outputs_checkpoint(bp_outputs *outputs)
{
    uint64_t step = bp_world_total(outputs->world, BP_TOTAL_STEPS);
    if (step == outputs->saved_step)
        return;
    outputs->saved_step = step;
    // The final state may be a checkpoint too, so the world gets its bookmark in any case.
    outputs->failed |= !bp_recorder_mark(&outputs->recorder);
    if (*outputs->options->checkpoint)
        report(outputs, bp_job_save(outputs->world, outputs->options->checkpoint));
}

void bp_outputs_finish(bp_outputs *outputs, bool whole)
{
    const bp_options *options = outputs->options;
    if (whole) {
        bp_outputs_checkpoint(outputs);
        if (*options->output)
            report(outputs, bp_format_save(options->output, outputs->world));
        if (*options->field)
            report(outputs, bp_field_save(options->field, options->cells, outputs->world));
    }
    outputs->failed |= !bp_recorder_finish(&outputs->recorder, whole);
}
