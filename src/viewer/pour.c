#include "viewer/pour.h"

#include "base/mix.h"
#include "engine/inspect.h"
#include "render/obstacles.h"
#include "render/population.h"

#include <math.h>
#include <stdlib.h>

#define COVER 0.012 // the share of the brush that one frame's balls would cover

enum { MOST = 200, TRIES = 32 }; // balls in a frame, and places for each

static bp_ball model_for(const bp_world *world, uint64_t serial)
{
    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    bp_ball ball = {.radius = fmin(width, height) / 40, .mass = 1};
    size_t count = bp_world_count(world);
    if (count > 0)
        bp_inspect_read_slots(world, (size_t)(bp_tools_spread(serial) * (double)count), 1, &ball);
    return ball;
}

static void launch(const bp_world *world, bp_ball *ball, bp_point place, bp_point given, uint64_t serial)
{
    bp_point at = bp_tools_place_for(world, place, ball->radius);
    bp_point own =
        bp_tools_heading(serial, fmax(hypot(ball->vx, ball->vy), ball->radius / 40 / bp_world_get_dt(world)));
    double kept = hypot(given.x, given.y) > 0 ? 0.2 : 1;
    ball->x = at.x;
    ball->y = at.y;
    ball->vx = kept * own.x + given.x;
    ball->vy = kept * own.y + given.y;
}

bp_status bp_pour_one(bp_world *world, const bp_stroke *stroke, uint64_t serial, bool own_type)
{
    bp_ball ball = model_for(world, serial);
    ball.type = own_type ? (uint32_t)bp_world_count(world) + 1 : ball.type;
    launch(world, &ball, stroke->place, (bp_point){0, 0}, serial);
    return bp_world_add(world, &ball, 1, NULL);
}

// A quarter of a radius in a step, and what the pointer adds.
static bp_point stream_velocity(const bp_world *world, const bp_stroke *stroke, double radius)
{
    bp_point down, moved = bp_world_count(world) ? bp_tools_limit(world, stroke->velocity, 0.1) : (bp_point){0, 0};
    bp_world_get_gravity(world, &down.x, &down.y);
    if (down.x == 0 && down.y == 0)
        down = moved.x != 0 || moved.y != 0 ? moved : (bp_point){0, -1};
    double factor = radius / 4 / bp_world_get_dt(world) / hypot(down.x, down.y);
    return (bp_point){moved.x + factor * down.x, moved.y + factor * down.y};
}

static bool is_clear(const bp_world *world, const bp_ball *ball, const bp_ball *poured, size_t count)
{
    for (const bp_ball *other = poured; other < poured + count; other++) {
        bp_point offset = bp_tools_offset(world, (bp_point){ball->x, ball->y}, (bp_point){other->x, other->y});
        if (hypot(offset.x, offset.y) <= ball->radius + other->radius)
            return false;
    }
    return true;
}

static bool has_room(const bp_world *world, const bp_ball *ball, const bp_sightings *near,
                     const bp_obstacles *obstacles)
{
    bp_point corner, side;
    bp_world_get_box(world, &corner.x, &corner.y, &side.x, &side.y);
    double unit = bp_inspect_unit(world), x = ball->x - corner.x, y = ball->y - corner.y;
    for (size_t index = 0; index < near->count; index++) {
        const bp_body *other = &near->items[index].body;
        double reach = ball->radius + other->radius, across = fabs(other->position[0] * unit - x);
        if (across > reach && across < side.x - reach)
            continue;
        bp_point offset =
            bp_tools_offset(world, (bp_point){x, y}, (bp_point){other->position[0] * unit, other->position[1] * unit});
        if (hypot(offset.x, offset.y) <= reach)
            return false;
    }
    return !bp_obstacles_pick(obstacles, (bp_point){x, y}, ball->radius);
}

bp_status bp_pour_stream(bp_world *world, const bp_stroke *stroke, uint64_t serial)
{
    double radius = model_for(world, serial).radius, spread = fmax(stroke->reach - radius, 0);
    size_t wanted = (size_t)fmin(ceil(COVER * stroke->reach * stroke->reach / (radius * radius)), MOST), count = 0;
    bp_sightings near = {0};
    double half = stroke->reach + 2 * radius;
    bp_status status = bp_population_gather(
        &near, world, (bp_gather_filter){{stroke->place.x, stroke->place.y}, {half, half}, .id = BP_ANY_ID});
    bp_obstacles obstacles = {0};
    if (status == BP_OK)
        status = bp_obstacles_find(&obstacles, world, (bp_point){stroke->place.x - half, stroke->place.y - half},
                                   (bp_point){stroke->place.x + half, stroke->place.y + half});
    bp_point velocity = stream_velocity(world, stroke, radius);
    bp_ball poured[MOST];
    for (uint64_t trial = 0; trial < TRIES * wanted && count < wanted && status == BP_OK; trial++) {
        uint64_t draw = bp_mix(serial * TRIES * MOST + trial);
        bp_ball *ball = &poured[count];
        *ball = model_for(world, draw & 0xffffff);
        bp_point offset = bp_tools_heading(draw >> 24 & 0xffff, spread * sqrt(bp_tools_spread(draw >> 40)));
        launch(world, ball, (bp_point){stroke->place.x + offset.x, stroke->place.y + offset.y}, velocity,
               trial + serial);
        count += ball->radius <= 2 * radius && is_clear(world, ball, poured, count) &&
                 has_room(world, ball, &near, &obstacles);
    }
    free(near.items);
    free(obstacles.lines);
    return status == BP_OK && count > 0 ? bp_world_add(world, poured, count, NULL) : status;
}
