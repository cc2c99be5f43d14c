#include "viewer/pointer.h"

#include "base/maths.h"
#include "base/platform.h"
#include "viewer/inspector.h"
#include "viewer/prompts.h"
#include "viewer/tips.h"

#include <math.h>

#define CLICK_SLOP 4      // points by which a click may stray, or miss its ball
#define THROW_SECONDS 0.1 // the pointer's velocity is its mean over this long
#define POUR_DELAY 0.25   // seconds for which the button must be held to spawn more than one ball
#define PUSH_SECONDS 0.25 // in which a push would clear its reach
#define REST_SECONDS 0.45 // before a control's tip is shown
#define LINES_PER_NOTCH 3

static bp_point place_under(const bp_pointer *pointer, bp_point pixel)
{
    return bp_camera_place(&pointer->view->camera, bp_view_pane(pointer->view, pointer->pane), pixel);
}

static double time_per_second(const bp_pointer *pointer)
{
    return pointer->view->info.pace * pointer->view->pace / fmax(pointer->slowdown, 1);
}

// In the world's units. A pointer that has come to rest has none.
static bp_point velocity_of(const bp_pointer *pointer)
{
    double now = bp_platform_seconds(), since = now;
    bp_point from = pointer->view->pointer;
    for (size_t back = 1; back <= pointer->trail_count && back <= BP_POINTER_TRAIL; back++) {
        size_t index = (pointer->trail_count - back) % BP_POINTER_TRAIL;
        from = pointer->trail[index].pixel;
        since = fmax(pointer->trail[index].time, now - THROW_SECONDS);
        if (pointer->trail[index].time < now - THROW_SECONDS)
            break;
    }
    double time = fmax(now - since, THROW_SECONDS / 5) * time_per_second(pointer);
    bp_point start = place_under(pointer, from), end = place_under(pointer, pointer->view->pointer);
    return (bp_point){(end.x - start.x) / time, (end.y - start.y) / time};
}

static bool is_in_box(const bp_view *view, bp_point place)
{
    return place.x >= 0 && place.x <= view->box_width && place.y >= 0 && place.y <= view->box_height;
}

static bp_point place_in_box(const bp_pointer *pointer)
{
    const bp_view *view = pointer->view;
    bp_point place = place_under(pointer, view->pointer);
    return (bp_point){bp_maths_clamp(place.x, 0, view->box_width), bp_maths_clamp(place.y, 0, view->box_height)};
}

static void send(bp_pointer *pointer, bp_edit_kind kind)
{
    const bp_view *view = pointer->view;
    bp_stroke stroke = {.place = place_under(pointer, view->pointer),
                        .velocity = velocity_of(pointer),
                        .reach = bp_view_reach(view) * view->scale / view->camera.scale,
                        .ball = pointer->grasp.ball,
                        .wall = pointer->grasp.wall,
                        .straight = pointer->shift};
    if (kind == BP_EDIT_HOLD || kind == BP_EDIT_THROW) {
        stroke.place.x += pointer->grasp.place.x;
        stroke.place.y += pointer->grasp.place.y;
    } else if (kind == BP_EDIT_DRAG_WALL || kind == BP_EDIT_RELEASE_WALL) {
        stroke.place = place_in_box(pointer);
    } else if (!is_in_box(view, stroke.place) &&
               (kind == BP_EDIT_SPAWN || kind == BP_EDIT_POUR || kind == BP_EDIT_HOVER)) { // others act up to the edge
        return;
    }
    if (kind == BP_EDIT_PUSH)
        stroke.velocity = (bp_point){stroke.reach / (PUSH_SECONDS * time_per_second(pointer)), 0};
    bool is_corner =
        (kind == BP_EDIT_STIR || kind == BP_EDIT_PUSH) &&
        hypot(view->pointer.x - pointer->corner.x, view->pointer.y - pointer->corner.y) > view->brush * view->scale;
    pointer->corner = is_corner ? view->pointer : pointer->corner;
    bp_controls_send(pointer->controls, (bp_edit){.kind = kind,
                                                  .stroke = stroke,
                                                  .pane = pointer->pane,
                                                  .is_corner = is_corner,
                                                  .continues = kind != BP_EDIT_HOVER});
}

static const bp_coloured_body *pick(const bp_pointer *pointer, const bp_frame_data *frame)
{
    const bp_view *view = pointer->view;
    return bp_snapshot_pick(&frame->snapshots[pointer->pane], place_under(pointer, view->pointer),
                            CLICK_SLOP * view->scale / view->camera.scale, view->look.lag);
}

static const bp_obstacle_line *pick_wall(const bp_pointer *pointer, const bp_frame_data *frame)
{
    const bp_view *view = pointer->view;
    bp_point place = place_under(pointer, view->pointer);
    double slop = CLICK_SLOP * view->scale / view->camera.scale;
    return is_in_box(view, place) ? bp_obstacles_pick(&frame->snapshots[pointer->pane].obstacles, place, slop) : NULL;
}

// A side of the box is picked from just outside it too. BP_NO_WALL if the pointer is on none.
static uint32_t pick_side(const bp_pointer *pointer, const bp_snapshot *snapshot)
{
    const bp_view *view = pointer->view;
    bp_point place = place_under(pointer, view->pointer);
    double slop = CLICK_SLOP * view->scale / view->camera.scale;
    const double inside[] = {place.x, view->box_width - place.x, place.y, view->box_height - place.y}; // by wall id
    uint32_t nearest = BP_WALL_LEFT;
    for (uint32_t side = BP_WALL_RIGHT; side <= BP_WALL_TOP; side++)
        nearest = inside[side] < inside[nearest] ? side : nearest;
    return inside[nearest] <= slop && inside[nearest] >= -2 * slop && !snapshot->wraps[nearest / 2] ? nearest
                                                                                                    : BP_NO_WALL;
}

// A wall that is under the pointer comes before a ball, and a ball before a wall that is only near.
static void inspect(const bp_pointer *pointer, const bp_frame_data *frame)
{
    bp_view *view = pointer->view;
    const bp_snapshot *snapshot = &frame->snapshots[pointer->pane];
    bp_point place = place_under(pointer, view->pointer);
    const bp_obstacle_line *line = pick_wall(pointer, frame);
    uint32_t wall = line ? line->wall : pick_side(pointer, snapshot);
    bool on_ball = is_in_box(view, place) && bp_snapshot_pick(snapshot, place, 0, view->look.lag);
    bool on_wall = wall != BP_NO_WALL && (!on_ball || (line && bp_obstacles_gap(line, place) <= 0));
    const bp_coloured_body *ball = on_wall ? NULL : pick(pointer, frame);
    view->inspected = ball ? ball->body.id : BP_NO_BALL;
    view->inspected_wall = on_wall ? wall : BP_NO_WALL;
    view->following &= ball != NULL;
    if (!ball && !on_wall && (snapshot->ball_opacity == 0 || snapshot->paint.columns > 0))
        bp_controls_announce(pointer->controls, "Zoom in to pick a ball");
}

static bp_point in_points(const bp_view *view)
{
    return (bp_point){view->pointer.x / view->scale, view->pointer.y / view->scale};
}

static void slide(const bp_pointer *pointer)
{
    bp_point place = in_points(pointer->view);
    place.x += pointer->knob_offset;
    bp_controls_slide(pointer->controls, &pointer->slider.slider, bp_widgets_share(&pointer->slider, place));
}

// Taking hold of the knob changes nothing until it is moved. A press elsewhere on the track brings the knob there.
static void press_slider(bp_pointer *pointer, const bp_widget *slider)
{
    bp_point place = in_points(pointer->view);
    bool on_knob = bp_widgets_is_on_knob(slider, place);
    pointer->drag = BP_DRAG_SLIDER;
    pointer->slider = *slider;
    pointer->view->widgets.held = &pointer->slider;
    pointer->knob_offset = on_knob ? slider->knob - place.x : 0;
    if (!on_knob)
        slide(pointer);
}

static void drag_arrow(const bp_pointer *pointer, const bp_frame_data *frame)
{
    bp_stroke stroke = {.ball = pointer->view->inspected};
    if (bp_inspector_read_arrow(pointer->view, frame, pointer->pane, in_points(pointer->view), &stroke.velocity))
        bp_controls_send(pointer->controls,
                         (bp_edit){.kind = BP_EDIT_SET_VELOCITY, .stroke = stroke, .continues = true});
}

// Returns whether the press was the HUD's. A choice from a menu closes it, and so does a press beside it.
static bool press_widget(bp_pointer *pointer, const bp_frame_data *frame, bool main_button)
{
    bp_view *view = pointer->view;
    const bp_widget *widget = bp_widgets_find(&view->widgets, in_points(view));
    bool was_modal = bp_view_is_modal(view);
    if (widget && bp_tips_refusal(frame, widget->does)) {
        bp_controls_announce(pointer->controls, bp_tips_refusal(frame, widget->does));
        return true;
    }
    if (!widget || widget->does.action != BP_ACTION_NONE)
        view->menu = BP_MENU_NONE;
    if (!widget || !main_button)
        return widget || was_modal;
    if (widget->slides) {
        press_slider(pointer, widget);
    } else if (widget->does.action == BP_ACTION_DRAG_ARROW) {
        pointer->drag = BP_DRAG_ARROW;
        pointer->pane = widget->does.index;
        view->arrow_speed = bp_inspector_arrow_speed(view, frame, pointer->pane);
    } else {
        bp_controls_act(pointer->controls, frame, widget->does, false);
    }
    return true;
}

// The outline is cut to the box. One that is no more than a click makes no region.
static void add_region(const bp_pointer *pointer)
{
    const bp_view *view = pointer->view;
    bp_point from = view->outline[0], to = view->outline[1];
    double least = CLICK_SLOP * view->scale / view->camera.scale;
    bp_box_part region = {fmin(from.x, to.x) / view->box_width, fmin(from.y, to.y) / view->box_height,
                          fmax(from.x, to.x) / view->box_width, fmax(from.y, to.y) / view->box_height};
    if (fabs(to.x - from.x) > least && fabs(to.y - from.y) > least)
        bp_controls_send(pointer->controls, (bp_edit){.kind = BP_EDIT_ADD_REGION, .region = region});
}

static void grab(bp_pointer *pointer, const bp_frame_data *frame)
{
    const bp_obstacle_line *line = pick_wall(pointer, frame);
    const bp_coloured_body *ball = pick(pointer, frame);
    if (line) {
        pointer->grasp = (bp_stroke){.wall = line->wall};
        pointer->use = BP_EDIT_DRAG_WALL;
        pointer->view->following = false;
        send(pointer, BP_EDIT_GRASP_WALL);
        return;
    }
    if (!ball) {
        pointer->drag = BP_DRAG_PAN;
        return;
    }
    pointer->use = BP_EDIT_HOLD;
    bp_point place = place_under(pointer, pointer->view->pointer);
    bp_point centre = bp_snapshot_place(&frame->snapshots[pointer->pane], ball, pointer->view->look.lag);
    pointer->grasp = (bp_stroke){.ball = ball->body.id, .place = {centre.x - place.x, centre.y - place.y}};
    pointer->view->following = false; // or the ball would run from the pointer for ever
    send(pointer, BP_EDIT_HOLD);
}

// An eraser that starts on a wall spares the balls, so that a partition can be taken out of a gas.
static void begin_tool(bp_pointer *pointer, const bp_frame_data *frame)
{
    switch (pointer->view->tool) {
    case BP_TOOL_SPAWN:
        pointer->use = BP_EDIT_POUR;
        send(pointer, BP_EDIT_SPAWN);
        break;
    case BP_TOOL_STIR:
        pointer->use = BP_EDIT_STIR;
        send(pointer, BP_EDIT_BEGIN_STIR);
        break;
    case BP_TOOL_PUSH:
        pointer->use = BP_EDIT_PUSH;
        send(pointer, pointer->use);
        break;
    case BP_TOOL_WALL:
        pointer->use = BP_EDIT_DRAW_WALL;
        send(pointer, BP_EDIT_BEGIN_WALL);
        break;
    case BP_TOOL_ERASE:
        pointer->use = pick_wall(pointer, frame) ? BP_EDIT_ERASE_WALLS : BP_EDIT_ERASE;
        send(pointer, pointer->use);
        break;
    default:
        grab(pointer, frame);
    }
}

// Whether the tool acts while the pointer is still.
static bool acts_at_rest(const bp_pointer *pointer)
{
    return pointer->use == BP_EDIT_PUSH || (pointer->use == BP_EDIT_ERASE && !pointer->view->paused) ||
           (pointer->use == BP_EDIT_POUR && bp_platform_seconds() > pointer->pressed_time + POUR_DELAY);
}

void bp_pointer_press(bp_pointer *pointer, const bp_frame_data *frame, bool main_button)
{
    bp_view *view = pointer->view;
    int pane = bp_view_pane_at(view, view->pointer);
    if (pointer->drag != BP_DRAG_NONE)
        return;
    if (view->help) {
        view->help = false;
        return;
    }
    bp_prompts_finish_number(pointer->controls);
    pointer->controls->gesture++;
    pointer->moved = false;
    pointer->moved_time = INFINITY; // a tip has served once its control is used
    if (press_widget(pointer, frame, main_button) || pane < 0)
        return;
    pointer->pane = pane;
    pointer->pressed_at = pointer->corner = view->pointer;
    pointer->pressed_time = bp_platform_seconds();
    pointer->drag = !main_button                    ? BP_DRAG_PAN
                    : view->tool == BP_TOOL_LOOK    ? BP_DRAG_CLICK
                    : view->tool == BP_TOOL_MEASURE ? BP_DRAG_OUTLINE
                                                    : BP_DRAG_TOOL;
    view->outlining = pointer->drag == BP_DRAG_OUTLINE;
    view->outline[0] = place_in_box(pointer);

    // How the pointer came here is no part of what it does now.
    pointer->trail_count = 0;
    bp_pointer_move(pointer, view->pointer);
    pointer->moved = false;

    if (pointer->drag == BP_DRAG_TOOL)
        begin_tool(pointer, frame);
}

void bp_pointer_release(bp_pointer *pointer, const bp_frame_data *frame)
{
    if (pointer->drag == BP_DRAG_CLICK)
        inspect(pointer, frame);
    else if (pointer->drag == BP_DRAG_OUTLINE)
        add_region(pointer);
    else if (pointer->drag == BP_DRAG_TOOL && pointer->use == BP_EDIT_HOLD)
        send(pointer, BP_EDIT_THROW);
    else if (pointer->drag == BP_DRAG_TOOL && pointer->use == BP_EDIT_DRAG_WALL)
        send(pointer, BP_EDIT_RELEASE_WALL);
    else if (pointer->drag >= BP_DRAG_TOOL && pointer->moved)
        bp_pointer_act(pointer, frame); // the last of the stroke
    if (pointer->drag >= BP_DRAG_TOOL) {
        bp_controls_send(pointer->controls, (bp_edit){.kind = BP_EDIT_END_GESTURE});
        pointer->controls->gesture++;
    }
    pointer->drag = BP_DRAG_NONE;
    pointer->moved = pointer->view->outlining = false;
    pointer->view->widgets.held = NULL;
    pointer->view->arrow_speed = 0;
}

void bp_pointer_move(bp_pointer *pointer, bp_point pixel)
{
    bp_view *view = pointer->view;
    bp_point from = view->pointer;
    if (pointer->drag == BP_DRAG_CLICK &&
        hypot(pixel.x - pointer->pressed_at.x, pixel.y - pointer->pressed_at.y) > CLICK_SLOP * view->scale) {
        pointer->drag = BP_DRAG_PAN;
        from = pointer->pressed_at;
    }
    if (pointer->drag == BP_DRAG_PAN && (pixel.x != from.x || pixel.y != from.y))
        bp_view_pan(view, pixel.x - from.x, pixel.y - from.y);

    view->pointer = pixel;
    view->pointer_inside = true;
    if (view->outlining)
        view->outline[1] = place_in_box(pointer);
    pointer->moved = true;
    pointer->moved_time = bp_platform_seconds();
    size_t index = pointer->trail_count++ % BP_POINTER_TRAIL;
    pointer->trail[index].pixel = pixel;
    pointer->trail[index].time = pointer->moved_time;
}

void bp_pointer_scroll(bp_pointer *pointer, const bp_frame_data *frame, double notches)
{
    int pane = bp_view_pane_at(pointer->view, pointer->view->pointer);
    if (pointer->view->typing.purpose >= BP_TYPING_SAVE)
        bp_typing_scroll(&pointer->view->typing, -LINES_PER_NOTCH * notches);
    else if (pane >= 0)
        bp_view_zoom(pointer->view, frame, pane, pointer->view->pointer, pow(BP_POINTER_ZOOM_PER_NOTCH, notches));
}

bool bp_pointer_is_resting(const bp_pointer *pointer)
{
    return pointer->drag == BP_DRAG_NONE && bp_platform_seconds() > pointer->moved_time + REST_SECONDS;
}

void bp_pointer_act(bp_pointer *pointer, const bp_frame_data *frame)
{
    const bp_view *view = pointer->view;
    bool moved = pointer->moved;
    pointer->moved = false;
    pointer->slowdown = frame->slowdown;
    if (pointer->drag == BP_DRAG_SLIDER && moved)
        slide(pointer);
    if (pointer->drag == BP_DRAG_ARROW && moved)
        drag_arrow(pointer, frame);
    if (pointer->drag == BP_DRAG_NONE && moved && view->info.hints.spawn && !bp_view_is_modal(view) &&
        view->tool == BP_TOOL_LOOK && !view->paused && bp_view_pane_at(view, view->pointer) >= 0) {
        pointer->pane = bp_view_pane_at(view, view->pointer);
        send(pointer, BP_EDIT_HOVER);
    }
    if (pointer->drag == BP_DRAG_TOOL && (moved || acts_at_rest(pointer)))
        send(pointer, pointer->use);
}
