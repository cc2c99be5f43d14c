// Decides whether a variant (one scene with one set of options) is slower than a reference, by estimating the ratio of
// their times and the noise in that ratio. verdict.h explains the method. Each repeat (one timed run) has a set of
// named numbers, called figures, in which NaN means not measured. One figure is the calibration: the time of a fixed
// loop, which shows how fast the machine was during the repeat.
#include "bench/verdict.h"

#include "bench/machine.h"

#include <math.h>

// If the two sides' calibrations differ, this fraction of the difference is added to the noise, because a busy machine
// does not slow every world exactly as much as it slows the calibration loop.
#define CALIBRATION_ERROR 0.35

// This much is added to the noise for each other program on a core. A thread that takes turns with other programs must
// refill the caches, which costs processor time: beside four programs, a step took up to 43% longer.
#define REFILL_COST 0.1

// A substep is assumed to contain this many barriers, at which threads wait for each other. The number is measured:
// when a barrier slowed from 0.8 to 1.6 us, a substep of 10,000 balls on two threads took 15 us longer.
#define BARRIERS_PER_SUBSTEP 20.0

// The verdict is "same" only if the slowdown, with all the noise added, is less than the tolerance plus this fraction.
#define MAX_HIDDEN_SLOWDOWN 0.15

// A workload of the suite (the fixed list that --suite runs) fails only if it misses a bound by more than this
// fraction. Two copies of one world can differ in speed by that much, merely because they are laid out differently in
// memory.
#define BOUND_TOLERANCE 0.05

typedef struct estimate {
    double ratio; // the variant's time per ball-step divided by the reference's; NaN if either was not measured
    double noise; // the relative error that the ratio may have
} estimate;

typedef struct comparison {
    bp_verdict_clock clock;
    estimate median, fastest; // from the medians of all repeats, and from the fastest repeat of each side
} comparison;

// The statistics of some repeats on one clock.
typedef struct repeat_stats {
    bp_median_stats raw, calibrated; // the time per ball-step, before and after dividing by the calibration
    double calibration, barrier;     // the median times of the calibration and of a barrier, in ns
} repeat_stats;

// Returns a repeat's ns per ball-step. The processor time is stored as a ratio to the wall time.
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
    return summarise(fastest, variant->repeat_count > 0, clock); // a count of 1, or 0 if there are no repeats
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

// Returns the fraction of a substep, in the variant's fastest repeat, that would be spent in barriers if each took
// `barrier_ns`. Returns 0 if a figure is missing.
static double barrier_fraction(const bp_variant *variant, double barrier_ns)
{
    double substep_ns =
        bp_plan_stats(variant, BP_FIGURE_NS_PER_BALL_SUBSTEP).lowest * bp_plan_stats(variant, BP_FIGURE_BALLS).median;
    return fmax(BARRIERS_PER_SUBSTEP * barrier_ns / substep_ns, 0);
}

// Estimates the variant's time relative to the reference's. Any change in the cost of barriers is added to the noise.
static estimate estimate_ratio(repeat_stats reference_stats, repeat_stats variant_stats, const bp_variant *variant)
{
    double margin = barrier_fraction(variant, fabs(variant_stats.barrier - reference_stats.barrier));
    if (reference_stats.calibrated.count > 0 && variant_stats.calibrated.count > 0)
        return (estimate){variant_stats.calibrated.median / reference_stats.calibrated.median,
                          bp_median_noise(&reference_stats.calibrated, &variant_stats.calibrated) + margin +
                              CALIBRATION_ERROR * fabs(log(variant_stats.calibration / reference_stats.calibration))};
    // One side has no calibration, so compare the raw times. Add to the noise how much slower the machine was than its
    // best while it ran the variant. If the variant itself has no calibration, that is NaN, and fmax makes it 0.
    margin += fmax(variant_stats.calibration / bp_plan_stats(variant, BP_FIGURE_BEST_CALIBRATION).lowest - 1, 0);
    return (estimate){variant_stats.raw.median / reference_stats.raw.median,
                      bp_median_noise(&reference_stats.raw, &variant_stats.raw) + margin};
}

static comparison compare(const bp_variant *reference, const bp_variant *variant, bp_verdict_clock clock)
{
    comparison compared = {
        clock,
        estimate_ratio(summarise(reference->repeats, reference->repeat_count, clock),
                       summarise(variant->repeats, variant->repeat_count, clock), variant),
        estimate_ratio(summarise_fastest(reference, clock), summarise_fastest(variant, clock), variant),
    };
    // If a fraction f of a core was free, 1 / f - 1 other programs were running on it.
    compared.median.noise += REFILL_COST * (1 / fmin(free_fraction(reference), free_fraction(variant)) - 1);
    if (clock == BP_WALL_TIME && (bp_verdict_was_busy(reference) || bp_verdict_was_busy(variant)))
        compared.median.noise = INFINITY;
    return compared;
}

// Returns whether the ratio is clearly above `threshold` (for a `sign` of 1) or clearly below it (for -1, which inverts
// the ratio). Two tests must pass. The medians must be beyond the threshold by the larger of their noise and the
// tolerance, and the fastest repeats by the sum of their noise and the tolerance.
static bool is_beyond(comparison compared, double threshold, double tolerance, double sign)
{
    return pow(compared.median.ratio / threshold, sign) > 1 + fmax(compared.median.noise, tolerance) &&
           pow(compared.fastest.ratio / threshold, sign) > 1 + compared.fastest.noise + tolerance;
}

static bp_verdict verdict_of(comparison compared, double tolerance)
{
    if (is_beyond(compared, 1, tolerance, 1))
        return BP_VERDICT_SLOWER;
    if (is_beyond(compared, 1, tolerance, -1))
        return BP_VERDICT_FASTER;
    bool precise = compared.median.ratio * (1 + compared.median.noise) < 1 + tolerance + MAX_HIDDEN_SLOWDOWN;
    return precise ? BP_VERDICT_SAME : BP_VERDICT_UNCLEAR;
}

// Returns whether a variant must be judged by wall time as well. That is so if it ran on several threads, since
// processor time is measured only on one, or if it has no processor time at all.
static bool needs_wall_time(const bp_variant *variant)
{
    return bp_plan_stats(variant, BP_FIGURE_THREADS).highest > 1 ||
           bp_plan_stats(variant, BP_FIGURE_PROCESSOR_RATIO).count == 0;
}

void bp_verdict_compare(const bp_variant *baseline, bp_variant *variant, double tolerance)
{
    comparison decisive = compare(baseline, variant, BP_PROCESSOR_TIME),
               wall = compare(baseline, variant, BP_WALL_TIME);
    // Processor time decides by default. Wall time takes over if either side needs it and it gives a clear verdict,
    // unless processor time has already found a slowdown. Wall time is also the fallback if there is no processor time.
    bool wall_decides = (needs_wall_time(baseline) || needs_wall_time(variant)) &&
                        verdict_of(wall, tolerance) != BP_VERDICT_UNCLEAR &&
                        verdict_of(decisive, tolerance) != BP_VERDICT_SLOWER;
    if (wall_decides || isnan(decisive.median.ratio))
        decisive = wall;
    double *values = variant->result.values;
    values[BP_FIGURE_CLOCK] = decisive.clock;
    values[BP_FIGURE_CALIBRATED_CHANGE] = decisive.median.ratio - 1;
    values[BP_FIGURE_NOISE] = isinf(decisive.median.noise) ? NAN : fmax(decisive.median.noise, tolerance);
    values[BP_FIGURE_VERDICT] = verdict_of(decisive, tolerance);
}

// ---- The suite's bounds ---------------------------------------------------------------------------------------------

// Returns whether a workload's time per ball-step is more than `step_cost` times that of the gas, beyond the noise. The
// gas is the suite's first workload, against which all the others are measured.
static bool surely_costs_more(const bp_variant *variant, double step_cost)
{
    comparison compared = compare(variant->reference, variant, BP_PROCESSOR_TIME);
    if (isnan(compared.median.ratio))
        compared = compare(variant->reference, variant, BP_WALL_TIME);
    return is_beyond(compared, step_cost, BOUND_TOLERANCE, 1);
}

// Returns whether the speed-up from threads is below `speedup` even on the most generous reading. That reading divides
// the slowest single-threaded repeat by the fastest threaded one, and leaves the time spent in barriers out of the
// latter. Returns false if the machine was busy.
static bool surely_scales_worse(const bp_variant *variant, double speedup)
{
    double outside_barriers = 1 - barrier_fraction(variant, bp_plan_stats(variant, BP_FIGURE_BARRIER).median);
    return !bp_verdict_was_busy(variant) &&
           bp_plan_stats(variant, BP_FIGURE_NS_ONE_THREAD).highest * (1 + BOUND_TOLERANCE) <
               speedup * outside_barriers * bp_plan_stats(variant, BP_FIGURE_NS_PER_BALL_STEP).lowest;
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
    const double *gas = variant->reference->result.values;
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

    // The result is false if any bound is missed beyond the noise, true if there is a bound and none is missed, and
    // otherwise stays NaN. A missing figure or bound is NaN, so every comparison with it is false. Since
    // surely_costs_more compares steps, multiplying by step_cost / cost converts the bound per substep to one per step.
    if ((cost > max_cost && surely_costs_more(variant, max_cost * step_cost / cost)) ||
        (step_cost > max_step_cost && surely_costs_more(variant, max_step_cost)) ||
        (speedup < min_speedup && surely_scales_worse(variant, min_speedup)))
        values[BP_FIGURE_WITHIN_BOUNDS] = false;
    else if (!bp_verdict_exceeds_bounds(variant) &&
             (cost <= max_cost || step_cost <= max_step_cost || speedup >= min_speedup))
        values[BP_FIGURE_WITHIN_BOUNDS] = true;
}
