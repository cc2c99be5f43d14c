#include "viewer/simulation.h"

#include "viewer/dials.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define INTERVAL_SECONDS 0.25 // over which rates are measured
#define MAX_ARREARS 0.25      // seconds; time lost beyond this is given up, not raced after
#define SLOW_STEP 0.02        // seconds; a step that stands for longer is shown little by little
#define STEPS_FIRST 3         // an engine that is behind steps for this many times as long as the last moment took

enum { QUEUE_SIZE = 256 };

// What the window has asked for.
typedef struct requests {
    bp_pacing pacing;
    bp_outlook outlook;
    bool stop, aimed; // the second says that the outlook is new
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
    bp_outlook outlook;
    uint64_t last_step;
    double step_start,
        next_moment; // on the clock; the second holds back only a moment that shows nothing but more steps
    double due;      // when the next step is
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

// The seconds that a step stands for.
static double period_of(const bp_simulation *simulation)
{
    const bp_stage *stage = simulation->stage;
    return bp_world_get_dt(stage->starts[0].world) / (stage->premise.pace * simulation->pacing.factor);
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
    simulation->slowdown = simulation->step_start = simulation->next_moment = 0;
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
    double period = period_of(simulation);
    simulation->step_start = simulation->due;
    simulation->due = simulation->pacing.factor == BP_DIALS_MAX_PACE
                          ? now - MAX_ARREARS
                          : fmax(simulation->due + period, now - MAX_ARREARS);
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
    simulation->outlook = asked->outlook;
    simulation->changed |= asked->aimed;
    if (asked->aimed || asked->edit_count > 0)
        simulation->next_moment = 0;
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
    double start = bp_platform_seconds(), period = period_of(simulation);
    simulation->outlook.lens.smooth = period > SLOW_STEP && simulation->slowdown == 0;
    bp_status status = bp_stage_capture(simulation->stage, &simulation->outlook, moment);
    moment->step_start = simulation->step_start;
    moment->step_end =
        simulation->outlook.lens.smooth && simulation->step_start > 0 ? simulation->step_start + period : 0;
    double now = bp_platform_seconds();
    simulation->next_moment =
        simulation->slowdown > 0 && period < SLOW_STEP / STEPS_FIRST ? now + STEPS_FIRST * (now - start) : 0;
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
    if (seconds <= 0 || repaced || asked->stop || asked->aimed || asked->single_steps > 0 || asked->edit_count > 0)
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
        asked->aimed = false;
        asked->single_steps -= asked->single_steps > 0;
        pthread_mutex_unlock(&simulation->lock);
        obey(simulation, &taken);
        pthread_mutex_lock(&simulation->lock);
        double now = bp_platform_seconds();
        if (simulation->changed && !simulation->ready && !asked->stop &&
            (now >= simulation->next_moment || now < simulation->due))
            publish(simulation);
        wait_for_work(simulation);
    }
    pthread_mutex_unlock(&simulation->lock);
    bp_edit_let_go(&simulation->editor, simulation->stage);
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

bp_status bp_simulation_start(bp_simulation **simulation, bp_stage *stage, bp_pacing pacing, const bp_outlook *outlook,
                              uint64_t last_step, void (*wake)(void))
{
    bp_simulation *made = *simulation = calloc(1, sizeof *made);
    if (!made)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to start the simulation");
    made->wake = wake;
    made->stage = stage;
    made->pacing = made->asked.pacing = pacing;
    made->outlook = made->asked.outlook = *outlook;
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
    bool supersedes = count > 0 && edit->kind >= BP_EDIT_SET_MODE && asked->edits[count - 1].kind == edit->kind;
    if (!supersedes && count < QUEUE_SIZE)
        asked->edit_count++;
    asked->edits[asked->edit_count - 1] = *edit;
    unlock_and_call(simulation);
}

static bool same_outlook(const bp_outlook *one, const bp_outlook *other)
{
    const bp_lens *a = &one->lens, *b = &other->lens;
    bool same_centre = a->camera.centre.x == b->camera.centre.x && a->camera.centre.y == b->camera.centre.y;
    return one->opening == other->opening && one->inspected == other->inspected && one->following == other->following &&
           (same_centre || one->following) && a->camera.scale == b->camera.scale && a->width == b->width &&
           a->height == b->height && a->shade == b->shade && a->flow_when_far == b->flow_when_far;
}

void bp_simulation_aim(bp_simulation *simulation, const bp_outlook *outlook)
{
    pthread_mutex_lock(&simulation->lock);
    simulation->asked.aimed |= !same_outlook(outlook, &simulation->asked.outlook);
    simulation->asked.outlook = *outlook;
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
