// platform.h for WebAssembly under Emscripten: one thread, a heap that grows up to a limit, and files that live in
// memory.
#include "base/platform.h"
#include "base/platform/posix.h"

#include <emscripten/heap.h>
#include <stdio_ext.h>
#include <sys/stat.h>

const char bp_posix_opencl_name[] = "OpenCL"; // loading it always fails

int bp_platform_processors(void)
{
    return 1;
}

uint64_t bp_platform_memory_per_process(int processes)
{
    (void)processes;
    return emscripten_get_heap_max();
}

void bp_platform_prefer_large_pages(void *block, size_t bytes)
{
    (void)block;
    (void)bytes;
}

// The heap never shrinks, so its size is its peak.
uint64_t bp_platform_peak_memory(void)
{
    return emscripten_get_heap_size();
}

void bp_platform_processor_name(char *name, size_t size)
{
    (void)snprintf(name, size, "WebAssembly");
}

void bp_platform_affinity(bool allowed[BP_MAX_PROCESSORS])
{
    allowed[0] = true;
}

bool bp_platform_sync(int descriptor)
{
    (void)descriptor;
    return true;
}

void bp_platform_discard_buffer(FILE *file)
{
    (void)__fpurge(file);
}

bool bp_posix_copy_access(int descriptor, const char *path, mode_t mode)
{
    (void)path;
    (void)fchmod(descriptor, mode);
    return true;
}
