// Reads two clocks at once: wall-clock time, and the processor time of the calling thread. Processor time does not
// advance while another program has the thread's core, so it gives steadier timings on a busy machine.
#ifndef BP_ANALYSIS_CLOCKS_H
#define BP_ANALYSIS_CLOCKS_H

#include "base/platform.h"

#include <time.h>

typedef struct bp_clocks {
    double wall, processor; // in seconds
} bp_clocks;

static inline bp_clocks bp_clocks_now(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (bp_clocks){bp_platform_seconds(), (double)used.tv_sec + 1e-9 * (double)used.tv_nsec};
}

// Returns the time that has passed on each clock since `start`, which the same thread must have read.
static inline bp_clocks bp_clocks_since(bp_clocks start)
{
    bp_clocks now = bp_clocks_now();
    return (bp_clocks){now.wall - start.wall, now.processor - start.processor};
}

#endif
