// The functions of platform.h that are the same on Linux, macOS and the web.
#include "base/platform/posix.h"

#include "base/platform.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double bp_platform_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void bp_platform_describe_error(int cause, char *text, size_t size)
{
    (void)strerror_r(cause, text, size);
}

FILE *bp_platform_open_to_read(const char *path, int64_t *length)
{
    FILE *file = fopen(path, "rbe");
    struct stat info;
    *length = file && fstat(fileno(file), &info) == 0 && S_ISREG(info.st_mode) ? info.st_size : -1;
    return file;
}

static void *note_dlerror(void *found, char *why, size_t size)
{
    if (!found)
        (void)snprintf(why, size, "%s", dlerror());
    return found;
}

void *bp_platform_load_opencl(char *why, size_t size)
{
    return note_dlerror(dlopen(bp_posix_opencl_name, RTLD_NOW | RTLD_LOCAL), why, size);
}

void *bp_platform_find_function(void *library, const char *name, char *why, size_t size)
{
    return note_dlerror(dlsym(library, name), why, size);
}

bool bp_platform_copy_permissions(int descriptor, const char *path, const struct stat *old)
{
    // Only root may change the owner, so the group alone is tried next. If that fails too, it may already be right.
    struct stat now;
    if (fchown(descriptor, old->st_uid, old->st_gid) != 0 && fchown(descriptor, (uid_t)-1, old->st_gid) != 0 &&
        (fstat(descriptor, &now) != 0 || now.st_gid != old->st_gid))
        return false;
    return bp_posix_copy_access(descriptor, path, old->st_mode & 0777);
}
