// Makes random worlds from seeds, for the tests that compare two ways of computing the same run. The worlds are awkward
// on purpose: balls are placed without regard to overlaps, and every setting varies. To "draw" is to choose at random.
//
// Only exactly rounded arithmetic is used, so a seed gives the same world on every machine. The hashes in
// recorded_hashes.c depend on every number drawn here, and on the order of the draws.
#ifndef BP_TESTS_ENGINE_RANDOM_WORLD_H
#define BP_TESTS_ENGINE_RANDOM_WORLD_H

#include "ballpit.h"

#include <math.h>
#include <stdbool.h>

typedef enum world_kind {
    KIND_GAS,      // equal balls
    KIND_MIXED,    // radii and masses always vary
    KIND_DENSE,    // about half the usual area per ball
    KIND_TINY,     // 0 to 5 balls
    KIND_THIN,     // a box only a few balls across
    KIND_CLUSTERS, // three clusters in the corners of a huge box
    KIND_GIANTS,   // radii follow a power law, up to a quarter of the box
    KIND_PILE,     // dense, with strong gravity and restitutions below 1
    KIND_BULLET,   // one ball is 40 times as fast as usual
    KIND_FAR,      // far from the origin, with all lengths multiplied by 1e-9 or 1e9
    KIND_HEAP,     // every eighth ball starts on the same point
    KIND_COARSE,   // long steps with too few substeps
    KIND_COUNT
} world_kind;

static const char *const kind_names[KIND_COUNT] = {"gas",    "mixed", "dense",  "tiny", "thin", "clusters",
                                                   "giants", "pile",  "bullet", "far",  "heap", "coarse"};

// Returns a random number in [0, 1), and advances the generator's state.
static inline double draw(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)((*state ^ *state >> 29) * 0xbf58476d1ce4e5b9U >> 11) * 0x1p-53;
}

static inline double draw_between(uint64_t *state, double low, double high)
{
    return low + (high - low) * draw(state);
}

// Returns true with the probability `chance`.
static inline bool draw_chance(uint64_t *state, double chance)
{
    return draw(state) < chance;
}

// The box of a random world, and the number and sizes of its balls. Lengths are in typical radii.
typedef struct world_layout {
    world_kind kind;
    size_t count;
    double scale; // the typical radius, by which all lengths are multiplied
    double corner[2], side[2];
    double region[2]; // the sides of the region that the balls start in
    bool periodic;
    bool varied; // radii and masses differ from ball to ball
} world_layout;

static inline world_layout draw_layout(uint64_t *state, world_kind kind, size_t max_balls)
{
    world_layout layout = {.kind = kind, .scale = 1};
    double fraction = draw(state);
    layout.count = kind == KIND_TINY ? (size_t)(6 * fraction) : (size_t)((double)max_balls * (0.1 + 0.9 * fraction));
    layout.periodic = kind != KIND_PILE && draw_chance(state, 0.5);
    layout.varied = draw_chance(state, kind == KIND_GAS ? 0 : 0.6) || kind == KIND_MIXED;
    double area = (double)layout.count * (kind == KIND_DENSE || kind == KIND_PILE ? 6 : kind == KIND_GIANTS ? 40 : 11);
    double aspect = draw_between(state, 0.6, 1.6);
    double width = kind == KIND_THIN ? draw_between(state, 6.1, 14) : fmax(sqrt(area) * aspect, 6.1);
    int axis = draw_chance(state, 0.5);
    layout.side[axis] = layout.region[axis] = width;
    layout.side[!axis] = layout.region[!axis] = fmax(area / width, draw_between(state, 6.1, 9));
    if (kind == KIND_CLUSTERS) {
        layout.side[0] = draw_between(state, 2e3, 9e5);
        layout.side[1] = draw_between(state, 2e3, 9e5);
    }
    if (kind == KIND_FAR) {
        layout.scale = draw_chance(state, 0.5) ? 1e-9 : 1e9;
        layout.corner[0] = 3e6;
        layout.corner[1] = -4e6;
    }
    return layout;
}

// Returns ball number `index`. Ids are scrambled so that their order is not that of adding, and in a varied world they
// need more than 32 bits.
static inline bp_ball draw_ball(uint64_t *state, const world_layout *layout, size_t index)
{
    double radius = layout->varied ? draw_between(state, 0.5, 1.5) : 1;
    if (layout->kind == KIND_GIANTS) { // radii have a density of r^-3, and the first is nearly the largest allowed
        double largest = fmin(layout->side[0], layout->side[1]) / 4.1;
        radius = index ? fmin(0.6 / sqrt(1 - draw(state)), largest) : largest;
    }
    double position[2];
    double speed[2];
    for (int axis = 0; axis < 2; axis++) {
        double along = layout->kind == KIND_HEAP && index % 8 == 0 ? 0.5 : draw(state);
        position[axis] = along * layout->region[axis];
        if (layout->kind == KIND_CLUSTERS) // a cluster in each of three corners, which meet in a periodic box
            position[axis] = index % 3 == (size_t)axis ? layout->side[axis] - position[axis] / 2 : position[axis] / 2;
        speed[axis] = draw_between(state, -2.5, 2.5) * (layout->kind == KIND_BULLET && index == 0 ? 40 : 1);
        speed[axis] *= index % 11 != 10; // some start at rest
    }
    double mass = layout->varied ? radius * radius * draw_between(state, 0.5, 2) : 1;
    return (bp_ball){.x = (layout->corner[0] + position[0]) * layout->scale,
                     .y = (layout->corner[1] + position[1]) * layout->scale,
                     .vx = speed[0] * layout->scale,
                     .vy = speed[1] * layout->scale,
                     .radius = radius * layout->scale,
                     .mass = mass,
                     .id = ((uint64_t)index * 2654435761U + 7) % 4294967311U * (layout->varied ? 1000003 : 1),
                     .colour = (uint32_t)index};
}

// Gives a world random physics. The statuses are joined with |, so the result only says whether any call failed.
static inline bp_status draw_settings(uint64_t *state, const world_layout *layout, bp_world *world)
{
    bool pile = layout->kind == KIND_PILE;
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
        status |= bp_world_set_gravity(world, sideways * layout->scale, (pile ? -8 : -1) * layout->scale);
    if (draw_chance(state, 0.15))
        status |= bp_world_set_squash(world, 0.25);
    if (draw_chance(state, 0.15))
        status |= bp_world_set_lifespan(world, 2);
    if (draw_chance(state, 0.3))
        status |= bp_world_set_nudge(world, 0.3 * layout->scale);
    status |= bp_world_set_dt(world, layout->kind == KIND_COARSE ? draw_between(state, 0.5, 30)
                                                                 : draw_between(state, 0.02, 0.1));
    // Most worlds get fixed substeps, because the deep overlaps of a random start need very many automatic ones.
    if (draw_chance(state, 0.75) || layout->kind == KIND_COARSE || layout->kind == KIND_HEAP)
        status |= bp_world_set_substeps(world, 1 + (uint32_t)(3 * draw(state)));
    return status;
}

// May give a wall a restitution or a temperature, and if it is an obstacle, a velocity or a shake.
static inline bp_status draw_wall_settings(uint64_t *state, const world_layout *layout, bp_world *world, uint32_t id)
{
    bp_wall wall;
    if (bp_world_read_wall(world, id, &wall) != BP_OK) // the sides of a periodic axis are not walls
        return BP_OK;
    double dt = bp_world_get_dt(world), speed = layout->scale * fmin(3, 1 / dt);
    if (draw_chance(state, 0.4))
        wall.restitution = draw(state);
    if (draw_chance(state, 0.25))
        wall.temperature = 3 * draw(state) * layout->scale * layout->scale;
    if (wall.lines && draw_chance(state, 0.4)) {
        wall.vx = draw_between(state, -speed, speed);
        wall.vy = draw_between(state, -speed, speed);
        wall.until = draw_between(state, 2, 60) * dt;
    }
    if (wall.lines && draw_chance(state, 0.25)) {
        wall.shake_x = draw(state) * layout->scale / 2;
        wall.shake_y = draw(state) * layout->scale / 2;
        wall.shake_period = draw_between(state, 20, 60) * dt;
    }
    return bp_world_write_wall(world, &wall);
}

// Adds up to four obstacles, each a set of pegs or a chain of lines. They may lie on balls, cross each other and stick
// out of the box. Then draws the settings of every wall.
static inline bp_status draw_walls(uint64_t *state, const world_layout *layout, bp_world *world)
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
                    (layout->corner[axis] + draw_between(state, -0.1, 1.1) * layout->region[axis]) * layout->scale;
        for (size_t i = 0; i < count; i++)
            lines[i] = (bp_line){points[i][0], points[i][1], points[i + !pegs][0], points[i + !pegs][1]};
        status =
            bp_world_add_wall(world, lines, count, draw_chance(state, 0.5) ? 2 * draw(state) * layout->scale : 0, &id);
    }
    for (uint32_t wall = 0; wall <= id && status == BP_OK; wall++)
        status = draw_wall_settings(state, layout, world, wall);
    return status;
}

// Returns the world of a seed, or NULL if the library refuses a call. Its kind is seed % KIND_COUNT. Only if
// `with_obstacles` is set may it have obstacles, hot walls, or just one periodic axis.
static inline bp_world *draw_world(uint64_t seed, size_t max_balls, bool with_obstacles)
{
    uint64_t state = seed * 0x9e3779b97f4a7c15U + 1;
    world_layout layout = draw_layout(&state, (world_kind)(seed % KIND_COUNT), max_balls);
    bp_boundary boundary = layout.periodic ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_WALLS;
    if (with_obstacles && layout.periodic)
        boundary = (bp_boundary)(1 + seed / KIND_COUNT % 3);
    bp_world *world = NULL;
    bp_status status = bp_world_create(&world, layout.corner[0] * layout.scale, layout.corner[1] * layout.scale,
                                       layout.side[0] * layout.scale, layout.side[1] * layout.scale, boundary);
    if (status == BP_OK)
        status = draw_settings(&state, &layout, world);
    if (status == BP_OK)
        status = bp_world_set_unwrapping(world, layout.count % 3 != 0);
    for (size_t index = 0; index < layout.count && status == BP_OK; index++) {
        bp_ball ball = draw_ball(&state, &layout, index);
        status = bp_world_add_with_ids(world, &ball, 1);
    }
    if (status == BP_OK && with_obstacles)
        status = draw_walls(&state, &layout, world);
    if (status == BP_OK)
        return world;
    bp_world_destroy(world);
    return NULL;
}

static inline bp_world *random_world(uint64_t seed, size_t max_balls)
{
    return draw_world(seed, max_balls, false);
}

#endif
