// All that the project asks of an operating system. platform/ answers it with a file for each system, and with posix*.c
// for what Linux, macOS and the web share; cmake/Platform.cmake picks among them. They also hold the bodies of
// atomic_file.h and path.h. The rest of the library is plain C with POSIX threads, and the programs add only POSIX.
#ifndef BP_BASE_PLATFORM_H
#define BP_BASE_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// ---- For the library, on every system

// A clock that never goes back, from an arbitrary start.
double bp_platform_seconds(void);

// The processors that this process may keep busy: its affinity mask, cut down to its container's quota. At least 1.
int bp_platform_processors(void);

// The bytes that one of several processes could fill. They divide the machine's memory and the container's, but each
// has its own limit and its own address space.
uint64_t bp_platform_memory_share(int processes);

static inline uint64_t bp_platform_memory(void)
{
    return bp_platform_memory_share(1);
}

// Asks for large pages behind a block. It is only advice.
void bp_platform_prefer_large_pages(void *block, size_t bytes);

// The words for a value of errno. Unlike strerror, it is safe on any thread.
void bp_platform_describe_error(int cause, char *text, size_t size);

// Opens a file to read its bytes, or gives NULL and sets errno. `length` gets -1 for a pipe or a device.
FILE *bp_platform_open_to_read(const char *path, int64_t *length);

// The system's OpenCL library, and a function in a library. Either may be NULL, and then `why` has the reason.
void *bp_platform_load_opencl(char *why, size_t size);
void *bp_platform_find_function(void *library, const char *name, char *why, size_t size);

// ---- For the programs, which are not built for Windows

// The most bytes that this process has had resident.
uint64_t bp_platform_peak_memory(void);

// The processor's model, or "unknown".
void bp_platform_processor_name(char *name, size_t size);

// Sets the flag of each processor that a thread of this process may run on, and leaves the others alone.
enum { BP_MAX_PROCESSORS = 1024 };
void bp_platform_affinity(bool allowed[BP_MAX_PROCESSORS]);

// Waits until a file's bytes are on the disk. Where there is no disk, as for a pipe, that is so at once.
bool bp_platform_sync(int descriptor);

// Drops what a stream has not yet written.
void bp_platform_discard_buffer(FILE *file);

// The first place in `bytes` that holds `wanted`, or NULL.
const char *bp_platform_find_bytes(const char *bytes, size_t size, const char *wanted, size_t wanted_size);

// Gives a new file the mode, group and access control list (ACL) of the `old` one at `path`, and its owner if we are
// root. False if the group or the ACL could not be had: the mode is then left alone, since it would admit other people.
struct stat;
bool bp_platform_copy_permissions(int descriptor, const char *path, const struct stat *old);

#endif
