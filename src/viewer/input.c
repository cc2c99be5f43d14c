// Dispatches the window's events, and performs the actions (actions.h) of keys and widgets. An action either changes
// the view here and now, or becomes an edit (edit.h) that is queued for the simulation thread.
#include "viewer/input.h"

#include "base/maths.h"
#include "base/platform.h"
#include "scene/builtin/builtin.h"
#include "viewer/display.h"

#include <stdio.h>

// What one press of a key does.
#define RESTITUTION_STEP 0.05
#define HEAT_FACTOR 1.5
#define ZOOM_FACTOR 1.5
#define BRUSH_STEP 0.08 // a fraction of the brush's slider
#define PAN_POINTS 60

#define LINES_PER_NOTCH 3 // how far one notch of the mouse wheel scrolls the file dialog

void bp_input_notify(bp_input *input, const char *notice)
{
    snprintf(input->view->notice, sizeof input->view->notice, "%s", notice);
    input->view->notice_opacity = 1;
    input->notice_time = bp_platform_seconds();
}

void bp_input_set_pacing(bp_input *input, bool paused, double pace)
{
    input->view->paused = paused;
    input->view->pace = bp_maths_clamp(pace, 1 / BP_MAX_PACE, BP_MAX_PACE);
    bp_simulation_set_pacing(input->simulation, (bp_pacing){paused, input->view->pace});
}

void bp_input_send(bp_input *input, bp_edit edit)
{
    edit.gesture = input->gesture;
    bp_simulation_edit(input->simulation, &edit);
}

void bp_input_send_slow(bp_input *input, bp_edit edit, const char *notice)
{
    bp_input_notify(input, notice);
    input->notice_time = INFINITY;
    bp_input_send(input, edit);
}

// ---- Actions on the view --------------------------------------------------------------------------------------------

static void toggle_following(bp_input *input)
{
    bp_view *view = input->view;
    view->following = !view->following && view->inspected_ball != BP_NO_BALL;
    if (view->inspected_ball == BP_NO_BALL)
        bp_input_notify(input, "Click a ball first, with the Look tool");
}

static void toggle_grid(bp_input *input, const bp_snapshot *snapshot)
{
    bp_view *view = input->view;
    view->grid = !view->grid;
    if (view->grid && snapshot->cell_width == 0)
        bp_input_notify(input, "The broadphase has no cells at present");
    else if (view->grid && !bp_overlay_can_show_cells(view, snapshot))
        bp_input_notify(input, "Zoom in to see the cells");
}

// Escape closes the topmost thing that is open. With nothing open, it quits only if the user has made no edit, so that
// one press too many loses nothing. In a browser, where `choose_file` is set, it never quits.
static void dismiss(bp_input *input)
{
    bp_view *view = input->view;
    if (view->prompt.kind != BP_PROMPT_NONE)
        view->prompt.kind = BP_PROMPT_NONE;
    else if (view->menu != BP_MENU_NONE)
        view->menu = BP_MENU_NONE;
    else if (view->help)
        view->help = false;
    else if (view->inspected_ball != BP_NO_BALL)
        view->inspected_ball = BP_NO_BALL;
    else if (view->inspected_wall != BP_NO_WALL)
        view->inspected_wall = BP_NO_WALL;
    else if (input->full_screen)
        input->full_screen = false;
    else if (input->choose_file)
        bp_input_notify(input, "There is nothing to close");
    else if (input->frame->can_undo || input->frame->can_redo)
        bp_input_notify(input, "There is nothing to close. Q quits");
    else
        input->quit = true;
}

static void resize_brush(bp_input *input, double change)
{
    const bp_view *view = input->view;
    bp_slider_range range = bp_gui_slider_range(&view->info, BP_ACTION_SET_BRUSH, view->brush);
    bp_input_set_slider(input, &range, bp_maths_clamp(bp_gui_slider_fraction(&range, view->brush) + change, 0, 1));
}

// Moves to the next colour that is not disabled.
static void choose_next_colour(bp_view *view, const bp_frame_data *frame)
{
    view->colour_mode = view->colour_mode >= 0 ? view->colour_mode : (int)bp_snapshot_legend_mode(&frame->snapshots[0]);
    do
        view->colour_mode = (view->colour_mode + 1) % BP_COLOUR_MODE_COUNT;
    while (bp_actions_why_disabled(frame, (bp_action){BP_ACTION_SET_COLOUR, view->colour_mode}));
}

static void change_view(bp_input *input, bp_action action)
{
    bp_view *view = input->view;
    // The value says which of the action's keys was pressed (see actions.c). For PAN, 0 to 3 are left, right, up and
    // down. For FIT, 0 is the box and 1 is the balls.
    bool more = action.value % 2, vertical = action.value >= 2;
    double pan = (more ? -PAN_POINTS : PAN_POINTS) * view->scale;
    switch (action.kind) {
    case BP_ACTION_ZOOM:
        bp_view_zoom(view, input->frame, 0, bp_rect_centre(bp_view_pane(view, 0)),
                     more ? ZOOM_FACTOR : 1 / ZOOM_FACTOR);
        break;
    case BP_ACTION_PAN:
        bp_view_pan(view, vertical ? 0 : pan, vertical ? pan : 0);
        break;
    case BP_ACTION_FIT:
        if (more)
            bp_view_fit_balls(view, &input->frame->snapshots[0]);
        else
            bp_view_fit(view);
        break;
    case BP_ACTION_COLOUR:
        choose_next_colour(view, input->frame);
        break;
    case BP_ACTION_SET_COLOUR:
        view->colour_mode = action.value;
        break;
    case BP_ACTION_MENU:
        view->menu = (bp_menu)action.value;
        break;
    case BP_ACTION_FOLLOW:
        toggle_following(input);
        break;
    case BP_ACTION_BRUSH:
        resize_brush(input, more ? BRUSH_STEP : -BRUSH_STEP);
        break;
    case BP_ACTION_GRID:
        toggle_grid(input, &input->frame->snapshots[0]);
        break;
    case BP_ACTION_HUD:
        view->hud = !view->hud;
        if (view->fitted)
            bp_view_fit(view);
        break;
    case BP_ACTION_FULL_SCREEN:
        input->full_screen = !input->full_screen;
        break;
    case BP_ACTION_SCREENSHOT:
        input->screenshot_wanted = true;
        break;
    case BP_ACTION_HELP:
        view->help = !view->help;
        break;
    case BP_ACTION_DISMISS:
        dismiss(input);
        break;
    case BP_ACTION_QUIT:
        input->quit = !input->choose_file;
        if (!input->quit)
            bp_input_notify(input, "Close the page to quit");
        break;
    default:
        break;
    }
}

// ---- Actions on the worlds ------------------------------------------------------------------------------------------

void bp_input_set_slider(bp_input *input, const bp_slider_range *range, double fraction)
{
    bp_view *view = input->view;
    bp_action_kind action = range->action;
    double value = bp_gui_slider_value(range, fraction);
    bp_edit_kind kind = action == BP_ACTION_SET_GRAVITY       ? BP_EDIT_SET_GRAVITY
                        : action == BP_ACTION_SET_TEMPERATURE ? BP_EDIT_SET_TEMPERATURE
                        : action == BP_ACTION_SET_FRAME       ? BP_EDIT_SHOW_FRAME
                                                              : BP_EDIT_SET_RESTITUTION;
    if (action == BP_ACTION_SET_FRAME && !view->paused)
        bp_input_set_pacing(input, true, view->pace);
    if (action == BP_ACTION_SET_BRUSH)
        view->brush = value;
    else if (action == BP_ACTION_SET_PACE)
        bp_input_set_pacing(input, view->paused, value);
    else
        bp_input_send(input, (bp_edit){.kind = kind, .amount = value, .continues = true});
}

// Pauses, and goes back one step, or as many as the present pace takes in a second.
static void step_back(bp_input *input, bool by_a_second)
{
    const bp_view *view = input->view;
    double rate =
        bp_worlds_is_playback(&view->info) ? BP_PLAYBACK_RATE : view->info.pace / input->frame->snapshots[0].dt;
    double steps = by_a_second ? bp_maths_clamp(round(rate * view->pace), 1, 1e15) : 1;
    bp_input_set_pacing(input, true, view->pace);
    bp_input_send(input, (bp_edit){BP_EDIT_STEP_BACK, .amount = steps});
}

// If an action does nothing but send one edit, this sends it. Returns whether it did.
static bool send_as_edit(bp_input *input, bp_action action)
{
    int value = action.value;
    const struct {
        bp_action_kind action;
        bp_edit_kind edit;
        double amount;
    } table[] = {{BP_ACTION_RESTART, BP_EDIT_RESTART, 0},
                 {BP_ACTION_SEED, BP_EDIT_NEXT_SEED, 0},
                 {BP_ACTION_COMPARE, BP_EDIT_TOGGLE_COMPARE, 0},
                 {BP_ACTION_RESET, BP_EDIT_RESET, 0},
                 {BP_ACTION_SET_SCENE, BP_EDIT_RESET, 0},
                 {BP_ACTION_SET_BALLS, BP_EDIT_RESET, 0},
                 {BP_ACTION_UNDO, BP_EDIT_UNDO, 0},
                 {BP_ACTION_REDO, BP_EDIT_REDO, 0},
                 {BP_ACTION_RESCALE, BP_EDIT_RESCALE, 0},
                 {BP_ACTION_REMOVE_REGION, BP_EDIT_REMOVE_REGION, value},
                 {BP_ACTION_SET_MODE, BP_EDIT_SET_MODE, value},
                 {BP_ACTION_SET_SEPARATION, BP_EDIT_SET_SEPARATION, value},
                 {BP_ACTION_SWAP, BP_EDIT_TOGGLE_SWAP, 0},
                 {BP_ACTION_COLLISIONS, BP_EDIT_TOGGLE_COLLISIONS, 0},
                 {BP_ACTION_SEPARATION, BP_EDIT_TOGGLE_SEPARATION, 0},
                 {BP_ACTION_GRAVITY, BP_EDIT_TOGGLE_GRAVITY, 0},
                 {BP_ACTION_RESTITUTION, BP_EDIT_ADD_RESTITUTION, value ? RESTITUTION_STEP : -RESTITUTION_STEP},
                 {BP_ACTION_HEAT, BP_EDIT_HEAT, value ? HEAT_FACTOR : 1 / HEAT_FACTOR}};
    for (size_t row = 0; row < sizeof table / sizeof *table; row++) {
        if (table[row].action != action.kind)
            continue;
        bp_edit edit = {table[row].edit, .amount = table[row].amount};
        if (action.kind == BP_ACTION_SET_SCENE)
            edit.choice.scene = value < 0 ? input->view->info.file : bp_builtin_table[value].name;
        if (action.kind == BP_ACTION_SET_BALLS)
            edit.choice.balls = (uint64_t)value;
        if (edit.kind <= BP_EDIT_TOGGLE_COMPARE) // the kinds up to this one build new worlds
            bp_input_send_slow(input, edit, "Starting…");
        else
            bp_input_send(input, edit);
        return true;
    }
    return false;
}

void bp_input_perform(bp_input *input, bp_action action, bool repeated)
{
    const char *reason = bp_actions_why_disabled(input->frame, action);
    if (reason)
        bp_input_notify(input, reason);
    // Undo, Redo and Back are sent anyway, since they may have become possible after the frame on screen was captured.
    bool sent_anyway =
        action.kind == BP_ACTION_UNDO || action.kind == BP_ACTION_REDO || action.kind == BP_ACTION_STEP_BACK;
    if ((reason && !sent_anyway) || send_as_edit(input, action))
        return;

    bp_view *view = input->view;
    switch (action.kind) {
    case BP_ACTION_PAUSE:
        bp_input_set_pacing(input, !view->paused, view->pace);
        break;
    case BP_ACTION_STEP:
        bp_input_set_pacing(input, true, view->pace);
        bp_simulation_step(input->simulation, repeated);
        break;
    case BP_ACTION_STEP_BACK:
        step_back(input, action.value);
        break;
    case BP_ACTION_PACE: // its keys are - + _ =, so the odd values are faster
        bp_input_set_pacing(input, view->paused, action.value % 2 ? view->pace * 2 : view->pace / 2);
        break;
    case BP_ACTION_TOOL:
        view->tool = (bp_tool)action.value;
        break;
    case BP_ACTION_SIMULATE:
        bp_input_send(input, (bp_edit){.kind = BP_EDIT_SIMULATE});
        if (bp_worlds_is_playback(&view->info))
            bp_input_set_pacing(input, false, view->pace);
        break;
    case BP_ACTION_SAVE:
        bp_prompt_begin_save(input);
        break;
    case BP_ACTION_OPEN:
        bp_prompt_begin_open(input);
        break;
    case BP_ACTION_PICK_FILE:
        bp_prompt_pick(input, (size_t)action.value);
        break;
    case BP_ACTION_ACCEPT:
        bp_prompt_accept(input);
        break;
    case BP_ACTION_TYPE_PROPERTY:
        bp_prompt_begin_number(input, (bp_property)action.value);
        break;
    default:
        change_view(input, action);
    }
}

// ---- Events ---------------------------------------------------------------------------------------------------------

static void press_key(bp_input *input, const bp_event *event)
{
    // End a drag that sends edits before an action that could replace or save the worlds. Both tests are of ranges,
    // which bp_drag and bp_action_kind mark.
    bp_action_kind kind = bp_actions_for_key(event->key, false).kind;
    if (input->drag >= BP_DRAG_TOOL && kind >= BP_ACTION_STEP_BACK && kind <= BP_ACTION_SEED)
        bp_pointer_release(input);
    input->gesture += !event->repeated; // a key that is held down stays one gesture, which one Undo takes back
    if (input->view->prompt.kind == BP_PROMPT_NONE || event->key == BP_KEY_ESCAPE)
        bp_input_perform(input, bp_actions_for_key(event->key, event->repeated), event->repeated);
    else
        bp_prompt_press(input, event);
}

static void scroll(bp_input *input, double notches)
{
    bp_view *view = input->view;
    int pane = bp_view_pane_at(view, view->pointer);
    if (view->prompt.kind >= BP_PROMPT_SAVE)
        bp_prompt_scroll(&view->prompt, -LINES_PER_NOTCH * notches);
    else if (pane >= 0)
        bp_view_zoom(view, input->frame, pane, view->pointer, pow(BP_ZOOM_PER_NOTCH, notches));
}

void bp_input_handle(bp_input *input, const bp_event *event)
{
    switch (event->kind) {
    case BP_EVENT_KEY:
        press_key(input, event);
        break;
    case BP_EVENT_MOVE:
        input->shift = event->shift;
        bp_pointer_move(input, event->pixel);
        break;
    case BP_EVENT_PRESS:
        input->shift = event->shift;
        bp_pointer_press(input, event->main_button);
        break;
    case BP_EVENT_RELEASE:
        bp_pointer_release(input);
        break;
    case BP_EVENT_SCROLL:
        scroll(input, event->notches);
        break;
    case BP_EVENT_LEAVE:
        input->view->pointer_inside = false;
        break;
    case BP_EVENT_DROP:
        input->gesture++;
        bp_prompt_open_file(input, event->path);
        break;
    case BP_EVENT_DAMAGE:
        break;
    }
}
