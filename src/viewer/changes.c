#include "viewer/changes.h"

#include "base/error.h"
#include "viewer/pour.h"

#include <math.h>
#include <stdio.h>

#define SHAKE_SECONDS 2 // the period that a wall gets when it starts to shake, at the scene's own pace

enum { COLOURED_BALLS = 7 }; // the first so many that are put into an empty scene each get a colour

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

static bp_status switch_gravity(bp_editor *editor, bp_world *world, bp_point usual, char *notice)
{
    bp_point gravity;
    bp_world_get_gravity(world, &gravity.x, &gravity.y);
    if (gravity.x != 0 || gravity.y != 0) {
        editor->gravity = gravity;
        snprintf(notice, BP_NOTICE_SIZE, "Gravity is off");
        return bp_world_set_gravity(world, 0, 0);
    }
    if (editor->gravity.x == 0 && editor->gravity.y == 0)
        editor->gravity = usual;
    if (editor->gravity.x == 0 && editor->gravity.y == 0)
        return bp_error_set(BP_ERROR_ARGUMENT, "A periodic box has no floor to fall to");
    snprintf(notice, BP_NOTICE_SIZE, "Gravity is on");
    return bp_world_set_gravity(world, editor->gravity.x, editor->gravity.y);
}

static bp_status set_gravity(bp_world *world, bp_point usual, double size)
{
    double factor = size > 0 ? size / hypot(usual.x, usual.y) : 0;
    return bp_world_set_gravity(world, usual.x * factor + 0.0, usual.y * factor + 0.0); // adding zero turns -0 into 0
}

// The walls follow, unless they have a restitution of their own.
static bp_status set_restitution(bp_world *world, double restitution)
{
    double old = bp_world_get_restitution(world);
    bp_status status = bp_world_set_restitution(world, restitution);
    if (status == BP_OK && bp_world_get_wall_restitution(world) == old)
        status = bp_world_set_wall_restitution(world, restitution);
    return status;
}

static bp_status change_restitution(bp_world *world, double change, char *notice)
{
    double restitution = fmin(fmax(round((bp_world_get_restitution(world) + change) * 1000) / 1000, 0), 1);
    snprintf(notice, BP_NOTICE_SIZE, "Restitution %g", restitution);
    return set_restitution(world, restitution);
}

static bp_status spawn(const bp_scene_info *info, bp_world *world, const bp_edit *edit, uint64_t serial)
{
    if (!info->hints.spawn && edit->kind == BP_EDIT_POUR)
        return bp_pour_stream(world, &edit->stroke, serial);
    if (!info->hints.spawn)
        return bp_pour_one(world, &edit->stroke, serial, info->came_empty && bp_world_count(world) < COLOURED_BALLS);
    double x, y;
    bp_world_get_box(world, &x, &y, NULL, NULL);
    bp_ball ball = info->hints.spawn(world, serial, x + edit->stroke.place.x, y + edit->stroke.place.y);
    return bp_world_add(world, &ball, 1, NULL);
}

// A wall that is on its way stops first, or what was left of it would never stop.
static bp_status erase(bp_world *world, bp_wall_drag *drag, const bp_edit *edit)
{
    bp_building_let_go(world, drag);
    bp_status status = bp_building_erase(world, &edit->stroke);
    return status == BP_OK && edit->kind == BP_EDIT_ERASE ? bp_tools_erase(world, &edit->stroke) : status;
}

// While the world runs, its steps lead the wall there.
static bp_status drag_wall(bp_world *world, bp_wall_drag *drag, const bp_edit *edit, bool paused)
{
    drag->goal = edit->stroke.place;
    drag->released = edit->kind == BP_EDIT_RELEASE_WALL;
    return paused ? bp_building_lead(world, drag, true) : BP_OK;
}

static bp_status change_settings(bp_editor *editor, bp_worlds *worlds, bp_world *world, const bp_edit *edit,
                                 char *notice)
{
    bp_mode other = edit->kind == BP_EDIT_SWITCH_SWAP ? BP_MODE_SWAP : BP_MODE_NONE;
    bp_point usual_gravity = worlds->experiment.info.gravity;
    switch (edit->kind) {
    case BP_EDIT_SWITCH_SWAP:
    case BP_EDIT_SWITCH_PASSING:
    case BP_EDIT_SET_MODE:
        if (worlds->pane_count > 1)
            return bp_error_set(BP_ERROR_ARGUMENT, "Each side keeps its mode while they are compared");
        if (edit->kind == BP_EDIT_SET_MODE)
            return set_mode(world, (bp_mode)edit->amount, notice);
        return set_mode(world, bp_world_get_mode(world) == other ? BP_MODE_ELASTIC : other, notice);
    case BP_EDIT_SET_SEPARATION:
        return set_separation(world, edit->amount == BP_SEPARATION_REWIND, notice);
    case BP_EDIT_SWITCH_SEPARATION:
        return set_separation(world, bp_world_get_separation(world) == BP_SEPARATION_CLASSIC, notice);
    case BP_EDIT_SET_RESTITUTION:
        return set_restitution(world, edit->amount);
    case BP_EDIT_RESTITUTION:
        return change_restitution(world, edit->amount, notice);
    case BP_EDIT_SET_GRAVITY:
        return set_gravity(world, usual_gravity, edit->amount);
    default:
        return switch_gravity(editor, world, usual_gravity, notice);
    }
}

static bp_status change_walls(bp_editor *editor, bp_worlds *worlds, int pane, const bp_edit *edit, bool paused)
{
    bp_world *world = worlds->starts[pane].world;
    switch (edit->kind) {
    case BP_EDIT_BEGIN_WALL:
        editor->sketches[pane].count = 0;
        return bp_building_draw(world, &editor->sketches[pane], &edit->stroke);
    case BP_EDIT_DRAW_WALL:
        return bp_building_draw(world, &editor->sketches[pane], &edit->stroke);
    case BP_EDIT_GRASP_WALL:
        return bp_building_grasp(world, &editor->wall_drags[pane], &edit->stroke);
    case BP_EDIT_DRAG_WALL:
    case BP_EDIT_RELEASE_WALL:
        return drag_wall(world, &editor->wall_drags[pane], edit, paused);
    case BP_EDIT_SET_WALL:
        bp_building_let_go(world, &editor->wall_drags[pane]);
        return bp_properties_set_wall(world, edit->stroke.wall, edit->property, edit->amount,
                                      SHAKE_SECONDS * worlds->experiment.info.pace);
    default:
        return erase(world, &editor->wall_drags[pane], edit);
    }
}

static bp_status change_balls(const bp_editor *editor, bp_worlds *worlds, int pane, const bp_edit *edit, bool paused,
                              char *notice)
{
    bp_world *world = worlds->starts[pane].world;
    const bp_stroke *stroke = &edit->stroke;
    switch (edit->kind) {
    case BP_EDIT_HOLD:
    case BP_EDIT_THROW:
        // While the world is paused the twins are being set up, and so both balls move.
        return paused || pane == edit->pane ? bp_tools_place(world, stroke, !paused) : BP_OK;
    case BP_EDIT_SET_BALL:
        return bp_properties_set_ball(world, stroke->ball, edit->property, edit->amount);
    case BP_EDIT_SET_VELOCITY:
        return bp_properties_set_velocity(world, stroke->ball, stroke->velocity);
    case BP_EDIT_STIR:
        return bp_tools_stir(world, stroke);
    case BP_EDIT_PUSH:
        return bp_tools_push(world, stroke);
    case BP_EDIT_SET_TEMPERATURE:
        return bp_tools_set_temperature(world, worlds->meters[pane].heaviest, edit->amount);
    case BP_EDIT_HEAT:
        snprintf(notice, BP_NOTICE_SIZE, "%s", edit->amount > 1 ? "Heated" : "Cooled");
        return bp_tools_heat(world, edit->amount);
    default:
        return spawn(&worlds->experiment.info, world, edit, editor->spawned);
    }
}

// Notes what an edit of the worlds means for Restart, for Save and for the picture.
static void note_change(bp_editor *editor, bp_worlds *worlds, const bp_edit *edit, bool paused)
{
    bp_experiment *experiment = &worlds->experiment;
    bp_edit_kind kind = edit->kind;
    bp_worlds_note_edit(worlds);
    editor->spawned += kind == BP_EDIT_SPAWN || kind == BP_EDIT_POUR || kind == BP_EDIT_HOVER;
    experiment->unsaved |= kind >= BP_EDIT_BEGIN_WALL && kind < BP_EDIT_ERASE && kind != BP_EDIT_GRASP_WALL;
    if ((kind == BP_EDIT_RELEASE_WALL && paused) || (kind == BP_EDIT_SET_WALL && edit->property <= BP_PROPERTY_WALL_VY))
        bp_worlds_note_wall_origin(worlds, edit->stroke.wall);

    bool adds_to_empty_scene = experiment->info.came_empty && (kind == BP_EDIT_SPAWN || kind == BP_EDIT_POUR);
    if (kind >= BP_EDIT_ERASE && kind < BP_EDIT_HOVER && (paused || adds_to_empty_scene) &&
        bp_undo_covers_balls(worlds))
        experiment->rearranged = experiment->unsaved = true;
    if (kind == BP_EDIT_SET_TEMPERATURE)
        experiment->temperature = edit->amount;
    if (kind == BP_EDIT_HEAT)
        experiment->temperature =
            edit->amount * (experiment->temperature > 0 ? experiment->temperature : experiment->info.temperature);
    for (int pane = 0; pane < worlds->pane_count && kind == BP_EDIT_SET_BALL; pane++)
        worlds->observers[pane].extremes = bp_population_extremes(worlds->starts[pane].world);
}

bp_status bp_changes_apply(bp_editor *editor, bp_worlds *worlds, const bp_edit *given, bool paused, char *notice)
{
    if (worlds->experiment.info.frame_count > 0)
        return bp_error_set(BP_ERROR_ARGUMENT, "A recording cannot be changed. Simulate from this frame first");
    bp_edit edit = *given;
    if (edit.gesture != 0 && edit.gesture == editor->swept_gesture)
        edit.stroke.sweep =
            (bp_point){edit.stroke.place.x - editor->swept_to.x, edit.stroke.place.y - editor->swept_to.y};
    editor->swept_gesture = edit.gesture;
    editor->swept_to = edit.stroke.place;
    if (edit.kind == BP_EDIT_HOLD || edit.kind == BP_EDIT_THROW) {
        editor->holding = edit.kind == BP_EDIT_HOLD;
        editor->hold = edit;
        if (editor->holding && !paused)
            return BP_OK; // the steps will lead it there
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
