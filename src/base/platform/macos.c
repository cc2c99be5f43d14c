// platform.h for macOS, which has no affinity masks or control groups, and chooses page sizes itself.
#include "base/platform.h"
#include "base/platform/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/acl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysctl.h>
#include <unistd.h>

const char bp_posix_opencl_name[] = "/System/Library/Frameworks/OpenCL.framework/OpenCL";

int bp_platform_processors(void)
{
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    return processors >= 1 ? (int)processors : 1;
}

uint64_t bp_platform_memory_per_process(int processes)
{
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / (uint64_t)processes;
}

void bp_platform_prefer_large_pages(void *block, size_t bytes)
{
    (void)block;
    (void)bytes;
}

uint64_t bp_platform_peak_memory(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (uint64_t)usage.ru_maxrss : 0; // bytes, unlike on Linux
}

void bp_platform_processor_name(char *name, size_t size)
{
    size_t length = size;
    if (sysctlbyname("machdep.cpu.brand_string", name, &length, NULL, 0) != 0)
        (void)snprintf(name, size, "unknown");
}

void bp_platform_affinity(bool allowed[BP_MAX_PROCESSORS])
{
    for (int processor = 0; processor < bp_platform_processors() && processor < BP_MAX_PROCESSORS; processor++)
        allowed[processor] = true;
}

// On macOS only F_FULLFSYNC flushes the drive's own cache. A network file system may offer no more than fsync.
bool bp_platform_sync(int descriptor)
{
    return fcntl(descriptor, F_FULLFSYNC) == 0 || fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP;
}

void bp_platform_discard_buffer(FILE *file)
{
    (void)fpurge(file);
}

// If the old file has no access control list (ACL), setting an empty one removes any that the new file inherited from
// its folder.
bool bp_posix_copy_access(int descriptor, const char *path, mode_t mode)
{
    acl_t list = acl_get_file(path, ACL_TYPE_EXTENDED);
    if (!list && (errno == ENOENT || errno == ENOTSUP))
        list = acl_init(0);
    if (!list)
        return false;
    bool copied = acl_set_fd_np(descriptor, list, ACL_TYPE_EXTENDED) == 0 || errno == ENOTSUP;
    (void)acl_free(list);
    if (copied)
        (void)fchmod(descriptor, mode); // some file systems have no modes
    return copied;
}
