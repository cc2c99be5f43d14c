// The inspector shows the ball or the wall that the user has clicked, on a card whose numbers can be typed over. A ball
// also gets a trail, a ring, and an arrow whose tip can be dragged to set its velocity. Lengths are in points with y
// down, but velocities have y up. frame->trails[pane].ball is the inspected ball's state.
#include "viewer/display.h"

#include <inttypes.h>

#define ARROW_LENGTH 60 // from the ring to the tip, for a ball whose speed is bp_inspector_arrow_speed
#define MAX_ARROW_LENGTH 150
#define HANDLE_RADIUS 9 // of the disc at the arrow's tip
#define CARD_WIDTH 250
#define ROW_PITCH 25
#define BOX_WIDTH 68 // of a text box

// Draws the trail backwards in time, fading with age. `later` starts as the ball's present position. It leaves a gap
// where the ball crossed a periodic boundary.
static void draw_trail(bp_draw_list *list, const bp_view *view, const bp_frame_data *frame, int pane, bp_point later)
{
    const bp_trail *trail = &frame->trails[pane];
    const bp_snapshot *snapshot = &frame->snapshots[pane];
    for (size_t age = 0; age < trail->count && age < BP_TRAIL_LENGTH; age++) {
        bp_point earlier = trail->points[(trail->count - 1 - age) % BP_TRAIL_LENGTH];
        bool jumped = (snapshot->periodic[0] && fabs(earlier.x - later.x) > snapshot->width / 2) ||
                      (snapshot->periodic[1] && fabs(earlier.y - later.y) > snapshot->height / 2);
        double strength = 1 - 0.85 * (double)age / BP_TRAIL_LENGTH;
        if (!jumped)
            bp_draw_list_line(list, bp_view_project(view, pane, earlier), bp_view_project(view, pane, later), 1.75,
                              bp_colour_mix(view->style.background, bp_view_foreground(view, 1), strength));
        later = earlier;
    }
}

// ---- The arrow ------------------------------------------------------------------------------------------------------

static double ring_radius(const bp_view *view, const bp_body *ball)
{
    return fmax(ball->radius * view->camera.scale / view->scale + 4, 9);
}

// Returns the scene's typical speed, or more if the arrow would exceed MAX_ARROW_LENGTH. A drag freezes the result.
double bp_inspector_arrow_speed(const bp_view *view, const bp_frame_data *frame, int pane)
{
    const float *velocity = frame->trails[pane].ball.body.velocity;
    if (view->arrow_speed > 0)
        return view->arrow_speed;
    return fmax(frame->info.speed, hypotf(velocity[0], velocity[1]) * ARROW_LENGTH / MAX_ARROW_LENGTH);
}

bool bp_inspector_read_arrow(const bp_view *view, const bp_frame_data *frame, int pane, bp_point tip,
                             bp_point *velocity)
{
    bp_point position;
    if (!bp_view_find_inspected(view, frame, pane, &position))
        return false;
    bp_point centre = bp_view_project(view, pane, position), offset = {tip.x - centre.x, centre.y - tip.y};
    double distance = hypot(offset.x, offset.y), length = distance - ring_radius(view, &frame->trails[pane].ball.body);
    double gain = length > 0 ? length / ARROW_LENGTH * bp_inspector_arrow_speed(view, frame, pane) / distance : 0;
    *velocity = (bp_point){offset.x * gain + 0.0, offset.y * gain + 0.0}; // adding zero turns -0 into 0
    return true;
}

// Draws the ring, the arrow, and the handle at its tip. A ball at rest has its handle on the right of the ring.
static void draw_marker(bp_draw_list *list, bp_view *view, const bp_frame_data *frame, int pane, bp_point centre)
{
    const bp_body *ball = &frame->trails[pane].ball.body;
    double radius = ring_radius(view, ball), speed = hypotf(ball->velocity[0], ball->velocity[1]);
    double reach = radius + ARROW_LENGTH * speed / bp_inspector_arrow_speed(view, frame, pane);
    bp_point along = speed > 0 ? (bp_point){ball->velocity[0] / speed, -ball->velocity[1] / speed} : (bp_point){1, 0};
    bp_point tip = {centre.x + along.x * reach, centre.y + along.y * reach};
    bp_draw_list_ring(list, centre, radius + 1.5, 5, bp_draw_list_fade(view->style.background, 0.7));
    bp_draw_list_ring(list, centre, radius, 2, bp_view_foreground(view, 1));
    if (reach > radius + 1)
        bp_gui_arrow(list, (bp_point){centre.x + along.x * radius, centre.y + along.y * radius}, tip, 2,
                     bp_view_foreground(view, 1));
    // There is no handle while a trajectory is played, or if the tip is outside the pane.
    if (bp_worlds_is_playback(&frame->info) ||
        bp_view_pane_at(view, (bp_point){tip.x * view->scale, tip.y * view->scale}) != pane)
        return;
    bool hovered = bp_gui_add(
        &view->gui, (bp_ui_rect){tip.x - HANDLE_RADIUS, tip.y - HANDLE_RADIUS, 2 * HANDLE_RADIUS, 2 * HANDLE_RADIUS},
        (bp_action){BP_ACTION_DRAG_ARROW, pane});
    bp_draw_list_disc(list, tip, HANDLE_RADIUS, bp_draw_list_fade(BP_THEME_ACCENT, hovered ? 0.7 : 0.4));
}

// ---- The cards ------------------------------------------------------------------------------------------------------

bp_label bp_inspector_format(const bp_frame_data *frame, int pane, bp_property property)
{
    const bp_snapshot *snapshot = &frame->snapshots[pane];
    const bp_coloured_body *ball = &frame->trails[pane].ball;
    const bp_body *body = &ball->body;
    const bp_wall *wall = &frame->wall;
    bp_point position = bp_snapshot_position(snapshot, ball, 0);
    // The values are in the order of bp_property. A wall's negative restitution stands for the world's default.
    const double values[] = {snapshot->origin.x + position.x,
                             snapshot->origin.y + position.y,
                             body->velocity[0],
                             body->velocity[1],
                             body->radius,
                             body->mass,
                             wall->vx,
                             wall->vy,
                             wall->shake_x,
                             wall->shake_y,
                             wall->shake_period,
                             wall->restitution >= 0 ? wall->restitution : frame->readouts[pane].wall_restitution,
                             wall->temperature};
    if (property > BP_PROPERTY_Y)
        return bp_gui_format("%.4g", values[property] + 0.0); // adding zero turns -0 into 0
    // A coordinate gets enough decimals to place the ball within a hundredth of its radius.
    return bp_gui_format("%.*f", (int)fmin(fmax(ceilf(2 - log10f(body->radius)), 0), 20), values[property]);
}

bp_property bp_inspector_next_property(const bp_frame_data *frame, bp_property property)
{
    if (property == BP_PROPERTY_WALL_TEMPERATURE) // a wall with no lines is a side of the box, whose card is shorter
        return frame->wall.lines > 0 ? BP_PROPERTY_WALL_VX : BP_PROPERTY_WALL_RESTITUTION;
    return property == BP_PROPERTY_MASS ? BP_PROPERTY_X : property + 1;
}

// Draws a label and `count` text boxes, for the properties from `first` on, and moves the row down.
static void draw_boxes(bp_draw_list *list, bp_view *view, const bp_frame_data *frame, int pane, bp_ui_rect *row,
                       const char *label, bp_property first, int count)
{
    const bp_prompt *prompt = &view->prompt;
    bp_draw_list_text(list, row->x, row->y, BP_THEME_LABEL, label);
    for (int index = 0; index < count; index++) {
        bp_property property = first + (bp_property)index;
        bool focused = prompt->kind == BP_PROMPT_PROPERTY && prompt->property == property;
        bp_ui_rect box = {row->x + row->width - (count - index) * (BOX_WIDTH + 4) + 4, row->y - 15, BOX_WIDTH, 21};
        bp_label formatted = bp_inspector_format(frame, pane, property);
        bp_gui_text_box(&view->gui, box, (bp_action){BP_ACTION_TYPE_PROPERTY, (int)property},
                        focused ? prompt->text : formatted.text, focused, prompt->selected);
    }
    row->y += ROW_PITCH;
}

// Draws an empty card at the pane's top right, and returns the first row under its heading.
static bp_ui_rect draw_card(bp_view *view, int pane, int rows)
{
    bp_ui_rect area = bp_view_area(view, bp_view_pane(view, pane));
    bp_ui_rect card = {area.x + area.width - CARD_WIDTH - 24, area.y + 24, CARD_WIDTH, 46 + rows * ROW_PITCH};
    bp_gui_solid_card(&view->gui, card);
    return (bp_ui_rect){card.x + 14, card.y + 57, card.width - 28, 0};
}

static void draw_ball_card(bp_draw_list *list, bp_view *view, const bp_frame_data *frame, int pane)
{
    const bp_coloured_body *ball = &frame->trails[pane].ball;
    const bp_body *body = &ball->body;
    bp_ui_rect row = draw_card(view, pane, 6);
    bp_draw_list_disc(list, (bp_point){row.x + 6, row.y - 34}, 6,
                      bp_snapshot_colour(&frame->snapshots[pane], &view->style.scales, ball));
    bp_draw_list_text_within(list, row.x + 20, row.y - 30, row.width - 84, BP_THEME_HEADING,
                             bp_gui_format("Ball %" PRIu64, body->id).text);
    bp_gui_toggle(&view->gui, (bp_ui_rect){row.x + row.width - BOX_WIDTH, row.y - 45, BOX_WIDTH, 22}, BP_ACTION_FOLLOW,
                  "Follow", view->following);
    draw_boxes(list, view, frame, pane, &row, "Position", BP_PROPERTY_X, 2);
    draw_boxes(list, view, frame, pane, &row, "Velocity", BP_PROPERTY_VX, 2);
    draw_boxes(list, view, frame, pane, &row, "Radius", BP_PROPERTY_RADIUS, 1);
    draw_boxes(list, view, frame, pane, &row, "Mass", BP_PROPERTY_MASS, 1);
    bp_gui_row(list, &row, "Speed", bp_gui_number(hypotf(body->velocity[0], body->velocity[1])).text);
    const char *name = bp_hints_type_name(&frame->info.hints, ball->type);
    bp_gui_row(list, &row, "Type",
               bp_gui_format("%" PRIu32 "%s%.40s", ball->type, name ? ", " : "", name ? name : "").text);
}

static void draw_wall_card(bp_draw_list *list, bp_view *view, const bp_frame_data *frame, int pane)
{
    static const char *const sides[] = {"Left side", "Right side", "Bottom", "Top"};
    const bp_wall *wall = &frame->wall;
    bool is_side = wall->id <= BP_WALL_TOP;
    bp_ui_rect row = draw_card(view, pane, is_side ? 2 : 5);
    bp_draw_list_text_within(
        list, row.x, row.y - 30, row.width, BP_THEME_HEADING,
        bp_gui_format("%s%s%.48s", is_side ? sides[wall->id] : "Wall", *wall->name ? ": " : "", wall->name).text);
    if (!is_side) {
        draw_boxes(list, view, frame, pane, &row, "Velocity", BP_PROPERTY_WALL_VX, 2);
        draw_boxes(list, view, frame, pane, &row, "Shake", BP_PROPERTY_SHAKE_X, 2);
        draw_boxes(list, view, frame, pane, &row, "Period of shake", BP_PROPERTY_SHAKE_PERIOD, 1);
    }
    draw_boxes(list, view, frame, pane, &row, "Restitution", BP_PROPERTY_WALL_RESTITUTION, 1);
    draw_boxes(list, view, frame, pane, &row, "Temperature", BP_PROPERTY_WALL_TEMPERATURE, 1);
}

void bp_inspector_draw(bp_draw_list *list, bp_view *view, const bp_frame_data *frame, int pane)
{
    if (view->hud && view->inspected_wall != BP_NO_WALL && frame->wall.id == view->inspected_wall)
        draw_wall_card(list, view, frame, pane);
    bp_point position;
    if (!bp_view_find_inspected(view, frame, pane, &position))
        return;
    draw_trail(list, view, frame, pane, position);
    if (!view->interactive)
        return;
    draw_marker(list, view, frame, pane, bp_view_project(view, pane, position));
    if (view->hud)
        draw_ball_card(list, view, frame, pane);
}
