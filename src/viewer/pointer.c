#include "viewer/pointer.h"

#include "base/maths.h"

#include <math.h>

#define CLICK_SLOP 4      // points by which a click may stray, or miss its ball
#define THROW_SECONDS 0.1 // the pointer's velocity is its mean over this long
#define POUR_DELAY 0.25   // seconds for which the button must be held to spawn more than one ball
#define PUSH_SECONDS 0.25 // in which a push would clear its reach
#define ZOOM_PER_NOTCH 1.2

static bp_point place_under(const bp_pointer *pointer, bp_point pixel)
{
    return bp_camera_place(&pointer->view->camera, bp_view_pane(pointer->view, pointer->pane), pixel);
}

static double time_per_second(const bp_pointer *pointer)
{
    return pointer->view->premise.pace * pointer->view->pace / fmax(pointer->slowdown, 1);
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

static void send(const bp_pointer *pointer, bp_edit_kind kind)
{
    const bp_view *view = pointer->view;
    bp_stroke stroke = {.place = place_under(pointer, view->pointer),
                        .velocity = velocity_of(pointer),
                        .reach = bp_view_reach(view) * view->scale / view->camera.scale,
                        .ball = pointer->grasp.ball,
                        .wall = pointer->grasp.wall};
    if (kind == BP_EDIT_HOLD || kind == BP_EDIT_THROW) {
        stroke.place.x += pointer->grasp.place.x;
        stroke.place.y += pointer->grasp.place.y;
    } else if (kind == BP_EDIT_DRAG_WALL || kind == BP_EDIT_RELEASE_WALL) {
        stroke.place = (bp_point){bp_maths_clamp(stroke.place.x, 0, view->box_width),
                                  bp_maths_clamp(stroke.place.y, 0, view->box_height)};
    } else if (!is_in_box(view, stroke.place) && kind != BP_EDIT_BEGIN_WALL &&
               kind != BP_EDIT_DRAW_WALL) { // a wall is drawn up to the edge
        return;
    }
    if (kind == BP_EDIT_PUSH)
        stroke.velocity = (bp_point){stroke.reach / (PUSH_SECONDS * time_per_second(pointer)), 0};
    bp_simulation_edit(pointer->controls->simulation,
                       &(bp_edit){.kind = kind, .stroke = stroke, .pane = pointer->pane});
}

static const bp_sighting *pick(const bp_pointer *pointer, const bp_moment *moment)
{
    const bp_view *view = pointer->view;
    return bp_snapshot_pick(&moment->snapshots[pointer->pane], place_under(pointer, view->pointer),
                            CLICK_SLOP * view->scale / view->camera.scale, view->look.lag);
}

static void inspect(const bp_pointer *pointer, const bp_moment *moment)
{
    const bp_sighting *ball = pick(pointer, moment);
    const bp_snapshot *snapshot = &moment->snapshots[pointer->pane];
    pointer->view->inspected = ball ? ball->body.id : BP_NO_BALL;
    pointer->view->following &= ball != NULL;
    if (!ball && (snapshot->ball_opacity == 0 || snapshot->paint.columns > 0))
        bp_controls_announce(pointer->controls, "Zoom in to pick a ball");
}

static bp_point in_points(const bp_view *view)
{
    return (bp_point){view->pointer.x / view->scale, view->pointer.y / view->scale};
}

static void slide(const bp_pointer *pointer)
{
    bp_controls_slide(pointer->controls, pointer->slider.does.action,
                      bp_widgets_share(&pointer->slider, in_points(pointer->view)));
}

// Returns whether the press was the HUD's. A choice from a menu closes it, and so does a press beside it.
static bool press_widget(bp_pointer *pointer, const bp_moment *moment, bool main_button)
{
    bp_view *view = pointer->view;
    const bp_widget *widget = bp_widgets_find(&view->widgets, in_points(view));
    bool was_open = view->menu != BP_MENU_NONE;
    if (!widget || widget->does.action != BP_ACTION_NONE)
        view->menu = BP_MENU_NONE;
    if (widget && main_button && widget->slides) {
        pointer->drag = BP_DRAG_SLIDER;
        pointer->slider = *widget;
        slide(pointer);
    } else if (widget && main_button) {
        bp_controls_act(pointer->controls, moment, widget->does, false);
    }
    return widget || was_open;
}

static const bp_obstacle_line *pick_wall(const bp_pointer *pointer, const bp_moment *moment)
{
    const bp_view *view = pointer->view;
    bp_point place = place_under(pointer, view->pointer);
    double slop = CLICK_SLOP * view->scale / view->camera.scale;
    return is_in_box(view, place) ? bp_obstacles_pick(&moment->snapshots[pointer->pane].obstacles, place, slop) : NULL;
}

static void grab(bp_pointer *pointer, const bp_moment *moment)
{
    const bp_obstacle_line *line = pick_wall(pointer, moment);
    const bp_sighting *ball = pick(pointer, moment);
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
    bp_point centre = bp_snapshot_place(&moment->snapshots[pointer->pane], ball, pointer->view->look.lag);
    pointer->grasp = (bp_stroke){.ball = ball->body.id, .place = {centre.x - place.x, centre.y - place.y}};
    pointer->view->following = false; // or the ball would run from the pointer for ever
    send(pointer, BP_EDIT_HOLD);
}

// An eraser that starts on a wall spares the balls, so that a partition can be taken out of a gas.
static void begin_tool(bp_pointer *pointer, const bp_moment *moment)
{
    switch (pointer->view->tool) {
    case BP_TOOL_SPAWN:
        pointer->use = BP_EDIT_POUR;
        send(pointer, BP_EDIT_SPAWN);
        break;
    case BP_TOOL_STIR:
        pointer->use = BP_EDIT_STIR;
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
        pointer->use = pick_wall(pointer, moment) ? BP_EDIT_ERASE_WALLS : BP_EDIT_ERASE;
        send(pointer, pointer->use);
        break;
    default:
        grab(pointer, moment);
    }
}

// Whether the tool acts while the pointer is still.
static bool acts_at_rest(const bp_pointer *pointer)
{
    return pointer->use == BP_EDIT_PUSH || (pointer->use == BP_EDIT_ERASE && !pointer->view->paused) ||
           (pointer->use == BP_EDIT_POUR && bp_platform_seconds() > pointer->pressed_time + POUR_DELAY);
}

void bp_pointer_press(bp_pointer *pointer, const bp_moment *moment, bool main_button)
{
    bp_view *view = pointer->view;
    int pane = bp_view_pane_at(view, view->pointer);
    if (pointer->drag != BP_DRAG_NONE)
        return;
    if (view->help) {
        view->help = false;
        return;
    }
    if (press_widget(pointer, moment, main_button) || pane < 0)
        return;
    pointer->pane = pane;
    pointer->pressed_at = view->pointer;
    pointer->pressed_time = bp_platform_seconds();
    pointer->drag = !main_button ? BP_DRAG_PAN : view->tool == BP_TOOL_LOOK ? BP_DRAG_CLICK : BP_DRAG_TOOL;

    // How the pointer came here is no part of what it does now.
    pointer->trail_count = 0;
    bp_pointer_move(pointer, view->pointer);
    pointer->moved = false;

    if (pointer->drag == BP_DRAG_TOOL)
        begin_tool(pointer, moment);
}

void bp_pointer_release(bp_pointer *pointer, const bp_moment *moment)
{
    if (pointer->drag == BP_DRAG_CLICK)
        inspect(pointer, moment);
    else if (pointer->drag == BP_DRAG_TOOL && pointer->use == BP_EDIT_HOLD)
        send(pointer, BP_EDIT_THROW);
    else if (pointer->drag == BP_DRAG_TOOL && pointer->use == BP_EDIT_DRAG_WALL)
        send(pointer, BP_EDIT_RELEASE_WALL);
    else if (pointer->drag >= BP_DRAG_TOOL && pointer->moved)
        bp_pointer_act(pointer, moment); // the last of the stroke
    pointer->drag = BP_DRAG_NONE;
    pointer->moved = false;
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
    pointer->moved = true;
    size_t index = pointer->trail_count++ % BP_POINTER_TRAIL;
    pointer->trail[index].pixel = pixel;
    pointer->trail[index].time = bp_platform_seconds();
}

void bp_pointer_scroll(bp_pointer *pointer, const bp_moment *moment, double notches)
{
    int pane = bp_view_pane_at(pointer->view, pointer->view->pointer);
    if (pane >= 0)
        bp_view_zoom(pointer->view, moment, pane, pointer->view->pointer, pow(ZOOM_PER_NOTCH, notches));
}

void bp_pointer_act(bp_pointer *pointer, const bp_moment *moment)
{
    const bp_view *view = pointer->view;
    bool moved = pointer->moved;
    pointer->moved = false;
    pointer->slowdown = moment->slowdown;
    if (pointer->drag == BP_DRAG_SLIDER && moved)
        slide(pointer);
    if (pointer->drag == BP_DRAG_NONE && moved && view->premise.hints.spawn && view->menu == BP_MENU_NONE &&
        view->tool == BP_TOOL_LOOK && !view->paused && bp_view_pane_at(view, view->pointer) >= 0) {
        pointer->pane = bp_view_pane_at(view, view->pointer);
        send(pointer, BP_EDIT_HOVER);
    }
    if (pointer->drag == BP_DRAG_TOOL && (moved || acts_at_rest(pointer)))
        send(pointer, pointer->use);
}
