#include "viewer/simulation.h"

#include "base/error.h"
#include "base/platform.h"
#include "viewer/sliders.h"
#include "viewer/thread.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INTERVAL_SECONDS 0.25 // over which rates are measured
#define MAX_ARREARS 0.25      // seconds; time lost beyond this is given up, not raced after
#define SLOW_STEP 0.02        // seconds; a step that stands for longer is shown little by little
#define STEPS_FIRST 3         // an engine that is behind steps for this many times as long as the last frame took

enum { QUEUE_SIZE = 256 };

// What the window has asked for.
typedef struct requests {
    bp_pacing pacing;
    bp_frame_request request;
    bool stop, aimed, paced; // the last two say that the request and the pacing are new
    uint64_t single_steps;
    size_t edit_count;
    bp_edit edits[QUEUE_SIZE];
} requests;

struct bp_simulation {
    bp_thread *thread;
    void (*wake)(void);

    requests asked; // this group is under the thread's lock
    bp_frame_data frames[2];
    int shown;  // the frame that the window has
    bool ready; // the other is filled, and waits for the window; until then it is the thread's

    bp_worlds *worlds; // this and the rest are the thread's own
    bp_editor editor;
    bp_pacing pacing;
    bp_frame_request request;
    uint64_t last_step;
    double step_start; // on the clock, as are the next two: when the last step was due
    double next_frame; // until then, a frame that would show nothing new but more steps is held back
    double due;        // when the next step is
    double interval_start, interval_covered; // the seconds that its steps stand for
    double slowdown;
    bool halted; // it has paused of itself
    unsigned halt_count;
    bool changed; // since the last frame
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

static void halt(bp_simulation *simulation)
{
    simulation->halted = true;
    simulation->halt_count++;
}

static void fail(bp_simulation *simulation, bp_status status)
{
    halt(simulation);
    simulation->status = status;
    snprintf(simulation->failure, sizeof simulation->failure, "%s", bp_error_message());
    bp_edit_word_error(simulation->notice);
    simulation->notice_count++;
}

static bool is_finished(const bp_simulation *simulation)
{
    return simulation->worlds->experiment.warmup_left == 0 &&
           simulation->worlds->experiment.steps >= simulation->last_step;
}

static bool is_running(const bp_simulation *simulation)
{
    bool paused = simulation->pacing.paused && simulation->worlds->experiment.warmup_left == 0;
    return !paused && !simulation->halted && !is_finished(simulation);
}

// The seconds that a step stands for.
static double period_of(const bp_simulation *simulation)
{
    const bp_worlds *worlds = simulation->worlds;
    if (worlds->experiment.info.frame_count > 0)
        return 1 / (BP_PLAYBACK_RATE * simulation->pacing.factor);
    return bp_world_get_dt(worlds->starts[0].world) / (worlds->experiment.info.pace * simulation->pacing.factor);
}

static void close_interval(bp_simulation *simulation, double now)
{
    bp_worlds_close_interval(simulation->worlds, now - simulation->interval_start);
    simulation->interval_start = now;
    simulation->interval_covered = 0;
}

static void restart_clock(bp_simulation *simulation)
{
    simulation->due = bp_platform_seconds();
    close_interval(simulation, simulation->due);
    simulation->slowdown = simulation->step_start = simulation->next_frame = 0;
    simulation->changed = true;
}

static void take_step(bp_simulation *simulation)
{
    bp_worlds *worlds = simulation->worlds;
    bool paced = worlds->experiment.warmup_left == 0;
    simulation->status = bp_edit_step(&simulation->editor, worlds);
    if (simulation->status != BP_OK)
        fail(simulation, simulation->status);
    else if (worlds->experiment.source.frame + 1 == worlds->experiment.info.frame_count)
        halt(simulation);
    simulation->changed = true;
    if (!paced || !is_running(simulation)) {
        restart_clock(simulation);
        return;
    }

    double now = bp_platform_seconds(), elapsed = now - simulation->interval_start;
    double period = period_of(simulation);
    simulation->step_start = simulation->due;
    simulation->due = simulation->pacing.factor == BP_MAX_PACE ? now - MAX_ARREARS
                                                               : fmax(simulation->due + period, now - MAX_ARREARS);
    simulation->interval_covered += period;
    if (elapsed >= INTERVAL_SECONDS) {
        bool behind = simulation->due < now && elapsed > 1.05 * simulation->interval_covered;
        simulation->slowdown = behind ? elapsed / simulation->interval_covered : 0;
        close_interval(simulation, now);
    }
}

static void apply(bp_simulation *simulation, const bp_edit *edit)
{
    const bp_experiment *experiment = &simulation->worlds->experiment;
    unsigned opening = experiment->info.opening, timeline = experiment->timeline;
    size_t frame_count = experiment->info.frame_count;
    char notice[BP_NOTICE_SIZE];
    bp_edit_apply(&simulation->editor, simulation->worlds, edit, simulation->pacing.paused || simulation->halted,
                  notice);
    announce(simulation, notice);
    simulation->changed = true;
    if ((experiment->info.opening != opening && experiment->info.hints.paused) ||
        experiment->info.frame_count > frame_count)
        halt(simulation);
    if (experiment->timeline != timeline) // the world whose step failed is no more
        simulation->status = BP_OK;
    if (edit->kind <= BP_EDIT_SAVE) // these may take long
        restart_clock(simulation);
}

static void obey(bp_simulation *simulation, const requests *asked)
{
    if (asked->paced) {
        simulation->pacing = asked->pacing;
        simulation->halted = false;
        restart_clock(simulation);
    }
    simulation->request = asked->request;
    simulation->worlds->colouring = asked->request.colouring;
    simulation->worlds->pace_factor = asked->pacing.factor;
    simulation->changed |= asked->aimed;
    if (asked->aimed || asked->edit_count > 0)
        simulation->next_frame = 0;
    for (size_t index = 0; index < asked->edit_count; index++)
        apply(simulation, &asked->edits[index]);
    bool due = !asked->stop && is_running(simulation) && bp_platform_seconds() >= simulation->due;
    if (due || (asked->single_steps > 0 && !is_finished(simulation)))
        take_step(simulation);
}

static bp_status capture(bp_simulation *simulation, bp_frame_data *frame)
{
    double start = bp_platform_seconds(), period = period_of(simulation);
    simulation->request.lens.smooth =
        period > SLOW_STEP && simulation->slowdown == 0 && simulation->worlds->experiment.info.frame_count == 0;
    bp_status status = bp_worlds_capture(simulation->worlds, &simulation->request, frame);
    frame->step_start = simulation->step_start;
    frame->step_end =
        simulation->request.lens.smooth && simulation->step_start > 0 ? simulation->step_start + period : 0;
    double now = bp_platform_seconds();
    simulation->next_frame =
        simulation->slowdown > 0 && period < SLOW_STEP / STEPS_FIRST ? now + STEPS_FIRST * (now - start) : 0;
    if (status != BP_OK)
        fail(simulation, status);
    frame->slowdown = simulation->slowdown;
    frame->failed = simulation->status != BP_OK;
    frame->halt_count = simulation->halt_count;
    frame->can_undo = simulation->editor.undo.done > 0;
    frame->can_redo = simulation->editor.undo.done < simulation->editor.undo.count;
    frame->can_step_back = bp_keyframes_can_step_back(&simulation->editor.keyframes, simulation->worlds);
    frame->finished = is_finished(simulation);
    memcpy(frame->notice, simulation->notice, sizeof frame->notice);
    frame->notice_count = simulation->notice_count;
    simulation->changed = false;
    return status;
}

// This and the next are called, and return, with the lock held.
static void publish(bp_simulation *simulation)
{
    bp_frame_data *frame = &simulation->frames[!simulation->shown];
    bp_thread_unlock(simulation->thread);
    capture(simulation, frame);
    bp_thread_lock(simulation->thread);
    simulation->ready = true;
    simulation->wake();
}

static void wait_for_work(bp_simulation *simulation)
{
    const requests *asked = &simulation->asked;
    double seconds = is_running(simulation) ? fmin(simulation->due - bp_platform_seconds(), 1) : 1;
    bool is_asked = asked->paced || asked->stop || asked->aimed || asked->single_steps > 0 || asked->edit_count > 0;
    bp_thread_wait(simulation->thread, is_asked ? 0 : seconds);
}

static void run(void *argument)
{
    bp_simulation *simulation = argument;
    requests *asked = &simulation->asked, taken = {0};
    restart_clock(simulation);
    bp_thread_lock(simulation->thread);
    while (!taken.stop) {
        memcpy(&taken, asked, offsetof(requests, edits) + asked->edit_count * sizeof(bp_edit));
        asked->edit_count = 0;
        asked->aimed = asked->paced = false;
        asked->single_steps -= asked->single_steps > 0;
        bp_thread_unlock(simulation->thread);
        obey(simulation, &taken);
        bp_thread_lock(simulation->thread);
        double now = bp_platform_seconds();
        if (simulation->changed && !simulation->ready && !asked->stop &&
            (now >= simulation->next_frame || now < simulation->due))
            publish(simulation);
        wait_for_work(simulation);
    }
    bp_thread_unlock(simulation->thread);
    bp_edit_let_go(&simulation->editor, simulation->worlds);
}

static void destroy(bp_simulation *simulation)
{
    bp_edit_free(&simulation->editor);
    bp_worlds_free_frame(&simulation->frames[0]);
    bp_worlds_free_frame(&simulation->frames[1]);
    free(simulation);
}

bp_status bp_simulation_start(bp_simulation **simulation, bp_worlds *worlds, bp_pacing pacing,
                              const bp_frame_request *request, uint64_t last_step, void (*wake)(void))
{
    bp_simulation *made = *simulation = calloc(1, sizeof *made);
    if (!made)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to start the simulation");
    made->wake = wake;
    made->worlds = worlds;
    made->pacing = made->asked.pacing = pacing;
    made->request = made->asked.request = *request;
    made->last_step = last_step;

    bp_status status = capture(made, &made->frames[0]);
    if (status == BP_OK)
        status = bp_thread_start(&made->thread, run, made);
    if (status != BP_OK) {
        destroy(made);
        *simulation = NULL;
    }
    return status;
}

static void unlock_and_call(bp_simulation *simulation)
{
    bp_thread_signal(simulation->thread);
    bp_thread_unlock(simulation->thread);
}

bp_status bp_simulation_stop(bp_simulation *simulation)
{
    bp_thread_lock(simulation->thread);
    simulation->asked.stop = true;
    unlock_and_call(simulation);
    bp_thread_join(simulation->thread);
    bp_status status = simulation->status;
    if (status != BP_OK)
        bp_error_set(status, "%s", simulation->failure);
    destroy(simulation);
    return status;
}

void bp_simulation_pace(bp_simulation *simulation, bp_pacing pacing)
{
    bp_thread_lock(simulation->thread);
    simulation->asked.pacing = pacing;
    simulation->asked.paced = true;
    unlock_and_call(simulation);
}

void bp_simulation_step(bp_simulation *simulation, bool unless_waiting)
{
    bp_thread_lock(simulation->thread);
    if (!unless_waiting || simulation->asked.single_steps == 0)
        simulation->asked.single_steps++;
    unlock_and_call(simulation);
}

void bp_simulation_edit(bp_simulation *simulation, const bp_edit *edit)
{
    bp_thread_lock(simulation->thread);
    requests *asked = &simulation->asked;
    size_t count = asked->edit_count;
    if (count == QUEUE_SIZE || (count > 0 && bp_edit_supersedes(edit, &asked->edits[count - 1])))
        free(asked->edits[count - 1].path);
    else
        asked->edit_count++;
    asked->edits[asked->edit_count - 1] = *edit;
    unlock_and_call(simulation);
}

static bool same_request(const bp_frame_request *one, const bp_frame_request *other)
{
    const bp_lens *a = &one->lens, *b = &other->lens;
    bool same_centre = a->camera.centre.x == b->camera.centre.x && a->camera.centre.y == b->camera.centre.y;
    return one->opening == other->opening && one->inspected == other->inspected &&
           one->inspected_wall == other->inspected_wall && one->following == other->following &&
           (same_centre || one->following) && a->camera.scale == b->camera.scale && a->width == b->width &&
           a->height == b->height && a->shade == b->shade && a->flow_when_far == b->flow_when_far;
}

void bp_simulation_aim(bp_simulation *simulation, const bp_frame_request *request)
{
    bp_thread_lock(simulation->thread);
    simulation->asked.aimed |= !same_request(request, &simulation->asked.request);
    simulation->asked.request = *request;
    unlock_and_call(simulation);
}

const bp_frame_data *bp_simulation_look(bp_simulation *simulation, bool *fresh)
{
    bp_thread_lock(simulation->thread);
    *fresh = simulation->ready;
    simulation->shown ^= simulation->ready;
    simulation->ready = false;
    const bp_frame_data *frame = &simulation->frames[simulation->shown];
    unlock_and_call(simulation);
    return frame;
}
