// Applies the user's edits (see edit.h) to the viewer's worlds. An edit either acts on the experiment as a whole, as
// Restart, Undo and Save do, or changes the settings, the walls or the balls of each pane's world. Most functions here
// may write a `notice` of BP_NOTICE_SIZE bytes for the user; after an error, bp_edit_apply replaces the notice by the
// error's message. Tests such as `kind <= BP_EDIT_SAVE` select ranges of bp_edit_kind, so read them beside its list.
#include "viewer/edit.h"

#include "base/error.h"
#include "base/maths.h"
#include "scene/builtin/builtin.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHAKE_SECONDS 2 // the default period of a wall's shaking, in real time at the scene's own pace

enum { COLOURED_BALLS = 7 }; // in a scene that starts empty, up to this many spawned balls get a colour each

// ---- The experiment as a whole --------------------------------------------------------------------------------------

// Does Reset, Restart, the next seed or Compare. Unsaved work that the new worlds would lose is saved first, and if
// that fails, the old worlds stay.
static bp_status reset_or_restart(bp_worlds *worlds, const bp_edit *edit, char *notice)
{
    const bp_experiment *experiment = &worlds->experiment;
    bp_scene_choice choice = edit->path ? (bp_scene_choice){.scene = edit->path} : edit->choice;
    bool is_arranged = experiment->custom_start || experiment->start_outdated;
    char autosaved[BP_PATH_SIZE] = "";
    if (edit->kind == BP_EDIT_RESTART && bp_worlds_is_playback(&experiment->info)) {
        snprintf(notice, BP_NOTICE_SIZE, "Back at the first frame");
        return bp_worlds_show_frame(worlds, 0);
    }
    bp_status status = choice.scene || choice.balls || (edit->kind == BP_EDIT_NEXT_SEED && is_arranged)
                           ? bp_worlds_autosave(worlds, autosaved)
                           : BP_OK;
    if (status != BP_OK)
        return bp_error_set(status, "Save your work first: %s", bp_error_message());
    // TOGGLE_COMPARE flips this setting, and the other kinds keep it.
    bool compare = experiment->source.compare != (edit->kind == BP_EDIT_TOGGLE_COMPARE);
    status = edit->kind == BP_EDIT_RESET ? bp_worlds_reset(worlds, choice)
                                         : bp_worlds_restart(worlds, edit->kind == BP_EDIT_NEXT_SEED, compare);
    if (status != BP_OK && *autosaved)
        return bp_error_set(status, "%.250s. Your work is saved as %s", bp_error_message(), autosaved);
    const bp_builtin *builtin = choice.scene ? bp_builtin_find(choice.scene) : NULL;
    if (*autosaved)
        snprintf(notice, BP_NOTICE_SIZE, "Your work is saved as %.300s", autosaved);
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
    bool loses_walls = !bp_files_stores_walls(path) && bp_census_has_custom_walls(worlds->starts[0].world);
    snprintf(notice, BP_NOTICE_SIZE, "Saved %.300s%s", path,
             loses_walls ? ", without the walls: .ballpit and .ini keep those" : "");
    return bp_worlds_save(worlds, path);
}

// Adds or removes a region. If the list is full, adding a region removes the oldest. SIZE_MAX removes none.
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

// Shows the trajectory's frame that is nearest to this index. It does nothing unless a trajectory is being played.
static bp_status go_to_frame(bp_worlds *worlds, double frame)
{
    const bp_experiment *experiment = &worlds->experiment;
    size_t wanted = (size_t)fmax(fmin(frame, (double)experiment->info.frame_count - 1), 0);
    bool stays = !bp_worlds_is_playback(&experiment->info) || wanted == experiment->source.frame;
    return stays ? BP_OK : bp_worlds_show_frame(worlds, wanted);
}

static bp_status change_experiment(bp_editor *editor, bp_worlds *worlds, const bp_edit *edit, char *notice)
{
    const bp_experiment *experiment = &worlds->experiment;
    switch (edit->kind) {
    case BP_EDIT_SIMULATE:
        if (!bp_worlds_is_playback(&experiment->info))
            return BP_ERROR_NOT_FOUND; // bp_edit_apply shows no notice for this status
        snprintf(notice, BP_NOTICE_SIZE, "Simulating from frame %zu. Reset goes back to the recording",
                 experiment->source.frame + 1);
        bp_worlds_simulate(worlds);
        return BP_OK;
    case BP_EDIT_UNDO:
    case BP_EDIT_REDO:
        snprintf(notice, BP_NOTICE_SIZE, "%s%s", edit->kind == BP_EDIT_UNDO ? "Undone" : "Redone",
                 bp_worlds_can_back_up(worlds) ? "" : ". In a world this large, that covers only walls and settings");
        editor->recorded_gesture = 0; // the next edit must push an undo state, whatever its gesture
        return bp_undo_move(&editor->undo, worlds, edit->kind == BP_EDIT_REDO);
    case BP_EDIT_STEP_BACK:
        if (bp_worlds_is_playback(&experiment->info))
            return go_to_frame(worlds, (double)experiment->source.frame - edit->amount);
        return bp_undo_step_back(&editor->keyframes, worlds, (uint64_t)edit->amount);
    case BP_EDIT_SHOW_FRAME:
        return go_to_frame(worlds, edit->amount);
    case BP_EDIT_SAVE:
        return save(worlds, edit->path, notice);
    case BP_EDIT_RESCALE:
        bp_colour_reset_scales(&worlds->scales);
        for (int pane = 0; pane < worlds->pane_count; pane++)
            worlds->meters[pane].speed_axis = 0;
        return BP_OK;
    case BP_EDIT_ADD_REGION:
    case BP_EDIT_REMOVE_REGION:
        change_regions(worlds, edit);
        return BP_OK;
    case BP_EDIT_BEGIN_STIR:
        editor->stroke_gesture = edit->gesture;
        editor->stroke_position = edit->stroke.position;
        return BP_OK;
    case BP_EDIT_END_GESTURE:
        return BP_OK;
    default:
        return reset_or_restart(worlds, edit, notice);
    }
}

// ---- Settings -------------------------------------------------------------------------------------------------------

static bp_status set_mode(bp_world *world, bp_mode mode, char *notice)
{
    static const char *const meanings[] = {[BP_MODE_ELASTIC] = "Elastic: balls trade momentum along the contact normal",
                                           [BP_MODE_SWAP] = "Swap: balls trade their whole velocities",
                                           [BP_MODE_NONE] = "None: balls pass through each other"};
    snprintf(notice, BP_NOTICE_SIZE, "%s", meanings[mode]);
    return bp_world_set_mode(world, mode);
}

static bp_status set_separation(bp_world *world, bool rewind, char *notice)
{
    snprintf(notice, BP_NOTICE_SIZE, "%s",
             rewind ? "Rewind: balls that overlap go back to the moment of touch, and collide there"
                    : "Classic: balls that overlap are pushed apart where they are, the faster one further");
    return bp_world_set_separation(world, rewind ? BP_SEPARATION_REWIND : BP_SEPARATION_CLASSIC);
}

// Switches gravity off, or back to what it was. A world that has never had any gets the `typical` gravity.
static bp_status toggle_gravity(bp_point *saved, bp_world *world, bp_point typical, char *notice)
{
    bp_point gravity;
    bp_world_get_gravity(world, &gravity.x, &gravity.y);
    if (gravity.x != 0 || gravity.y != 0) {
        *saved = gravity;
        snprintf(notice, BP_NOTICE_SIZE, "Gravity is off");
        return bp_world_set_gravity(world, 0, 0);
    }
    if (saved->x == 0 && saved->y == 0)
        *saved = typical;
    if (saved->x == 0 && saved->y == 0)
        return bp_error_set(BP_ERROR_ARGUMENT, "A periodic box has no floor to fall to");
    snprintf(notice, BP_NOTICE_SIZE, "Gravity is on");
    return bp_world_set_gravity(world, saved->x, saved->y);
}

// Sets the magnitude of gravity, in the direction of the `typical` gravity.
static bp_status set_gravity(bp_world *world, bp_point typical, double size)
{
    double factor = size > 0 ? size / hypot(typical.x, typical.y) : 0;
    return bp_world_set_gravity(world, typical.x * factor + 0.0, typical.y * factor + 0.0); // + 0.0 turns -0 into 0
}

// Sets the balls' restitution. If the walls had the same restitution as the balls, they get the new one too.
static bp_status set_restitution(bp_world *world, double restitution)
{
    double old = bp_world_get_restitution(world);
    bp_status status = bp_world_set_restitution(world, restitution);
    if (status == BP_OK && bp_world_get_wall_restitution(world) == old)
        status = bp_world_set_wall_restitution(world, restitution);
    return status;
}

static bp_status add_restitution(bp_world *world, double change, char *notice)
{
    double restitution = bp_maths_clamp(round((bp_world_get_restitution(world) + change) * 1000) / 1000, 0, 1);
    snprintf(notice, BP_NOTICE_SIZE, "Restitution %g", restitution);
    return set_restitution(world, restitution);
}

static bp_status change_settings(bp_editor *editor, bp_worlds *worlds, bp_world *world, const bp_edit *edit,
                                 char *notice)
{
    bp_mode other = edit->kind == BP_EDIT_TOGGLE_SWAP ? BP_MODE_SWAP : BP_MODE_NONE;
    bp_point typical_gravity = worlds->experiment.info.gravity;
    switch (edit->kind) {
    case BP_EDIT_TOGGLE_SWAP:
    case BP_EDIT_TOGGLE_COLLISIONS:
    case BP_EDIT_SET_MODE:
        if (worlds->pane_count > 1)
            return bp_error_set(BP_ERROR_ARGUMENT, "Each side keeps its mode while they are compared");
        if (edit->kind == BP_EDIT_SET_MODE)
            return set_mode(world, (bp_mode)edit->amount, notice);
        return set_mode(world, bp_world_get_mode(world) == other ? BP_MODE_ELASTIC : other, notice);
    case BP_EDIT_SET_SEPARATION:
        return set_separation(world, edit->amount == BP_SEPARATION_REWIND, notice);
    case BP_EDIT_TOGGLE_SEPARATION:
        return set_separation(world, bp_world_get_separation(world) == BP_SEPARATION_CLASSIC, notice);
    case BP_EDIT_SET_RESTITUTION:
        return set_restitution(world, edit->amount);
    case BP_EDIT_ADD_RESTITUTION:
        return add_restitution(world, edit->amount, notice);
    case BP_EDIT_SET_GRAVITY:
        return set_gravity(world, typical_gravity, edit->amount);
    default:
        return toggle_gravity(&editor->saved_gravity, world, typical_gravity, notice);
    }
}

// ---- Walls and balls ------------------------------------------------------------------------------------------------

static bp_status change_walls(bp_editor *editor, bp_worlds *worlds, int pane, const bp_edit *edit, bool paused)
{
    bp_world *world = worlds->starts[pane].world;
    bp_wall_drag *drag = &editor->wall_drags[pane];
    switch (edit->kind) {
    case BP_EDIT_BEGIN_WALL:
        editor->sketches[pane].count = 0;
        return bp_wall_tools_draw(world, &editor->sketches[pane], &edit->stroke);
    case BP_EDIT_DRAW_WALL:
        return bp_wall_tools_draw(world, &editor->sketches[pane], &edit->stroke);
    case BP_EDIT_GRAB_WALL:
        return bp_wall_tools_grab(world, drag, &edit->stroke);
    case BP_EDIT_DRAG_WALL:
    case BP_EDIT_RELEASE_WALL:
        drag->goal = edit->stroke.position;
        drag->released = edit->kind == BP_EDIT_RELEASE_WALL;
        return paused ? bp_wall_tools_drag(world, drag, true) : BP_OK; // while running, steer_held moves the wall
    case BP_EDIT_SET_WALL:
        bp_wall_tools_release(world, drag);
        return bp_wall_tools_set_property(world, edit->stroke.wall, edit->property, edit->amount,
                                          SHAKE_SECONDS * worlds->experiment.info.pace);
    default:
        // End any drag first. What is left of an erased wall is a new wall, which would keep the drag's velocity.
        bp_wall_tools_release(world, drag);
        bp_status status = bp_wall_tools_erase(world, &edit->stroke);
        return status == BP_OK && edit->kind == BP_EDIT_ERASE ? bp_tools_erase(world, &edit->stroke) : status;
    }
}

// Adds balls for SPAWN, POUR or HOVER. A scene may supply the function that makes the balls. `serial` is the number of
// earlier edits that added balls, and varies the new ones.
static bp_status spawn(const bp_scene_info *info, bp_world *world, const bp_edit *edit, uint64_t serial)
{
    if (!info->hints.spawn && edit->kind == BP_EDIT_POUR)
        return bp_tools_pour(world, &edit->stroke, serial);
    if (!info->hints.spawn)
        return bp_tools_spawn(world, &edit->stroke, serial,
                              info->starts_empty && bp_world_count(world) < COLOURED_BALLS);
    double x, y;
    bp_world_get_box(world, &x, &y, NULL, NULL);
    bp_ball ball = info->hints.spawn(world, serial, x + edit->stroke.position.x, y + edit->stroke.position.y);
    return bp_world_add(world, &ball, 1, NULL);
}

static bp_status change_balls(const bp_editor *editor, bp_worlds *worlds, int pane, const bp_edit *edit, bool paused,
                              char *notice)
{
    bp_world *world = worlds->starts[pane].world;
    const bp_stroke *stroke = &edit->stroke;
    switch (edit->kind) {
    case BP_EDIT_HOLD:
    case BP_EDIT_THROW:
        // While paused, the user is setting up both worlds of a comparison, so the ball moves in both.
        return paused || pane == edit->pane ? bp_tools_move_ball(world, stroke, !paused) : BP_OK;
    case BP_EDIT_SET_BALL:
        return bp_tools_set_property(world, stroke->ball, edit->property, edit->amount);
    case BP_EDIT_SET_VELOCITY:
        return bp_tools_set_velocity(world, stroke);
    case BP_EDIT_STIR:
        return bp_tools_stir(world, stroke);
    case BP_EDIT_PUSH:
        return bp_tools_push(world, stroke);
    case BP_EDIT_SET_TEMPERATURE:
        return bp_tools_set_temperature(world, worlds->meters[pane].max_mass, edit->amount);
    case BP_EDIT_HEAT:
        snprintf(notice, BP_NOTICE_SIZE, "%s", edit->amount > 1 ? "Heated" : "Cooled");
        return bp_tools_heat(world, edit->amount);
    default:
        return spawn(&worlds->experiment.info, world, edit, editor->spawned);
    }
}

// Records what a successful edit means for Restart, for the "unsaved" flag and for the renderer.
static void note_change(bp_editor *editor, bp_worlds *worlds, const bp_edit *edit, bool paused)
{
    bp_experiment *experiment = &worlds->experiment;
    bp_edit_kind kind = edit->kind;
    bp_worlds_note_edit(worlds);
    editor->spawned += kind == BP_EDIT_SPAWN || kind == BP_EDIT_POUR || kind == BP_EDIT_HOVER;
    experiment->unsaved |= kind >= BP_EDIT_BEGIN_WALL && kind < BP_EDIT_ERASE && kind != BP_EDIT_GRAB_WALL;
    // Restart returns a wall to where the user put it while paused, or to where the user set its velocity.
    if ((kind == BP_EDIT_RELEASE_WALL && paused) || (kind == BP_EDIT_SET_WALL && edit->property <= BP_PROPERTY_WALL_VY))
        bp_worlds_note_wall_origin(worlds, edit->stroke.wall);

    // Arranging the balls, while paused or in a scene that had none, makes them what Restart goes back to.
    bool adds_to_empty_scene = experiment->info.starts_empty && (kind == BP_EDIT_SPAWN || kind == BP_EDIT_POUR);
    if (kind >= BP_EDIT_ERASE && kind < BP_EDIT_HOVER && (paused || adds_to_empty_scene) &&
        bp_worlds_can_back_up(worlds))
        experiment->start_outdated = experiment->unsaved = true;
    if (kind == BP_EDIT_SET_TEMPERATURE)
        experiment->temperature = edit->amount;
    if (kind == BP_EDIT_HEAT)
        experiment->temperature =
            edit->amount * (experiment->temperature > 0 ? experiment->temperature : experiment->info.temperature);
    // The renderer caches the extremes of mass and radius, which editing a ball may have changed.
    for (int pane = 0; pane < worlds->pane_count && kind == BP_EDIT_SET_BALL; pane++)
        worlds->snapshot_histories[pane].extremes = bp_ball_stats_extremes(worlds->starts[pane].world);
}

// Applies an edit of the settings, the walls or the balls to every pane.
static bp_status change_worlds(bp_editor *editor, bp_worlds *worlds, const bp_edit *queued, bool paused, char *notice)
{
    if (bp_worlds_is_playback(&worlds->experiment.info))
        return bp_error_set(BP_ERROR_ARGUMENT, "A recording cannot be changed. Simulate from this frame first");
    bp_edit edit = *queued;
    if (edit.gesture != 0 && edit.gesture == editor->stroke_gesture)
        edit.stroke.travel = (bp_point){edit.stroke.position.x - editor->stroke_position.x,
                                        edit.stroke.position.y - editor->stroke_position.y};
    editor->stroke_gesture = edit.gesture;
    editor->stroke_position = edit.stroke.position;
    if (edit.kind == BP_EDIT_HOLD || edit.kind == BP_EDIT_THROW) {
        editor->holding = edit.kind == BP_EDIT_HOLD;
        editor->hold = edit;
        if (editor->holding && !paused)
            return BP_OK; // steer_held moves the ball before each step
    }
    bp_status status = BP_OK;
    for (int pane = 0; pane < worlds->pane_count && status == BP_OK; pane++)
        if (edit.kind < BP_EDIT_BEGIN_WALL)
            status = change_settings(editor, worlds, worlds->starts[pane].world, &edit, notice);
        else if (edit.kind <= BP_EDIT_ERASE)
            status = change_walls(editor, worlds, pane, &edit, paused);
        else
            status = change_balls(editor, worlds, pane, &edit, paused, notice);
    if (status == BP_OK)
        note_change(editor, worlds, &edit, paused);
    return status;
}

// ---- Any edit -------------------------------------------------------------------------------------------------------

bool bp_edit_supersedes(const bp_edit *edit, const bp_edit *earlier)
{
    bp_edit_kind kind = edit->kind;
    bool only_latest_counts = kind == BP_EDIT_STEP_BACK || kind == BP_EDIT_SHOW_FRAME || kind == BP_EDIT_DRAG_WALL ||
                              (kind >= BP_EDIT_SET_MODE && kind <= BP_EDIT_SET_GRAVITY) ||
                              (kind >= BP_EDIT_SET_VELOCITY && kind < BP_EDIT_HEAT);
    return only_latest_counts && !earlier->is_vertex && kind == earlier->kind && edit->gesture == earlier->gesture;
}

bool bp_edit_is_slow(const bp_edit *edit)
{
    return edit->kind <= BP_EDIT_SAVE;
}

// In a world that is too large to back up, changes to the balls alone cannot be undone, and nor can Restart.
static bool can_be_undone(const bp_worlds *worlds, bp_edit_kind kind)
{
    if (kind >= BP_EDIT_UNDO && kind <= BP_EDIT_END_GESTURE)
        return false;
    if (kind == BP_EDIT_RESTART && bp_worlds_is_playback(&worlds->experiment.info))
        return false;
    return bp_worlds_can_back_up(worlds) || (kind <= BP_EDIT_ERASE && kind != BP_EDIT_RESTART);
}

// Returns whether the window shows a notice such as "Starting…" that stays until the edit's notice replaces it.
static bool is_awaited(bp_edit_kind kind)
{
    return kind <= BP_EDIT_TOGGLE_COMPARE || kind == BP_EDIT_SAVE;
}

void bp_edit_format_error(char notice[BP_NOTICE_SIZE])
{
    static const char option[] = "--balls";
    const char *message = bp_error_message(), *found = strstr(message, option);
    if (found)
        snprintf(notice, BP_NOTICE_SIZE, "The number of balls%s", found + strlen(option));
    else
        snprintf(notice, BP_NOTICE_SIZE, "%s", message);
    if (!memchr(notice, '.', strcspn(notice, " "))) // a first word with a dot is a file's name, and keeps its case
        notice[0] = (char)toupper((unsigned char)notice[0]);
}

void bp_edit_apply(bp_editor *editor, bp_worlds *worlds, const bp_edit *edit, bool paused, char notice[BP_NOTICE_SIZE])
{
    notice[0] = '\0';
    editor->mid_gesture = edit->continues;
    if (bp_edit_is_slow(edit))
        bp_edit_end_drags(editor, worlds);
    if (edit->kind == BP_EDIT_RESET)
        editor->saved_gravity = (bp_point){0, 0};

    // Only the first successful edit of a gesture pushes an undo state.
    bp_undo_state *before = NULL;
    bool needs_record = edit->gesture != editor->recorded_gesture && can_be_undone(worlds, edit->kind);
    bp_status status = needs_record ? bp_undo_record(worlds, &before) : BP_OK;
    if (status == BP_OK)
        status = edit->kind <= BP_EDIT_END_GESTURE ? change_experiment(editor, worlds, edit, notice)
                                                   : change_worlds(editor, worlds, edit, paused, notice);
    if (status == BP_OK && before) {
        bp_undo_push(&editor->undo, before);
        editor->recorded_gesture = edit->gesture;
    } else {
        bp_undo_discard(before);
    }
    if (status == BP_ERROR_NOT_FOUND && !is_awaited(edit->kind)) // for example, the held ball no longer exists
        notice[0] = '\0';
    else if (status != BP_OK)
        bp_edit_format_error(notice);
    free(edit->path);
}

// Steers the held ball or wall towards the pointer. Returns whether anything is held.
static bool steer_held(bp_editor *editor, bp_worlds *worlds)
{
    bool held = editor->holding;
    for (int pane = 0; pane < worlds->pane_count; pane++) {
        held |= editor->wall_drags[pane].active;
        worlds->meters[pane].edited |= editor->wall_drags[pane].active;
        bp_wall_tools_drag(worlds->starts[pane].world, &editor->wall_drags[pane], false);
    }
    if (editor->holding) {
        editor->holding = bp_tools_drag_ball(worlds->starts[editor->hold.pane].world, &editor->hold.stroke) == BP_OK;
        worlds->meters[editor->hold.pane].edited = true;
    }
    return held;
}

bp_status bp_edit_step(bp_editor *editor, bp_worlds *worlds)
{
    // A step that the pointer steers cannot be replayed, so it starts a new timeline (see undo.h).
    if (steer_held(editor, worlds))
        worlds->experiment.timeline = ++worlds->serial;
    else if (!editor->mid_gesture)
        bp_undo_update_keyframes(&editor->keyframes, worlds);
    return bp_undo_step_forward(&editor->keyframes, worlds);
}

void bp_edit_end_drags(bp_editor *editor, bp_worlds *worlds)
{
    editor->holding = false;
    for (int pane = 0; pane < worlds->pane_count; pane++) {
        editor->sketches[pane].count = 0;
        if (editor->wall_drags[pane].active)
            bp_worlds_note_edit(worlds);
        bp_wall_tools_release(worlds->starts[pane].world, &editor->wall_drags[pane]);
    }
}

void bp_edit_free(bp_editor *editor)
{
    bp_undo_free(&editor->undo, &editor->keyframes);
}
