// Writes the files of `ballpit run`; outputs.h describes them. The log and the trajectory are journals, or files that
// grow by one entry at a time. The same code handles both, and `which` is BP_BOOKMARK_LOG or BP_BOOKMARK_TRAJECTORY.
// The bookmark records how far each has got. Journals know nothing of ranks (MPI processes), so each journal call that
// can fail is followed by bp_job_agree, which gives all ranks the same status.
#include "cli/outputs.h"

#include "app/console.h"
#include "app/save.h"
#include "base/error.h"
#include "job/job.h"

#include <sys/stat.h>
#include <unistd.h>

enum { STATE, LOG, TRAJECTORY, CHECKPOINT, FIELD, FILE_COUNT };

static void list_files(const bp_options *options, bp_output files[FILE_COUNT])
{
    files[STATE] = (bp_output){"--output", options->output, BP_OUTPUT_STATE};
    files[LOG] = (bp_output){"--log", options->log, BP_OUTPUT_JOURNAL};
    files[TRAJECTORY] = (bp_output){"--trajectory", options->trajectory, BP_OUTPUT_JOURNAL};
    files[CHECKPOINT] = (bp_output){"--checkpoint", options->checkpoint, BP_OUTPUT_CHECKPOINT};
    files[FIELD] = (bp_output){"--field", options->field, BP_OUTPUT_FIELD};
}

static uint64_t current_step(const bp_outputs *outputs)
{
    return bp_world_total(outputs->world, BP_TOTAL_STEPS);
}

// If the status is an error on any rank, prints the error and sets `failed`. All ranks must call it.
static void report_error(bp_outputs *outputs, bp_status status)
{
    if (bp_job_agree(status) != BP_OK) {
        bp_console_error("%s", bp_error_message());
        outputs->failed = true;
    }
}

// ---- Entries of the journals ----------------------------------------------------------------------------------------

static bp_journal *journal_of(bp_outputs *outputs, int which)
{
    return which == BP_BOOKMARK_LOG ? &outputs->log_file : &outputs->trajectory.journal;
}

static bp_status write_entry(bp_outputs *outputs, int which)
{
    if (which == BP_BOOKMARK_TRAJECTORY)
        return bp_save_frame(&outputs->trajectory, outputs->world);
    bp_journal *journal = &outputs->log_file;
    bp_status status = outputs->bookmark.files[which].step == BP_BOOKMARK_NO_ENTRY
                           ? bp_log_start(&outputs->log, journal->output.file, outputs->world)
                           : bp_log_write(&outputs->log, outputs->world);
    return bp_job_agree(status == BP_OK ? bp_journal_commit(journal)
                                        : bp_error_set(status, "%s: %s", journal->output.path, bp_error_message()));
}

// Returns whether a journal is open, and has no scheduled entry for the current step.
static bool lacks_entry(bp_outputs *outputs, int which)
{
    return journal_of(outputs, which)->output.file && outputs->bookmark.files[which].step != current_step(outputs);
}

void bp_outputs_update_journals(bp_outputs *outputs)
{
    bp_bookmark *bookmark = &outputs->bookmark;
    uint64_t step = current_step(outputs);
    for (int which = 0; which < BP_BOOKMARK_FILES && step >= bookmark->origin; which++) {
        bp_bookmark_file *last = &bookmark->files[which];
        bool due = (step - bookmark->origin) % bookmark->every == 0 || last->step == BP_BOOKMARK_NO_ENTRY;
        if (!due || !lacks_entry(outputs, which))
            continue;
        bp_status status = write_entry(outputs, which);
        if (status != BP_OK) {
            report_error(outputs, bp_journal_finish(journal_of(outputs, which), status));
            continue;
        }
        last->step = step;
        last->position = journal_of(outputs, which)->committed;
        if (which == BP_BOOKMARK_LOG)
            bookmark->log = outputs->log;
        else
            bookmark->extras = outputs->trajectory.extras;
    }
}

// ---- Opening --------------------------------------------------------------------------------------------------------

// Opens a journal, unless its path is empty. *resumed is set if --append found an earlier run's file.
static bp_status open_journal(bp_outputs *outputs, int which, const char *path, bool *resumed)
{
    bp_bookmark_file *saved = &outputs->bookmark.files[which];
    bp_journal *journal = journal_of(outputs, which);
    // If the earlier run wanted this file but stopped during its warm-up, it wrote no entry, so a new file is started.
    bool append = outputs->options->append && !(saved->wanted && saved->step == BP_BOOKMARK_NO_ENTRY);
    bp_status status = BP_OK;
    if (*path && which == BP_BOOKMARK_TRAJECTORY)
        status = bp_trajectory_choose_format(&outputs->trajectory, path);
    if (*path && status == BP_OK)
        status = bp_job_agree(!bp_job_is_first() ? bp_journal_open(journal, "/dev/null")
                              : append           ? bp_journal_resume(journal, path, saved->position)
                                                 : bp_journal_open(journal, path));
    *resumed = bp_job_any(journal->resumed);
    if (*resumed)
        return status;
    if (*path && status == BP_OK && saved->position.entries > 0)
        bp_console_note("%s is not there, so --append starts a new file", path);
    *saved = (bp_bookmark_file){.wanted = *path != '\0', .step = BP_BOOKMARK_NO_ENTRY};
    return status;
}

// Puts the writers of the log and of the trajectory in the state that the bookmark describes.
static void restore_writers(bp_outputs *outputs)
{
    outputs->log = outputs->bookmark.log;
    outputs->log.file = outputs->log_file.output.file;
    outputs->trajectory.extras = outputs->bookmark.extras;
}

// Truncates a resumed journal to its bookmarked position, and moves the rest to a kept file, such as log.kept-1.csv.
//
// Usually the rest is only the provisional entry that the earlier run wrote at its last step, off the schedule. That
// entry shows the checkpoint's own state, and is not worth a file. A journal deletes a kept file once the journal holds
// the same bytes. So this function writes the entry again, syncs the journal, and then removes the entry.
static bp_status truncate_journal(bp_outputs *outputs, int which)
{
    bp_journal *journal = journal_of(outputs, which);
    bp_journal_position position = journal->committed;
    bool has_header = which == BP_BOOKMARK_LOG || bp_trajectory_has_header(&outputs->trajectory);
    bp_status status = bp_job_agree(bp_journal_truncate(journal, has_header));
    if (status == BP_OK && bp_job_any(*journal->kept_tail != '\0') && lacks_entry(outputs, which)) {
        if ((status = write_entry(outputs, which)) == BP_OK && (status = bp_journal_sync(journal)) == BP_OK)
            status = bp_journal_roll_back(journal, position);
        status = bp_job_agree(status);
        restore_writers(outputs);
    }
    if (*journal->kept_tail && access(journal->kept_tail, F_OK) == 0)
        bp_console_note("%s went on past the checkpoint; that part is kept in %s, unless this run writes it again",
                        journal->output.path, journal->kept_tail);
    return status;
}

// Sets the schedule, and opens both journals. Neither is truncated until both are open, so that refusing one file
// leaves the other unchanged.
static bp_status open_journals(bp_outputs *outputs, bp_options *options)
{
    bp_bookmark *bookmark = &outputs->bookmark;
    uint64_t step = current_step(outputs);
    bp_bookmark_read(outputs->world, bookmark);
    // --append continues the bookmark's schedule, if there is one and the world has not been stepped since it was made.
    if (options->append && bookmark->every > 0 && bookmark->step == step) {
        options->warmup = bookmark->origin > step ? bookmark->origin - step : 0;
        bookmark->every = bp_options_given(options, BP_OPTION_EVERY) ? options->every : bookmark->every;
    } else {
        *bookmark = (bp_bookmark){.origin = step + options->warmup, .every = options->every};
    }
    const char *paths[BP_BOOKMARK_FILES] = {options->log, options->trajectory};
    bool resumed[BP_BOOKMARK_FILES] = {false};
    bp_status status = BP_OK;
    for (int which = 0; which < BP_BOOKMARK_FILES && status == BP_OK; which++)
        status = open_journal(outputs, which, paths[which], &resumed[which]);
    restore_writers(outputs);
    for (int which = 0; which < BP_BOOKMARK_FILES; which++) {
        const bp_journal *journal = journal_of(outputs, which);
        if (status == BP_OK)
            status = resumed[which] ? truncate_journal(outputs, which)
                                    : BP_JOB_ON_FIRST(bp_overwrite_keep_bookmarked(outputs->world, paths[which]));
        if (*journal->kept_draft)
            bp_console_note(BP_JOURNAL_DRAFT_NOTE, paths[which], journal->kept_draft);
    }
    for (int which = 0; which < BP_BOOKMARK_FILES && status != BP_OK; which++)
        bp_journal_finish(journal_of(outputs, which), status);
    return status;
}

// Refuses an option that is given without the file that it applies to, and outputs that would replace an input or each
// other.
static bp_status check_options(const bp_options *options, const char *scene, const bp_output files[FILE_COUNT])
{
    if ((options->append || bp_options_given(options, BP_OPTION_EVERY)) && !*options->log && !*options->trajectory)
        return bp_error_set(BP_ERROR_ARGUMENT, "--%s needs --log or --trajectory",
                            options->append ? "append" : "every");
    if (bp_options_given(options, BP_OPTION_CHECKPOINT_EVERY) && !*options->checkpoint)
        return bp_error_set(BP_ERROR_ARGUMENT, "--checkpoint-every needs --checkpoint");
    if (bp_options_given(options, BP_OPTION_CELLS) && !*options->field)
        return bp_error_set(BP_ERROR_ARGUMENT, "--cells needs --field");
    return bp_overwrite_check(scene, options, files, FILE_COUNT);
}

// Returns whether one of the files is stdout. The result is false if stdout is a terminal or another character device,
// where a summary after the file does no harm.
static bool includes_stdout(const bp_output files[FILE_COUNT])
{
    struct stat out, file;
    if (fstat(STDOUT_FILENO, &out) != 0 || S_ISCHR(out.st_mode))
        return false;
    for (int index = 0; index < FILE_COUNT; index++)
        if (stat(files[index].path, &file) == 0 && file.st_dev == out.st_dev && file.st_ino == out.st_ino)
            return true;
    return false;
}

bp_status bp_outputs_open(bp_outputs *outputs, bp_options *options, const char *scene, bp_world *world)
{
    *outputs = (bp_outputs){.options = options, .scene = scene, .world = world, .checkpoint_step = UINT64_MAX};
    bp_output files[FILE_COUNT];
    list_files(options, files);
    outputs->uses_stdout = bp_job_any(includes_stdout(files));
    bp_status status = BP_JOB_ON_FIRST(check_options(options, scene, files));
    for (int index = 0; index < FILE_COUNT && status == BP_OK; index++)
        if (*files[index].path && files[index].kind != BP_OUTPUT_JOURNAL)
            status = bp_save_check(&files[index], options->cells, world);
    // If another output would overwrite an earlier run's journal, that journal is renamed to keep it. This must happen
    // now, because the journal is recognised by the world's bookmark, which this run will replace.
    for (int index = 0; index < FILE_COUNT && status == BP_OK; index++)
        if (files[index].kind != BP_OUTPUT_JOURNAL)
            status = BP_JOB_ON_FIRST(bp_overwrite_keep_bookmarked(world, files[index].path));
    if (status != BP_OK)
        return status;
    bp_overwrite_note_losses(world, options->output);
    return open_journals(outputs, options);
}

// ---- Saving ---------------------------------------------------------------------------------------------------------

// Writes STATE, CHECKPOINT or FIELD, if the options name that file.
static void save(bp_outputs *outputs, int index, bp_replacing replacing)
{
    bp_output files[FILE_COUNT];
    list_files(outputs->options, files);
    if (*files[index].path)
        report_error(outputs,
                     bp_save_output(outputs->scene, &files[index], outputs->options->cells, replacing, outputs->world));
}

// Saves the checkpoint with an up-to-date bookmark. The journals are synced first, so that even after a power cut the
// bookmark never points past their ends. The bookmark is attached to the world even without --checkpoint, since -o may
// name a checkpoint file.
static void save_checkpoint(bp_outputs *outputs, bp_replacing replacing)
{
    for (int which = 0; which < BP_BOOKMARK_FILES; which++) {
        bp_journal *journal = journal_of(outputs, which);
        bp_status status = journal->output.file ? bp_job_agree(bp_journal_sync(journal)) : BP_OK;
        if (status != BP_OK)
            report_error(outputs, bp_journal_finish(journal, status));
    }
    outputs->checkpoint_step = outputs->bookmark.step = current_step(outputs);
    report_error(outputs, bp_bookmark_attach(&outputs->bookmark, outputs->world));
    save(outputs, CHECKPOINT, replacing);
}

// The checkpoint may replace the run's input even if another file has failed, since the user will resume from it.
void bp_outputs_save_checkpoint(bp_outputs *outputs)
{
    if (current_step(outputs) != outputs->checkpoint_step)
        save_checkpoint(outputs, BP_REPLACE_ANY);
}

// The final state is written last, because it may replace the run's input only if no other file has failed.
void bp_outputs_finish(bp_outputs *outputs, bp_status step_status)
{
    bool step_failed = step_status != BP_OK, world_is_valid = !step_failed || step_status == BP_ERROR_JAMMED;
    bp_replacing replacing = step_failed ? BP_REPLACE_NOTHING : BP_REPLACE_ANY;
    if (!step_failed)
        bp_outputs_save_checkpoint(outputs);
    else if (world_is_valid)
        save_checkpoint(outputs, replacing);
    if (world_is_valid)
        save(outputs, FIELD, replacing);
    for (int which = 0; which < BP_BOOKMARK_FILES; which++) {
        bp_journal *journal = journal_of(outputs, which);
        bp_status status = world_is_valid && lacks_entry(outputs, which) ? write_entry(outputs, which) : BP_OK;
        if (!step_failed || status != BP_OK)
            report_error(outputs, bp_journal_finish(journal, status));
        else if (bp_journal_abandon(journal))
            bp_console_note(BP_OVERWRITE_BESIDE_NOTE, journal->output.path, journal->output.draft);
    }
    if (world_is_valid)
        save(outputs, STATE, outputs->failed && !step_failed ? BP_REPLACE_NO_INPUT : replacing);
}
