#include "formats/series.h"

#include "base/error.h"
#include "base/platform.h"
#include "formats/kept.h"
#include "job/job.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { CHECKED_BYTES = 4096, CAUSE_SIZE = 1024 };

static bp_status refuse(const bp_series *series)
{
    return bp_error_set(BP_ERROR_IO, "cannot write %s: %s", series->output.path, strerror(errno));
}

// Rather than a pipe or a device.
static bool is_on_disk(const bp_series *series)
{
    return series->output.file && bp_job_is_first() && (series->output.draft[0] || series->resumed);
}

// UINT64_MAX if the file is shorter.
static uint64_t checksum_before(FILE *file, uint64_t length)
{
    Bytef tail[CHECKED_BYTES];
    size_t size = length < sizeof tail ? length : sizeof tail;
    return pread(fileno(file), tail, size, (off_t)(length - size)) == (ssize_t)size ? crc32_z(0, tail, size)
                                                                                    : UINT64_MAX;
}

static bool has_reached(const bp_atomic_file *output, bp_series_place place)
{
    return output->file && place.entries > 0 && place.length > 0 &&
           checksum_before(output->file, place.length) == place.checksum;
}

static bp_status set_aside(bp_series *series, const char *path)
{
    char target[BP_PATH_SIZE];
    bp_status status = bp_job_agree(bp_job_is_first() ? bp_atomic_file_set_aside(path, series->spare) : BP_OK);
    if (status == BP_OK && *series->spare && bp_path_resolve(target, path))
        bp_kept_merge(target, series->spare);
    return status;
}

bp_status bp_series_set_aside(const char *path, bp_series_place place, char kept[BP_PATH_SIZE])
{
    bp_atomic_file old = {0};
    bp_status status = place.entries > 0 && access(path, R_OK) == 0 ? bp_atomic_file_reopen(&old, path, false) : BP_OK;
    if (status == BP_ERROR_ARGUMENT) // a pipe or a device has nothing to keep
        return BP_OK;
    if (status == BP_OK && has_reached(&old, place)) {
        if (!bp_path_name_spare(kept, old.target) || rename(old.target, kept) != 0) // as for a mounted file
            status = bp_kept_copy(old.target, fileno(old.file), 0, false, kept);
        if (status == BP_OK)
            bp_kept_merge(old.target, kept);
    }
    bp_atomic_file_finish(&old, BP_ERROR_IO);
    return status;
}

bp_status bp_series_open(bp_series *series, const char *path)
{
    *series = (bp_series){0};
    bp_status status = set_aside(series, path);
    return status == BP_OK ? bp_job_open(&series->output, path) : status;
}

// Leaves the output open on whichever reached the place. The draft is the later of the two.
static bp_status find_earlier(bp_atomic_file *output, const char *path, bp_series_place place)
{
    bool in_the_way = false;
    for (int draft = 1; draft >= 0; draft--) {
        bp_status status = bp_atomic_file_reopen(output, path, draft);
        if (status != BP_OK)
            return status;
        if (has_reached(output, place))
            return BP_OK;
        // With no place, a draft is from a run that was killed before its first checkpoint.
        in_the_way |= output->file && (place.entries > 0 || !draft) && checksum_before(output->file, 1) != UINT64_MAX;
        bp_atomic_file_finish(output, BP_ERROR_IO);
    }
    if (!in_the_way)
        return BP_OK;
    return bp_error_set(BP_ERROR_IO, "cannot append to %s: %s. Move it away, or leave out --append to replace it", path,
                        place.entries > 0 ? "it is not what had been written when the checkpoint was saved"
                                          : "the scene is not a checkpoint from the run that wrote it");
}

bp_status bp_series_resume(bp_series *series, const char *path, bp_series_place place)
{
    *series = (bp_series){.whole = place, .resumed = true, .untouched = true, .pruned = place.length};
    bp_status status = bp_job_agree(bp_job_is_first() ? find_earlier(&series->output, path, place) : BP_OK);
    if (status != BP_OK)
        return status;
    if (bp_job_most(series->output.file != NULL) == 0)
        status = bp_series_open(series, path);
    else
        status = bp_job_agree(bp_job_is_first() ? BP_OK : bp_atomic_file_open(&series->output, "/dev/null"));
    series->pruning = true;
    return status;
}

static bool cut_to_whole(bp_series *series)
{
    FILE *file = series->output.file;
    bp_platform_discard_buffer(file);
    clearerr(file);
    return ftruncate(fileno(file), (off_t)series->whole.length) == 0 && fseeko(file, 0, SEEK_END) == 0;
}

static bp_status keep_surplus(bp_series *series, bool headed)
{
    const bp_atomic_file *output = &series->output;
    if (!is_on_disk(series) || checksum_before(output->file, series->whole.length + 1) == UINT64_MAX)
        return BP_OK;
    bp_status status = bp_kept_copy(output->target, fileno(output->file), series->whole.length, headed, series->cut);
    if (status == BP_OK)
        bp_kept_merge(output->target, series->cut);
    return status;
}

bp_status bp_series_cut(bp_series *series, bool headed)
{
    if (!series->untouched)
        return BP_OK;
    bp_status status = set_aside(series, series->output.path);
    if (status != BP_OK || (status = bp_job_agree(keep_surplus(series, headed))) != BP_OK)
        return status;
    series->untouched = false;
    return bp_series_take_back(series, series->whole);
}

bp_status bp_series_take_back(bp_series *series, bp_series_place place)
{
    series->whole = place;
    series->pruned = place.length;
    return bp_job_agree(!is_on_disk(series) || cut_to_whole(series) ? BP_OK : refuse(series));
}

bp_status bp_series_commit(bp_series *series)
{
    bp_status status = bp_atomic_file_flush(&series->output);
    if (status != BP_OK)
        return status;
    series->whole.entries++;
    if (is_on_disk(series)) {
        series->output.precious = true;
        series->whole.length = (uint64_t)ftello(series->output.file);
        series->whole.checksum = checksum_before(series->output.file, series->whole.length);
    }
    return BP_OK;
}

bp_status bp_series_sync(bp_series *series)
{
    bool synced = !is_on_disk(series) || bp_platform_sync(fileno(series->output.file));
    if (synced && is_on_disk(series) && series->pruning && !series->untouched) {
        bp_kept_prune(series->output.target, fileno(series->output.file), series->pruned);
        series->pruned = series->whole.length;
    }
    return bp_job_agree(synced ? BP_OK : refuse(series));
}

static bool has_entries_to_keep(const bp_series *series)
{
    return is_on_disk(series) && !series->untouched && series->whole.entries > 0;
}

// Closes the file with its whole entries, and says whether they had to stay in the draft.
static bool keep_whole(bp_series *series)
{
    bp_atomic_file *output = &series->output;
    bool replacing = output->draft[0] && access(output->target, F_OK) == 0;
    bool cut = cut_to_whole(series);
    return bp_atomic_file_finish(output, cut && !replacing ? BP_OK : BP_ERROR_IO) != BP_OK && output->draft[0];
}

bp_status bp_series_finish(bp_series *series, bp_status status)
{
    if (status == BP_OK)
        status = bp_series_sync(series);
    if (status == BP_OK || !has_entries_to_keep(series))
        return bp_job_agree(bp_atomic_file_finish(&series->output, status));
    char cause[CAUSE_SIZE];
    (void)snprintf(cause, sizeof cause, "%s", bp_error_message());
    const char *place = keep_whole(series) ? series->output.draft : series->output.path;
    return bp_job_agree(bp_error_set(status, "%s; what came before is kept in %s", cause, place));
}

bool bp_series_abandon(bp_series *series)
{
    (void)bp_series_sync(series);
    if (has_entries_to_keep(series))
        return keep_whole(series);
    bp_atomic_file_finish(&series->output, BP_ERROR_IO);
    return false;
}
