// The simulation's thread, with the one lock and the one condition that it shares with the window. In a browser it is a
// coroutine (web/thread.c), which gives way to the window only in bp_thread_wait and bp_thread_yield.
#ifndef BP_VIEWER_THREAD_H
#define BP_VIEWER_THREAD_H

#include "ballpit.h"

typedef struct bp_thread bp_thread;

// *thread is set before `run` is called. Errors: MEMORY.
bp_status bp_thread_start(bp_thread **thread, void (*run)(void *argument), void *argument);

// Waits for `run` to return, and frees the thread.
void bp_thread_join(bp_thread *thread);

void bp_thread_lock(bp_thread *thread);
void bp_thread_unlock(bp_thread *thread);

// The thread calls this with the lock held. It lets go of the lock until a signal, for at most `seconds`, which may be
// 0 or less.
void bp_thread_wait(bp_thread *thread, double seconds);
void bp_thread_signal(bp_thread *thread);

// Marks a place in long work, with the lock not held, where the window may have a turn.
void bp_thread_yield(void);

#endif
