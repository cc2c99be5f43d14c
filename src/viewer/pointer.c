// Follows the mouse pointer. A press goes to the widget under it, if there is one. In a pane (where a world is shown),
// a press starts a drag, which pans the camera, marks out a region, or sends edits for the present tool. A `position`
// is in the world's units of length, from the box's lower left corner. view.h defines points and pixels.
#include "viewer/input.h"

#include "base/maths.h"
#include "base/platform.h"
#include "viewer/display.h"

#define CLICK_SLOP 4      // points by which a click may move, or may miss what it picks
#define THROW_SECONDS 0.1 // the pointer's velocity is averaged over this long
#define POUR_DELAY 0.25   // seconds for which Spawn must be held before it pours
#define PUSH_SECONDS 0.25 // Push aims for a speed that covers the brush's radius in this many seconds

// ---- The pointer in the world's units -------------------------------------------------------------------------------

static bp_point position_of(const bp_input *input, bp_point pixel)
{
    return bp_camera_to_world(&input->view->camera, bp_view_pane(input->view, input->pane), pixel);
}

// Returns CLICK_SLOP as a length in the world.
static double click_slop(const bp_view *view)
{
    return CLICK_SLOP * view->scale / view->camera.scale;
}

// Returns the simulated time that passes in one second of real time.
static double time_per_second(const bp_input *input)
{
    return input->view->info.pace * input->view->pace / fmax(input->frame->slowdown, 1);
}

// Returns the pointer's recent velocity, in lengths per simulated time. It is 0 once the pointer has come to rest.
static bp_point pointer_velocity(const bp_input *input)
{
    double now = bp_platform_seconds(), since = now;
    bp_point from = input->view->pointer;
    for (size_t back = 1; back <= input->sample_count && back <= BP_POINTER_SAMPLES; back++) {
        size_t index = (input->sample_count - back) % BP_POINTER_SAMPLES;
        from = input->samples[index].pixel;
        since = fmax(input->samples[index].time, now - THROW_SECONDS);
        if (input->samples[index].time < now - THROW_SECONDS)
            break;
    }
    double time = fmax(now - since, THROW_SECONDS / 5) * time_per_second(input);
    bp_point start = position_of(input, from), end = position_of(input, input->view->pointer);
    return (bp_point){(end.x - start.x) / time, (end.y - start.y) / time};
}

static bool is_in_box(const bp_view *view, bp_point position)
{
    return position.x >= 0 && position.x <= view->box_width && position.y >= 0 && position.y <= view->box_height;
}

// Returns the pointer's position, clamped to the box.
static bp_point position_in_box(const bp_input *input)
{
    const bp_view *view = input->view;
    bp_point position = position_of(input, view->pointer);
    return (bp_point){bp_maths_clamp(position.x, 0, view->box_width), bp_maths_clamp(position.y, 0, view->box_height)};
}

// ---- Picking --------------------------------------------------------------------------------------------------------

static const bp_coloured_body *pick_ball(const bp_input *input)
{
    const bp_view *view = input->view;
    return bp_snapshot_pick(&input->frame->snapshots[input->pane], position_of(input, view->pointer), click_slop(view),
                            view->style.lag);
}

static const bp_obstacle_line *pick_wall(const bp_input *input)
{
    const bp_view *view = input->view;
    bp_point position = position_of(input, view->pointer);
    const bp_obstacles *obstacles = &input->frame->snapshots[input->pane].obstacles;
    return is_in_box(view, position) ? bp_obstacles_pick(obstacles, position, click_slop(view)) : NULL;
}

// Returns the id of the side of the box that the pointer is on or just outside, or BP_NO_WALL.
static uint32_t pick_side(const bp_input *input, const bp_snapshot *snapshot)
{
    const bp_view *view = input->view;
    bp_point position = position_of(input, view->pointer);
    double slop = click_slop(view);
    // How far inside each side the pointer is, in the order of the sides' ids.
    const double inside[] = {position.x, view->box_width - position.x, position.y, view->box_height - position.y};
    uint32_t nearest = BP_WALL_LEFT;
    for (uint32_t side = BP_WALL_RIGHT; side <= BP_WALL_TOP; side++)
        nearest = inside[side] < inside[nearest] ? side : nearest;
    bool is_near = inside[nearest] <= slop && inside[nearest] >= -2 * slop;
    return is_near && !snapshot->periodic[nearest / 2] ? nearest : BP_NO_WALL; // a side's id / 2 is its axis
}

// Inspects what was clicked. The first choice is a wall under the pointer, then a ball under it, then a wall that is
// only near it, and then a ball that is only near it.
static void inspect(bp_input *input)
{
    bp_view *view = input->view;
    const bp_snapshot *snapshot = &input->frame->snapshots[input->pane];
    bp_point position = position_of(input, view->pointer);
    const bp_obstacle_line *line = pick_wall(input);
    uint32_t wall = line ? line->wall : pick_side(input, snapshot);
    bool on_ball = is_in_box(view, position) && bp_snapshot_pick(snapshot, position, 0, view->style.lag);
    bool on_wall = wall != BP_NO_WALL && (!on_ball || (line && bp_obstacles_distance(line, position) <= 0));
    const bp_coloured_body *ball = on_wall ? NULL : pick_ball(input);
    view->inspected_ball = ball ? ball->body.id : BP_NO_BALL;
    view->inspected_wall = on_wall ? wall : BP_NO_WALL;
    view->following &= ball != NULL;
    // Balls that are too small to be drawn one by one cannot be picked.
    if (!ball && !on_wall && (snapshot->ball_opacity == 0 || snapshot->pixel_sums.columns > 0))
        bp_input_notify(input, "Zoom in to pick a ball");
}

// ---- Widgets --------------------------------------------------------------------------------------------------------

static void slide(bp_input *input)
{
    bp_ui_rect area = input->slider.area;
    double x = input->view->pointer.x / input->view->scale + input->knob_offset;
    double fraction = (x - area.x - BP_KNOB_RADIUS) / (area.width - 2 * BP_KNOB_RADIUS);
    bp_input_set_slider(input, &input->slider.range, bp_maths_clamp(fraction, 0, 1));
}

// A press on the knob changes nothing until the pointer moves. A press elsewhere on the track brings the knob there.
static void press_slider(bp_input *input, const bp_widget *slider)
{
    double offset = slider->knob_x - input->view->pointer.x / input->view->scale;
    bool on_knob = fabs(offset) <= BP_KNOB_RADIUS + 1;
    input->drag = BP_DRAG_SLIDER;
    input->slider = *slider;
    input->view->gui.dragged = &input->slider;
    input->knob_offset = on_knob ? offset : 0;
    if (!on_knob)
        slide(input);
}

static void drag_arrow(bp_input *input)
{
    const bp_view *view = input->view;
    bp_stroke stroke = {.ball = view->inspected_ball};
    if (bp_inspector_read_arrow(view, input->frame, input->pane, bp_view_point(view, view->pointer), &stroke.velocity))
        bp_input_send(input, (bp_edit){.kind = BP_EDIT_SET_VELOCITY, .stroke = stroke, .continues = true});
}

// Passes a press to the widget under the pointer. Returns whether a widget, a menu or a dialog used the press. Choosing
// from a menu closes the menu, and so does a press outside it.
static bool press_widget(bp_input *input, bool main_button)
{
    bp_view *view = input->view;
    const bp_widget *widget = bp_gui_widget_at(&view->gui, bp_view_point(view, view->pointer));
    bool was_modal = bp_view_is_modal(view);
    const char *reason = widget ? bp_actions_why_disabled(input->frame, widget->action) : NULL;
    if (reason) {
        bp_input_notify(input, reason);
        return true;
    }
    if (!widget || widget->action.kind != BP_ACTION_NONE)
        view->menu = BP_MENU_NONE;
    if (!widget || !main_button)
        return widget || was_modal;
    if (widget->is_slider) {
        press_slider(input, widget);
    } else if (widget->action.kind == BP_ACTION_DRAG_ARROW) {
        input->drag = BP_DRAG_ARROW;
        input->pane = widget->action.value;
        view->arrow_speed = bp_inspector_arrow_speed(view, input->frame, input->pane);
    } else {
        bp_input_perform(input, widget->action, false);
    }
    return true;
}

// ---- Tools ----------------------------------------------------------------------------------------------------------

// Sends an edit with a stroke at the pointer.
static void send_stroke(bp_input *input, bp_edit_kind kind)
{
    const bp_view *view = input->view;
    bp_stroke stroke = {.position = position_of(input, view->pointer),
                        .velocity = pointer_velocity(input),
                        .radius = bp_view_tool_radius(view) * view->scale / view->camera.scale,
                        .ball = input->held.ball,
                        .wall = input->held.wall,
                        .straight = input->shift};
    if (kind == BP_EDIT_HOLD || kind == BP_EDIT_THROW) {
        stroke.position.x += input->held.position.x;
        stroke.position.y += input->held.position.y;
    } else if (kind == BP_EDIT_DRAG_WALL || kind == BP_EDIT_RELEASE_WALL) {
        stroke.position = position_in_box(input);
    } else if (!is_in_box(view, stroke.position) &&
               (kind == BP_EDIT_SPAWN || kind == BP_EDIT_POUR || kind == BP_EDIT_HOVER)) {
        return; // no ball is added outside the box, but other brushes still reach in from there
    }
    if (kind == BP_EDIT_PUSH)
        stroke.velocity = (bp_point){stroke.radius / (PUSH_SECONDS * time_per_second(input)), 0};
    // Each time the pointer has moved by the brush's radius, mark the edit as a vertex. Later edits cannot supersede a
    // vertex in the queue, so the path keeps its shape while the simulation is slow.
    bool is_vertex = (kind == BP_EDIT_STIR || kind == BP_EDIT_PUSH) &&
                     hypot(view->pointer.x - input->last_vertex.x, view->pointer.y - input->last_vertex.y) >
                         view->brush * view->scale;
    input->last_vertex = is_vertex ? view->pointer : input->last_vertex;
    bp_input_send(input, (bp_edit){.kind = kind,
                                   .stroke = stroke,
                                   .pane = input->pane,
                                   .is_vertex = is_vertex,
                                   .continues = kind != BP_EDIT_HOVER});
}

// Adds the region that was dragged out, unless it is no wider or no taller than a click.
static void add_region(bp_input *input)
{
    const bp_view *view = input->view;
    bp_point from = view->region_corners[0], to = view->region_corners[1];
    double slop = click_slop(view);
    bp_relative_region region = {fmin(from.x, to.x) / view->box_width, fmin(from.y, to.y) / view->box_height,
                                 fmax(from.x, to.x) / view->box_width, fmax(from.y, to.y) / view->box_height};
    if (fabs(to.x - from.x) > slop && fabs(to.y - from.y) > slop)
        bp_input_send(input, (bp_edit){.kind = BP_EDIT_ADD_REGION, .region = region});
}

// Grabs the wall or the ball under the pointer. If there is neither, the drag pans.
static void grab(bp_input *input)
{
    const bp_obstacle_line *line = pick_wall(input);
    const bp_coloured_body *ball = pick_ball(input);
    if (line) {
        input->held = (bp_stroke){.wall = line->wall};
        input->tool_edit = BP_EDIT_DRAG_WALL;
        input->view->following = false;
        send_stroke(input, BP_EDIT_GRAB_WALL);
        return;
    }
    if (!ball) {
        input->drag = BP_DRAG_PAN;
        return;
    }
    input->tool_edit = BP_EDIT_HOLD;
    bp_point position = position_of(input, input->view->pointer);
    bp_point centre = bp_snapshot_position(&input->frame->snapshots[input->pane], ball, input->view->style.lag);
    input->held = (bp_stroke){.ball = ball->body.id, .position = {centre.x - position.x, centre.y - position.y}};
    input->view->following = false; // if the camera followed the ball, the ball could never reach the pointer
    send_stroke(input, BP_EDIT_HOLD);
}

// Starts a drag with a tool that has a brush. A drag of Erase that starts on a wall erases only walls, so that the user
// can remove a partition without removing the balls beside it.
static void begin_brush(bp_input *input)
{
    bp_edit_kind erase = pick_wall(input) ? BP_EDIT_ERASE_WALLS : BP_EDIT_ERASE;
    const struct {
        bp_edit_kind first, later;
    } edits[BP_TOOL_COUNT] = {[BP_TOOL_SPAWN] = {BP_EDIT_SPAWN, BP_EDIT_POUR},
                              [BP_TOOL_STIR] = {BP_EDIT_BEGIN_STIR, BP_EDIT_STIR},
                              [BP_TOOL_PUSH] = {BP_EDIT_PUSH, BP_EDIT_PUSH},
                              [BP_TOOL_WALL] = {BP_EDIT_BEGIN_WALL, BP_EDIT_DRAW_WALL},
                              [BP_TOOL_ERASE] = {erase, erase}};
    input->tool_edit = edits[input->view->tool].later;
    send_stroke(input, edits[input->view->tool].first);
}

// Returns whether the tool goes on acting while the pointer is still.
static bool acts_at_rest(const bp_input *input)
{
    return input->tool_edit == BP_EDIT_PUSH || (input->tool_edit == BP_EDIT_ERASE && !input->view->paused) ||
           (input->tool_edit == BP_EDIT_POUR && bp_platform_seconds() > input->pressed_time + POUR_DELAY);
}

// ---- Events ---------------------------------------------------------------------------------------------------------

void bp_pointer_press(bp_input *input, bool main_button)
{
    bp_view *view = input->view;
    int pane = bp_view_pane_at(view, view->pointer);
    if (input->drag != BP_DRAG_NONE)
        return;
    if (view->help) {
        view->help = false;
        return;
    }
    bp_prompt_finish_number(input);
    input->gesture++;
    input->moved = false;
    input->moved_time = INFINITY; // no tooltip appears until the pointer moves again
    if (press_widget(input, main_button) || pane < 0)
        return;
    input->pane = pane;
    input->pressed_at = input->last_vertex = view->pointer;
    input->pressed_time = bp_platform_seconds();
    input->drag = !main_button                    ? BP_DRAG_PAN
                  : view->tool == BP_TOOL_LOOK    ? BP_DRAG_CLICK
                  : view->tool == BP_TOOL_MEASURE ? BP_DRAG_REGION
                                                  : BP_DRAG_TOOL;
    view->dragging_region = input->drag == BP_DRAG_REGION;
    view->region_corners[0] = position_in_box(input);

    // Forget the motion before the press, which should not count towards a throw or a stir.
    input->sample_count = 0;
    bp_pointer_move(input, view->pointer);
    input->moved = false;

    if (input->drag == BP_DRAG_TOOL && view->tool == BP_TOOL_GRAB)
        grab(input);
    else if (input->drag == BP_DRAG_TOOL)
        begin_brush(input);
}

void bp_pointer_release(bp_input *input)
{
    if (input->drag == BP_DRAG_CLICK)
        inspect(input);
    else if (input->drag == BP_DRAG_REGION)
        add_region(input);
    else if (input->drag == BP_DRAG_TOOL && input->tool_edit == BP_EDIT_HOLD)
        send_stroke(input, BP_EDIT_THROW);
    else if (input->drag == BP_DRAG_TOOL && input->tool_edit == BP_EDIT_DRAG_WALL)
        send_stroke(input, BP_EDIT_RELEASE_WALL);
    else if (input->drag >= BP_DRAG_TOOL && input->moved)
        bp_pointer_update(input); // send the end of the stroke
    if (input->drag >= BP_DRAG_TOOL) {
        bp_input_send(input, (bp_edit){.kind = BP_EDIT_END_GESTURE});
        input->gesture++;
    }
    input->drag = BP_DRAG_NONE;
    input->moved = input->view->dragging_region = false;
    input->view->gui.dragged = NULL;
    input->view->arrow_speed = 0;
}

void bp_pointer_move(bp_input *input, bp_point pixel)
{
    bp_view *view = input->view;
    bp_point from = view->pointer;
    if (input->drag == BP_DRAG_CLICK &&
        hypot(pixel.x - input->pressed_at.x, pixel.y - input->pressed_at.y) > CLICK_SLOP * view->scale) {
        input->drag = BP_DRAG_PAN;
        from = input->pressed_at;
    }
    if (input->drag == BP_DRAG_PAN && (pixel.x != from.x || pixel.y != from.y))
        bp_view_pan(view, pixel.x - from.x, pixel.y - from.y);

    view->pointer = pixel;
    view->pointer_inside = true;
    if (view->dragging_region)
        view->region_corners[1] = position_in_box(input);
    input->moved = true;
    input->moved_time = bp_platform_seconds();
    input->samples[input->sample_count++ % BP_POINTER_SAMPLES] = (struct bp_pointer_sample){pixel, input->moved_time};
}

void bp_pointer_update(bp_input *input)
{
    const bp_view *view = input->view;
    bool moved = input->moved;
    input->moved = false;
    if (input->drag == BP_DRAG_SLIDER && moved)
        slide(input);
    if (input->drag == BP_DRAG_ARROW && moved)
        drag_arrow(input);
    // In some scenes, merely moving the pointer over the box adds balls.
    if (input->drag == BP_DRAG_NONE && moved && view->info.hints.spawn && !bp_view_is_modal(view) &&
        view->tool == BP_TOOL_LOOK && !view->paused && bp_view_pane_at(view, view->pointer) >= 0) {
        input->pane = bp_view_pane_at(view, view->pointer);
        send_stroke(input, BP_EDIT_HOVER);
    }
    if (input->drag == BP_DRAG_TOOL && (moved || acts_at_rest(input)))
        send_stroke(input, input->tool_edit);
}
