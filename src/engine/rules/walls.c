#include "engine/rules/walls.h"

#include "engine/rules/disorder.h"
#include "engine/rules/meeting.h"
#include "engine/rules/rebound.h"
#include "engine/rules/touch.h"

// A ball in a narrow gap or a sharp corner may have more bounces coming than are worth following.
enum {
    FREE_BOUNCES = 4,  // in one move. After these it is left on the wall that it meets,
    LOOSE_BOUNCES = 6, // after these it goes to the tip of the corner,
    MOST_BOUNCES = 12  // and after these it stays where it is.
};

#define NARROWEST_CORNER 0.01 // the sine of its angle
#define CRUSHING_DEPTH 0.02   // in radii
#define MOST_PERIODS 4        // that a move among lines may cover

// A wall that a ball has met, as a plane at the end of the substep.
typedef struct plane {
    bp_vector normal, velocity;
    double level; // of a centre on it, along the normal
    uint32_t surface;
    bool lossy;
} plane;

static bp_vector velocity_of_ball(const bp_body *body)
{
    return (bp_vector){body->velocity[0], body->velocity[1]};
}

static bp_vector velocity_of_wall(const bp_substep *substep, uint32_t surface)
{
    bp_vector travel = substep->lines.surfaces[surface].travel;
    return (bp_vector){travel.x / substep->span, travel.y / substep->span};
}

static double pull_towards(const bp_substep *substep, bp_vector normal)
{
    return -bp_dot((bp_vector){substep->gravity[0], substep->gravity[1]}, normal);
}

// The vector with its part along a unit axis replaced. Along the box's axes this rounds nothing.
static bp_vector with_part(bp_vector vector, bp_vector axis, double part)
{
    return bp_plus(bp_minus(vector, bp_scaled(axis, bp_dot(vector, axis))), bp_scaled(axis, part));
}

// Gives a ball a new velocity. `gain` is the energy that it gains in the wall's frame, for each unit of its mass.
static void send_off(const bp_substep *substep, bp_body *body, const plane *wall, bp_vector velocity, double gain,
                     bool collided, bp_tally *tally)
{
    bp_vector change = bp_minus(velocity, velocity_of_ball(body));
    bp_wall_hit hit = {-change.x * body->mass, -change.y * body->mass,
                       (gain + bp_dot(wall->velocity, change)) * body->mass, wall->surface, collided};
    if (substep->booking)
        bp_tally_wall(tally, &hit);
    body->velocity[0] = (float)velocity.x + 0.0F; // never -0
    body->velocity[1] = (float)velocity.y + 0.0F;
}

static double coordinate_of(const bp_box *box, int axis, double position)
{
    return bp_box_coordinate(box, axis,
                             llrint(box->period[axis] ? position : fmin(fmax(position, 0.0), (double)box->size[axis])));
}

// `end` is where the ball would have ended without the wall.
static void record_bounce(const bp_substep *substep, const bp_body *body, const plane *wall, const bp_rebound *ball,
                          bp_vector end, double clearance, bp_tally *tally)
{
    const bp_box *box = &substep->box;
    bp_vector point = with_part(bp_minus(end, bp_scaled(velocity_of_ball(body), ball->since)), wall->normal,
                                wall->level - clearance - bp_dot(wall->velocity, wall->normal) * ball->since);
    bp_collision_event event = {body->id,
                                BP_EVENT_WALL,
                                coordinate_of(box, 0, point.x),
                                coordinate_of(box, 1, point.y),
                                0 - wall->normal.x,
                                0 - wall->normal.y,
                                body->mass *
                                    (ball->hit + (ball->thrown > 0 ? ball->thrown : ball->restitution * ball->hit)),
                                substep->end - ball->since * box->unit,
                                substep->lines.surfaces[wall->surface].id};
    bp_tally_event(tally, &event);
}

// The velocity at which a hot wall sends a ball off: along the wall, and away from it. A ball may meet walls more than
// once in a substep, but hardly at the same velocity.
static bp_vector thrown_velocity(const bp_substep *substep, const bp_body *body, double temperature)
{
    bp_word words[2] = {{.real = body->velocity[0]}, {.real = body->velocity[1]}};
    uint64_t hash = bp_mix(bp_mix(bp_mix(bp_mix(substep->seed) + body->id) + substep->salt) +
                           ((uint64_t)words[0].bits << 32 | words[1].bits));
    double gauss = bp_disorder_length(hash) * bp_disorder_direction(bp_mix(hash + 1)).x;
    return bp_scaled((bp_vector){gauss, bp_disorder_length(bp_mix(hash + 2))}, sqrt(temperature / body->mass));
}

// Changes the ball's velocity and the end of its path.
static plane bounce(const bp_substep *substep, bp_body *body, const bp_meeting *meeting, bp_path *path, bp_tally *tally)
{
    bp_surface surface = substep->lines.surfaces[meeting->surface];
    bp_vector normal = meeting->normal;
    bp_vector tangent = {normal.y, -normal.x};
    bp_vector velocity = velocity_of_ball(body);
    plane wall = {normal, velocity_of_wall(substep, meeting->surface), bp_dot(path->to, normal) + meeting->depth,
                  meeting->surface, false};
    bp_vector relative = bp_minus(velocity, wall.velocity);
    bool bedded = substep->touching && bp_touch_is_bedded(substep->stamp, body->touched);
    bool hot = surface.temperature > 0 && bp_dot(relative, normal) < 0;
    bp_vector thrown = hot ? thrown_velocity(substep, body, surface.temperature) : (bp_vector){0, 0};
    bp_rebound ball = {.depth = meeting->depth,
                       .outward = -bp_dot(relative, normal),
                       .pull = pull_towards(substep, normal),
                       .room = meeting->room,
                       .restitution = bedded                    ? 1
                                      : surface.restitution < 0 ? substep->wall_restitution
                                                                : surface.restitution,
                       .thrown = thrown.y};
    bool carried = bedded && substep->bedding && !hot; // which is no bounce, and takes no work
    if (carried)
        ball.inward = ball.outward > 0 ? 0 : -ball.outward;
    else if (substep->rewinding)
        bp_rebound_rewind(&ball, substep);
    else
        bp_rebound_clamp(&ball, substep);
    if (ball.hit > 0) {
        bp_tally_count(tally, BP_COUNT_WALL_COLLISIONS, 1);
        body->bounces += substep->mortal != 0;
        if (substep->recording)
            record_bounce(substep, body, &wall, &ball, path->to, path->clearance, tally);
    }

    double gain = carried ? 0 : bp_rebound_energy(&ball);
    path->to = with_part(path->to, normal, wall.level + ball.height);
    velocity = with_part(velocity, normal, ball.inward + bp_dot(wall.velocity, normal));
    if (hot) {
        double before = bp_dot(relative, tangent);
        double slip = (thrown.x - before) * ball.since;
        gain += (thrown.x * thrown.x - before * before) / 2 + pull_towards(substep, tangent) * slip;
        path->to = bp_plus(path->to, bp_scaled(tangent, slip));
        velocity = with_part(velocity, tangent, thrown.x + bp_dot(wall.velocity, tangent));
    }
    send_off(substep, body, &wall, velocity, gain, ball.hit > 0, tally);
    wall.lossy = carried || (!hot && ball.restitution < 1);
    return wall;
}

// The vector that has these two parts along the planes' normals.
static bp_vector having_parts(const plane *one, const plane *other, double along_one, double along_other)
{
    bp_vector a = one->normal;
    bp_vector b = other->normal;
    return bp_scaled((bp_vector){along_one * b.y - along_other * a.y, along_other * a.x - along_one * b.x},
                     1 / bp_cross(a, b));
}

// Ends a path elsewhere than a wall sent it. The height that the ball gains or loses by that is the wall's work.
static void divert(const bp_substep *substep, bp_body *body, const plane *wall, bp_path *path, bp_vector end,
                   bp_tally *tally)
{
    if (substep->falling && !wall->lossy)
        send_off(substep, body, wall, velocity_of_ball(body), pull_towards(substep, bp_minus(end, path->to)), false,
                 tally);
    path->to = end;
}

// Bounces between two walls at a sharp angle only creep towards the tip. With any loss they would end there, moving
// with it.
static void wedge(const bp_substep *substep, bp_body *body, const plane *one, const plane *other, bp_path *path,
                  bp_tally *tally)
{
    double cosine = bp_dot(one->normal, other->normal);
    if (cosine >= 0 || fabs(bp_cross(one->normal, other->normal)) < NARROWEST_CORNER ||
        bp_dot(path->to, one->normal) >= one->level)
        return;
    divert(substep, body, other, path, having_parts(one, other, one->level, other->level), tally);
    double lacking = bp_dot(bp_minus(one->velocity, velocity_of_ball(body)), one->normal);
    if (!(one->lossy || other->lossy) || lacking <= 0)
        return;
    bp_vector tip =
        having_parts(one, other, bp_dot(one->velocity, one->normal), bp_dot(other->velocity, other->normal));
    bp_vector change = bp_minus(tip, velocity_of_ball(body));
    double from_one = bp_cross(change, other->normal) / bp_cross(one->normal, other->normal);
    send_off(substep, body, one, bp_plus(velocity_of_ball(body), bp_scaled(one->normal, from_one)), 0, false, tally);
    send_off(substep, body, other, tip, 0, false, tally);
}

// For a ball that has found no place. Walls that close on it would speed it up without end, so it loses its speed
// across them.
static void hold(const bp_substep *substep, bp_body *body, const plane *last, const bp_meeting *next, double clearance,
                 bp_tally *tally)
{
    bp_tally_count(tally, BP_COUNT_CRUSHED, next->depth > CRUSHING_DEPTH * clearance);
    bp_vector closing = bp_minus(last->velocity, velocity_of_wall(substep, next->surface));
    if (bp_dot(closing, last->normal) <= 0)
        return;
    bp_vector velocity = velocity_of_ball(body);
    double across = bp_dot(bp_minus(velocity, last->velocity), last->normal);
    send_off(substep, body, last, bp_minus(velocity, bp_scaled(last->normal, across)), -across * across / 2, false,
             tally);
}

// The share of a path that stays within `limit` of `start` along both axes.
static double share_within(const bp_path *path, bp_vector start, bp_vector limit)
{
    bp_vector from = bp_minus(path->from, start);
    bp_vector to = bp_minus(path->to, start);
    double across = fabs(to.x) <= limit.x ? 1 : ((to.x > 0 ? limit.x : -limit.x) - from.x) / (to.x - from.x);
    double up = fabs(to.y) <= limit.y ? 1 : ((to.y > 0 ? limit.y : -limit.y) - from.y) / (to.y - from.y);
    return bp_maths_max(bp_maths_min(across, up), 0);
}

static double limit_along(const bp_substep *substep, int axis, bool flying)
{
    double limit = flying ? substep->longest_flight : INFINITY;
    return substep->lines.cells[0] && substep->box.period[axis]
               ? bp_maths_min(limit, MOST_PERIODS * (double)substep->box.period[axis])
               : limit;
}

// Follows a path from wall to wall, and returns where it ends. No part is taken before it has been found clear.
static bp_vector follow(const bp_substep *substep, bp_body *body, bp_path path, bp_tally *tally)
{
    const bp_vector start = path.from;
    const bp_vector limit = {limit_along(substep, 0, path.left > 0), limit_along(substep, 1, path.left > 0)};
    plane last = {.level = 0};
    for (int bounces = 0;; bounces++) {
        double allowed = share_within(&path, start, limit);
        bp_meeting meeting = bp_meeting_none();
        meeting.when = allowed < 1 ? allowed : meeting.when;
        bp_meeting_with_sides(&substep->box, &path, &meeting);
        if (substep->lines.cells[0])
            bp_meeting_with_lines(substep, &path, &meeting);
        if (meeting.when > 1)
            return path.to;
        path.from = bp_plus(path.from, bp_scaled(bp_minus(path.to, path.from), meeting.when));
        if (meeting.depth > 0 && bounces == MOST_BOUNCES)
            hold(substep, body, &last, &meeting, path.clearance, tally);
        if (meeting.depth == 0 || bounces == MOST_BOUNCES) { // it has no depth if it is only the limit
            if (bounces)
                divert(substep, body, &last, &path, path.from, tally);
            return path.from;
        }
        path.left *= 1 - meeting.when;
        meeting.room = bounces < FREE_BOUNCES ? meeting.room : 0;
        plane wall = bounce(substep, body, &meeting, &path, tally);
        if (bounces >= LOOSE_BOUNCES)
            wedge(substep, body, &last, &wall, &path, tally);
        last = wall;
    }
}

// Whether a stored position has strayed over a periodic edge depends on the back end, so a path starts inside the box.
static bp_path path_of(const bp_substep *substep, const bp_body *body, bp_vector move, bool flying)
{
    bp_vector from = {bp_box_wrap(&substep->box, 0, body->position[0]),
                      bp_box_wrap(&substep->box, 1, body->position[1])};
    return (bp_path){from, bp_plus(from, move), flying, bp_walls_clearance(substep, body->radius)};
}

static int32_t place_along(const bp_box *box, int axis, int32_t clearance, int64_t position, uint32_t *laps)
{
    if (bp_walls_is_clear(box, axis, clearance, position))
        return (int32_t)position;
    *laps += bp_box_laps(box, axis, position);
    bp_vector span = bp_meeting_span(box, axis, clearance);
    return box->period[axis] ? bp_box_wrap(box, axis, position)
                             : (int32_t)((double)position < span.x ? span.x : span.y);
}

void bp_walls_move(const bp_substep *substep, bp_body *body, int64_t across, int64_t up, bool flying, bp_tally *tally)
{
    const bp_box *box = &substep->box;
    int32_t clearance = bp_walls_clearance(substep, body->radius);
    bool clear = bp_walls_is_clear(box, 0, clearance, body->position[0] + across) &&
                 bp_walls_is_clear(box, 1, clearance, body->position[1] + up);
    if (!clear || substep->lines.cells[0]) {
        bp_path path = path_of(substep, body, (bp_vector){(double)across, (double)up}, flying);
        bp_vector end = follow(substep, body, path, tally);
        across = llrint(end.x) - (int64_t)path.from.x;
        up = llrint(end.y) - (int64_t)path.from.y;
    }
    body->position[0] = place_along(box, 0, clearance, body->position[0] + across, &body->laps[0]);
    body->position[1] = place_along(box, 1, clearance, body->position[1] + up, &body->laps[1]);
}

// The half unit leaves alone every shift that rounds to a clear place, so the collision kernel need not ask.
double bp_walls_affordable(const bp_substep *substep, const bp_body *body, int axis, double shift)
{
    double pull = substep->gravity[axis];
    if (pull * shift <= 0 || substep->box.period[axis])
        return 1;
    int32_t low = bp_walls_clearance(substep, body->radius);
    int32_t height = pull < 0 ? body->position[axis] - low : substep->box.size[axis] - low - body->position[axis];
    double speed = body->velocity[axis];
    return fmin(1.0, ((height > 0 ? height : 0) + 0.5 + speed * speed / (2 * fabs(pull))) / fabs(shift));
}

double bp_walls_affordable_at_lines(const bp_substep *substep, const bp_body *body, bp_vector shift, bp_vector *normal)
{
    bp_meeting meeting = bp_meeting_none();
    bp_path path = path_of(substep, body, (bp_vector){rint(shift.x), rint(shift.y)}, false);
    if (substep->lines.cells[0] &&
        share_within(&path, path.from, (bp_vector){limit_along(substep, 0, false), limit_along(substep, 1, false)}) ==
            1)
        bp_meeting_with_lines(substep, &path, &meeting);
    double pull = pull_towards(substep, meeting.normal);
    double into = -bp_dot(shift, meeting.normal);
    if (meeting.when > 1 || pull <= 0 || into <= 0)
        return 1;
    *normal = meeting.normal;
    double speed = bp_dot(bp_minus(velocity_of_ball(body), velocity_of_wall(substep, meeting.surface)), meeting.normal);
    return fmax(1 - (meeting.depth - speed * speed / (2 * pull)) / into, 0.0);
}
