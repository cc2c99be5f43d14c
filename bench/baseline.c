#include "bench/baseline.h"

#include "base/error.h"
#include "bench/verdict.h"
#include "report/json.h"

#include <errno.h>
#include <math.h>
#include <string.h>

// From seed to seed, the logarithm of a count of collisions has the variance 1 / count + bunching / balls. The suite's
// worlds that keep their energy show a bunching of 0 to 0.25, and its pile, whose balls collide in bursts, 22.
#define LOSSLESS_BUNCHING 0.25
#define LOSSY_BUNCHING 25.0
#define DEVIATIONS 5.0
#define ENERGY_SCATTER 2.0 // that of a loss of energy, over that of the collisions which cause it
#define LEAST_DRIFT 1e-4   // a smaller difference may be rounding

static json_t *figure(const json_t *result, bp_figure_id id)
{
    return json_object_get(result, bp_figures_table[id].key);
}

static bp_status read_json(const char *path, json_t **root)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return bp_error_set(BP_ERROR_IO, "%s: %s", path, strerror(errno));
    int first = fgetc(file);
    if (first != 0xEF || fgetc(file) != 0xBB || fgetc(file) != 0xBF) // an editor's byte order mark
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

static bool is_result(const json_t *result)
{
    const json_t *samples = json_object_get(result, "ns_samples");
    bool sound = json_is_string(figure(result, BP_FIGURE_NAME)) && json_is_number(figure(result, BP_FIGURE_BALLS)) &&
                 json_is_array(samples) && json_array_size(samples) <= BP_MEDIAN_MAX_VALUES;
    for (size_t index = 0; index < json_array_size(samples); index++) {
        const json_t *sample = json_array_get(samples, index);
        sound &= json_is_null(sample) || json_number_value(sample) > 0;
    }
    return sound;
}

static bool says(const json_t *object, const char *key, const char *text)
{
    const char *said = json_string_value(json_object_get(object, key));
    return said && strcmp(said, text) == 0;
}

bp_status bp_baseline_load(bp_baseline *baseline, const char *path, const bp_stamp *today)
{
    *baseline = (bp_baseline){0};
    bp_status status = read_json(path, &baseline->root);
    const json_t *results = json_object_get(baseline->root, "results");
    baseline->processor = json_string_value(json_object_get(baseline->root, "processor"));
    baseline->calibrated = says(baseline->root, "processor", today->processor) &&
                           says(baseline->root, "compiler", today->compiler) &&
                           says(baseline->root, "build", today->build);
    if (status == BP_OK && !(json_is_array(results) && baseline->processor))
        status = bp_error_set(BP_ERROR_FORMAT, "%s is not from bench --json: it lacks 'results' or 'processor'", path);
    for (size_t index = 0; index < json_array_size(results) && status == BP_OK; index++)
        if (!is_result(json_array_get(results, index)))
            status = bp_error_set(BP_ERROR_FORMAT,
                                  "%s: result %zu needs 'name', 'balls' and up to %d positive "
                                  "'ns_samples'",
                                  path, index + 1, BP_MEDIAN_MAX_VALUES);
    if (status != BP_OK)
        bp_baseline_free(baseline);
    return status;
}

void bp_baseline_free(bp_baseline *baseline)
{
    json_decref(baseline->root);
    *baseline = (bp_baseline){0};
}

static bool same_number(const json_t *old, const bp_result *result, bp_figure_id id)
{
    return json_number_value(figure(old, id)) == result->figures.values[id];
}

static const json_t *find_match(const bp_baseline *baseline, const bp_result *result)
{
    const json_t *results = json_object_get(baseline->root, "results"), *match = NULL;
    json_t *name = bp_json_string(result->name);
    for (size_t index = 0; index < json_array_size(results) && !match; index++) {
        const json_t *old = json_array_get(results, index);
        if (json_equal(figure(old, BP_FIGURE_NAME), name) && same_number(old, result, BP_FIGURE_BALLS))
            match = old;
    }
    json_decref(name);
    return match;
}

static double old_number(const json_t *old, bp_figure_id id)
{
    return json_is_number(figure(old, id)) ? json_number_value(figure(old, id)) : NAN;
}

static double positive_item(const json_t *list, size_t index)
{
    double value = json_number_value(json_array_get(list, index));
    return value > 0 ? value : NAN;
}

// Without samples of the processor time, the wall time of one thread stands in for it.
static void read_rounds(const bp_baseline *baseline, const json_t *old, bp_variant *then)
{
    const json_t *times = json_object_get(old, "ns_samples"), *samples = json_object_get(old, "samples");
    bool lone = old_number(old, BP_FIGURE_THREADS) == 1 && says(old, "device", "cpu") &&
                !(old_number(old, BP_FIGURE_RANKS) > 1);
    then->round_count = json_array_size(times);
    for (size_t round = 0; round < then->round_count; round++) {
        then->rounds[round] = bp_figures_all_nan();
        double *values = then->rounds[round].values;
        values[BP_FIGURE_NS_PER_BALL_STEP] = positive_item(times, round);
        values[BP_FIGURE_THREADS] = old_number(old, BP_FIGURE_THREADS);
        values[BP_FIGURE_PROCESSOR_RATIO] = lone ? 1 : old_number(old, BP_FIGURE_SPEEDUP);
        for (const bp_figure_id *id = bp_result_sampled; *id != BP_FIGURE_COUNT; id++)
            if (json_array_size(figure(samples, *id)) == then->round_count)
                values[*id] = positive_item(figure(samples, *id), round);
        if (!baseline->calibrated)
            values[BP_FIGURE_CALIBRATION] = values[BP_FIGURE_LONE_CALIBRATION] = NAN;
    }
}

// A figure that either side lacks is NaN, and differs from nothing.
static void compare_work(const json_t *old, bp_result *result, char difference[BP_TEXT_SIZE])
{
    double *values = result->figures.values;
    double old_steps = old_number(old, BP_FIGURE_STEPS), steps = fmin(old_steps, values[BP_FIGURE_STEPS]);
    double then = old_number(old, BP_FIGURE_COLLISIONS) * steps / old_steps;
    double now = values[BP_FIGURE_COLLISIONS] * steps / values[BP_FIGURE_STEPS];
    bool both_or_neither_melted = (old_number(old, BP_FIGURE_WARMUP) >= result->melting_steps) ==
                                  (values[BP_FIGURE_WARMUP] >= result->melting_steps);
    if (isnan(then + now) || !both_or_neither_melted)
        return;
    double bunching = result->lossless ? LOSSLESS_BUNCHING : LOSSY_BUNCHING;
    double chance = DEVIATIONS * sqrt(2 * (1 / (fmax(then, now) + 1) + bunching / values[BP_FIGURE_BALLS]));

    double old_drift = old_number(old, BP_FIGURE_ENERGY_DRIFT) * steps / old_steps;
    double drift = values[BP_FIGURE_ENERGY_DRIFT] * steps / values[BP_FIGURE_STEPS];
    if (fabs(log((now + 1) / (then + 1))) > chance)
        snprintf(difference, BP_TEXT_SIZE, "has %.0f collisions in %.0f steps, where the baseline has %.0f", now, steps,
                 then);
    else if (fabs(drift - old_drift) > LEAST_DRIFT + ENERGY_SCATTER * chance * fmin(fabs(drift), fabs(old_drift)))
        snprintf(difference, BP_TEXT_SIZE, "changes its energy by %+.3g%% in %.0f steps, and the baseline by %+.3g%%",
                 100 * drift, steps, 100 * old_drift);
    values[BP_FIGURE_SAME_WORK] = !*difference;
}

bool bp_baseline_compare(const bp_baseline *baseline, double tolerance, bp_variant *variant,
                         char difference[BP_TEXT_SIZE])
{
    *difference = '\0';
    bp_result *result = &variant->result;
    const json_t *old = find_match(baseline, result);
    bp_variant then;
    read_rounds(baseline, old, &then);
    double *values = result->figures.values, old_ns = bp_plan_samples(&then, BP_FIGURE_NS_PER_BALL_STEP).median;
    if (isnan(old_ns + values[BP_FIGURE_NS_PER_BALL_STEP]))
        return false;

    values[BP_FIGURE_NS_BASELINE] = old_ns;
    values[BP_FIGURE_CHANGE] = values[BP_FIGURE_NS_PER_BALL_STEP] / old_ns - 1;
    bp_verdict_of_change(&then, variant, tolerance);
    const char *hash = json_string_value(figure(old, BP_FIGURE_HASH));
    if (hash && same_number(old, result, BP_FIGURE_WARMUP) && same_number(old, result, BP_FIGURE_STEPS))
        values[BP_FIGURE_SAME_STATE] = strcmp(hash, result->hash) == 0;
    compare_work(old, result, difference);
    return true;
}

// Such a baseline ran the suite, and has this variant's gas, but nothing of this name at any size.
bool bp_baseline_predates(const bp_baseline *baseline, const bp_variant *variant)
{
    if (!variant->workload)
        return false;
    const bp_variant *gas = variant - (variant->workload - bp_suite_table);
    const json_t *results = json_object_get(baseline->root, "results");
    for (size_t index = 0; index < json_array_size(results); index++)
        if (says(json_array_get(results, index), "name", variant->result.name))
            return false;
    return json_is_number(figure(find_match(baseline, &gas->result), BP_FIGURE_COST));
}
