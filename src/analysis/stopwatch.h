// Two clocks for timing: the wall's, and the calling thread's processor time, which stands still while another program
// has the thread's core.
#ifndef BP_ANALYSIS_STOPWATCH_H
#define BP_ANALYSIS_STOPWATCH_H

#include "base/platform.h"

#include <time.h>

// In seconds.
typedef struct bp_stopwatch {
    double wall, processor;
} bp_stopwatch;

static inline bp_stopwatch bp_stopwatch_start(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (bp_stopwatch){bp_platform_seconds(), (double)used.tv_sec + 1e-9 * (double)used.tv_nsec};
}

// The time since a start in the same thread.
static inline bp_stopwatch bp_stopwatch_read(bp_stopwatch start)
{
    bp_stopwatch now = bp_stopwatch_start();
    return (bp_stopwatch){now.wall - start.wall, now.processor - start.processor};
}

#endif
