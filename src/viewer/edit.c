#include "viewer/edit.h"

#include "analysis/census.h"

#include <math.h>
#include <stdio.h>

static bp_status switch_mode(bp_world *world, bp_mode other, char *notice)
{
    static const char *const meanings[] = {[BP_MODE_ELASTIC] = "Elastic: balls trade momentum along the contact normal",
                                           [BP_MODE_SWAP] = "Swap: balls trade their whole velocities",
                                           [BP_MODE_NONE] = "None: balls pass through each other"};
    bp_mode mode = bp_world_get_mode(world) == other ? BP_MODE_ELASTIC : other;
    snprintf(notice, BP_NOTICE_SIZE, "%s", meanings[mode]);
    return bp_world_set_mode(world, mode);
}

static bp_status switch_separation(bp_world *world, char *notice)
{
    bool rewind = bp_world_get_separation(world) == BP_SEPARATION_CLASSIC;
    snprintf(notice, BP_NOTICE_SIZE, "%s",
             rewind ? "Rewind: balls collide at the moment of touch" : "Classic: overlaps are shared out by speed");
    return bp_world_set_separation(world, rewind ? BP_SEPARATION_REWIND : BP_SEPARATION_CLASSIC);
}

// Strong enough to gather the gas in the lower part of the box; for a cold one, to drop a ball through it in 300 steps.
static bp_point suitable_gravity(const bp_world *world)
{
    double height, fall_time = 300 * bp_world_get_dt(world);
    bp_world_get_box(world, NULL, NULL, NULL, &height);
    bp_census census = bp_census_take(world, 10000);
    double squared_speed = census.temperature * (double)census.balls / census.mass;
    return (bp_point){0, squared_speed > 0 ? -12 * squared_speed / height : -2 * height / (fall_time * fall_time)};
}

static bp_status switch_gravity(bp_editor *editor, bp_world *world, char *notice)
{
    bp_point gravity;
    bp_world_get_gravity(world, &gravity.x, &gravity.y);
    if (gravity.x != 0 || gravity.y != 0) {
        editor->gravity = gravity;
        snprintf(notice, BP_NOTICE_SIZE, "Gravity is off");
        return bp_world_set_gravity(world, 0, 0);
    }
    if (editor->gravity.x == 0 && editor->gravity.y == 0) {
        if (bp_world_get_boundary(world) == BP_BOUNDARY_PERIODIC)
            return bp_error_set(BP_ERROR_ARGUMENT, "A periodic box has no floor to fall to");
        editor->gravity = suitable_gravity(world);
    }
    snprintf(notice, BP_NOTICE_SIZE, "Gravity is on");
    return bp_world_set_gravity(world, editor->gravity.x, editor->gravity.y);
}

// The walls follow, unless they have a restitution of their own.
static bp_status change_restitution(bp_world *world, double change, char *notice)
{
    double old = bp_world_get_restitution(world), restitution = fmin(fmax(round((old + change) * 1000) / 1000, 0), 1);
    snprintf(notice, BP_NOTICE_SIZE, "Restitution %g", restitution);
    bp_status status = bp_world_set_restitution(world, restitution);
    if (status == BP_OK && bp_world_get_wall_restitution(world) == old)
        status = bp_world_set_wall_restitution(world, restitution);
    return status;
}

static bp_status spawn(const bp_start *start, const bp_edit *edit, uint64_t serial)
{
    if (!start->hints.spawn)
        return bp_tools_spawn(start->world, &edit->stroke, serial, edit->kind == BP_EDIT_POUR);
    double x, y;
    bp_world_get_box(start->world, &x, &y, NULL, NULL);
    bp_ball ball = start->hints.spawn(start->world, serial, x + edit->stroke.place.x, y + edit->stroke.place.y);
    return bp_world_add(start->world, &ball, 1, NULL);
}

static bp_status apply_to_pane(bp_editor *editor, bp_stage *stage, int pane, const bp_edit *edit, char *notice)
{
    bp_world *world = stage->starts[pane].world;
    switch (edit->kind) {
    case BP_EDIT_SWITCH_SWAP:
    case BP_EDIT_SWITCH_PASSING:
        if (stage->pane_count > 1)
            return bp_error_set(BP_ERROR_ARGUMENT, "Each side keeps its mode while they are compared");
        return switch_mode(world, edit->kind == BP_EDIT_SWITCH_SWAP ? BP_MODE_SWAP : BP_MODE_NONE, notice);
    case BP_EDIT_SWITCH_SEPARATION:
        return switch_separation(world, notice);
    case BP_EDIT_SWITCH_GRAVITY:
        return switch_gravity(editor, world, notice);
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
        *editor = (bp_editor){0};
        snprintf(notice, BP_NOTICE_SIZE, "Restarted");
        status = bp_stage_restart(stage);
    } else {
        for (int pane = 0; pane < stage->pane_count && status == BP_OK; pane++) {
            status = apply_to_pane(editor, stage, pane, edit, notice);
            stage->meters[pane].edited |= status == BP_OK;
        }
        editor->spawned += edit->kind == BP_EDIT_SPAWN || edit->kind == BP_EDIT_POUR || edit->kind == BP_EDIT_HOVER;
    }
    if (status != BP_OK && status != BP_ERROR_NOT_FOUND) // a held ball may have retired
        snprintf(notice, BP_NOTICE_SIZE, "%s", bp_error_message());
}

void bp_edit_keep_holding(bp_editor *editor, bp_stage *stage)
{
    if (!editor->holding)
        return;
    editor->holding = bp_tools_lead(stage->starts[editor->hold.pane].world, &editor->hold.stroke) == BP_OK;
    stage->meters[editor->hold.pane].edited = true;
}
