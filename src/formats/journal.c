#include "formats/journal.h"

#include "base/error.h"
#include "base/platform.h"
#include "formats/kept.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { CHECKED_BYTES = 4096, CAUSE_SIZE = 1024 };

static bp_status refuse(const bp_journal *journal)
{
    return bp_error_set(BP_ERROR_IO, "cannot write %s: %s", journal->output.path, strerror(errno));
}

// Rather than a pipe or a device.
static bool is_on_disk(const bp_journal *journal)
{
    return journal->output.file && (journal->output.draft[0] || journal->resumed);
}

// UINT64_MAX if the file is shorter.
static uint64_t checksum_before(FILE *file, uint64_t length)
{
    Bytef tail[CHECKED_BYTES];
    size_t size = length < sizeof tail ? length : sizeof tail;
    return pread(fileno(file), tail, size, (off_t)(length - size)) == (ssize_t)size ? crc32_z(0, tail, size)
                                                                                    : UINT64_MAX;
}

static bool has_reached(const bp_atomic_file *output, bp_journal_position position)
{
    return output->file && position.entries > 0 && position.length > 0 &&
           checksum_before(output->file, position.length) == position.checksum;
}

static bp_status set_aside(bp_journal *journal, const char *path)
{
    char target[BP_PATH_SIZE];
    bp_status status = bp_atomic_file_keep_drafts(path, journal->spare);
    if (status == BP_OK && *journal->spare && bp_path_resolve(target, path))
        bp_kept_merge(target, journal->spare);
    return status;
}

bp_status bp_journal_set_aside(const char *path, bp_journal_position position, char kept[BP_PATH_SIZE])
{
    bp_atomic_file old = {0};
    bp_status status =
        position.entries > 0 && access(path, R_OK) == 0 ? bp_atomic_file_reopen(&old, path, false) : BP_OK;
    if (status == BP_ERROR_ARGUMENT) // a pipe or a device has nothing to keep
        return BP_OK;
    if (status == BP_OK && has_reached(&old, position)) {
        if (!bp_path_name_unused_kept(kept, old.target) || rename(old.target, kept) != 0) // as for a mounted file
            status = bp_kept_copy(old.target, fileno(old.file), 0, false, kept);
        if (status == BP_OK)
            bp_kept_merge(old.target, kept);
    }
    bp_atomic_file_finish(&old, BP_ERROR_IO);
    return status;
}

bp_status bp_journal_open(bp_journal *journal, const char *path)
{
    *journal = (bp_journal){0};
    bp_status status = set_aside(journal, path);
    return status == BP_OK ? bp_atomic_file_open(&journal->output, path) : status;
}

// Leaves the output open on whichever reached the position. The draft is the later of the two.
static bp_status find_earlier(bp_atomic_file *output, const char *path, bp_journal_position position)
{
    bool in_the_way = false;
    for (int draft = 1; draft >= 0; draft--) {
        bp_status status = bp_atomic_file_reopen(output, path, draft);
        if (status != BP_OK)
            return status;
        if (has_reached(output, position))
            return BP_OK;
        // With no position, a draft is from a run that was killed before its first checkpoint.
        in_the_way |=
            output->file && (position.entries > 0 || !draft) && checksum_before(output->file, 1) != UINT64_MAX;
        bp_atomic_file_finish(output, BP_ERROR_IO);
    }
    if (!in_the_way)
        return BP_OK;
    return bp_error_set(BP_ERROR_IO, "cannot append to %s: %s. Move it away, or leave out --append to replace it", path,
                        position.entries > 0 ? "it is not what had been written when the checkpoint was saved"
                                             : "the scene is not a checkpoint from the run that wrote it");
}

bp_status bp_journal_resume(bp_journal *journal, const char *path, bp_journal_position position)
{
    *journal = (bp_journal){.whole = position, .resumed = true, .untouched = true, .pruned = position.length};
    bp_status status = find_earlier(&journal->output, path, position);
    if (status == BP_OK && !journal->output.file)
        status = bp_journal_open(journal, path);
    journal->pruning = true;
    return status;
}

static bool cut_to_whole(bp_journal *journal)
{
    FILE *file = journal->output.file;
    bp_platform_discard_buffer(file);
    clearerr(file);
    return ftruncate(fileno(file), (off_t)journal->whole.length) == 0 && fseeko(file, 0, SEEK_END) == 0;
}

static bp_status keep_surplus(bp_journal *journal, bool headed)
{
    const bp_atomic_file *output = &journal->output;
    if (!is_on_disk(journal) || checksum_before(output->file, journal->whole.length + 1) == UINT64_MAX)
        return BP_OK;
    bp_status status = bp_kept_copy(output->target, fileno(output->file), journal->whole.length, headed, journal->cut);
    if (status == BP_OK)
        bp_kept_merge(output->target, journal->cut);
    return status;
}

bp_status bp_journal_cut(bp_journal *journal, bool headed)
{
    if (!journal->untouched)
        return BP_OK;
    bp_status status = set_aside(journal, journal->output.path);
    if (status != BP_OK || (status = keep_surplus(journal, headed)) != BP_OK)
        return status;
    journal->untouched = false;
    return bp_journal_take_back(journal, journal->whole);
}

bp_status bp_journal_take_back(bp_journal *journal, bp_journal_position position)
{
    journal->whole = position;
    journal->pruned = position.length;
    return !is_on_disk(journal) || cut_to_whole(journal) ? BP_OK : refuse(journal);
}

bp_status bp_journal_commit(bp_journal *journal)
{
    bp_status status = bp_atomic_file_flush(&journal->output);
    if (status != BP_OK)
        return status;
    journal->whole.entries++;
    if (is_on_disk(journal)) {
        journal->output.keep_draft = true;
        journal->whole.length = (uint64_t)ftello(journal->output.file);
        journal->whole.checksum = checksum_before(journal->output.file, journal->whole.length);
    }
    return BP_OK;
}

bp_status bp_journal_sync(bp_journal *journal)
{
    bool synced = !is_on_disk(journal) || bp_platform_sync(fileno(journal->output.file));
    if (synced && is_on_disk(journal) && journal->pruning && !journal->untouched) {
        bp_kept_prune(journal->output.target, fileno(journal->output.file), journal->pruned);
        journal->pruned = journal->whole.length;
    }
    return synced ? BP_OK : refuse(journal);
}

static bool has_entries_to_keep(const bp_journal *journal)
{
    return is_on_disk(journal) && !journal->untouched && journal->whole.entries > 0;
}

// Closes the file with its whole entries, and says whether they had to stay in the draft.
static bool keep_whole(bp_journal *journal)
{
    bp_atomic_file *output = &journal->output;
    bool replacing = output->draft[0] && access(output->target, F_OK) == 0;
    bool cut = cut_to_whole(journal);
    return bp_atomic_file_finish(output, cut && !replacing ? BP_OK : BP_ERROR_IO) != BP_OK && output->draft[0];
}

bp_status bp_journal_finish(bp_journal *journal, bp_status status)
{
    if (status == BP_OK)
        status = bp_journal_sync(journal);
    if (status == BP_OK || !has_entries_to_keep(journal))
        return bp_atomic_file_finish(&journal->output, status);
    char cause[CAUSE_SIZE];
    (void)snprintf(cause, sizeof cause, "%s", bp_error_message());
    const char *name = keep_whole(journal) ? journal->output.draft : journal->output.path;
    return bp_error_set(status, "%s; what came before is kept in %s", cause, name);
}

bool bp_journal_abandon(bp_journal *journal)
{
    (void)bp_journal_sync(journal);
    if (has_entries_to_keep(journal))
        return keep_whole(journal);
    bp_atomic_file_finish(&journal->output, BP_ERROR_IO);
    return false;
}
