// The log and the trajectory are treated alike wherever possible: `file` is BP_BOOKMARK_LOG or BP_BOOKMARK_TRAJECTORY.
// Journals know nothing of ranks, so each call on one that can fail is followed here by an agreement.
#include "cli/recorder.h"

#include "app/console.h"
#include "app/overwrite.h"
#include "app/save.h"
#include "base/error.h"
#include "job/job.h"

#include <unistd.h>

static uint64_t present_step(const bp_recorder *recorder)
{
    return bp_world_total(recorder->world, BP_TOTAL_STEPS);
}

static bp_journal *journal_of(bp_recorder *recorder, int file)
{
    return file == BP_BOOKMARK_LOG ? &recorder->log_file : &recorder->trajectory.journal;
}

// Prints the error of a status that is not BP_OK on any rank, and returns whether there was none.
static bool succeeded(bp_status status)
{
    if (bp_job_agree(status) == BP_OK)
        return true;
    bp_console_error("%s", bp_error_message());
    return false;
}

// ---- Entries --------------------------------------------------------------------------------------------------------

static bp_status write_row(bp_recorder *recorder)
{
    bp_journal *journal = &recorder->log_file;
    bp_status status = recorder->bookmark.files[BP_BOOKMARK_LOG].step == BP_BOOKMARK_NO_ENTRY
                           ? bp_log_start(&recorder->log, journal->output.file, recorder->world)
                           : bp_log_write(&recorder->log, recorder->world);
    if (status != BP_OK)
        return bp_error_set(status, "%s: %s", journal->output.path, bp_error_message());
    return bp_journal_commit(journal);
}

static bp_status write_entry(bp_recorder *recorder, int file)
{
    return file == BP_BOOKMARK_LOG ? bp_job_agree(write_row(recorder))
                                   : bp_save_frame(&recorder->trajectory, recorder->world);
}

// Whether a file is open, and its last entry on the schedule is not of the present step.
static bool is_behind(bp_recorder *recorder, int file)
{
    return journal_of(recorder, file)->output.file && recorder->bookmark.files[file].step != present_step(recorder);
}

static void bookmark_entry(bp_recorder *recorder, int file)
{
    bp_bookmark *bookmark = &recorder->bookmark;
    bookmark->files[file].step = present_step(recorder);
    bookmark->files[file].position = journal_of(recorder, file)->whole;
    if (file == BP_BOOKMARK_LOG)
        bookmark->log = recorder->log;
    else
        bookmark->extras = recorder->trajectory.extras;
}

// ---- Opening --------------------------------------------------------------------------------------------------------

// Opens one file, if it has a path. *resumed tells whether an earlier run's file was found to go on with.
static bp_status open_file(bp_recorder *recorder, int file, const char *path, bool append, bool *resumed)
{
    bp_bookmark_file *saved = &recorder->bookmark.files[file];
    bp_journal *journal = journal_of(recorder, file);
    bool warming_up = saved->wanted && saved->step == BP_BOOKMARK_NO_ENTRY; // so the run has written nothing to keep
    bp_status status = BP_OK;
    if (*path && file == BP_BOOKMARK_TRAJECTORY)
        status = bp_trajectory_choose(&recorder->trajectory, path);
    if (*path && status == BP_OK)
        status = bp_job_agree(!bp_job_is_first()      ? bp_journal_open(journal, "/dev/null")
                              : append && !warming_up ? bp_journal_resume(journal, path, saved->position)
                                                      : bp_journal_open(journal, path));
    *resumed = bp_job_any(journal->resumed);
    if (*resumed)
        return status;
    if (*path && status == BP_OK && saved->position.entries > 0)
        bp_console_note("%s is not there to append to, so it starts anew", path);
    *saved = (bp_bookmark_file){.wanted = *path != '\0', .step = BP_BOOKMARK_NO_ENTRY};
    return status;
}

static void restore_writers(bp_recorder *recorder)
{
    recorder->log = recorder->bookmark.log;
    recorder->log.file = recorder->log_file.output.file;
    recorder->trajectory.extras = recorder->bookmark.extras;
}

// Cuts a resumed file back to the bookmark. Usually all that is cut off is the last run's provisional entry, which is
// not worth keeping, since it shows the checkpoint's own state. A journal removes a kept file once it has written the
// same bytes again, so this writes that entry once more and then takes it back.
static bp_status cut_file(bp_recorder *recorder, int file)
{
    bp_journal *journal = journal_of(recorder, file);
    bp_journal_position position = journal->whole;
    bool headed = file == BP_BOOKMARK_LOG || bp_trajectory_is_headed(&recorder->trajectory);
    bp_status status = bp_job_agree(bp_journal_cut(journal, headed));
    if (status == BP_OK && bp_job_any(*journal->cut != '\0') && is_behind(recorder, file)) {
        if ((status = write_entry(recorder, file)) == BP_OK && (status = bp_journal_sync(journal)) == BP_OK)
            status = bp_journal_take_back(journal, position);
        status = bp_job_agree(status);
        restore_writers(recorder);
    }
    if (*journal->cut && access(journal->cut, F_OK) == 0)
        bp_console_note("%s went on past the checkpoint; that part is kept in %s, unless this run writes it again",
                        journal->output.path, journal->cut);
    return status;
}

bp_status bp_recorder_open(bp_recorder *recorder, bp_options *options, bp_world *world)
{
    *recorder = (bp_recorder){.world = world};
    bp_bookmark *bookmark = &recorder->bookmark;
    uint64_t step = present_step(recorder);
    bp_bookmark_read(world, bookmark);
    if (options->append && bookmark->every > 0 && bookmark->step == step) {
        options->warmup = bookmark->origin > step ? bookmark->origin - step : 0;
        bookmark->every = bp_options_given(options, BP_OPTION_EVERY) ? options->every : bookmark->every;
    } else {
        *bookmark = (bp_bookmark){.origin = step + options->warmup, .every = options->every};
    }
    const char *paths[BP_BOOKMARK_FILES] = {options->log, options->trajectory};
    bool resumed[BP_BOOKMARK_FILES] = {false};
    bp_status status = BP_OK;
    for (int file = 0; file < BP_BOOKMARK_FILES && status == BP_OK; file++)
        status = open_file(recorder, file, paths[file], options->append, &resumed[file]);
    restore_writers(recorder);
    for (int file = 0; file < BP_BOOKMARK_FILES; file++) {
        const bp_journal *journal = journal_of(recorder, file);
        if (status == BP_OK)
            status = resumed[file] ? cut_file(recorder, file)
                                   : BP_JOB_ON_FIRST(bp_overwrite_keep_bookmarked(world, paths[file]));
        if (*journal->spare)
            bp_console_note(BP_JOURNAL_DRAFT_NOTE, paths[file], journal->spare);
    }
    for (int file = 0; file < BP_BOOKMARK_FILES && status != BP_OK; file++)
        bp_journal_finish(journal_of(recorder, file), status);
    return status;
}

// ---- Running --------------------------------------------------------------------------------------------------------

bool bp_recorder_follow(bp_recorder *recorder)
{
    const bp_bookmark *bookmark = &recorder->bookmark;
    uint64_t step = present_step(recorder);
    bool ok = true;
    for (int file = 0; file < BP_BOOKMARK_FILES && step >= bookmark->origin; file++) {
        bool due =
            (step - bookmark->origin) % bookmark->every == 0 || bookmark->files[file].step == BP_BOOKMARK_NO_ENTRY;
        if (!due || !is_behind(recorder, file))
            continue;
        bp_status status = write_entry(recorder, file);
        if (status == BP_OK)
            bookmark_entry(recorder, file);
        else
            ok &= succeeded(bp_journal_finish(journal_of(recorder, file), status));
    }
    return ok;
}

bool bp_recorder_attach_bookmark(bp_recorder *recorder)
{
    bool ok = true;
    for (int file = 0; file < BP_BOOKMARK_FILES; file++) {
        bp_journal *journal = journal_of(recorder, file);
        bp_status status = journal->output.file ? bp_job_agree(bp_journal_sync(journal)) : BP_OK;
        if (status != BP_OK)
            ok &= succeeded(bp_journal_finish(journal, status));
    }
    recorder->bookmark.step = present_step(recorder);
    return succeeded(bp_bookmark_attach(&recorder->bookmark, recorder->world)) && ok;
}

bool bp_recorder_finish(bp_recorder *recorder, bool valid, bool failed)
{
    bool ok = true;
    for (int file = 0; file < BP_BOOKMARK_FILES; file++) {
        bp_journal *journal = journal_of(recorder, file);
        bp_status status = valid && is_behind(recorder, file) ? write_entry(recorder, file) : BP_OK;
        if (!failed || status != BP_OK)
            ok &= succeeded(bp_journal_finish(journal, status));
        else if (bp_journal_abandon(journal))
            bp_console_note(BP_OVERWRITE_BESIDE_NOTE, journal->output.path, journal->output.draft);
    }
    return ok;
}
