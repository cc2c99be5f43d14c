// Keeps the undo stack, and the keyframes (periodic backups) from which the viewer steps back in time. undo.h explains
// both, and timelines.
#include "viewer/undo.h"

#include "base/error.h"
#include "base/platform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A keyframe is due once the steps since the last one have taken KEYFRAME_SPACING times as long as making that keyframe
// did, and at least MIN_KEYFRAME_SECONDS. Keyframes therefore slow a run by at most about 3%. A wider spacing would
// make stepping back slower, since it may have to repeat all the steps between two keyframes.
#define KEYFRAME_SPACING 30
#define MIN_KEYFRAME_SECONDS 0.02

// ---- Undo and redo --------------------------------------------------------------------------------------------------

struct bp_undo_state {
    bp_experiment experiment;
    bp_meter meters[BP_MAX_PANES];
    bp_backup *backup; // or NULL
    bp_setup setup;    // of the first world, if there is no backup
    size_t size;       // in bytes; an experiment.custom_start that several states share is counted in each
};

bp_status bp_undo_record(const bp_worlds *worlds, bp_undo_state **recorded)
{
    bp_undo_state *state = *recorded = calloc(1, sizeof *state);
    if (!state)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to keep a state to undo to");
    bp_backup *custom_start = worlds->experiment.custom_start;
    bp_backup_retain(custom_start);
    state->experiment = worlds->experiment;
    memcpy(state->meters, worlds->meters, sizeof state->meters);
    // A trajectory's frame is not backed up. Undo reads it again, which also opens the file for playing.
    bool backs_up = bp_worlds_can_back_up(worlds) && state->experiment.source.playback != BP_PLAYBACK_PLAYING;
    bp_status status = backs_up ? bp_backup_create(worlds->starts, worlds->pane_count, &state->backup)
                                : bp_backup_read_setup(&state->setup, worlds->starts[0].world);
    state->size = sizeof *state + (custom_start ? custom_start->size : 0) + (state->backup ? state->backup->size : 0) +
                  state->setup.wall_count * sizeof(bp_wall) + state->setup.line_count * sizeof(bp_line);
    if (status != BP_OK) {
        bp_undo_discard(state);
        *recorded = NULL;
    }
    return status;
}

void bp_undo_discard(bp_undo_state *state)
{
    if (!state)
        return;
    bp_backup_release(state->experiment.custom_start);
    bp_backup_release(state->backup);
    bp_backup_free_setup(&state->setup);
    free(state);
}

// Drops states until the stack is within its limits: first the oldest that can be undone, then the newest that can be
// redone. One state always stays.
static void trim_stack(bp_undo_stack *undo)
{
    size_t size = 0;
    for (size_t index = 0; index < undo->count; index++)
        size += undo->states[index]->size;
    while (undo->count > 1 && (size > BP_UNDO_BYTES || undo->count == BP_UNDO_STATES)) {
        size_t dropped = undo->done > 0 ? 0 : undo->count - 1;
        size -= undo->states[dropped]->size;
        bp_undo_discard(undo->states[dropped]);
        undo->done -= undo->done > 0; // one fewer can be undone, if the oldest was dropped
        for (undo->count--; dropped < undo->count; dropped++)
            undo->states[dropped] = undo->states[dropped + 1];
    }
}

void bp_undo_push(bp_undo_stack *undo, bp_undo_state *state)
{
    while (undo->count > undo->done)
        bp_undo_discard(undo->states[--undo->count]);
    undo->states[undo->count++] = state;
    undo->done++;
    trim_stack(undo);
}

// Restores a state that has no backup. The balls are left as they are if they come from the same scene and seed, and
// are otherwise built again.
static bp_status restore_setup(bp_undo_state *state, bp_worlds *worlds)
{
    const bp_experiment *old = &state->experiment, *now = &worlds->experiment;
    bool same_balls = old->info.scene_serial == now->info.scene_serial && old->info.seed == now->info.seed &&
                      old->source.compare == now->source.compare && old->source.playback == now->source.playback &&
                      old->source.playback != BP_PLAYBACK_PLAYING;
    bp_status status = same_balls ? BP_OK : bp_worlds_restore(worlds, old, NULL);
    for (int pane = worlds->pane_count - 1; pane >= 0 && status == BP_OK; pane--) {
        bp_world *world = worlds->starts[pane].world;
        // The new ids are recorded only for pane 0, which comes last, so that all panes start from the same ids.
        status = bp_backup_apply_setup(&state->setup, world, pane == 0 ? state->setup.walls : NULL);
        if (status == BP_OK && pane > 0) // the setup has the first pane's mode, but the second pane shows swap
            status = bp_world_set_mode(world, BP_MODE_SWAP);
    }
    if (status == BP_OK) {
        worlds->experiment.unsaved = old->unsaved;
        worlds->experiment.saved_serial = old->saved_serial;
        bp_worlds_note_edit(worlds);
    }
    return status;
}

static bp_status restore(bp_undo_state *state, bp_worlds *worlds)
{
    // A later save may have overwritten the file that held this state.
    state->experiment.unsaved |=
        state->experiment.saved_serial > 0 && state->experiment.saved_serial < worlds->overwrite_serial;
    // Undo does not cover the measured regions, which are among the hints, so the hints stay as they are unless the
    // scene changes.
    if (state->experiment.info.scene_serial == worlds->experiment.info.scene_serial)
        state->experiment.info.hints = worlds->experiment.info.hints;
    if (!state->backup)
        return restore_setup(state, worlds);
    bp_status status = bp_worlds_restore(worlds, &state->experiment, state->backup);
    for (int pane = 0; pane < worlds->pane_count && status == BP_OK; pane++) {
        worlds->meters[pane] = state->meters[pane];
        bp_meter_forget_regions(&worlds->meters[pane]);
        bp_meter_jump(&worlds->meters[pane], worlds->starts[pane].world, bp_worlds_time(worlds));
    }
    return status;
}

// The present state takes the place in the stack of the one that is restored, so that the move can be reversed.
bp_status bp_undo_move(bp_undo_stack *undo, bp_worlds *worlds, bool forward)
{
    if (undo->done == (forward ? undo->count : 0))
        return bp_error_set(BP_ERROR_NOT_FOUND, "There is nothing to %s", forward ? "redo" : "undo");
    // Undo restores states[done - 1], and Redo restores states[done].
    bp_undo_state **entry = &undo->states[undo->done - !forward], *present;
    bp_status status = bp_undo_record(worlds, &present);
    if (status == BP_OK)
        status = restore(*entry, worlds);
    bp_undo_discard(status == BP_OK ? *entry : present);
    if (status != BP_OK)
        return status;
    *entry = present;
    undo->done = forward ? undo->done + 1 : undo->done - 1;
    trim_stack(undo);
    return BP_OK;
}

// ---- Stepping back --------------------------------------------------------------------------------------------------

static void drop_oldest_keyframe(bp_keyframes *keyframes)
{
    keyframes->size -= keyframes->items[0].backup->size;
    bp_backup_release(keyframes->items[0].backup);
    memmove(keyframes->items, keyframes->items + 1, --keyframes->count * sizeof *keyframes->items);
}

// Returns a timeline's latest keyframe at or before a step, or else its earliest one, or NULL if it has none.
static const struct bp_keyframe *find_keyframe(const bp_keyframes *keyframes, unsigned timeline, uint64_t steps)
{
    const struct bp_keyframe *before = NULL, *earliest = NULL;
    for (const struct bp_keyframe *item = keyframes->items; item < keyframes->items + keyframes->count; item++) {
        if (item->timeline != timeline)
            continue;
        if (item->steps <= steps && (!before || item->steps > before->steps))
            before = item;
        if (!earliest || item->steps < earliest->steps)
            earliest = item;
    }
    return before ? before : earliest;
}

// Adds a keyframe of the present step. A failure is ignored, since it only limits how far the user can step back.
static void add_keyframe(bp_keyframes *keyframes, const bp_worlds *worlds)
{
    double start = bp_platform_seconds();
    struct bp_keyframe added = {worlds->experiment.timeline, worlds->experiment.steps, NULL};
    if (bp_backup_create(worlds->starts, worlds->pane_count, &added.backup) != BP_OK)
        return;
    keyframes->size += added.backup->size;
    while (keyframes->count > 0 && (keyframes->count == BP_MAX_KEYFRAMES || keyframes->size > BP_KEYFRAME_BYTES))
        drop_oldest_keyframe(keyframes);
    keyframes->items[keyframes->count++] = added;
    keyframes->seconds_to_next = fmax(KEYFRAME_SPACING * (bp_platform_seconds() - start), MIN_KEYFRAME_SECONDS);
}

void bp_undo_update_keyframes(bp_keyframes *keyframes, const bp_worlds *worlds)
{
    const bp_experiment *experiment = &worlds->experiment;
    if (!bp_worlds_can_back_up(worlds) || experiment->warmup_left > 0 || bp_worlds_is_playback(&experiment->info))
        return;
    const struct bp_keyframe *last = find_keyframe(keyframes, experiment->timeline, experiment->steps);
    if (!last || last->steps > experiment->steps ||
        (keyframes->seconds_to_next <= 0 && last->steps < experiment->steps))
        add_keyframe(keyframes, worlds);
}

// Returns the timeline whose keyframes lead up to the present state.
static unsigned keyframe_timeline(const bp_keyframes *keyframes, const bp_worlds *worlds)
{
    unsigned timeline = worlds->experiment.timeline;
    return timeline == keyframes->after_failure ? keyframes->before_failure : timeline;
}

bp_status bp_undo_step_forward(bp_keyframes *keyframes, bp_worlds *worlds)
{
    double start = bp_platform_seconds();
    keyframes->before_failure = keyframe_timeline(keyframes, worlds);
    bp_status status = bp_worlds_step(worlds);
    keyframes->after_failure = status != BP_OK ? worlds->experiment.timeline : 0;
    keyframes->seconds_to_next -= bp_platform_seconds() - start;
    return status;
}

bool bp_undo_can_step_back(const bp_keyframes *keyframes, const bp_worlds *worlds)
{
    const struct bp_keyframe *earliest = find_keyframe(keyframes, keyframe_timeline(keyframes, worlds), 0);
    return earliest && earliest->steps < worlds->experiment.steps;
}

bp_status bp_undo_step_back(bp_keyframes *keyframes, bp_worlds *worlds, uint64_t steps)
{
    bp_experiment *experiment = &worlds->experiment;
    if (!bp_undo_can_step_back(keyframes, worlds))
        return bp_error_set(BP_ERROR_NOT_FOUND, "No earlier step is kept");
    uint64_t goal = experiment->steps > steps ? experiment->steps - steps : 0;
    const struct bp_keyframe *from = find_keyframe(keyframes, keyframe_timeline(keyframes, worlds), goal);
    bp_status status = bp_worlds_load(worlds, from->backup);
    if (status != BP_OK)
        return status;
    experiment->timeline = from->timeline;
    experiment->steps = from->steps;

    // Add a keyframe shortly before a distant goal, so that the next steps back are quick while the key is held down.
    enum { NEAR = 16 };
    for (bool is_far = goal > from->steps + 2 * (uint64_t)NEAR; experiment->steps < goal && status == BP_OK;) {
        if (is_far && experiment->steps == goal - NEAR)
            add_keyframe(keyframes, worlds);
        status = bp_worlds_step(worlds);
    }
    return status;
}

void bp_undo_free(bp_undo_stack *undo, bp_keyframes *keyframes)
{
    while (undo->count > 0)
        bp_undo_discard(undo->states[--undo->count]);
    undo->done = 0;
    while (keyframes->count > 0)
        drop_oldest_keyframe(keyframes);
}
