#include "viewer/inspector.h"

#include <inttypes.h>
#include <math.h>

// In points.
#define ARROW_LENGTH 60 // beyond the ring, at the usual speed
#define LONGEST_ARROW 150
#define HANDLE 9 // the reach of the arrow's tip
#define CARD_WIDTH 250
#define ROW_PITCH 25
#define BOX_WIDTH 68

// From the ball back, fading with age. It breaks where the ball crossed a periodic edge.
static void draw_trail(bp_painter *painter, const bp_view *view, const bp_frame_data *frame, int pane, bp_point later)
{
    const bp_trail *trail = &frame->trails[pane];
    const bp_snapshot *snapshot = &frame->snapshots[pane];
    bp_rect viewport = bp_view_pane(view, pane);
    for (size_t age = 0; age < trail->count && age < BP_TRAIL_LENGTH; age++) {
        bp_point earlier = trail->points[(trail->count - 1 - age) % BP_TRAIL_LENGTH];
        bool jumped = (snapshot->wraps[0] && fabs(earlier.x - later.x) > snapshot->width / 2) ||
                      (snapshot->wraps[1] && fabs(earlier.y - later.y) > snapshot->height / 2);
        double strength = 1 - 0.85 * (double)age / BP_TRAIL_LENGTH;
        if (!jumped)
            bp_painter_line(painter, bp_view_point(view, viewport, earlier), bp_view_point(view, viewport, later), 1.75,
                            bp_colour_mix(view->look.background, bp_view_ink(view, 1), strength));
        later = earlier;
    }
}

// ---- The arrow ------------------------------------------------------------------------------------------------------

static double ring_radius(const bp_view *view, const bp_body *ball)
{
    return fmax(ball->radius * view->camera.scale / view->scale + 4, 9);
}

// The scene's own speed, unless the ball's arrow would then be too long.
double bp_inspector_arrow_speed(const bp_view *view, const bp_frame_data *frame, int pane)
{
    const float *velocity = frame->trails[pane].ball.body.velocity;
    if (view->arrow_speed > 0)
        return view->arrow_speed;
    return fmax(frame->info.speed, hypotf(velocity[0], velocity[1]) * ARROW_LENGTH / LONGEST_ARROW);
}

bool bp_inspector_read_arrow(const bp_view *view, const bp_frame_data *frame, int pane, bp_point tip,
                             bp_point *velocity)
{
    bp_point place;
    if (!bp_view_find_inspected(view, frame, pane, &place))
        return false;
    bp_point centre = bp_view_point(view, bp_view_pane(view, pane), place), way = {tip.x - centre.x, centre.y - tip.y};
    double distance = hypot(way.x, way.y), length = distance - ring_radius(view, &frame->trails[pane].ball.body);
    double gain = length > 0 ? length / ARROW_LENGTH * bp_inspector_arrow_speed(view, frame, pane) / distance : 0;
    *velocity = (bp_point){way.x * gain + 0.0, way.y * gain + 0.0}; // adding zero turns -0 into 0
    return true;
}

// A ring, and from it an arrow in proportion to the velocity. The tip of a ball at rest lies on the ring's right.
static void mark_ball(bp_painter *painter, bp_view *view, const bp_frame_data *frame, int pane, bp_point centre)
{
    const bp_body *ball = &frame->trails[pane].ball.body;
    double radius = ring_radius(view, ball), speed = hypotf(ball->velocity[0], ball->velocity[1]);
    double reach = radius + ARROW_LENGTH * speed / bp_inspector_arrow_speed(view, frame, pane);
    bp_point along = speed > 0 ? (bp_point){ball->velocity[0] / speed, -ball->velocity[1] / speed} : (bp_point){1, 0};
    bp_point tip = {centre.x + along.x * reach, centre.y + along.y * reach};
    bp_painter_ring(painter, centre, radius + 1.5, 5, bp_painter_fade(view->look.background, 0.7));
    bp_painter_ring(painter, centre, radius, 2, bp_view_ink(view, 1));
    if (reach > radius + 1)
        bp_theme_arrow(painter, (bp_point){centre.x + along.x * radius, centre.y + along.y * radius}, tip, 2,
                       bp_view_ink(view, 1));
    if (frame->info.frame_count > 0 ||
        bp_view_pane_at(view, (bp_point){tip.x * view->scale, tip.y * view->scale}) != pane)
        return;
    bool pointed = bp_widgets_add(&view->widgets, (bp_area){tip.x - HANDLE, tip.y - HANDLE, 2 * HANDLE, 2 * HANDLE},
                                  (bp_input){BP_ACTION_DRAG_ARROW, pane});
    bp_painter_disc(painter, tip, HANDLE, bp_painter_fade(BP_THEME_ACCENT, pointed ? 0.7 : 0.4));
}

// ---- The cards ------------------------------------------------------------------------------------------------------

bp_label bp_inspector_write(const bp_frame_data *frame, int pane, bp_property property)
{
    const bp_snapshot *snapshot = &frame->snapshots[pane];
    const bp_coloured_body *ball = &frame->trails[pane].ball;
    const bp_body *body = &ball->body;
    const bp_wall *wall = &frame->wall;
    bp_point place = bp_snapshot_place(snapshot, ball, 0);
    const double values[] = {snapshot->origin.x + place.x,
                             snapshot->origin.y + place.y,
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
        return bp_theme_label("%.4g", values[property] + 0.0);
    // Enough decimals to place the ball within a hundredth of its radius.
    return bp_theme_label("%.*f", (int)fmin(fmax(ceilf(2 - log10f(body->radius)), 0), 20), values[property]);
}

bp_property bp_inspector_next(const bp_frame_data *frame, bp_property property)
{
    if (property == BP_PROPERTY_WALL_TEMPERATURE)
        return frame->wall.lines > 0 ? BP_PROPERTY_WALL_VX : BP_PROPERTY_WALL_RESTITUTION;
    return property == BP_PROPERTY_MASS ? BP_PROPERTY_X : property + 1;
}

// A row of `count` boxes, for the properties from `first` on.
static void draw_boxes(bp_painter *painter, bp_view *view, const bp_frame_data *frame, int pane, bp_area *row,
                       const char *label, bp_property first, int count)
{
    const bp_typing *typing = &view->typing;
    bp_painter_text(painter, row->x, row->y, BP_THEME_LABEL, label);
    for (int index = 0; index < count; index++) {
        bp_property property = first + (bp_property)index;
        bool typed = typing->purpose == BP_TYPING_PROPERTY && typing->property == property;
        bp_area box = {row->x + row->width - (count - index) * (BOX_WIDTH + 4) + 4, row->y - 15, BOX_WIDTH, 21};
        bp_label written = bp_inspector_write(frame, pane, property);
        bp_widgets_text_box(&view->widgets, painter, box, (bp_input){BP_ACTION_TYPE_PROPERTY, (int)property},
                            typed ? typing->text : written.text, typed, typing->selected);
    }
    row->y += ROW_PITCH;
}

// Returns the first row under its heading.
static bp_area draw_card(bp_painter *painter, bp_view *view, int pane, int rows)
{
    bp_area area = bp_view_points(view, bp_view_pane(view, pane));
    bp_area card = {area.x + area.width - CARD_WIDTH - 24, area.y + 24, CARD_WIDTH, 46 + rows * ROW_PITCH};
    bp_theme_card(painter, card, 10);
    bp_widgets_add(&view->widgets, card, (bp_input){BP_ACTION_NONE, 0});
    return (bp_area){card.x + 14, card.y + 57, card.width - 28, 0};
}

static void describe_ball(bp_painter *painter, bp_view *view, const bp_frame_data *frame, int pane)
{
    const bp_coloured_body *ball = &frame->trails[pane].ball;
    const bp_body *body = &ball->body;
    bp_area row = draw_card(painter, view, pane, 6);
    bp_painter_disc(painter, (bp_point){row.x + 6, row.y - 34}, 6,
                    bp_snapshot_colour(&frame->snapshots[pane], &view->look.scales, ball));
    bp_painter_text_within(painter, row.x + 20, row.y - 30, row.width - 84, BP_THEME_HEADING,
                           bp_theme_label("Ball %" PRIu64, body->id).text);
    bp_widgets_choice(&view->widgets, painter, (bp_area){row.x + row.width - BOX_WIDTH, row.y - 45, BOX_WIDTH, 22},
                      BP_ACTION_FOLLOW, (const char *const[]){"Follow", NULL}, view->following ? 0 : -1);
    draw_boxes(painter, view, frame, pane, &row, "Position", BP_PROPERTY_X, 2);
    draw_boxes(painter, view, frame, pane, &row, "Velocity", BP_PROPERTY_VX, 2);
    draw_boxes(painter, view, frame, pane, &row, "Radius", BP_PROPERTY_RADIUS, 1);
    draw_boxes(painter, view, frame, pane, &row, "Mass", BP_PROPERTY_MASS, 1);
    bp_theme_row(painter, &row, "Speed", bp_theme_number(hypotf(body->velocity[0], body->velocity[1])).text);
    const char *name = bp_hints_type_name(&frame->info.hints, ball->type);
    bp_theme_row(painter, &row, "Type",
                 bp_theme_label("%" PRIu32 "%s%.40s", ball->type, name ? ", " : "", name ? name : "").text);
}

static void describe_wall(bp_painter *painter, bp_view *view, const bp_frame_data *frame, int pane)
{
    static const char *const sides[] = {"Left side", "Right side", "Bottom", "Top"};
    const bp_wall *wall = &frame->wall;
    bool is_side = wall->id <= BP_WALL_TOP;
    bp_area row = draw_card(painter, view, pane, is_side ? 2 : 5);
    bp_painter_text_within(
        painter, row.x, row.y - 30, row.width, BP_THEME_HEADING,
        bp_theme_label("%s%s%.48s", is_side ? sides[wall->id] : "Wall", *wall->name ? ": " : "", wall->name).text);
    if (!is_side) {
        draw_boxes(painter, view, frame, pane, &row, "Velocity", BP_PROPERTY_WALL_VX, 2);
        draw_boxes(painter, view, frame, pane, &row, "Shake", BP_PROPERTY_SHAKE_X, 2);
        draw_boxes(painter, view, frame, pane, &row, "Period of shake", BP_PROPERTY_SHAKE_PERIOD, 1);
    }
    draw_boxes(painter, view, frame, pane, &row, "Restitution", BP_PROPERTY_WALL_RESTITUTION, 1);
    draw_boxes(painter, view, frame, pane, &row, "Temperature", BP_PROPERTY_WALL_TEMPERATURE, 1);
}

void bp_inspector_draw(bp_painter *painter, bp_view *view, const bp_frame_data *frame, int pane)
{
    if (view->hud && view->inspected_wall != BP_NO_WALL && frame->wall.id == view->inspected_wall)
        describe_wall(painter, view, frame, pane);
    bp_point place;
    if (!bp_view_find_inspected(view, frame, pane, &place))
        return;
    draw_trail(painter, view, frame, pane, place);
    if (!view->live)
        return;
    mark_ball(painter, view, frame, pane, bp_view_point(view, bp_view_pane(view, pane), place));
    if (view->hud)
        describe_ball(painter, view, frame, pane);
}
