// A move is followed from wall to wall. Each wall is taken as a plane, and rebound.h says how it pushes the ball.
//
// One invariant covers whatever that gets wrong on curves, in corners and where a move is cut short: a wall gives a
// ball only the energy that its motion or its heat explains, and takes only what its restitution does. Any other change
// of energy is entered in a ledger, which the ball's speed settles when the move ends.
#include "engine/rules/walls.h"

#include "engine/rules/disorder.h"
#include "engine/rules/rebound.h"
#include "engine/rules/sliding.h"
#include "engine/rules/touch.h"

// In one move. A ball crosses a wedge of angle a up to pi / a times, so this follows wedges down to 0.7 degrees. After
// it the ball is left on each wall that it meets, and after twice as many it stays where it is
// (the tests of obstacles.c hang without it).
enum { MOST_BOUNCES = 256 };

// A ball that is found inside walls more often than this in one move has no way out
// (a_ball_with_no_way_out_is_soon_left_where_it_is).
enum { MOST_ESCAPES = 8 };

// The sine of the least angle at which two facing walls make a corner. Walls that close on a ball at a smaller one
// crush it, where they would otherwise shoot it out at over 100 times their own speed
// (walls_that_close_almost_flat_do_not_shoot_a_ball_out).
#define NARROWEST_CORNER 0.01

// A path among lines is cut off after this many periods, so that the search for them ends however fast a ball is
// (a_step_ends_however_often_a_ball_crosses_a_periodic_box).
#define MOST_PERIODS 4

// The changes of energy, in a wall's own frame, that the wall accounts for.
typedef enum account {
    ACCOUNT_NONE,  // it is elastic
    ACCOUNT_LOSS,  // its restitution is below 1
    ACCOUNT_ANY,   // it is hot, or clamps as the classic rule does, or was found inside the ball
    ACCOUNT_SPRING // any, but as no work of its own: it only stops what springs have set moving
} account;

// A wall that a ball has met, as a plane at the end of the substep.
typedef struct plane {
    bp_vector normal, velocity, acceleration;
    double level; // of a centre on it, along the normal
    uint32_t surface;
    account accounts;
} plane;

// What one wall does to the end of a move.
typedef struct response {
    plane wall;
    bp_rebound rebound;
    bp_vector shift, kick; // the changes of position and of velocity
} response;

// A ball in the course of a move.
typedef struct mover {
    const bp_substep *substep;
    bp_body *body;
    bp_tally *tally;
    bp_move move;
    bp_path path;       // the part that is still to be found clear
    bp_vector velocity; // at the path's end
    double owed;        // the ledger: energy for each unit of mass that the ball has gained, and no wall accounts for
} mover;

static bp_vector gravity_of(const bp_substep *substep)
{
    return (bp_vector){substep->gravity[0], substep->gravity[1]};
}

// The energy for each unit of mass that the rounding of positions accounts for: that of rising by one unit.
static double rounding_energy(const bp_substep *substep)
{
    return bp_magnitude(gravity_of(substep));
}

// ---- The ledger -----------------------------------------------------------------------------------------------------

static void book(const mover *ball, const plane *wall, bp_vector kick, double work, bool collided)
{
    double mass = ball->body->mass;
    bp_wall_hit hit = {-kick.x * mass, -kick.y * mass, work * mass, wall->surface, collided};
    if (ball->substep->booking)
        bp_tally_wall(ball->tally, &hit);
}

// Changes the end of the move and the velocity there, and returns the work that the wall's motion does by that. What
// the ball gains besides is the change in the wall's frame, and goes into the ledger.
static double push(mover *ball, const plane *wall, bp_vector shift, bp_vector kick)
{
    double gain =
        bp_dot(bp_plus(ball->velocity, bp_scaled(kick, 0.5)), kick) - bp_dot(gravity_of(ball->substep), shift);
    double work = bp_dot(wall->velocity, kick) - bp_dot(wall->acceleration, shift);
    ball->path.to = bp_plus(ball->path.to, shift);
    ball->velocity = bp_plus(ball->velocity, kick);
    ball->owed += gain - work;
    return work;
}

// Takes out of the ledger what a wall accounts for, of all that was entered since the ledger stood at `before`. Returns
// the work that this is.
static double account_for(mover *ball, const plane *wall, double before)
{
    double change = ball->owed - before;
    bool lost = change < -2 * BP_MEETING_SKIN * rounding_energy(ball->substep); // more than a ball at rest may seem to
    if (wall->accounts == ACCOUNT_NONE || (wall->accounts == ACCOUNT_LOSS && !lost))
        return 0;
    ball->owed = before;
    return wall->accounts == ACCOUNT_SPRING ? 0 : change;
}

static void push_and_book(mover *ball, const plane *wall, bp_vector shift, bp_vector kick, bool collided)
{
    double before = ball->owed;
    double work = push(ball, wall, shift, kick);
    book(ball, wall, kick, work + account_for(ball, wall, before), collided);
}

// ---- One wall -------------------------------------------------------------------------------------------------------

static double coordinate_of(const bp_box *box, int axis, double position)
{
    return bp_box_coordinate(box, axis,
                             llrint(box->period[axis] ? position : fmin(fmax(position, 0.0), (double)box->size[axis])));
}

static void record_bounce(const mover *ball, const plane *wall, const bp_rebound *rebound)
{
    const bp_substep *substep = ball->substep;
    const bp_box *box = &substep->box;
    bp_vector centre = bp_minus(ball->path.to, bp_scaled(ball->velocity, rebound->since));
    double level = wall->level - ball->path.clearance - bp_dot(wall->velocity, wall->normal) * rebound->since;
    bp_vector point = bp_plus(centre, bp_scaled(wall->normal, level - bp_dot(centre, wall->normal)));
    double leaving = rebound->thrown > 0 ? rebound->thrown : rebound->restitution * rebound->hit;
    bp_collision_event event = {ball->body->id,
                                BP_EVENT_WALL,
                                coordinate_of(box, 0, point.x),
                                coordinate_of(box, 1, point.y),
                                0 - wall->normal.x,
                                0 - wall->normal.y,
                                ball->body->mass * (rebound->hit + leaving),
                                substep->end - rebound->since * box->unit,
                                substep->lines.surfaces[wall->surface].id};
    bp_tally_event(ball->tally, &event);
}

// The velocity at which a hot wall sends a ball off: along the wall, and away from it. A ball may meet walls more than
// once in a substep, but hardly at the same velocity.
static bp_vector thrown_velocity(const mover *ball, double temperature)
{
    bp_word words[2] = {{.real = (float)ball->velocity.x}, {.real = (float)ball->velocity.y}};
    uint64_t hash = bp_mix(bp_mix(bp_mix(bp_mix(ball->substep->seed) + ball->body->id) + ball->substep->salt) +
                           ((uint64_t)words[0].bits << 32 | words[1].bits));
    double gauss = bp_disorder_length(hash) * bp_disorder_direction(bp_mix(hash + 1)).x;
    return bp_scaled((bp_vector){gauss, bp_disorder_length(bp_mix(hash + 2))}, sqrt(temperature / ball->body->mass));
}

// Works out a wall's push, and changes nothing. The meeting is that of a path that ends at `end`.
static response respond(const mover *ball, const bp_meeting *meeting, bp_vector end, bool may_hop)
{
    const bp_substep *substep = ball->substep;
    bp_surface surface = substep->lines.surfaces[meeting->surface];
    bp_vector normal = meeting->normal;
    plane wall = {normal,           surface.velocity, surface.acceleration, bp_dot(end, normal) + meeting->depth,
                  meeting->surface, ACCOUNT_NONE};
    bp_vector relative = bp_minus(ball->velocity, wall.velocity);
    double depth = meeting->depth + bp_dot(bp_minus(end, ball->path.to), normal);
    if (depth <= 0)
        return (response){.wall = wall};

    // Without springs to carry them, bedded balls that lost energy in every bounce would collapse onto the wall.
    bool bedded = substep->lossy && bp_touch_is_bedded(substep->stamp, ball->body->touched);
    bool hot = surface.temperature > 0 && ball->move != BP_MOVE_SPRINGS && bp_dot(relative, normal) < 0;
    bool carried = bedded && substep->bedding && !hot;
    bp_vector thrown = hot ? thrown_velocity(ball, surface.temperature) : (bp_vector){0, 0};
    bp_rebound rebound = {.depth = bp_maths_max(depth - meeting->sunk, 0),
                          .outward = -bp_dot(relative, normal),
                          .pull = bp_dot(bp_minus(wall.acceleration, gravity_of(substep)), normal),
                          .restitution = bedded                    ? 1
                                         : surface.restitution < 0 ? substep->wall_restitution
                                                                   : surface.restitution,
                          .thrown = thrown.y};
    if (carried)
        rebound.inward = bp_maths_max(-rebound.outward, 0);
    else if (substep->rewinding)
        bp_rebound_rewind(&rebound, substep->span, may_hop && meeting->sunk == 0 ? substep->longest_rewind : 0);
    else
        bp_rebound_clamp(&rebound, substep->span);
    // In a sharp corner a resting ball is tossed against walls that gravity hardly pulls it towards.
    if (bp_magnitude(relative) <= 2 * bp_magnitude(gravity_of(substep)) * substep->span)
        rebound.hit = 0;
    wall.accounts = carried                                           ? ACCOUNT_SPRING
                    : hot || !substep->rewinding || meeting->sunk > 0 ? ACCOUNT_ANY
                    : rebound.restitution < 1                         ? ACCOUNT_LOSS
                                                                      : ACCOUNT_NONE;

    bp_vector tangent = {normal.y, -normal.x};
    bp_vector slip = bp_scaled(tangent, hot ? thrown.x - bp_dot(relative, tangent) : 0);
    return (response){wall, rebound, bp_plus(bp_scaled(normal, depth + rebound.height), bp_scaled(slip, rebound.since)),
                      bp_plus(bp_scaled(normal, rebound.outward + rebound.inward), slip)};
}

static void apply(mover *ball, const response *of)
{
    bool collided = of->rebound.hit > 0;
    if (collided) {
        bp_tally_count(ball->tally, BP_COUNT_WALL_COLLISIONS, 1);
        ball->body->bounces += ball->substep->has_lifespan != 0;
        if (ball->substep->recording)
            record_bounce(ball, &of->wall, &of->rebound);
    }
    push_and_book(ball, &of->wall, of->shift, of->kick, collided);
}

// ---- Two walls ------------------------------------------------------------------------------------------------------

// The vector that has these two components along the planes' normals.
static bp_vector with_components(const plane *one, const plane *other, double along_one, double along_other)
{
    bp_vector a = one->normal;
    bp_vector b = other->normal;
    return bp_scaled((bp_vector){along_one * b.y - along_other * a.y, along_other * a.x - along_one * b.x},
                     1 / bp_cross(a, b));
}

// The part of a vector that `one` supplies, when both planes push along their normals.
static bp_vector share_of(const plane *one, const plane *other, bp_vector vector)
{
    return bp_scaled(one->normal, bp_cross(vector, other->normal) / bp_cross(one->normal, other->normal));
}

// A ball that two walls both hold ends in their corner. It leaves each at the speed that this one alone would give it,
// but no faster than it was.
static void hold_in_corner(mover *ball, const response *first, const response *second)
{
    const plane *one = &first->wall;
    const plane *other = &second->wall;
    bp_vector shift = with_components(one, other, one->level - bp_dot(ball->path.to, one->normal), 0);
    bp_vector corner =
        with_components(one, other, bp_dot(one->velocity, one->normal), bp_dot(other->velocity, other->normal));
    bp_vector coming = bp_minus(ball->velocity, corner);
    bp_vector leaving = with_components(one, other, first->rebound.inward, second->rebound.inward);
    if (bp_dot(leaving, leaving) > bp_dot(coming, coming))
        leaving = bp_scaled(leaving, bp_magnitude(coming) / bp_magnitude(leaving));
    bp_vector kick = bp_dot(coming, one->normal) < 0 ? bp_minus(leaving, coming) : (bp_vector){0, 0};

    double before = ball->owed;
    bp_vector own_shift = share_of(one, other, shift);
    bp_vector own_kick = share_of(one, other, kick);
    double own_work = push(ball, one, own_shift, own_kick);
    double other_work = push(ball, other, bp_minus(shift, own_shift), bp_minus(kick, own_kick));
    own_work += account_for(ball, one, before);
    other_work += account_for(ball, other, before);
    book(ball, one, own_kick, own_work, false);
    book(ball, other, bp_minus(kick, own_kick), other_work, false);
}

// Walls that close on a ball with no room would speed it up without end, so it loses its speed across them.
static void crush(mover *ball, plane *one, const plane *other)
{
    bp_tally_count(ball->tally, BP_COUNT_CRUSHED, 1);
    one->accounts = ACCOUNT_ANY;
    if (bp_dot(bp_minus(one->velocity, other->velocity), one->normal) > 0)
        push_and_book(ball, one, (bp_vector){0, 0},
                      bp_scaled(one->normal, bp_dot(bp_minus(one->velocity, ball->velocity), one->normal)), false);
}

// ---- A whole move ---------------------------------------------------------------------------------------------------

// The share of a path that stays within `limit` of `start` along both axes.
static double share_within(const bp_path *path, bp_vector start, bp_vector limit)
{
    bp_vector from = bp_minus(path->from, start);
    bp_vector to = bp_minus(path->to, start);
    double across = fabs(to.x) <= limit.x ? 1 : ((to.x > 0 ? limit.x : -limit.x) - from.x) / (to.x - from.x);
    double up = fabs(to.y) <= limit.y ? 1 : ((to.y > 0 ? limit.y : -limit.y) - from.y) / (to.y - from.y);
    return bp_maths_max(bp_maths_min(across, up), 0);
}

static double limit_along(const mover *ball, int axis)
{
    const bp_substep *substep = ball->substep;
    double limit = ball->move == BP_MOVE_FLIGHT ? substep->longest_flight : INFINITY;
    return substep->lines.cells[0] && substep->box.period[axis]
               ? bp_maths_min(limit, MOST_PERIODS * (double)substep->box.period[axis])
               : limit;
}

// The first wall on a path. Where the path goes too far from `start` before that, it is a meeting with no depth.
static bp_meeting first_meeting(const mover *ball, const bp_path *path, bp_vector start)
{
    double allowed = share_within(path, start, (bp_vector){limit_along(ball, 0), limit_along(ball, 1)});
    bp_meeting meeting = bp_meeting_none();
    meeting.when = allowed < 1 ? allowed : meeting.when;
    bp_meeting_with_sides(&ball->substep->box, path, &meeting);
    if (ball->substep->lines.cells[0])
        bp_meeting_with_lines(ball->substep, path, &meeting);
    return meeting;
}

// Follows the path from wall to wall, and takes no part of it before it has been found clear. False if it meets none.
// Otherwise `last` is the response of the last wall.
//
// A wall on which the ball only rests may be relieved by the next one, as when the ball slides over a joint. So its
// push is pending: it steers the path, but is dropped if the path meets another wall, which then sees the ball's true
// parabola.
static bool follow(mover *ball, response *last)
{
    const bp_vector start = ball->path.from;
    bool pending = false;
    for (int bounces = 0, escapes = 0;; bounces++) {
        bp_path path = ball->path;
        path.to = pending ? bp_plus(path.to, last->shift) : path.to;
        bp_meeting meeting = first_meeting(ball, &path, start);
        if (meeting.when <= 1) {
            ball->path.from = bp_plus(path.from, bp_scaled(bp_minus(path.to, path.from), meeting.when));
            ball->path.left *= 1 - meeting.when;
        }
        if (meeting.depth == 0) {
            if (pending)
                apply(ball, last);
            if (meeting.when <= 1 && bounces)
                push_and_book(ball, &last->wall, bp_minus(ball->path.from, ball->path.to), (bp_vector){0, 0}, false);
            ball->path.to = meeting.when <= 1 ? ball->path.from : ball->path.to;
            return bounces > 0;
        }

        response next = respond(ball, &meeting, path.to, bounces < MOST_BOUNCES);
        bool held_by_both = bounces && last->rebound.since == 0 && next.rebound.since == 0 &&
                            bp_dot(bp_plus(ball->path.to, next.shift), last->wall.normal) < last->wall.level;
        bool facing = bp_dot(last->wall.normal, next.wall.normal) < 0;
        double sine = fabs(bp_cross(last->wall.normal, next.wall.normal));
        escapes += meeting.sunk > 0;
        if ((held_by_both && sine <= (facing ? NARROWEST_CORNER : 0)) || escapes > MOST_ESCAPES ||
            bounces == 2 * MOST_BOUNCES) {
            crush(ball, &last->wall, &next.wall);
            push_and_book(ball, &last->wall, bp_minus(ball->path.from, ball->path.to), (bp_vector){0, 0}, false);
            return true;
        }
        pending = !held_by_both && next.rebound.since == 0 && next.rebound.hit == 0 && next.rebound.thrown == 0;
        if (!pending)
            apply(ball, &next);
        if (held_by_both)
            hold_in_corner(ball, last, &next);
        *last = next;
    }
}

// Settles the ledger by the ball's speed in the frame of the last wall. A ball that is too slow to pay for ending above
// its start stays there instead. What it still cannot pay is the wall's work.
static void settle(mover *ball, const plane *wall, const bp_path *whole)
{
    bp_vector relative = bp_minus(ball->velocity, wall->velocity);
    double squared = bp_dot(relative, relative);
    double rise = bp_dot(gravity_of(ball->substep), bp_minus(whole->from, ball->path.to));
    bp_path staying = {whole->from, whole->from, whole->left, whole->clearance};
    if (2 * ball->owed > squared && rise > 0 && first_meeting(ball, &staying, whole->from).when > 1) {
        ball->path.to = whole->from;
        ball->owed -= rise;
    }
    double left = squared - 2 * ball->owed;
    bool resting = squared == 0 && left <= 4 * BP_MEETING_SKIN * rounding_energy(ball->substep); // and it stays so
    double speed = resting ? 0 : sqrt(bp_maths_max(left, 0));
    bp_vector kick =
        bp_minus(squared > 0 ? bp_scaled(relative, speed / sqrt(squared)) : bp_scaled(wall->normal, speed), relative);
    ball->velocity = bp_plus(ball->velocity, kick);
    book(ball, wall, kick, bp_dot(wall->velocity, kick) + bp_maths_max(-left / 2, 0), false);
}

// Returns what bp_walls_move does.
static double follow_and_settle(mover *ball)
{
    const bp_path whole = ball->path;
    response last = {.wall.level = 0};
    if (!follow(ball, &last))
        return 0;
    double descent = bp_dot(gravity_of(ball->substep), bp_minus(whole.to, whole.from));
    double passed_on = 0;
    if (fabs(ball->owed) > rounding_energy(ball->substep)) {
        passed_on = ball->move == BP_MOVE_IMPACT && descent > 0 ? bp_maths_clamp(ball->owed, 0, descent) : 0;
        ball->owed -= passed_on;
        settle(ball, &last.wall, &whole);
    }
    ball->body->velocity[0] = (float)ball->velocity.x + 0.0F; // never -0
    ball->body->velocity[1] = (float)ball->velocity.y + 0.0F;
    return passed_on > 0 ? passed_on / descent : 0;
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

double bp_walls_move(const bp_substep *substep, bp_body *body, int64_t across, int64_t up, bp_move move,
                     bp_tally *tally)
{
    const bp_box *box = &substep->box;
    int32_t clearance = bp_walls_clearance(substep, body->radius);
    bool clear = bp_walls_is_clear(box, 0, clearance, body->position[0] + across) &&
                 bp_walls_is_clear(box, 1, clearance, body->position[1] + up);
    double undone = 0;
    bool carried = substep->bedding && bp_touch_is_bedded(substep->stamp, body->touched);
    if (carried && !substep->booking) {
        bp_sliding_on_side(box, 0, clearance, body->position[0] + across, &body->velocity[0]);
        bp_sliding_on_side(box, 1, clearance, body->position[1] + up, &body->velocity[1]);
    } else if (!clear || substep->lines.cells[0]) {
        // Whether a stored position has strayed over a periodic edge depends on the back end, so a path starts inside.
        bp_vector from = {bp_box_wrap(box, 0, body->position[0]), bp_box_wrap(box, 1, body->position[1])};
        bp_path path = {from, {from.x + (double)across, from.y + (double)up}, move == BP_MOVE_FLIGHT, clearance};
        if (!carried || !substep->lines.cells[0] || !bp_sliding_on_line(substep, body, &path, tally)) {
            mover ball = {substep, body, tally, move, path, {body->velocity[0], body->velocity[1]}, 0};
            undone = follow_and_settle(&ball);
            path.to = ball.path.to;
        }
        across = llrint(path.to.x) - (int64_t)from.x;
        up = llrint(path.to.y) - (int64_t)from.y;
    }
    body->position[0] = place_along(box, 0, clearance, body->position[0] + across, &body->laps[0]);
    body->position[1] = place_along(box, 1, clearance, body->position[1] + up, &body->laps[1]);
    return undone;
}
