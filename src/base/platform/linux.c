// platform.h for Linux, where a container or a batch system may give a process less than the machine has.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include "base/platform.h"
#include "base/platform/linux_control_group.h"
#include "base/platform/posix.h"

#include <errno.h>
#include <linux/limits.h>
#include <math.h>
#include <sched.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

enum { LINE_SIZE = 512, LARGE_PAGE = 2 << 20 };

const char bp_posix_opencl_name[] = "libOpenCL.so.1";

// Finds the first line of a file that starts with `prefix`, and copies the rest of it. Returns false if there is none.
static bool read_line(const char *path, const char *prefix, char rest[LINE_SIZE])
{
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    char line[LINE_SIZE];
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = strncmp(line, prefix, strlen(prefix)) == 0;
    (void)fclose(file);
    if (found) {
        line[strcspn(line, "\n")] = '\0';
        (void)snprintf(rest, LINE_SIZE, "%s", line + strlen(prefix));
    }
    return found;
}

int bp_platform_processors(void)
{
#ifdef _OPENMP
    // With OMP_PROC_BIND, OpenMP pins the first thread at start-up, and only OpenMP still knows the process's own mask.
    double processors = omp_get_num_procs();
#else
    cpu_set_t allowed;
    double processors = (double)(sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                                     : sysconf(_SC_NPROCESSORS_ONLN));
#endif
    processors = fmin(processors, bp_linux_control_group_processors(""));
    return processors >= 1 ? (int)processors : 1;
}

uint64_t bp_platform_memory_per_process(int processes)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    bytes = fmin(bytes, bp_linux_control_group_memory("")) / processes;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        bytes = fmin(bytes, (double)limit.rlim_cur);
    return (uint64_t)bytes;
}

uint64_t bp_platform_peak_memory(void)
{
    // getrusage would also count what the parent process held before exec.
    char kibibytes[LINE_SIZE];
    return read_line("/proc/self/status", "VmHWM:", kibibytes) ? 1024 * strtoull(kibibytes, NULL, 10) : 0;
}

void bp_platform_processor_name(char *name, size_t size)
{
    char model[LINE_SIZE];
    bool known = read_line("/proc/cpuinfo", "model name", model);
    (void)snprintf(name, size, "%s", known ? model + strspn(model, " \t:") : "unknown");
}

void bp_platform_prefer_large_pages(void *block, size_t bytes)
{
    size_t lead = (LARGE_PAGE - (uintptr_t)block % LARGE_PAGE) % LARGE_PAGE;
    if (bytes >= lead + LARGE_PAGE)
        (void)madvise((char *)block + lead, (bytes - lead) / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
}

// If OpenMP binds threads to places (sets of processors), this thread's mask holds only the first place, so the other
// places are added.
void bp_platform_affinity(bool allowed[BP_MAX_PROCESSORS])
{
    cpu_set_t mask;
    if (sched_getaffinity(0, sizeof mask, &mask) != 0)
        CPU_ZERO(&mask);
#ifdef _OPENMP
    for (int place = 0; place < omp_get_num_places(); place++) {
        int ids[CPU_SETSIZE];
        int count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE)
            continue;
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; i++)
            CPU_SET((size_t)ids[i], &mask);
    }
#endif
    for (size_t processor = 0; processor < BP_MAX_PROCESSORS; processor++)
        if (CPU_ISSET(processor, &mask))
            allowed[processor] = true;
}

bool bp_platform_sync(int descriptor)
{
    return fsync(descriptor) == 0 || errno == EINVAL;
}

void bp_platform_discard_buffer(FILE *file)
{
    __fpurge(file);
}

// Copies the access control list (ACL) in the extended attribute `name`. If the old file has none, the new one must
// lose any that it inherited from its folder. Returns false on failure, but true if the file system has no such ACLs.
static bool copy_acl(int descriptor, const char *path, const char *name)
{
    void *list = malloc(XATTR_SIZE_MAX);
    ssize_t size = list ? getxattr(path, name, list, XATTR_SIZE_MAX) : -1;
    bool copied = size >= 0 ? fsetxattr(descriptor, name, list, (size_t)size, 0) == 0
                            : errno == ENOTSUP || errno == ENOENT ||
                                  (errno == ENODATA && (fremovexattr(descriptor, name) == 0 || errno == ENODATA));
    free(list);
    return copied;
}

bool bp_posix_copy_access(int descriptor, const char *path, mode_t mode)
{
    if (!copy_acl(descriptor, path, "system.posix_acl_access"))
        return false;
    (void)fchmod(descriptor, mode);                       // some file systems have no modes
    return copy_acl(descriptor, path, "system.nfs4_acl"); // fchmod would rewrite this ACL, so it is last
}
