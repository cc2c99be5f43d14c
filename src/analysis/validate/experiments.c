#include "analysis/validate/experiments.h"

#include "analysis/energy.h"
#include "analysis/mark.h"
#include "analysis/species.h"
#include "analysis/speeds.h"
#include "analysis/theory.h"
#include "scene/builtin/builtin.h"

#include <float.h>
#include <math.h>

static bp_status start_gas(const bp_experiment *experiment, uint64_t balls, uint64_t replica, bp_world **world)
{
    bp_options options = bp_readings_options(experiment, balls, replica);
    bp_start start;
    bp_status status = bp_builtin_start("gas", &options, &start);
    *world = start.world;
    return status;
}

// The steps in which the mean ball should collide so often.
static uint64_t steps_for(const bp_world *world, double collisions_per_ball)
{
    bp_census census = bp_census_take(world, 0);
    bp_species species = bp_species_measure(world, &census);
    double rate = bp_species_expected_collision_rate(&species, &census);
    return (uint64_t)ceil(collisions_per_ball / (rate * bp_world_get_dt(world)));
}

// Starts a gas and lets it forget its start. *block gets the steps in each block of the measurement that follows.
static bp_status settle_gas(const bp_experiment *experiment, uint64_t balls, double warmup_collisions,
                            double measured_collisions, bp_world **world, uint64_t *block)
{
    bp_status status = start_gas(experiment, balls, 0, world);
    if (status != BP_OK)
        return status;
    *block = steps_for(*world, measured_collisions / BP_READING_BLOCKS);
    return bp_world_step(*world, steps_for(*world, warmup_collisions));
}

// The full form counts 4 million collisions, for an error near 0.05%. Near freezing the lattice is slow to melt,
// and the gas remembers for longer.
bp_status bp_experiments_pressure(bp_experiment *experiment)
{
    bp_world *world;
    uint64_t block = 0;
    bool dense = experiment->options.packing > 0.6;
    double quick_collisions = dense ? 1200 : 400;
    bp_status status = settle_gas(experiment, experiment->quick ? 1024 : 4096, dense ? 600 : 50,
                                  experiment->quick ? quick_collisions : 2000, &world, &block);
    if (status != BP_OK)
        return bp_readings_finish(experiment, world, status);
    bp_average compressibility = {0}, rate = {0};
    bp_mark first = bp_mark_take(world), before = first;
    for (int index = 0; index < BP_READING_BLOCKS && status == BP_OK; index++) {
        status = bp_world_step(world, block);
        bp_mark after = bp_mark_take(world);
        bp_readings_include(&compressibility, bp_mark_compressibility(bp_mark_push(&before, &after)));
        bp_readings_include(&rate, bp_mark_collision_rate(&before, &after));
        before = after;
    }
    bp_readings_note_average(experiment, "Z", compressibility, bp_census_expected_compressibility(&first.census),
                             "Kolafa-Rottner");
    bp_readings_note_average(experiment, "collision rate", rate, bp_census_expected_collision_rate(&first.census),
                             "Enskog");
    return bp_readings_finish(experiment, world, status);
}

// Each collision rounds velocities to floats, so a total over the balls walks at random, by under half of FLT_EPSILON
// times a typical ball's share each time. This is over four times that walk's expected length, as a share of the total.
static double rounding_walk(const bp_world *world)
{
    return 2 * FLT_EPSILON * sqrt((double)bp_world_total(world, BP_TOTAL_COLLISIONS)) / (double)bp_world_count(world);
}

// The few balls of the quick form feel rounding the more, and energy, being a square, feels it twice.
bp_status bp_experiments_energy(bp_experiment *experiment)
{
    enum { STEPS = 40000, LOOKS = 200 };
    bp_world *world;
    bp_status status = start_gas(experiment, experiment->quick ? 256 : experiment->options.balls, 0, &world);
    if (status != BP_OK)
        return status;
    double first = bp_energy_total(world), drift = 0;
    for (int look = 0; look < LOOKS && status == BP_OK && !isnan(drift); look++) {
        status = bp_world_step(world, STEPS / LOOKS);
        double now = bp_energy_total(world) / first - 1;
        drift = fabs(now) <= fabs(drift) ? drift : now;
    }
    bp_readings_note(experiment, "energy drift", drift, 0, "conservation");
    experiment->readings[0].floor = experiment->quick ? 2 * rounding_walk(world) : 0;
    return bp_readings_finish(experiment, world, status);
}

bp_status bp_experiments_momentum(bp_experiment *experiment)
{
    bp_world *world;
    bp_status status = start_gas(experiment, experiment->quick ? 1024 : 4096, 0, &world);
    if (status != BP_OK)
        return status;
    bp_census before = bp_census_take(world, 0);
    status = bp_world_step(world, experiment->quick ? 2000 : 10000);
    bp_census after = bp_census_take(world, 0);
    double balls = (double)before.balls, typical = sqrt(2 * before.temperature * before.mass / balls);
    double change = before.mass * hypot(after.drift_x - before.drift_x, after.drift_y - before.drift_y);
    bp_readings_note(experiment, "momentum drift", change / (balls * typical), 0, "conservation");
    experiment->readings[0].floor = rounding_walk(world);
    return bp_readings_finish(experiment, world, status);
}

bp_status bp_experiments_maxwell(bp_experiment *experiment)
{
    bp_world *world;
    uint64_t block = 0;
    bp_status status = settle_gas(experiment, experiment->quick ? 8000 : 40000, 20, 60, &world, &block);
    bp_average ratio = {0}, distance = {0};
    for (int index = 0; index < BP_READING_BLOCKS && status == BP_OK; index++) {
        status = bp_world_step(world, block);
        bp_census census = bp_census_take(world, 0);
        bp_speeds speeds = bp_speeds_measure(world, &census);
        bp_readings_include(&ratio, speeds.moment_ratio);
        bp_readings_include(&distance, speeds.maxwell_distance);
    }
    bp_readings_note_average(experiment, "<v^4>/<v^2>^2", ratio, 2, "Maxwell");
    bp_readings_note_average(experiment, "distance", distance, 0, "Maxwell");
    return bp_readings_finish(experiment, world, status);
}

bp_status bp_experiments_equipartition(bp_experiment *experiment)
{
    enum { LOOKS = 10 }; // in each block
    bp_world *world;
    uint64_t block = 0;
    bp_status status = settle_gas(experiment, experiment->quick ? 512 : 4096, experiment->parameter,
                                  6 * experiment->parameter, &world, &block);
    bp_average ratio = {0};
    for (int index = 0; index < BP_READING_BLOCKS && status == BP_OK; index++) {
        double light = 0, heavy = 0;
        for (int look = 0; look < LOOKS && status == BP_OK; look++) {
            status = bp_world_step(world, block / LOOKS);
            bp_census census = bp_census_take(world, 0);
            bp_species species = bp_species_measure(world, &census);
            light += species.temperature[0];
            heavy += species.temperature[1];
        }
        bp_readings_include(&ratio, heavy / light);
    }
    bp_readings_note_average(experiment, "kT heavy/light", ratio, 1, "equipartition");
    return bp_readings_finish(experiment, world, status);
}

// ---- Cooling --------------------------------------------------------------------------------------------------------

static const struct {
    double collisions_per_ball;
    const char *quantity;
} STAGES[BP_MAX_READINGS] = {{2, "energy at 2 hits"}, {5, "energy at 5 hits"}, {10, "energy at 10 hits"}};

// Melts the lattice with elastic collisions, then cools the gas, and interpolates between steps to each stage.
static bp_status cool(bp_world *world, double restitution, bp_average *shares)
{
    uint64_t patience = steps_for(world, 50);
    bp_status status = bp_world_step(world, steps_for(world, 10));
    if (status == BP_OK)
        status = bp_world_set_restitution(world, restitution);
    bp_mark first = bp_mark_take(world);
    double count = 0, share = 1;
    size_t stage = 0;
    for (uint64_t step = 0; step < patience && stage < BP_MAX_READINGS && status == BP_OK; step++) {
        status = bp_world_step(world, 1);
        bp_mark now = bp_mark_take(world);
        double new_count = bp_mark_collisions_per_ball(&first, &now), wanted = STAGES[stage].collisions_per_ball;
        double new_share = now.census.temperature / first.census.temperature;
        if (new_count >= wanted)
            bp_readings_include(&shares[stage++], share + (new_share - share) * (wanted - count) / (new_count - count));
        count = new_count;
        share = new_share;
    }
    while (stage < BP_MAX_READINGS)
        bp_readings_include(&shares[stage++], NAN);
    return status;
}

bp_status bp_experiments_cooling(bp_experiment *experiment)
{
    enum { REPLICAS = 10 };
    bp_average shares[BP_MAX_READINGS] = {0};
    bp_status status = BP_OK;
    for (uint64_t replica = 0; replica < REPLICAS && status == BP_OK; replica++) {
        bp_world *world;
        status = start_gas(experiment, experiment->quick ? 1024 : 4096, replica, &world);
        if (status == BP_OK)
            status = bp_readings_finish(experiment, world, cool(world, experiment->parameter, shares));
    }
    for (size_t stage = 0; stage < BP_MAX_READINGS; stage++)
        bp_readings_note_average(experiment, STAGES[stage].quantity, shares[stage],
                                 bp_theory_cooling(experiment->parameter, STAGES[stage].collisions_per_ball), "Haff");
    return status;
}

// ---- Pi -------------------------------------------------------------------------------------------------------------

//     wall |      o   <--O        The light ball rattles between the wall and the heavy one until it has turned it
//                                 round. The last collision comes by time 80, and the far wall is not reached by 100.
bp_status bp_experiments_pi(bp_experiment *experiment)
{
    const bp_ball balls[] = {{.x = 6, .y = 5, .radius = 1, .mass = 1},
                             {.x = 13, .y = 5, .vx = -1, .radius = 1, .mass = pow(100, experiment->parameter)}};
    bp_world *world;
    bp_status status = bp_world_create(&world, 0, 0, 120, 10, BP_BOUNDARY_WALLS);
    if (status == BP_OK)
        status = bp_options_apply(&experiment->options, world);
    if (status == BP_OK)
        status = bp_world_add(world, balls, 2, NULL);
    if (status == BP_OK)
        status = bp_world_step(world, (uint64_t)(100 / bp_world_get_dt(world)));
    if (status == BP_OK)
        bp_readings_note(
            experiment, "collisions",
            (double)(bp_world_total(world, BP_TOTAL_COLLISIONS) + bp_world_total(world, BP_TOTAL_WALL_COLLISIONS)),
            floor(BP_PI * pow(10, experiment->parameter)), "Galperin");
    return bp_readings_finish(experiment, world, status);
}
