// Defines the workloads of --suite, parses --sweep, and expands both into the list of variants to time. plan.h defines
// these terms.
#include "bench/plan.h"

#include "base/error.h"
#include "options/nearest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// ---- The suite ------------------------------------------------------------------------------------------------------

#define SUITE_BALLS "100k" // the default of --balls in the suite

const bp_workload bp_plan_suite[] = {
    {.name = "gas"},
    {.name = "dense", .max_cost = 3},
    {.name = "mixed", .max_cost = 1.6},
    {.name = "periodic", .scene = "gas", .settings = "boundary=periodic", .max_cost = 1.15},
    {.name = "swap", .scene = "gas", .settings = "mode=swap", .max_cost = 1.15},

    {.name = "corner", .max_cost = 3, .min_speedup = 1.5},
    {.name = "clusters", .max_cost = 3},
    {.name = "two-balls", .fixed_count = true},
    {.name = "giant", .max_cost = 1.7},
    {.name = "power-law", .max_cost = 2},
    {.name = "floor", .min_speedup = 1.5},
    {.name = "wide", .fixed_count = true, .min_speedup = 1.5},
    {.name = "tall", .fixed_count = true, .min_speedup = 1.5},
    // In the next two workloads every ball is in contact, so a run of the default length would take seconds.
    {.name = "jammed", .settings = "steps=5", .fixed_count = true},
    {.name = "pile", .settings = "warmup=300 steps=10", .fixed_count = true, .max_step_cost = 100},

    {.name = "bullet"},
    {.name = "far"},
    {.name = "tiny-radii"},
    {.name = "huge-radii"},
    {.name = "pinch", .fixed_count = true},
    {.name = "heap"},
    {.name = "one-ball", .scene = "gas", .settings = "balls=1", .fixed_count = true},

    {.name = "radii-1+4", .scene = "gas", .settings = "radius=1+4 steps=50", .max_cost = 1.6},
    {.name = "radii-1+10", .scene = "gas", .settings = "radius=1+10 steps=50", .max_cost = 1.6},
    {.name = "radii-1:10", .scene = "gas", .settings = "radius=1:10 steps=50", .max_cost = 1.6},
    {.name = "radii-1:100", .scene = "gas", .settings = "radius=1:100 steps=50", .max_cost = 1.6},

    // The last two bounds are not targets. They are the engine's present costs, with a margin for other processors.
    {.name = "hourglass", .settings = "warmup=400 steps=20", .fixed_count = true, .max_step_cost = 350},
    // This is a narrow strip of the scene "pit", at its full depth. Settling the whole scene for each repeat would take
    // minutes.
    {.name = "pit", .settings = "balls=2500 warmup=240 steps=10", .fixed_count = true, .max_step_cost = 400},
};

const size_t bp_plan_suite_size = sizeof bp_plan_suite / sizeof *bp_plan_suite;

static bp_option_id id_of(const bp_option *option)
{
    return (bp_option_id)(option - bp_options_table);
}

// Gives a variant a workload's scene and settings. The bounds hold only for the workloads as they are defined, so any
// option that would change a world is refused, except --balls and --seed.
static bp_status apply_workload(bp_variant *variant, const bp_workload *workload)
{
    bp_options overrides = variant->options;
    for (const bp_option *option = bp_options_table; option->name; option++) {
        bp_option_id id = id_of(option);
        bool changes_world = option->topic & (BP_TOPIC_START | BP_TOPIC_PHYSICS);
        if (changes_world && bp_options_given(&overrides, id) && id != BP_OPTION_BALLS && id != BP_OPTION_SEED)
            return bp_error_set(BP_ERROR_ARGUMENT, "--suite sets %s itself; to change it, name a scene instead",
                                option->name);
    }
    variant->workload = workload;
    variant->reference =
        variant - (workload - bp_plan_suite); // the workloads are adjacent variants, and the gas is first
    variant->scene = workload->scene ? workload->scene : workload->name;
    variant->options = bp_options_default();
    bp_status status = BP_OK;
    if (workload->fixed_count)
        overrides.given &= ~(UINT64_C(1) << BP_OPTION_BALLS); // ignore --balls
    else
        status = bp_options_set(&variant->options, "balls", SUITE_BALLS);
    if (status == BP_OK && workload->settings)
        status = bp_options_set_all(&variant->options, workload->settings);
    bp_options_overlay(&variant->options, &overrides);
    return status;
}

// ---- Sweeps ---------------------------------------------------------------------------------------------------------

static char *trim(char *text)
{
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length > 0 && strchr(" \t", text[length - 1]); length--)
        text[length - 1] = '\0';
    return text;
}

static bool can_sweep(const bp_option *option)
{
    return option->topic & (BP_TOPIC_WORLD | BP_TOPIC_STEPS);
}

static bp_status find_option(bp_sweep *sweep, const char *name)
{
    sweep->option = bp_option_find(bp_options_table, name);
    sweep->name = sweep->option ? sweep->option->name : "scene";
    if (sweep->option ? can_sweep(sweep->option) : strcasecmp(name, "scene") == 0)
        return BP_OK;

    bp_nearest nearest = {.word = name};
    bp_nearest_consider(&nearest, "scene");
    for (const bp_option *option = bp_options_table; option->name; option++)
        if (can_sweep(option))
            bp_nearest_consider(&nearest, option->name);
    if (nearest.best && !sweep->option)
        return bp_error_set(BP_ERROR_ARGUMENT, "there is no option '%s'; did you mean '%s'?", name, nearest.best);
    return bp_error_set(BP_ERROR_ARGUMENT, "'%s' is not an option that can be swept", name);
}

// Splits a list in place, and checks each value of an option. A value that is a pair of numbers contains a comma, so
// such values are separated by slashes, as in "0,0/0,-1".
static bp_status split_values(bp_sweep *sweep, char *list)
{
    char separator = sweep->option && sweep->option->type == BP_TYPE_PAIR ? '/' : ',';
    bp_options scratch = bp_options_default();
    for (char *next = list; next;) {
        char *value = next;
        next = strchr(value, separator);
        if (next)
            *next++ = '\0';
        value = trim(value);
        if (!*value)
            return bp_error_set(BP_ERROR_ARGUMENT, "value %zu is empty", sweep->count + 1);
        if (sweep->count == BP_MAX_SWEEP_VALUES)
            return bp_error_set(BP_ERROR_ARGUMENT, "a sweep takes at most %d values", BP_MAX_SWEEP_VALUES);
        if (sweep->option && bp_option_parse(sweep->option, value, &scratch) != BP_OK)
            return bp_error_set(BP_ERROR_ARGUMENT, "%s%s", bp_error_message(),
                                separator == '/' ? " (separate pairs with slashes, as in 0,0/0,-1)" : "");
        sweep->values[sweep->count++] = value;
    }
    return BP_OK;
}

// Parses text such as "balls=1k,10k" or "scene=gas,dense".
static bp_status parse_sweep(bp_sweep *sweep, const char *text)
{
    sweep->count = 0;
    snprintf(sweep->text, sizeof sweep->text, "%s", text);
    char *list = strchr(sweep->text, '=');
    if (!list)
        return bp_error_set(BP_ERROR_ARGUMENT, "--sweep %s: write OPTION=A,B,... as in balls=1k,10k", text);
    *list++ = '\0';
    const char *name = trim(sweep->text);
    if (find_option(sweep, name + strspn(name, "-")) != BP_OK || split_values(sweep, list) != BP_OK)
        return bp_error_set(BP_ERROR_ARGUMENT, "--sweep %s: %s", name, bp_error_message());
    return BP_OK;
}

// ---- Variants -------------------------------------------------------------------------------------------------------

size_t bp_plan_stride(const bp_plan *plan, size_t sweep)
{
    size_t stride = plan->suite ? bp_plan_suite_size : 1;
    for (size_t later = sweep + 1; later < plan->sweep_count; later++)
        stride *= plan->sweeps[later].count;
    return stride;
}

const char *bp_plan_swept_value(const bp_plan *plan, size_t variant, size_t sweep)
{
    return plan->sweeps[sweep].values[variant / bp_plan_stride(plan, sweep) % plan->sweeps[sweep].count];
}

void bp_plan_name(const bp_plan *plan, size_t variant, size_t omitted, char name[BP_VARIANT_NAME_SIZE])
{
    const bp_variant *named = &plan->variants[variant];
    bool scene_omitted = omitted < plan->sweep_count && !plan->sweeps[omitted].option;
    const char *scene = scene_omitted ? "" : named->scene;
    snprintf(name, BP_VARIANT_NAME_SIZE, "%s", named->workload ? named->workload->name : scene);
    for (size_t sweep = 0; sweep < plan->sweep_count; sweep++) {
        size_t length = strlen(name);
        if (plan->sweeps[sweep].option && sweep != omitted)
            snprintf(name + length, BP_VARIANT_NAME_SIZE - length, " %s=%s", plan->sweeps[sweep].name,
                     bp_plan_swept_value(plan, variant, sweep));
    }
}

bp_median_stats bp_plan_stats(const bp_variant *variant, bp_figure_id id)
{
    double values[BP_MEDIAN_MAX_VALUES];
    for (size_t repeat = 0; repeat < variant->repeat_count; repeat++)
        values[repeat] = variant->repeats[repeat].values[id];
    return bp_median_summarise(values, variant->repeat_count);
}

static bp_status fill_variant(bp_plan *plan, size_t index, const char *scene, const bp_options *overrides)
{
    bp_variant *variant = &plan->variants[index];
    variant->scene = scene ? scene : "gas";
    variant->options = *overrides;
    bp_status status = BP_OK;
    for (size_t sweep = 0; sweep < plan->sweep_count && status == BP_OK; sweep++) {
        const char *value = bp_plan_swept_value(plan, index, sweep);
        if (plan->sweeps[sweep].option)
            status = bp_options_set(&variant->options, plan->sweeps[sweep].name, value);
        else
            variant->scene = value;
    }
    if (status == BP_OK && plan->suite)
        status = apply_workload(variant, &bp_plan_suite[index % bp_plan_suite_size]);
    bp_plan_name(plan, index, SIZE_MAX, variant->name);
    variant->melting_steps = NAN;
    variant->result = bp_figures_all_nan();
    return status;
}

// Checks the sweeps, and multiplies *count by the number of values in each. A sweep may not set an option that the
// command line or an earlier sweep has set. `given` starts as a copy of the command line's options, and tracks which.
static bp_status count_variants(const bp_text_list *sweeps, bp_options given, bool scene_given, size_t *count)
{
    for (size_t index = 0; index < sweeps->count; index++) {
        bp_sweep sweep;
        bp_status status = parse_sweep(&sweep, sweeps->items[index]);
        if (status != BP_OK)
            return status;
        if (sweep.option ? bp_options_given(&given, id_of(sweep.option)) : scene_given)
            return bp_error_set(BP_ERROR_ARGUMENT, "--sweep %s: that is set already; put all its values in one sweep",
                                sweep.name);
        if (sweep.option)
            bp_options_set_given(&given, id_of(sweep.option));
        else
            scene_given = true;
        *count *= sweep.count;
        if (*count > BP_MAX_VARIANTS)
            return bp_error_set(BP_ERROR_LIMIT, "the sweeps make more than %d variants", BP_MAX_VARIANTS);
    }
    return BP_OK;
}

bp_status bp_plan_create(bp_plan **plan, const char *scene, const bp_options *overrides, const bp_text_list *sweeps,
                         bool suite)
{
    *plan = NULL;
    if (suite && scene)
        return bp_error_set(BP_ERROR_ARGUMENT, "--suite has its own scenes, so it cannot take '%s'", scene);
    size_t count = suite ? bp_plan_suite_size : 1;
    bp_status status = count_variants(sweeps, *overrides, suite || scene, &count);
    if (status != BP_OK)
        return status;
    bp_plan *made = calloc(1, sizeof *made + count * sizeof *made->variants);
    if (!made)
        return bp_error_set(BP_ERROR_MEMORY, "there is no memory for %zu variants", count);
    made->suite = suite;
    made->count = count;
    made->sweep_count = sweeps->count;
    for (size_t index = 0; index < sweeps->count && status == BP_OK; index++)
        status = parse_sweep(&made->sweeps[index], sweeps->items[index]);
    for (size_t index = 0; index < count && status == BP_OK; index++)
        status = fill_variant(made, index, scene, overrides);
    if (status == BP_OK)
        *plan = made;
    else
        free(made);
    return status;
}
