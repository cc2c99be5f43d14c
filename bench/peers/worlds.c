#include "bench/peers/worlds.h"

#include "analysis/energy.h"
#include "analysis/sample.h"
#include "analysis/theory.h"
#include "base/atomic_file.h"
#include "base/error.h"
#include "engine/inspect.h"
#include "scene/builtin/builtin.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIXING_STEPS = 60,  // between two looks at whether a world is warm
    MOST_STEPS = 2000,  // of a warm-up: a very thin gas does not melt, and a shaken pile does not settle
    FEWEST_BALLS = 100, // for a proof of work to mean anything
    MOST_WINDOW = 400,
};

#define SETTLED_SPEED 0.02     // the root mean square, over the root of gravity times the radius
#define WINDOW_COLLISIONS 0.24 // of each ball: enough to count, and too few for a ball to meet the same neighbour again
#define AUDIT_COLLISIONS 10.0  // of each ball

const char *bp_worlds_scene(const char *name)
{
    return strcmp(name, "dilute") == 0 ? "gas" : name;
}

bool bp_worlds_is_gas(const char *name)
{
    const bp_builtin *builtin = bp_builtin_find(bp_worlds_scene(name));
    return builtin && builtin->family == BP_FAMILY_GAS;
}

static bp_status start_world(const bp_saved_world *saved, bp_starter *starter, bp_start *start)
{
    bp_options options = bp_options_default();
    if (saved->balls > 0) {
        options.balls = saved->balls;
        bp_options_mark(&options, BP_OPTION_BALLS);
    }
    bp_status status = strcmp(saved->name, "dilute") == 0 ? bp_options_set(&options, "packing", "0.05") : BP_OK;
    start->world = NULL;
    return status == BP_OK ? starter(bp_worlds_scene(saved->name), &options, start) : status;
}

static const char *what_no_peer_has(const bp_world *world)
{
    if (bp_census_has_custom_walls(world))
        return "obstacles, or a side with a restitution or a temperature of its own";
    if (bp_world_get_mode(world) != BP_MODE_ELASTIC || bp_world_get_separation(world) != BP_SEPARATION_REWIND)
        return "a mode or a separation that is ballpit's alone";
    if (bp_world_get_squash(world) > 0 || bp_world_get_lifespan(world) > 0)
        return "a squash or a lifespan";
    return bp_world_count(world) < FEWEST_BALLS ? "under 100 balls, too few for a proof of work" : NULL;
}

bp_status bp_worlds_check(const bp_saved_world *saved, bp_starter *starter, bool for_broadphases)
{
    bp_start start;
    bp_status status = start_world(saved, starter, &start);
    const char *fault = status == BP_OK && !for_broadphases ? what_no_peer_has(start.world) : NULL;
    if (fault)
        status = bp_error_set(BP_ERROR_ARGUMENT, "%s cannot be run in other engines: it has %s", saved->name, fault);
    else if (status == BP_OK && bp_world_count(start.world) == 0)
        status = bp_error_set(BP_ERROR_ARGUMENT, "%s has no balls", saved->name);
    bp_world_destroy(start.world);
    return status;
}

// ---- Warming up -----------------------------------------------------------------------------------------------------

static double gravity_of(const bp_world *world)
{
    double x, y;
    bp_world_get_gravity(world, &x, &y);
    return hypot(x, y);
}

static bool may_settle(const bp_world *world)
{
    return gravity_of(world) > 0 && bp_world_get_restitution(world) < 1 && !bp_census_take(world, 1).has_obstacles;
}

static bool has_settled(const bp_world *world)
{
    bp_census census = bp_census_take(world, 0);
    double square_speed = 2 * bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY) / census.mass;
    return may_settle(world) && square_speed < pow(SETTLED_SPEED, 2) * gravity_of(world) * census.largest_radius;
}

static bool is_warm(const bp_world *world, const bp_sample *start)
{
    if (bp_world_get_mode(world) == BP_MODE_NONE || bp_world_get_lifespan(world) > 0)
        return true;
    bp_sample now = bp_sample_take(world);
    return may_settle(world) ? has_settled(world)
                             : bp_sample_collisions_per_ball(start, &now) >= bp_theory_melting_collisions(0);
}

// A scene's own warm-up is taken as it is. A gas's collisions are then counted for as long again.
static bp_status warm_up(bp_saved_world *saved, const bp_start *start)
{
    bp_world *world = start->world;
    bp_sample first = bp_sample_take(world);
    bool asked = bp_options_given(&start->options, BP_OPTION_WARMUP);
    bp_status status = bp_world_step(world, asked ? start->options.warmup : MIXING_STEPS);
    for (int steps = 0; !asked && steps < MOST_STEPS && status == BP_OK && !is_warm(world, &first);
         steps += MIXING_STEPS)
        status = bp_world_step(world, MIXING_STEPS);
    bp_sample before = bp_sample_take(world);
    double counted =
        may_settle(world) ? BP_PEER_STRIDE : fmin(fmax((double)(before.steps - first.steps), MIXING_STEPS), MOST_STEPS);
    if (status == BP_OK)
        status = bp_world_step(world, (uint64_t)counted);
    bp_sample after = bp_sample_take(world);
    saved->balls = bp_world_count(world);
    saved->substeps = (double)(after.substeps - before.substeps) / counted;
    saved->collisions = bp_sample_collisions_per_ball(&before, &after) / counted;
    saved->over_theory = bp_worlds_is_gas(saved->name) ? bp_sample_collision_rate(&before, &after) /
                                                             bp_census_expected_collision_rate(&before.census)
                                                       : NAN;
    return status;
}

// ---- Saving ---------------------------------------------------------------------------------------------------------

// The world's own length, mass and time that are 1 for the engines.
typedef struct units {
    double length, mass, time;
} units;

static units choose_units(const bp_world *world, const bp_census *census, const bp_ball *balls)
{
    double radii = 0, count = (double)census->balls;
    for (size_t index = 0; index < census->balls; index++)
        radii += balls[index].radius;
    return (units){census->smallest_radius == census->largest_radius ? census->smallest_radius : radii / count,
                   census->lightest == census->heaviest ? census->lightest : census->mass / count,
                   bp_world_get_dt(world) / BP_PEER_DT};
}

static int whole_strides(double steps)
{
    return BP_PEER_STRIDE * (int)fmax(round(steps / BP_PEER_STRIDE), 1);
}

// A pile settles for about as long as a ball takes to fall twice its depth, and is then watched for half of that.
static bp_world_header describe(const bp_saved_world *saved, const bp_world *world, const bp_census *census, units unit)
{
    double width, height, gravity_x, gravity_y, acceleration = unit.length / (unit.time * unit.time);
    bp_world_get_box(world, NULL, NULL, &width, &height);
    bp_world_get_gravity(world, &gravity_x, &gravity_y);
    bp_world_header header = {
        .world = {.count = census->balls,
                  .width = width / unit.length,
                  .height = height / unit.length,
                  .periodic_x = bp_inspect_is_periodic(world, 0),
                  .periodic_y = bp_inspect_is_periodic(world, 1),
                  .gravity_x = gravity_x / acceleration,
                  .gravity_y = gravity_y / acceleration,
                  .restitution = bp_world_get_restitution(world),
                  .wall_restitution = bp_world_get_wall_restitution(world),
                  .smallest_radius = census->smallest_radius / unit.length,
                  .largest_radius = census->largest_radius / unit.length,
                  .lightest = census->lightest / unit.mass,
                  .heaviest = census->heaviest / unit.mass,
                  .temperature = census->temperature / (unit.mass * acceleration * unit.length),
                  .collision_rate = saved->collisions / BP_PEER_DT},
        .warmup = BP_PEER_STRIDE,
        .window = whole_strides(fmin(WINDOW_COLLISIONS / saved->collisions, MOST_WINDOW)),
    };
    if (may_settle(world)) {
        double depth =
            2 * (bp_energy_total(world) - bp_energy_minimum(world, census->mass)) / census->mass / gravity_of(world);
        header.window = whole_strides(fmin(sqrt(depth / gravity_of(world)) / bp_world_get_dt(world), MOST_WINDOW));
        header.world.depth = depth / unit.length;
        header.warmup = 2 * header.window;
    }
    header.audit = whole_strides(fmin(fmax(AUDIT_COLLISIONS / saved->collisions, 4 * header.window), 4 * MOST_WINDOW));
    return header;
}

// The balls go in order of id, which is shuffled: no engine gets them sorted by place for free.
static void write_balls(FILE *file, const bp_world *world, const bp_ball *balls, units unit)
{
    size_t count = bp_world_count(world);
    double left, bottom, speed = unit.length / unit.time;
    bp_world_get_box(world, &left, &bottom, NULL, NULL);
    for (const bp_ball *ball = balls; ball < balls + count; ball++)
        fwrite(&(bp_peer_ball){(ball->x - left) / unit.length, (ball->y - bottom) / unit.length, ball->vx / speed,
                               ball->vy / speed},
               sizeof(bp_peer_ball), 1, file);
    for (const bp_ball *ball = balls; ball < balls + count; ball++)
        fwrite(&(double){ball->radius / unit.length}, sizeof(double), 1, file);
    for (const bp_ball *ball = balls; ball < balls + count; ball++)
        fwrite(&(double){ball->mass / unit.mass}, sizeof(double), 1, file);
}

static bp_status save_for_engines(bp_saved_world *saved, bp_world *world, const char *path)
{
    bp_census census = bp_census_take(world, 0);
    bp_ball *balls = calloc(census.balls, sizeof *balls);
    if (!balls)
        return bp_error_set(BP_ERROR_MEMORY, "there is no memory for a copy of %zu balls", census.balls);
    bp_atomic_file output;
    bp_status status = bp_world_read_all(world, balls, census.balls);
    if (status == BP_OK)
        status = bp_atomic_file_open(&output, path);
    if (status == BP_OK) {
        units unit = choose_units(world, &census, balls);
        saved->header = describe(saved, world, &census, unit);
        fwrite(&saved->header, sizeof saved->header, 1, output.file);
        write_balls(output.file, world, balls, unit);
        status = bp_atomic_file_finish(&output, BP_OK);
    }
    free(balls);
    return status;
}

bp_status bp_worlds_save(bp_saved_world *saved, bp_starter *starter, bool for_broadphases, const char *path)
{
    bp_start start;
    bp_status status = start_world(saved, starter, &start);
    if (status == BP_OK)
        status = warm_up(saved, &start);
    if (status == BP_OK && saved->balls == 0)
        status = bp_error_set(BP_ERROR_ARGUMENT, "no balls are left after the warm-up");
    if (status == BP_OK)
        status = for_broadphases ? bp_world_save(start.world, path) : save_for_engines(saved, start.world, path);
    bp_world_destroy(start.world);
    return status;
}
