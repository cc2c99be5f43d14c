// Everything that the project needs from an operating system. platform/ implements it with one file for each system,
// and with posix*.c for what Linux, macOS and the web share; cmake/Platform.cmake picks the files. They also implement
// most of atomic_file.h and path.h. The rest of the library is plain C with POSIX threads, and the programs built on it
// need only POSIX besides.
#ifndef BP_BASE_PLATFORM_H
#define BP_BASE_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// ---- For the library, on every system

// Reads a monotonic clock, whose start is arbitrary.
double bp_platform_seconds(void);

// Returns how many processors this process may keep busy: those of its affinity mask, limited by its container's quota.
// The result is at least 1.
int bp_platform_processors(void);

// Returns how many bytes each of `processes` processes on this machine could use. The processes divide the memory of
// the machine or container, but each has its own limit on address space.
uint64_t bp_platform_memory_per_process(int processes);

static inline uint64_t bp_platform_memory(void)
{
    return bp_platform_memory_per_process(1);
}

// Advises the system to back a block with large pages, where it can.
void bp_platform_prefer_large_pages(void *block, size_t bytes);

// Writes the description of a value of errno. Unlike strerror, it is thread-safe.
void bp_platform_describe_error(int cause, char *text, size_t size);

// Opens a file for binary reading, or returns NULL and sets errno. `length` gets its size in bytes, or -1 for a pipe or
// a device.
FILE *bp_platform_open_to_read(const char *path, int64_t *length);

// Load the system's OpenCL library, and look up a function in it. On failure they return NULL, and write the reason to
// `why`.
void *bp_platform_load_opencl(char *why, size_t size);
void *bp_platform_find_function(void *library, const char *name, char *why, size_t size);

// ---- Not implemented on Windows, where only the library is built

// Returns the peak resident memory of this process, in bytes.
uint64_t bp_platform_peak_memory(void);

// Writes the name of the processor's model, or "unknown".
void bp_platform_processor_name(char *name, size_t size);

// Sets allowed[n] for each processor n that a thread of this process may run on, and leaves the other entries alone.
enum { BP_MAX_PROCESSORS = 1024 };
void bp_platform_affinity(bool allowed[BP_MAX_PROCESSORS]);

// Waits until a file's bytes are on the disk, and returns false on failure. It succeeds at once for something that has
// no disk, such as a pipe.
bool bp_platform_sync(int descriptor);

// Drops what a stream has not yet written.
void bp_platform_discard_buffer(FILE *file);

// Returns the first occurrence of `wanted` in `bytes`, or NULL, as memmem does.
const char *bp_platform_find_bytes(const char *bytes, size_t size, const char *wanted, size_t wanted_size);

// Gives the open file `descriptor` the mode, group and access control list (ACL) of the file at `path`, whose status is
// `old`, and also its owner if we are root. Returns false if the group or the ACL could not be copied. The mode is then
// left alone, because it would give access to the wrong users.
struct stat;
bool bp_platform_copy_permissions(int descriptor, const char *path, const struct stat *old);

#endif
