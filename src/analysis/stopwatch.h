// Reads two clocks at once: wall-clock time, and the processor time of the calling thread. Processor time does not
// advance while another program has the thread's core, so it gives steadier timings on a busy machine.
#ifndef BP_ANALYSIS_STOPWATCH_H
#define BP_ANALYSIS_STOPWATCH_H

#include "base/platform.h"

#include <time.h>

typedef struct bp_stopwatch {
    double wall, processor; // in seconds
} bp_stopwatch;

static inline bp_stopwatch bp_stopwatch_start(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (bp_stopwatch){bp_platform_seconds(), (double)used.tv_sec + 1e-9 * (double)used.tv_nsec};
}

// Returns the time that has passed on each clock since `start`, which the same thread must have read.
static inline bp_stopwatch bp_stopwatch_read(bp_stopwatch start)
{
    bp_stopwatch now = bp_stopwatch_start();
    return (bp_stopwatch){now.wall - start.wall, now.processor - start.processor};
}

#endif
