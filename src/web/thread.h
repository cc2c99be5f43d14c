// How the window gives the simulation's coroutine its turns. viewer/thread.h has the rest.
#ifndef BP_WEB_THREAD_H
#define BP_WEB_THREAD_H

// The seconds until the coroutine has something to do: 0 or less if it has now, and infinity if there is none.
double bp_thread_idle_seconds(void);

// Runs it until it waits, or until the first place where it can give way after this long.
void bp_thread_run_for(double seconds);

#endif
