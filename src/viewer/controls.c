#include "viewer/controls.h"

#include "base/maths.h"
#include "viewer/dials.h"
#include "viewer/menu.h"
#include "viewer/overlay.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define RESTITUTION_STEP 0.05
#define HEAT_FACTOR 1.5
#define ZOOM_FACTOR 1.5
#define BRUSH_STEP 0.08 // of its slider
#define PAN_POINTS 60
#define FADE_SECONDS 0.3

void bp_controls_announce(bp_controls *controls, const char *notice)
{
    snprintf(controls->view->notice, sizeof controls->view->notice, "%s", notice);
    controls->view->notice_opacity = 1;
    controls->notice_time = bp_platform_seconds();
}

bool bp_controls_fade_notice(bp_controls *controls, bool lasting)
{
    bp_view *view = controls->view;
    double reading_time = 1 + 0.04 * (double)strlen(view->notice);
    double left = controls->notice_time + reading_time - bp_platform_seconds();
    double old = view->notice_opacity;
    view->notice_opacity = lasting ? 1 : fmin(fmax(left / FADE_SECONDS, 0), 1);
    return view->notice_opacity != old;
}

static void set_pacing(bp_controls *controls, bool paused, double pace)
{
    controls->view->paused = paused;
    controls->view->pace = fmin(fmax(pace, 1 / BP_DIALS_MAX_PACE), BP_DIALS_MAX_PACE);
    bp_simulation_pace(controls->simulation, (bp_pacing){paused, controls->view->pace});
}

static void send(bp_controls *controls, bp_edit_kind kind, double amount)
{
    bp_simulation_edit(controls->simulation, &(bp_edit){.kind = kind, .amount = amount});
}

static void restart(bp_controls *controls, bp_choice choice)
{
    bp_controls_announce(controls, "Starting…");
    bp_simulation_edit(controls->simulation, &(bp_edit){.kind = BP_EDIT_RESTART, .choice = choice});
}

static void switch_following(bp_controls *controls)
{
    bp_view *view = controls->view;
    view->following = !view->following && view->inspected != BP_NO_BALL;
    if (view->inspected == BP_NO_BALL)
        bp_controls_announce(controls, "Click a ball first, with the tool Look");
}

static void switch_grid(bp_controls *controls, const bp_snapshot *snapshot)
{
    bp_view *view = controls->view;
    view->grid = !view->grid;
    if (view->grid && snapshot->cell_width == 0)
        bp_controls_announce(controls, "The broadphase has no cells at present");
    else if (view->grid && !bp_overlay_can_show_cells(view, snapshot))
        bp_controls_announce(controls, "Zoom in to see the cells");
}

static void dismiss(bp_controls *controls)
{
    bp_view *view = controls->view;
    if (view->menu != BP_MENU_NONE)
        view->menu = BP_MENU_NONE;
    else if (view->help)
        view->help = false;
    else if (view->inspected != BP_NO_BALL)
        view->inspected = BP_NO_BALL;
    else if (controls->full_screen)
        controls->full_screen = false;
    else
        controls->quit = true;
}

static void change_view(bp_controls *controls, const bp_moment *moment, bp_keystroke stroke)
{
    bp_view *view = controls->view;
    bool more = stroke.index % 2, vertical = stroke.index >= 2;
    double pan = (more ? -PAN_POINTS : PAN_POINTS) * view->scale;
    switch (stroke.action) {
    case BP_ACTION_ZOOM:
        bp_view_zoom(view, moment, 0, bp_rect_middle(bp_view_pane(view, 0)), more ? ZOOM_FACTOR : 1 / ZOOM_FACTOR);
        break;
    case BP_ACTION_PAN:
        bp_view_pan(view, vertical ? 0 : pan, vertical ? pan : 0);
        break;
    case BP_ACTION_FIT:
        if (more)
            bp_view_fit_balls(view, &moment->snapshots[0]);
        else
            bp_view_fit(view);
        break;
    case BP_ACTION_COLOUR:
        view->shade =
            ((view->shade >= 0 ? view->shade : (int)bp_snapshot_legend(&moment->snapshots[0])) + 1) % BP_SHADE_COUNT;
        break;
    case BP_ACTION_SET_COLOUR:
        view->shade = stroke.index;
        break;
    case BP_ACTION_MENU:
        view->menu = (bp_menu)stroke.index;
        break;
    case BP_ACTION_FOLLOW:
        switch_following(controls);
        break;
    case BP_ACTION_BRUSH:
        bp_controls_slide(controls, BP_ACTION_SET_BRUSH,
                          bp_maths_clamp(bp_dials_share(&view->premise, BP_ACTION_SET_BRUSH, view->brush) +
                                             (more ? BRUSH_STEP : -BRUSH_STEP),
                                         0, 1));
        break;
    case BP_ACTION_GRID:
        switch_grid(controls, &moment->snapshots[0]);
        break;
    case BP_ACTION_HUD:
        bp_view_show_hud(view, !view->hud);
        break;
    case BP_ACTION_FULL_SCREEN:
        controls->full_screen = !controls->full_screen;
        break;
    case BP_ACTION_PICTURE:
        controls->picture_wanted = true;
        break;
    case BP_ACTION_HELP:
        view->help = !view->help;
        break;
    case BP_ACTION_DISMISS:
        dismiss(controls);
        break;
    case BP_ACTION_QUIT:
        controls->quit = true;
        break;
    default:
        break;
    }
}

void bp_controls_slide(bp_controls *controls, bp_action action, double share)
{
    bp_view *view = controls->view;
    double value = bp_dials_value(&view->premise, action, share);
    if (action == BP_ACTION_SET_BRUSH)
        view->brush = value;
    else if (action == BP_ACTION_SET_PACE)
        set_pacing(controls, view->paused, value);
    else
        send(controls,
             action == BP_ACTION_SET_GRAVITY       ? BP_EDIT_SET_GRAVITY
             : action == BP_ACTION_SET_TEMPERATURE ? BP_EDIT_SET_TEMPERATURE
                                                   : BP_EDIT_SET_RESTITUTION,
             value);
}

void bp_controls_act(bp_controls *controls, const bp_moment *moment, bp_keystroke stroke, bool repeated)
{
    bp_view *view = controls->view;
    bool more = stroke.index % 2;
    switch (stroke.action) {
    case BP_ACTION_PAUSE:
        set_pacing(controls, !view->paused, view->pace);
        break;
    case BP_ACTION_STEP:
        set_pacing(controls, true, view->pace);
        bp_simulation_step(controls->simulation, repeated);
        break;
    case BP_ACTION_PACE:
        set_pacing(controls, view->paused, more ? view->pace * 2 : view->pace / 2);
        break;
    case BP_ACTION_TOOL:
        view->tool = (bp_tool)stroke.index;
        break;
    case BP_ACTION_RESTART:
    case BP_ACTION_SEED:
        restart(controls, (bp_choice){.next_seed = stroke.action == BP_ACTION_SEED});
        break;
    case BP_ACTION_SET_SCENE:
        restart(controls, (bp_choice){.scene = bp_menu_scene(&view->premise, stroke.index)});
        break;
    case BP_ACTION_SET_BALLS:
        restart(controls, (bp_choice){.balls = bp_menu_balls(stroke.index)});
        break;
    case BP_ACTION_RESCALE:
        send(controls, BP_EDIT_RESCALE, 0);
        break;
    case BP_ACTION_SET_MODE:
        send(controls, BP_EDIT_SET_MODE, stroke.index);
        break;
    case BP_ACTION_SET_SEPARATION:
        send(controls, BP_EDIT_SET_SEPARATION, stroke.index);
        break;
    case BP_ACTION_SWAP:
        send(controls, BP_EDIT_SWITCH_SWAP, 0);
        break;
    case BP_ACTION_PASSING:
        send(controls, BP_EDIT_SWITCH_PASSING, 0);
        break;
    case BP_ACTION_SEPARATION:
        send(controls, BP_EDIT_SWITCH_SEPARATION, 0);
        break;
    case BP_ACTION_GRAVITY:
        send(controls, BP_EDIT_SWITCH_GRAVITY, 0);
        break;
    case BP_ACTION_RESTITUTION:
        send(controls, BP_EDIT_RESTITUTION, more ? RESTITUTION_STEP : -RESTITUTION_STEP);
        break;
    case BP_ACTION_HEAT:
        send(controls, BP_EDIT_HEAT, more ? HEAT_FACTOR : 1 / HEAT_FACTOR);
        break;
    default:
        change_view(controls, moment, stroke);
    }
}
