#include "cli/outputs.h"

#include "app/console.h"
#include "app/save.h"
#include "base/error.h"
#include "formats/averages.h"
#include "job/job.h"

#include <sys/stat.h>
#include <unistd.h>

enum { STATE, LOG, TRAJECTORY, CHECKPOINT, FIELD, FILE_COUNT };

static bp_output file_of(const bp_options *options, int index)
{
    const bp_output files[FILE_COUNT] = {
        [STATE] = {"--output", options->output, BP_OUTPUT_STATE},
        [LOG] = {"--log", options->log, BP_OUTPUT_JOURNAL},
        [TRAJECTORY] = {"--trajectory", options->trajectory, BP_OUTPUT_JOURNAL},
        [CHECKPOINT] = {"--checkpoint", options->checkpoint, BP_OUTPUT_CHECKPOINT},
        [FIELD] = {"--field", options->field, BP_OUTPUT_OTHER},
    };
    return files[index];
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
    bp_output files[FILE_COUNT];
    for (int index = 0; index < FILE_COUNT; index++)
        files[index] = file_of(options, index);
    return bp_overwrite_check(scene, options, files, FILE_COUNT);
}

// A terminal is read by a person, who can tell a file from a summary.
static bool takes_stdout(const bp_options *options)
{
    struct stat out;
    if (fstat(STDOUT_FILENO, &out) != 0 || S_ISCHR(out.st_mode))
        return false;
    for (int index = 0; index < FILE_COUNT; index++) {
        struct stat file;
        if (stat(file_of(options, index).path, &file) == 0 && file.st_dev == out.st_dev && file.st_ino == out.st_ino)
            return true;
    }
    return false;
}

bp_status bp_outputs_open(bp_outputs *outputs, bp_options *options, const char *scene, bp_world *world)
{
    *outputs = (bp_outputs){.options = options, .scene = scene, .world = world, .saved_step = UINT64_MAX};
    outputs->takes_stdout = bp_job_any(takes_stdout(options));
    size_t balls = bp_world_count(world);
    bp_status status = BP_JOB_ON_FIRST(check_usage(options, scene));
    if (status == BP_OK && *options->output)
        status = bp_save_check(options->output, balls);
    if (status == BP_OK && *options->field)
        status = BP_JOB_ON_FIRST(bp_averages_check(options->field, options->cells));
    if (status == BP_OK && *options->checkpoint)
        status = bp_job_check_save(options->checkpoint, balls);
    // This run's bookmark will replace the one that knows the earlier run's files.
    for (int index = 0; index < FILE_COUNT && status == BP_OK; index++)
        if (file_of(options, index).kind != BP_OUTPUT_JOURNAL)
            status = BP_JOB_ON_FIRST(bp_overwrite_keep_bookmarked(world, file_of(options, index).path));
    if (status == BP_OK)
        bp_overwrite_note_losses(world, options->output);
    return status == BP_OK ? bp_recorder_open(&outputs->recorder, options, world) : status;
}

void bp_outputs_record(bp_outputs *outputs)
{
    outputs->failed |= !bp_recorder_follow(&outputs->recorder);
}

static void save(bp_outputs *outputs, int index, bp_replacing replacing)
{
    const char *path = file_of(outputs->options, index).path;
    char name[BP_PATH_SIZE];
    if (!*path)
        return;
    bp_status status = bp_job_agree(bp_overwrite_choose_name(outputs->scene, path, replacing, name));
    if (status == BP_OK)
        status = index == STATE   ? bp_save_world(name, outputs->world)
                 : index == FIELD ? bp_save_averages(name, outputs->options->cells, outputs->world)
                                  : bp_job_save(outputs->world, name);
    if (status != BP_OK) {
        bp_console_error("%s", bp_error_message());
        outputs->failed = true;
    } else if (bp_job_is_first()) {
        bp_overwrite_report_name(path, name);
    }
}

static void save_checkpoint(bp_outputs *outputs, bp_replacing replacing)
{
    outputs->saved_step = bp_world_total(outputs->world, BP_TOTAL_STEPS);
    // The final state may be a checkpoint too, so the world gets its bookmark in any case.
    outputs->failed |= !bp_recorder_attach_bookmark(&outputs->recorder);
    save(outputs, CHECKPOINT, replacing);
}

// A checkpoint is for going on after a failed write, so it replaces the one that the run started from even then.
void bp_outputs_checkpoint(bp_outputs *outputs)
{
    if (bp_world_total(outputs->world, BP_TOTAL_STEPS) != outputs->saved_step)
        save_checkpoint(outputs, BP_REPLACE_ANY);
}

// The final state comes last, since it may replace the input only if nothing else has failed.
void bp_outputs_finish(bp_outputs *outputs, bp_status stepped)
{
    bool failed = stepped != BP_OK, valid = !failed || stepped == BP_ERROR_JAMMED;
    bp_replacing replacing = failed ? BP_REPLACE_NOTHING : BP_REPLACE_ANY;
    if (!failed)
        bp_outputs_checkpoint(outputs);
    else if (valid)
        save_checkpoint(outputs, replacing);
    if (valid)
        save(outputs, FIELD, replacing);
    outputs->failed |= !bp_recorder_finish(&outputs->recorder, valid, failed);
    if (valid)
        save(outputs, STATE, outputs->failed && !failed ? BP_REPLACE_NO_INPUT : replacing);
}
