// path.h and atomic_file.h for POSIX systems.
//
// A draft is the temporary file that replaces an output once it is complete. Its name is predictable, and its writer
// holds a flock on it. The lock ends with the process, so the next writer can tell whether a draft is abandoned. It
// deletes an abandoned draft. If the draft is in use, it tries the next numbered name.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for flock and memmem
#include "base/atomic_file.h"
#include "base/error.h"
#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40, // the limit of Linux itself
    COPY_BUFFER_SIZE = 1 << 14
};

const char *bp_platform_find_bytes(const char *bytes, size_t size, const char *wanted, size_t wanted_size)
{
    return memmem(bytes, size, wanted, wanted_size);
}

// ---- Paths

int bp_path_descriptor(const char *path)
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

bool bp_path_resolve(char target[BP_PATH_SIZE], const char *path)
{
    if (snprintf(target, BP_PATH_SIZE, "%s", path) >= BP_PATH_SIZE)
        return false;
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[BP_PATH_SIZE] = "";
        ssize_t length = bp_path_descriptor(target) < 0 ? readlink(target, link, sizeof link) : -1;
        if (length <= 0)
            return true;
        size_t prefix = link[0] == '/' ? 0 : bp_path_folder_length(target);
        if (prefix + (size_t)length >= BP_PATH_SIZE)
            break;
        memcpy(target + prefix, link, (size_t)length);
        target[prefix + (size_t)length] = '\0';
    }
    return false;
}

// Writes the name of the folder that holds `path`: "a/b/." for "a/b/c", and "." for "c".
static void name_folder(char folder[BP_PATH_SIZE + 1], const char *path)
{
    (void)snprintf(folder, BP_PATH_SIZE + 1, "%.*s.", (int)bp_path_folder_length(path), path);
}

static bool same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// Files that do not exist yet are compared by their folders and their names.
bool bp_path_same_file(const char *first, const char *second)
{
    struct stat info[2];
    if (stat(first, &info[0]) == 0 && stat(second, &info[1]) == 0)
        return (S_ISREG(info[0].st_mode) || S_ISFIFO(info[0].st_mode)) && same_inode(&info[0], &info[1]);
    char targets[2][BP_PATH_SIZE];
    const char *names[2];
    for (int index = 0; index < 2; index++) {
        char folder[BP_PATH_SIZE + 1];
        if (!bp_path_resolve(targets[index], index ? second : first))
            return false;
        name_folder(folder, targets[index]);
        names[index] = targets[index] + bp_path_folder_length(targets[index]);
        if (!*names[index] || stat(folder, &info[index]) != 0)
            return false;
    }
    return strcmp(names[0], names[1]) == 0 && same_inode(&info[0], &info[1]);
}

// Syncs the folder that holds `path`, so that a rename survives a power cut. The file is already in place, so a failure
// is not reported.
static void sync_folder(const char *path)
{
    char folder[BP_PATH_SIZE + 1];
    name_folder(folder, path);
    int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        (void)fsync(descriptor);
        (void)close(descriptor);
    }
}

bool bp_path_name_unused_kept(char kept[BP_PATH_SIZE], const char *path)
{
    struct stat info;
    for (int number = 1; bp_path_name_kept(kept, path, number); number++)
        if (lstat(kept, &info) != 0)
            return true;
    return false;
}

// ---- Atomic files

static bp_status busy_error(const bp_atomic_file *output)
{
    return bp_error_set(BP_ERROR_IO, "cannot write %s: another program is writing it too", output->path);
}

// Initialises `output`, resolves its target and checks that it may be written. `old` gets the target's status, with
// st_mode 0 if it does not exist yet.
static bp_status find_target(bp_atomic_file *output, const char *path, struct stat *old)
{
    old->st_mode = 0;
    bp_status status = bp_atomic_file_init(output, path);
    if (status != BP_OK)
        return status;
    if (!bp_path_resolve(output->target, path))
        return bp_atomic_file_error(path, ELOOP);
    if (stat(path, old) != 0)
        return errno == ENOENT ? BP_OK : bp_atomic_file_error(path, errno);
    if (S_ISDIR(old->st_mode))
        return bp_atomic_file_error(path, EISDIR);
    // A rename would replace even a write-protected file, so the permission is checked here.
    bool writable = bp_path_descriptor(output->target) >= 0 || access(path, W_OK) == 0 || errno == ENOENT;
    return writable ? BP_OK : bp_atomic_file_error(path, errno);
}

// Returns whether the target is an open descriptor, a pipe or a device, which are written with no draft.
static bool is_direct(const bp_atomic_file *output, const struct stat *old)
{
    return bp_path_descriptor(output->target) >= 0 || (old->st_mode && !S_ISREG(old->st_mode));
}

static int open_directly(const bp_atomic_file *output)
{
    // A duplicate descriptor shares the file offset, so it does not overwrite what was printed there before.
    int named = bp_path_descriptor(output->target);
    return named >= 0 ? fcntl(named, F_DUPFD_CLOEXEC, 0) : open(output->target, O_WRONLY | O_CLOEXEC | O_NOCTTY);
}

// Locks an open file. Returns false if another writer holds the lock, or if `name` no longer leads to this file: its
// last writer may have renamed it between our open and our lock. A file system without locks counts as success.
static bool lock_file(int descriptor, const char *name)
{
    struct stat opened;
    struct stat named;
    return (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) && fstat(descriptor, &opened) == 0 &&
           lstat(name, &named) == 0 && same_inode(&opened, &named);
}

// Opens and locks an existing file. Returns its descriptor, or -1 with errno set: EBUSY if another writer has it.
static int open_and_lock(const char *name)
{
    int descriptor = open(name, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0 || lock_file(descriptor, name))
        return descriptor;
    (void)close(descriptor);
    errno = EBUSY;
    return -1;
}

// Creates and locks a draft under the first name that no live writer has. Returns its descriptor, or -1 with errno set.
// The draft of an existing file stays private until it is given that file's permissions.
static int open_draft(bp_atomic_file *output, const struct stat *old)
{
    for (int number = 0; number < BP_MAX_DRAFTS; number++) {
        if (!bp_path_name_draft(output->draft, output->target, number))
            return -1;
        int abandoned = open_and_lock(output->draft);
        if (abandoned >= 0) {
            (void)unlink(output->draft);
            (void)close(abandoned);
        }
        int descriptor = open(output->draft, O_RDWR | O_CLOEXEC | O_CREAT | O_EXCL, old->st_mode ? 0600 : 0666);
        // Stop on success or on a real error. If another writer has this name, try the next.
        if (descriptor < 0 ? errno != EEXIST : lock_file(descriptor, output->draft))
            return descriptor;
        if (descriptor >= 0)
            (void)close(descriptor);
    }
    errno = EBUSY;
    return -1;
}

// Makes output->file from a descriptor, which is -1 if opening failed, and gives a draft the old file's permissions.
static bp_status open_stream(bp_atomic_file *output, int descriptor, const struct stat *old)
{
    if (descriptor < 0)
        return bp_atomic_file_error(output->path, errno);
    if (output->draft[0] && old->st_mode)
        output->permissions_differ = !bp_platform_copy_permissions(descriptor, output->target, old);
    output->file = fdopen(descriptor, "w");
    if (output->file)
        return BP_OK;
    bp_status status = bp_atomic_file_error(output->path, errno);
    if (output->draft[0] && !output->keep_draft)
        (void)unlink(output->draft);
    (void)close(descriptor);
    return status;
}

bp_status bp_atomic_file_open(bp_atomic_file *output, const char *path)
{
    struct stat old;
    bp_status status = find_target(output, path, &old);
    if (status != BP_OK)
        return status;
    return open_stream(output, is_direct(output, &old) ? open_directly(output) : open_draft(output, &old), &old);
}

bp_status bp_atomic_file_reopen(bp_atomic_file *output, const char *path, bool draft)
{
    struct stat old;
    bp_status status = find_target(output, path, &old);
    if (status != BP_OK)
        return status;
    if (is_direct(output, &old))
        return bp_error_set(BP_ERROR_ARGUMENT, "cannot append to %s: it is a pipe, a device or an open stream", path);
    if (draft && !bp_path_name_draft(output->draft, output->target, 0))
        return bp_atomic_file_error(path, errno);
    output->keep_draft = true;
    int descriptor = open_and_lock(draft ? output->draft : output->target);
    if (descriptor < 0 && errno == EBUSY)
        return busy_error(output);
    return descriptor < 0 && errno == ENOENT ? BP_OK : open_stream(output, descriptor, &old);
}

bp_status bp_atomic_file_keep_drafts(const char *path, char kept[BP_PATH_SIZE])
{
    bp_atomic_file output;
    struct stat old;
    kept[0] = '\0';
    bp_status status = find_target(&output, path, &old);
    for (int number = 0; status == BP_OK && !is_direct(&output, &old) && number < BP_MAX_DRAFTS; number++) {
        int descriptor = bp_path_name_draft(output.draft, output.target, number) ? open_and_lock(output.draft) : -1;
        if (descriptor < 0)
            continue;
        if (lseek(descriptor, 0, SEEK_END) != 0 &&
            !(bp_path_name_unused_kept(kept, output.target) && rename(output.draft, kept) == 0))
            status = bp_atomic_file_error(output.draft, errno);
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
    if (!output->file || lock_file(fileno(output->file), output->draft))
        return BP_OK;
    output->draft[0] = '\0'; // the name is no longer ours to remove
    return busy_error(output);
}

// Sets the message for errno. If the draft is being kept, the message also says where the data is.
static bp_status draft_error(const bp_atomic_file *output)
{
    bp_status status = bp_atomic_file_error(output->path, errno);
    return output->keep_draft ? bp_error_set(status, "%s; the result is in %s", bp_error_message(), output->draft)
                              : status;
}

// Overwrites the file at `path` with the contents of `source`, and syncs it. Returns false on failure.
static bool copy_over(int source, const char *path)
{
    int target = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    if (target < 0)
        return false;
    char block[COPY_BUFFER_SIZE];
    ssize_t bytes = 1;
    for (off_t offset = 0; bytes > 0; offset += bytes)
        if ((bytes = pread(source, block, sizeof block, offset)) > 0)
            bytes = write(target, block, (size_t)bytes);
    bool copied = bytes == 0 && bp_platform_sync(target);
    return close(target) == 0 && copied;
}

// Renames the finished draft over the target. That is impossible for a mount point, or for another user's file in a
// sticky folder, and wrong if the permissions differ. The target is then overwritten instead. During that copy the
// draft has a name such as a.kept-1.csv (path.h), so that no later writer would delete it.
static bp_status replace_target(bp_atomic_file *output)
{
    if (!bp_platform_sync(fileno(output->file)))
        return draft_error(output);
    bool may_rename =
        !output->permissions_differ || access(output->target, F_OK) != 0; // the old file may have gone meanwhile
    if (may_rename && rename(output->draft, output->target) == 0) {
        sync_folder(output->target);
        return BP_OK;
    }
    output->keep_draft = true;
    char kept[BP_PATH_SIZE];
    if (bp_path_name_unused_kept(kept, output->target) && rename(output->draft, kept) == 0)
        memcpy(output->draft, kept, sizeof kept);
    if (!copy_over(fileno(output->file), output->target))
        return draft_error(output);
    (void)unlink(output->draft);
    return BP_OK;
}

// Closes the stream, and deletes the draft if `discard` is set. Closing releases the lock, so it comes last. Returns
// the result of fclose.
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
        status = replace_target(output);
    if (close_output(output, status != BP_OK && !output->keep_draft) != 0 && status == BP_OK)
        return bp_atomic_file_error(output->path, errno);
    return status;
}

bp_status bp_atomic_file_check(const char *path, uint64_t bytes)
{
    bp_atomic_file output = {0};
    struct stat old;
    bp_status status = find_target(&output, path, &old);
    // A pipe is not opened, because closing it again would signal the end of the file to its reader.
    if (status != BP_OK || S_ISFIFO(old.st_mode) || (status = bp_atomic_file_open(&output, path)) != BP_OK)
        return status;
    int descriptor = fileno(output.file);
    struct statvfs disk;
    if (write(descriptor, "", output.draft[0] ? 1 : 0) < 0) { // write a trial byte to a draft, but not to a device
        status = bp_atomic_file_error(path, errno);
    } else if (output.draft[0] && fstatvfs(descriptor, &disk) == 0 && disk.f_blocks > 0) {
        double free_bytes = (double)disk.f_bfree * (double)disk.f_frsize;
        if (free_bytes < (double)bytes)
            status = bp_error_set(BP_ERROR_IO, "cannot write %s: it needs at least %.3g MB, and the disk has %.3g MB",
                                  path, (double)bytes / 1e6, free_bytes / 1e6);
    }
    (void)close_output(&output, true);
    return status;
}
