// Runs passes on OpenMP threads, chooses how many to use, and balances the work among them.
//
// A pass calls one function on every thread, and returns when all have finished: that is the engine's only barrier. No
// result depends on the number of threads or on their shares of the balls, so both can be tuned from measured times.
#ifndef BP_ENGINE_CPU_THREADS_H
#define BP_ENGINE_CPU_THREADS_H

#include "engine/state/work.h"

typedef struct bp_thread_share {
    double start; // the fraction of the balls that come before this thread's
    double busy;  // the thread's seconds in passes since the shares were last set
} bp_thread_share;

typedef struct bp_threads {
    int requested;            // the caller's setting as of the last step, or 0 for automatic
    int available;            // the most that OpenMP, the affinity mask and the container's quota allow
    int size;                 // the number in use
    double contacts_per_ball; // a moving average over recent substeps

    bp_thread_share *shares; // one for each thread, and a last one whose start is 1

    // `limit` caps the automatic number of threads. It is lowered for a while whenever threads prove inefficient.
    int limit;
    double parallel_seconds, serial_seconds; // recent time in passes, and an estimate of what one thread would take
    double retry_at;                         // the bp_platform_seconds at which the limit is lifted
    double backoff;                          // the seconds for which the next lowering will last

    bp_phase_timer *timer;
} bp_threads;

typedef void bp_thread_function(void *context, int thread);

void bp_threads_init(bp_threads *threads, bp_phase_timer *timer);

// Starts to use `size` threads with equal shares. The caller owns `shares`, which has size + 1 entries.
void bp_threads_resize(bp_threads *threads, bp_thread_share *shares, int size);

// Moves work from the threads that took longer to those that waited for them. Cores differ in speed, and regions in
// cost: where half of the balls are packed densely and half thinly, this makes two threads 1.3 times as fast.
void bp_threads_balance(bp_threads *threads);

// Returns `requested`, or if that is 0, the number of threads that suits this many balls.
int bp_threads_choose_size(const bp_threads *threads, int requested, size_t balls);

// Updates the moving average after a substep. The 1 avoids a division by zero.
static inline void bp_threads_record_contacts(bp_threads *threads, int64_t contacts, size_t balls)
{
    threads->contacts_per_ball += ((double)contacts / ((double)balls + 1) - threads->contacts_per_ball) / 16;
}

// Lowers or lifts `limit`, from the times of recent passes. It is called between steps.
void bp_threads_update_limit(bp_threads *threads);

// Returns how many threads OpenMP would really run if asked for `size`.
int bp_threads_granted(int size);

// Runs a pass, and adds its time to a phase of the timer and to the times from which threads are tuned.
void bp_threads_run(bp_threads *threads, bp_phase phase, bp_thread_function *function, void *context);

// Runs a pass on `size` threads and records nothing, for work outside a step.
void bp_threads_run_untimed(int size, bp_thread_function *function, void *context);

// Returns the index at which a thread's share of `count` items starts. That is a multiple of 16, so that no two threads
// write to the same cache line of 32-bit words.
static inline size_t bp_threads_share_start(const bp_threads *threads, size_t count, int thread)
{
    return thread == threads->size ? count : (size_t)(threads->shares[thread].start * (double)count) / 16 * 16;
}

// Does the same for `size` equal shares.
static inline size_t bp_threads_equal_start(size_t count, int thread, int size)
{
    return thread == size ? count : count * (size_t)thread / (size_t)size / 16 * 16;
}

#endif
