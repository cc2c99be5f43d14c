// Times each variant of a benchmark repeatedly, in rounds (see harness.h), and searches for the number of balls whose
// step just fits the time that --budget gives. The results are figures: named numbers, with NaN for "not measured".
#include "bench/harness.h"

#include "analysis/energy.h"
#include "base/error.h"
#include "bench/timing.h"
#include "bench/verdict.h"
#include "engine/inspect.h"
#include "job/job.h"
#include "scene/builtin/builtin.h"

#include <math.h>
#include <string.h>

// Records the state in which the timed run ended, and fails if an earlier repeat ended in another.
static bp_status record_state(bp_variant *variant, const bp_world *world)
{
    char hash[BP_HASH_SIZE];
    bp_figures_format_hash(hash, bp_world_hash(world));
    if (bp_inspect_device_status(world) != BP_OK)
        return BP_ERROR_DEVICE;
    if (variant->repeat_count > 0 && strcmp(hash, variant->hash) != 0)
        return bp_error_set(BP_ERROR_FORMAT,
                            "one repeat ended in state %s and another in %s, so they cannot be compared", variant->hash,
                            hash);
    memcpy(variant->hash, hash, sizeof hash);
    variant->device = bp_world_device_name(world);
    variant->lossless = bp_energy_is_conserved(world);
    return BP_OK;
}

static bp_status measure_world(const bp_harness *harness, bp_variant *variant, bp_world *world,
                               bp_timing_schedule schedule, bp_figure_set *figures)
{
    bp_timing warmup;
    bp_status status = bp_timing_run(world, schedule.warmup, &warmup);
    figures->values[BP_FIGURE_WARMUP] = (double)warmup.steps;
    if (status == BP_OK)
        status = bp_timing_measure(world, schedule.timed, (double)warmup.steps >= schedule.melting_steps, figures);
    if (status == BP_OK)
        status = record_state(variant, world);
    if (status == BP_OK && variant->repeat_count == 0 && harness->after)
        harness->after(world);
    // The phases matter less than the total, so only every other repeat spends time on them.
    if (status == BP_OK && variant->repeat_count % 2 == 0)
        status = bp_timing_measure_phases(world, schedule.timed, figures);
    if (status == BP_OK && harness->frames)
        status = bp_frames_measure(harness->frames, world, figures);
    return status;
}

static bp_status add_repeat(const bp_harness *harness, bp_variant *variant)
{
    bp_start start;
    bp_status status = harness->starter(variant->scene, &variant->options, &start);
    if (status != BP_OK)
        return status;
    if (variant->repeat_count == 0 && harness->before)
        harness->before(&start);
    const bp_builtin *builtin = bp_builtin_find(variant->scene);
    // A built-in scene without a `set_up` function is a plain gas, which fills its box evenly.
    bp_timing_schedule schedule = bp_timing_choose_schedule(&start, &variant->options, builtin && !builtin->set_up);
    schedule.warmup.stop = schedule.timed.stop = harness->stop;
    variant->melting_steps = schedule.melting_steps;
    bp_figure_set figures = bp_figures_all_nan();
    status = measure_world(harness, variant, start.world, schedule, &figures);
    bp_world_destroy(start.world);
    if (status == BP_OK && harness->scaling)
        status = bp_timing_measure_scaling(harness->starter, variant, schedule, &figures);
    if (status == BP_OK)
        variant->repeats[variant->repeat_count++] = figures;
    return status;
}

bp_status bp_harness_measure(const bp_harness *harness, bp_variant *variants, size_t count)
{
    size_t runs = harness->repeats * count;
    bp_status status = BP_OK;
    for (size_t run = 0; run < runs && status == BP_OK; run++) {
        if (harness->progress)
            harness->progress("timing", (double)run / (double)runs);
        bool backwards = run / count % 2; // in every other round
        bp_variant *variant = &variants[backwards ? count - 1 - run % count : run % count];
        if (!variant->finished && variant->repeat_count < BP_MEDIAN_MAX_VALUES)
            status = add_repeat(harness, variant);
        if (status != BP_OK && count > 1)
            bp_error_set(status, "%s: %s", variant->name, bp_error_message());
    }
    // bp_timing_run reports a requested stop as BP_ERROR_LIMIT, but here a stop is not an error.
    if (status == BP_ERROR_LIMIT && harness->stop && harness->stop())
        status = BP_OK;
    if (harness->progress)
        harness->progress("timing", 1);
    if (status == BP_OK)
        bp_harness_combine(variants, count);
    return status;
}

void bp_harness_combine(bp_variant *variants, size_t count)
{
    for (bp_variant *variant = variants; variant < variants + count; variant++) {
        double *values = variant->result.values;
        for (bp_figure_id id = 0; id < BP_FIGURE_COUNT; id++) {
            // A median may lie halfway between two values, so integers and enums take the maximum instead.
            bp_median_stats stats = bp_plan_stats(variant, id);
            bp_figure_kind kind = bp_figures_table[id].kind;
            values[id] = kind == BP_KIND_INTEGER || kind == BP_KIND_TEXT ? stats.highest : stats.median;
        }
        bp_median_stats ns = bp_plan_stats(variant, BP_FIGURE_NS_PER_BALL_STEP);
        values[BP_FIGURE_SPREAD] = ns.spread;
        values[BP_FIGURE_NS_LOWEST] = ns.lowest;
        values[BP_FIGURE_NS_HIGHEST] = ns.highest;
        values[BP_FIGURE_SPEEDUP] = bp_figures_ratio(values[BP_FIGURE_NS_ONE_THREAD], ns.median);
        values[BP_FIGURE_EFFICIENCY] = bp_figures_ratio(values[BP_FIGURE_NS_SEPARATE], ns.median);
        values[BP_FIGURE_FRAME_SPEEDUP] = bp_figures_ratio(values[BP_FIGURE_PLAIN_FRAME], values[BP_FIGURE_FRAME]);
        values[BP_FIGURE_FRAME_RATE] = bp_figures_ratio(1e3, values[BP_FIGURE_MEAN_STEP] + values[BP_FIGURE_FRAME]);
        if (variant->workload)
            bp_verdict_check_bounds(variant);
    }
}

// ---- The budget -----------------------------------------------------------------------------------------------------
// The time of a step is nearly proportional to the number of balls, so each try scales the last count by the budget
// over the measured time. If that estimate makes no progress, the search bisects. The final count is always one that
// was timed, and never an estimate.

#define FIRST_COUNT 10000.0
#define MAX_TRIES 12
#define MAX_GROWTH 20.0  // the largest factor per try; large worlds miss the caches, so more would overshoot
#define PRECISION 1.04   // the search ends when the best count is known to within this factor
#define UNDERSHOOT 0.985 // each try is a little below the estimate, so that it is likely to meet the budget

static double round_down_to_three_digits(double count)
{
    double unit = count < 1000 ? 1 : pow(10, floor(log10(count)) - 2);
    return floor(count / unit) * unit;
}

double bp_harness_next_count(bp_budget_search *search, double balls, double seconds)
{
    bool fitted = seconds <= search->seconds;
    *(fitted ? &search->fits : &search->too_many) = balls;
    search->tries++;
    double estimate = balls * fmin(search->seconds / seconds, MAX_GROWTH);
    double ceiling = search->too_many > 0 ? search->too_many : INFINITY;
    double close_enough = PRECISION * search->fits;

    double next = UNDERSHOOT * estimate;
    if (search->fits == 0) // shrink faster after each miss, because a step also has a fixed cost
        next = fmax(next * pow(0.8, search->tries - 1), 1);
    else if (search->tries >= MAX_TRIES || ceiling <= close_enough || (fitted && estimate <= close_enough))
        return 0;
    else if (next >= ceiling || (!fitted && next <= close_enough)) // bisect, on a logarithmic scale
        next = sqrt(search->fits * ceiling);
    next = round_down_to_three_digits(fmin(next, search->max_balls));
    return next > search->fits && next < ceiling ? next : 0;
}

static bp_status find_count(const bp_harness *harness, bp_variant *variant, bp_budget_search *search)
{
    bp_variant trial = *variant;
    bp_options_set_given(&trial.options, BP_OPTION_BALLS);
    const double *values = trial.result.values;
    for (double balls = fmin(FIRST_COUNT, search->max_balls); balls > 0;) {
        trial.options.balls = (uint64_t)balls;
        trial.repeat_count = 0;
        bp_status status = bp_harness_measure(harness, &trial, 1);
        if (status != BP_OK)
            return bp_error_set(status, "--budget, at %.0f balls: %s", balls, bp_error_message());
        if (trial.repeat_count < harness->repeats) // the user has stopped the benchmark
            return BP_OK;
        if (values[BP_FIGURE_BALLS] != balls)
            return bp_error_set(BP_ERROR_ARGUMENT, "--budget needs a scene that takes any number of balls");
        if (isnan(values[BP_FIGURE_MEAN_STEP]))
            return bp_error_set(BP_ERROR_ARGUMENT, "--budget needs at least one step");
        double next = bp_harness_next_count(search, balls, values[BP_FIGURE_MEAN_STEP] / 1e3);
        if (search->fits == balls)
            *variant = trial;
        balls = next;
    }
    if (search->fits == 0)
        return bp_error_set(BP_ERROR_LIMIT, "--budget: a step of even one ball takes %.3g ms",
                            values[BP_FIGURE_MEAN_STEP]);
    return BP_OK;
}

bp_status bp_harness_search_budget(const bp_harness *harness, bp_plan *plan, double seconds, bool *memory_bound)
{
    if (plan->suite || bp_options_given(&plan->variants[0].options, BP_OPTION_BALLS))
        return bp_error_set(BP_ERROR_ARGUMENT, "--budget finds the number of balls, so it cannot go with %s",
                            plan->suite ? "--suite" : "--balls");
    bp_harness steps_only = {
        .starter = harness->starter, .repeats = harness->repeats, .stop = harness->stop, .progress = harness->progress};
    bp_part part = bp_job_part();
    double bytes = BP_BENCH_MEMORY_FRACTION * (double)bp_part_total_memory(&part);
    double max_balls = round_down_to_three_digits(fmin(bytes / BP_BYTES_PER_BALL, BP_MAX_BALLS));
    *memory_bound = false;
    bp_status status = BP_OK;
    for (bp_variant *variant = plan->variants; variant < plan->variants + plan->count && status == BP_OK; variant++) {
        bp_budget_search search = {.seconds = seconds, .max_balls = max_balls};
        status = find_count(&steps_only, variant, &search);
        variant->result.values[BP_FIGURE_BUDGET] = 1e3 * seconds;
        *memory_bound |= search.fits == max_balls;
    }
    return status;
}
