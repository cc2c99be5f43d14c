// The experiments of `ballpit validate` on a gas of balls without obstacles, and the functions that all experiments
// share. Each experiment's number of steps is fixed beforehand, mostly from the collision rate that theory expects, so
// that it ends even in a mode in which balls never collide.
#include "analysis/validate/experiments.h"

#include "analysis/distributions.h"
#include "analysis/energy.h"
#include "analysis/sample.h"
#include "analysis/theory.h"
#include "engine/inspect.h"
#include "scene/builtin/builtin.h"

#include <float.h>
#include <math.h>

void bp_experiments_accumulate(bp_average *average, double value)
{
    double deviation = value - average->mean;
    average->mean += deviation / ++average->count;
    average->squares += deviation * (value - average->mean);
}

void bp_experiments_record(bp_experiment_state *experiment, const char *quantity, double measured, double reference,
                           const char *source)
{
    experiment->measurements[experiment->count++] = (bp_measurement){quantity, source, measured, reference, NAN, 0};
}

void bp_experiments_record_average(bp_experiment_state *experiment, const char *quantity, bp_average average,
                                   double reference, const char *source)
{
    bp_experiments_record(experiment, quantity, average.mean, reference, source);
    experiment->measurements[experiment->count - 1].error = sqrt(average.squares / (average.count - 1) / average.count);
}

bp_options bp_experiments_options(const bp_experiment_state *experiment, uint64_t balls, uint64_t replica)
{
    bp_options options = experiment->options;
    options.balls = balls;
    options.seed += replica << 32; // the high bits keep replicas apart from the user's nearby seeds
    bp_options_set_given(&options, BP_OPTION_BALLS);
    bp_options_set_given(&options, BP_OPTION_SEED);
    return options;
}

bp_status bp_experiments_finish_world(bp_experiment_state *experiment, bp_world *world, bp_status status)
{
    for (int bit = 0; world && bit < BP_WARNING_BITS; bit++)
        experiment->warned_steps[bit] += bp_inspect_warned_steps(world, bit);
    status = status == BP_OK ? bp_inspect_device_status(world) : status;
    bp_world_destroy(world);
    return status;
}

// ---- Equilibrium and conservation -----------------------------------------------------------------------------------

static bp_status start_gas(const bp_experiment_state *experiment, uint64_t balls, uint64_t replica, bp_world **world)
{
    bp_options options = bp_experiments_options(experiment, balls, replica);
    bp_start start;
    bp_status status = bp_builtin_start("gas", &options, &start);
    *world = start.world;
    return status;
}

// Returns the number of steps in which theory expects this many collisions per ball.
static uint64_t steps_for(const bp_world *world, double collisions_per_ball)
{
    bp_census census = bp_census_take(world, 0);
    bp_species species = bp_distributions_measure_species(world, &census);
    double rate = bp_distributions_expected_collision_rate(&species, &census);
    return (uint64_t)ceil(collisions_per_ball / (rate * bp_world_get_dt(world)));
}

// Builds a gas and equilibrates it for `warmup_collisions` collisions per ball. *block_steps receives the steps in one
// block of the measurement, whose blocks together last `measured_collisions` collisions per ball.
static bp_status equilibrate_gas(const bp_experiment_state *experiment, uint64_t balls, double warmup_collisions,
                                 double measured_collisions, bp_world **world, uint64_t *block_steps)
{
    bp_status status = start_gas(experiment, balls, 0, world);
    if (status != BP_OK)
        return status;
    *block_steps = steps_for(*world, measured_collisions / BP_EXPERIMENT_BLOCKS);
    return bp_world_step(*world, steps_for(*world, warmup_collisions));
}

// Measures the compressibility factor Z and the collision rate. Without --quick it counts 4 million collisions, which
// gives a standard error near 0.05%. Near freezing, the starting lattice melts slowly and the correlation time is
// longer.
bp_status bp_experiments_pressure(bp_experiment_state *experiment)
{
    bp_world *world;
    uint64_t block_steps = 0;
    bool dense = experiment->options.packing > 0.6;
    double quick_collisions = dense ? 1200 : 400;
    bp_status status = equilibrate_gas(experiment, experiment->quick ? 1024 : 4096, dense ? 600 : 50,
                                       experiment->quick ? quick_collisions : 2000, &world, &block_steps);
    if (status != BP_OK)
        return bp_experiments_finish_world(experiment, world, status);
    bp_average compressibility = {0}, rate = {0};
    bp_sample first = bp_sample_take(world), before = first;
    for (int block = 0; block < BP_EXPERIMENT_BLOCKS && status == BP_OK; block++) {
        status = bp_world_step(world, block_steps);
        bp_sample after = bp_sample_take(world);
        bp_experiments_accumulate(&compressibility, bp_sample_compressibility(bp_sample_integrate(&before, &after)));
        bp_experiments_accumulate(&rate, bp_sample_collision_rate(&before, &after));
        before = after;
    }
    bp_experiments_record_average(experiment, "Z", compressibility, bp_census_expected_compressibility(&first.census),
                                  "Kolafa-Rottner");
    bp_experiments_record_average(experiment, "collision rate", rate, bp_census_expected_collision_rate(&first.census),
                                  "Enskog");
    return bp_experiments_finish_world(experiment, world, status);
}

// Returns a tolerance for the relative drift that rounding causes in a sum over the balls. Each collision rounds the
// velocities to floats, so the sum takes a random walk, in steps of less than FLT_EPSILON / 2 times one typical ball's
// term. The tolerance is more than four times the expected length of that walk.
static double rounding_tolerance(const bp_world *world)
{
    return 2 * FLT_EPSILON * sqrt((double)bp_world_total(world, BP_TOTAL_COLLISIONS)) / (double)bp_world_count(world);
}

// Measures the largest relative drift of the energy. A quick run has so few balls that it needs an extra tolerance for
// rounding. That tolerance is doubled because energy goes as the square of the velocity.
bp_status bp_experiments_energy(bp_experiment_state *experiment)
{
    enum { STEPS = 40000, SAMPLES = 200 };
    bp_world *world;
    bp_status status = start_gas(experiment, experiment->quick ? 256 : experiment->options.balls, 0, &world);
    if (status != BP_OK)
        return status;
    double first = bp_energy_total(world), drift = 0;
    for (int sample = 0; sample < SAMPLES && status == BP_OK && !isnan(drift); sample++) {
        status = bp_world_step(world, STEPS / SAMPLES);
        double now = bp_energy_total(world) / first - 1;
        drift = fabs(now) <= fabs(drift) ? drift : now; // keeps the larger, and lets a NaN through
    }
    bp_experiments_record(experiment, "energy drift", drift, 0, "conservation");
    experiment->measurements[0].extra_tolerance = experiment->quick ? 2 * rounding_tolerance(world) : 0;
    return bp_experiments_finish_world(experiment, world, status);
}

// Measures the change in the total momentum, divided by N times the momentum of a typical ball.
bp_status bp_experiments_momentum(bp_experiment_state *experiment)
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
    bp_experiments_record(experiment, "momentum drift", change / (balls * typical), 0, "conservation");
    experiment->measurements[0].extra_tolerance = rounding_tolerance(world);
    return bp_experiments_finish_world(experiment, world, status);
}

// Measures how close the speeds come to Maxwell's distribution, by their moments and the Kolmogorov-Smirnov distance.
bp_status bp_experiments_maxwell(bp_experiment_state *experiment)
{
    bp_world *world;
    uint64_t block_steps = 0;
    bp_status status = equilibrate_gas(experiment, experiment->quick ? 8000 : 40000, 20, 60, &world, &block_steps);
    bp_average ratio = {0}, distance = {0};
    for (int block = 0; block < BP_EXPERIMENT_BLOCKS && status == BP_OK; block++) {
        status = bp_world_step(world, block_steps);
        bp_census census = bp_census_take(world, 0);
        bp_speed_distribution speeds = bp_distributions_measure_speeds(world, &census);
        bp_experiments_accumulate(&ratio, speeds.moment_ratio);
        bp_experiments_accumulate(&distance, speeds.maxwell_distance);
    }
    bp_experiments_record_average(experiment, "<v^4>/<v^2>^2", ratio, 2, "Maxwell");
    bp_experiments_record_average(experiment, "distance", distance, 0, "Maxwell");
    return bp_experiments_finish_world(experiment, world, status);
}

// Measures the ratio of the temperatures of two masses, which is 1 in equilibrium.
bp_status bp_experiments_equipartition(bp_experiment_state *experiment)
{
    enum { SAMPLES = 10 }; // per block
    bp_world *world;
    uint64_t block_steps = 0;
    bp_status status = equilibrate_gas(experiment, experiment->quick ? 512 : 4096, experiment->parameter,
                                       6 * experiment->parameter, &world, &block_steps);
    bp_average ratio = {0};
    for (int block = 0; block < BP_EXPERIMENT_BLOCKS && status == BP_OK; block++) {
        double light = 0, heavy = 0;
        for (int sample = 0; sample < SAMPLES && status == BP_OK; sample++) {
            status = bp_world_step(world, block_steps / SAMPLES);
            bp_census census = bp_census_take(world, 0);
            bp_species species = bp_distributions_measure_species(world, &census);
            light += species.temperature[0];
            heavy += species.temperature[1];
        }
        bp_experiments_accumulate(&ratio, heavy / light);
    }
    bp_experiments_record_average(experiment, "kT heavy/light", ratio, 1, "equipartition");
    return bp_experiments_finish_world(experiment, world, status);
}

// ---- Cooling --------------------------------------------------------------------------------------------------------

// The points at which the cooling is compared with Haff's law.
static const struct {
    double collisions_per_ball;
    const char *quantity;
} STAGES[BP_MAX_MEASUREMENTS] = {{2, "energy at 2 hits"}, {5, "energy at 5 hits"}, {10, "energy at 10 hits"}};

// Melts the lattice with elastic collisions, and then lets the gas cool. The fraction of the energy that is left at
// each stage is interpolated between two steps and added to the running means in `fractions`. A stage that is never
// reached gets NaN.
static bp_status cool(bp_world *world, double restitution, bp_average *fractions)
{
    uint64_t max_steps = steps_for(world, 50);
    bp_status status = bp_world_step(world, steps_for(world, 10));
    if (status == BP_OK)
        status = bp_world_set_restitution(world, restitution);
    bp_sample first = bp_sample_take(world);
    double collisions = 0, fraction = 1;
    size_t stage = 0;
    for (uint64_t step = 0; step < max_steps && stage < BP_MAX_MEASUREMENTS && status == BP_OK; step++) {
        status = bp_world_step(world, 1);
        bp_sample now = bp_sample_take(world);
        double new_collisions = bp_sample_collisions_per_ball(&first, &now), target = STAGES[stage].collisions_per_ball;
        double new_fraction = now.census.temperature / first.census.temperature;
        if (new_collisions >= target) {
            double change = (new_fraction - fraction) * (target - collisions) / (new_collisions - collisions);
            bp_experiments_accumulate(&fractions[stage++], fraction + change);
        }
        collisions = new_collisions;
        fraction = new_fraction;
    }
    while (stage < BP_MAX_MEASUREMENTS)
        bp_experiments_accumulate(&fractions[stage++], NAN);
    return status;
}

// Measures the cooling of an inelastic gas. Cooling is not a steady state, so the standard error comes from replicas:
// runs with different seeds.
bp_status bp_experiments_cooling(bp_experiment_state *experiment)
{
    enum { REPLICAS = 10 };
    bp_average fractions[BP_MAX_MEASUREMENTS] = {0};
    bp_status status = BP_OK;
    for (uint64_t replica = 0; replica < REPLICAS && status == BP_OK; replica++) {
        bp_world *world;
        status = start_gas(experiment, experiment->quick ? 1024 : 4096, replica, &world);
        if (status == BP_OK)
            status = bp_experiments_finish_world(experiment, world, cool(world, experiment->parameter, fractions));
    }
    for (size_t stage = 0; stage < BP_MAX_MEASUREMENTS; stage++)
        bp_experiments_record_average(experiment, STAGES[stage].quantity, fractions[stage],
                                      bp_theory_cooling(experiment->parameter, STAGES[stage].collisions_per_ball),
                                      "Haff");
    return status;
}
