#include "analysis/compare/trial.h"

#include "analysis/compare/tracers.h"
#include "analysis/energy.h"
#include "analysis/mark.h"
#include "engine/inspect.h"

#include <math.h>
#include <stdlib.h>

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
    LARGE_WORLD = 100000,         // balls
    FEW_COLLISIONS = 1000,        // so few that auditing them costs nothing, and missing some would matter
    BLOCK_STEPS = 20,             // the least that is timed as one: enough to hold its share of the engine's re-sorts
    STRIDE_BALL_STEPS = 30000000, // the work between two reports of progress
};

typedef struct block {
    double seconds, steps, ball_steps;
} block;

// A trial under way.
typedef struct runner {
    bp_trial *trial;
    bp_world *world;
    bp_progress *progress;
    void *context;
    uint64_t done, total; // steps, with the warm-up
    bp_tracers tracers;
    double square_distance, start_energy;
    bp_mark start, middle, now;
    double middle_square_distance;
    double ball_steps, samples, overlaps; // these, and the push, sum over the settled half
    bp_push push;
    block timing;
    double costs[BP_TRIAL_SAMPLES];
    size_t cost_count;
} runner;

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

// The tracers fetch the balls from a device, so they are looked at only at the end, and when they might else be lost.
static bp_status advance(runner *run, uint64_t until, bool timed)
{
    for (uint64_t look = run->done; run->done < until;) {
        if (look == run->done) {
            uint64_t patience = bp_tracers_patience(run->world);
            look += patience < until - look ? patience : until - look;
        }
        size_t balls = bp_world_count(run->world);
        uint64_t stride = STRIDE_BALL_STEPS / (balls + 100) + 1;
        stride = stride < look - run->done ? stride : look - run->done;
        double began = bp_platform_seconds();
        bp_status status = bp_world_step(run->world, stride);
        if (status != BP_OK)
            return status;
        if (timed) {
            run->timing.seconds += bp_platform_seconds() - began;
            run->timing.steps += (double)stride;
            run->timing.ball_steps += (double)balls * (double)stride;
        }
        run->done += stride;
        if (run->tracers.list && run->done == look)
            run->square_distance = bp_tracers_follow(&run->tracers, run->world);
        if (run->progress)
            run->progress(run->context, (double)run->done / (double)run->total);
    }
    return BP_OK;
}

static void close_block(runner *run)
{
    bool last = run->done == run->total;
    if (run->timing.steps < BLOCK_STEPS && !last)
        return;
    if (run->timing.ball_steps > 0 && (run->timing.steps >= BLOCK_STEPS || run->cost_count == 0))
        run->costs[run->cost_count++] = 1e9 * run->timing.seconds / run->timing.ball_steps;
    run->ball_steps += run->timing.ball_steps;
    run->timing = (block){0};
}

static int compare_costs(const void *first, const void *second)
{
    double left = *(const double *)first, right = *(const double *)second;
    return (left > right) - (left < right);
}

// The median block, so that a moment in which the machine was busy is not charged to the rule.
static void conclude_cost(runner *run)
{
    bp_trial *trial = run->trial;
    size_t count = run->cost_count;
    qsort(run->costs, count, sizeof *run->costs, compare_costs);
    double cost = count ? (run->costs[(count - 1) / 2] + run->costs[count / 2]) / 2 : NAN;
    trial->cost_quartiles[0] = count ? run->costs[count / 4] : NAN;
    trial->cost_quartiles[1] = count ? run->costs[count - 1 - count / 4] : NAN;
    trial->measured.values[BP_FIGURE_NS] = cost;
    trial->measured.values[BP_FIGURE_COLLISION_SPEED] =
        bp_figures_ratio((double)trial->settled_collisions, 1e-9 * cost * run->ball_steps);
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
    trial->collisions = run->now.collisions - run->start.collisions;
    trial->settled_collisions = run->now.collisions - run->middle.collisions;
    trial->state_hash = bp_world_hash(run->world);
    for (size_t kind = 0; kind < trial->species.count; kind++)
        trial->species.temperature[kind] /= run->samples;
    for (size_t bin = 0; bin < BP_SPEEDS_BINS; bin++)
        trial->density[bin] /= run->samples;

    bp_audit audit = bp_inspect_audit(run->world);
    double *measured = trial->measured.values;
    conclude_cost(run);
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

// Samples lie at square numbers, close together at the start, where things change fastest. One costs as much as several
// steps, and a large world has little noise to average out, so it takes fewer.
static bp_status sample_run(runner *run, uint64_t steps)
{
    uint64_t first = run->done;
    int intervals = (BP_TRIAL_SAMPLES - 1) / (bp_world_count(run->world) > LARGE_WORLD ? 4 : 1);
    bp_inspect_audit_collisions(run->world, true);
    bp_status status = take_sample(run, steps == 0);
    for (int sample = 1; sample <= intervals && status == BP_OK; sample++) {
        double share = pow((double)sample / intervals, 2);
        uint64_t step = share < 1 ? (uint64_t)(share * (double)steps) : steps;
        if (first + step == run->done)
            continue;
        bool settled = step > steps / 2;
        if (settled && run->now.collisions - run->start.collisions > FEW_COLLISIONS)
            bp_inspect_audit_collisions(run->world, false);
        status = advance(run, first + step, settled);
        close_block(run);
        if (status == BP_OK)
            status = take_sample(run, settled);
    }
    return status;
}

bp_status bp_trial_run(bp_trial *trial, bp_world *world, uint64_t warmup, uint64_t steps, bp_progress *progress,
                       void *context)
{
    runner run = {.trial = trial, .world = world, .progress = progress, .context = context, .total = warmup + steps};
    bp_status status = advance(&run, warmup, false);
    if (status == BP_OK)
        status = bp_tracers_start(&run.tracers, world);
    if (status != BP_OK)
        return status;

    run.start = run.middle = run.now = bp_mark_take(world);
    run.start_energy = bp_energy_total(world);
    *trial = (bp_trial){.mode = bp_world_get_mode(world),
                        .separation = bp_world_get_separation(world),
                        .boundary = bp_world_get_boundary(world),
                        .census = run.start.census,
                        .species = bp_species_measure(world, &run.start.census),
                        .steps = steps};
    expect(trial, world);
    for (size_t kind = 0; kind < trial->species.count; kind++)
        trial->species.temperature[kind] = 0;

    status = sample_run(&run, steps);
    if (status == BP_OK)
        conclude(&run);
    bp_tracers_free(&run.tracers);
    return status == BP_OK ? bp_inspect_confirm(world) : status;
}
