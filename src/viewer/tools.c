#include "viewer/tools.h"

#include "analysis/census.h"
#include "analysis/theory.h"
#include "base/error.h"
#include "base/maths.h"
#include "engine/inspect.h"
#include "render/population.h"

#include <math.h>
#include <stdlib.h>

#define BALL_SUBSTEPS 400e3 // that a step may cost, at most, for the sake of a ball that the pointer has sped up
#define GOLDEN 0.6180339887498949

typedef struct crowd {
    uint64_t *ids;
    bp_ball *balls;
    size_t count;
} crowd;

// The speed that takes half the smallest radius in a step, and so needs one substep.
static double easy_speed(const bp_world *world)
{
    return bp_inspect_substeps(world).smallest_radius / 2 / bp_world_get_dt(world);
}

bp_point bp_tools_limit(const bp_world *world, bp_point velocity, double share)
{
    double substeps = fmin(fmax(BALL_SUBSTEPS / (double)bp_world_count(world), 2), 32);
    double limit = share * substeps * easy_speed(world), speed = hypot(velocity.x, velocity.y);
    return speed > limit ? (bp_point){velocity.x * limit / speed, velocity.y * limit / speed} : velocity;
}

double bp_tools_spread(uint64_t serial)
{
    return fmod((double)serial * GOLDEN, 1);
}

bp_point bp_tools_heading(uint64_t serial, double speed)
{
    double angle = 2 * BP_PI * bp_tools_spread(serial);
    return (bp_point){speed * cos(angle), speed * sin(angle)};
}

bp_point bp_tools_place_for(const bp_world *world, bp_point place, double radius)
{
    double corner[2], side[2], at[2] = {place.x, place.y};
    bp_world_get_box(world, &corner[0], &corner[1], &side[0], &side[1]);
    for (int axis = 0; axis < 2; axis++) {
        double margin = bp_inspect_is_periodic(world, axis) ? 0 : radius * (1 - bp_world_get_squash(world));
        at[axis] = corner[axis] + fmin(fmax(at[axis], margin), side[axis] - margin);
    }
    return (bp_point){at[0], at[1]};
}

bp_point bp_tools_offset(const bp_world *world, bp_point from, bp_point to)
{
    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    return (bp_point){bp_inspect_is_periodic(world, 0) ? remainder(to.x - from.x, width) : to.x - from.x,
                      bp_inspect_is_periodic(world, 1) ? remainder(to.y - from.y, height) : to.y - from.y};
}

static bp_point offset_of(const bp_world *world, const bp_ball *ball, bp_point place)
{
    return bp_tools_offset(world, place, (bp_point){ball->x, ball->y});
}

bp_status bp_tools_lead(bp_world *world, const bp_stroke *stroke)
{
    bp_ball ball;
    bp_status status = bp_world_read(world, &stroke->ball, 1, &ball);
    if (status != BP_OK)
        return status;
    bp_point offset = offset_of(world, &ball, bp_tools_place_for(world, stroke->place, ball.radius));
    double time = 2 * bp_world_get_dt(world);
    bp_point velocity = bp_tools_limit(world, (bp_point){-offset.x / time, -offset.y / time}, 1);
    ball.vx = velocity.x;
    ball.vy = velocity.y;
    return bp_world_write(world, &ball, 1);
}

bp_status bp_tools_place(bp_world *world, const bp_stroke *stroke, bool thrown)
{
    bp_ball ball;
    bp_status status = bp_world_read(world, &stroke->ball, 1, &ball);
    if (status != BP_OK)
        return status;
    bp_point place = bp_tools_place_for(world, stroke->place, ball.radius);
    bp_point velocity = thrown ? bp_tools_limit(world, stroke->velocity, 0.5) : (bp_point){ball.vx, ball.vy};
    ball.x = place.x;
    ball.y = place.y;
    ball.vx = velocity.x;
    ball.vy = velocity.y;
    return bp_world_write(world, &ball, 1);
}

// To a place, measured from the box's corner, from the nearest point of the stroke's sweep.
static bp_point offset_from_sweep(const bp_world *world, const bp_stroke *stroke, bp_point place)
{
    bp_point sweep = stroke->sweep, middle = {stroke->place.x - sweep.x / 2, stroke->place.y - sweep.y / 2};
    bp_point offset = bp_tools_offset(world, middle, place);
    double squared = sweep.x * sweep.x + sweep.y * sweep.y;
    double along = squared > 0 ? bp_maths_clamp((offset.x * sweep.x + offset.y * sweep.y) / squared, -0.5, 0.5) : 0;
    return (bp_point){offset.x - along * sweep.x, offset.y - along * sweep.y};
}

static bp_point offset_of_ball(const bp_world *world, const bp_stroke *stroke, const bp_ball *ball)
{
    bp_point corner;
    bp_world_get_box(world, &corner.x, &corner.y, NULL, NULL);
    return offset_from_sweep(world, stroke, (bp_point){ball->x - corner.x, ball->y - corner.y});
}

// The balls that the brush touched on its sweep. The caller frees the crowd, whatever comes of it.
static bp_status gather(bp_world *world, const bp_stroke *stroke, crowd *gathered)
{
    bp_point sweep = stroke->sweep;
    bp_sightings near = {0};
    bp_status status =
        bp_population_gather(&near, world,
                             (bp_gather_filter){{stroke->place.x - sweep.x / 2, stroke->place.y - sweep.y / 2},
                                                {stroke->reach + fabs(sweep.x) / 2, stroke->reach + fabs(sweep.y) / 2},
                                                .id = BP_ANY_ID});
    *gathered = (crowd){calloc(near.count + 1, sizeof(uint64_t)), calloc(near.count + 1, sizeof(bp_ball)), 0};
    if (!gathered->ids || !gathered->balls) {
        free(near.items);
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to move %zu balls", near.count);
    }
    double unit = bp_inspect_unit(world);
    for (size_t index = 0; index < near.count; index++) {
        const bp_body *body = &near.items[index].body;
        bp_point offset =
            offset_from_sweep(world, stroke, (bp_point){body->position[0] * unit, body->position[1] * unit});
        double reach = stroke->reach + body->radius;
        if (offset.x * offset.x + offset.y * offset.y <= reach * reach)
            gathered->ids[gathered->count++] = body->id;
    }
    free(near.items);
    return status == BP_OK ? bp_world_read(world, gathered->ids, gathered->count, gathered->balls) : status;
}

static bp_status let_go(crowd *gathered, bp_status status)
{
    free(gathered->ids);
    free(gathered->balls);
    return status;
}

static bp_status put_back(bp_world *world, crowd *gathered, bp_status status)
{
    if (status == BP_OK && gathered->count > 0)
        status = bp_world_write(world, gathered->balls, gathered->count);
    return let_go(gathered, status);
}

// 1 under the pointer, and fading smoothly to 0 where a ball is just out of reach.
static double grip(bp_point offset, double reach)
{
    return fmax(0, 1 - (offset.x * offset.x + offset.y * offset.y) / (reach * reach));
}

// A long sweep leaves out what the sweep before it did round their joint, or the stroke would have a bead there. Short
// ones add up, so that stirring slowly stirs harder.
static double grip_of_sweep(const bp_world *world, const bp_stroke *stroke, const bp_ball *ball)
{
    bp_stroke joint = {.place = {stroke->place.x - stroke->sweep.x, stroke->place.y - stroke->sweep.y}};
    double reach = stroke->reach + ball->radius, left_out = fmin(hypot(stroke->sweep.x, stroke->sweep.y) / reach, 1);
    return fmax(grip(offset_of_ball(world, stroke, ball), reach) -
                    left_out * grip(offset_of_ball(world, &joint, ball), reach),
                0);
}

bp_status bp_tools_stir(bp_world *world, const bp_stroke *stroke)
{
    crowd near = {0};
    bp_point lacking = bp_tools_limit(world, stroke->velocity, 0.25);
    bp_status status = gather(world, stroke, &near);
    for (size_t index = 0; status == BP_OK && index < near.count; index++) {
        lacking.x -= near.balls[index].vx / (double)near.count;
        lacking.y -= near.balls[index].vy / (double)near.count;
    }
    for (size_t index = 0; status == BP_OK && index < near.count; index++) {
        bp_ball *ball = &near.balls[index];
        double share = grip_of_sweep(world, stroke, ball) / 2;
        ball->vx += share * lacking.x;
        ball->vy += share * lacking.y;
    }
    return put_back(world, &near, status);
}

bp_status bp_tools_push(bp_world *world, const bp_stroke *stroke)
{
    crowd near = {0};
    bp_point velocity = bp_tools_limit(world, stroke->velocity, 0.25);
    bp_status status = gather(world, stroke, &near);
    for (size_t index = 0; status == BP_OK && index < near.count; index++) {
        bp_ball *ball = &near.balls[index];
        bp_point offset = offset_of_ball(world, stroke, ball);
        double distance = hypot(offset.x, offset.y);
        bp_point outward =
            distance > 0 ? (bp_point){offset.x / distance, offset.y / distance} : bp_tools_heading(ball->id, 1);
        double lacking = fmax(0, hypot(velocity.x, velocity.y) - ball->vx * outward.x - ball->vy * outward.y);
        double gain = lacking * grip(offset, stroke->reach + ball->radius);
        ball->vx += gain * outward.x;
        ball->vy += gain * outward.y;
    }
    return put_back(world, &near, status);
}

bp_status bp_tools_erase(bp_world *world, const bp_stroke *stroke)
{
    crowd near = {0};
    bp_status status = gather(world, stroke, &near);
    return let_go(&near, status == BP_OK && near.count > 0 ? bp_world_remove(world, near.ids, near.count) : status);
}

bp_status bp_tools_heat(bp_world *world, double factor)
{
    size_t count = bp_world_count(world);
    bool kindle = factor > 1 && bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY) == 0;
    double gentle_speed = easy_speed(world) / 10, gain = sqrt(factor);
    uint64_t *ids = malloc((count + 1) * sizeof *ids);
    float *velocities = malloc(2 * (count + 1) * sizeof *velocities);
    bp_status status = BP_ERROR_MEMORY;
    if (ids && velocities)
        status = bp_world_read_floats(world, BP_ATTRIBUTE_VELOCITY, BP_ORDER_STORAGE, velocities, ids, count);
    else
        bp_error_set(status, "there is not enough memory to heat %zu balls", count);
    for (size_t index = 0; index < count && status == BP_OK; index++) {
        float *own = &velocities[2 * index];
        bp_point velocity = kindle ? bp_tools_heading(ids[index], gentle_speed) : (bp_point){own[0], own[1]};
        own[0] = (float)(velocity.x * gain);
        own[1] = (float)(velocity.y * gain);
    }
    if (status == BP_OK)
        status = bp_world_write_floats(world, BP_UPDATE_VELOCITY, BP_ORDER_STORAGE, velocities, ids, count);
    free(ids);
    free(velocities);
    return status;
}

// A world at rest is set going first.
bp_status bp_tools_set_temperature(bp_world *world, double heaviest, double temperature)
{
    heaviest = heaviest > 0 ? heaviest : INFINITY;
    double present = bp_census_take_lighter(world, 0, heaviest).temperature;
    if (present == 0) {
        bp_status status = bp_tools_heat(world, 2);
        if (status != BP_OK)
            return status;
        present = bp_census_take_lighter(world, 0, heaviest).temperature;
    }
    return present > 0 ? bp_tools_heat(world, temperature / present) : BP_OK;
}
