// The threads. A routine runs once for each worker, and the call returns when all have finished: that is the engine's
// only barrier. Since no result depends on the number of threads, it is free to follow the state of the machine.
#ifndef BP_ENGINE_CPU_THREADS_H
#define BP_ENGINE_CPU_THREADS_H

#include "engine/state/work.h"

typedef struct bp_share {
    double start; // of its share of the balls, from 0 to 1
    double busy;  // seconds in routines since the shares were last set
} bp_share;

typedef struct bp_threads {
    int wanted;      // the caller's setting, as of the last step
    int offered;     // by OpenMP, the affinity mask and the container
    int size;        // how many are at work
    double contacts; // for each ball, in recent substeps

    bp_share *shares; // and one more, whose start is 1

    // With the default setting, threads that do not pay are dropped for a while.
    int allowed;
    double wall, alone; // recent time in routines, and an estimate of what one thread would have taken
    double retry_at, patience;

    bp_clock *clock;
} bp_threads;

typedef void bp_routine(void *context, int thread);

void bp_threads_create(bp_threads *threads, bp_clock *clock);

// Takes on `size` shares with equal shares. The array has room for one more.
void bp_threads_form(bp_threads *threads, bp_share *shares, int size);

// Moves work from the shares that took longer to those that waited for them. Cores differ, and so do crowds: where
// half of the balls are a dense gas and half a thin one, this makes two threads 1.3 times as fast.
void bp_threads_balance(bp_threads *threads);

// The size that suits this many balls.
int bp_threads_advise(const bp_threads *threads, int wanted, size_t balls);

static inline void bp_threads_note_contacts(bp_threads *threads, int64_t contacts, size_t balls)
{
    threads->contacts += ((double)contacts / ((double)balls + 1) - threads->contacts) / 16;
}

// Between steps: judges the recent routines, which may change the advice.
void bp_threads_review(bp_threads *threads);

// How many threads a request for this many really gets.
int bp_threads_granted(int size);

void bp_threads_run(bp_threads *threads, bp_phase phase, bp_routine *routine, void *context);

// The same without the clocks, for work outside a step.
void bp_threads_spread(int size, bp_routine *routine, void *context);

// Where a thread's share of `count` things begins. Shares are whole cache lines of words.
static inline size_t bp_threads_start(const bp_threads *threads, size_t count, int thread)
{
    return thread == threads->size ? count : (size_t)(threads->shares[thread].start * (double)count) / 16 * 16;
}

// The same for equal shares.
static inline size_t bp_threads_share(size_t count, int thread, int size)
{
    return thread == size ? count : count * (size_t)thread / (size_t)size / 16 * 16;
}

#endif
