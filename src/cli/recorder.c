#include "cli/recorder.h"

#include "base/error.h"
#include "cli/console.h"
#include "cli/overwrite.h"
#include "engine/checkpoint/checkpoint.h"

#include <string.h>
#include <unistd.h>

static const uint64_t NEVER = UINT64_MAX;

static uint64_t present_step(const bp_recorder *recorder)
{
    return bp_world_total(recorder->world, BP_TOTAL_STEPS);
}

static bp_series *series_of(bp_recorder *recorder, int track)
{
    return track == BP_TRACK_LOG ? &recorder->log_file : &recorder->trajectory.series;
}

// ---- Entries --------------------------------------------------------------------------------------------------------

static bool close_track(bp_recorder *recorder, int track, bp_status status)
{
    if (bp_series_finish(series_of(recorder, track), status) == BP_OK)
        return true;
    bp_console_error("%s", bp_error_message());
    return false;
}

static bp_status write_row(bp_recorder *recorder)
{
    bp_series *series = &recorder->log_file;
    bp_status status = series->whole.entries > 0 ? bp_log_write(&recorder->log, recorder->world)
                                                 : bp_log_start(&recorder->log, series->output.file, recorder->world);
    if (status != BP_OK)
        return bp_error_set(status, "%s: %s", series->output.path, bp_error_message());
    return bp_series_commit(series);
}

static bool is_behind(bp_recorder *recorder, int track)
{
    return series_of(recorder, track)->output.file && recorder->bookmark.tracks[track].step != present_step(recorder);
}

static bp_status write_entry(bp_recorder *recorder, int track)
{
    return track == BP_TRACK_LOG ? bp_job_agree(write_row(recorder))
                                 : bp_trajectory_add(&recorder->trajectory, recorder->world);
}

static void mark_entry(bp_recorder *recorder, int track)
{
    bp_bookmark *bookmark = &recorder->bookmark;
    bookmark->tracks[track].step = present_step(recorder);
    bookmark->tracks[track].place = series_of(recorder, track)->whole;
    if (track == BP_TRACK_LOG) {
        bookmark->log = recorder->log;
        bookmark->log.file = NULL;
    } else {
        bookmark->extras = recorder->trajectory.extras;
    }
}

// ---- Opening --------------------------------------------------------------------------------------------------------

// Takes the world's bookmark, if it has one that still holds.
static bool recall(bp_recorder *recorder)
{
    size_t size = 0;
    const void *bytes = bp_checkpoint_bookmark(recorder->world, &size);
    bp_bookmark saved;
    if (size != sizeof saved)
        return false;
    memcpy(&saved, bytes, size);
    if (strncmp(saved.release, bp_version(), sizeof saved.release) != 0 || saved.step != present_step(recorder) ||
        saved.every == 0)
        return false;
    memcpy(&recorder->bookmark, &saved, size);
    return true;
}

static bp_status open_track(bp_recorder *recorder, int track, const char *path, bool append)
{
    struct bp_track *marked = &recorder->bookmark.tracks[track];
    bp_series *series = series_of(recorder, track);
    bool warming_up = marked->wanted && marked->step == NEVER; // so there is nothing of this run's to keep
    bp_status status = BP_OK;
    if (*path && track == BP_TRACK_TRAJECTORY)
        status = bp_trajectory_choose(&recorder->trajectory, path);
    if (*path && status == BP_OK)
        status = append && !warming_up ? bp_series_resume(series, path, marked->place) : bp_series_open(series, path);
    if (series->resumed)
        return status;
    if (*path && status == BP_OK && marked->place.entries > 0)
        bp_console_note("%s is not there to append to, so it starts anew", path);
    *marked = (struct bp_track){.wanted = *path != '\0', .step = NEVER};
    return status;
}

static void restore_writers(bp_recorder *recorder)
{
    recorder->log = recorder->bookmark.log;
    recorder->log.file = recorder->log_file.output.file;
    recorder->trajectory.extras = recorder->bookmark.extras;
}

// Most often all that is cut off is the last run's provisional entry, which the checkpoint holds anyway. Writing that
// entry once more, and taking it back, makes the series drop such a kept file.
static bp_status cut_track(bp_recorder *recorder, int track)
{
    bp_series *series = series_of(recorder, track);
    bp_series_place place = series->whole;
    bp_status status = bp_series_cut(series, track == BP_TRACK_LOG || bp_trajectory_is_headed(&recorder->trajectory));
    if (status == BP_OK && bp_job_most(*series->cut != '\0') != 0 && is_behind(recorder, track)) {
        status = write_entry(recorder, track);
        if (status == BP_OK)
            status = bp_series_sync(series);
        if (status == BP_OK)
            status = bp_series_take_back(series, place);
        restore_writers(recorder);
    }
    if (*series->cut && access(series->cut, F_OK) == 0)
        bp_console_note("%s went on past the checkpoint; that part is kept in %s, unless this run writes it again",
                        series->output.path, series->cut);
    return status;
}

bp_status bp_recorder_open(bp_recorder *recorder, bp_options *options, bp_world *world)
{
    memset(recorder, 0, sizeof *recorder);
    recorder->world = world;
    bp_bookmark *bookmark = &recorder->bookmark;
    uint64_t step = present_step(recorder);
    if (options->append && recall(recorder)) {
        options->warmup = bookmark->origin > step ? bookmark->origin - step : 0;
        bookmark->every = bp_options_given(options, BP_OPTION_EVERY) ? options->every : bookmark->every;
    } else {
        (void)snprintf(bookmark->release, sizeof bookmark->release, "%s", bp_version());
        bookmark->origin = step + options->warmup;
        bookmark->every = options->every;
    }
    const char *paths[BP_TRACK_COUNT] = {options->log, options->trajectory};
    bp_status status = BP_OK;
    for (int track = 0; track < BP_TRACK_COUNT && status == BP_OK; track++)
        status = open_track(recorder, track, paths[track], options->append);
    restore_writers(recorder);
    for (int track = 0; track < BP_TRACK_COUNT; track++) {
        const bp_series *series = series_of(recorder, track);
        if (status == BP_OK)
            status = series->resumed ? cut_track(recorder, track)
                                     : bp_job_agree(bp_overwrite_keep_earlier(world, paths[track]));
        if (*series->spare)
            bp_console_note(BP_SERIES_DRAFT_NOTE, paths[track], series->spare);
    }
    for (int track = 0; track < BP_TRACK_COUNT && status != BP_OK; track++)
        bp_series_finish(series_of(recorder, track), status);
    return status;
}

// ---- Running --------------------------------------------------------------------------------------------------------

bool bp_recorder_follow(bp_recorder *recorder)
{
    const bp_bookmark *bookmark = &recorder->bookmark;
    uint64_t step = present_step(recorder);
    bool well = true;
    for (int track = 0; track < BP_TRACK_COUNT && step >= bookmark->origin; track++) {
        bool due = (step - bookmark->origin) % bookmark->every == 0 || bookmark->tracks[track].step == NEVER;
        if (!due || !is_behind(recorder, track))
            continue;
        bp_status status = write_entry(recorder, track);
        if (status == BP_OK)
            mark_entry(recorder, track);
        else
            well &= close_track(recorder, track, status);
    }
    return well;
}

bool bp_recorder_mark(bp_recorder *recorder)
{
    bp_bookmark *bookmark = &recorder->bookmark;
    bool well = true;
    bool wanted = false;
    for (int track = 0; track < BP_TRACK_COUNT; track++) {
        wanted |= bookmark->tracks[track].wanted != 0;
        bp_status status = series_of(recorder, track)->output.file ? bp_series_sync(series_of(recorder, track)) : BP_OK;
        well &= status == BP_OK || close_track(recorder, track, status);
    }
    bookmark->step = present_step(recorder);
    if (bp_job_agree(bp_checkpoint_set_bookmark(recorder->world, bookmark, wanted ? sizeof *bookmark : 0)) == BP_OK)
        return well;
    bp_console_error("%s", bp_error_message());
    return false;
}

bool bp_recorder_finish(bp_recorder *recorder, bool valid, bool failed)
{
    bool well = true;
    for (int track = 0; track < BP_TRACK_COUNT; track++) {
        bp_series *series = series_of(recorder, track);
        bp_status status = valid && is_behind(recorder, track) ? write_entry(recorder, track) : BP_OK;
        if (!failed || status != BP_OK)
            well &= close_track(recorder, track, status);
        else if (bp_series_abandon(series))
            bp_console_note(BP_OVERWRITE_BESIDE_NOTE, series->output.path, series->output.draft);
    }
    return well;
}
