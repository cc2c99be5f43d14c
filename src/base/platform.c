#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for sched_getaffinity, madvise
#include "base/platform.h"

#include "base/control_group.h"

#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

enum { LINE_SIZE = 512, LARGE_PAGE = 2 << 20 };

// Copies what follows `prefix` on the first line of a file that starts with it.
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

double bp_platform_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int bp_platform_processors(void)
{
#ifdef _OPENMP
    // OpenMP pins the first thread when it is told to bind, and then only it knows the mask that the process had.
    double processors = omp_get_num_procs();
#else
    cpu_set_t allowed;
    double processors = (double)(sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                                     : sysconf(_SC_NPROCESSORS_ONLN));
#endif
    processors = fmin(processors, bp_control_group_processors(""));
    return processors >= 1 ? (int)processors : 1;
}

uint64_t bp_platform_memory_share(int processes)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    bytes = fmin(bytes, bp_control_group_memory("")) / processes;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        bytes = fmin(bytes, (double)limit.rlim_cur);
    return (uint64_t)bytes;
}

uint64_t bp_platform_memory(void)
{
    return bp_platform_memory_share(1);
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
