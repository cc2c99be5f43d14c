#include "analysis/compare/trial.h"

#include "analysis/compare/tracers.h"
#include "analysis/energy.h"
#include "analysis/mark.h"
#include "analysis/stopwatch.h"
#include "engine/inspect.h"
#include "engine/instrument.h"

#include <math.h>

// clang-format off
const bp_figure_id bp_trial_figures[] = {
    BP_FIGURE_NS, BP_FIGURE_COLLISION_SPEED, BP_FIGURE_SUBSTEPS_PER_STEP,
    BP_FIGURE_ENERGY_DRIFT, BP_FIGURE_MOMENTUM_ERROR, BP_FIGURE_ANGULAR_ERROR,
    BP_FIGURE_MAXWELL_DISTANCE, BP_FIGURE_MOMENT_RATIO, BP_FIGURE_TEMPERATURE, BP_FIGURE_TEMPERATURE_RATIO,
    BP_FIGURE_PRESSURE, BP_FIGURE_COMPRESSIBILITY, BP_FIGURE_COLLISION_RATE,
    BP_FIGURE_MEAN_OVERLAP, BP_FIGURE_MAX_OVERLAP, BP_FIGURE_DISTANCE, BP_FIGURE_DIFFUSION,
    BP_FIGURE_COUNT,
};
// clang-format on

enum {
    LARGE_WORLD = 100000,      // balls
    FEW_COLLISIONS = 1000,     // so few that auditing them costs nothing, and missing some would matter
    BLOCK_STEPS = 20,          // the least that is timed as one: enough to hold its share of the engine's re-sorts
    MOST_BLOCKS = 64,          // in half of the steps; the settled samples may start a little before that half
    TURN_BALL_STEPS = 2000000, // about 10 ms of a gas, which is shorter than a spell of other work on the machine
};

typedef struct block {
    double seconds, ball_steps;
} block;

// A trial under way.
typedef struct runner {
    bp_trial *trial;
    bp_world *world;
    bp_tracers tracers;
    uint64_t next_look; // the step after which the tracers must be looked at
    double square_distance, start_energy;
    bp_mark start, middle, now;
    double middle_square_distance;
    double ball_steps, samples, overlaps; // these, and the push, sum over the settled half
    bp_push push;
    block timing;
    double costs[BP_MAX_SAMPLES];
} runner;

// The trials that take turns. All have taken the same steps.
typedef struct schedule {
    const bp_trial_plan *plan;
    runner runners[BP_MAX_RULES];
    size_t count, current; // `current` is the one that is being stepped or measured
    uint64_t done, turns;  // `done` counts steps, with the warm-up
    uint64_t block_steps;  // in the block that is being timed
    size_t block_count;
    bool ended; // early, on request
} schedule;

// Among obstacles it is not known.
static double gas_area(const bp_trial *trial, const bp_world *world)
{
    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    return trial->census.obstructed ? NAN : width * height;
}

// Each law holds under fewer conditions than the one before it.
static void expect(bp_trial *trial, const bp_world *world)
{
    double gravity_x, gravity_y, *expected = trial->expected.values;
    bp_world_get_gravity(world, &gravity_x, &gravity_y);
    trial->expected = bp_figures_unknown();

    expected[BP_FIGURE_MOMENTUM_ERROR] = expected[BP_FIGURE_ANGULAR_ERROR] = 0;
    expected[BP_FIGURE_MEAN_OVERLAP] = expected[BP_FIGURE_MAX_OVERLAP] = 0;

    bool periodic = trial->boundary == BP_BOUNDARY_PERIODIC, falling = gravity_x != 0 || gravity_y != 0;
    if (!bp_energy_is_conserved(world))
        return;
    expected[BP_FIGURE_ENERGY_DRIFT] = 0;

    if (falling || trial->census.obstructed) // obstacles may keep parts of the gas apart
        return;
    expected[BP_FIGURE_MAXWELL_DISTANCE] = 0;
    expected[BP_FIGURE_MOMENT_RATIO] = 2;
    expected[BP_FIGURE_TEMPERATURE_RATIO] = trial->species.count > 1 ? 1 : NAN;
    // Walls stop a drift and make heat of it, but not along a periodic axis.
    double drift = trial->boundary == BP_BOUNDARY_PERIODIC_X   ? trial->census.drift_x
                   : trial->boundary == BP_BOUNDARY_PERIODIC_Y ? trial->census.drift_y
                                                               : 0;
    expected[BP_FIGURE_TEMPERATURE] =
        bp_figures_ratio(bp_energy_total(world) - trial->census.mass * drift * drift / 2, (double)trial->census.balls);

    if (!periodic)
        return;
    expected[BP_FIGURE_TEMPERATURE] = trial->census.temperature;
    expected[BP_FIGURE_COMPRESSIBILITY] = bp_census_expected_compressibility(&trial->census);
    expected[BP_FIGURE_PRESSURE] = expected[BP_FIGURE_COMPRESSIBILITY] * (double)trial->census.balls *
                                   trial->census.temperature / gas_area(trial, world);
    expected[BP_FIGURE_COLLISION_RATE] = bp_species_expected_collision_rate(&trial->species, &trial->census);
}

// ---- Turns ----------------------------------------------------------------------------------------------------------

static uint64_t smaller(uint64_t first, uint64_t second)
{
    return first < second ? first : second;
}

// Processor time leaves out what other programs took, but it covers the work only when this thread did all of it.
static bp_status time_steps(runner *run, uint64_t steps, bool timed)
{
    double balls = (double)bp_world_count(run->world);
    bp_stopwatch start = bp_stopwatch_start();
    bp_status status = bp_world_step(run->world, steps);
    bp_stopwatch spent = bp_stopwatch_read(start);
    bp_work work = bp_inspect_work(run->world);
    if (timed) {
        run->timing.seconds += work.threads == 1 && work.device_bytes == 0 ? spent.processor : spent.wall;
        run->timing.ball_steps += balls * (double)steps;
        run->ball_steps += balls * (double)steps;
    }
    return status;
}

// The tracers fetch the balls from a device, so they are looked at only for a sample, and when they might else be lost.
static void look_at_tracers(runner *run, uint64_t done)
{
    run->square_distance = bp_tracers_follow(&run->tracers, run->world);
    run->next_look = done + smaller(bp_tracers_patience(run->world), UINT64_MAX - done);
}

static void close_block(schedule *all)
{
    for (runner *run = all->runners; run < all->runners + all->count; run++) {
        run->costs[all->block_count] = bp_figures_ratio(1e9 * run->timing.seconds, run->timing.ball_steps);
        run->timing = (block){0};
    }
    all->block_count++;
    all->block_steps = 0;
}

// Every other turn goes through the rules backwards. Left to itself, each world would drop threads on a busy machine at
// its own moment, so the others take as many as the first has.
static bp_status take_turn(schedule *all, uint64_t steps, bool timed)
{
    for (size_t place = 0; place < all->count; place++) {
        all->current = all->turns % 2 ? all->count - 1 - place : place;
        runner *run = &all->runners[all->current];
        int threads = bp_inspect_work(all->runners[0].world).threads;
        bp_status status = all->current > 0 ? bp_world_set_threads(run->world, threads) : BP_OK;
        if (status == BP_OK)
            status = time_steps(run, steps, timed);
        if (status != BP_OK)
            return status;
        if (all->done + steps == run->next_look)
            look_at_tracers(run, run->next_look);
    }
    all->turns++;
    all->done += steps;
    all->block_steps += timed ? steps : 0;
    return BP_OK;
}

static bp_status advance(schedule *all, uint64_t until, bool timed)
{
    const bp_trial_plan *plan = all->plan;
    uint64_t block_length = BLOCK_STEPS * (plan->steps / 2 / MOST_BLOCKS / BLOCK_STEPS + 1);
    while (all->done < until && !all->ended) {
        uint64_t steps = TURN_BALL_STEPS / (bp_world_count(all->runners[0].world) + 1) + 1;
        steps = smaller(smaller(steps, BLOCK_STEPS - all->block_steps % BLOCK_STEPS), until - all->done);
        for (size_t index = 0; index < all->count; index++)
            steps = smaller(steps, all->runners[index].next_look - all->done);
        bp_status status = take_turn(all, steps, timed);
        if (status != BP_OK)
            return status;
        if (all->block_steps == block_length)
            close_block(all);
        if (plan->progress)
            plan->progress(plan->context, (double)all->done / (double)(plan->warmup + plan->steps));
        all->ended = plan->stop && *plan->stop;
    }
    return BP_OK;
}

// ---- Measuring ------------------------------------------------------------------------------------------------------

// Medians over the blocks, so that a moment in which the machine was busy is not charged to the rule.
static void conclude_cost(const schedule *all, const runner *run)
{
    bp_trial *trial = run->trial;
    double ratios[BP_MAX_SAMPLES];
    for (size_t index = 0; index < all->block_count; index++)
        ratios[index] = bp_figures_ratio(run->costs[index], all->runners[0].costs[index]);
    trial->cost = bp_samples_summarise(run->costs, all->block_count);
    trial->cost_ratio = bp_samples_summarise(ratios, all->count > 1 ? all->block_count : 0);
    trial->measured.values[BP_FIGURE_NS] = trial->cost.median;
    trial->measured.values[BP_FIGURE_COLLISION_SPEED] =
        bp_figures_ratio((double)trial->settled_collisions, 1e-9 * trial->cost.median * run->ball_steps);
}

// Settled samples are summed into the trial, and `conclude` turns the sums into means.
static bp_status take_sample(runner *run, bool settled)
{
    bp_trial *trial = run->trial;
    bp_mark before = run->now;
    run->now = bp_mark_take(run->world);
    bp_speeds speeds = bp_speeds_measure(run->world, &run->now.census);
    bp_species species = bp_species_measure(run->world, &run->now.census);
    size_t sample = trial->sample_count++;
    trial->history[BP_TRACK_TIME][sample] = run->now.time - run->start.time;
    trial->history[BP_TRACK_ENERGY][sample] = bp_figures_ratio(bp_energy_total(run->world), run->start_energy);
    trial->history[BP_TRACK_MOMENT_RATIO][sample] = speeds.moment_ratio;
    trial->history[BP_TRACK_LIGHT_TEMPERATURE][sample] = species.count ? species.temperature[0] : NAN;
    trial->history[BP_TRACK_HEAVY_TEMPERATURE][sample] = species.count ? species.temperature[species.count - 1] : NAN;
    trial->history[BP_TRACK_SQUARE_DISTANCE][sample] = run->square_distance;
    if (!settled) {
        run->middle = run->now;
        run->middle_square_distance = run->square_distance;
        return BP_OK;
    }

    uint64_t pairs;
    double mean, deepest;
    bp_status status = bp_world_measure_overlap(run->world, 0, &pairs, &mean, &deepest);
    if (status != BP_OK)
        return status;
    run->samples++;
    run->push = bp_mark_add_pushes(run->push, bp_mark_push(&before, &run->now));
    run->overlaps += (double)pairs;
    trial->measured.values[BP_FIGURE_MEAN_OVERLAP] += pairs ? (double)pairs * mean : 0;
    trial->measured.values[BP_FIGURE_MAX_OVERLAP] = fmax(trial->measured.values[BP_FIGURE_MAX_OVERLAP], deepest);
    trial->measured.values[BP_FIGURE_MAXWELL_DISTANCE] += speeds.maxwell_distance;
    trial->measured.values[BP_FIGURE_MOMENT_RATIO] += speeds.moment_ratio;
    trial->measured.values[BP_FIGURE_TEMPERATURE] += run->now.census.temperature;
    for (size_t kind = 0; kind < trial->species.count; kind++) // retirement may have emptied a species
        trial->species.temperature[kind] += species.count == trial->species.count ? species.temperature[kind] : NAN;
    for (size_t bin = 0; bin < BP_SPEEDS_BINS; bin++)
        trial->density[bin] += speeds.density[bin];
    return BP_OK;
}

static void conclude(runner *run)
{
    bp_trial *trial = run->trial;
    trial->steps = run->now.steps - run->start.steps;
    trial->collisions = run->now.collisions - run->start.collisions;
    trial->settled_collisions = run->now.collisions - run->middle.collisions;
    trial->state_hash = bp_world_hash(run->world);
    for (size_t kind = 0; kind < trial->species.count; kind++)
        trial->species.temperature[kind] /= run->samples;
    for (size_t bin = 0; bin < BP_SPEEDS_BINS; bin++)
        trial->density[bin] /= run->samples;

    bp_audit audit = bp_instrument_audit(run->world);
    double *measured = trial->measured.values;
    measured[BP_FIGURE_SUBSTEPS_PER_STEP] = bp_figures_ratio((double)(run->now.substeps - run->middle.substeps),
                                                             (double)(run->now.steps - run->middle.steps));
    measured[BP_FIGURE_ENERGY_DRIFT] =
        bp_figures_ratio(bp_energy_total(run->world) - run->start_energy, fabs(run->start_energy));
    measured[BP_FIGURE_MOMENTUM_ERROR] = bp_figures_ratio(audit.momentum_error, audit.impulse);
    measured[BP_FIGURE_ANGULAR_ERROR] = bp_figures_ratio(audit.angular_momentum_error, audit.angular_impulse);
    measured[BP_FIGURE_MAXWELL_DISTANCE] /= run->samples;
    measured[BP_FIGURE_MOMENT_RATIO] /= run->samples;
    measured[BP_FIGURE_TEMPERATURE] /= run->samples;
    measured[BP_FIGURE_TEMPERATURE_RATIO] = bp_species_temperature_ratio(&trial->species);
    measured[BP_FIGURE_COMPRESSIBILITY] = bp_mark_compressibility(run->push);
    measured[BP_FIGURE_PRESSURE] = measured[BP_FIGURE_COMPRESSIBILITY] * run->push.motion /
                                   (gas_area(trial, run->world) * (run->now.time - run->middle.time));
    measured[BP_FIGURE_COLLISION_RATE] = bp_mark_collision_rate(&run->middle, &run->now);
    measured[BP_FIGURE_MEAN_OVERLAP] /= fmax(run->overlaps, 1);
    measured[BP_FIGURE_DISTANCE] = sqrt(run->square_distance);
    measured[BP_FIGURE_DIFFUSION] =
        bp_figures_ratio(run->square_distance - run->middle_square_distance, 4 * (run->now.time - run->middle.time));
}

static bp_status begin(runner *run)
{
    bp_world *world = run->world;
    bp_trial *trial = run->trial;
    run->start = run->middle = run->now = bp_mark_take(world);
    run->start_energy = bp_energy_total(world);
    *trial = (bp_trial){.mode = bp_world_get_mode(world),
                        .separation = bp_world_get_separation(world),
                        .boundary = bp_world_get_boundary(world),
                        .census = run->start.census,
                        .species = bp_species_measure(world, &run->start.census)};
    expect(trial, world);
    for (size_t kind = 0; kind < trial->species.count; kind++)
        trial->species.temperature[kind] = 0;
    bp_instrument_audit_collisions(world, true);
    return bp_tracers_start(&run->tracers, world);
}

static bp_status sample_all(schedule *all, bool settled)
{
    for (all->current = 0; all->current < all->count; all->current++) {
        runner *run = &all->runners[all->current];
        look_at_tracers(run, all->done);
        bp_status status = take_sample(run, settled || all->ended);
        if (status != BP_OK)
            return status;
    }
    return BP_OK;
}

// Samples lie at square numbers, close together at the start, where things change fastest. One costs as much as several
// steps, and a large world has little noise to average out, so it takes fewer.
static bp_status sample_run(schedule *all)
{
    uint64_t first = all->done, steps = all->plan->steps;
    int intervals = (BP_TRIAL_SAMPLES - 1) / (bp_world_count(all->runners[0].world) > LARGE_WORLD ? 4 : 1);
    bp_status status = sample_all(all, steps == 0);
    for (int sample = 1; sample <= intervals && status == BP_OK && !all->ended; sample++) {
        double share = pow((double)sample / intervals, 2);
        uint64_t step = share < 1 ? (uint64_t)(share * (double)steps) : steps;
        if (first + step == all->done)
            continue;
        bool settled = step > steps / 2;
        for (runner *run = all->runners; run < all->runners + all->count; run++)
            if (settled && run->now.collisions - run->start.collisions > FEW_COLLISIONS)
                bp_instrument_audit_collisions(run->world, false);
        status = advance(all, first + step, settled);
        if (status == BP_OK)
            status = sample_all(all, settled);
    }
    if (all->block_count == 0 && all->block_steps > 0)
        close_block(all);
    return status;
}

bp_status bp_trial_run(bp_trial *trials, bp_world *const *worlds, size_t count, const bp_trial_plan *plan,
                       size_t *failed)
{
    schedule all = {.plan = plan, .count = count};
    for (size_t index = 0; index < count; index++)
        all.runners[index] = (runner){.trial = &trials[index], .world = worlds[index], .next_look = UINT64_MAX};
    bp_status status = advance(&all, plan->warmup, false);
    for (size_t index = 0; index < count && status == BP_OK; index++)
        status = begin(&all.runners[all.current = index]);
    if (status == BP_OK)
        status = sample_run(&all);
    for (size_t index = 0; index < count && status == BP_OK; index++) {
        conclude(&all.runners[index]);
        conclude_cost(&all, &all.runners[index]);
        status = bp_inspect_device_status(worlds[all.current = index]);
    }
    for (size_t index = 0; index < count; index++)
        bp_tracers_free(&all.runners[index].tracers);
    *failed = all.current;
    return status;
}
