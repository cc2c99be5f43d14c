// The page's version of viewer/thread.c. Browsers do not let a page that is opened from a disk share memory between
// threads, so the simulation is a coroutine (an Emscripten fiber) that takes turns with the window. Only one of the two
// runs at a time, so the mutex has nothing to do.
#include "viewer/thread.h"

#include "base/platform.h"

#include <emscripten/fiber.h>
#include <math.h>
#include <stdalign.h>

enum {
    STACK_BYTES = 4 << 20,
    SAVED_BYTES = 1 << 16 // for WebAssembly's own stack of locals, which is copied out while a fiber is suspended
};

static struct {
    emscripten_fiber_t fiber, window_fiber;
    void *(*run)(void *argument);
    bool alive, running;     // the coroutine has started and not ended; it is the coroutine's turn now
    double due, end_of_turn; // when the coroutine next has work, and when it should yield; from bp_platform_seconds
    alignas(16) char stack[STACK_BYTES], saved[SAVED_BYTES], window_saved[SAVED_BYTES];
} thread;

// Switches to the window, which resumes the coroutine at the time `due` (0 for soon) or after bp_thread_signal.
static void suspend(double due)
{
    thread.due = due;
    thread.running = false;
    emscripten_fiber_swap(&thread.fiber, &thread.window_fiber);
}

static void fiber_main(void *argument)
{
    thread.run(argument);
    thread.alive = false;
    suspend(INFINITY); // a fiber must never return
}

bp_status bp_thread_start(void *(*run)(void *argument), void *argument)
{
    thread.run = run;
    thread.alive = true;
    thread.due = 0;
    emscripten_fiber_init(&thread.fiber, fiber_main, argument, thread.stack, STACK_BYTES, thread.saved, SAVED_BYTES);
    emscripten_fiber_init_from_current_context(&thread.window_fiber, thread.window_saved, SAVED_BYTES);
    return BP_OK;
}

double bp_thread_idle_seconds(void)
{
    return thread.alive ? thread.due - bp_platform_seconds() : INFINITY;
}

void bp_thread_run_for(double seconds)
{
    thread.end_of_turn = bp_platform_seconds() + seconds;
    thread.running = true;
    emscripten_fiber_swap(&thread.window_fiber, &thread.fiber);
}

void bp_thread_join(void)
{
    while (thread.alive)
        bp_thread_run_for(INFINITY);
}

void bp_thread_lock(void)
{
}

void bp_thread_unlock(void)
{
}

void bp_thread_wait(double seconds)
{
    if (seconds > 0)
        suspend(bp_platform_seconds() + seconds);
    else
        bp_thread_yield();
}

void bp_thread_signal(void)
{
    thread.due = 0;
}

void bp_thread_yield(void)
{
    if (thread.running && bp_platform_seconds() >= thread.end_of_turn)
        suspend(0);
}
