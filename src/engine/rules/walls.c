#include "engine/rules/walls.h"

#include "engine/rules/touch.h"

// A ball against one wall, seen along the wall's normal.
typedef struct bounce {
    double depth;   // how far the ball is behind the wall
    double outward; // its speed into the wall
    double pull;    // gravity towards the wall
    double restitution;

    double height; // the results: how far in front of the wall it ends,
    double inward; // its speed away from the wall,
    double hit;    // the speed at which it met the wall, or 0 if this is no collision,
    double since;  // and how long ago
} bounce;

// The speed at the wall of a ball on this parabola. One that could not rise a single unit from there is at rest.
static double speed_at_wall(const bounce *ball)
{
    double squared = ball->outward * ball->outward - 2 * ball->pull * ball->depth;
    return squared > 2 * ball->pull && squared > 0 ? sqrt(squared) : 0;
}

// Whatever happens here, the ball keeps the energy that the restitution leaves it.
static void rewind_to_wall(bounce *ball, const bp_substep *substep, double room)
{
    double hit = speed_at_wall(ball);
    if (ball->outward <= 0) {
        ball->inward = hit;
        return;
    }
    double since = 2 * ball->depth / (ball->outward + hit);
    double rebound = ball->restitution * hit;
    double height = (rebound - ball->pull * since / 2) * since;
    if (since <= substep->memory && height >= 0 && height <= room) {
        ball->height = rint(height); // the speed follows from the rounded height, or the energy would creep
        double speed = sqrt(fmax(rebound * rebound - 2 * ball->pull * ball->height, 0.0));
        ball->inward = rebound < ball->pull * since ? -speed : speed;
        ball->hit = hit;
        ball->since = since;
        return;
    }
    ball->inward = rebound;
    bool resting = hit <= ball->pull * substep->span;
    ball->hit = resting ? 0 : hit;
}

static void clamp_to_wall(bounce *ball, double span)
{
    ball->inward = ball->outward > 0 ? ball->restitution * ball->outward : -ball->outward;
    bool resting = speed_at_wall(ball) <= ball->pull * span;
    ball->hit = ball->outward > 0 && !resting ? ball->outward : 0;
}

static void count_bounce(const bp_substep *substep, bp_body *body, int axis, int side, const bounce *ball,
                         const int64_t position[2], bp_tally *tally)
{
    const bp_box *box = &substep->box;
    bp_tally_count(tally, BP_COUNT_WALL_COLLISIONS, 1);
    body->bounces += substep->mortal != 0;
    if (!substep->recording)
        return;
    int other = 1 - axis;
    double along = (double)position[other] - body->velocity[other] * ball->since;
    double point[2];
    double normal[2] = {0, 0};
    point[axis] = box->corner[axis] + (side > 0 ? box->side[axis] : 0);
    point[other] = box->period[other]
                       ? bp_box_coordinate(box, other, position[other] - llrint(body->velocity[other] * ball->since))
                       : box->corner[other] + fmin(fmax(along, 0.0), (double)box->size[other]) * box->unit;
    normal[axis] = side;
    bp_collision_event event = {body->id,
                                BP_EVENT_WALL,
                                point[0],
                                point[1],
                                normal[0],
                                normal[1],
                                body->mass * (1 + ball->restitution) * ball->hit,
                                substep->end - ball->since * box->unit};
    bp_tally_event(tally, &event);
}

static int32_t keep_inside(const bp_substep *substep, bp_body *body, int axis, const int64_t position[2],
                           bp_tally *tally)
{
    int32_t low = bp_walls_clearance(substep, body->radius);
    if (bp_walls_is_clear(&substep->box, axis, low, position[axis]))
        return (int32_t)position[axis];
    if (substep->box.period[axis])
        return bp_box_wrap(&substep->box, axis, position[axis]);
    int32_t high = substep->box.size[axis] - low;
    if (high < low) // a ball as wide as its box, but for rounding
        low = high = substep->box.size[axis] / 2;

    int side = position[axis] < low ? -1 : 1;
    int32_t wall = side < 0 ? low : high;
    bool bedded = substep->touching && bp_touch_is_bedded(substep->stamp, body->touched);
    if (bedded && substep->bedding) { // the wall carries it, and that is no bounce
        body->velocity[axis] = (float)side * body->velocity[axis] > 0 ? 0 : body->velocity[axis];
        return wall;
    }
    bounce ball = {.depth = (double)(side * (position[axis] - wall)),
                   .outward = side * (double)body->velocity[axis],
                   .pull = side * substep->gravity[axis],
                   .restitution = bedded ? 1 : substep->wall_restitution};
    if (substep->rewinding)
        rewind_to_wall(&ball, substep, high - low);
    else
        clamp_to_wall(&ball, substep->span);
    body->velocity[axis] = (float)(-side * ball.inward) + 0.0F; // never -0
    if (ball.hit > 0)
        count_bounce(substep, body, axis, side, &ball, position, tally);
    return wall - side * (int32_t)ball.height;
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

void bp_walls_move(const bp_substep *substep, bp_body *body, int64_t across, int64_t up, bp_tally *tally)
{
    const int64_t position[2] = {body->position[0] + across, body->position[1] + up};
    for (int axis = 0; axis < 2; axis++)
        body->position[axis] = keep_inside(substep, body, axis, position, tally);
}
