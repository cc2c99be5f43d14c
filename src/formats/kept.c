#include "formats/kept.h"

#include "base/atomic_file.h"
#include "base/error.h"
#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Files may be larger than memory, so they are read in blocks. A kept file is looked for by its last PROBE bytes, which
// are a few rows. Kept files with numbers past MOST_KEPT are left alone.
enum { BLOCK = 1 << 16, PROBE = 256, MOST_KEPT = 100 };

static size_t read_block(int descriptor, uint64_t offset, uint64_t most, char block[BLOCK])
{
    ssize_t count = pread(descriptor, block, most < BLOCK ? most : BLOCK, (off_t)offset);
    return count > 0 ? (size_t)count : 0;
}

// 0 for anything but a regular file.
static uint64_t length_of(int descriptor)
{
    struct stat facts;
    return fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode) ? (uint64_t)facts.st_size : 0;
}

// The length includes the line's end, and is 0 if the first block has none.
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

bp_status bp_kept_copy(const char *target, int descriptor, uint64_t offset, bool headed, char kept[BP_PATH_SIZE])
{
    struct stat facts;
    if (fstat(descriptor, &facts) != 0 || !bp_path_name_unused_kept(kept, target))
        return bp_error_set(BP_ERROR_IO, "cannot keep a copy of %s: %s", target, strerror(errno));
    bp_atomic_file copy;
    bp_status status = bp_atomic_file_open(&copy, kept);
    if (status != BP_OK)
        return status;
    (void)bp_platform_copy_permissions(fileno(copy.file), target, &facts);
    if (!copy_range(descriptor, 0, headed ? first_line_length(descriptor) : 0, copy.file) ||
        !copy_range(descriptor, offset, (uint64_t)facts.st_size, copy.file))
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

// Whether `whole` has all the bytes of `part` in one stretch, which ends after `offset`. A first line that the two have
// in common is a header, and need not be next to the rest.
static bool holds(int whole, uint64_t offset, int part)
{
    uint64_t header = first_line_length(part), end = length_of(part);
    uint64_t start = header < end && ranges_match(whole, 0, part, 0, header) ? header : 0;
    uint64_t length = end - start;
    char probe[BLOCK], block[BLOCK];
    size_t probed = length < PROBE ? length : PROBE;
    if (length == 0 || read_block(part, end - probed, probed, probe) != probed)
        return false;
    uint64_t at = (offset > length ? offset : length) - probed;
    for (size_t count = 0; (count = read_block(whole, at, BLOCK, block)) >= probed; at += count - probed + 1) {
        for (const char *found = block;
             (found = bp_platform_find_bytes(found, (size_t)(block + count - found), probe, probed)); found++)
            if (ranges_match(whole, at + (uint64_t)(found - block) + probed - length, part, start, length))
                return true;
    }
    return false;
}

static int open_kept(const char *name)
{
    return open(name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
}

void bp_kept_merge(const char *target, char kept[BP_PATH_SIZE])
{
    int newest = open_kept(kept);
    char name[BP_PATH_SIZE];
    bool merged = newest < 0;
    for (int number = 1; !merged && number <= MOST_KEPT && bp_path_name_kept(name, target, number); number++) {
        int older = strcmp(name, kept) == 0 ? -1 : open_kept(name);
        if (older < 0)
            continue;
        merged = holds(older, 0, newest) && unlink(kept) == 0;
        if (merged)
            memcpy(kept, name, sizeof name);
        else if (holds(newest, 0, older))
            (void)unlink(name);
        (void)close(older);
    }
    if (newest >= 0)
        (void)close(newest);
}

void bp_kept_prune(const char *target, int descriptor, uint64_t offset)
{
    char name[BP_PATH_SIZE];
    for (int number = 1; number <= MOST_KEPT && bp_path_name_kept(name, target, number); number++) {
        int kept = open_kept(name);
        if (kept < 0)
            continue;
        if (holds(descriptor, offset, kept))
            (void)unlink(name);
        (void)close(kept);
    }
}
