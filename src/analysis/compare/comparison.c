// Runs one world for each collision rule of `ballpit compare`, and measures the physics and the cost of each. A rule is
// a mode (elastic or swap) together with a separation (rewind or classic).
//
// The worlds take turns of a few steps, so that other work on the machine slows them all alike. The turns of the second
// half of the run (production) are timed and grouped into blocks, and a rule's cost is the median over the blocks.
// Every so often all worlds pause at the same step for a sample, which measures their balls. During the first half
// (equilibration), the engine also audits each collision for errors in momentum. A figure is a named quantity that is
// reported (report/figures.h).
#include "analysis/compare/comparison.h"

#include "analysis/clocks.h"
#include "analysis/energy.h"
#include "analysis/sample.h"
#include "base/error.h"
#include "base/exact_sum.h"
#include "engine/inspect.h"
#include "engine/instrument.h"
#include "engine/state/columns.h"

#include <math.h>
#include <stdlib.h>

// clang-format off
const bp_figure_id bp_comparison_figures[] = {
    BP_FIGURE_NS_PER_BALL_STEP, BP_FIGURE_COLLISIONS_PER_SECOND, BP_FIGURE_SUBSTEPS_PER_STEP,
    BP_FIGURE_ENERGY_DRIFT, BP_FIGURE_MOMENTUM_ERROR, BP_FIGURE_ANGULAR_ERROR,
    BP_FIGURE_MAXWELL_DISTANCE, BP_FIGURE_MOMENT_RATIO, BP_FIGURE_TEMPERATURE, BP_FIGURE_TEMPERATURE_RATIO,
    BP_FIGURE_PRESSURE, BP_FIGURE_COMPRESSIBILITY, BP_FIGURE_COLLISION_RATE,
    BP_FIGURE_MEAN_OVERLAP, BP_FIGURE_MAX_OVERLAP, BP_FIGURE_RMS_DISTANCE, BP_FIGURE_DIFFUSION,
    BP_FIGURE_COUNT,
};
// clang-format on

enum {
    TRACERS = 16384,           // about this many balls are followed in a world that has more
    LARGE_WORLD = 100000,      // a world with more balls takes a quarter as many samples
    MIN_AUDITED = 1000,        // the audit goes on into production until there have been this many collisions
    MIN_BLOCK_STEPS = 20,      // so that a block includes some of the engine's occasional sorts of the balls
    MAX_BLOCKS = 64,           // blocks in half of the steps; production may start early, and have a few more
    TURN_BALL_STEPS = 2000000, // balls times steps in a turn: about 10 ms, so other programs slow all rules alike
};

// A tracer is a ball that is followed in order to measure the mean square displacement.
typedef struct tracer {
    uint64_t id;
    double position[2];     // at the last update
    double displacement[2]; // since the start, with crossings of a periodic boundary unwrapped
} tracer;

// The state of one rule during the run.
typedef struct rule_run {
    bp_rule_result *result;
    bp_world *world;
    bp_sample start, middle, now; // the first sample, the last sample of equilibration, and the latest sample
    double start_energy;

    tracer *tracers; // sorted by id
    size_t tracer_count;
    uint64_t max_tracer_hash;  // a ball is a tracer if the hash of its id is at most this
    uint64_t next_update_step; // the tracers must be updated when this step has been taken
    double msd, middle_msd;    // the mean square displacement at the last update, and at the sample `middle`

    // Sums over production.
    double ball_steps, samples, overlaps;
    bp_pressure_integral pressure_integral;

    double block_seconds, block_ball_steps;   // of the block that is being timed
    double block_costs[BP_MEDIAN_MAX_VALUES]; // nanoseconds per ball and step, for each finished block
} rule_run;

// The state of all rules. Between turns, all have taken the same number of steps.
typedef struct schedule {
    const bp_comparison_plan *plan;
    rule_run runs[BP_MAX_RULES];
    size_t count, current;      // `current` is the rule that is being stepped or measured
    uint64_t steps_done, turns; // both include the warm-up
    uint64_t block_steps;       // the steps so far in the block that is being timed
    size_t block_count;
    bool stopped; // the caller has asked for an early end
} schedule;

static uint64_t min_steps(uint64_t first, uint64_t second)
{
    return first < second ? first : second;
}

// ---- Mean square displacement ---------------------------------------------------------------------------------------

static int compare_ids(const void *first, const void *second)
{
    uint64_t left = ((const tracer *)first)->id, right = ((const tracer *)second)->id;
    return (left > right) - (left < right);
}

// Returns the first slot (index in the engine's arrays) at or after `slot` that holds a tracer, or the number of balls
// if there is none. Tracers are chosen by id alone, so that every rule follows the same balls. The multiplier is 2^64
// divided by the golden ratio (Fibonacci hashing), which spreads consecutive ids evenly.
static size_t next_tracer_slot(const rule_run *run, size_t slot)
{
    const bp_column *ids = &bp_inspect_columns(run->world)[BP_COLUMN_ID_LOW];
    size_t count = bp_world_count(run->world);
    while (slot < count && bp_column_get(ids, slot).bits * UINT64_C(0x9E3779B97F4A7C15) > run->max_tracer_hash)
        slot++;
    return slot;
}

static bp_status choose_tracers(rule_run *run)
{
    size_t count = bp_world_count(run->world), chosen = 0;
    run->max_tracer_hash = count > TRACERS ? UINT64_MAX / count * TRACERS : UINT64_MAX;
    for (size_t slot = next_tracer_slot(run, 0); slot < count; slot = next_tracer_slot(run, slot + 1))
        chosen++;
    run->tracers = calloc(chosen + 1, sizeof *run->tracers);
    if (!run->tracers)
        return bp_error_set(BP_ERROR_MEMORY, "no memory to follow %zu balls", chosen);
    for (size_t slot = next_tracer_slot(run, 0); slot < count; slot = next_tracer_slot(run, slot + 1)) {
        bp_ball ball;
        bp_inspect_read_slots(run->world, slot, 1, &ball);
        run->tracers[run->tracer_count++] = (tracer){.id = ball.id, .position = {ball.x, ball.y}};
    }
    qsort(run->tracers, run->tracer_count, sizeof *run->tracers, compare_ids);
    return BP_OK;
}

// Returns how many steps may pass before the tracers are updated again. A displacement can be unwrapped only if it is
// less than half of a periodic box. A collision may make a ball faster on the way, so the limit here is lower: about
// the time to cross a quarter of the box, at the top speed or in free fall.
static uint64_t max_steps_between_updates(const bp_world *world)
{
    if (bp_world_get_boundary(world) == BP_BOUNDARY_WALLS)
        return UINT64_MAX;
    double width, height, gravity_x, gravity_y;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    bp_world_get_gravity(world, &gravity_x, &gravity_y);
    double distance = fmin(width, height) / 4;
    double time = fmin(distance / bp_inspect_substeps(world).top_speed, sqrt(distance / hypot(gravity_x, gravity_y)));
    return (uint64_t)fmax(1, fmin(time / bp_world_get_dt(world), 1e18));
}

// Reads the tracers' positions after `step` and sets run->msd, to NaN if no tracer is left. Along a periodic axis all
// balls may drift together, so the tracers' mean displacement is subtracted there. Reading the positions fetches the
// balls from a GPU, if they are on one, so this function is called only for a sample or at run->next_update_step.
static void update_tracers(rule_run *run, uint64_t step)
{
    double size[2], found = 0;
    bp_exact_sum sums[2] = {0}, squares = {0}; // exact, because the order of the slots depends on the hardware
    bp_world_get_box(run->world, NULL, NULL, &size[0], &size[1]);
    size_t count = bp_world_count(run->world);
    for (size_t slot = next_tracer_slot(run, 0); slot < count; slot = next_tracer_slot(run, slot + 1)) {
        bp_ball ball;
        bp_inspect_read_slots(run->world, slot, 1, &ball);
        tracer *traced =
            bsearch(&(tracer){.id = ball.id}, run->tracers, run->tracer_count, sizeof *traced, compare_ids);
        if (!traced)
            continue;
        double position[2] = {ball.x, ball.y}, *displacement = traced->displacement;
        for (int axis = 0; axis < 2; axis++) {
            bool periodic = bp_inspect_is_periodic(run->world, axis);
            double moved = position[axis] - traced->position[axis];
            displacement[axis] += periodic ? remainder(moved, size[axis]) : moved;
            traced->position[axis] = position[axis];
            bp_exact_sum_add(&sums[axis], periodic ? displacement[axis] : 0);
        }
        bp_exact_sum_add(&squares, displacement[0] * displacement[0] + displacement[1] * displacement[1]);
        found++;
    }
    double x = bp_exact_sum_value(&sums[0]), y = bp_exact_sum_value(&sums[1]);
    run->msd = found > 0 ? fmax(0, bp_exact_sum_value(&squares) - (x * x + y * y) / found) / found : NAN;
    run->next_update_step = step + min_steps(max_steps_between_updates(run->world), UINT64_MAX - step);
}

// ---- Stepping and timing --------------------------------------------------------------------------------------------

// Steps one world, and adds the time to its block if `timed`. It uses the thread's processor time, which other programs
// do not affect, if this thread did all the work. With more threads or a GPU it uses wall-clock time.
static bp_status step_rule(rule_run *run, uint64_t steps, bool timed)
{
    double balls = (double)bp_world_count(run->world);
    bp_clocks start = bp_clocks_now();
    bp_status status = bp_world_step(run->world, steps);
    bp_clocks elapsed = bp_clocks_since(start);
    bp_work_stats work = bp_inspect_work(run->world);
    if (timed) {
        run->block_seconds += work.threads == 1 && work.device_bytes == 0 ? elapsed.processor : elapsed.wall;
        run->block_ball_steps += balls * (double)steps;
        run->ball_steps += balls * (double)steps;
    }
    return status;
}

static void finish_block(schedule *all)
{
    for (rule_run *run = all->runs; run < all->runs + all->count; run++) {
        run->block_costs[all->block_count] = bp_figures_ratio(1e9 * run->block_seconds, run->block_ball_steps);
        run->block_seconds = run->block_ball_steps = 0;
    }
    all->block_count++;
    all->block_steps = 0;
}

// Gives every rule the same number of steps. Every second turn goes through the rules backwards, so that none is always
// first. All worlds use as many threads as the first, because on a busy machine each would otherwise drop threads at a
// different moment.
static bp_status take_turn(schedule *all, uint64_t steps, bool timed)
{
    for (size_t index = 0; index < all->count; index++) {
        all->current = all->turns % 2 ? all->count - 1 - index : index;
        rule_run *run = &all->runs[all->current];
        int threads = bp_inspect_work(all->runs[0].world).threads;
        bp_status status = all->current > 0 ? bp_world_set_threads(run->world, threads) : BP_OK;
        if (status == BP_OK)
            status = step_rule(run, steps, timed);
        if (status != BP_OK)
            return status;
        if (run->tracers && all->steps_done + steps == run->next_update_step) // the warm-up has no tracers
            update_tracers(run, run->next_update_step);
    }
    all->turns++;
    all->steps_done += steps;
    all->block_steps += timed ? steps : 0;
    return BP_OK;
}

// Takes turns until step `until`, or until the caller asks to stop. No turn goes past the end of a block, or past a
// step at which some rule's tracers are due for an update.
static bp_status advance(schedule *all, uint64_t until, bool timed)
{
    const bp_comparison_plan *plan = all->plan;
    // A block is the smallest multiple of MIN_BLOCK_STEPS that gives fewer than MAX_BLOCKS blocks in half the steps.
    uint64_t block_length = MIN_BLOCK_STEPS * (plan->steps / 2 / MAX_BLOCKS / MIN_BLOCK_STEPS + 1);
    while (all->steps_done < until && !all->stopped) {
        uint64_t steps = TURN_BALL_STEPS / (bp_world_count(all->runs[0].world) + 1) + 1;
        steps = min_steps(steps, MIN_BLOCK_STEPS - all->block_steps % MIN_BLOCK_STEPS);
        steps = min_steps(steps, until - all->steps_done);
        for (size_t index = 0; index < all->count; index++)
            steps = min_steps(steps, all->runs[index].next_update_step - all->steps_done);
        bp_status status = take_turn(all, steps, timed);
        if (status != BP_OK)
            return status;
        if (all->block_steps == block_length)
            finish_block(all);
        if (plan->progress)
            plan->progress(plan->context, (double)all->steps_done / (double)(plan->warmup + plan->steps));
        all->stopped = plan->stop && *plan->stop;
    }
    return BP_OK;
}

// ---- Measuring ------------------------------------------------------------------------------------------------------

// Returns the area that the balls can reach, or NaN if obstacles make that area unknown.
static double gas_area(const bp_rule_result *result, const bp_world *world)
{
    double width, height;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    return result->census.has_obstacles ? NAN : width * height;
}

// Fills in what theory predicts for a world at its start. Each group of predictions needs more conditions than the one
// before it.
static void predict(bp_rule_result *result, const bp_world *world)
{
    const bp_census *census = &result->census;
    double gravity_x, gravity_y, *expected = result->expected.values;
    bp_world_get_gravity(world, &gravity_x, &gravity_y);
    result->expected = bp_figures_all_nan();
    expected[BP_FIGURE_MOMENTUM_ERROR] = expected[BP_FIGURE_ANGULAR_ERROR] = 0;
    expected[BP_FIGURE_MEAN_OVERLAP] = expected[BP_FIGURE_MAX_OVERLAP] = 0;

    if (!bp_energy_is_conserved(world))
        return;
    expected[BP_FIGURE_ENERGY_DRIFT] = 0;

    if (gravity_x != 0 || gravity_y != 0 || census->has_obstacles) // obstacles may keep groups of balls apart
        return;
    expected[BP_FIGURE_MAXWELL_DISTANCE] = 0;
    expected[BP_FIGURE_MOMENT_RATIO] = 2;
    expected[BP_FIGURE_TEMPERATURE_RATIO] = result->species.count > 1 ? 1 : NAN;
    // Bounces off the box's sides turn a drift (a motion of the centre of mass) into heat, but a drift along a periodic
    // axis lasts.
    double drift = result->boundary == BP_BOUNDARY_PERIODIC_X   ? census->drift_x
                   : result->boundary == BP_BOUNDARY_PERIODIC_Y ? census->drift_y
                                                                : 0;
    expected[BP_FIGURE_TEMPERATURE] =
        bp_figures_ratio(bp_energy_total(world) - census->mass * drift * drift / 2, (double)census->balls);

    if (result->boundary != BP_BOUNDARY_PERIODIC)
        return;
    expected[BP_FIGURE_TEMPERATURE] = census->temperature;
    expected[BP_FIGURE_COMPRESSIBILITY] = bp_census_expected_compressibility(census);
    expected[BP_FIGURE_PRESSURE] =
        expected[BP_FIGURE_COMPRESSIBILITY] * (double)census->balls * census->temperature / gas_area(result, world);
    expected[BP_FIGURE_COLLISION_RATE] = bp_distributions_expected_collision_rate(&result->species, census);
}

static bp_status start_measuring(rule_run *run)
{
    bp_world *world = run->world;
    bp_rule_result *result = run->result;
    run->start = run->middle = run->now = bp_sample_take(world);
    run->start_energy = bp_energy_total(world);
    *result = (bp_rule_result){.mode = bp_world_get_mode(world),
                               .separation = bp_world_get_separation(world),
                               .boundary = bp_world_get_boundary(world),
                               .census = run->start.census,
                               .species = bp_distributions_measure_species(world, &run->start.census)};
    predict(result, world);
    for (size_t index = 0; index < result->species.count; index++)
        result->species.temperature[index] = 0;
    bp_instrument_audit_collisions(world, true);
    return choose_tracers(run);
}

// Measures one world, and appends the sample to its history. During production the sample is also added to sums in the
// result, which finish_measuring turns into means.
static bp_status take_sample(rule_run *run, bool production)
{
    bp_rule_result *result = run->result;
    bp_sample before = run->now;
    run->now = bp_sample_take(run->world);
    bp_speed_distribution speeds = bp_distributions_measure_speeds(run->world, &run->now.census);
    bp_species species = bp_distributions_measure_species(run->world, &run->now.census);
    double lightest_temperature = species.count ? species.temperature[0] : NAN;
    double heaviest_temperature = species.count ? species.temperature[species.count - 1] : NAN;
    size_t sample = result->sample_count++;
    result->history[BP_OBSERVABLE_TIME][sample] = run->now.time - run->start.time;
    result->history[BP_OBSERVABLE_ENERGY][sample] = bp_figures_ratio(bp_energy_total(run->world), run->start_energy);
    result->history[BP_OBSERVABLE_MOMENT_RATIO][sample] = speeds.moment_ratio;
    result->history[BP_OBSERVABLE_LIGHT_TEMPERATURE][sample] = lightest_temperature;
    result->history[BP_OBSERVABLE_HEAVY_TEMPERATURE][sample] = heaviest_temperature;
    result->history[BP_OBSERVABLE_MSD][sample] = run->msd;
    if (!production) {
        run->middle = run->now;
        run->middle_msd = run->msd;
        return BP_OK;
    }

    uint64_t pairs;
    double mean_overlap, max_overlap, *measured = result->measured.values;
    bp_status status = bp_world_measure_overlap(run->world, 0, &pairs, &mean_overlap, &max_overlap);
    if (status != BP_OK)
        return status;
    run->samples++;
    run->pressure_integral = bp_sample_add_integrals(run->pressure_integral, bp_sample_integrate(&before, &run->now));
    run->overlaps += (double)pairs;
    measured[BP_FIGURE_MEAN_OVERLAP] += pairs ? (double)pairs * mean_overlap : 0;
    measured[BP_FIGURE_MAX_OVERLAP] = fmax(measured[BP_FIGURE_MAX_OVERLAP], max_overlap);
    measured[BP_FIGURE_MAXWELL_DISTANCE] += speeds.maxwell_distance;
    measured[BP_FIGURE_MOMENT_RATIO] += speeds.moment_ratio;
    measured[BP_FIGURE_TEMPERATURE] += run->now.census.temperature;
    bool same_species = species.count == result->species.count; // a lifespan may have removed a whole species
    for (size_t index = 0; index < result->species.count; index++)
        result->species.temperature[index] += same_species ? species.temperature[index] : NAN;
    for (size_t bin = 0; bin < BP_SPEEDS_BINS; bin++)
        result->density[bin] += speeds.density[bin];
    return BP_OK;
}

static void finish_measuring(rule_run *run)
{
    bp_rule_result *result = run->result;
    bp_species *species = &result->species;
    result->steps = run->now.steps - run->start.steps;
    result->collisions = run->now.collisions - run->start.collisions;
    result->production_collisions = run->now.collisions - run->middle.collisions;
    result->state_hash = bp_world_hash(run->world);
    for (size_t index = 0; index < species->count; index++)
        species->temperature[index] /= run->samples;
    for (size_t bin = 0; bin < BP_SPEEDS_BINS; bin++)
        result->density[bin] /= run->samples;

    bp_audit audit = bp_instrument_audit(run->world);
    double *measured = result->measured.values, production_time = run->now.time - run->middle.time;
    measured[BP_FIGURE_SUBSTEPS_PER_STEP] = bp_figures_ratio((double)(run->now.substeps - run->middle.substeps),
                                                             (double)(run->now.steps - run->middle.steps));
    measured[BP_FIGURE_ENERGY_DRIFT] =
        bp_figures_ratio(bp_energy_total(run->world) - run->start_energy, fabs(run->start_energy));
    measured[BP_FIGURE_MOMENTUM_ERROR] = bp_figures_ratio(audit.momentum_error, audit.impulse);
    measured[BP_FIGURE_ANGULAR_ERROR] = bp_figures_ratio(audit.angular_momentum_error, audit.angular_impulse);
    measured[BP_FIGURE_MAXWELL_DISTANCE] /= run->samples;
    measured[BP_FIGURE_MOMENT_RATIO] /= run->samples;
    measured[BP_FIGURE_TEMPERATURE] /= run->samples;
    measured[BP_FIGURE_TEMPERATURE_RATIO] =
        species->count > 1 ? species->temperature[species->count - 1] / species->temperature[0] : NAN;
    measured[BP_FIGURE_COMPRESSIBILITY] = bp_sample_compressibility(run->pressure_integral);
    measured[BP_FIGURE_PRESSURE] = measured[BP_FIGURE_COMPRESSIBILITY] * run->pressure_integral.kinetic /
                                   (gas_area(result, run->world) * production_time);
    measured[BP_FIGURE_COLLISION_RATE] = bp_sample_collision_rate(&run->middle, &run->now);
    measured[BP_FIGURE_MEAN_OVERLAP] /= fmax(run->overlaps, 1);
    measured[BP_FIGURE_RMS_DISTANCE] = sqrt(run->msd);
    measured[BP_FIGURE_DIFFUSION] = bp_figures_ratio(run->msd - run->middle_msd, 4 * production_time); // MSD = 4 D t
}

// The costs are medians over the blocks, so that a moment in which the machine was busy is not charged to the rule.
static void summarise_cost(const schedule *all, const rule_run *run)
{
    bp_rule_result *result = run->result;
    double ratios[BP_MEDIAN_MAX_VALUES];
    for (size_t block = 0; block < all->block_count; block++)
        ratios[block] = bp_figures_ratio(run->block_costs[block], all->runs[0].block_costs[block]);
    result->cost = bp_median_summarise(run->block_costs, all->block_count);
    result->cost_ratio = bp_median_summarise(ratios, all->count > 1 ? all->block_count : 0);
    result->measured.values[BP_FIGURE_NS_PER_BALL_STEP] = result->cost.median;
    result->measured.values[BP_FIGURE_COLLISIONS_PER_SECOND] =
        bp_figures_ratio((double)result->production_collisions, 1e-9 * result->cost.median * run->ball_steps);
}

// The last sample of a stopped run counts as production, so that the averages have at least one sample.
static bp_status sample_all_rules(schedule *all, bool production)
{
    for (all->current = 0; all->current < all->count; all->current++) {
        rule_run *run = &all->runs[all->current];
        update_tracers(run, all->steps_done);
        bp_status status = take_sample(run, production || all->stopped);
        if (status != BP_OK)
            return status;
    }
    return BP_OK;
}

// Takes all the steps after the warm-up. Sample k comes after a number of steps proportional to k^2, so the samples are
// densest at the start, where the distributions change fastest. A sample costs as much as several steps, and a large
// world has little noise to average out, so a large world takes fewer.
static bp_status run_measured_steps(schedule *all)
{
    uint64_t first = all->steps_done, steps = all->plan->steps;
    int intervals = (BP_COMPARISON_SAMPLES - 1) / (bp_world_count(all->runs[0].world) > LARGE_WORLD ? 4 : 1);
    bp_status status = sample_all_rules(all, steps == 0);
    for (int sample = 1; sample <= intervals && status == BP_OK && !all->stopped; sample++) {
        double fraction = pow((double)sample / intervals, 2);
        uint64_t step = fraction < 1 ? (uint64_t)(fraction * (double)steps) : steps;
        if (first + step == all->steps_done)
            continue;
        bool production = step > steps / 2;
        for (rule_run *run = all->runs; run < all->runs + all->count; run++)
            if (production && run->now.collisions - run->start.collisions > MIN_AUDITED)
                bp_instrument_audit_collisions(run->world, false);
        status = advance(all, first + step, production);
        if (status == BP_OK)
            status = sample_all_rules(all, production);
    }
    if (all->block_count == 0 && all->block_steps > 0) // an incomplete block is used only if there is no other
        finish_block(all);
    return status;
}

bp_status bp_comparison_run(bp_rule_result *results, bp_world *const *worlds, size_t count,
                            const bp_comparison_plan *plan, size_t *failed)
{
    schedule all = {.plan = plan, .count = count};
    for (size_t rule = 0; rule < count; rule++)
        all.runs[rule] = (rule_run){.result = &results[rule], .world = worlds[rule], .next_update_step = UINT64_MAX};
    bp_status status = advance(&all, plan->warmup, false);
    for (size_t rule = 0; rule < count && status == BP_OK; rule++)
        status = start_measuring(&all.runs[all.current = rule]);
    if (status == BP_OK)
        status = run_measured_steps(&all);
    for (size_t rule = 0; rule < count && status == BP_OK; rule++) {
        finish_measuring(&all.runs[rule]);
        summarise_cost(&all, &all.runs[rule]);
        status = bp_inspect_device_status(worlds[all.current = rule]);
    }
    for (size_t rule = 0; rule < count; rule++)
        free(all.runs[rule].tracers);
    *failed = all.current;
    return status;
}
