// Statistics on how the steps were computed and what they cost, for benchmarks and reports. Nothing here affects a
// result.
#ifndef BP_ENGINE_STATE_WORK_H
#define BP_ENGINE_STATE_WORK_H

#include "ballpit.h"
#include "base/platform.h"

#include <stdbool.h>

// The parts of a step that are timed separately.
typedef enum bp_phase {
    BP_PHASE_FLY,     // moving the balls
    BP_PHASE_SORT,    // sorting them by position
    BP_PHASE_FIND,    // finding the pairs that overlap
    BP_PHASE_RESOLVE, // resolving their contacts
    BP_PHASE_SERIAL,  // the rest of the step, which one thread does while the others wait
    BP_PHASE_COUNT
} bp_phase;

// What bp_inspect_work returns. Counts run from when the world was created or loaded.
typedef struct bp_work_stats {
    int threads; // this and the next two are what the last step used, or the first would use; never AUTO
    bp_simd simd;
    bp_broadphase broadphase;
    int levels;                     // the number of the grid's levels, each of which holds one range of radii
    uint64_t sorts, pair_tests;     // sorts of all the balls, and pairs tested for overlap
    uint64_t vector_contacts;       // contacts that the CPU resolved with vector instructions
    double seconds[BP_PHASE_COUNT]; // wall-clock time while timing was on; the phases add up to the steps' time
    size_t bytes, peak_bytes;       // the world's host memory, now and at its peak
    size_t device_bytes;            // its peak memory on a device
    uint64_t allocations;           // calls of the world's allocator
} bp_work_stats;

// The description of an OpenCL device.
typedef struct bp_device_info {
    char name[256];
    bool is_gpu;
    uint64_t memory; // bytes
} bp_device_info;

// Accumulates the time spent in each phase, while timing is on.
typedef struct bp_phase_timer {
    bool enabled;
    double seconds[BP_PHASE_COUNT];
} bp_phase_timer;

// Returns the system's time in seconds. While timing is off it returns 0, and so costs nearly nothing.
static inline double bp_phase_timer_now(const bp_phase_timer *timer)
{
    return timer->enabled ? bp_platform_seconds() : 0;
}

#endif
