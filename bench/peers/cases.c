// Builds the world of a case (one world at one size, on which ballpit-peers times every engine), warms it up, and saves
// it in the units that peer.h promises to the engines.
#include "bench/peers/cases.h"

#include "analysis/energy.h"
#include "analysis/sample.h"
#include "analysis/theory.h"
#include "app/source.h"
#include "base/atomic_file.h"
#include "base/error.h"
#include "engine/inspect.h"
#include "scene/builtin/builtin.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHECK_INTERVAL = 60,     // the warm-up tests for a steady state after this many steps
    MAX_WARMUP_STEPS = 2000, // a limit is needed, since a very dilute gas or a shaken pile never becomes steady
    MIN_BALLS = 100,         // with fewer, the statistics that validate an engine mean nothing
    MAX_WINDOW = 400,        // the longest collision window, in steps
};

#define SETTLED_SPEED 0.02 // a pile has settled once its rms speed is below this times sqrt(gravity * largest radius)

// The lengths of the two measuring windows of bp_case_header, in collisions per ball. The first gives enough collisions
// to count, but too few for a ball to meet the same neighbour again.
#define COLLISION_WINDOW 0.24
#define ENERGY_WINDOW 10.0

const char *bp_cases_scene(const char *name)
{
    return strcmp(name, "dilute") == 0 ? "gas" : name;
}

bool bp_cases_is_gas(const char *name)
{
    const bp_builtin *builtin = bp_builtin_find(bp_cases_scene(name));
    return builtin && builtin->family == BP_FAMILY_GAS;
}

static bp_status start_world(const bp_case *input, bp_start *start)
{
    bp_options options = bp_options_default();
    if (input->balls > 0) {
        options.balls = input->balls;
        bp_options_set_given(&options, BP_OPTION_BALLS);
    }
    bp_status status = strcmp(input->name, "dilute") == 0 ? bp_options_set(&options, "packing", "0.05") : BP_OK;
    start->world = NULL;
    return status == BP_OK ? bp_source_start(bp_cases_scene(input->name), &options, start) : status;
}

// Returns a description of something in the world that other engines cannot simulate, or NULL.
static const char *unsupported_feature(const bp_world *world)
{
    if (bp_census_has_custom_walls(world))
        return "obstacles, or a side with a restitution or a temperature of its own";
    if (bp_world_get_mode(world) != BP_MODE_ELASTIC || bp_world_get_separation(world) != BP_SEPARATION_REWIND)
        return "a mode or a separation that is ballpit's alone";
    if (bp_world_get_squash(world) > 0 || bp_world_get_lifespan(world) > 0)
        return "a squash or a lifespan";
    return bp_world_count(world) < MIN_BALLS ? "under 100 balls, too few to validate an engine" : NULL;
}

bp_status bp_cases_check(const bp_case *input, bool for_broadphases)
{
    bp_start start;
    bp_status status = start_world(input, &start);
    const char *feature = status == BP_OK && !for_broadphases ? unsupported_feature(start.world) : NULL;
    if (feature)
        status = bp_error_set(BP_ERROR_ARGUMENT, "%s cannot be run in other engines: it has %s", input->name, feature);
    else if (status == BP_OK && bp_world_count(start.world) == 0)
        status = bp_error_set(BP_ERROR_ARGUMENT, "%s has no balls", input->name);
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

// Returns whether the balls will come to rest in a plain pile on the floor of the box.
static bool is_pile(const bp_world *world)
{
    return gravity_of(world) > 0 && bp_world_get_restitution(world) < 1 && !bp_census_take(world, 1).has_obstacles;
}

// Returns whether a pile has settled, or a gas has had enough collisions since `start` to lose the order of its
// starting lattice.
static bool is_steady(const bp_world *world, const bp_sample *start)
{
    if (bp_world_get_mode(world) == BP_MODE_NONE || bp_world_get_lifespan(world) > 0)
        return true;
    bp_sample now = bp_sample_take(world);
    if (!is_pile(world))
        return bp_sample_collisions_per_ball(start, &now) >= bp_theory_melting_collisions(0);
    double square_speed = 2 * bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY) / now.census.mass;
    return square_speed < pow(SETTLED_SPEED, 2) * gravity_of(world) * now.census.largest_radius;
}

// Steps the world to a steady state, or for the scene's own warm-up if it has one. Then counts substeps and collisions:
// in a gas for about as many steps as the warm-up took, and in a pile for a few steps.
static bp_status warm_up(bp_case *input, const bp_start *start)
{
    bp_world *world = start->world;
    bp_sample first = bp_sample_take(world);
    bool given = bp_options_given(&start->options, BP_OPTION_WARMUP);
    bp_status status = bp_world_step(world, given ? start->options.warmup : CHECK_INTERVAL);
    for (int steps = 0; !given && steps < MAX_WARMUP_STEPS && status == BP_OK && !is_steady(world, &first);
         steps += CHECK_INTERVAL)
        status = bp_world_step(world, CHECK_INTERVAL);
    bp_sample before = bp_sample_take(world);
    double counted = is_pile(world)
                         ? BP_PEER_STRIDE
                         : fmin(fmax((double)(before.steps - first.steps), CHECK_INTERVAL), MAX_WARMUP_STEPS);
    if (status == BP_OK)
        status = bp_world_step(world, (uint64_t)counted);
    bp_sample after = bp_sample_take(world);
    input->balls = bp_world_count(world);
    input->substeps = (double)(after.substeps - before.substeps) / counted;
    input->collisions = bp_sample_collisions_per_ball(&before, &after) / counted;
    input->over_theory = bp_cases_is_gas(input->name) ? bp_sample_collision_rate(&before, &after) /
                                                            bp_census_expected_collision_rate(&before.census)
                                                      : NAN;
    return status;
}

// ---- Saving ---------------------------------------------------------------------------------------------------------

// The engines' units of length, mass and time, measured in the world's own units.
typedef struct units {
    double length, mass, time;
} units;

// The units are the mean radius and the mean mass. If all balls are equal, their value is used directly, so that it
// becomes exactly 1.
static units choose_units(const bp_world *world, const bp_census *census, const bp_ball *balls)
{
    double radii = 0, count = (double)census->balls;
    for (size_t index = 0; index < census->balls; index++)
        radii += balls[index].radius;
    return (units){census->smallest_radius == census->largest_radius ? census->smallest_radius : radii / count,
                   census->lightest == census->heaviest ? census->lightest : census->mass / count,
                   bp_world_get_dt(world) / BP_PEER_DT};
}

// Rounds a number of steps to a positive multiple of BP_PEER_STRIDE.
static int whole_strides(double steps)
{
    return BP_PEER_STRIDE * (int)fmax(round(steps / BP_PEER_STRIDE), 1);
}

// Describes the world in the engines' units, and chooses the lengths of their runs. A pile's warm-up is about the time
// that a ball takes to fall twice the pile's depth, and its timed run is half as long.
static bp_case_header make_header(const bp_case *input, const bp_world *world, const bp_census *census, units unit)
{
    double width, height, gravity_x, gravity_y, acceleration = unit.length / (unit.time * unit.time);
    bp_world_get_box(world, NULL, NULL, &width, &height);
    bp_world_get_gravity(world, &gravity_x, &gravity_y);
    bp_case_header header = {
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
                  .collision_rate = input->collisions / BP_PEER_DT},
        .warmup = BP_PEER_STRIDE,
        .collision_window = whole_strides(fmin(COLLISION_WINDOW / input->collisions, MAX_WINDOW)),
    };
    if (is_pile(world)) {
        double depth = // twice the height of the centre of mass
            2 * (bp_energy_total(world) - bp_energy_minimum(world, census->mass)) / census->mass / gravity_of(world);
        header.collision_window =
            whole_strides(fmin(sqrt(depth / gravity_of(world)) / bp_world_get_dt(world), MAX_WINDOW));
        header.world.depth = depth / unit.length;
        header.warmup = 2 * header.collision_window;
    }
    header.energy_window =
        whole_strides(fmin(fmax(ENERGY_WINDOW / input->collisions, 4 * header.collision_window), 4 * MAX_WINDOW));
    return header;
}

// Writes the balls in order of id. Ids are shuffled, so no engine gets its input already sorted by position.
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

static bp_status save_for_engines(bp_case *input, bp_world *world, const char *path)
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
        input->header = make_header(input, world, &census, unit);
        fwrite(&input->header, sizeof input->header, 1, output.file);
        write_balls(output.file, world, balls, unit);
        status = bp_atomic_file_finish(&output, BP_OK);
    }
    free(balls);
    return status;
}

bp_status bp_cases_save(bp_case *input, bool for_broadphases, const char *path)
{
    bp_start start;
    bp_status status = start_world(input, &start);
    if (status == BP_OK)
        status = warm_up(input, &start);
    if (status == BP_OK && input->balls == 0)
        status = bp_error_set(BP_ERROR_ARGUMENT, "no balls are left after the warm-up");
    if (status == BP_OK)
        status = for_broadphases ? bp_world_save(start.world, path) : save_for_engines(input, start.world, path);
    bp_world_destroy(start.world);
    return status;
}
