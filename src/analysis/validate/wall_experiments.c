// The gases lie in a channel whose top and bottom are joined, between the box's left side and a line:
//
//     | o   o  o    o   o |         |        Centres stay a radius from each end, so the length that counts is
//     |   o   o   o    o  | <--     |        shorter by a diameter. What else the ends add is near 1 / length.
#include "analysis/validate/wall_experiments.h"

#include "analysis/energy.h"
#include "analysis/mark.h"
#include "analysis/speeds.h"
#include "analysis/theory.h"
#include "scene/builtin/arrange.h"

#include <math.h>

#define RADIUS 1.0
#define MELTING 50.0 // the time that a gas gets to forget its lattice

enum { LINE = BP_WALL_TOP + 1 }; // the id of a world's first obstacle

static bp_status run_for(bp_world *world, double time)
{
    return bp_world_step(world, (uint64_t)ceil(time / bp_world_get_dt(world)));
}

static bp_wall read_wall(const bp_world *world, uint32_t id)
{
    bp_wall wall = {0};
    bp_world_read_wall(world, id, &wall);
    return wall;
}

static bp_status steer_line(bp_world *world, double vx, double vy)
{
    bp_wall line = read_wall(world, LINE);
    line.vx = vx;
    line.vy = vy;
    return bp_world_write_wall(world, &line);
}

// ---- Gases ----------------------------------------------------------------------------------------------------------

typedef struct channel {
    bp_world *world;
    double length, height; // that the centres have
} channel;

static bp_status start_channel(const bp_experiment *experiment, uint64_t balls, double length, uint64_t replica,
                               channel *gas)
{
    bp_scene scene = {.options = bp_readings_options(experiment, balls, replica)};
    double height = bp_arrange_area(&scene) / length, end = length + 2 * RADIUS;
    scene.options.boundary = BP_BOUNDARY_PERIODIC_Y;
    bp_arrange_box(&scene, end + 10 * RADIUS, height);
    bp_arrange_region(bp_arrange_loose(&scene, "gas", 0), 0, 0, end, height);
    bp_start start = {0};
    bp_status status = bp_arrange_wall(&scene, "line", 0, (double[]){end, 0, end, height}, 2);
    if (status == BP_OK)
        status = bp_scene_build(&scene, &(bp_options){0}, &start);
    bp_scene_walls_free(&scene.walls);
    *gas = (channel){start.world, length, height};
    return status == BP_OK ? run_for(gas->world, MELTING) : status;
}

bp_status bp_wall_experiments_work(bp_experiment *experiment)
{
    channel gas;
    bp_status status = start_channel(experiment, experiment->quick ? 512 : 4096, 200, 0, &gas);
    double before = bp_energy_total(gas.world), work_before = read_wall(gas.world, LINE).work;
    if (status == BP_OK)
        status = steer_line(gas.world, -experiment->parameter, 0);
    if (status == BP_OK)
        status = run_for(gas.world, gas.length / 2 / experiment->parameter);
    double work = read_wall(gas.world, LINE).work - work_before;
    bp_readings_note(experiment, "energy gained / work - 1", (bp_energy_total(gas.world) - before) / work - 1, 0,
                     "conservation");
    return bp_readings_finish(experiment, gas.world, status);
}

// By Simpson's rule, over the logarithm of the density.
static double mean_compressibility(double packing, double ratio)
{
    return (bp_theory_compressibility(packing) + 4 * bp_theory_compressibility(packing * sqrt(ratio)) +
            bp_theory_compressibility(packing * ratio)) /
           6;
}

// In two dimensions E = N kT, so dE = -P dA is d ln T = Z d ln density. The piston has 1/25 of the speed of sound.
bp_status bp_wall_experiments_compression(bp_experiment *experiment)
{
    const double length = 400, speed = 0.1, stroke = 120, ratio = length / (length - stroke);
    bp_average slope = {0};
    bp_status status = BP_OK;
    for (uint64_t replica = 0; replica < 5 && status == BP_OK; replica++) {
        channel gas;
        status = start_channel(experiment, experiment->quick ? 256 : 1024, length, replica, &gas);
        double before = bp_energy_total(gas.world);
        if (status == BP_OK)
            status = steer_line(gas.world, -speed, 0);
        if (status == BP_OK)
            status = run_for(gas.world, stroke / speed);
        bp_readings_include(&slope, log(bp_energy_total(gas.world) / before) / log(ratio));
        status = bp_readings_finish(experiment, gas.world, status);
    }
    bp_readings_note_average(experiment, "d ln T / d ln density", slope,
                             mean_compressibility(experiment->options.packing, ratio), "Kolafa-Rottner");
    return status;
}

bp_status bp_wall_experiments_force(bp_experiment *experiment)
{
    channel gas;
    bp_status status = start_channel(experiment, experiment->quick ? 512 : 4096, 200, 0, &gas);
    bp_average ratio = {0};
    for (int block = 0; block < BP_READING_BLOCKS && status == BP_OK; block++) {
        bp_mark before = bp_mark_take(gas.world);
        double impulse = -read_wall(gas.world, LINE).impulse_x;
        status = run_for(gas.world, experiment->quick ? 50 : 100);
        bp_mark after = bp_mark_take(gas.world);
        impulse += read_wall(gas.world, LINE).impulse_x;
        bp_push push = bp_mark_push(&before, &after);
        bp_readings_include(&ratio, impulse * gas.length / (push.motion + push.collisions));
    }
    bp_readings_note_average(experiment, "force on a line / pressure", ratio, 1, "virial theorem");
    return bp_readings_finish(experiment, gas.world, status);
}

// The channel is short, so that heat crosses it soon.
bp_status bp_wall_experiments_heat(bp_experiment *experiment)
{
    enum { LOOKS = 20 }; // in each block
    static const uint32_t ends[] = {BP_WALL_LEFT, LINE};
    channel gas;
    uint64_t balls = experiment->quick ? 1024 : 4096;
    bp_status status = start_channel(experiment, balls, 20, 0, &gas);
    for (int end = 0; end < 2 && status == BP_OK; end++) {
        bp_wall wall = read_wall(gas.world, ends[end]);
        wall.temperature = experiment->parameter;
        status = bp_world_write_wall(gas.world, &wall);
    }
    if (status == BP_OK)
        status = run_for(gas.world, 200);
    bp_average temperature = {0}, ratio = {0}, distance = {0};
    for (int block = 0; block < BP_READING_BLOCKS && status == BP_OK; block++) {
        double sums[2] = {0};
        for (int look = 0; look < LOOKS && status == BP_OK; look++) {
            status = run_for(gas.world, experiment->quick ? 2 : 3);
            bp_census census = bp_census_take(gas.world, 0);
            bp_speeds speeds = bp_speeds_measure(gas.world, &census);
            sums[0] += census.temperature;
            sums[1] += speeds.moment_ratio;
            if (look == 0)
                bp_readings_include(&distance, speeds.maxwell_distance);
        }
        bp_readings_include(&temperature, sums[0] / LOOKS);
        bp_readings_include(&ratio, sums[1] / LOOKS);
    }
    bp_readings_note_average(experiment, "kT", temperature, experiment->parameter, "the walls'");
    bp_readings_note_average(experiment, "<v^4>/<v^2>^2", ratio, 2, "Maxwell");
    bp_readings_note_average(experiment, "distance", distance, 0, "Maxwell");
    experiment->readings[2].floor = 0.87 / sqrt((double)balls); // the mean distance of a true sample, by Kolmogorov
    return bp_readings_finish(experiment, gas.world, status);
}

// ---- One ball -------------------------------------------------------------------------------------------------------

// A ball leaves 10,20 at the velocity 1,0, and meets an obstacle of thickness 2 at a known time and along a known
// normal, which points at the ball.
typedef struct shot {
    bp_line line;
    double velocity[2]; // of the obstacle
    double time, normal[2];
} shot;

static bp_status shoot(bp_experiment *experiment, const shot *aim)
{
    const double duration = 12;
    bp_ball ball = {.x = 10, .y = 20, .vx = 1, .radius = RADIUS, .mass = 1};
    double closing = (aim->velocity[0] - ball.vx) * aim->normal[0] + aim->velocity[1] * aim->normal[1];
    double vx = ball.vx + 2 * closing * aim->normal[0], vy = 2 * closing * aim->normal[1];
    double x = ball.x + ball.vx * aim->time + vx * (duration - aim->time), y = ball.y + vy * (duration - aim->time);

    bp_world *world;
    bp_status status = bp_world_create(&world, 0, 0, 40, 40, BP_BOUNDARY_WALLS);
    if (status == BP_OK)
        status = bp_options_apply(&experiment->options, world);
    if (status == BP_OK)
        status = bp_world_add(world, &ball, 1, NULL);
    if (status == BP_OK)
        status = bp_world_add_wall(world, &aim->line, 1, 2, NULL);
    if (status == BP_OK)
        status = steer_line(world, aim->velocity[0], aim->velocity[1]);
    if (status == BP_OK)
        status = run_for(world, duration);
    if (status == BP_OK)
        status = bp_world_read_all(world, &ball, 1);
    bp_readings_note(experiment, "error of velocity", hypot(ball.vx - vx, ball.vy - vy), 0, "closed form");
    bp_readings_note(experiment, "error of position", hypot(ball.x - x, ball.y - y), 0, "closed form");
    return bp_readings_finish(experiment, world, status);
}

// At the touch the centres are 2 apart: 1.6 across and 1.2 up.
bp_status bp_wall_experiments_peg(bp_experiment *experiment)
{
    return shoot(experiment, &(shot){{17.7, 18.8, 17.7, 18.8}, {0, 0}, 6.1, {-0.8, 0.6}});
}

// The ball starts 8 from the line, so 6 from touching, and they close at 0.8 + 0.55.
bp_status bp_wall_experiments_paddle(bp_experiment *experiment)
{
    return shoot(experiment, &(shot){{11, 8, 29, 32}, {-0.5, 0.25}, 6 / 1.35, {-0.8, 0.6}});
}
