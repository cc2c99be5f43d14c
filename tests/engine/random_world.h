// Seeded random worlds, awkward on purpose. They use nothing but integers and arithmetic, so a seed gives the same
// world on every machine.
#ifndef BP_TESTS_ENGINE_RANDOM_WORLD_H
#define BP_TESTS_ENGINE_RANDOM_WORLD_H

#include "ballpit.h"

#include <math.h>
#include <stdbool.h>

typedef enum world_kind {
    KIND_GAS,
    KIND_MIXED,
    KIND_DENSE,
    KIND_TINY,
    KIND_THIN,
    KIND_CLUSTERS,
    KIND_GIANTS,
    KIND_PILE,
    KIND_BULLET,
    KIND_FAR,
    KIND_HEAP,
    KIND_COARSE,
    KIND_COUNT
} world_kind;

static const char *const kind_names[KIND_COUNT] = {"gas",    "mixed", "dense",  "tiny", "thin", "clusters",
                                                   "giants", "pile",  "bullet", "far",  "heap", "coarse"};

// In [0, 1).
static inline double draw(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)((*state ^ *state >> 29) * 0xbf58476d1ce4e5b9U >> 11) * 0x1p-53;
}

static inline double draw_between(uint64_t *state, double low, double high)
{
    return low + (high - low) * draw(state);
}

static inline bool draw_chance(uint64_t *state, double chance)
{
    return draw(state) < chance;
}

typedef struct recipe {
    world_kind kind;
    size_t count;
    double size; // of a usual ball
    double corner[2], side[2];
    double crowd[2]; // the sides of the region that the balls start in
    bool periodic, varied;
} recipe;

static inline recipe draw_recipe(uint64_t *state, world_kind kind, size_t most_balls)
{
    recipe plan = {.kind = kind, .size = 1};
    double share = draw(state);
    plan.count = kind == KIND_TINY ? (size_t)(6 * share) : (size_t)((double)most_balls * (0.1 + 0.9 * share));
    plan.periodic = kind != KIND_PILE && draw_chance(state, 0.5);
    plan.varied = draw_chance(state, kind == KIND_GAS ? 0 : 0.6) || kind == KIND_MIXED;
    double area = (double)plan.count * (kind == KIND_DENSE || kind == KIND_PILE ? 6 : kind == KIND_GIANTS ? 40 : 11);
    double aspect = draw_between(state, 0.6, 1.6);
    double width = kind == KIND_THIN ? draw_between(state, 6.1, 14) : fmax(sqrt(area) * aspect, 6.1);
    int axis = draw_chance(state, 0.5);
    plan.side[axis] = plan.crowd[axis] = width;
    plan.side[!axis] = plan.crowd[!axis] = fmax(area / width, draw_between(state, 6.1, 9));
    if (kind == KIND_CLUSTERS) {
        plan.side[0] = draw_between(state, 2e3, 9e5);
        plan.side[1] = draw_between(state, 2e3, 9e5);
    }
    if (kind == KIND_FAR) {
        plan.size = draw_chance(state, 0.5) ? 1e-9 : 1e9;
        plan.corner[0] = 3e6;
        plan.corner[1] = -4e6;
    }
    return plan;
}

static inline bp_ball draw_ball(uint64_t *state, const recipe *plan, size_t index)
{
    double radius = plan->varied ? draw_between(state, 0.5, 1.5) : 1;
    if (plan->kind == KIND_GIANTS) { // the density of radii falls as r^-3, and the first ball is as large as may be
        double largest = fmin(plan->side[0], plan->side[1]) / 4.1;
        radius = index ? fmin(0.6 / sqrt(1 - draw(state)), largest) : largest;
    }
    double position[2];
    double speed[2];
    for (int axis = 0; axis < 2; axis++) {
        double along = plan->kind == KIND_HEAP && index % 8 == 0 ? 0.5 : draw(state);
        position[axis] = along * plan->crowd[axis];
        if (plan->kind == KIND_CLUSTERS) // one in each of three corners, which a periodic box joins
            position[axis] = index % 3 == (size_t)axis ? plan->side[axis] - position[axis] / 2 : position[axis] / 2;
        speed[axis] = draw_between(state, -2.5, 2.5) * (plan->kind == KIND_BULLET && index == 0 ? 40 : 1);
        speed[axis] *= index % 11 != 10; // some start at rest
    }
    double mass = plan->varied ? radius * radius * draw_between(state, 0.5, 2) : 1;
    return (bp_ball){.x = (plan->corner[0] + position[0]) * plan->size,
                     .y = (plan->corner[1] + position[1]) * plan->size,
                     .vx = speed[0] * plan->size,
                     .vy = speed[1] * plan->size,
                     .radius = radius * plan->size,
                     .mass = mass,
                     .id = ((uint64_t)index * 2654435761U + 7) % 4294967311U * (plan->varied ? 1000003 : 1),
                     .colour = (uint32_t)index};
}

static inline bp_status draw_settings(uint64_t *state, const recipe *plan, bp_world *world)
{
    bool pile = plan->kind == KIND_PILE;
    double mode = draw(state);
    bp_status status = bp_world_set_mode(world, mode < 0.65   ? BP_MODE_ELASTIC
                                                : mode < 0.93 ? BP_MODE_SWAP
                                                              : BP_MODE_NONE);
    if (draw_chance(state, 0.3))
        status |= bp_world_set_separation(world, BP_SEPARATION_CLASSIC);
    if (draw_chance(state, 0.3) || pile)
        status |= bp_world_set_restitution(world, draw(state));
    if (draw_chance(state, 0.3) || pile)
        status |= bp_world_set_wall_restitution(world, draw(state));
    double sideways = draw_between(state, -1, 1);
    if (draw_chance(state, 0.3) || pile)
        status |= bp_world_set_gravity(world, sideways * plan->size, (pile ? -8 : -1) * plan->size);
    if (draw_chance(state, 0.15))
        status |= bp_world_set_squash(world, 0.25);
    if (draw_chance(state, 0.15))
        status |= bp_world_set_lifespan(world, 2);
    if (draw_chance(state, 0.3))
        status |= bp_world_set_nudge(world, 0.3 * plan->size);
    status |= bp_world_set_dt(world, plan->kind == KIND_COARSE ? draw_between(state, 0.5, 30)
                                                               : draw_between(state, 0.02, 0.1));
    // Random starts overlap deeply, which automatic substeps meet with a great many.
    if (draw_chance(state, 0.75) || plan->kind == KIND_COARSE || plan->kind == KIND_HEAP)
        status |= bp_world_set_substeps(world, 1 + (uint32_t)(3 * draw(state)));
    return status;
}

static inline bp_status draw_wall_settings(uint64_t *state, const recipe *plan, bp_world *world, uint32_t id)
{
    bp_wall wall;
    if (bp_world_read_wall(world, id, &wall) != BP_OK) // a periodic side
        return BP_OK;
    double dt = bp_world_get_dt(world), speed = plan->size * fmin(3, 1 / dt);
    if (draw_chance(state, 0.4))
        wall.restitution = draw(state);
    if (draw_chance(state, 0.25))
        wall.temperature = 3 * draw(state) * plan->size * plan->size;
    if (wall.lines && draw_chance(state, 0.4)) {
        wall.vx = draw_between(state, -speed, speed);
        wall.vy = draw_between(state, -speed, speed);
        wall.until = draw_between(state, 2, 60) * dt;
    }
    if (wall.lines && draw_chance(state, 0.25)) {
        wall.shake_x = draw(state) * plan->size / 2;
        wall.shake_y = draw(state) * plan->size / 2;
        wall.shake_period = draw_between(state, 20, 60) * dt;
    }
    return bp_world_write_wall(world, &wall);
}

// Pegs and crooked lines, wherever they fall: on balls, across each other, and out of the box.
static inline bp_status draw_walls(uint64_t *state, const recipe *plan, bp_world *world)
{
    bp_status status = BP_OK;
    uint32_t id = BP_WALL_TOP;
    for (int walls = (int)(5 * draw(state)); walls > 0 && status == BP_OK; walls--) {
        bp_line lines[6];
        size_t count = 1 + (size_t)(6 * draw(state));
        bool pegs = draw_chance(state, 0.3);
        double points[7][2];
        for (size_t i = 0; i <= count; i++)
            for (int axis = 0; axis < 2; axis++)
                points[i][axis] =
                    (plan->corner[axis] + draw_between(state, -0.1, 1.1) * plan->crowd[axis]) * plan->size;
        for (size_t i = 0; i < count; i++)
            lines[i] = (bp_line){points[i][0], points[i][1], points[i + !pegs][0], points[i + !pegs][1]};
        status =
            bp_world_add_wall(world, lines, count, draw_chance(state, 0.5) ? 2 * draw(state) * plan->size : 0, &id);
    }
    for (uint32_t wall = 0; wall <= id && status == BP_OK; wall++)
        status = draw_wall_settings(state, plan, world, wall);
    return status;
}

// The seed's remainder picks the kind. A `furnished` world may have obstacles, hot walls and one periodic axis. NULL if
// anything is refused.
static inline bp_world *draw_world(uint64_t seed, size_t most_balls, bool furnished)
{
    uint64_t state = seed * 0x9e3779b97f4a7c15U + 1;
    recipe plan = draw_recipe(&state, (world_kind)(seed % KIND_COUNT), most_balls);
    bp_boundary boundary = plan.periodic ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_WALLS;
    if (furnished && plan.periodic)
        boundary = (bp_boundary)(1 + seed / KIND_COUNT % 3);
    bp_world *world = NULL;
    bp_status status = bp_world_create(&world, plan.corner[0] * plan.size, plan.corner[1] * plan.size,
                                       plan.side[0] * plan.size, plan.side[1] * plan.size, boundary);
    if (status == BP_OK)
        status = draw_settings(&state, &plan, world);
    if (status == BP_OK)
        status = bp_world_set_unwrapping(world, plan.count % 3 != 0);
    for (size_t index = 0; index < plan.count && status == BP_OK; index++) {
        bp_ball ball = draw_ball(&state, &plan, index);
        status = bp_world_add_with_ids(world, &ball, 1);
    }
    if (status == BP_OK && furnished)
        status = draw_walls(&state, &plan, world);
    if (status == BP_OK)
        return world;
    bp_world_destroy(world);
    return NULL;
}

static inline bp_world *random_world(uint64_t seed, size_t most_balls)
{
    return draw_world(seed, most_balls, false);
}

#endif
