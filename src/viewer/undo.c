#include "viewer/undo.h"

#include "base/error.h"
#include "viewer/setup.h"

#include <stdlib.h>
#include <string.h>

struct bp_undo_state {
    bp_experiment experiment;
    bp_meter meters[BP_MAX_PANES];
    bp_world_copy *copies[BP_MAX_PANES]; // or, with none,
    bp_setup setup;                      // the first world's
    size_t size;                         // in bytes; a start that several states share is counted in each
};

bool bp_undo_covers_balls(const bp_worlds *worlds)
{
    return bp_world_count(worlds->starts[0].world) <= BP_MAX_COPIED_BALLS;
}

bp_status bp_undo_take(const bp_worlds *worlds, bp_undo_state **taken)
{
    bp_undo_state *state = *taken = calloc(1, sizeof *state);
    if (!state)
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to keep a state to undo to");
    state->experiment = worlds->experiment;
    memcpy(state->meters, worlds->meters, sizeof state->meters);
    state->size = sizeof *state;
    if (state->experiment.start) {
        state->experiment.start->users++;
        state->size += state->experiment.start->size;
    }
    // A trajectory's frame is read again, so that the file is open to be played.
    bool copied = bp_undo_covers_balls(worlds) && state->experiment.source.playback != BP_PLAYBACK_PLAYING;
    bp_status status = copied ? BP_OK : bp_setup_read(&state->setup, worlds->starts[0].world);
    state->size += state->setup.wall_count * sizeof(bp_wall) + state->setup.line_count * sizeof(bp_line);
    for (int pane = 0; pane < worlds->pane_count && copied && status == BP_OK; pane++)
        if ((status = bp_worlds_copy(worlds->starts[pane].world, &state->copies[pane])) == BP_OK)
            state->size += state->copies[pane]->size;
    if (status != BP_OK) {
        bp_undo_discard(state);
        *taken = NULL;
    }
    return status;
}

void bp_undo_discard(bp_undo_state *state)
{
    if (!state)
        return;
    bp_worlds_release_copy(state->experiment.start);
    for (int pane = 0; pane < BP_MAX_PANES; pane++)
        bp_worlds_release_copy(state->copies[pane]);
    bp_setup_free(&state->setup);
    free(state);
}

// The state to undo last goes first, and then the one to redo last. One always stays.
static void keep_within_bounds(bp_undo *undo)
{
    size_t size = 0;
    for (size_t index = 0; index < undo->count; index++)
        size += undo->states[index]->size;
    while (undo->count > 1 && (size > BP_UNDO_BYTES || undo->count == BP_UNDO_STATES)) {
        size_t dropped = undo->done > 0 ? 0 : undo->count - 1;
        size -= undo->states[dropped]->size;
        bp_undo_discard(undo->states[dropped]);
        undo->done -= undo->done > 0;
        for (undo->count--; dropped < undo->count; dropped++)
            undo->states[dropped] = undo->states[dropped + 1];
    }
}

void bp_undo_keep(bp_undo *undo, bp_undo_state *state)
{
    while (undo->count > undo->done)
        bp_undo_discard(undo->states[--undo->count]);
    undo->states[undo->count++] = state;
    undo->done++;
    keep_within_bounds(undo);
}

// The balls stay as they are if they are the same scene's, and otherwise start anew.
static bp_status restore_setup(bp_undo_state *state, bp_worlds *worlds)
{
    const bp_experiment *old = &state->experiment, *now = &worlds->experiment;
    bool same_balls = old->info.opening == now->info.opening && old->info.seed == now->info.seed &&
                      old->source.compare == now->source.compare && old->source.playback == now->source.playback &&
                      old->source.playback != BP_PLAYBACK_PLAYING;
    bp_status status = same_balls ? BP_OK : bp_worlds_restore(worlds, old, NULL);
    for (int pane = worlds->pane_count - 1; pane >= 0 && status == BP_OK; pane--) {
        bp_world *world = worlds->starts[pane].world;
        status = bp_setup_apply(&state->setup, world);
        if (status == BP_OK && pane > 0)
            status = bp_world_set_mode(world, BP_MODE_SWAP);
    }
    if (status == BP_OK) {
        worlds->experiment.unsaved = old->unsaved;
        worlds->experiment.filed = old->filed;
        bp_worlds_note_edit(worlds);
    }
    return status;
}

static bp_status restore(bp_undo_state *state, bp_worlds *worlds)
{
    // The file that held this state may be the one that a later save replaced.
    state->experiment.unsaved |= state->experiment.filed > 0 && state->experiment.filed < worlds->last_replacing;
    // Regions are no part of an edit, so they stay as they are while the scene does.
    if (state->experiment.info.opening == worlds->experiment.info.opening)
        state->experiment.info.hints = worlds->experiment.info.hints;
    if (!state->copies[0])
        return restore_setup(state, worlds);
    bp_status status = bp_worlds_restore(worlds, &state->experiment, state->copies);
    for (int pane = 0; pane < worlds->pane_count && status == BP_OK; pane++) {
        worlds->meters[pane] = state->meters[pane];
        bp_meter_forget_regions(&worlds->meters[pane]);
        bp_meter_jump(&worlds->meters[pane], worlds->starts[pane].world, bp_worlds_time(worlds));
    }
    return status;
}

// The present takes the place of the state that is restored, and so becomes the way back.
bp_status bp_undo_move(bp_undo *undo, bp_worlds *worlds, bool forward)
{
    if (undo->done == (forward ? undo->count : 0))
        return bp_error_set(BP_ERROR_NOT_FOUND, "There is nothing to %s", forward ? "redo" : "undo");
    bp_undo_state **place = &undo->states[undo->done - !forward], *present;
    bp_status status = bp_undo_take(worlds, &present);
    if (status == BP_OK)
        status = restore(*place, worlds);
    bp_undo_discard(status == BP_OK ? *place : present);
    if (status != BP_OK)
        return status;
    *place = present;
    undo->done = forward ? undo->done + 1 : undo->done - 1;
    keep_within_bounds(undo);
    return BP_OK;
}

void bp_undo_free(bp_undo *undo)
{
    while (undo->count > 0)
        bp_undo_discard(undo->states[--undo->count]);
    undo->done = 0;
}
