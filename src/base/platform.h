// All that the project asks of the operating system beyond C and POSIX.
#ifndef BP_BASE_PLATFORM_H
#define BP_BASE_PLATFORM_H

#include <stddef.h>
#include <stdint.h>

// A clock that never goes back, from an arbitrary start.
double bp_platform_seconds(void);

// The processors that this process may keep busy: its affinity mask, cut down to its container's quota. At least 1.
int bp_platform_processors(void);

// The bytes that this process could fill: the machine's memory, cut down to its container's and its own limit.
uint64_t bp_platform_memory(void);

// The same for one of several processes, which divide the machine's and the container's, but each have their own limit.
uint64_t bp_platform_memory_share(int processes);

// The most bytes that this process has had resident.
uint64_t bp_platform_peak_memory(void);

// The processor's model, or "unknown".
void bp_platform_processor_name(char *name, size_t size);

// Asks for large pages behind a block. It is only advice.
void bp_platform_prefer_large_pages(void *block, size_t bytes);

#endif
