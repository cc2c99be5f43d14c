#include "viewer/tools.h"

#include "analysis/theory.h"
#include "engine/inspect.h"

#include <math.h>
#include <stdlib.h>

#define BALL_SUBSTEPS 400e3 // that a step may cost, at most, for the sake of a ball that the pointer has sped up
#define GOLDEN 0.6180339887498949

typedef struct crowd {
    bp_ball *balls;
    size_t count;
} crowd;

// The speed that takes half the smallest radius in a step, and so needs one substep.
static double easy_speed(const bp_world *world)
{
    return bp_inspect_substeps(world).smallest_radius / 2 / bp_world_get_dt(world);
}

// `share` of the pointer's top speed, or less.
static bp_point limited(const bp_world *world, bp_point velocity, double share)
{
    double substeps = fmin(fmax(BALL_SUBSTEPS / (double)bp_world_count(world), 2), 32);
    double limit = share * substeps * easy_speed(world), speed = hypot(velocity.x, velocity.y);
    return speed > limit ? (bp_point){velocity.x * limit / speed, velocity.y * limit / speed} : velocity;
}

// Any run of consecutive serials spreads evenly between 0 and 1.
static double spread(uint64_t serial)
{
    return fmod((double)serial * GOLDEN, 1);
}

static bp_point heading(uint64_t serial, double speed)
{
    double angle = 2 * BP_THEORY_PI * spread(serial);
    return (bp_point){speed * cos(angle), speed * sin(angle)};
}

// The pointer's place in the world's coordinates, kept a radius clear of any walls.
static bp_point place_for(const bp_world *world, const bp_stroke *stroke, double radius)
{
    double x, y, width, height;
    bp_world_get_box(world, &x, &y, &width, &height);
    double margin = bp_world_get_boundary(world) == BP_BOUNDARY_WALLS ? radius * (1 - bp_world_get_squash(world)) : 0;
    return (bp_point){x + fmin(fmax(stroke->place.x, margin), width - margin),
                      y + fmin(fmax(stroke->place.y, margin), height - margin)};
}

// From a place to a ball, the short way round.
static bp_point offset_of(const bp_world *world, const bp_ball *ball, bp_point place)
{
    bp_point offset = {ball->x - place.x, ball->y - place.y};
    if (bp_world_get_boundary(world) == BP_BOUNDARY_WALLS)
        return offset;
    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    return (bp_point){remainder(offset.x, width), remainder(offset.y, height)};
}

bp_status bp_tools_spawn(bp_world *world, const bp_stroke *stroke, uint64_t serial, bool only_if_clear)
{
    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    bp_ball ball = {.radius = fmin(width, height) / 40, .mass = 1};
    size_t count = bp_world_count(world);
    if (count > 0)
        bp_inspect_read_slots(world, (size_t)(spread(serial) * (double)count), 1, &ball);
    bp_point place = place_for(world, stroke, ball.radius);
    if (only_if_clear && bp_world_query_circle(world, place.x, place.y, ball.radius, NULL, 0) > 0)
        return BP_OK;
    bp_point own = heading(serial, fmax(hypot(ball.vx, ball.vy), ball.radius / 40 / bp_world_get_dt(world)));
    bp_point given = count > 0 ? limited(world, stroke->velocity, 0.1) : (bp_point){0, 0};
    ball.x = place.x;
    ball.y = place.y;
    ball.vx = own.x + given.x;
    ball.vy = own.y + given.y;
    return bp_world_add(world, &ball, 1, NULL);
}

static bp_status move_held(bp_world *world, const bp_stroke *stroke, bool at_once)
{
    bp_ball ball;
    bp_status status = bp_world_read(world, &stroke->ball, 1, &ball);
    if (status != BP_OK)
        return status;
    bp_point place = place_for(world, stroke, ball.radius), velocity = stroke->velocity;
    if (at_once) {
        ball.x = place.x;
        ball.y = place.y;
    } else {
        bp_point offset = offset_of(world, &ball, place);
        velocity = (bp_point){-offset.x / 2 / bp_world_get_dt(world), -offset.y / 2 / bp_world_get_dt(world)};
    }
    velocity = limited(world, velocity, at_once ? 0.5 : 1);
    ball.vx = velocity.x;
    ball.vy = velocity.y;
    return bp_world_write(world, &ball, 1);
}

bp_status bp_tools_lead(bp_world *world, const bp_stroke *stroke)
{
    return move_held(world, stroke, false);
}

bp_status bp_tools_place(bp_world *world, const bp_stroke *stroke)
{
    return move_held(world, stroke, true);
}

static bp_status make_room(crowd *gathered, size_t count)
{
    gathered->balls = malloc((count + 1) * sizeof *gathered->balls);
    gathered->count = gathered->balls ? count : 0;
    return gathered->balls ? BP_OK
                           : bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to move %zu balls", count);
}

static bp_status gather(bp_world *world, bp_point place, double reach, crowd *gathered)
{
    size_t count = bp_world_query_circle(world, place.x, place.y, reach, NULL, 0);
    uint64_t *ids = malloc((count + 1) * sizeof *ids);
    bp_status status = ids ? make_room(gathered, count)
                           : bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to list %zu balls", count);
    if (status == BP_OK) {
        bp_world_query_circle(world, place.x, place.y, reach, ids, count);
        status = bp_world_read(world, ids, count, gathered->balls);
    }
    free(ids);
    return status;
}

static bp_status put_back(bp_world *world, crowd *gathered, bp_status status)
{
    if (status == BP_OK && gathered->count > 0)
        status = bp_world_write(world, gathered->balls, gathered->count);
    free(gathered->balls);
    return status;
}

// 1 under the pointer, and fading smoothly to 0 where a ball is just out of reach.
static double grip(bp_point offset, double reach)
{
    return fmax(0, 1 - (offset.x * offset.x + offset.y * offset.y) / (reach * reach));
}

bp_status bp_tools_stir(bp_world *world, const bp_stroke *stroke)
{
    crowd near = {0};
    bp_point place = place_for(world, stroke, 0), lacking = limited(world, stroke->velocity, 0.25);
    bp_status status = gather(world, place, stroke->reach, &near);
    for (size_t index = 0; status == BP_OK && index < near.count; index++) {
        lacking.x -= near.balls[index].vx / (double)near.count;
        lacking.y -= near.balls[index].vy / (double)near.count;
    }
    for (size_t index = 0; status == BP_OK && index < near.count; index++) {
        bp_ball *ball = &near.balls[index];
        double share = grip(offset_of(world, ball, place), stroke->reach + ball->radius) / 2;
        ball->vx += share * lacking.x;
        ball->vy += share * lacking.y;
    }
    return put_back(world, &near, status);
}

bp_status bp_tools_push(bp_world *world, const bp_stroke *stroke)
{
    crowd near = {0};
    bp_point place = place_for(world, stroke, 0), velocity = limited(world, stroke->velocity, 0.25);
    bp_status status = gather(world, place, stroke->reach, &near);
    for (size_t index = 0; status == BP_OK && index < near.count; index++) {
        bp_ball *ball = &near.balls[index];
        bp_point offset = offset_of(world, ball, place);
        double distance = hypot(offset.x, offset.y);
        bp_point outward = distance > 0 ? (bp_point){offset.x / distance, offset.y / distance} : heading(ball->id, 1);
        double lacking = fmax(0, hypot(velocity.x, velocity.y) - ball->vx * outward.x - ball->vy * outward.y);
        double gain = lacking * grip(offset, stroke->reach + ball->radius);
        ball->vx += gain * outward.x;
        ball->vy += gain * outward.y;
    }
    return put_back(world, &near, status);
}

bp_status bp_tools_heat(bp_world *world, double factor)
{
    crowd all = {0};
    bool kindle = factor > 1 && bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY) == 0;
    double gentle_speed = easy_speed(world) / 10;
    bp_status status = make_room(&all, bp_world_count(world));
    if (status == BP_OK)
        bp_inspect_read_slots(world, 0, all.count, all.balls);
    for (size_t index = 0; index < all.count; index++) {
        bp_ball *ball = &all.balls[index];
        bp_point velocity = kindle ? heading(index, gentle_speed) : (bp_point){ball->vx, ball->vy};
        ball->vx = velocity.x * sqrt(factor);
        ball->vy = velocity.y * sqrt(factor);
    }
    return put_back(world, &all, status);
}
