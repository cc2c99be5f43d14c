#include "viewer/edit.h"

#include "base/error.h"
#include "base/platform.h"
#include "scene/builtin/builtin.h"
#include "viewer/changes.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// ---- The experiment as a whole --------------------------------------------------------------------------------------

// Work that the new worlds would not have is saved first. If it cannot be, the old worlds stay.
static bp_status start_again(bp_worlds *worlds, const bp_edit *edit, char *notice)
{
    const bp_experiment *experiment = &worlds->experiment;
    bp_choice choice = edit->path ? (bp_choice){.scene = edit->path} : edit->choice;
    bool is_arranged = experiment->start || experiment->rearranged;
    char rescued[BP_PATH_SIZE] = "";
    if (edit->kind == BP_EDIT_RESTART && experiment->info.frame_count > 0) {
        snprintf(notice, BP_NOTICE_SIZE, "Back at the first frame");
        return bp_worlds_show_frame(worlds, 0);
    }
    bp_status status = choice.scene || choice.balls || (edit->kind == BP_EDIT_NEXT_SEED && is_arranged)
                           ? bp_worlds_rescue(worlds, rescued)
                           : BP_OK;
    if (status != BP_OK)
        return bp_error_set(status, "Save your work first: %s", bp_error_message());
    bool compare = experiment->source.compare != (edit->kind == BP_EDIT_SWITCH_COMPARE);
    status = edit->kind == BP_EDIT_RESET ? bp_worlds_reset(worlds, choice)
                                         : bp_worlds_restart(worlds, edit->kind == BP_EDIT_NEXT_SEED, compare);
    if (status != BP_OK && *rescued)
        return bp_error_set(status, "%.250s. Your work is saved as %s", bp_error_message(), rescued);
    const bp_builtin *builtin = choice.scene ? bp_builtin_find(choice.scene) : NULL;
    if (*rescued)
        snprintf(notice, BP_NOTICE_SIZE, "Your work is saved as %.300s", rescued);
    else if (builtin)
        snprintf(notice, BP_NOTICE_SIZE, "%s: %s", builtin->name, builtin->summary);
    else if (choice.scene && *worlds->starts[0].notes)
        snprintf(notice, BP_NOTICE_SIZE, "%.*s", BP_NOTICE_SIZE - 1, worlds->starts[0].notes);
    else
        snprintf(notice, BP_NOTICE_SIZE, "%s",
                 choice.scene                                   ? "Opened"
                 : edit->kind == BP_EDIT_RESET && !choice.balls ? "Reset"
                                                                : "Restarted");
    return status;
}

static bp_status save(bp_worlds *worlds, const char *path, char *notice)
{
    bool loses_walls = !bp_files_hold_walls(path) && bp_census_has_special_walls(worlds->starts[0].world);
    snprintf(notice, BP_NOTICE_SIZE, "Saved %.300s%s", path,
             loses_walls ? ", without the walls: .ballpit and .ini keep those" : "");
    return bp_worlds_save(worlds, path);
}

// The oldest region makes way for one too many.
static void change_regions(bp_worlds *worlds, const bp_edit *edit)
{
    bp_hints *hints = &worlds->experiment.info.hints;
    bool adds = edit->kind == BP_EDIT_ADD_REGION;
    size_t removed = !adds ? (size_t)edit->amount : hints->region_count == BP_MAX_REGIONS ? 0 : SIZE_MAX;
    if (removed < hints->region_count)
        memmove(&hints->regions[removed], &hints->regions[removed + 1],
                (--hints->region_count - removed) * sizeof *hints->regions);
    if (adds)
        hints->regions[hints->region_count++] = edit->region;
    for (int pane = 0; pane < worlds->pane_count; pane++)
        bp_meter_forget_regions(&worlds->meters[pane]);
}

static bp_status go_to_frame(bp_worlds *worlds, double frame)
{
    const bp_experiment *experiment = &worlds->experiment;
    size_t wanted = (size_t)fmax(fmin(frame, (double)experiment->info.frame_count - 1), 0);
    bool stays = experiment->info.frame_count == 0 || wanted == experiment->source.frame;
    return stays ? BP_OK : bp_worlds_show_frame(worlds, wanted);
}

static bp_status change_experiment(bp_editor *editor, bp_worlds *worlds, const bp_edit *edit, char *notice)
{
    const bp_experiment *experiment = &worlds->experiment;
    switch (edit->kind) {
    case BP_EDIT_SIMULATE:
        if (experiment->info.frame_count == 0)
            return BP_ERROR_NOT_FOUND;
        snprintf(notice, BP_NOTICE_SIZE, "Simulating from frame %zu. Reset goes back to the recording",
                 experiment->source.frame + 1);
        bp_worlds_simulate(worlds);
        return BP_OK;
    case BP_EDIT_UNDO:
    case BP_EDIT_REDO:
        snprintf(notice, BP_NOTICE_SIZE, "%s%s", edit->kind == BP_EDIT_UNDO ? "Undone" : "Redone",
                 bp_undo_covers_balls(worlds) ? "" : ". In a world this large, that covers only walls and settings");
        editor->kept_gesture = 0;
        return bp_undo_move(&editor->undo, worlds, edit->kind == BP_EDIT_REDO);
    case BP_EDIT_STEP_BACK:
        if (experiment->info.frame_count > 0)
            return go_to_frame(worlds, (double)experiment->source.frame - edit->amount);
        return bp_keyframes_step_back(&editor->keyframes, worlds, (uint64_t)edit->amount);
    case BP_EDIT_SHOW_FRAME:
        return go_to_frame(worlds, edit->amount);
    case BP_EDIT_SAVE:
        return save(worlds, edit->path, notice);
    case BP_EDIT_RESCALE:
        bp_shading_forget(&worlds->scales);
        for (int pane = 0; pane < worlds->pane_count; pane++)
            worlds->meters[pane].speed_axis = 0;
        return BP_OK;
    case BP_EDIT_ADD_REGION:
    case BP_EDIT_REMOVE_REGION:
        change_regions(worlds, edit);
        return BP_OK;
    case BP_EDIT_BEGIN_STIR:
        editor->swept_gesture = edit->gesture;
        editor->swept_to = edit->stroke.place;
        return BP_OK;
    case BP_EDIT_END_GESTURE:
        return BP_OK;
    default:
        return start_again(worlds, edit, notice);
    }
}

// ---- Any edit -------------------------------------------------------------------------------------------------------

bool bp_edit_supersedes(const bp_edit *edit, const bp_edit *earlier)
{
    bp_edit_kind kind = edit->kind;
    bool only_latest_counts = kind == BP_EDIT_STEP_BACK || kind == BP_EDIT_SHOW_FRAME || kind == BP_EDIT_DRAG_WALL ||
                              (kind >= BP_EDIT_SET_MODE && kind <= BP_EDIT_SET_GRAVITY) ||
                              (kind >= BP_EDIT_SET_VELOCITY && kind < BP_EDIT_HEAT);
    return only_latest_counts && !earlier->is_corner && kind == earlier->kind && edit->gesture == earlier->gesture;
}

static bool can_be_undone(const bp_worlds *worlds, bp_edit_kind kind)
{
    if (kind >= BP_EDIT_UNDO && kind <= BP_EDIT_END_GESTURE)
        return false;
    if (kind == BP_EDIT_RESTART && worlds->experiment.info.frame_count > 0)
        return false;
    return bp_undo_covers_balls(worlds) || (kind <= BP_EDIT_ERASE && kind != BP_EDIT_RESTART);
}

// Whether the window says that it is waiting for an edit of this kind, which must therefore end with a notice.
static bool is_awaited(bp_edit_kind kind)
{
    return kind <= BP_EDIT_SWITCH_COMPARE || kind == BP_EDIT_SAVE;
}

void bp_edit_word_error(char notice[BP_NOTICE_SIZE])
{
    static const char option[] = "--balls";
    const char *message = bp_error_message(), *found = strstr(message, option);
    if (found)
        snprintf(notice, BP_NOTICE_SIZE, "The number of balls%s", found + strlen(option));
    else
        snprintf(notice, BP_NOTICE_SIZE, "%s", message);
    if (!memchr(notice, '.', strcspn(notice, " "))) // the first word may be a file's name
        notice[0] = (char)toupper((unsigned char)notice[0]);
}

void bp_edit_apply(bp_editor *editor, bp_worlds *worlds, const bp_edit *edit, bool paused, char notice[BP_NOTICE_SIZE])
{
    notice[0] = '\0';
    editor->mid_gesture = edit->continues;
    if (edit->kind <= BP_EDIT_SAVE) // these replace or save the worlds
        bp_edit_let_go(editor, worlds);
    if (edit->kind == BP_EDIT_RESET)
        editor->gravity = (bp_point){0, 0};

    bp_undo_state *before = NULL;
    bool is_first = edit->gesture != editor->kept_gesture && can_be_undone(worlds, edit->kind);
    bp_status status = is_first ? bp_undo_take(worlds, &before) : BP_OK;
    if (status == BP_OK)
        status = edit->kind <= BP_EDIT_END_GESTURE ? change_experiment(editor, worlds, edit, notice)
                                                   : bp_changes_apply(editor, worlds, edit, paused, notice);
    if (status == BP_OK && before) {
        bp_undo_keep(&editor->undo, before);
        editor->kept_gesture = edit->gesture;
    } else {
        bp_undo_discard(before);
    }
    if (status == BP_ERROR_NOT_FOUND && !is_awaited(edit->kind)) // as when a held ball has retired
        notice[0] = '\0';
    else if (status != BP_OK)
        bp_edit_word_error(notice);
    free(edit->path);
}

// Returns whether anything is held.
static bool keep_holding(bp_editor *editor, bp_worlds *worlds)
{
    bool held = editor->holding;
    for (int pane = 0; pane < worlds->pane_count; pane++) {
        held |= editor->wall_drags[pane].active;
        worlds->meters[pane].edited |= editor->wall_drags[pane].active;
        bp_building_lead(worlds->starts[pane].world, &editor->wall_drags[pane], false);
    }
    if (editor->holding) {
        editor->holding = bp_tools_lead(worlds->starts[editor->hold.pane].world, &editor->hold.stroke) == BP_OK;
        worlds->meters[editor->hold.pane].edited = true;
    }
    return held;
}

bp_status bp_edit_step(bp_editor *editor, bp_worlds *worlds)
{
    if (keep_holding(editor, worlds))
        worlds->experiment.timeline = ++worlds->serial;
    else if (!editor->mid_gesture)
        bp_keyframes_offer(&editor->keyframes, worlds);
    double start = bp_platform_seconds();
    unsigned timeline = worlds->experiment.timeline;
    bp_status status = bp_worlds_step(worlds);
    bp_keyframes_note_step(&editor->keyframes, worlds, timeline, status != BP_OK);
    editor->keyframes.seconds_to_next -= bp_platform_seconds() - start;
    return status;
}

void bp_edit_let_go(bp_editor *editor, bp_worlds *worlds)
{
    editor->holding = false;
    for (int pane = 0; pane < worlds->pane_count; pane++) {
        editor->sketches[pane].count = 0;
        if (editor->wall_drags[pane].active)
            bp_worlds_note_edit(worlds);
        bp_building_let_go(worlds->starts[pane].world, &editor->wall_drags[pane]);
    }
}

void bp_edit_free(bp_editor *editor)
{
    bp_undo_free(&editor->undo);
    bp_keyframes_free(&editor->keyframes);
}
