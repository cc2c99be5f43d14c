// Implements the tools that act on balls: they drag or edit one ball, stir, push or erase those under the brush, add
// balls, and heat them. tools.h defines a stroke, the brush and the speed limit. A `serial` is a counter that is used
// in place of a random number, and `corner` is the box's lower left corner in the world's coordinates.
#include "viewer/tools.h"

#include "analysis/census.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/mix.h"
#include "engine/build.h"
#include "engine/inspect.h"
#include "render/ball_stats.h"
#include "render/obstacles.h"

#include <math.h>
#include <stdlib.h>

// The speed limit is the speed at which a step needs (SUBSTEP_BUDGET / balls) substeps, kept between 2 and 32.
#define SUBSTEP_BUDGET 400e3
#define GOLDEN_FRACTION 0.6180339887498949 // the fractional part of the golden ratio
#define POUR_COVERAGE 0.012                // the fraction of the brush's area that one batch of poured balls covers

enum { MAX_POURED = 200, POUR_TRIES = 32 }; // balls in one batch, and random positions tried for each ball

// Returns the speed that covers half the smallest radius in a step, and so needs just one substep.
static double one_substep_speed(const bp_world *world)
{
    return bp_inspect_substeps(world).smallest_radius / 2 / bp_world_get_dt(world);
}

bp_point bp_tools_limit_speed(const bp_world *world, bp_point velocity, double fraction)
{
    double substeps = bp_maths_clamp(SUBSTEP_BUDGET / (double)bp_world_count(world), 2, 32);
    double limit = fraction * substeps * one_substep_speed(world), speed = hypot(velocity.x, velocity.y);
    return speed > limit ? (bp_point){velocity.x * limit / speed, velocity.y * limit / speed} : velocity;
}

// A low-discrepancy sequence: any run of consecutive serials gives values that spread evenly between 0 and 1.
static double golden_sequence(uint64_t serial)
{
    return fmod((double)serial * GOLDEN_FRACTION, 1);
}

bp_point bp_tools_heading(uint64_t serial, double speed)
{
    double angle = 2 * BP_PI * golden_sequence(serial);
    return (bp_point){speed * cos(angle), speed * sin(angle)};
}

bp_point bp_tools_clamp_to_box(const bp_world *world, bp_point position, double radius)
{
    double corner[2], side[2], at[2] = {position.x, position.y};
    bp_world_get_box(world, &corner[0], &corner[1], &side[0], &side[1]);
    for (int axis = 0; axis < 2; axis++) {
        // The squash is the fraction of its radius by which a ball may sink into a wall.
        double margin = bp_inspect_is_periodic(world, axis) ? 0 : radius * (1 - bp_world_get_squash(world));
        at[axis] = corner[axis] + fmin(fmax(at[axis], margin), side[axis] - margin);
    }
    return (bp_point){at[0], at[1]};
}

// Returns the vector from one position to another, the short way round a periodic box.
static bp_point displacement(const bp_world *world, bp_point from, bp_point to)
{
    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    return (bp_point){bp_inspect_is_periodic(world, 0) ? remainder(to.x - from.x, width) : to.x - from.x,
                      bp_inspect_is_periodic(world, 1) ? remainder(to.y - from.y, height) : to.y - from.y};
}

// ---- One ball -------------------------------------------------------------------------------------------------------

// Aims to cover half the distance to the pointer in each step.
bp_status bp_tools_drag_ball(bp_world *world, const bp_stroke *stroke)
{
    bp_ball ball;
    bp_status status = bp_world_read(world, &stroke->ball, 1, &ball);
    if (status != BP_OK)
        return status;
    bp_point goal = bp_tools_clamp_to_box(world, stroke->position, ball.radius);
    bp_point offset = displacement(world, goal, (bp_point){ball.x, ball.y});
    double time = 2 * bp_world_get_dt(world);
    bp_point velocity = bp_tools_limit_speed(world, (bp_point){-offset.x / time, -offset.y / time}, 1);
    ball.vx = velocity.x;
    ball.vy = velocity.y;
    return bp_world_write(world, &ball, 1);
}

bp_status bp_tools_move_ball(bp_world *world, const bp_stroke *stroke, bool thrown)
{
    bp_ball ball;
    bp_status status = bp_world_read(world, &stroke->ball, 1, &ball);
    if (status != BP_OK)
        return status;
    bp_point position = bp_tools_clamp_to_box(world, stroke->position, ball.radius);
    bp_point velocity = thrown ? bp_tools_limit_speed(world, stroke->velocity, 0.5) : (bp_point){ball.vx, ball.vy};
    ball.x = position.x;
    ball.y = position.y;
    ball.vx = velocity.x;
    ball.vy = velocity.y;
    return bp_world_write(world, &ball, 1);
}

bp_status bp_tools_set_velocity(bp_world *world, const bp_stroke *stroke)
{
    bp_ball ball;
    bp_status status = bp_world_read(world, &stroke->ball, 1, &ball);
    bp_point velocity = bp_tools_limit_speed(world, stroke->velocity, 1);
    ball.vx = velocity.x;
    ball.vy = velocity.y;
    return status == BP_OK ? bp_world_write(world, &ball, 1) : status;
}

bp_status bp_tools_set_property(bp_world *world, uint64_t id, bp_property property, double value)
{
    bp_ball ball;
    bp_status status = bp_world_read(world, &id, 1, &ball);
    if (status != BP_OK)
        return status;
    double *const members[] = {&ball.x, &ball.y, &ball.vx, &ball.vy, &ball.radius, &ball.mass};
    *members[property] = value;           // `members` is in the order of bp_property
    if (property == BP_PROPERTY_RADIUS) { // a ball that grows moves clear of the box's sides
        bp_point corner;
        bp_world_get_box(world, &corner.x, &corner.y, NULL, NULL);
        bp_point position = bp_tools_clamp_to_box(world, (bp_point){ball.x - corner.x, ball.y - corner.y}, ball.radius);
        ball.x = position.x;
        ball.y = position.y;
    }
    status = bp_build_check_ball(world, &ball);
    return status == BP_OK ? bp_world_write(world, &ball, 1) : status;
}

// ---- Brushes --------------------------------------------------------------------------------------------------------

// Copies of the balls that a brush has touched.
typedef struct selection {
    uint64_t *ids;
    bp_ball *balls;
    size_t count;
} selection;

// Returns the vector to a position from the nearest point of the line that the brush has travelled along.
static bp_point offset_from_path(const bp_world *world, const bp_stroke *stroke, bp_point position)
{
    bp_point travel = stroke->travel, middle = {stroke->position.x - travel.x / 2, stroke->position.y - travel.y / 2};
    bp_point offset = displacement(world, middle, position);
    double squared = travel.x * travel.x + travel.y * travel.y;
    double along = squared > 0 ? bp_maths_clamp((offset.x * travel.x + offset.y * travel.y) / squared, -0.5, 0.5) : 0;
    return (bp_point){offset.x - along * travel.x, offset.y - along * travel.y};
}

// Does the same as offset_from_path for a ball, whose position is in the world's coordinates.
static bp_point offset_of_ball(const bp_world *world, const bp_stroke *stroke, const bp_ball *ball)
{
    bp_point corner;
    bp_world_get_box(world, &corner.x, &corner.y, NULL, NULL);
    return offset_from_path(world, stroke, (bp_point){ball->x - corner.x, ball->y - corner.y});
}

// Selects the balls that the brush touched along its path. The caller frees the selection even after an error.
static bp_status select_balls(bp_world *world, const bp_stroke *stroke, selection *selected)
{
    bp_point travel = stroke->travel;
    bp_ball_list near = {0};
    bp_status status = bp_ball_stats_gather(
        &near, world,
        (bp_gather_filter){{stroke->position.x - travel.x / 2, stroke->position.y - travel.y / 2},
                           {stroke->radius + fabs(travel.x) / 2, stroke->radius + fabs(travel.y) / 2},
                           .id = BP_ANY_ID});
    *selected = (selection){calloc(near.count + 1, sizeof(uint64_t)), calloc(near.count + 1, sizeof(bp_ball)), 0};
    if (!selected->ids || !selected->balls) {
        free(near.items);
        return bp_error_set(BP_ERROR_MEMORY, "there is not enough memory to move %zu balls", near.count);
    }
    double unit = bp_inspect_unit(world);
    for (size_t index = 0; index < near.count; index++) {
        const bp_body *body = &near.items[index].body;
        bp_point offset =
            offset_from_path(world, stroke, (bp_point){body->position[0] * unit, body->position[1] * unit});
        double reach = stroke->radius + body->radius;
        if (offset.x * offset.x + offset.y * offset.y <= reach * reach)
            selected->ids[selected->count++] = body->id;
    }
    free(near.items);
    return status == BP_OK ? bp_world_read(world, selected->ids, selected->count, selected->balls) : status;
}

// Frees a selection, and returns `status`.
static bp_status free_selection(selection *selected, bp_status status)
{
    free(selected->ids);
    free(selected->balls);
    return status;
}

// Writes the selected balls back to the world unless `status` is an error, and frees the selection.
static bp_status write_selection(bp_world *world, selection *selected, bp_status status)
{
    if (status == BP_OK && selected->count > 0)
        status = bp_world_write(world, selected->balls, selected->count);
    return free_selection(selected, status);
}

// Returns 1 at the brush's centre, falling to 0 at the distance `reach`.
static double falloff(bp_point offset, double reach)
{
    return fmax(0, 1 - (offset.x * offset.x + offset.y * offset.y) / (reach * reach));
}

// Returns how strongly a stroke acts on a ball. A stroke starts at the joint where the previous one ended, so the balls
// there would be stirred twice. To prevent that, a long stroke subtracts the previous one's effect. A short stroke
// subtracts only a part of it, so a slow pointer stirs each ball for longer.
static double brush_weight(const bp_world *world, const bp_stroke *stroke, const bp_ball *ball)
{
    bp_stroke joint = {.position = {stroke->position.x - stroke->travel.x, stroke->position.y - stroke->travel.y}};
    double reach = stroke->radius + ball->radius, left_out = fmin(hypot(stroke->travel.x, stroke->travel.y) / reach, 1);
    return fmax(falloff(offset_of_ball(world, stroke, ball), reach) -
                    left_out * falloff(offset_of_ball(world, &joint, ball), reach),
                0);
}

bp_status bp_tools_stir(bp_world *world, const bp_stroke *stroke)
{
    selection near = {0};
    // The shortfall is the pointer's velocity minus the balls' mean velocity.
    bp_point shortfall = bp_tools_limit_speed(world, stroke->velocity, 0.25);
    bp_status status = select_balls(world, stroke, &near);
    for (size_t index = 0; status == BP_OK && index < near.count; index++) {
        shortfall.x -= near.balls[index].vx / (double)near.count;
        shortfall.y -= near.balls[index].vy / (double)near.count;
    }
    for (size_t index = 0; status == BP_OK && index < near.count; index++) {
        bp_ball *ball = &near.balls[index];
        double fraction = brush_weight(world, stroke, ball) / 2;
        ball->vx += fraction * shortfall.x;
        ball->vy += fraction * shortfall.y;
    }
    return write_selection(world, &near, status);
}

bp_status bp_tools_push(bp_world *world, const bp_stroke *stroke)
{
    selection near = {0};
    bp_point velocity = bp_tools_limit_speed(world, stroke->velocity, 0.25);
    bp_status status = select_balls(world, stroke, &near);
    for (size_t index = 0; status == BP_OK && index < near.count; index++) {
        bp_ball *ball = &near.balls[index];
        bp_point offset = offset_of_ball(world, stroke, ball);
        double distance = hypot(offset.x, offset.y);
        bp_point outward =
            distance > 0 ? (bp_point){offset.x / distance, offset.y / distance} : bp_tools_heading(ball->id, 1);
        double shortfall = fmax(0, hypot(velocity.x, velocity.y) - ball->vx * outward.x - ball->vy * outward.y);
        double gain = shortfall * falloff(offset, stroke->radius + ball->radius);
        ball->vx += gain * outward.x;
        ball->vy += gain * outward.y;
    }
    return write_selection(world, &near, status);
}

bp_status bp_tools_erase(bp_world *world, const bp_stroke *stroke)
{
    selection near = {0};
    bp_status status = select_balls(world, stroke, &near);
    return free_selection(&near,
                          status == BP_OK && near.count > 0 ? bp_world_remove(world, near.ids, near.count) : status);
}

// ---- New balls ------------------------------------------------------------------------------------------------------

// Returns a copy of the existing ball that `serial` selects or, in an empty world, a ball that suits the box.
static bp_ball template_ball(const bp_world *world, uint64_t serial)
{
    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    bp_ball ball = {.radius = fmin(width, height) / 40, .mass = 1};
    size_t count = bp_world_count(world);
    if (count > 0)
        bp_inspect_read_slots(world, (size_t)(golden_sequence(serial) * (double)count), 1, &ball);
    return ball;
}

// Sets a new ball's position and velocity. The ball keeps its template's speed, or gets a small one if that is greater,
// in a direction that `serial` selects. If `stream` is not 0, the ball gets `stream` plus a fifth of that velocity.
static void place_new_ball(const bp_world *world, bp_ball *ball, bp_point position, bp_point stream, uint64_t serial)
{
    bp_point at = bp_tools_clamp_to_box(world, position, ball->radius);
    bp_point scatter =
        bp_tools_heading(serial, fmax(hypot(ball->vx, ball->vy), ball->radius / 40 / bp_world_get_dt(world)));
    double kept = hypot(stream.x, stream.y) > 0 ? 0.2 : 1;
    ball->x = at.x;
    ball->y = at.y;
    ball->vx = kept * scatter.x + stream.x;
    ball->vy = kept * scatter.y + stream.y;
}

bp_status bp_tools_spawn(bp_world *world, const bp_stroke *stroke, uint64_t serial, bool own_type)
{
    bp_ball ball = template_ball(world, serial);
    ball.type = own_type ? (uint32_t)bp_world_count(world) + 1 : ball.type;
    place_new_ball(world, &ball, stroke->position, (bp_point){0, 0}, serial);
    return bp_world_add(world, &ball, 1, NULL);
}

// Returns the pointer's velocity plus a quarter of a radius per step. The added part points along gravity. Without
// gravity it points the way that the pointer moves, or downwards if the pointer is still.
static bp_point stream_velocity(const bp_world *world, const bp_stroke *stroke, double radius)
{
    bp_point down,
        moved = bp_world_count(world) ? bp_tools_limit_speed(world, stroke->velocity, 0.1) : (bp_point){0, 0};
    bp_world_get_gravity(world, &down.x, &down.y);
    if (down.x == 0 && down.y == 0)
        down = moved.x != 0 || moved.y != 0 ? moved : (bp_point){0, -1};
    double factor = radius / 4 / bp_world_get_dt(world) / hypot(down.x, down.y);
    return (bp_point){moved.x + factor * down.x, moved.y + factor * down.y};
}

// Returns whether a new ball overlaps none of those already poured in this batch.
static bool clears_poured(const bp_world *world, const bp_ball *ball, const bp_ball *poured, size_t count)
{
    for (const bp_ball *other = poured; other < poured + count; other++) {
        bp_point offset = displacement(world, (bp_point){ball->x, ball->y}, (bp_point){other->x, other->y});
        if (hypot(offset.x, offset.y) <= ball->radius + other->radius)
            return false;
    }
    return true;
}

// Returns whether a new ball overlaps none of the world's nearby balls and obstacles.
static bool clears_world(const bp_world *world, const bp_ball *ball, const bp_ball_list *near,
                         const bp_obstacles *obstacles)
{
    bp_point corner, side;
    bp_world_get_box(world, &corner.x, &corner.y, &side.x, &side.y);
    double unit = bp_inspect_unit(world), x = ball->x - corner.x, y = ball->y - corner.y;
    for (size_t index = 0; index < near->count; index++) {
        const bp_body *other = &near->items[index].body;
        double reach = ball->radius + other->radius, across = fabs(other->position[0] * unit - x);
        if (across > reach && across < side.x - reach) // too far apart in x, even round a periodic box
            continue;
        bp_point offset =
            displacement(world, (bp_point){x, y}, (bp_point){other->position[0] * unit, other->position[1] * unit});
        if (hypot(offset.x, offset.y) <= reach)
            return false;
    }
    return !bp_obstacles_pick(obstacles, (bp_point){x, y}, ball->radius);
}

bp_status bp_tools_pour(bp_world *world, const bp_stroke *stroke, uint64_t serial)
{
    double radius = template_ball(world, serial).radius, spread = fmax(stroke->radius - radius, 0);
    size_t wanted = (size_t)fmin(ceil(POUR_COVERAGE * stroke->radius * stroke->radius / (radius * radius)), MAX_POURED),
           count = 0;
    bp_ball_list near = {0};
    double half = stroke->radius + 2 * radius;
    bp_status status = bp_ball_stats_gather(
        &near, world, (bp_gather_filter){{stroke->position.x, stroke->position.y}, {half, half}, .id = BP_ANY_ID});
    bp_obstacles obstacles = {0};
    if (status == BP_OK)
        status = bp_obstacles_find(&obstacles, world, (bp_point){stroke->position.x - half, stroke->position.y - half},
                                   (bp_point){stroke->position.x + half, stroke->position.y + half});
    bp_point velocity = stream_velocity(world, stroke, radius);
    bp_ball poured[MAX_POURED];
    for (uint64_t trial = 0; trial < POUR_TRIES * wanted && count < wanted && status == BP_OK; trial++) {
        // Separate bits of one hash choose the template, the direction from the brush's centre, and the distance. The
        // square root spreads the balls evenly over the brush's area.
        uint64_t random = bp_mix(serial * POUR_TRIES * MAX_POURED + trial);
        bp_ball *ball = &poured[count];
        *ball = template_ball(world, random & 0xffffff);
        bp_point offset = bp_tools_heading(random >> 24 & 0xffff, spread * sqrt(golden_sequence(random >> 40)));
        place_new_ball(world, ball, (bp_point){stroke->position.x + offset.x, stroke->position.y + offset.y}, velocity,
                       trial + serial);
        // Keep the ball if its place is free. A ball of over twice `radius` is dropped, because `near` may lack some of
        // the balls that it would overlap.
        count += ball->radius <= 2 * radius && clears_poured(world, ball, poured, count) &&
                 clears_world(world, ball, &near, &obstacles);
    }
    free(near.items);
    free(obstacles.lines);
    return status == BP_OK && count > 0 ? bp_world_add(world, poured, count, NULL) : status;
}

// ---- Temperature ----------------------------------------------------------------------------------------------------

bp_status bp_tools_heat(bp_world *world, double factor)
{
    size_t count = bp_world_count(world);
    bool from_rest = factor > 1 && bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY) == 0;
    double gentle_speed = one_substep_speed(world) / 10, gain = sqrt(factor);
    uint64_t *ids = malloc((count + 1) * sizeof *ids);
    float *velocities = malloc(2 * (count + 1) * sizeof *velocities);
    bp_status status = BP_ERROR_MEMORY;
    if (ids && velocities)
        status = bp_world_read_floats(world, BP_ATTRIBUTE_VELOCITY, BP_ORDER_STORAGE, velocities, ids, count);
    else
        bp_error_set(status, "there is not enough memory to heat %zu balls", count);
    for (size_t index = 0; index < count && status == BP_OK; index++) {
        float *stored = &velocities[2 * index];
        bp_point velocity = from_rest ? bp_tools_heading(ids[index], gentle_speed) : (bp_point){stored[0], stored[1]};
        stored[0] = (float)(velocity.x * gain);
        stored[1] = (float)(velocity.y * gain);
    }
    if (status == BP_OK)
        status = bp_world_write_floats(world, BP_UPDATE_VELOCITY, BP_ORDER_STORAGE, velocities, ids, count);
    free(ids);
    free(velocities);
    return status;
}

bp_status bp_tools_set_temperature(bp_world *world, double max_mass, double temperature)
{
    max_mass = max_mass > 0 ? max_mass : INFINITY;
    double present = bp_census_take_up_to_mass(world, 0, max_mass).temperature;
    if (present == 0) {
        // Balls at rest have no speed to scale. Heating them by any factor above 1 gives them some.
        bp_status status = bp_tools_heat(world, 2);
        if (status != BP_OK)
            return status;
        present = bp_census_take_up_to_mass(world, 0, max_mass).temperature;
    }
    return present > 0 ? bp_tools_heat(world, temperature / present) : BP_OK;
}
