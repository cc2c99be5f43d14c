#include "viewer/inspector.h"

#include "viewer/theme.h"

#include <inttypes.h>
#include <math.h>

// From the ball back, fading with age. It breaks where the ball crossed a periodic edge.
static void draw_trail(bp_painter *painter, const bp_view *view, const bp_moment *moment, int pane, bp_point later)
{
    const bp_trail *trail = &moment->trails[pane];
    const bp_snapshot *snapshot = &moment->snapshots[pane];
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

// A ring, and an arrow along the ball's velocity.
static void mark_ball(bp_painter *painter, const bp_view *view, const bp_body *ball, bp_point centre)
{
    double radius = fmax(ball->radius * view->camera.scale / view->scale + 4, 9);
    double speed = hypotf(ball->velocity[0], ball->velocity[1]);
    bp_painter_ring(painter, centre, radius + 1.5, 5, bp_painter_fade(view->look.background, 0.7));
    bp_painter_ring(painter, centre, radius, 2, bp_view_ink(view, 1));
    if (speed == 0)
        return;
    bp_point along = {ball->velocity[0] / speed, -ball->velocity[1] / speed};
    bp_theme_arrow(painter, (bp_point){centre.x + along.x * radius, centre.y + along.y * radius},
                   (bp_point){centre.x + along.x * (radius + 22), centre.y + along.y * (radius + 22)}, 2,
                   bp_view_ink(view, 1));
}

static void describe_ball(bp_painter *painter, bp_view *view, const bp_snapshot *snapshot, const bp_sighting *ball,
                          bp_area pane)
{
    const bp_body *body = &ball->body;
    bp_area card = {pane.x + pane.width - 236, pane.y + 24, 212, 190};
    bp_area row = {card.x + 16, card.y + 54, card.width - 32, 0};
    bp_theme_card(painter, card, 10);
    bp_widgets_add(&view->widgets, card, (bp_keystroke){BP_ACTION_NONE, 0});
    bp_painter_disc(painter, (bp_point){row.x + 6, card.y + 23}, 6,
                    bp_snapshot_colour(snapshot, &view->look.scales, ball));
    bp_painter_text_within(painter, row.x + 20, card.y + 27, row.width - 84, BP_THEME_HEADING,
                           bp_theme_words("Ball %" PRIu64, body->id).text);
    bp_widgets_choice(&view->widgets, painter, (bp_area){row.x + row.width - 58, card.y + 12, 58, 22}, BP_ACTION_FOLLOW,
                      (const char *const[]){"Follow", NULL}, view->following ? 0 : -1);

    // Enough decimals to place the ball within a hundredth of its radius.
    int decimals = (int)fmin(fmax(ceilf(2 - log10f(body->radius)), 0), 20);
    bp_point place = bp_snapshot_place(snapshot, ball, 0);
    bp_theme_row(painter, &row, "x", bp_theme_words("%.*f", decimals, snapshot->origin.x + place.x).text);
    bp_theme_row(painter, &row, "y", bp_theme_words("%.*f", decimals, snapshot->origin.y + place.y).text);
    bp_theme_row(
        painter, &row, "Velocity",
        bp_theme_words("%s, %s", bp_theme_number(body->velocity[0]).text, bp_theme_number(body->velocity[1]).text)
            .text);
    bp_theme_row(painter, &row, "Speed", bp_theme_number(hypotf(body->velocity[0], body->velocity[1])).text);
    bp_theme_row(painter, &row, "Radius", bp_theme_number(body->radius).text);
    bp_theme_row(painter, &row, "Mass", bp_theme_number(body->mass).text);
    bp_theme_row(painter, &row, "Type", bp_theme_count(ball->type).text);
}

void bp_inspector_draw(bp_painter *painter, bp_view *view, const bp_moment *moment, int pane)
{
    bp_point place;
    if (!bp_view_find_inspected(view, moment, pane, &place))
        return;
    const bp_sighting *ball = &moment->trails[pane].ball;
    bp_rect viewport = bp_view_pane(view, pane);
    draw_trail(painter, view, moment, pane, place);
    if (!view->live)
        return;
    mark_ball(painter, view, &ball->body, bp_view_point(view, viewport, place));
    if (view->hud)
        describe_ball(painter, view, &moment->snapshots[pane], ball, bp_view_points(view, viewport));
}
