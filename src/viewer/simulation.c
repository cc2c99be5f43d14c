// The simulation thread (see simulation.h). Each pass of its loop empties the inbox that the window has filled, applies
// the edits, takes a step if one is due, captures a frame if the window has taken the last one, and sleeps until the
// next step is due. Times are in seconds of real time, from bp_platform_seconds.
#include "viewer/simulation.h"

#include "base/error.h"
#include "base/platform.h"
#include "viewer/thread.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INTERVAL_SECONDS 0.25    // the length of the intervals over which rates are measured (see meter.h)
#define MAX_LAG 0.25             // the most seconds by which the thread may be late and still try to catch up
#define SLOW_MOTION_SECONDS 0.02 // if steps are further apart than this, the window interpolates between them
#define STEP_TO_CAPTURE_RATIO 3  // while it is late, the thread spends this many times as long stepping as capturing

enum { QUEUE_SIZE = 256 };

// What the window has asked for since the thread last looked.
typedef struct inbox {
    bp_pacing pacing;
    bp_frame_request request;
    bool stop, request_changed, pacing_changed;
    uint64_t single_steps;
    size_t edit_count;
    bp_edit edits[QUEUE_SIZE]; // the last member, so that a copy can leave out the unused entries
} inbox;

struct bp_simulation {
    // The mutex guards this group.
    inbox pending;
    bp_frame_data frames[2];
    int shown;  // the index of the frame that the window is drawing from
    bool ready; // the other frame is complete; while this is false, the thread may write to that frame

    // Only the thread uses the rest.
    void (*wake)(void);
    bp_worlds *worlds;
    bp_editor editor;
    bp_pacing pacing;
    bp_frame_request request;
    uint64_t last_step;
    double step_start; // when the last step was due
    double due;        // when the next step is due
    double next_frame; // while the thread is late, it captures no frame before this time, except after input
    double interval_start, interval_covered; // the second is how long the interval's steps should take at this pace
    double slowdown;                         // see bp_frame_data
    bool auto_paused;
    unsigned auto_pause_count;
    bool changed;     // there is something new to show since the last frame
    bp_status status; // of the last step; `failure` is its message
    char failure[BP_NOTICE_SIZE], notice[BP_NOTICE_SIZE];
    unsigned notice_count;
};

// ---- The thread -----------------------------------------------------------------------------------------------------

static void auto_pause(bp_simulation *simulation)
{
    simulation->auto_paused = true;
    simulation->auto_pause_count++;
}

static void fail(bp_simulation *simulation, bp_status status)
{
    auto_pause(simulation);
    simulation->status = status;
    snprintf(simulation->failure, sizeof simulation->failure, "%s", bp_error_message());
    bp_edit_format_error(simulation->notice);
    simulation->notice_count++;
}

static bool is_finished(const bp_simulation *simulation)
{
    return simulation->worlds->experiment.warmup_left == 0 &&
           simulation->worlds->experiment.steps >= simulation->last_step;
}

// A warm-up (see --warmup) runs even while the user has paused.
static bool is_running(const bp_simulation *simulation)
{
    bool paused = simulation->pacing.paused && simulation->worlds->experiment.warmup_left == 0;
    return !paused && !simulation->auto_paused && !is_finished(simulation);
}

// Returns the real time between two steps at the present pace.
static double step_period(const bp_simulation *simulation)
{
    const bp_worlds *worlds = simulation->worlds;
    if (bp_worlds_is_playback(&worlds->experiment.info))
        return 1 / (BP_PLAYBACK_RATE * simulation->pacing.factor);
    return bp_world_get_dt(worlds->starts[0].world) / (worlds->experiment.info.pace * simulation->pacing.factor);
}

static void close_interval(bp_simulation *simulation, double now)
{
    bp_worlds_close_interval(simulation->worlds, now - simulation->interval_start);
    simulation->interval_start = now;
    simulation->interval_covered = 0;
}

// Makes the next step due now, so that the thread does not try to catch up on time spent paused or in a slow edit.
static void restart_clock(bp_simulation *simulation)
{
    simulation->due = bp_platform_seconds();
    close_interval(simulation, simulation->due);
    simulation->slowdown = simulation->step_start = simulation->next_frame = 0;
    simulation->changed = true;
}

// Takes a step, and schedules the next. A warm-up runs as fast as it can. A trajectory pauses at its last frame.
static void take_step(bp_simulation *simulation)
{
    bp_worlds *worlds = simulation->worlds;
    bool paced = worlds->experiment.warmup_left == 0;
    simulation->status = bp_edit_step(&simulation->editor, worlds);
    if (simulation->status != BP_OK)
        fail(simulation, simulation->status);
    else if (worlds->experiment.source.frame + 1 == worlds->experiment.info.frame_count)
        auto_pause(simulation);
    simulation->changed = true;
    if (!paced || !is_running(simulation)) {
        restart_clock(simulation);
        return;
    }

    double now = bp_platform_seconds(), elapsed = now - simulation->interval_start;
    double period = step_period(simulation);
    // At the maximum pace, the next step is always overdue.
    simulation->step_start = simulation->due;
    simulation->due =
        simulation->pacing.factor == BP_MAX_PACE ? now - MAX_LAG : fmax(simulation->due + period, now - MAX_LAG);
    simulation->interval_covered += period;
    if (elapsed >= INTERVAL_SECONDS) {
        bool behind = simulation->due < now && elapsed > 1.05 * simulation->interval_covered;
        simulation->slowdown = behind ? elapsed / simulation->interval_covered : 0;
        close_interval(simulation, now);
    }
}

static void apply_edit(bp_simulation *simulation, const bp_edit *edit)
{
    const bp_experiment *experiment = &simulation->worlds->experiment;
    unsigned scene_serial = experiment->info.scene_serial, timeline = experiment->timeline;
    size_t frame_count = experiment->info.frame_count;
    char notice[BP_NOTICE_SIZE];
    bp_edit_apply(&simulation->editor, simulation->worlds, edit, simulation->pacing.paused || simulation->auto_paused,
                  notice);
    if (*notice) {
        snprintf(simulation->notice, sizeof simulation->notice, "%s", notice);
        simulation->notice_count++;
    }
    simulation->changed = true;
    // Pause if the edit has opened a scene that asks to start paused, or a trajectory.
    if ((experiment->info.scene_serial != scene_serial && experiment->info.hints.paused) ||
        experiment->info.frame_count > frame_count)
        auto_pause(simulation);
    if (experiment->timeline != timeline) // the worlds have changed, so a failed step's error no longer applies
        simulation->status = BP_OK;
    if (bp_edit_is_slow(edit))
        restart_clock(simulation);
}

// Acts on the contents of the inbox, and then takes a step if one is due or was asked for.
static void process(bp_simulation *simulation, const inbox *pending)
{
    if (pending->pacing_changed) {
        simulation->pacing = pending->pacing;
        simulation->auto_paused = false;
        restart_clock(simulation);
    }
    simulation->request = pending->request;
    simulation->worlds->colouring = pending->request.colouring;
    simulation->worlds->pace_factor = pending->pacing.factor;
    simulation->changed |= pending->request_changed;
    if (pending->request_changed || pending->edit_count > 0)
        simulation->next_frame = 0;
    for (size_t index = 0; index < pending->edit_count; index++)
        apply_edit(simulation, &pending->edits[index]);
    bool due = !pending->stop && is_running(simulation) && bp_platform_seconds() >= simulation->due;
    if (due || (pending->single_steps > 0 && !is_finished(simulation)))
        take_step(simulation);
}

static bp_status capture(bp_simulation *simulation, bp_frame_data *frame)
{
    double start = bp_platform_seconds(), period = step_period(simulation);
    simulation->request.snapshot_view.interpolate = period > SLOW_MOTION_SECONDS && simulation->slowdown == 0 &&
                                                    !bp_worlds_is_playback(&simulation->worlds->experiment.info);
    bp_status status = bp_worlds_capture(simulation->worlds, &simulation->request, frame);
    frame->step_start = simulation->step_start;
    frame->step_end = simulation->request.snapshot_view.interpolate && simulation->step_start > 0
                          ? simulation->step_start + period
                          : 0;
    double now = bp_platform_seconds();
    // When steps are frequent and the thread is late, capture less often, to leave more time for the steps.
    simulation->next_frame = simulation->slowdown > 0 && period < SLOW_MOTION_SECONDS / STEP_TO_CAPTURE_RATIO
                                 ? now + STEP_TO_CAPTURE_RATIO * (now - start)
                                 : 0;
    if (status != BP_OK)
        fail(simulation, status);
    frame->slowdown = simulation->slowdown;
    frame->failed = simulation->status != BP_OK;
    frame->auto_pause_count = simulation->auto_pause_count;
    frame->can_undo = simulation->editor.undo.done > 0;
    frame->can_redo = simulation->editor.undo.done < simulation->editor.undo.count;
    frame->can_step_back = bp_undo_can_step_back(&simulation->editor.keyframes, simulation->worlds);
    frame->finished = is_finished(simulation);
    memcpy(frame->notice, simulation->notice, sizeof frame->notice);
    frame->notice_count = simulation->notice_count;
    simulation->changed = false;
    return status;
}

static void *run(void *argument)
{
    bp_simulation *simulation = argument;
    inbox *pending = &simulation->pending, taken = {0};
    restart_clock(simulation);
    bp_thread_lock();
    while (!taken.stop) {
        memcpy(&taken, pending, offsetof(inbox, edits) + pending->edit_count * sizeof(bp_edit));
        pending->edit_count = 0;
        pending->request_changed = pending->pacing_changed = false;
        pending->single_steps -= pending->single_steps > 0; // each pass takes at most one of these steps
        bp_thread_unlock();
        process(simulation, &taken);
        bp_thread_lock();

        double now = bp_platform_seconds();
        if (simulation->changed && !simulation->ready && !pending->stop &&
            (now >= simulation->next_frame || now < simulation->due)) {
            bp_frame_data *frame = &simulation->frames[!simulation->shown];
            bp_thread_unlock();
            capture(simulation, frame);
            bp_thread_lock();
            simulation->ready = true;
            simulation->wake();
        }

        bool has_work = pending->pacing_changed || pending->stop || pending->request_changed ||
                        pending->single_steps > 0 || pending->edit_count > 0;
        bp_thread_wait(has_work ? 0 : is_running(simulation) ? fmin(simulation->due - bp_platform_seconds(), 1) : 1);
    }
    bp_thread_unlock();
    bp_edit_end_drags(&simulation->editor, simulation->worlds);
    return NULL;
}

// ---- The window's calls ---------------------------------------------------------------------------------------------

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
    made->pacing = made->pending.pacing = pacing;
    made->request = made->pending.request = *request;
    made->last_step = last_step;

    bp_status status = capture(made, &made->frames[0]);
    if (status == BP_OK)
        status = bp_thread_start(run, made);
    if (status != BP_OK) {
        destroy(made);
        *simulation = NULL;
    }
    return status;
}

static void signal_and_unlock(void)
{
    bp_thread_signal();
    bp_thread_unlock();
}

bp_status bp_simulation_stop(bp_simulation *simulation)
{
    bp_thread_lock();
    simulation->pending.stop = true;
    signal_and_unlock();
    bp_thread_join();
    bp_status status = simulation->status;
    if (status != BP_OK)
        bp_error_set(status, "%s", simulation->failure);
    destroy(simulation);
    return status;
}

void bp_simulation_set_pacing(bp_simulation *simulation, bp_pacing pacing)
{
    bp_thread_lock();
    simulation->pending.pacing = pacing;
    simulation->pending.pacing_changed = true;
    signal_and_unlock();
}

void bp_simulation_step(bp_simulation *simulation, bool unless_waiting)
{
    bp_thread_lock();
    if (!unless_waiting || simulation->pending.single_steps == 0)
        simulation->pending.single_steps++;
    signal_and_unlock();
}

void bp_simulation_edit(bp_simulation *simulation, const bp_edit *edit)
{
    bp_thread_lock();
    inbox *pending = &simulation->pending;
    size_t count = pending->edit_count;
    if (count == QUEUE_SIZE || (count > 0 && bp_edit_supersedes(edit, &pending->edits[count - 1])))
        free(pending->edits[count - 1].path);
    else
        pending->edit_count++;
    pending->edits[pending->edit_count - 1] = *edit;
    signal_and_unlock();
}

// Returns whether two requests give the same picture. The camera's centre does not count while it follows a ball.
static bool same_request(const bp_frame_request *one, const bp_frame_request *other)
{
    const bp_snapshot_view *a = &one->snapshot_view, *b = &other->snapshot_view;
    bool same_centre = a->camera.centre.x == b->camera.centre.x && a->camera.centre.y == b->camera.centre.y;
    return one->scene_serial == other->scene_serial && one->inspected_ball == other->inspected_ball &&
           one->inspected_wall == other->inspected_wall && one->following == other->following &&
           (same_centre || one->following) && a->camera.scale == b->camera.scale && a->width == b->width &&
           a->height == b->height && a->colour_mode == b->colour_mode && a->flow_when_far == b->flow_when_far;
}

void bp_simulation_set_request(bp_simulation *simulation, const bp_frame_request *request)
{
    bp_thread_lock();
    simulation->pending.request_changed |= !same_request(request, &simulation->pending.request);
    simulation->pending.request = *request;
    signal_and_unlock();
}

const bp_frame_data *bp_simulation_latest_frame(bp_simulation *simulation, bool *fresh)
{
    bp_thread_lock();
    *fresh = simulation->ready;
    simulation->shown ^= simulation->ready; // swap the two frames if the other one is ready
    simulation->ready = false;
    const bp_frame_data *frame = &simulation->frames[simulation->shown];
    signal_and_unlock();
    return frame;
}
