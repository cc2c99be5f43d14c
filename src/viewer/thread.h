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

// The thread calls this with the mutex held. The call releases the mutex and sleeps until bp_thread_signal is called or
// `seconds` have passed. If `seconds` is 0 or less, it does not sleep.
void bp_thread_wait(double seconds);
void bp_thread_signal(void);

// Lets the window run, if the thread is a coroutine whose time is up. Call it in long work, without the mutex.
void bp_thread_yield(void);

// These two exist only in a browser, where web/window.c uses them to schedule the coroutine. The first returns the
// seconds until the coroutine has work: 0 or less if it has some now, and infinity if it has not started or has ended.
// The second runs the coroutine until it calls bp_thread_wait to sleep, or yields after `seconds` have passed.
double bp_thread_idle_seconds(void);
void bp_thread_run_for(double seconds);

#endif
