#include "viewer/controls.h"

#include "base/maths.h"
#include "base/platform.h"
#include "viewer/inspector.h"
#include "viewer/menu.h"
#include "viewer/overlay.h"
#include "viewer/prompts.h"
#include "viewer/sliders.h"
#include "viewer/tips.h"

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

void bp_controls_announce_wait(bp_controls *controls, const char *notice)
{
    bp_controls_announce(controls, notice);
    controls->notice_time = INFINITY;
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

void bp_controls_set_pacing(bp_controls *controls, bool paused, double pace)
{
    controls->view->paused = paused;
    controls->view->pace = fmin(fmax(pace, 1 / BP_MAX_PACE), BP_MAX_PACE);
    bp_simulation_pace(controls->simulation, (bp_pacing){paused, controls->view->pace});
}

void bp_controls_send(bp_controls *controls, bp_edit edit)
{
    edit.gesture = controls->gesture;
    bp_simulation_edit(controls->simulation, &edit);
}

static void send(bp_controls *controls, bp_edit_kind kind, double amount)
{
    bp_controls_send(controls, (bp_edit){.kind = kind, .amount = amount});
}

static void start_again(bp_controls *controls, bp_edit_kind kind, bp_choice choice)
{
    bp_controls_announce_wait(controls, "Starting…");
    bp_controls_send(controls, (bp_edit){.kind = kind, .choice = choice});
}

// ---- The view -------------------------------------------------------------------------------------------------------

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

// Escape closes whatever is open. It quits only if nothing has been changed, so that one press too many costs nothing.
static void dismiss(bp_controls *controls, const bp_frame_data *frame)
{
    bp_view *view = controls->view;
    if (view->typing.purpose != BP_TYPING_NOTHING)
        view->typing.purpose = BP_TYPING_NOTHING;
    else if (view->menu != BP_MENU_NONE)
        view->menu = BP_MENU_NONE;
    else if (view->help)
        view->help = false;
    else if (view->inspected != BP_NO_BALL)
        view->inspected = BP_NO_BALL;
    else if (view->inspected_wall != BP_NO_WALL)
        view->inspected_wall = BP_NO_WALL;
    else if (controls->full_screen)
        controls->full_screen = false;
    else if (controls->choose_file)
        bp_controls_announce(controls, "There is nothing to close");
    else if (frame->can_undo || frame->can_redo)
        bp_controls_announce(controls, "There is nothing to close. Q quits");
    else
        controls->quit = true;
}

static void resize_brush(bp_controls *controls, double change)
{
    const bp_view *view = controls->view;
    bp_slider slider = bp_sliders_make(&view->info, BP_ACTION_SET_BRUSH, view->brush);
    bp_controls_slide(controls, &slider, bp_maths_clamp(bp_sliders_share(&slider, view->brush) + change, 0, 1));
}

static void choose_next_colour(bp_view *view, const bp_frame_data *frame)
{
    view->shade = view->shade >= 0 ? view->shade : (int)bp_snapshot_legend(&frame->snapshots[0]);
    do
        view->shade = (view->shade + 1) % BP_SHADE_COUNT;
    while (bp_tips_refusal(frame, (bp_input){BP_ACTION_SET_COLOUR, view->shade}));
}

static void change_view(bp_controls *controls, const bp_frame_data *frame, bp_input input)
{
    bp_view *view = controls->view;
    bool more = input.index % 2, vertical = input.index >= 2;
    double pan = (more ? -PAN_POINTS : PAN_POINTS) * view->scale;
    switch (input.action) {
    case BP_ACTION_ZOOM:
        bp_view_zoom(view, frame, 0, bp_rect_middle(bp_view_pane(view, 0)), more ? ZOOM_FACTOR : 1 / ZOOM_FACTOR);
        break;
    case BP_ACTION_PAN:
        bp_view_pan(view, vertical ? 0 : pan, vertical ? pan : 0);
        break;
    case BP_ACTION_FIT:
        if (more)
            bp_view_fit_balls(view, &frame->snapshots[0]);
        else
            bp_view_fit(view);
        break;
    case BP_ACTION_COLOUR:
        choose_next_colour(view, frame);
        break;
    case BP_ACTION_SET_COLOUR:
        view->shade = input.index;
        break;
    case BP_ACTION_MENU:
        view->menu = (bp_menu)input.index;
        break;
    case BP_ACTION_FOLLOW:
        switch_following(controls);
        break;
    case BP_ACTION_BRUSH:
        resize_brush(controls, more ? BRUSH_STEP : -BRUSH_STEP);
        break;
    case BP_ACTION_GRID:
        switch_grid(controls, &frame->snapshots[0]);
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
        dismiss(controls, frame);
        break;
    case BP_ACTION_QUIT:
        controls->quit = !controls->choose_file;
        if (!controls->quit)
            bp_controls_announce(controls, "Close the page to quit");
        break;
    default:
        break;
    }
}

// ---- The worlds -----------------------------------------------------------------------------------------------------

void bp_controls_slide(bp_controls *controls, const bp_slider *slider, double share)
{
    bp_view *view = controls->view;
    bp_action action = slider->action;
    double value = bp_sliders_value(slider, share);
    bp_edit_kind kind = action == BP_ACTION_SET_GRAVITY       ? BP_EDIT_SET_GRAVITY
                        : action == BP_ACTION_SET_TEMPERATURE ? BP_EDIT_SET_TEMPERATURE
                        : action == BP_ACTION_SET_FRAME       ? BP_EDIT_SHOW_FRAME
                                                              : BP_EDIT_SET_RESTITUTION;
    if (action == BP_ACTION_SET_FRAME && !view->paused)
        bp_controls_set_pacing(controls, true, view->pace);
    if (action == BP_ACTION_SET_BRUSH)
        view->brush = value;
    else if (action == BP_ACTION_SET_PACE)
        bp_controls_set_pacing(controls, view->paused, value);
    else
        bp_controls_send(controls, (bp_edit){.kind = kind, .amount = value, .continues = true});
}

// A second is as many steps as the present pace shows in one.
static void step_back(bp_controls *controls, const bp_frame_data *frame, bool by_a_second)
{
    const bp_view *view = controls->view;
    double rate = view->info.frame_count > 0 ? BP_PLAYBACK_RATE : view->info.pace / frame->snapshots[0].dt;
    bp_controls_set_pacing(controls, true, view->pace);
    send(controls, BP_EDIT_STEP_BACK, by_a_second ? bp_maths_clamp(round(rate * view->pace), 1, 1e15) : 1);
}

// Returns whether the input is one that only sends an edit.
static bool send_plain_edit(bp_controls *controls, bp_input input)
{
    static const struct {
        bp_action action;
        bp_edit_kind kind;
    } edits[] = {{BP_ACTION_UNDO, BP_EDIT_UNDO},
                 {BP_ACTION_REDO, BP_EDIT_REDO},
                 {BP_ACTION_RESCALE, BP_EDIT_RESCALE},
                 {BP_ACTION_REMOVE_REGION, BP_EDIT_REMOVE_REGION},
                 {BP_ACTION_SET_MODE, BP_EDIT_SET_MODE},
                 {BP_ACTION_SET_SEPARATION, BP_EDIT_SET_SEPARATION},
                 {BP_ACTION_SWAP, BP_EDIT_SWITCH_SWAP},
                 {BP_ACTION_PASSING, BP_EDIT_SWITCH_PASSING},
                 {BP_ACTION_SEPARATION, BP_EDIT_SWITCH_SEPARATION},
                 {BP_ACTION_GRAVITY, BP_EDIT_SWITCH_GRAVITY}};
    for (size_t index = 0; index < sizeof edits / sizeof *edits; index++)
        if (edits[index].action == input.action) {
            send(controls, edits[index].kind, input.index);
            return true;
        }
    return false;
}

// Says why a control cannot work, and returns whether its input is to be dropped. Undo, Redo and Back never are, since
// they may have become possible since the frame on screen was taken.
static bool refuse(bp_controls *controls, const bp_frame_data *frame, bp_input input)
{
    const char *refusal = bp_tips_refusal(frame, input);
    if (refusal)
        bp_controls_announce(controls, refusal);
    return refusal && input.action != BP_ACTION_UNDO && input.action != BP_ACTION_REDO &&
           input.action != BP_ACTION_STEP_BACK;
}

void bp_controls_act(bp_controls *controls, const bp_frame_data *frame, bp_input input, bool repeated)
{
    bp_view *view = controls->view;
    bool more = input.index % 2;
    if (refuse(controls, frame, input) || send_plain_edit(controls, input))
        return;
    switch (input.action) {
    case BP_ACTION_PAUSE:
        bp_controls_set_pacing(controls, !view->paused, view->pace);
        break;
    case BP_ACTION_STEP:
        bp_controls_set_pacing(controls, true, view->pace);
        bp_simulation_step(controls->simulation, repeated);
        break;
    case BP_ACTION_STEP_BACK:
        step_back(controls, frame, more);
        break;
    case BP_ACTION_PACE:
        bp_controls_set_pacing(controls, view->paused, more ? view->pace * 2 : view->pace / 2);
        break;
    case BP_ACTION_TOOL:
        view->tool = (bp_tool)input.index;
        break;
    case BP_ACTION_RESTART:
        start_again(controls, BP_EDIT_RESTART, (bp_choice){0});
        break;
    case BP_ACTION_SEED:
        start_again(controls, BP_EDIT_NEXT_SEED, (bp_choice){0});
        break;
    case BP_ACTION_COMPARE:
        start_again(controls, BP_EDIT_SWITCH_COMPARE, (bp_choice){0});
        break;
    case BP_ACTION_RESET:
        start_again(controls, BP_EDIT_RESET, (bp_choice){0});
        break;
    case BP_ACTION_SET_SCENE:
        start_again(controls, BP_EDIT_RESET, (bp_choice){.scene = bp_menu_scene(&view->info, input.index)});
        break;
    case BP_ACTION_SET_BALLS:
        start_again(controls, BP_EDIT_RESET, (bp_choice){.balls = bp_menu_balls(input.index)});
        break;
    case BP_ACTION_SIMULATE:
        send(controls, BP_EDIT_SIMULATE, 0);
        if (view->info.frame_count > 0)
            bp_controls_set_pacing(controls, false, view->pace);
        break;
    case BP_ACTION_SAVE:
        bp_prompts_begin_saving(controls);
        break;
    case BP_ACTION_OPEN:
        bp_prompts_begin_opening(controls);
        break;
    case BP_ACTION_PICK_FILE:
        if (bp_typing_pick(&view->typing, (size_t)input.index))
            bp_prompts_accept(controls);
        break;
    case BP_ACTION_ACCEPT:
        bp_prompts_accept(controls);
        break;
    case BP_ACTION_TYPE_PROPERTY:
        bp_prompts_begin_number(controls, frame, (bp_property)input.index);
        break;
    case BP_ACTION_RESTITUTION:
        send(controls, BP_EDIT_RESTITUTION, more ? RESTITUTION_STEP : -RESTITUTION_STEP);
        break;
    case BP_ACTION_HEAT:
        send(controls, BP_EDIT_HEAT, more ? HEAT_FACTOR : 1 / HEAT_FACTOR);
        break;
    default:
        change_view(controls, frame, input);
    }
}

void bp_controls_press_key(bp_controls *controls, const bp_frame_data *frame, int key, unsigned character,
                           bool repeated)
{
    bp_typing *typing = &controls->view->typing;
    controls->gesture += !repeated;
    if (typing->purpose == BP_TYPING_NOTHING || key == BP_KEY_ESCAPE) {
        bp_controls_act(controls, frame, bp_keys_find(key, repeated), repeated);
    } else if (key == BP_KEY_ENTER && !repeated) {
        bp_prompts_accept(controls);
    } else if (key == BP_KEY_TAB && typing->purpose == BP_TYPING_PROPERTY) {
        bp_prompts_finish_number(controls);
        bp_prompts_begin_number(controls, frame, bp_inspector_next(frame, typing->property));
    } else {
        bp_typing_press(typing, key, character);
    }
}
