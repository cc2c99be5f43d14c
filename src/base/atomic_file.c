// A draft has a fixed name and is locked while it is written. The lock dies with its process, so the next writer can
// tell the remains of a killed one, which it removes, from a live one, which it leaves for the next name along.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for flock
#include "base/atomic_file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_DRAFTS = 100, LONGEST_STEM = 200, PERMISSIONS = 0777 };

static bp_status refuse(const char *path, int cause)
{
    char text[128] = "write error";
    if (cause)
        (void)strerror_r(cause, text, sizeof text);
    return bp_error_set(BP_ERROR_IO, "cannot write %s: %s", path, text);
}

// With its last slash.
static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

// The open descriptor that a path stands for, or -1.
static int named_descriptor(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        size_t length = strlen(folders[i]);
        if (strncmp(path, folders[i], length) == 0 && path[length] &&
            path[length + strspn(path + length, "0123456789")] == '\0')
            return (int)strtol(path + length, NULL, 10);
    }
    return -1;
}

// Unlike realpath, this follows a link to a file that does not exist yet.
static bool follow_links(char path[BP_PATH_SIZE])
{
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[BP_PATH_SIZE] = "";
        ssize_t length = named_descriptor(path) < 0 ? readlink(path, link, sizeof link) : -1;
        if (length <= 0)
            return true;
        size_t kept = link[0] == '/' ? 0 : folder_length(path);
        if (kept + (size_t)length >= BP_PATH_SIZE)
            break;
        memcpy(path + kept, link, (size_t)length);
        path[kept + (size_t)length] = '\0';
    }
    return false;
}

// Finds out what the path leads to. `old->st_mode` is 0 if that is nothing yet.
static bp_status locate(bp_atomic_file *output, const char *path, struct stat *old)
{
    output->file = NULL;
    output->draft[0] = '\0';
    old->st_mode = 0;
    if (!path || !*path)
        return bp_error_set(BP_ERROR_ARGUMENT, "the name of the file to write is %s", path ? "empty" : "NULL");
    if (strlen(path) >= BP_PATH_SIZE)
        return bp_error_set(BP_ERROR_IO, "cannot write %.60s...: the name is too long", path);
    memcpy(output->path, path, strlen(path) + 1);
    memcpy(output->target, path, strlen(path) + 1);
    if (!follow_links(output->target))
        return refuse(path, ELOOP);
    if (stat(path, old) != 0)
        return errno == ENOENT ? BP_OK : refuse(path, errno);
    if (S_ISDIR(old->st_mode))
        return refuse(path, EISDIR);
    // A rename would get past a file's write protection.
    return named_descriptor(output->target) >= 0 || access(path, W_OK) == 0 ? BP_OK : refuse(path, errno);
}

static bool is_direct(const bp_atomic_file *output, const struct stat *old)
{
    return named_descriptor(output->target) >= 0 || (old->st_mode && !S_ISREG(old->st_mode));
}

static int open_directly(const bp_atomic_file *output)
{
    // A copy of a descriptor shares its offset, so it does not overwrite what was printed there before.
    int named = named_descriptor(output->target);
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

static void remove_if_abandoned(const char *draft)
{
    int descriptor = open(draft, O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return;
    if (claim(descriptor, draft))
        (void)unlink(draft);
    (void)close(descriptor);
}

static int open_draft(bp_atomic_file *output, const struct stat *old)
{
    int stem = (int)folder_length(output->target) + LONGEST_STEM;
    mode_t mode = old->st_mode ? old->st_mode & PERMISSIONS : 0666;
    for (int number = 0; number < MAX_DRAFTS; number++) {
        // A precision of 0 prints nothing for 0.
        if (snprintf(output->draft, BP_PATH_SIZE, "%.*s.ballpit-draft%.0d", stem, output->target, number) >=
            BP_PATH_SIZE) {
            errno = ENAMETOOLONG;
            return -1;
        }
        remove_if_abandoned(output->draft);
        int descriptor = open(output->draft, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, mode);
        if (descriptor < 0 && errno != EEXIST)
            return -1;
        if (descriptor < 0)
            continue;
        if (claim(descriptor, output->draft)) {
            // Only root may keep another's ownership, and some file systems have no permissions: neither is a fault.
            if (old->st_mode && fchown(descriptor, old->st_uid, old->st_gid) != 0)
                errno = 0;
            if (old->st_mode)
                (void)fchmod(descriptor, mode);
            return descriptor;
        }
        (void)close(descriptor);
    }
    errno = EBUSY;
    return -1;
}

bp_status bp_atomic_file_open(bp_atomic_file *output, const char *path)
{
    struct stat old;
    bp_status status = locate(output, path, &old);
    if (status != BP_OK)
        return status;
    int descriptor = is_direct(output, &old) ? open_directly(output) : open_draft(output, &old);
    if (descriptor < 0)
        return refuse(path, errno);
    output->file = fdopen(descriptor, "w");
    if (output->file)
        return BP_OK;
    status = refuse(path, errno);
    if (output->draft[0])
        (void)unlink(output->draft);
    (void)close(descriptor);
    return status;
}

bp_status bp_atomic_file_flush(bp_atomic_file *output)
{
    return fflush(output->file) == 0 && !ferror(output->file) ? BP_OK : refuse(output->path, errno);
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
    return bp_error_set(BP_ERROR_IO, "cannot write %s: another program is writing it too", output->path);
}

// Makes a rename outlast a power cut. The file is in place already, so a failure here is not reported.
static void sync_folder(const char *path)
{
    char folder[BP_PATH_SIZE + 1];
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)folder_length(path), path);
    int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        (void)fsync(descriptor);
        (void)close(descriptor);
    }
}

static bp_status put_in_place(bp_atomic_file *output)
{
    if ((fsync(fileno(output->file)) != 0 && errno != EINVAL) || rename(output->draft, output->target) != 0)
        return refuse(output->path, errno);
    sync_folder(output->target);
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
    if (close_output(output, status != BP_OK) != 0 && status == BP_OK)
        return refuse(output->path, errno);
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
        status = refuse(path, errno);
    } else if (output.draft[0] && fstatvfs(descriptor, &disk) == 0 && disk.f_blocks > 0) {
        double room = (double)disk.f_bfree * (double)disk.f_frsize;
        if (room < (double)bytes)
            status = bp_error_set(BP_ERROR_IO, "cannot write %s: it needs at least %.3g MB, and the disk has %.3g MB",
                                  path, (double)bytes / 1e6, room / 1e6);
    }
    (void)close_output(&output, true);
    return status;
}
