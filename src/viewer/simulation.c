#include "viewer/simulation.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define INTERVAL_SECONDS 0.5 // over which rates are measured
#define MAX_ARREARS 0.25     // seconds; time lost beyond this is given up, not raced after

enum { QUEUE_SIZE = 256 };

// What the window has asked for.
typedef struct requests {
    bp_pacing pacing;
    bool stop;
    uint64_t single_steps;
    size_t edit_count;
    bp_edit edits[QUEUE_SIZE];
} requests;

struct bp_simulation {
    pthread_t thread;
    void (*wake)(void);

    pthread_mutex_t lock; // of this group
    pthread_cond_t called;
    requests asked;
    bp_moment moments[2];
    int shown;  // the moment that the window has
    bool ready; // the other is filled, and waits for the window; until then it is the thread's

    bp_stage *stage; // this and the rest are the thread's own
    bp_editor editor;
    bp_pacing pacing;
    uint64_t last_step;
    double due;                              // when the next step is
    double interval_start, interval_covered; // the seconds that its steps stand for
    double slowdown;
    bool changed; // since the last moment
    bp_status status;
    char failure[BP_NOTICE_SIZE], notice[BP_NOTICE_SIZE];
    unsigned notice_count;
};

static void announce(bp_simulation *simulation, const char *notice)
{
    if (!*notice)
        return;
    snprintf(simulation->notice, sizeof simulation->notice, "%s", notice);
    simulation->notice_count++;
}

static void fail(bp_simulation *simulation, bp_status status)
{
    simulation->status = status;
    snprintf(simulation->failure, sizeof simulation->failure, "%s", bp_error_message());
    announce(simulation, simulation->failure);
}

static bool is_finished(const bp_simulation *simulation)
{
    return simulation->stage->warmup_left == 0 && simulation->stage->steps >= simulation->last_step;
}

static bool is_running(const bp_simulation *simulation)
{
    bool paused = simulation->pacing.paused && simulation->stage->warmup_left == 0;
    return !paused && simulation->status == BP_OK && !is_finished(simulation);
}

static void close_interval(bp_simulation *simulation, double now)
{
    bp_stage_close_interval(simulation->stage, now - simulation->interval_start);
    simulation->interval_start = now;
    simulation->interval_covered = 0;
}

static void restart_clock(bp_simulation *simulation)
{
    simulation->due = bp_platform_seconds();
    close_interval(simulation, simulation->due);
    simulation->slowdown = 0;
    simulation->changed = true;
}

static void take_step(bp_simulation *simulation)
{
    bp_stage *stage = simulation->stage;
    bool paced = stage->warmup_left == 0;
    bp_edit_keep_holding(&simulation->editor, stage);
    simulation->status = bp_stage_step(stage);
    if (simulation->status != BP_OK)
        fail(simulation, simulation->status);
    simulation->changed = true;
    if (!paced || !is_running(simulation)) {
        restart_clock(simulation);
        return;
    }

    double now = bp_platform_seconds(), elapsed = now - simulation->interval_start;
    double period = bp_world_get_dt(stage->starts[0].world) / (bp_stage_pace(stage) * simulation->pacing.factor);
    simulation->due = fmax(simulation->due + period, now - MAX_ARREARS);
    simulation->interval_covered += period;
    if (elapsed >= INTERVAL_SECONDS) {
        bool behind = simulation->due < now && elapsed > 1.05 * simulation->interval_covered;
        simulation->slowdown = behind ? elapsed / simulation->interval_covered : 0;
        close_interval(simulation, now);
    }
}

static void obey(bp_simulation *simulation, const requests *asked)
{
    if (asked->pacing.paused != simulation->pacing.paused || asked->pacing.factor != simulation->pacing.factor) {
        simulation->pacing = asked->pacing;
        restart_clock(simulation);
    }
    for (size_t index = 0; index < asked->edit_count; index++) {
        char notice[BP_NOTICE_SIZE];
        bp_edit_apply(&simulation->editor, simulation->stage, &asked->edits[index], simulation->pacing.paused, notice);
        announce(simulation, notice);
        simulation->changed = true;
        // An edit may have cured what made a step fail, so try again.
        if (asked->edits[index].kind == BP_EDIT_RESTART || simulation->status != BP_OK) {
            simulation->status = BP_OK;
            restart_clock(simulation);
        }
    }
    bool due = !asked->stop && is_running(simulation) && bp_platform_seconds() >= simulation->due;
    if (due || (asked->single_steps > 0 && !is_finished(simulation)))
        take_step(simulation);
}

static bp_status capture(bp_simulation *simulation, bp_moment *moment)
{
    bp_status status = bp_stage_capture(simulation->stage, moment);
    if (status != BP_OK)
        fail(simulation, status);
    moment->slowdown = simulation->slowdown;
    moment->failed = simulation->status != BP_OK;
    moment->finished = is_finished(simulation);
    memcpy(moment->notice, simulation->notice, sizeof moment->notice);
    moment->notice_count = simulation->notice_count;
    simulation->changed = false;
    return status;
}

// This and the next are called, and return, with the lock held.
static void publish(bp_simulation *simulation)
{
    bp_moment *moment = &simulation->moments[!simulation->shown];
    pthread_mutex_unlock(&simulation->lock);
    capture(simulation, moment);
    pthread_mutex_lock(&simulation->lock);
    simulation->ready = true;
    simulation->wake();
}

static void wait_for_work(bp_simulation *simulation)
{
    const requests *asked = &simulation->asked;
    bool repaced =
        asked->pacing.paused != simulation->pacing.paused || asked->pacing.factor != simulation->pacing.factor;
    double seconds = is_running(simulation) ? fmin(simulation->due - bp_platform_seconds(), 1) : 1;
    if (seconds <= 0 || repaced || asked->stop || asked->single_steps > 0 || asked->edit_count > 0)
        return;
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    long nanoseconds = until.tv_nsec + lround(seconds * 1e9);
    until.tv_sec += nanoseconds / 1000000000;
    until.tv_nsec = nanoseconds % 1000000000;
    pthread_cond_timedwait(&simulation->called, &simulation->lock, &until);
}

static void *run(void *argument)
{
    bp_simulation *simulation = argument;
    requests *asked = &simulation->asked, taken = {0};
    restart_clock(simulation);
    pthread_mutex_lock(&simulation->lock);
    while (!taken.stop) {
        memcpy(&taken, asked, offsetof(requests, edits) + asked->edit_count * sizeof(bp_edit));
        asked->edit_count = 0;
        asked->single_steps -= asked->single_steps > 0;
        pthread_mutex_unlock(&simulation->lock);
        obey(simulation, &taken);
        pthread_mutex_lock(&simulation->lock);
        if (simulation->changed && !simulation->ready && !asked->stop)
            publish(simulation);
        wait_for_work(simulation);
    }
    pthread_mutex_unlock(&simulation->lock);
    return NULL;
}

static void destroy(bp_simulation *simulation)
{
    pthread_cond_destroy(&simulation->called);
    pthread_mutex_destroy(&simulation->lock);
    bp_stage_free_moment(&simulation->moments[0]);
    bp_stage_free_moment(&simulation->moments[1]);
    free(simulation);
}

bp_status bp_simulation_start(bp_simulation **simulation, bp_stage *stage, bp_pacing pacing, uint64_t last_step,
                              void (*wake)(void))
{
    bp_simulation *made = *simulation = calloc(1, sizeof *made);
    if (!made)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to start the simulation");
    made->wake = wake;
    made->stage = stage;
    made->pacing = made->asked.pacing = pacing;
    made->last_step = last_step;

    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&made->called, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&made->lock, NULL);

    bp_status status = capture(made, &made->moments[0]);
    if (status == BP_OK && pthread_create(&made->thread, NULL, run, made) != 0)
        status = bp_error_set(BP_ERROR_MEMORY, "cannot start the simulation's thread");
    if (status != BP_OK) {
        destroy(made);
        *simulation = NULL;
    }
    return status;
}

static void unlock_and_call(bp_simulation *simulation)
{
    pthread_cond_signal(&simulation->called);
    pthread_mutex_unlock(&simulation->lock);
}

bp_status bp_simulation_stop(bp_simulation *simulation)
{
    pthread_mutex_lock(&simulation->lock);
    simulation->asked.stop = true;
    unlock_and_call(simulation);
    pthread_join(simulation->thread, NULL);
    bp_status status = simulation->status;
    if (status != BP_OK)
        bp_error_set(status, "%s", simulation->failure);
    destroy(simulation);
    return status;
}

void bp_simulation_pace(bp_simulation *simulation, bp_pacing pacing)
{
    pthread_mutex_lock(&simulation->lock);
    simulation->asked.pacing = pacing;
    unlock_and_call(simulation);
}

void bp_simulation_step(bp_simulation *simulation, bool unless_waiting)
{
    pthread_mutex_lock(&simulation->lock);
    if (!unless_waiting || simulation->asked.single_steps == 0)
        simulation->asked.single_steps++;
    unlock_and_call(simulation);
}

void bp_simulation_edit(bp_simulation *simulation, const bp_edit *edit)
{
    pthread_mutex_lock(&simulation->lock);
    requests *asked = &simulation->asked;
    size_t count = asked->edit_count;
    bool supersedes = count > 0 && edit->kind >= BP_EDIT_POUR && asked->edits[count - 1].kind == edit->kind;
    if (!supersedes && count < QUEUE_SIZE)
        asked->edit_count++;
    asked->edits[asked->edit_count - 1] = *edit;
    unlock_and_call(simulation);
}

const bp_moment *bp_simulation_look(bp_simulation *simulation, bool *fresh)
{
    pthread_mutex_lock(&simulation->lock);
    *fresh = simulation->ready;
    simulation->shown ^= simulation->ready;
    simulation->ready = false;
    const bp_moment *moment = &simulation->moments[simulation->shown];
    unlock_and_call(simulation);
    return moment;
}
