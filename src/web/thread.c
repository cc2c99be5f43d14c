// A page that is opened from a disk may not share memory between threads. So the simulation runs on a stack of its own,
// in turns with the window. Only one of them runs at a time, and the lock has nothing to do.
#include "web/thread.h"

#include "base/platform.h"
#include "viewer/thread.h"

#include <emscripten/fiber.h>
#include <math.h>
#include <stdalign.h>

enum {
    STACK_BYTES = 4 << 20,
    SAVED_BYTES = 1 << 16 // WebAssembly's own stack of locals, which is copied out while a coroutine is stopped
};

struct bp_thread {
    emscripten_fiber_t own, window;
    void (*run)(void *argument);
    void *argument;
    bool alive, running;
    double due, end_of_turn; // on the clock
    alignas(16) char stack[STACK_BYTES], own_saved[SAVED_BYTES], window_saved[SAVED_BYTES];
};

static bp_thread only;

static void give_way(double due)
{
    only.due = due;
    only.running = false;
    emscripten_fiber_swap(&only.own, &only.window);
}

static void enter(void *unused)
{
    (void)unused;
    only.run(only.argument);
    only.alive = false;
    give_way(INFINITY); // a fiber must never return
}

bp_status bp_thread_start(bp_thread **thread, void (*run)(void *argument), void *argument)
{
    *thread = &only;
    only.run = run;
    only.argument = argument;
    only.alive = true;
    only.due = 0;
    emscripten_fiber_init(&only.own, enter, NULL, only.stack, STACK_BYTES, only.own_saved, SAVED_BYTES);
    emscripten_fiber_init_from_current_context(&only.window, only.window_saved, SAVED_BYTES);
    return BP_OK;
}

double bp_thread_idle_seconds(void)
{
    return only.alive ? only.due - bp_platform_seconds() : INFINITY;
}

void bp_thread_run_for(double seconds)
{
    only.end_of_turn = bp_platform_seconds() + seconds;
    only.running = true;
    emscripten_fiber_swap(&only.window, &only.own);
}

void bp_thread_join(bp_thread *thread)
{
    while (thread->alive)
        bp_thread_run_for(INFINITY);
}

void bp_thread_lock(bp_thread *thread)
{
    (void)thread;
}

void bp_thread_unlock(bp_thread *thread)
{
    (void)thread;
}

void bp_thread_wait(bp_thread *thread, double seconds)
{
    (void)thread;
    if (seconds > 0)
        give_way(bp_platform_seconds() + seconds);
    else
        bp_thread_yield();
}

void bp_thread_signal(bp_thread *thread)
{
    thread->due = 0;
}

void bp_thread_yield(void)
{
    if (only.running && bp_platform_seconds() >= only.end_of_turn)
        give_way(0);
}
