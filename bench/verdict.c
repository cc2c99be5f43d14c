// Estimates the ratio of two variants' times and the noise in it, and derives verdicts from those. See verdict.h.
#include "bench/verdict.h"

#include "bench/machine.h"

#include <math.h>

// A shared core does not slow every world exactly as it slows the calibration. The error is taken to be this fraction
// of the change in the calibration.
#define CALIBRATION_ERROR 0.35

// A thread that takes turns on a core spends processor time on refilling the caches. It is taken to lose this fraction
// for each other program on its core: beside four programs, the gas took up to 43% longer.
#define REFILL_COST 0.1

// A substep is taken to cost this many barriers. When a barrier grew from 0.8 to 1.6 us, a substep of 10,000 balls on
// two threads took 15 us longer.
#define BARRIERS_PER_SUBSTEP 20.0

// The verdict is "same" only if the noise cannot hide a slowdown of the tolerance plus this fraction.
#define MAX_HIDDEN_SLOWDOWN 0.15

// The tolerance of the suite's bounds. Two copies of a world differ in speed by this fraction through memory layout.
#define BOUND_TOLERANCE 0.05

typedef struct estimate {
    double ratio; // the second variant's time per ball-step over the first's; NaN if either was not measured
    double noise; // the relative error that the ratio may have
} estimate;

typedef struct comparison {
    bp_verdict_clock clock;
    estimate median, fastest; // from all the repeats, and from the fastest of each variant
} comparison;

// The statistics of some repeats on one clock.
typedef struct repeat_stats {
    bp_median_stats raw, calibrated; // the time per ball-step, before and after dividing by the calibration
    double calibration, barrier;     // medians, in ns
} repeat_stats;

static double time_of(const bp_figure_set *repeat, bp_verdict_clock clock)
{
    return repeat->values[BP_FIGURE_NS_PER_BALL_STEP] *
           (clock == BP_WALL_TIME ? 1 : repeat->values[BP_FIGURE_PROCESSOR_RATIO]);
}

static repeat_stats summarise(const bp_figure_set *repeats, size_t count, bp_verdict_clock clock)
{
    double raw[BP_MEDIAN_MAX_VALUES], calibrated[BP_MEDIAN_MAX_VALUES], calibrations[BP_MEDIAN_MAX_VALUES],
        barriers[BP_MEDIAN_MAX_VALUES];
    for (size_t index = 0; index < count; index++) {
        const double *values = repeats[index].values;
        raw[index] = time_of(&repeats[index], clock);
        calibrations[index] = values[clock == BP_WALL_TIME ? BP_FIGURE_CALIBRATION : BP_FIGURE_ONE_THREAD_CALIBRATION];
        calibrated[index] = raw[index] / calibrations[index];
        barriers[index] = clock == BP_WALL_TIME ? fmax(values[BP_FIGURE_BARRIER], 0) : 0; // fmax turns NaN into 0
    }
    return (repeat_stats){bp_median_summarise(raw, count), bp_median_summarise(calibrated, count),
                          bp_median_summarise(calibrations, count).median, bp_median_summarise(barriers, count).median};
}

static repeat_stats summarise_fastest(const bp_variant *variant, bp_verdict_clock clock)
{
    const bp_figure_set *fastest = variant->repeats;
    for (size_t index = 1; index < variant->repeat_count; index++)
        if (isnan(time_of(fastest, clock)) || time_of(&variant->repeats[index], clock) < time_of(fastest, clock))
            fastest = &variant->repeats[index];
    return summarise(fastest, variant->repeat_count > 0, clock);
}

// Returns the fraction of the cores that other programs left free, or 1 if it was not measured.
static double free_fraction(const bp_variant *variant)
{
    return fmin(bp_plan_stats(variant, BP_FIGURE_FREE_SHARE).median, 1);
}

bool bp_verdict_was_busy(const bp_variant *variant)
{
    return free_fraction(variant) < BP_MIN_FREE_FRACTION;
}

// Returns the fraction of a variant's substep that barriers of `ns` each would take, or 0 if that is unknown.
static double barrier_fraction(const bp_variant *variant, double ns)
{
    double substep_ns =
        bp_plan_stats(variant, BP_FIGURE_NS_PER_BALL_SUBSTEP).lowest * bp_plan_stats(variant, BP_FIGURE_BALLS).median;
    return fmax(BARRIERS_PER_SUBSTEP * ns / substep_ns, 0);
}

// Estimates the ratio of `after` to `before`, where `after` describes the variant `second`. If either lacks a
// calibration, the raw times are compared, and the noise includes how far the machine now is from its best speed.
static estimate estimate_ratio(repeat_stats before, repeat_stats after, const bp_variant *second)
{
    double margin = barrier_fraction(second, fabs(after.barrier - before.barrier));
    if (before.calibrated.count > 0 && after.calibrated.count > 0)
        return (estimate){after.calibrated.median / before.calibrated.median,
                          bp_median_noise(&before.calibrated, &after.calibrated) + margin +
                              CALIBRATION_ERROR * fabs(log(after.calibration / before.calibration))};
    margin += fmax(after.calibration / bp_plan_stats(second, BP_FIGURE_BEST_CALIBRATION).lowest - 1, 0);
    return (estimate){after.raw.median / before.raw.median, bp_median_noise(&before.raw, &after.raw) + margin};
}

static comparison compare(const bp_variant *first, const bp_variant *second, bp_verdict_clock clock)
{
    comparison found = {
        clock,
        estimate_ratio(summarise(first->repeats, first->repeat_count, clock),
                       summarise(second->repeats, second->repeat_count, clock), second),
        estimate_ratio(summarise_fastest(first, clock), summarise_fastest(second, clock), second),
    };
    found.median.noise += REFILL_COST * (1 / fmin(free_fraction(first), free_fraction(second)) - 1);
    if (clock == BP_WALL_TIME && (bp_verdict_was_busy(first) || bp_verdict_was_busy(second)))
        found.median.noise = INFINITY;
    return found;
}

// Returns whether the ratio is above `threshold` (for a `sign` of 1) or below it (for -1), by more than both the noise
// and the tolerance.
static bool is_beyond(comparison found, double threshold, double tolerance, double sign)
{
    return pow(found.median.ratio / threshold, sign) > 1 + fmax(found.median.noise, tolerance) &&
           pow(found.fastest.ratio / threshold, sign) > 1 + found.fastest.noise + tolerance;
}

static bp_verdict verdict_of(comparison found, double tolerance)
{
    if (is_beyond(found, 1, tolerance, 1))
        return BP_VERDICT_SLOWER;
    if (is_beyond(found, 1, tolerance, -1))
        return BP_VERDICT_FASTER;
    bool precise = found.median.ratio * (1 + found.median.noise) < 1 + tolerance + MAX_HIDDEN_SLOWDOWN;
    return precise ? BP_VERDICT_SAME : BP_VERDICT_UNCLEAR;
}

// Returns whether the processor time of one thread cannot stand for a variant: it used several, or has no such time.
static bool needs_wall_time(const bp_variant *variant)
{
    return bp_plan_stats(variant, BP_FIGURE_THREADS).highest > 1 ||
           bp_plan_stats(variant, BP_FIGURE_PROCESSOR_RATIO).count == 0;
}

void bp_verdict_compare(const bp_variant *baseline, bp_variant *variant, double tolerance)
{
    comparison chosen = compare(baseline, variant, BP_PROCESSOR_TIME), wall = compare(baseline, variant, BP_WALL_TIME);
    bool wall_decides = (needs_wall_time(baseline) || needs_wall_time(variant)) &&
                        verdict_of(wall, tolerance) != BP_VERDICT_UNCLEAR &&
                        verdict_of(chosen, tolerance) != BP_VERDICT_SLOWER;
    if (wall_decides || isnan(chosen.median.ratio))
        chosen = wall;
    double *values = variant->result.values;
    values[BP_FIGURE_CLOCK] = chosen.clock;
    values[BP_FIGURE_CALIBRATED_CHANGE] = chosen.median.ratio - 1;
    values[BP_FIGURE_NOISE] = isinf(chosen.median.noise) ? NAN : fmax(chosen.median.noise, tolerance);
    values[BP_FIGURE_VERDICT] = verdict_of(chosen, tolerance);
}

// ---- The suite's bounds ---------------------------------------------------------------------------------------------

// Returns whether a workload's time per ball-step is more than `step_cost` times the gas's, beyond the noise.
static bool surely_costs_more(const bp_variant *variant, double step_cost)
{
    comparison found = compare(variant->gas, variant, BP_PROCESSOR_TIME);
    if (isnan(found.median.ratio))
        found = compare(variant->gas, variant, BP_WALL_TIME);
    return is_beyond(found, step_cost, BOUND_TOLERANCE, 1);
}

// Returns whether the speed-up is below `speedup` even in the best case: the slowest single-threaded repeat over the
// fastest threaded one, without the time that the machine's barriers may have cost.
static bool surely_scales_worse(const bp_variant *variant, double speedup)
{
    double work = 1 - barrier_fraction(variant, bp_plan_stats(variant, BP_FIGURE_BARRIER).median);
    return !bp_verdict_was_busy(variant) &&
           bp_plan_stats(variant, BP_FIGURE_NS_ONE_THREAD).highest * (1 + BOUND_TOLERANCE) <
               speedup * work * bp_plan_stats(variant, BP_FIGURE_NS_PER_BALL_STEP).lowest;
}

bool bp_verdict_exceeds_bounds(const bp_variant *variant)
{
    const double *values = variant->result.values;
    return values[BP_FIGURE_COST] > values[BP_FIGURE_MAX_COST] ||
           values[BP_FIGURE_STEP_COST] > values[BP_FIGURE_MAX_STEP_COST] ||
           values[BP_FIGURE_SPEEDUP] < values[BP_FIGURE_MIN_SPEEDUP];
}

void bp_verdict_check_bounds(bp_variant *variant)
{
    const bp_workload *workload = variant->workload;
    const double *gas = variant->gas->result.values;
    double *values = variant->result.values;
    double cost = values[BP_FIGURE_COST] =
        bp_figures_ratio(values[BP_FIGURE_NS_PER_BALL_SUBSTEP], gas[BP_FIGURE_NS_PER_BALL_SUBSTEP]);
    double step_cost = values[BP_FIGURE_STEP_COST] =
        bp_figures_ratio(values[BP_FIGURE_NS_PER_BALL_STEP], gas[BP_FIGURE_NS_PER_BALL_STEP]);
    double speedup = values[BP_FIGURE_SPEEDUP];
    double max_cost = values[BP_FIGURE_MAX_COST] = workload->max_cost > 0 ? workload->max_cost : NAN;
    double max_step_cost = values[BP_FIGURE_MAX_STEP_COST] =
        workload->max_step_cost > 0 ? workload->max_step_cost : NAN;
    double min_speedup = values[BP_FIGURE_MIN_SPEEDUP] =
        workload->min_speedup > 0 && speedup > 0 ? workload->min_speedup : NAN;

    // A missing figure or bound is NaN, which makes every comparison with it false.
    if ((cost > max_cost && surely_costs_more(variant, max_cost * step_cost / cost)) ||
        (step_cost > max_step_cost && surely_costs_more(variant, max_step_cost)) ||
        (speedup < min_speedup && surely_scales_worse(variant, min_speedup)))
        values[BP_FIGURE_WITHIN_BOUNDS] = false;
    else if (!bp_verdict_exceeds_bounds(variant) &&
             (cost <= max_cost || step_cost <= max_step_cost || speedup >= min_speedup))
        values[BP_FIGURE_WITHIN_BOUNDS] = true;
}
