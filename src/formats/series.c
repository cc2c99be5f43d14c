#include "formats/series.h"

#include "base/error.h"
#include "job/job.h"

#include <errno.h>
#include <stdio_ext.h>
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

static bp_status set_aside(bp_series *series, const char *path)
{
    return bp_job_agree(bp_job_is_first() ? bp_atomic_file_set_aside(path, series->spare) : BP_OK);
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
        if (output->file && place.entries > 0 && checksum_before(output->file, place.length) == place.checksum)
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
    *series = (bp_series){.whole = place, .resumed = true, .untouched = true};
    bp_status status = bp_job_agree(bp_job_is_first() ? find_earlier(&series->output, path, place) : BP_OK);
    if (status != BP_OK)
        return status;
    if (bp_job_most(series->output.file != NULL) == 0)
        return bp_series_open(series, path);
    return bp_job_agree(bp_job_is_first() ? BP_OK : bp_atomic_file_open(&series->output, "/dev/null"));
}

static bool cut_to_whole(bp_series *series)
{
    FILE *file = series->output.file;
    __fpurge(file);
    clearerr(file);
    return ftruncate(fileno(file), (off_t)series->whole.length) == 0 && fseeko(file, 0, SEEK_END) == 0;
}

bp_status bp_series_cut(bp_series *series)
{
    if (!series->untouched)
        return BP_OK;
    series->untouched = false;
    bp_status status = set_aside(series, series->output.path);
    return status == BP_OK ? bp_job_agree(!is_on_disk(series) || cut_to_whole(series) ? BP_OK : refuse(series))
                           : status;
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
    bool synced = !is_on_disk(series) || fdatasync(fileno(series->output.file)) == 0 || errno == EINVAL;
    return bp_job_agree(synced ? BP_OK : refuse(series));
}

static bp_status keep_whole(bp_series *series, bp_status status)
{
    bp_atomic_file *output = &series->output;
    char cause[CAUSE_SIZE];
    (void)snprintf(cause, sizeof cause, "%s", bp_error_message());
    bool replacing = output->draft[0] && access(output->target, F_OK) == 0;
    bool cut = cut_to_whole(series);
    bool in_place = bp_atomic_file_finish(output, cut && !replacing ? BP_OK : status) == BP_OK || !output->draft[0];
    return bp_error_set(status, "%s; what came before is kept in %s", cause, in_place ? output->path : output->draft);
}

bp_status bp_series_finish(bp_series *series, bp_status status)
{
    if (status == BP_OK)
        status = bp_series_sync(series);
    bool salvaging = status != BP_OK && is_on_disk(series) && !series->untouched && series->whole.entries > 0;
    return bp_job_agree(salvaging ? keep_whole(series, status) : bp_atomic_file_finish(&series->output, status));
}
