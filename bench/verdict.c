#include "bench/verdict.h"

#include "bench/calibration.h"

#include <math.h>

// Worlds feel a shared core more or less than the calibration does, by up to this part of its effect.
#define CALIBRATION_ERROR 0.35

// A thread that shares its core refills its caches after each switch, on its own processor time. It is taken to lose
// this much for each other program on its core: beside four, the gas took up to 43% longer.
#define REFILL_COST 0.1

// When a barrier grew from 0.8 to 1.6 us, a substep of 10,000 balls on two threads took 15 us longer.
#define BARRIERS_IN_A_SUBSTEP 20.0

// A variant is called the same only if it cannot be slower by this much more than the tolerance.
#define LEAST_RESOLUTION 0.15

// What separate builds of one world differ by, through where their memory happens to lie.
#define BOUND_TOLERANCE 0.05

typedef struct estimate {
    double ratio; // of the second variant's time per ball-step to the first's; NaN if either lacks that time
    double noise; // the share by which it may be wrong
} estimate;

typedef struct comparison {
    bp_time_kind clock;
    estimate median, fastest;
} comparison;

static bp_figure_id calibration_of(bp_time_kind clock)
{
    return clock == BP_TIME_WALL ? BP_FIGURE_CALIBRATION : BP_FIGURE_LONE_CALIBRATION;
}

static double time_of(const bp_figure_set *round, bp_time_kind clock)
{
    return round->values[BP_FIGURE_NS_PER_BALL_STEP] *
           (clock == BP_TIME_WALL ? 1 : round->values[BP_FIGURE_PROCESSOR_RATIO]);
}

// Some of a variant's repeats, on one clock.
typedef struct summary {
    bp_median_stats raw, calibrated;
    double calibration, barrier;
} summary;

static summary summarise(const bp_figure_set *rounds, size_t count, bp_time_kind clock)
{
    double raw[BP_MEDIAN_MAX_VALUES], calibrated[BP_MEDIAN_MAX_VALUES], calibrations[BP_MEDIAN_MAX_VALUES],
        barriers[BP_MEDIAN_MAX_VALUES];
    for (size_t round = 0; round < count; round++) {
        raw[round] = time_of(&rounds[round], clock);
        calibrations[round] = rounds[round].values[calibration_of(clock)];
        calibrated[round] = raw[round] / calibrations[round];
        barriers[round] = clock == BP_TIME_WALL ? fmax(rounds[round].values[BP_FIGURE_BARRIER], 0) : 0;
    }
    return (summary){bp_median_summarise(raw, count), bp_median_summarise(calibrated, count),
                     bp_median_summarise(calibrations, count).median, bp_median_summarise(barriers, count).median};
}

static summary summarise_fastest(const bp_variant *variant, bp_time_kind clock)
{
    const bp_figure_set *fastest = variant->rounds;
    for (size_t round = 1; round < variant->round_count; round++)
        if (isnan(time_of(fastest, clock)) || time_of(&variant->rounds[round], clock) < time_of(fastest, clock))
            fastest = &variant->rounds[round];
    return summarise(fastest, variant->round_count > 0, clock);
}

// A share that was not measured is taken as whole.
static double free_share(const bp_variant *variant)
{
    return fmin(bp_plan_samples(variant, BP_FIGURE_FREE_SHARE).median, 1);
}

bool bp_verdict_was_busy(const bp_variant *variant)
{
    return free_share(variant) < BP_LEAST_FREE_SHARE;
}

// The share of a variant's substep that is explained by barriers that take this many ns.
static double barrier_share(const bp_variant *variant, double ns)
{
    double substep = bp_plan_samples(variant, BP_FIGURE_NS_PER_BALL_SUBSTEP).lowest *
                     bp_plan_samples(variant, BP_FIGURE_BALLS).median;
    return fmax(BARRIERS_IN_A_SUBSTEP * ns / substep, 0);
}

// `after` is of the variant `second`. Without a calibration from before, all that is known of the machine is how far it
// now is from its best moment.
static estimate estimate_ratio(summary before, summary after, const bp_variant *second)
{
    double margin = barrier_share(second, fabs(after.barrier - before.barrier));
    if (before.calibrated.count > 0 && after.calibrated.count > 0)
        return (estimate){after.calibrated.median / before.calibrated.median,
                          bp_median_noise(&before.calibrated, &after.calibrated) + margin +
                              CALIBRATION_ERROR * fabs(log(after.calibration / before.calibration))};
    margin += fmax(after.calibration / bp_plan_samples(second, BP_FIGURE_BEST_CALIBRATION).lowest - 1, 0);
    return (estimate){after.raw.median / before.raw.median, bp_median_noise(&before.raw, &after.raw) + margin};
}

static comparison compare(const bp_variant *first, const bp_variant *second, bp_time_kind clock)
{
    comparison found = {
        clock,
        estimate_ratio(summarise(first->rounds, first->round_count, clock),
                       summarise(second->rounds, second->round_count, clock), second),
        estimate_ratio(summarise_fastest(first, clock), summarise_fastest(second, clock), second),
    };
    found.median.noise += REFILL_COST * (1 / fmin(free_share(first), free_share(second)) - 1);
    if (clock == BP_TIME_WALL && (bp_verdict_was_busy(first) || bp_verdict_was_busy(second)))
        found.median.noise = INFINITY;
    return found;
}

// Whether the ratio lies above `level` by more than the noise and the tolerance. With a `sign` of -1, whether below.
static bool is_beyond(comparison found, double level, double tolerance, double sign)
{
    return pow(found.median.ratio / level, sign) > 1 + fmax(found.median.noise, tolerance) &&
           pow(found.fastest.ratio / level, sign) > 1 + found.fastest.noise + tolerance;
}

static bp_verdict judge(comparison found, double tolerance)
{
    if (is_beyond(found, 1, tolerance, 1))
        return BP_VERDICT_SLOWER;
    if (is_beyond(found, 1, tolerance, -1))
        return BP_VERDICT_FASTER;
    bool resolved = found.median.ratio * (1 + found.median.noise) < 1 + tolerance + LEAST_RESOLUTION;
    return resolved ? BP_VERDICT_SAME : BP_VERDICT_UNCLEAR;
}

// Whether the headline is more than the time of one thread, which has a better clock.
static bool needs_wall_time(const bp_variant *variant)
{
    return bp_plan_samples(variant, BP_FIGURE_THREADS).highest > 1 ||
           bp_plan_samples(variant, BP_FIGURE_PROCESSOR_RATIO).count == 0;
}

void bp_verdict_of_change(const bp_variant *then, bp_variant *now, double tolerance)
{
    comparison chosen = compare(then, now, BP_TIME_PROCESSOR), wall = compare(then, now, BP_TIME_WALL);
    bool wall_decides = (needs_wall_time(then) || needs_wall_time(now)) &&
                        judge(wall, tolerance) != BP_VERDICT_UNCLEAR && judge(chosen, tolerance) != BP_VERDICT_SLOWER;
    if (wall_decides || isnan(chosen.median.ratio))
        chosen = wall;
    double *values = now->result.figures.values;
    values[BP_FIGURE_CLOCK] = chosen.clock;
    values[BP_FIGURE_CALIBRATED_CHANGE] = chosen.median.ratio - 1;
    values[BP_FIGURE_NOISE] = isinf(chosen.median.noise) ? NAN : fmax(chosen.median.noise, tolerance);
    values[BP_FIGURE_VERDICT] = judge(chosen, tolerance);
}

// ---- The suite's bounds ---------------------------------------------------------------------------------------------

static bool surely_costs_more(const bp_variant *gas, const bp_variant *variant, double step_cost)
{
    comparison found = compare(gas, variant, BP_TIME_PROCESSOR);
    if (isnan(found.median.ratio))
        found = compare(gas, variant, BP_TIME_WALL);
    return is_beyond(found, step_cost, BOUND_TOLERANCE, 1);
}

// It sets the slowest lone repeat against the fastest threaded one, less what the machine's barriers may have cost.
static bool surely_gains_less(const bp_variant *variant, double speedup)
{
    double work = 1 - barrier_share(variant, bp_plan_samples(variant, BP_FIGURE_BARRIER).median);
    return !bp_verdict_was_busy(variant) &&
           bp_plan_samples(variant, BP_FIGURE_NS_ONE_THREAD).highest * (1 + BOUND_TOLERANCE) <
               speedup * work * bp_plan_samples(variant, BP_FIGURE_NS_PER_BALL_STEP).lowest;
}

bool bp_verdict_exceeds_bounds(const bp_variant *variant)
{
    const double *values = variant->result.figures.values;
    return values[BP_FIGURE_COST] > values[BP_FIGURE_MAX_COST] ||
           values[BP_FIGURE_STEP_COST] > values[BP_FIGURE_MAX_STEP_COST] ||
           values[BP_FIGURE_SPEEDUP] < values[BP_FIGURE_MIN_SPEEDUP];
}

void bp_verdict_of_bounds(const bp_variant *gas, bp_variant *variant)
{
    const bp_workload *workload = variant->workload;
    const double *yardstick = gas->result.figures.values;
    double *values = variant->result.figures.values;
    double cost = values[BP_FIGURE_COST] =
        bp_figures_ratio(values[BP_FIGURE_NS_PER_BALL_SUBSTEP], yardstick[BP_FIGURE_NS_PER_BALL_SUBSTEP]);
    double step_cost = values[BP_FIGURE_STEP_COST] =
        bp_figures_ratio(values[BP_FIGURE_NS_PER_BALL_STEP], yardstick[BP_FIGURE_NS_PER_BALL_STEP]);
    double speedup = values[BP_FIGURE_SPEEDUP];
    double max_cost = values[BP_FIGURE_MAX_COST] = workload->max_cost > 0 ? workload->max_cost : NAN;
    double max_step_cost = values[BP_FIGURE_MAX_STEP_COST] =
        workload->max_step_cost > 0 ? workload->max_step_cost : NAN;
    double min_speedup = values[BP_FIGURE_MIN_SPEEDUP] =
        workload->min_speedup > 0 && speedup > 0 ? workload->min_speedup : NAN;

    // Each comparison is false where a figure or its bound is missing.
    if ((cost > max_cost && surely_costs_more(gas, variant, max_cost * step_cost / cost)) ||
        (step_cost > max_step_cost && surely_costs_more(gas, variant, max_step_cost)) ||
        (speedup < min_speedup && surely_gains_less(variant, min_speedup)))
        values[BP_FIGURE_WITHIN_BOUNDS] = false;
    else if (!bp_verdict_exceeds_bounds(variant) &&
             (cost <= max_cost || step_cost <= max_step_cost || speedup >= min_speedup))
        values[BP_FIGURE_WITHIN_BOUNDS] = true;
}
