// How the work was done, and what it cost. Nothing here reaches a result.
#ifndef BP_ENGINE_STATE_WORK_H
#define BP_ENGINE_STATE_WORK_H

#include "ballpit.h"
#include "base/platform.h"

#include <stdbool.h>

typedef enum bp_phase {
    BP_PHASE_FLY,
    BP_PHASE_SORT,
    BP_PHASE_FIND,
    BP_PHASE_RESOLVE,
    BP_PHASE_SERIAL, // all that one thread does while the others wait
    BP_PHASE_COUNT
} bp_phase;

typedef struct bp_work {
    int threads; // these three are what ran the last step, or would run the first; never AUTO
    bp_simd simd;
    bp_broadphase broadphase;
    int levels;                     // size classes in use
    uint64_t sorts, pair_tests;     // since the world was made or loaded
    uint64_t vector_contacts;       // likewise: those that the collision kernel resolved
    double seconds[BP_PHASE_COUNT]; // wall time while timing was on; the phases add up to the steps' time
    size_t bytes, peak_bytes;       // what the world holds
    size_t device_bytes;            // and the most that it has held on its device
    uint64_t allocations;
} bp_work;

typedef struct bp_device_facts {
    char name[256];
    bool is_gpu;
    uint64_t memory; // bytes
} bp_device_facts;

typedef struct bp_clock {
    bool running;
    double seconds[BP_PHASE_COUNT];
} bp_clock;

static inline double bp_clock_read(const bp_clock *clock)
{
    return clock->running ? bp_platform_seconds() : 0;
}

#endif
