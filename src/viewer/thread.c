#include "viewer/thread.h"

#include "base/error.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

struct bp_thread {
    pthread_t handle;
    pthread_mutex_t lock;
    pthread_cond_t signalled;
    void (*run)(void *argument);
    void *argument;
};

static void *enter(void *argument)
{
    const bp_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

static void destroy(bp_thread *thread)
{
    pthread_cond_destroy(&thread->signalled);
    pthread_mutex_destroy(&thread->lock);
    free(thread);
}

bp_status bp_thread_start(bp_thread **thread, void (*run)(void *argument), void *argument)
{
    bp_thread *made = *thread = malloc(sizeof *made);
    if (made) {
        *made = (bp_thread){.run = run, .argument = argument};
        pthread_mutex_init(&made->lock, NULL);
        pthread_cond_init(&made->signalled, NULL);
        if (pthread_create(&made->handle, NULL, enter, made) == 0)
            return BP_OK;
        destroy(made);
    }
    *thread = NULL;
    return bp_error_set(BP_ERROR_MEMORY, "cannot start the simulation's thread");
}

void bp_thread_join(bp_thread *thread)
{
    pthread_join(thread->handle, NULL);
    destroy(thread);
}

void bp_thread_lock(bp_thread *thread)
{
    pthread_mutex_lock(&thread->lock);
}

void bp_thread_unlock(bp_thread *thread)
{
    pthread_mutex_unlock(&thread->lock);
}

// Only the time of day can bound the wait on every system. If that is set back, the window's next signal ends the wait.
void bp_thread_wait(bp_thread *thread, double seconds)
{
    if (seconds <= 0)
        return;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long long nanoseconds = until.tv_nsec + llround(seconds * 1e9);
    until.tv_sec += (time_t)(nanoseconds / 1000000000);
    until.tv_nsec = (long)(nanoseconds % 1000000000);
    pthread_cond_timedwait(&thread->signalled, &thread->lock, &until);
}

void bp_thread_signal(bp_thread *thread)
{
    pthread_cond_signal(&thread->signalled);
}

void bp_thread_yield(void)
{
    // The system shares out the processor among real threads.
}
