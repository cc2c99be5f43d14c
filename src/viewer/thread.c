// The simulation's thread (see thread.h), on POSIX threads.
#include "viewer/thread.h"

#include "base/error.h"

#include <math.h>
#include <pthread.h>
#include <time.h>

static pthread_t thread;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t signalled = PTHREAD_COND_INITIALIZER;

bp_status bp_thread_start(void *(*run)(void *argument), void *argument)
{
    if (pthread_create(&thread, NULL, run, argument) != 0)
        return bp_error_set(BP_ERROR_MEMORY, "cannot start the simulation's thread");
    return BP_OK;
}

void bp_thread_join(void)
{
    pthread_join(thread, NULL);
}

void bp_thread_lock(void)
{
    pthread_mutex_lock(&mutex);
}

void bp_thread_unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

// The timeout uses the time of day, the only clock that every system can wait on. If that clock is set back, the
// window's next signal still ends the wait.
void bp_thread_wait(double seconds)
{
    if (seconds <= 0)
        return;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long long nanoseconds = until.tv_nsec + llround(seconds * 1e9);
    until.tv_sec += (time_t)(nanoseconds / 1000000000);
    until.tv_nsec = (long)(nanoseconds % 1000000000);
    pthread_cond_timedwait(&signalled, &mutex, &until);
}

void bp_thread_signal(void)
{
    pthread_cond_signal(&signalled);
}

void bp_thread_yield(void)
{
    // The operating system schedules real threads, so there is nothing to do.
}
