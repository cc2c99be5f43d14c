#include "engine/rules/flight.h"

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

static void rewind_to_wall(bounce *ball, double span)
{
    double hit = speed_at_wall(ball);
    if (ball->outward <= 0) {
        ball->inward = ball->pull > 0 ? hit : -ball->outward; // lifting it to the wall must not add energy
        return;
    }
    double since = 2 * ball->depth / (ball->outward + hit);
    double rebound = ball->restitution * hit;
    double height = (rebound - ball->pull * since / 2) * since;
    if (since <= 2 * span && height >= 0) {
        ball->height = height;
        ball->inward = rebound - ball->pull * since;
        ball->hit = hit;
        ball->since = since;
        return;
    }
    ball->inward = ball->pull > 0 ? rebound : ball->restitution * ball->outward;
    bool resting = hit <= ball->pull * span;
    ball->hit = resting ? 0 : hit;
}

static void clamp_to_wall(bounce *ball, double span)
{
    ball->inward = ball->outward > 0 ? ball->restitution * ball->outward : -ball->outward;
    bool resting = speed_at_wall(ball) <= ball->pull * span;
    ball->hit = ball->outward > 0 && !resting ? ball->outward : 0;
}

static void count_bounce(const bp_substep *substep, size_t slot, int axis, int side, const bounce *ball,
                         const int64_t position[2], bp_tally *tally)
{
    const bp_store *store = substep->store;
    const bp_box *box = &substep->box;
    tally->outcome.wall_collisions++;
    if (substep->physics.lifespan)
        store->columns[BP_FIELD_BOUNCES].values[slot].bits++;
    if (!substep->recording)
        return;
    int other = 1 - axis;
    double along = (double)position[other] - bp_store_velocities(store, other)[slot].real * ball->since;
    double point[2];
    double normal[2] = {0, 0};
    point[axis] = box->corner[axis] + (side > 0 ? box->side[axis] : 0);
    point[other] = box->corner[other] + fmin(fmax(along, 0), box->size[other]) * box->unit;
    normal[axis] = side;
    bp_tally_record(tally, substep,
                    &(bp_collision){bp_store_id(store, slot), BP_NO_BALL, point[0], point[1], normal[0], normal[1],
                                    bp_store_mass(store, slot) * (1 + ball->restitution) * ball->hit,
                                    substep->end - ball->since * box->unit});
}

static int32_t keep_inside(const bp_substep *substep, size_t slot, int axis, const int64_t position[2], bp_tally *tally)
{
    int32_t low = bp_flight_clearance(substep, bp_store_radius(substep->store, slot));
    int32_t high = substep->box.size[axis] - low;
    if (position[axis] >= low && position[axis] <= high)
        return (int32_t)position[axis];
    if (high < low) // a ball as wide as its box, but for rounding
        low = high = substep->box.size[axis] / 2;

    const bp_physics *physics = &substep->physics;
    int side = position[axis] < low ? -1 : 1;
    int32_t wall = side < 0 ? low : high;
    float *velocity = &bp_store_velocities(substep->store, axis)[slot].real;
    bounce ball = {.depth = (double)(side * (position[axis] - wall)),
                   .outward = side * (double)*velocity,
                   .pull = side * physics->gravity[axis] * substep->box.unit,
                   .restitution = bp_substep_is_crowded(substep, slot) ? 1 : physics->wall_restitution};
    if (physics->separation == BP_SEPARATION_REWIND)
        rewind_to_wall(&ball, substep->span);
    else
        clamp_to_wall(&ball, substep->span);
    *velocity = (float)(-side * ball.inward) + 0.0F; // never -0
    if (ball.hit > 0)
        count_bounce(substep, slot, axis, side, &ball, position, tally);
    return wall - side * (int32_t)lrint(fmin(ball.height, high - low));
}

void bp_flight_place(const bp_substep *substep, size_t slot, const int64_t position[2], bp_tally *tally)
{
    for (int axis = 0; axis < 2; axis++)
        bp_store_positions(substep->store, axis)[slot].fixed = keep_inside(substep, slot, axis, position, tally);
}

void bp_flight_move(const bp_substep *substep, size_t slot, bool wrap, bp_tally *tally)
{
    const bp_store *store = substep->store;
    int64_t position[2];
    for (int axis = 0; axis < 2; axis++) {
        float *velocity = &bp_store_velocities(store, axis)[slot].real;
        float mean = *velocity;
        if (substep->falling) {
            mean += substep->half_kick[axis];
            *velocity += substep->kick[axis];
        }
        position[axis] =
            bp_store_positions(store, axis)[slot].fixed + llrintf(mean * substep->stride + substep->dither);
    }
    if (substep->box.periodic) {
        for (int axis = 0; axis < 2; axis++)
            bp_store_positions(store, axis)[slot].fixed =
                wrap ? bp_box_wrap(&substep->box, axis, position[axis]) : (int32_t)position[axis];
    } else {
        bp_flight_place(substep, slot, position, tally);
    }
    bp_tally_raise(&tally->outcome.top_flown, bp_store_speed_squared(store, slot));
}
