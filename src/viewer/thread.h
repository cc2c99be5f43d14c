// The simulation's thread, with the one mutex and the one condition variable that it shares with the window. There is
// one such thread at a time. thread.c implements it with POSIX threads. In a browser it is a coroutine (web/thread.c),
// which lets the window run only inside bp_thread_wait and bp_thread_yield.
#ifndef BP_VIEWER_THREAD_H
#define BP_VIEWER_THREAD_H

#include "ballpit.h"

// Starts the thread, which calls run(argument). Errors: MEMORY.
bp_status bp_thread_start(void *(*run)(void *argument), void *argument);

// Waits for `run` to return.
void bp_thread_join(void);

void bp_thread_lock(void);
void bp_thread_unlock(void);

// The thread calls this with the mutex held. It releases the mutex until bp_thread_signal is called, but for at most
// `seconds`, which may be 0 or less.
void bp_thread_wait(double seconds);
void bp_thread_signal(void);

// Lets the window run, if the thread is a coroutine whose time is up. Call it in long work, without the mutex.
void bp_thread_yield(void);

// Only the coroutine has these two, with which web/window.c schedules it. The first returns the seconds until it has
// work: 0 or less if it has some now, and infinity if it is not running. The second runs it until it waits, or until it
// yields after `seconds`.
double bp_thread_idle_seconds(void);
void bp_thread_run_for(double seconds);

#endif
