// Writes, resumes and closes journals (logs and trajectories), and makes and deletes their kept files (backups of what
// a run would overwrite). journal.h explains both, and drafts. Passing BP_ERROR_IO to bp_atomic_file_finish is the way
// to close a file without replacing its target.
#include "formats/journal.h"

#include "base/error.h"
#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
    BLOCK = 1 << 16,      // files may be larger than memory, so they are read this many bytes at a time
    PROBE = 256,          // the bytes of one file that are searched for in another: see file_contains
    MAX_KEPT = 100,       // kept files with higher numbers are left alone
    CHECKED_BYTES = 4096, // the bytes that a position's checksum covers; part of the checkpoint's format
    MESSAGE_SIZE = 1024
};

// ---- Kept files -----------------------------------------------------------------------------------------------------

// Reads up to `limit` bytes, and at most a block. Returns their number, which is 0 after an error.
static size_t read_block(int descriptor, uint64_t offset, uint64_t limit, char block[BLOCK])
{
    ssize_t count = pread(descriptor, block, limit < BLOCK ? limit : BLOCK, (off_t)offset);
    return count > 0 ? (size_t)count : 0;
}

// Returns a file's length, or 0 for anything but a regular file.
static uint64_t length_of(int descriptor)
{
    struct stat info;
    return fstat(descriptor, &info) == 0 && S_ISREG(info.st_mode) ? (uint64_t)info.st_size : 0;
}

// Returns the length of a file's first line with its line end, or 0 if that is not within the first block.
static uint64_t first_line_length(int descriptor)
{
    char block[BLOCK];
    const char *end = memchr(block, '\n', read_block(descriptor, 0, BLOCK, block));
    return end ? (uint64_t)(end + 1 - block) : 0;
}

static bool copy_range(int descriptor, uint64_t offset, uint64_t end, FILE *copy)
{
    char block[BLOCK];
    for (size_t count = 0; offset < end; offset += count)
        if (!(count = read_block(descriptor, offset, end - offset, block)) || fwrite(block, count, 1, copy) != 1)
            return false;
    return true;
}

// Copies the end of an open file, starting at `offset`, to a new kept file, whose name goes to `kept`. With
// `has_header` the first line is copied too, so that the copy is a valid file of the same format.
static bp_status copy_to_kept(const char *target, int descriptor, uint64_t offset, bool has_header,
                              char kept[BP_PATH_SIZE])
{
    struct stat info;
    if (fstat(descriptor, &info) != 0 || !bp_path_name_unused_kept(kept, target))
        return bp_error_set(BP_ERROR_IO, "cannot keep a copy of %s: %s", target, strerror(errno));
    bp_atomic_file copy;
    bp_status status = bp_atomic_file_open(&copy, kept);
    if (status != BP_OK)
        return status;
    (void)bp_platform_copy_permissions(fileno(copy.file), target, &info);
    if (!copy_range(descriptor, 0, has_header ? first_line_length(descriptor) : 0, copy.file) ||
        !copy_range(descriptor, offset, (uint64_t)info.st_size, copy.file))
        status = bp_error_set(BP_ERROR_IO, "cannot keep a copy of %s in %s: %s", target, kept, strerror(errno));
    return bp_atomic_file_finish(&copy, status);
}

static bool ranges_match(int first, uint64_t first_offset, int second, uint64_t second_offset, uint64_t length)
{
    char blocks[2][BLOCK];
    for (uint64_t done = 0, count = 0; done < length; done += count) {
        count = read_block(first, first_offset + done, length - done, blocks[0]);
        if (count == 0 || read_block(second, second_offset + done, count, blocks[1]) != count ||
            memcmp(blocks[0], blocks[1], count) != 0)
            return false;
    }
    return true;
}

// Returns whether the file `outer` contains all the bytes of the file `inner`, in one range that ends at or after
// `offset`. A first line that the two have in common is a header, and need not be next to the rest. The search looks
// for the last PROBE bytes of `inner`, and compares the whole range wherever it finds them.
static bool file_contains(int outer, uint64_t offset, int inner)
{
    uint64_t header = first_line_length(inner), end = length_of(inner);
    uint64_t start = header < end && ranges_match(outer, 0, inner, 0, header) ? header : 0;
    uint64_t length = end - start;
    char probe[BLOCK], block[BLOCK];
    size_t probed = length < PROBE ? length : PROBE;
    if (length == 0 || read_block(inner, end - probed, probed, probe) != probed)
        return false;
    uint64_t at = (offset > length ? offset : length) - probed;
    // Successive blocks overlap by probed - 1 bytes, so that a match across two blocks is not missed.
    for (size_t count = 0; (count = read_block(outer, at, BLOCK, block)) >= probed; at += count - probed + 1) {
        for (const char *found = block;
             (found = bp_platform_find_bytes(found, (size_t)(block + count - found), probe, probed)); found++)
            if (ranges_match(outer, at + (uint64_t)(found - block) + probed - length, inner, start, length))
                return true;
    }
    return false;
}

static int open_kept(const char *name)
{
    return open(name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
}

void bp_journal_merge_kept(const char *target, char kept[BP_PATH_SIZE])
{
    int newest = open_kept(kept);
    char name[BP_PATH_SIZE];
    bool merged = newest < 0;
    for (int number = 1; !merged && number <= MAX_KEPT && bp_path_name_kept(name, target, number); number++) {
        int older = strcmp(name, kept) == 0 ? -1 : open_kept(name);
        if (older < 0)
            continue;
        merged = file_contains(older, 0, newest) && unlink(kept) == 0;
        if (merged)
            memcpy(kept, name, sizeof name);
        else if (file_contains(newest, 0, older))
            (void)unlink(name);
        (void)close(older);
    }
    if (newest >= 0)
        (void)close(newest);
}

// Deletes the kept files that an open file now contains. Only matches that end at or after `offset` are sought.
static void prune_kept(const char *target, int descriptor, uint64_t offset)
{
    char name[BP_PATH_SIZE];
    for (int number = 1; number <= MAX_KEPT && bp_path_name_kept(name, target, number); number++) {
        int kept_descriptor = open_kept(name);
        if (kept_descriptor < 0)
            continue;
        if (file_contains(descriptor, offset, kept_descriptor))
            (void)unlink(name);
        (void)close(kept_descriptor);
    }
}

// ---- Journals -------------------------------------------------------------------------------------------------------

static bp_status fail_to_write(const bp_journal *journal)
{
    return bp_error_set(BP_ERROR_IO, "cannot write %s: %s", journal->output.path, strerror(errno));
}

// Returns whether the journal is open on a regular file, rather than a pipe or a device.
static bool is_on_disk(const bp_journal *journal)
{
    return journal->output.file && (journal->output.draft[0] || journal->resumed);
}

// Returns the checksum of the bytes just before offset `length`, or UINT64_MAX if the file is shorter than that.
static uint64_t checksum_before(FILE *file, uint64_t length)
{
    Bytef tail[CHECKED_BYTES];
    size_t size = length < sizeof tail ? length : sizeof tail;
    return pread(fileno(file), tail, size, (off_t)(length - size)) == (ssize_t)size ? crc32_z(0, tail, size)
                                                                                    : UINT64_MAX;
}

// Returns whether an open file is the one that a position was taken from.
static bool has_reached(const bp_atomic_file *output, bp_journal_position position)
{
    return output->file && position.entries > 0 && position.length > 0 &&
           checksum_before(output->file, position.length) == position.checksum;
}

// Turns any drafts that killed runs left into kept files.
static bp_status keep_old_drafts(bp_journal *journal, const char *path)
{
    char target[BP_PATH_SIZE];
    bp_status status = bp_atomic_file_keep_drafts(path, journal->kept_draft);
    if (status == BP_OK && *journal->kept_draft && bp_path_resolve(target, path))
        bp_journal_merge_kept(target, journal->kept_draft);
    return status;
}

bp_status bp_journal_keep_existing(const char *path, bp_journal_position position, char kept[BP_PATH_SIZE])
{
    bp_atomic_file old = {0};
    bp_status status =
        position.entries > 0 && access(path, R_OK) == 0 ? bp_atomic_file_reopen(&old, path, false) : BP_OK;
    if (status == BP_ERROR_ARGUMENT) // The path is a pipe or a device, which has nothing to keep.
        return BP_OK;
    if (status == BP_OK && has_reached(&old, position)) {
        // A file that cannot be renamed, such as a mounted one, is copied.
        if (!bp_path_name_unused_kept(kept, old.target) || rename(old.target, kept) != 0)
            status = copy_to_kept(old.target, fileno(old.file), 0, false, kept);
        if (status == BP_OK)
            bp_journal_merge_kept(old.target, kept);
    }
    bp_atomic_file_finish(&old, BP_ERROR_IO);
    return status;
}

bp_status bp_journal_open(bp_journal *journal, const char *path)
{
    *journal = (bp_journal){0};
    bp_status status = keep_old_drafts(journal, path);
    return status == BP_OK ? bp_atomic_file_open(&journal->output, path) : status;
}

// Opens the draft or the file, whichever reached the position. The draft is tried first, as it is the newer. If neither
// did, the output stays closed, and this fails if a file with other contents is in the way.
static bp_status reopen_at(bp_atomic_file *output, const char *path, bp_journal_position position)
{
    bool in_the_way = false;
    for (int draft = 1; draft >= 0; draft--) {
        bp_status status = bp_atomic_file_reopen(output, path, draft);
        if (status != BP_OK)
            return status;
        if (has_reached(output, position))
            return BP_OK;
        // Any file that is not empty is in the way, except a draft when the position has no entries. Such a draft is
        // from a run that was killed before its first checkpoint.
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
    *journal =
        (bp_journal){.committed = position, .resumed = true, .unmodified = true, .pruned_length = position.length};
    bp_status status = reopen_at(&journal->output, path, position);
    if (status == BP_OK && !journal->output.file)
        status = bp_journal_open(journal, path);
    journal->pruning = true;
    return status;
}

static bool truncate_to_committed(bp_journal *journal)
{
    FILE *file = journal->output.file;
    bp_platform_discard_buffer(file);
    clearerr(file);
    return ftruncate(fileno(file), (off_t)journal->committed.length) == 0 && fseeko(file, 0, SEEK_END) == 0;
}

// Copies whatever follows the committed entries to a kept file. checksum_before serves here only to test whether
// anything does follow.
static bp_status keep_tail(bp_journal *journal, bool has_header)
{
    const bp_atomic_file *output = &journal->output;
    if (!is_on_disk(journal) || checksum_before(output->file, journal->committed.length + 1) == UINT64_MAX)
        return BP_OK;
    bp_status status =
        copy_to_kept(output->target, fileno(output->file), journal->committed.length, has_header, journal->kept_tail);
    if (status == BP_OK)
        bp_journal_merge_kept(output->target, journal->kept_tail);
    return status;
}

bp_status bp_journal_truncate(bp_journal *journal, bool has_header)
{
    if (!journal->unmodified)
        return BP_OK;
    bp_status status = keep_old_drafts(journal, journal->output.path);
    if (status != BP_OK || (status = keep_tail(journal, has_header)) != BP_OK)
        return status;
    journal->unmodified = false;
    return bp_journal_roll_back(journal, journal->committed);
}

bp_status bp_journal_roll_back(bp_journal *journal, bp_journal_position position)
{
    journal->committed = position;
    journal->pruned_length = position.length;
    return !is_on_disk(journal) || truncate_to_committed(journal) ? BP_OK : fail_to_write(journal);
}

bp_status bp_journal_commit(bp_journal *journal)
{
    bp_status status = bp_atomic_file_flush(&journal->output);
    if (status != BP_OK)
        return status;
    journal->committed.entries++;
    if (is_on_disk(journal)) {
        journal->output.keep_draft = true;
        journal->committed.length = (uint64_t)ftello(journal->output.file);
        journal->committed.checksum = checksum_before(journal->output.file, journal->committed.length);
    }
    return BP_OK;
}

bp_status bp_journal_sync(bp_journal *journal)
{
    bool synced = !is_on_disk(journal) || bp_platform_sync(fileno(journal->output.file));
    if (synced && is_on_disk(journal) && journal->pruning && !journal->unmodified) {
        prune_kept(journal->output.target, fileno(journal->output.file), journal->pruned_length);
        journal->pruned_length = journal->committed.length;
    }
    return synced ? BP_OK : fail_to_write(journal);
}

static bool has_entries_to_keep(const bp_journal *journal)
{
    return is_on_disk(journal) && !journal->unmodified && journal->committed.entries > 0;
}

// Closes the file with only its committed entries. Returns whether they had to stay in the draft.
static bool close_keeping_entries(bp_journal *journal)
{
    bp_atomic_file *output = &journal->output;
    bool replacing = output->draft[0] && access(output->target, F_OK) == 0;
    bool truncated = truncate_to_committed(journal);
    return bp_atomic_file_finish(output, truncated && !replacing ? BP_OK : BP_ERROR_IO) != BP_OK && output->draft[0];
}

bp_status bp_journal_finish(bp_journal *journal, bp_status status)
{
    if (status == BP_OK)
        status = bp_journal_sync(journal);
    if (status == BP_OK || !has_entries_to_keep(journal))
        return bp_atomic_file_finish(&journal->output, status);
    char cause[MESSAGE_SIZE];
    (void)snprintf(cause, sizeof cause, "%s", bp_error_message());
    const char *name = close_keeping_entries(journal) ? journal->output.draft : journal->output.path;
    return bp_error_set(status, "%s; what came before is kept in %s", cause, name);
}

bool bp_journal_abandon(bp_journal *journal)
{
    (void)bp_journal_sync(journal);
    if (has_entries_to_keep(journal))
        return close_keeping_entries(journal);
    bp_atomic_file_finish(&journal->output, BP_ERROR_IO);
    return false;
}
