#include "viewer/edit.h"

#include "analysis/census.h"
#include "scene/builtin/builtin.h"
#include "viewer/pour.h"

#include <math.h>
#include <stdio.h>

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
             rewind ? "Rewind: balls collide at the moment of touch" : "Classic: overlaps are shared out by speed");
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

// From the temperature that the HUD shows, which it keeps true until the next sample. A world at rest is kindled first.
static bp_status set_temperature(bp_world *world, double *shown, double wanted)
{
    bp_status status = *shown > 0 ? BP_OK : bp_tools_heat(world, 2);
    double present = *shown > 0 ? *shown : bp_census_take(world, 0).temperature;
    if (status != BP_OK || !(present > 0))
        return status;
    status = bp_tools_heat(world, wanted / present);
    *shown = status == BP_OK ? wanted : present;
    return status;
}

static bp_status spawn(const bp_start *start, const bp_edit *edit, uint64_t serial)
{
    if (!start->hints.spawn)
        return (edit->kind == BP_EDIT_POUR ? bp_pour_stream : bp_pour_one)(start->world, &edit->stroke, serial);
    double x, y;
    bp_world_get_box(start->world, &x, &y, NULL, NULL);
    bp_ball ball = start->hints.spawn(start->world, serial, x + edit->stroke.place.x, y + edit->stroke.place.y);
    return bp_world_add(start->world, &ball, 1, NULL);
}

// A wall that is on its way stops first, or what was left of it would never stop.
static bp_status erase(bp_world *world, bp_haul *haul, const bp_edit *edit)
{
    bp_building_let_go(world, haul);
    bp_status status = bp_building_erase(world, &edit->stroke);
    return status == BP_OK && edit->kind == BP_EDIT_ERASE ? bp_tools_erase(world, &edit->stroke) : status;
}

// While the world runs, its steps lead the wall there.
static bp_status drag_wall(bp_world *world, bp_haul *haul, const bp_edit *edit, bool paused)
{
    haul->goal = edit->stroke.place;
    haul->released = edit->kind == BP_EDIT_RELEASE_WALL;
    return paused ? bp_building_lead(world, haul, true) : BP_OK;
}

static bp_status apply_to_pane(bp_editor *editor, bp_stage *stage, int pane, const bp_edit *edit, bool paused,
                               char *notice)
{
    bp_world *world = stage->starts[pane].world;
    bp_mode other = edit->kind == BP_EDIT_SWITCH_SWAP ? BP_MODE_SWAP : BP_MODE_NONE;
    switch (edit->kind) {
    case BP_EDIT_SWITCH_SWAP:
    case BP_EDIT_SWITCH_PASSING:
        if (stage->pane_count > 1)
            return bp_error_set(BP_ERROR_ARGUMENT, "Each side keeps its mode while they are compared");
        return set_mode(world, bp_world_get_mode(world) == other ? BP_MODE_ELASTIC : other, notice);
    case BP_EDIT_SET_MODE:
        return set_mode(world, (bp_mode)edit->amount, notice);
    case BP_EDIT_SET_SEPARATION:
        return set_separation(world, edit->amount == BP_SEPARATION_REWIND, notice);
    case BP_EDIT_SET_RESTITUTION:
        return set_restitution(world, edit->amount);
    case BP_EDIT_SET_GRAVITY:
        return set_gravity(world, stage->premise.gravity, edit->amount);
    case BP_EDIT_SET_TEMPERATURE:
        return set_temperature(world, &stage->meters[pane].readout.now[BP_GAUGE_TEMPERATURE], edit->amount);
    case BP_EDIT_ERASE:
    case BP_EDIT_ERASE_WALLS:
        return erase(world, &editor->hauls[pane], edit);
    case BP_EDIT_BEGIN_WALL:
        editor->sketches[pane].count = 0;
        return bp_building_draw(world, &editor->sketches[pane], &edit->stroke);
    case BP_EDIT_DRAW_WALL:
        return bp_building_draw(world, &editor->sketches[pane], &edit->stroke);
    case BP_EDIT_GRASP_WALL:
        return bp_building_grasp(world, &editor->hauls[pane], &edit->stroke);
    case BP_EDIT_DRAG_WALL:
    case BP_EDIT_RELEASE_WALL:
        return drag_wall(world, &editor->hauls[pane], edit, paused);
    case BP_EDIT_SWITCH_SEPARATION:
        return set_separation(world, bp_world_get_separation(world) == BP_SEPARATION_CLASSIC, notice);
    case BP_EDIT_SWITCH_GRAVITY:
        return switch_gravity(editor, world, stage->premise.gravity, notice);
    case BP_EDIT_RESTITUTION:
        return change_restitution(world, edit->amount, notice);
    case BP_EDIT_HEAT:
        snprintf(notice, BP_NOTICE_SIZE, "%s", edit->amount > 1 ? "Heated" : "Cooled");
        return bp_tools_heat(world, edit->amount);
    case BP_EDIT_SPAWN:
    case BP_EDIT_POUR:
    case BP_EDIT_HOVER:
        return spawn(&stage->starts[pane], edit, editor->spawned);
    case BP_EDIT_HOLD:
    case BP_EDIT_THROW:
        return pane == edit->pane ? bp_tools_place(world, &edit->stroke) : BP_OK;
    case BP_EDIT_STIR:
        return bp_tools_stir(world, &edit->stroke);
    case BP_EDIT_PUSH:
        return bp_tools_push(world, &edit->stroke);
    case BP_EDIT_RESTART:
    case BP_EDIT_RESCALE:
        break;
    }
    return BP_OK;
}

void bp_edit_apply(bp_editor *editor, bp_stage *stage, const bp_edit *edit, bool paused, char notice[BP_NOTICE_SIZE])
{
    notice[0] = '\0';
    if (edit->kind == BP_EDIT_HOLD || edit->kind == BP_EDIT_THROW) {
        editor->holding = edit->kind == BP_EDIT_HOLD;
        editor->hold = *edit;
        if (editor->holding && !paused)
            return; // the steps will lead it there
    }

    bp_status status = BP_OK;
    if (edit->kind == BP_EDIT_RESTART) {
        bp_edit_let_go(editor, stage); // the old worlds go on if the new cannot be made
        *editor = (bp_editor){0};
        status = bp_stage_restart(stage, edit->choice);
        const bp_builtin *builtin = edit->choice.scene ? bp_builtin_find(edit->choice.scene) : NULL;
        if (builtin)
            snprintf(notice, BP_NOTICE_SIZE, "%s: %s", builtin->name, builtin->summary);
        else
            snprintf(notice, BP_NOTICE_SIZE, "Restarted");
    } else if (edit->kind == BP_EDIT_RESCALE) {
        bp_shading_forget(&stage->scales);
    } else {
        for (int pane = 0; pane < stage->pane_count && status == BP_OK; pane++) {
            status = apply_to_pane(editor, stage, pane, edit, paused, notice);
            if (status == BP_OK)
                bp_stage_note_edit(stage, pane);
        }
        editor->spawned += edit->kind == BP_EDIT_SPAWN || edit->kind == BP_EDIT_POUR || edit->kind == BP_EDIT_HOVER;
    }
    if (status != BP_OK && status != BP_ERROR_NOT_FOUND) // a held ball may have retired
        snprintf(notice, BP_NOTICE_SIZE, "%s", bp_error_message());
}

void bp_edit_keep_holding(bp_editor *editor, bp_stage *stage)
{
    for (int pane = 0; pane < stage->pane_count; pane++) {
        stage->meters[pane].edited |= editor->hauls[pane].active;
        bp_building_lead(stage->starts[pane].world, &editor->hauls[pane], false);
    }
    if (!editor->holding)
        return;
    editor->holding = bp_tools_lead(stage->starts[editor->hold.pane].world, &editor->hold.stroke) == BP_OK;
    stage->meters[editor->hold.pane].edited = true;
}

void bp_edit_let_go(bp_editor *editor, bp_stage *stage)
{
    for (int pane = 0; pane < stage->pane_count; pane++)
        bp_building_let_go(stage->starts[pane].world, &editor->hauls[pane]);
}
