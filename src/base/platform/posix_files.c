// A draft has a fixed name and is locked while it is written. The lock dies with its process, so the next writer can
// tell the remains of a killed one, which it removes, from a live one, which it leaves for the next name along.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for flock
#include "base/atomic_file.h"
#include "base/error.h"
#include "base/platform.h"
#include "base/platform/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { COPIED_AT_ONCE = 1 << 14 };

static bp_status refuse_to_share(const bp_atomic_file *output)
{
    return bp_error_set(BP_ERROR_IO, "cannot write %s: another program is writing it too", output->path);
}

// Finds out what the path leads to. `old->st_mode` is 0 if that is nothing yet.
static bp_status locate(bp_atomic_file *output, const char *path, struct stat *old)
{
    old->st_mode = 0;
    bp_status status = bp_atomic_file_name(output, path);
    if (status != BP_OK)
        return status;
    if (!bp_path_resolve(output->target, path))
        return bp_atomic_file_refuse(path, ELOOP);
    if (stat(path, old) != 0)
        return errno == ENOENT ? BP_OK : bp_atomic_file_refuse(path, errno);
    if (S_ISDIR(old->st_mode))
        return bp_atomic_file_refuse(path, EISDIR);
    // A rename would get past a file's write protection.
    bool writable = bp_path_descriptor(output->target) >= 0 || access(path, W_OK) == 0 || errno == ENOENT;
    return writable ? BP_OK : bp_atomic_file_refuse(path, errno);
}

static bool is_direct(const bp_atomic_file *output, const struct stat *old)
{
    return bp_path_descriptor(output->target) >= 0 || (old->st_mode && !S_ISREG(old->st_mode));
}

static int open_directly(const bp_atomic_file *output)
{
    // A copy of a descriptor shares its offset, so it does not overwrite what was printed there before.
    int named = bp_path_descriptor(output->target);
    return named >= 0 ? fcntl(named, F_DUPFD_CLOEXEC, 0) : open(output->target, O_WRONLY | O_CLOEXEC | O_NOCTTY);
}

// Locks an open draft. Its last owner may have renamed it between our opening and our locking.
static bool claim(int descriptor, const char *draft)
{
    struct stat opened;
    struct stat named;
    return (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) && fstat(descriptor, &opened) == 0 &&
           lstat(draft, &named) == 0 && opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

// Opens and locks a file that exists, or fails with EBUSY if a writer has it.
static int take_over(const char *name)
{
    int descriptor = open(name, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0 || claim(descriptor, name))
        return descriptor;
    (void)close(descriptor);
    errno = EBUSY;
    return -1;
}

static int open_draft(bp_atomic_file *output, const struct stat *old)
{
    for (int number = 0; number < BP_MAX_DRAFTS; number++) {
        if (!bp_path_name_draft(output->draft, output->target, number))
            return -1;
        int abandoned = take_over(output->draft);
        if (abandoned >= 0) {
            (void)unlink(output->draft);
            (void)close(abandoned);
        }
        int descriptor = open(output->draft, O_RDWR | O_CLOEXEC | O_CREAT | O_EXCL, old->st_mode ? 0600 : 0666);
        if (descriptor < 0 ? errno != EEXIST : claim(descriptor, output->draft))
            return descriptor;
        if (descriptor >= 0)
            (void)close(descriptor);
    }
    errno = EBUSY;
    return -1;
}

static bp_status adopt(bp_atomic_file *output, int descriptor, const struct stat *old)
{
    if (descriptor < 0)
        return bp_atomic_file_refuse(output->path, errno);
    if (output->draft[0] && old->st_mode)
        output->unlike = !bp_platform_copy_permissions(descriptor, output->target, old);
    output->file = fdopen(descriptor, "w");
    if (output->file)
        return BP_OK;
    bp_status status = bp_atomic_file_refuse(output->path, errno);
    if (output->draft[0] && !output->precious)
        (void)unlink(output->draft);
    (void)close(descriptor);
    return status;
}

bp_status bp_atomic_file_open(bp_atomic_file *output, const char *path)
{
    struct stat old;
    bp_status status = locate(output, path, &old);
    if (status != BP_OK)
        return status;
    return adopt(output, is_direct(output, &old) ? open_directly(output) : open_draft(output, &old), &old);
}

bp_status bp_atomic_file_reopen(bp_atomic_file *output, const char *path, bool draft)
{
    struct stat old;
    bp_status status = locate(output, path, &old);
    if (status != BP_OK)
        return status;
    if (is_direct(output, &old))
        return bp_error_set(BP_ERROR_ARGUMENT, "cannot append to %s: it is a pipe, a device or an open stream", path);
    if (draft && !bp_path_name_draft(output->draft, output->target, 0))
        return bp_atomic_file_refuse(path, errno);
    output->precious = true;
    int descriptor = take_over(draft ? output->draft : output->target);
    if (descriptor < 0 && errno == EBUSY)
        return refuse_to_share(output);
    return descriptor < 0 && errno == ENOENT ? BP_OK : adopt(output, descriptor, &old);
}

bp_status bp_atomic_file_set_aside(const char *path, char spare[BP_PATH_SIZE])
{
    bp_atomic_file output;
    struct stat old;
    spare[0] = '\0';
    bp_status status = locate(&output, path, &old);
    for (int number = 0; status == BP_OK && !is_direct(&output, &old) && number < BP_MAX_DRAFTS; number++) {
        int descriptor = bp_path_name_draft(output.draft, output.target, number) ? take_over(output.draft) : -1;
        if (descriptor < 0)
            continue;
        if (lseek(descriptor, 0, SEEK_END) != 0 &&
            !(bp_path_name_spare(spare, output.target) && rename(output.draft, spare) == 0))
            status = bp_atomic_file_refuse(output.draft, errno);
        (void)close(descriptor);
    }
    return status;
}

void bp_atomic_file_unlock(bp_atomic_file *output)
{
    if (output->file)
        (void)flock(fileno(output->file), LOCK_UN);
}

bp_status bp_atomic_file_relock(bp_atomic_file *output)
{
    if (!output->file || claim(fileno(output->file), output->draft))
        return BP_OK;
    output->draft[0] = '\0'; // the name is no longer ours to remove
    return refuse_to_share(output);
}

static bp_status refuse_draft(const bp_atomic_file *output)
{
    bp_status status = bp_atomic_file_refuse(output->path, errno);
    return output->precious ? bp_error_set(status, "%s; the result is in %s", bp_error_message(), output->draft)
                            : status;
}

static bool copy_over(int source, const char *path)
{
    int target = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    if (target < 0)
        return false;
    char block[COPIED_AT_ONCE];
    ssize_t moved = 1;
    for (off_t offset = 0; moved > 0; offset += moved)
        if ((moved = pread(source, block, sizeof block, offset)) > 0)
            moved = write(target, block, (size_t)moved);
    bool copied = moved == 0 && bp_platform_sync(target);
    return close(target) == 0 && copied;
}

// A mount point cannot be renamed over, nor can another user's file in a sticky folder. Those are overwritten, and
// meanwhile the draft has a name under which no later writer would remove it.
static bp_status put_in_place(bp_atomic_file *output)
{
    if (!bp_platform_sync(fileno(output->file)))
        return refuse_draft(output);
    bool like = !output->unlike || access(output->target, F_OK) != 0; // the old file may have gone meanwhile
    if (like && rename(output->draft, output->target) == 0) {
        bp_posix_sync_folder(output->target);
        return BP_OK;
    }
    output->precious = true;
    char spare[BP_PATH_SIZE];
    if (bp_path_name_spare(spare, output->target) && rename(output->draft, spare) == 0)
        memcpy(output->draft, spare, sizeof spare);
    if (!copy_over(fileno(output->file), output->target))
        return refuse_draft(output);
    (void)unlink(output->draft);
    return BP_OK;
}

// Closing gives up the lock, so it comes last.
static int close_output(bp_atomic_file *output, bool discard)
{
    if (discard && output->draft[0])
        (void)unlink(output->draft);
    int result = fclose(output->file);
    output->file = NULL;
    return result;
}

bp_status bp_atomic_file_finish(bp_atomic_file *output, bp_status status)
{
    if (!output->file)
        return status;
    if (status == BP_OK)
        status = bp_atomic_file_flush(output);
    if (status == BP_OK && output->draft[0])
        status = put_in_place(output);
    if (close_output(output, status != BP_OK && !output->precious) != 0 && status == BP_OK)
        return bp_atomic_file_refuse(output->path, errno);
    return status;
}

bp_status bp_atomic_file_check(const char *path, uint64_t bytes)
{
    bp_atomic_file output = {0};
    struct stat old;
    bp_status status = locate(&output, path, &old);
    // Opening and closing a pipe would tell its reader that all had been written.
    if (status != BP_OK || S_ISFIFO(old.st_mode) || (status = bp_atomic_file_open(&output, path)) != BP_OK)
        return status;
    int descriptor = fileno(output.file);
    struct statvfs disk;
    if (write(descriptor, "", output.draft[0] ? 1 : 0) < 0) {
        status = bp_atomic_file_refuse(path, errno);
    } else if (output.draft[0] && fstatvfs(descriptor, &disk) == 0 && disk.f_blocks > 0) {
        double room = (double)disk.f_bfree * (double)disk.f_frsize;
        if (room < (double)bytes)
            status = bp_error_set(BP_ERROR_IO, "cannot write %s: it needs at least %.3g MB, and the disk has %.3g MB",
                                  path, (double)bytes / 1e6, room / 1e6);
    }
    (void)close_output(&output, true);
    return status;
}
