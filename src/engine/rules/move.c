// Follows one move of one ball from wall to wall. swept.h finds the first wall on the ball's path, and gives it as a
// plane. rebound.h computes the bounce off that plane, which changes the end of the path (a "shift") and the velocity
// there (a "kick"). The rest of the path is then tested again, until it is clear. A "hot" wall has a temperature, and
// sends the ball off with a random velocity.
//
// Planes are only an approximation on curves, in corners and where a move is cut short, and the errors would add up: a
// ball that slides round a bowl is lifted a little each time that it is put back on it. One invariant prevents that. A
// wall may give a ball only the energy that its motion or its temperature explains, and take only what its restitution
// explains. Every other change of energy is summed as an error, which is cancelled at the end of the move by adjusting
// the ball's speed.
//
// Lengths are in position units, times in scaled time (substep.h), and energies are per unit of the ball's mass.
#include "engine/rules/move.h"

#include "engine/rules/noise.h"
#include "engine/rules/rebound.h"
#include "engine/rules/sliding.h"
#include "engine/rules/touch.h"

// After this many bounces in one move, the ball no longer rebounds any distance, but is placed on each wall that it
// hits. After twice as many it stays where it is. A ball crosses a wedge of angle a up to pi / a times, so this is
// enough for wedges down to 0.7 degrees. Without a limit, tests/engine/obstacles.c hangs.
enum { MAX_BOUNCES = 256 };

// A ball that is found already inside a wall more than this many times in one move is assumed to have no way out
// (test: a_ball_with_no_way_out_is_soon_left_where_it_is).
enum { MAX_TIMES_INSIDE = 8 };

// The sine of the smallest angle at which two facing walls form a corner. Walls that close on a ball at a smaller angle
// are treated as crushing it (see crush_ball), because they would otherwise shoot it out at over 100 times their own
// speed (test: walls_that_close_almost_flat_do_not_shoot_a_ball_out).
#define MIN_CORNER_SINE 0.01

// Among obstacles, a path is cut off after crossing a periodic box this many times, so that the search ends however
// fast the ball is (test: a_step_ends_however_often_a_ball_crosses_a_periodic_box).
#define MAX_PERIODS 4

// The changes of a ball's energy, in a wall's own frame, that are intended and therefore not errors.
typedef enum energy_rule {
    ALLOW_NOTHING,         // the wall is elastic
    ALLOW_LOSS,            // its restitution is below 1
    ALLOW_ANY,             // it is hot, the separation is classic, the ball began inside it, or it crushes the ball
    ALLOW_ANY_WITHOUT_WORK // it only stops a ball that rests in a pile, so the change is not reported as its work
} energy_rule;

// A wall that the ball has hit, as a plane at the end of the substep.
typedef struct wall_plane {
    bp_vector normal, velocity, acceleration;
    double level; // position . normal for the centre of a ball that touches the plane
    uint32_t surface;
    energy_rule allows;
} wall_plane;

// What one wall does to the end of a move.
typedef struct wall_response {
    wall_plane wall;
    bp_rebound rebound;
    bp_vector shift, kick;
} wall_response;

// A ball in the course of a move.
typedef struct moving_ball {
    const bp_substep *substep;
    bp_body *body;
    bp_tally *tally;
    bp_move_kind kind;
    bp_swept_path path;  // the part of the move that is not yet known to be clear
    bp_vector velocity;  // at the end of the path
    double energy_error; // the energy that the ball has gained and that no wall explains; negative for a loss
} moving_ball;

// ---- Energy ---------------------------------------------------------------------------------------------------------

// Returns the energy of rising by one position unit, which is the scale of the errors from rounding a position.
static double rounding_energy(const bp_substep *substep)
{
    return bp_magnitude(bp_substep_gravity(substep));
}

// Adds a kick that a wall gave the ball, and the work that it did, to the wall's totals.
static void tally_kick(const moving_ball *ball, const wall_plane *wall, bp_vector kick, double work, bool collided)
{
    double mass = ball->body->mass;
    bp_wall_impulse impulse = {-kick.x * mass, -kick.y * mass, work * mass, wall->surface, collided};
    if (ball->substep->keeps_wall_totals)
        bp_tally_wall(ball->tally, &impulse);
}

// Applies a shift and a kick to the end of the move, and returns the work that the wall does by moving. The rest of the
// ball's gain in kinetic and potential energy is its gain in the wall's frame, and is added to the error.
static double push_ball(moving_ball *ball, const wall_plane *wall, bp_vector shift, bp_vector kick)
{
    double gained =
        bp_dot(bp_plus(ball->velocity, bp_scaled(kick, 0.5)), kick) - bp_dot(bp_substep_gravity(ball->substep), shift);
    double work = bp_dot(wall->velocity, kick) - bp_dot(wall->acceleration, shift);
    ball->path.to = bp_plus(ball->path.to, shift);
    ball->velocity = bp_plus(ball->velocity, kick);
    ball->energy_error += gained - work;
    return work;
}

// Resets the energy error to `error_before` if the wall allows the change since then. Returns the part of that change
// which counts as the wall's work.
static double accept_allowed_change(moving_ball *ball, const wall_plane *wall, double error_before)
{
    double change = ball->energy_error - error_before;
    // A change counts as a loss only if it is more than a resting ball seems to lose through rounding.
    bool lost = change < -2 * BP_SWEPT_SLOP * rounding_energy(ball->substep);
    if (wall->allows == ALLOW_NOTHING || (wall->allows == ALLOW_LOSS && !lost))
        return 0;
    ball->energy_error = error_before;
    return wall->allows == ALLOW_ANY_WITHOUT_WORK ? 0 : change;
}

static void push_and_tally(moving_ball *ball, const wall_plane *wall, bp_vector shift, bp_vector kick, bool collided)
{
    double error_before = ball->energy_error;
    double work = push_ball(ball, wall, shift, kick);
    tally_kick(ball, wall, kick, work + accept_allowed_change(ball, wall, error_before), collided);
}

// ---- One wall -------------------------------------------------------------------------------------------------------

// Converts a position to world coordinates, after wrapping or clamping it into the box.
static double event_coordinate(const bp_box *box, int axis, double position)
{
    return bp_box_coordinate(box, axis,
                             llrint(box->period[axis] ? position : fmin(fmax(position, 0.0), (double)box->size[axis])));
}

// Adds a bounce to the tally's events. Its point is the ball's centre at the time of the hit, projected onto the wall.
static void record_bounce(const moving_ball *ball, const wall_plane *wall, const bp_rebound *rebound)
{
    const bp_substep *substep = ball->substep;
    const bp_box *box = &substep->box;
    bp_vector centre = bp_minus(ball->path.to, bp_scaled(ball->velocity, rebound->elapsed));
    double level = wall->level - ball->path.radius - bp_dot(wall->velocity, wall->normal) * rebound->elapsed;
    bp_vector point = bp_plus(centre, bp_scaled(wall->normal, level - bp_dot(centre, wall->normal)));
    double leaving = rebound->thermal_speed > 0 ? rebound->thermal_speed : rebound->restitution * rebound->impact_speed;
    bp_collision_event event = {ball->body->id,
                                BP_EVENT_NO_BALL,
                                event_coordinate(box, 0, point.x),
                                event_coordinate(box, 1, point.y),
                                0 - wall->normal.x, // unlike a negation, this never gives -0
                                0 - wall->normal.y,
                                ball->body->mass * (rebound->impact_speed + leaving),
                                substep->end_time - rebound->elapsed * box->unit,
                                substep->lines.surfaces[wall->surface].id};
    bp_tally_event(ball->tally, &event);
}

// Returns the random velocity with which a hot wall sends the ball off. As for balls that leave a gas at that
// temperature, it is Gaussian along the wall (x) and Rayleigh-distributed away from it (y). The hash includes the
// ball's velocity, so that two bounces in one substep get different draws.
static bp_vector thermal_velocity(const moving_ball *ball, double temperature)
{
    bp_word words[2] = {{.real = (float)ball->velocity.x}, {.real = (float)ball->velocity.y}};
    uint64_t hash = bp_mix(bp_mix(bp_mix(bp_mix(ball->substep->seed) + ball->body->id) + ball->substep->salt) +
                           ((uint64_t)words[0].bits << 32 | words[1].bits));
    double gaussian = bp_noise_rayleigh(hash) * bp_noise_direction(bp_mix(hash + 1)).x;
    return bp_scaled((bp_vector){gaussian, bp_noise_rayleigh(bp_mix(hash + 2))}, sqrt(temperature / ball->body->mass));
}

// Returns a wall's response to the ball, without applying it. `hit` was found on a path that ends at `end`, which
// differs from the end of the ball's own path while a push is pending (see follow_path). Unless `may_rewind` is set,
// the ball ends its move on the wall instead of flying back from it.
static wall_response compute_response(const moving_ball *ball, const bp_swept_hit *hit, bp_vector end, bool may_rewind)
{
    const bp_substep *substep = ball->substep;
    bp_surface surface = substep->lines.surfaces[hit->surface];
    bp_vector normal = hit->normal;
    double level = bp_dot(end, normal) + hit->depth;
    wall_plane wall = {normal, surface.velocity, surface.acceleration, level, hit->surface, ALLOW_NOTHING};
    bp_vector relative = bp_minus(ball->velocity, wall.velocity);
    double depth = hit->depth + bp_dot(bp_minus(end, ball->path.to), normal);
    if (depth <= 0)
        return (wall_response){.wall = wall};

    // A bedded ball is one that rests among others (touch.h). If the world has springs (spring.h), a wall just stops
    // such a ball. Otherwise the wall reflects it elastically, because the lowest balls of a pile would collapse onto a
    // wall that took energy in every bounce.
    bool bedded = substep->lossy && bp_touch_is_bedded(substep->stamp, ball->body->touched);
    bool hot = surface.temperature > 0 && ball->kind != BP_MOVE_SPRINGS && bp_dot(relative, normal) < 0;
    bool only_stops = bedded && substep->has_springs && !hot;
    bp_vector thermal = hot ? thermal_velocity(ball, surface.temperature) : (bp_vector){0, 0};
    bp_rebound rebound = {.depth = bp_maths_max(depth - hit->start_depth, 0),
                          .speed_in = -bp_dot(relative, normal),
                          .acceleration = bp_dot(bp_minus(wall.acceleration, bp_substep_gravity(substep)), normal),
                          .restitution = bedded                    ? 1
                                         : surface.restitution < 0 ? substep->wall_restitution
                                                                   : surface.restitution,
                          .thermal_speed = thermal.y};
    if (only_stops)
        rebound.speed_out = bp_maths_max(-rebound.speed_in, 0);
    else if (substep->rewinding)
        bp_rebound_rewind(&rebound, substep->duration, may_rewind && hit->start_depth == 0 ? substep->max_rewind : 0);
    else
        bp_rebound_clamp(&rebound, substep->duration);
    // In a sharp corner a resting ball is pushed against walls that gravity hardly pulls it towards. So whatever the
    // wall's direction, a hit does not count as a collision if the ball's speed is at most what gravity adds in two
    // substeps.
    if (bp_magnitude(relative) <= 2 * bp_magnitude(bp_substep_gravity(substep)) * substep->duration)
        rebound.impact_speed = 0;
    wall.allows = only_stops                                           ? ALLOW_ANY_WITHOUT_WORK
                  : hot || !substep->rewinding || hit->start_depth > 0 ? ALLOW_ANY
                  : rebound.restitution < 1                            ? ALLOW_LOSS
                                                                       : ALLOW_NOTHING;

    // Only a hot wall changes the ball's tangential velocity.
    bp_vector tangent = {normal.y, -normal.x};
    bp_vector tangent_kick = bp_scaled(tangent, hot ? thermal.x - bp_dot(relative, tangent) : 0);
    return (wall_response){wall, rebound,
                           bp_plus(bp_scaled(normal, depth + rebound.height), bp_scaled(tangent_kick, rebound.elapsed)),
                           bp_plus(bp_scaled(normal, rebound.speed_in + rebound.speed_out), tangent_kick)};
}

static void apply_response(moving_ball *ball, const wall_response *response)
{
    bool collided = response->rebound.impact_speed > 0;
    if (collided) {
        bp_tally_count(ball->tally, BP_COUNT_WALL_COLLISIONS, 1);
        ball->body->bounces += ball->substep->has_lifespan != 0;
        if (ball->substep->recording)
            record_bounce(ball, &response->wall, &response->rebound);
    }
    push_and_tally(ball, &response->wall, response->shift, response->kick, collided);
}

// ---- Two walls ------------------------------------------------------------------------------------------------------

// Returns the vector whose dot products with the two planes' normals are `along_one` and `along_other`.
static bp_vector with_components(const wall_plane *one, const wall_plane *other, double along_one, double along_other)
{
    bp_vector a = one->normal;
    bp_vector b = other->normal;
    return bp_scaled((bp_vector){along_one * b.y - along_other * a.y, along_other * a.x - along_one * b.x},
                     1 / bp_cross(a, b));
}

// Splits a vector into a part along each plane's normal, and returns the part along that of `one`.
static bp_vector part_along(const wall_plane *one, const wall_plane *other, bp_vector vector)
{
    return bp_scaled(one->normal, bp_cross(vector, other->normal) / bp_cross(one->normal, other->normal));
}

// Slides a ball that lies on the second wall into its corner with the first, since passing it from one wall to the
// other would never end. The ball leaves each wall at the speed that this wall alone would give it, but relative to the
// corner it leaves no faster than it came.
static void hold_in_corner(moving_ball *ball, const wall_response *first, const wall_response *second)
{
    const wall_plane *one = &first->wall;
    const wall_plane *other = &second->wall;
    bp_vector shift = with_components(one, other, one->level - bp_dot(ball->path.to, one->normal), 0);
    bp_vector corner_velocity =
        with_components(one, other, bp_dot(one->velocity, one->normal), bp_dot(other->velocity, other->normal));
    bp_vector coming = bp_minus(ball->velocity, corner_velocity);
    bp_vector leaving = with_components(one, other, first->rebound.speed_out, second->rebound.speed_out);
    if (bp_dot(leaving, leaving) > bp_dot(coming, coming))
        leaving = bp_scaled(leaving, bp_magnitude(coming) / bp_magnitude(leaving));
    bp_vector kick = bp_dot(coming, one->normal) < 0 ? bp_minus(leaving, coming) : (bp_vector){0, 0};

    double error_before = ball->energy_error;
    bp_vector one_shift = part_along(one, other, shift);
    bp_vector one_kick = part_along(one, other, kick);
    double one_work = push_ball(ball, one, one_shift, one_kick);
    double other_work = push_ball(ball, other, bp_minus(shift, one_shift), bp_minus(kick, one_kick));
    one_work += accept_allowed_change(ball, one, error_before);
    other_work += accept_allowed_change(ball, other, error_before);
    tally_kick(ball, one, one_kick, one_work, false);
    tally_kick(ball, other, bp_minus(kick, one_kick), other_work, false);
}

// Handles a ball that does not fit between two walls. If they are closing, bounces would speed it up without end, so
// its velocity across them is set to that of the wall `one`.
static void crush_ball(moving_ball *ball, wall_plane *one, const wall_plane *other)
{
    bp_tally_count(ball->tally, BP_COUNT_CRUSHED, 1);
    one->allows = ALLOW_ANY;
    if (bp_dot(bp_minus(one->velocity, other->velocity), one->normal) > 0)
        push_and_tally(ball, one, (bp_vector){0, 0},
                       bp_scaled(one->normal, bp_dot(bp_minus(one->velocity, ball->velocity), one->normal)), false);
}

// ---- A whole move ---------------------------------------------------------------------------------------------------

// Returns the fraction of a path that stays within `limit` of `start` along both axes.
static double fraction_within(const bp_swept_path *path, bp_vector start, bp_vector limit)
{
    bp_vector from = bp_minus(path->from, start);
    bp_vector to = bp_minus(path->to, start);
    double along_x = fabs(to.x) <= limit.x ? 1 : ((to.x > 0 ? limit.x : -limit.x) - from.x) / (to.x - from.x);
    double along_y = fabs(to.y) <= limit.y ? 1 : ((to.y > 0 ? limit.y : -limit.y) - from.y) / (to.y - from.y);
    return bp_maths_max(bp_maths_min(along_x, along_y), 0);
}

// Returns how far the move may take the ball along an axis. The back ends rely on a bound on flights, which a bounce
// off a hot or moving wall could otherwise exceed.
static double travel_limit(const moving_ball *ball, int axis)
{
    const bp_substep *substep = ball->substep;
    double limit = ball->kind == BP_MOVE_FLIGHT ? substep->max_flight : INFINITY;
    return bp_substep_has_obstacles(substep) && substep->box.period[axis]
               ? bp_maths_min(limit, MAX_PERIODS * (double)substep->box.period[axis])
               : limit;
}

// Returns the first hit on a path. If the path reaches its travel limit before any wall, that is returned as a hit with
// a depth of 0. `start` is where the whole move began.
static bp_swept_hit first_hit(const moving_ball *ball, const bp_swept_path *path, bp_vector start)
{
    double allowed = fraction_within(path, start, (bp_vector){travel_limit(ball, 0), travel_limit(ball, 1)});
    bp_swept_hit hit = bp_swept_miss();
    hit.time = allowed < 1 ? allowed : hit.time;
    bp_swept_test_sides(&ball->substep->box, path, &hit);
    if (bp_substep_has_obstacles(ball->substep))
        bp_swept_test_obstacles(ball->substep, path, &hit);
    return hit;
}

// Follows the ball's path from wall to wall, and advances only over parts that have been found clear. Returns false if
// it hits no wall. Otherwise `last` gets the response of the last wall.
//
// When a ball slides over the joint between two segments, the second takes over from the first, and only one of them
// should push it. So the push of a wall on which the ball merely rests is held pending. It bends the path that is
// tested, but is dropped if that path hits another wall, which then sees the ball's true parabola.
static bool follow_path(moving_ball *ball, wall_response *last)
{
    const bp_vector start = ball->path.from;
    bool pending = false;
    for (int bounces = 0, times_inside = 0;; bounces++) {
        bp_swept_path path = ball->path;
        path.to = pending ? bp_plus(path.to, last->shift) : path.to;
        bp_swept_hit hit = first_hit(ball, &path, start);
        if (hit.time <= 1) {
            ball->path.from = bp_plus(path.from, bp_scaled(bp_minus(path.to, path.from), hit.time));
            ball->path.substep_fraction *= 1 - hit.time;
        }
        if (hit.depth == 0) { // the rest of the path is clear, or is cut off by the travel limit
            if (pending)
                apply_response(ball, last);
            if (hit.time <= 1 && bounces)
                push_and_tally(ball, &last->wall, bp_minus(ball->path.from, ball->path.to), (bp_vector){0, 0}, false);
            ball->path.to = hit.time <= 1 ? ball->path.from : ball->path.to;
            return bounces > 0;
        }

        // The ball is cornered if both walls leave it lying on them, and the new one pushes it back into the last.
        wall_response next = compute_response(ball, &hit, path.to, bounces < MAX_BOUNCES);
        bool cornered = bounces && last->rebound.elapsed == 0 && next.rebound.elapsed == 0 &&
                        bp_dot(bp_plus(ball->path.to, next.shift), last->wall.normal) < last->wall.level;
        bool facing = bp_dot(last->wall.normal, next.wall.normal) < 0;
        double sine = fabs(bp_cross(last->wall.normal, next.wall.normal));
        times_inside += hit.start_depth > 0;
        if ((cornered && sine <= (facing ? MIN_CORNER_SINE : 0)) || times_inside > MAX_TIMES_INSIDE ||
            bounces == 2 * MAX_BOUNCES) {
            crush_ball(ball, &last->wall, &next.wall);
            push_and_tally(ball, &last->wall, bp_minus(ball->path.from, ball->path.to), (bp_vector){0, 0}, false);
            return true;
        }
        pending =
            !cornered && next.rebound.elapsed == 0 && next.rebound.impact_speed == 0 && next.rebound.thermal_speed == 0;
        if (!pending)
            apply_response(ball, &next);
        if (cornered)
            hold_in_corner(ball, last, &next);
        *last = next;
    }
}

// Cancels the energy error by scaling the ball's velocity in the frame of the last wall. If the error exceeds the
// ball's kinetic energy and the ball has risen, it is first put back at the start of the `whole` move, provided that
// this place is still clear. Any error that remains is reported as the wall's work.
static void cancel_energy_error(moving_ball *ball, const wall_plane *wall, const bp_swept_path *whole)
{
    bp_vector relative = bp_minus(ball->velocity, wall->velocity);
    double squared = bp_dot(relative, relative);
    double potential_gain = bp_dot(bp_substep_gravity(ball->substep), bp_minus(whole->from, ball->path.to));
    bp_swept_path staying = {whole->from, whole->from, whole->substep_fraction, whole->radius};
    if (2 * ball->energy_error > squared && potential_gain > 0 && first_hit(ball, &staying, whole->from).time > 1) {
        ball->path.to = whole->from;
        ball->energy_error -= potential_gain;
    }
    double new_squared = squared - 2 * ball->energy_error;
    bool stays_at_rest = squared == 0 && new_squared <= 4 * BP_SWEPT_SLOP * rounding_energy(ball->substep);
    double speed = stays_at_rest ? 0 : sqrt(bp_maths_max(new_squared, 0));
    bp_vector kick =
        bp_minus(squared > 0 ? bp_scaled(relative, speed / sqrt(squared)) : bp_scaled(wall->normal, speed), relative);
    ball->velocity = bp_plus(ball->velocity, kick);
    tally_kick(ball, wall, kick, bp_dot(wall->velocity, kick) + bp_maths_max(-new_squared / 2, 0), false);
}

// The general case of bp_move_ball, with the same return value. Stores the ball's new velocity, and leaves its new
// position in ball->path.to.
static double move_among_walls(moving_ball *ball)
{
    const bp_swept_path whole = ball->path;
    wall_response last = {.wall.level = 0};
    if (!follow_path(ball, &last))
        return 0;
    // `descent` is the potential energy that the move was meant to release. In an impact, that much of the error may be
    // passed on to the other ball, which then rises less (bp_pair_shift).
    double descent = bp_dot(bp_substep_gravity(ball->substep), bp_minus(whole.to, whole.from));
    double passed_on = 0;
    if (fabs(ball->energy_error) > rounding_energy(ball->substep)) {
        passed_on = ball->kind == BP_MOVE_IMPACT && descent > 0 ? bp_maths_clamp(ball->energy_error, 0, descent) : 0;
        ball->energy_error -= passed_on;
        cancel_energy_error(ball, &last.wall, &whole);
    }
    ball->body->velocity[0] = (float)ball->velocity.x + 0.0F; // adding zero turns -0 into 0
    ball->body->velocity[1] = (float)ball->velocity.y + 0.0F;
    return passed_on > 0 ? passed_on / descent : 0;
}

// Returns the position to store along an axis. One that is out of bounds is clamped between the sides, or wrapped round
// a periodic box. The periods that are taken off are added to the image count `image`.
static int32_t position_to_store(const bp_box *box, int axis, int32_t radius, int64_t position, uint32_t *image)
{
    if (bp_move_is_in_bounds(box, axis, radius, position))
        return (int32_t)position;
    *image += bp_box_image_count(box, axis, position);
    bp_vector range = bp_swept_range(box, axis, radius);
    return box->period[axis] ? bp_box_wrap(box, axis, position)
                             : (int32_t)((double)position < range.x ? range.x : range.y);
}

double bp_move_ball(const bp_substep *substep, bp_body *body, int64_t dx, int64_t dy, bp_move_kind kind,
                    bp_tally *tally)
{
    const bp_box *box = &substep->box;
    int32_t radius = bp_move_wall_radius(substep, body->radius);
    bool in_bounds = bp_move_is_in_bounds(box, 0, radius, body->position[0] + dx) &&
                     bp_move_is_in_bounds(box, 1, radius, body->position[1] + dy);
    double blocked = 0;
    bool sliding = substep->has_springs && bp_touch_is_bedded(substep->stamp, body->touched);
    if (sliding && !substep->keeps_wall_totals) { // the only walls are then plain sides of the box
        bp_sliding_on_side(box, 0, radius, body->position[0] + dx, &body->velocity[0]);
        bp_sliding_on_side(box, 1, radius, body->position[1] + dy, &body->velocity[1]);
    } else if (!in_bounds || bp_substep_has_obstacles(substep)) {
        // Back ends differ in when they wrap a stored position, so the path always starts from the wrapped one.
        bp_vector from = {bp_box_wrap(box, 0, body->position[0]), bp_box_wrap(box, 1, body->position[1])};
        // The third member is the fraction of the substep that the move takes: 1 for a flight, and otherwise 0.
        bp_swept_path path = {from, {from.x + (double)dx, from.y + (double)dy}, kind == BP_MOVE_FLIGHT, radius};
        if (!sliding || !bp_substep_has_obstacles(substep) || !bp_sliding_on_line(substep, body, &path, tally)) {
            moving_ball ball = {substep, body, tally, kind, path, bp_velocity_of(body), 0};
            blocked = move_among_walls(&ball);
            path.to = ball.path.to;
        }
        dx = llrint(path.to.x) - (int64_t)from.x;
        dy = llrint(path.to.y) - (int64_t)from.y;
    }
    body->position[0] = position_to_store(box, 0, radius, body->position[0] + dx, &body->image[0]);
    body->position[1] = position_to_store(box, 1, radius, body->position[1] + dy, &body->image[1]);
    return blocked;
}
