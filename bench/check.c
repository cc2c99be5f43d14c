// Loads a baseline (the saved JSON of an earlier benchmark), compares this benchmark's variants with it, and reports
// regressions and broken bounds. See check.h. A figure is one named number of a result, and is NaN if it is missing.
//
// Jansson's accessors accept NULL or a value of the wrong type, and then return NULL or 0. This file relies on that for
// the keys that an older release did not write.
#include "bench/check.h"

#include "base/error.h"
#include "bench/summary.h"
#include "bench/verdict.h"
#include "job/job.h"
#include "report/json.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static json_t *get_figure(const json_t *result, bp_figure_id id)
{
    return json_object_get(result, bp_figures_table[id].key);
}

static double get_number(const json_t *result, bp_figure_id id)
{
    return json_is_number(get_figure(result, id)) ? json_number_value(get_figure(result, id)) : NAN;
}

static bool has_text(const json_t *object, const char *key, const char *text)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value && strcmp(value, text) == 0;
}

// ---- Loading --------------------------------------------------------------------------------------------------------

static bp_status read_json(const char *path, json_t **root)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return bp_error_set(BP_ERROR_IO, "%s: %s", path, strerror(errno));
    int first = fgetc(file);
    if (first != 0xEF || fgetc(file) != 0xBB || fgetc(file) != 0xBF) // skip UTF-8's byte order mark
        ungetc(first, file);
    json_error_t error;
    *root = json_loadf(file, 0, &error);
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (*root)
        return BP_OK;
    if (cause)
        return bp_error_set(BP_ERROR_IO, "%s: %s", path, strerror(cause));
    if (first == 0xFF || first == 0xFE)
        return bp_error_set(BP_ERROR_FORMAT, "%s is UTF-16; save it as UTF-8", path);
    return bp_error_set(BP_ERROR_FORMAT, "%s:%d: not the JSON of bench --json: %s", path, error.line, error.text);
}

static bool is_valid_result(const json_t *result)
{
    const json_t *samples = json_object_get(result, "ns_samples");
    bool valid = json_is_string(get_figure(result, BP_FIGURE_NAME)) && !isnan(get_number(result, BP_FIGURE_BALLS)) &&
                 json_is_array(samples) && json_array_size(samples) <= BP_MEDIAN_MAX_VALUES;
    for (size_t index = 0; index < json_array_size(samples); index++) {
        const json_t *sample = json_array_get(samples, index);
        valid &= json_is_null(sample) || json_number_value(sample) > 0;
    }
    return valid;
}

bp_status bp_check_load_baseline(bp_baseline *baseline, const char *path, const bp_machine *machine)
{
    *baseline = (bp_baseline){0};
    bp_status status = read_json(path, &baseline->root);
    const json_t *results = json_object_get(baseline->root, "results");
    baseline->processor = json_string_value(json_object_get(baseline->root, "processor"));
    baseline->calibrated = has_text(baseline->root, "processor", machine->processor) &&
                           has_text(baseline->root, "compiler", machine->compiler) &&
                           has_text(baseline->root, "build", machine->build);
    if (status == BP_OK && !(json_is_array(results) && baseline->processor))
        status = bp_error_set(BP_ERROR_FORMAT, "%s is not from bench --json: it lacks 'results' or 'processor'", path);
    for (size_t index = 0; index < json_array_size(results) && status == BP_OK; index++)
        if (!is_valid_result(json_array_get(results, index)))
            status =
                bp_error_set(BP_ERROR_FORMAT, "%s: result %zu needs 'name', 'balls' and up to %d positive 'ns_samples'",
                             path, index + 1, BP_MEDIAN_MAX_VALUES);
    if (status != BP_OK)
        bp_check_free_baseline(baseline);
    return status;
}

void bp_check_free_baseline(bp_baseline *baseline)
{
    json_decref(baseline->root);
    *baseline = (bp_baseline){0};
}

// ---- Comparing ------------------------------------------------------------------------------------------------------

// Counts of collisions may differ by as much as they do from seed to seed, where the logarithm of a count has the
// variance 1 / count + bunching / balls. The bunching is empirical. It is 0 to 0.25 in the suite's worlds that conserve
// energy, and 22 in its pile, whose balls collide in bursts.
#define LOSSLESS_BUNCHING 0.25
#define LOSSY_BUNCHING 25.0
#define MAX_DEVIATIONS 5.0  // collisions may differ by this many standard deviations
#define ENERGY_SCATTER 2.0  // a loss of energy may differ this many times as much as the collisions, in relative terms
#define DRIFT_ROUNDING 1e-4 // a smaller difference in the energy drift may be due to rounding

static bool has_same(const json_t *saved, const bp_variant *variant, bp_figure_id id)
{
    return json_number_value(get_figure(saved, id)) == variant->result.values[id];
}

// Returns the baseline's first result with the variant's name and, if `same_size`, its number of balls; or else NULL.
static const json_t *find_result(const bp_baseline *baseline, const bp_variant *variant, bool same_size)
{
    const json_t *results = json_object_get(baseline->root, "results"), *match = NULL;
    json_t *name = bp_json_string(variant->name);
    for (size_t index = 0; index < json_array_size(results) && !match; index++) {
        const json_t *saved = json_array_get(results, index);
        if (json_equal(get_figure(saved, BP_FIGURE_NAME), name) &&
            (!same_size || has_same(saved, variant, BP_FIGURE_BALLS)))
            match = saved;
    }
    json_decref(name);
    return match;
}

// Returns whether a workload was added to the suite after the baseline was saved. Such a baseline has no result of the
// variant's name at any size, although it ran the suite. The proof that it did is that its first workload, the gas, has
// the figure `cost`.
static bool is_new_workload(const bp_baseline *baseline, const bp_variant *variant)
{
    return variant->workload && !find_result(baseline, variant, false) &&
           !isnan(get_number(find_result(baseline, variant->reference, true), BP_FIGURE_COST));
}

static double positive_or_nan(const json_t *list, size_t index)
{
    double value = json_number_value(json_array_get(list, index));
    return value > 0 ? value : NAN;
}

// Rebuilds the repeats of a saved result. If no processor times were saved, the wall time of one thread stands in,
// which for a threaded run is its time multiplied by its speed-up.
static void read_repeats(const bp_baseline *baseline, const json_t *saved, bp_variant *rebuilt)
{
    const json_t *times = json_object_get(saved, "ns_samples"), *samples = json_object_get(saved, "samples");
    bool serial = get_number(saved, BP_FIGURE_THREADS) == 1 && has_text(saved, "device", "cpu") &&
                  !(get_number(saved, BP_FIGURE_RANKS) > 1);
    rebuilt->repeat_count = json_array_size(times);
    for (size_t repeat = 0; repeat < rebuilt->repeat_count; repeat++) {
        rebuilt->repeats[repeat] = bp_figures_all_nan();
        double *values = rebuilt->repeats[repeat].values;
        values[BP_FIGURE_NS_PER_BALL_STEP] = positive_or_nan(times, repeat);
        values[BP_FIGURE_THREADS] = get_number(saved, BP_FIGURE_THREADS);
        values[BP_FIGURE_PROCESSOR_RATIO] = serial ? 1 : get_number(saved, BP_FIGURE_SPEEDUP);
        for (const bp_figure_id *id = bp_summary_samples; *id != BP_FIGURE_COUNT; id++)
            if (json_array_size(get_figure(samples, *id)) == rebuilt->repeat_count)
                values[*id] = positive_or_nan(get_figure(samples, *id), repeat);
        if (!baseline->calibrated)
            values[BP_FIGURE_CALIBRATION] = values[BP_FIGURE_ONE_THREAD_CALIBRATION] = NAN;
    }
}

// Compares collisions and energy drift, scaled to the shorter of the two runs, and stores BP_FIGURE_SAME_WORK. Nothing
// is compared if either count of collisions is missing, or if only one run warmed up for long enough to lose the order
// of its starting lattice (see `melting_steps` in timing.h).
static void compare_work(const json_t *saved, bp_variant *variant, char difference[BP_TEXT_SIZE])
{
    double *values = variant->result.values;
    double saved_steps = get_number(saved, BP_FIGURE_STEPS), steps = fmin(saved_steps, values[BP_FIGURE_STEPS]);
    double saved_count = get_number(saved, BP_FIGURE_COLLISIONS) * steps / saved_steps;
    double count = values[BP_FIGURE_COLLISIONS] * steps / values[BP_FIGURE_STEPS];
    bool saved_melted = get_number(saved, BP_FIGURE_WARMUP) >= variant->melting_steps;
    if (isnan(saved_count + count) || saved_melted != (values[BP_FIGURE_WARMUP] >= variant->melting_steps))
        return;
    double bunching = variant->lossless ? LOSSLESS_BUNCHING : LOSSY_BUNCHING;
    double bound = MAX_DEVIATIONS * sqrt(2 * (1 / (fmax(saved_count, count) + 1) + bunching / values[BP_FIGURE_BALLS]));

    double saved_drift = get_number(saved, BP_FIGURE_ENERGY_DRIFT) * steps / saved_steps;
    double drift = values[BP_FIGURE_ENERGY_DRIFT] * steps / values[BP_FIGURE_STEPS];
    if (fabs(log((count + 1) / (saved_count + 1))) > bound)
        snprintf(difference, BP_TEXT_SIZE, "has %.0f collisions in %.0f steps, where the baseline has %.0f", count,
                 steps, saved_count);
    else if (fabs(drift - saved_drift) > DRIFT_ROUNDING + ENERGY_SCATTER * bound * fmin(fabs(drift), fabs(saved_drift)))
        snprintf(difference, BP_TEXT_SIZE, "changes its energy by %+.3g%% in %.0f steps, and the baseline by %+.3g%%",
                 100 * drift, steps, 100 * saved_drift);
    values[BP_FIGURE_SAME_WORK] = !*difference;
}

// Adds the comparison with the baseline to a variant's result, or returns false if either benchmark has no time for it.
// If the work differs, `difference` gets a phrase that says how, starting with a verb. Otherwise it is empty.
static bool compare_with_baseline(const bp_check *check, bp_variant *variant, char difference[BP_TEXT_SIZE])
{
    *difference = '\0';
    const json_t *saved = find_result(check->baseline, variant, true);
    bp_variant rebuilt;
    read_repeats(check->baseline, saved, &rebuilt);
    double *values = variant->result.values, saved_ns = bp_plan_stats(&rebuilt, BP_FIGURE_NS_PER_BALL_STEP).median;
    if (isnan(saved_ns + values[BP_FIGURE_NS_PER_BALL_STEP]))
        return false;

    values[BP_FIGURE_NS_BASELINE] = saved_ns;
    values[BP_FIGURE_CHANGE] = values[BP_FIGURE_NS_PER_BALL_STEP] / saved_ns - 1;
    bp_verdict_compare(&rebuilt, variant, check->tolerance);
    const char *hash = json_string_value(get_figure(saved, BP_FIGURE_HASH));
    if (hash && has_same(saved, variant, BP_FIGURE_WARMUP) && has_same(saved, variant, BP_FIGURE_STEPS))
        values[BP_FIGURE_SAME_STATE] = strcmp(hash, variant->hash) == 0;
    compare_work(saved, variant, difference);
    return true;
}

bool bp_check_choose_retries(const bp_check *check, bp_plan *plan)
{
    bool any = false;
    for (bp_variant *variant = plan->variants; variant < plan->variants + plan->count; variant++) {
        const double *values = variant->result.values;
        char difference[BP_TEXT_SIZE];
        compare_with_baseline(check, variant, difference);
        bool retry = values[BP_FIGURE_VERDICT] == BP_VERDICT_SLOWER || values[BP_FIGURE_WITHIN_BOUNDS] == 0 ||
                     (values[BP_FIGURE_VERDICT] == BP_VERDICT_UNCLEAR && !bp_verdict_was_busy(variant));
        variant->finished = !bp_job_any(retry); // all ranks retry if any rank wants to
        any |= !variant->finished;
    }
    return any;
}

// ---- Reporting ------------------------------------------------------------------------------------------------------

typedef enum outcome { PASSED, UNDECIDED, FAILED } outcome; // from best to worst

static outcome report_change(const bp_check *check, bp_variant *variant)
{
    const char *name = variant->name;
    const double *values = variant->result.values;
    char difference[BP_TEXT_SIZE];
    if (!compare_with_baseline(check, variant, difference)) {
        if (is_new_workload(check->baseline, variant)) {
            check->note("'%s' is new in the suite, so the baseline has no timing of it", name);
            return PASSED;
        }
        check->warn("the baseline has no timing of '%s' with %.0f balls", name, values[BP_FIGURE_BALLS]);
    } else if (*difference) {
        check->warn("'%s' did different work: it %s", name, difference);
    } else if (values[BP_FIGURE_VERDICT] == BP_VERDICT_SLOWER) {
        check->warn("'%s' takes %.1f%% longer than in the baseline", name, 100 * values[BP_FIGURE_CALIBRATED_CHANGE]);
    } else if (values[BP_FIGURE_VERDICT] != BP_VERDICT_UNCLEAR) {
        return PASSED;
    } else {
        if (isnan(values[BP_FIGURE_NOISE]))
            check->note("no verdict on '%s': other programs held the cores, and it has no run on one thread", name);
        else
            check->note("no verdict on '%s': a change of %+.0f%% is within a noise of %.0f%%", name,
                        100 * values[BP_FIGURE_CALIBRATED_CHANGE], 100 * values[BP_FIGURE_NOISE]);
        return UNDECIDED;
    }
    return FAILED;
}

static outcome report_bounds(const bp_check *check, const bp_variant *variant)
{
    const double *values = variant->result.values;
    if (!bp_verdict_exceeds_bounds(variant))
        return PASSED;
    bool sure = values[BP_FIGURE_WITHIN_BOUNDS] == 0; // it is NaN if the noise could explain the miss
    bp_check_printer *print = sure ? check->warn : check->note;
    const char *name = variant->name, *caveat = sure ? "" : ", but the noise allows no verdict";
    if (values[BP_FIGURE_COST] > values[BP_FIGURE_MAX_COST])
        print("'%s' costs %.3g times the gas; its bound is %g%s", name, values[BP_FIGURE_COST],
              values[BP_FIGURE_MAX_COST], caveat);
    if (values[BP_FIGURE_STEP_COST] > values[BP_FIGURE_MAX_STEP_COST])
        print("a step of '%s' costs %.0f times the gas; its bound is %g%s", name, values[BP_FIGURE_STEP_COST],
              values[BP_FIGURE_MAX_STEP_COST], caveat);
    if (values[BP_FIGURE_SPEEDUP] < values[BP_FIGURE_MIN_SPEEDUP])
        print("'%s' has a speed-up of %.3g; its bound is %g%s", name, values[BP_FIGURE_SPEEDUP],
              values[BP_FIGURE_MIN_SPEEDUP], caveat);
    return sure ? FAILED : UNDECIDED;
}

size_t bp_check_report(const bp_check *check, bp_plan *plan)
{
    bool has_baseline = check->baseline->root != NULL, busy = false;
    size_t counts[FAILED + 1] = {0};
    for (bp_variant *variant = plan->variants; variant < plan->variants + plan->count; variant++) {
        if (variant->repeat_count == 0)
            continue;
        double warmup = variant->result.values[BP_FIGURE_WARMUP];
        if (warmup < variant->melting_steps)
            check->note(
                "'%s' has no collisions/theory: its lattice has not melted after %.0f steps. Give --warmup %.0f",
                variant->name, warmup, variant->melting_steps);
        outcome change = has_baseline ? report_change(check, variant) : PASSED, bounds = report_bounds(check, variant);
        counts[change > bounds ? change : bounds]++;
        busy |= bp_verdict_was_busy(variant);
    }
    if (busy && has_baseline)
        check->note("other programs held the cores, so only the processor time of one thread was judged");
    if (counts[UNDECIDED] > 0)
        check->note("%zu of %zu variants got no verdict; more --repeats or a quieter machine would give one",
                    counts[UNDECIDED], plan->count);
    return counts[FAILED];
}
