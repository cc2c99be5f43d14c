// The experiments of `ballpit validate` that test walls: a gas against a still, moving or hot wall, and single bounces
// whose outcome is known exactly.
#include "analysis/validate/experiments.h"

#include "analysis/distributions.h"
#include "analysis/energy.h"
#include "analysis/sample.h"
#include "analysis/theory.h"
#include "scene/builtin/builder.h"

#include <math.h>

static const double RADIUS = 1;        // the default radius of a ball
static const double MELTING_TIME = 50; // the simulated time in which a gas leaves its starting lattice

enum { LINE = BP_WALL_TOP + 1 }; // the id of a world's first obstacle, which follows those of the box's four sides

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

static bp_status set_line_velocity(bp_world *world, double vx, double vy)
{
    bp_wall line = read_wall(world, LINE);
    line.vx = vx;
    line.vy = vy;
    return bp_world_write_wall(world, &line);
}

// ---- Gases ----------------------------------------------------------------------------------------------------------

// Builds a gas in a channel that is periodic along y, between the box's left side and a line (a straight obstacle), and
// runs it until its starting lattice has melted:
//
//     | o   o  o    o   o |         |
//     |   o   o   o    o  | <--     |
//
// `length` is the distance over which the balls' centres can range. The centres stay a radius from each end, so the
// ends are `length` plus a diameter apart. The remaining effect of the ends on the bulk is of the order of 1 / length.
static bp_status start_channel(const bp_experiment_state *experiment, uint64_t balls, double length, uint64_t replica,
                               bp_world **world)
{
    bp_scene scene = {.options = bp_experiments_options(experiment, balls, replica)};
    double height = bp_builder_gas_area(&scene) / length, end = length + 2 * RADIUS;
    scene.options.boundary = BP_BOUNDARY_PERIODIC_Y;
    bp_builder_set_box(&scene, end + 10 * RADIUS, height);
    bp_builder_set_region(bp_builder_add_group(&scene, "gas", 0), 0, 0, end, height);
    bp_start start = {0};
    bp_status status = bp_builder_add_wall(&scene, "line", 0, (double[]){end, 0, end, height}, 2);
    if (status == BP_OK)
        status = bp_scene_build(&scene, &(bp_options){0}, &start);
    bp_scene_walls_free(&scene.walls);
    *world = start.world;
    return status == BP_OK ? run_for(*world, MELTING_TIME) : status;
}

// Compresses a gas to half its length with a piston. The energy that the gas gains must equal the piston's work.
bp_status bp_wall_experiments_work(bp_experiment_state *experiment)
{
    const double length = 200;
    bp_world *world;
    bp_status status = start_channel(experiment, experiment->quick ? 512 : 4096, length, 0, &world);
    if (status != BP_OK)
        return bp_experiments_finish_world(experiment, world, status);
    double before = bp_energy_total(world), work_before = read_wall(world, LINE).work;
    status = set_line_velocity(world, -experiment->parameter, 0);
    if (status == BP_OK)
        status = run_for(world, length / 2 / experiment->parameter);
    double work = read_wall(world, LINE).work - work_before;
    bp_experiments_record(experiment, "energy gained / work - 1", (bp_energy_total(world) - before) / work - 1, 0,
                          "conservation");
    return bp_experiments_finish_world(experiment, world, status);
}

// Uses Simpson's rule to average the compressibility factor Z over the logarithm of the density, as the area fraction
// goes from `packing` to `packing * ratio`.
static double mean_compressibility(double packing, double ratio)
{
    return (bp_theory_compressibility(packing) + 4 * bp_theory_compressibility(packing * sqrt(ratio)) +
            bp_theory_compressibility(packing * ratio)) /
           6;
}

// Measures the heating in a slow adiabatic compression. In two dimensions E = N kT, so dE = -P dA gives
// d ln T = Z d ln density, where Z is the compressibility factor. The piston moves at 1/25 of the speed of sound.
bp_status bp_wall_experiments_compression(bp_experiment_state *experiment)
{
    const double length = 400, speed = 0.1, stroke = 120, ratio = length / (length - stroke);
    bp_average slope = {0};
    bp_status status = BP_OK;
    for (uint64_t replica = 0; replica < 5 && status == BP_OK; replica++) {
        bp_world *world;
        status = start_channel(experiment, experiment->quick ? 256 : 1024, length, replica, &world);
        double before = bp_energy_total(world);
        if (status == BP_OK)
            status = set_line_velocity(world, -speed, 0);
        if (status == BP_OK)
            status = run_for(world, stroke / speed);
        bp_experiments_accumulate(&slope, log(bp_energy_total(world) / before) / log(ratio));
        status = bp_experiments_finish_world(experiment, world, status);
    }
    bp_experiments_record_average(experiment, "d ln T / d ln density", slope,
                                  mean_compressibility(experiment->options.packing, ratio), "Kolafa-Rottner");
    return status;
}

// Compares the force on the line with the pressure P from the virial theorem. In a time t the line should receive the
// impulse P * height * t, so the impulse times the channel's length should equal P * area * t.
bp_status bp_wall_experiments_force(bp_experiment_state *experiment)
{
    const double length = 200;
    bp_world *world;
    bp_status status = start_channel(experiment, experiment->quick ? 512 : 4096, length, 0, &world);
    bp_average ratio = {0};
    for (int block = 0; block < BP_EXPERIMENT_BLOCKS && status == BP_OK; block++) {
        bp_sample before = bp_sample_take(world);
        double impulse = -read_wall(world, LINE).impulse_x;
        status = run_for(world, experiment->quick ? 50 : 100);
        bp_sample after = bp_sample_take(world);
        impulse += read_wall(world, LINE).impulse_x;
        bp_pressure_integral integral = bp_sample_integrate(&before, &after);
        bp_experiments_accumulate(&ratio, impulse * length / (integral.kinetic + integral.collisional));
    }
    bp_experiments_record_average(experiment, "force on a line / pressure", ratio, 1, "virial theorem");
    return bp_experiments_finish_world(experiment, world, status);
}

// Gives both ends of the channel a temperature. The gas must reach that temperature, with Maxwell's speeds. The channel
// is short, so that heat crosses it soon.
bp_status bp_wall_experiments_heat(bp_experiment_state *experiment)
{
    enum { SAMPLES = 20 }; // per block
    static const uint32_t ends[] = {BP_WALL_LEFT, LINE};
    bp_world *world;
    uint64_t balls = experiment->quick ? 1024 : 4096;
    bp_status status = start_channel(experiment, balls, 20, 0, &world);
    for (int end = 0; end < 2 && status == BP_OK; end++) {
        bp_wall wall = read_wall(world, ends[end]);
        wall.temperature = experiment->parameter;
        status = bp_world_write_wall(world, &wall);
    }
    if (status == BP_OK)
        status = run_for(world, 200);
    bp_average temperature = {0}, ratio = {0}, distance = {0};
    for (int block = 0; block < BP_EXPERIMENT_BLOCKS && status == BP_OK; block++) {
        double temperature_sum = 0, ratio_sum = 0;
        for (int sample = 0; sample < SAMPLES && status == BP_OK; sample++) {
            status = run_for(world, experiment->quick ? 2 : 3);
            bp_census census = bp_census_take(world, 0);
            bp_speed_distribution speeds = bp_distributions_measure_speeds(world, &census);
            temperature_sum += census.temperature;
            ratio_sum += speeds.moment_ratio;
            if (sample == 0)
                bp_experiments_accumulate(&distance, speeds.maxwell_distance);
        }
        bp_experiments_accumulate(&temperature, temperature_sum / SAMPLES);
        bp_experiments_accumulate(&ratio, ratio_sum / SAMPLES);
    }
    bp_experiments_record_average(experiment, "kT", temperature, experiment->parameter, "the walls'");
    bp_experiments_record_average(experiment, "<v^4>/<v^2>^2", ratio, 2, "Maxwell");
    bp_experiments_record_average(experiment, "distance", distance, 0, "Maxwell");
    // N speeds that are truly Maxwell's have a mean Kolmogorov-Smirnov distance of 0.87 / sqrt(N).
    experiment->measurements[2].extra_tolerance = 0.87 / sqrt((double)balls);
    return bp_experiments_finish_world(experiment, world, status);
}

// ---- One or two balls -----------------------------------------------------------------------------------------------

static bp_status create_box(const bp_experiment_state *experiment, double width, double height, const bp_ball *balls,
                            size_t count, bp_world **world)
{
    bp_status status = bp_world_create(world, 0, 0, width, height, BP_BOUNDARY_WALLS);
    if (status == BP_OK)
        status = bp_options_apply(&experiment->options, *world);
    return status == BP_OK ? bp_world_add(*world, balls, count, NULL) : status;
}

// One bounce of a ball that starts at (10, 20) with the velocity (1, 0), off an obstacle of thickness 2.
typedef struct bounce {
    bp_line line;
    double velocity[2];     // the obstacle's velocity
    double time, normal[2]; // the exact time of contact, and the unit normal from the obstacle towards the ball
} bounce;

// Simulates a bounce, and records how far the final velocity and position are from those of an exact reflection.
static bp_status check_bounce(bp_experiment_state *experiment, const bounce *exact)
{
    const double duration = 12;
    bp_ball ball = {.x = 10, .y = 20, .vx = 1, .radius = RADIUS, .mass = 1};
    double closing_speed = (exact->velocity[0] - ball.vx) * exact->normal[0] + exact->velocity[1] * exact->normal[1];
    double vx = ball.vx + 2 * closing_speed * exact->normal[0], vy = 2 * closing_speed * exact->normal[1];
    double x = ball.x + ball.vx * exact->time + vx * (duration - exact->time);
    double y = ball.y + vy * (duration - exact->time);

    bp_world *world;
    bp_status status = create_box(experiment, 40, 40, &ball, 1, &world);
    if (status == BP_OK)
        status = bp_world_add_wall(world, &exact->line, 1, 2, NULL);
    if (status == BP_OK)
        status = set_line_velocity(world, exact->velocity[0], exact->velocity[1]);
    if (status == BP_OK)
        status = run_for(world, duration);
    if (status == BP_OK)
        status = bp_world_read_all(world, &ball, 1);
    bp_experiments_record(experiment, "error of velocity", hypot(ball.vx - vx, ball.vy - vy), 0, "closed form");
    bp_experiments_record(experiment, "error of position", hypot(ball.x - x, ball.y - y), 0, "closed form");
    return bp_experiments_finish_world(experiment, world, status);
}

// A peg is a line of zero length. At contact the centres of the ball and the peg are 2 apart: 1.6 in x and 1.2 in y.
bp_status bp_wall_experiments_peg(bp_experiment_state *experiment)
{
    return check_bounce(experiment, &(bounce){{17.7, 18.8, 17.7, 18.8}, {0, 0}, 6.1, {-0.8, 0.6}});
}

// The paddle is a slanted, moving line. The ball's centre starts at a distance of 8 from the line, and they touch at 2,
// so the gap to close is 6. Along the normal, the ball approaches at the speed 0.8 and the line at 0.55.
bp_status bp_wall_experiments_paddle(bp_experiment_state *experiment)
{
    return check_bounce(experiment, &(bounce){{11, 8, 29, 32}, {-0.5, 0.25}, 6 / 1.35, {-0.8, 0.6}});
}

// Galperin's billiard. A heavy ball runs into a light one, which then bounces between it and the wall until the heavy
// ball has turned round. If the ratio of the masses is 100^k, the number of collisions is the first k + 1 digits of pi.
// The last collision comes before time 80, and no ball reaches the far side of the box by time 100.
bp_status bp_wall_experiments_pi(bp_experiment_state *experiment)
{
    const bp_ball balls[] = {{.x = 6, .y = 5, .radius = 1, .mass = 1},
                             {.x = 13, .y = 5, .vx = -1, .radius = 1, .mass = pow(100, experiment->parameter)}};
    bp_world *world;
    bp_status status = create_box(experiment, 120, 10, balls, 2, &world);
    if (status == BP_OK)
        status = bp_world_step(world, (uint64_t)(100 / bp_world_get_dt(world)));
    uint64_t collisions = bp_world_total(world, BP_TOTAL_COLLISIONS) + bp_world_total(world, BP_TOTAL_WALL_COLLISIONS);
    bp_experiments_record(experiment, "collisions", (double)collisions, floor(BP_PI * pow(10, experiment->parameter)),
                          "Galperin");
    return bp_experiments_finish_world(experiment, world, status);
}
