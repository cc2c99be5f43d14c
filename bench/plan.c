#include "bench/plan.h"

#include "base/error.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bp_option_id id_of(const bp_option *option)
{
    return (bp_option_id)(option - bp_options_table);
}

size_t bp_plan_stride(const bp_plan *plan, size_t sweep)
{
    size_t stride = plan->suite ? bp_suite_count : 1;
    for (size_t later = sweep + 1; later < plan->sweep_count; later++)
        stride *= plan->sweeps[later].count;
    return stride;
}

size_t bp_plan_choice(const bp_plan *plan, size_t variant, size_t sweep)
{
    return variant / bp_plan_stride(plan, sweep) % plan->sweeps[sweep].count;
}

void bp_plan_name(const bp_plan *plan, size_t variant, size_t omitted, char name[BP_LABEL_SIZE])
{
    const bp_variant *named = &plan->variants[variant];
    bool scene_omitted = omitted < plan->sweep_count && !plan->sweeps[omitted].option;
    snprintf(name, BP_LABEL_SIZE, "%s", named->workload ? named->workload->name : scene_omitted ? "" : named->scene);
    for (size_t index = 0; index < plan->sweep_count; index++) {
        const bp_sweep *sweep = &plan->sweeps[index];
        size_t length = strlen(name);
        if (sweep->option && index != omitted)
            snprintf(name + length, BP_LABEL_SIZE - length, " %s=%s", sweep->name,
                     sweep->values[bp_plan_choice(plan, variant, index)]);
    }
}

bp_median_stats bp_plan_samples(const bp_variant *variant, bp_figure_id id)
{
    double values[BP_MEDIAN_MAX_VALUES];
    for (size_t round = 0; round < variant->round_count; round++)
        values[round] = variant->rounds[round].values[id];
    return bp_median_summarise(values, variant->round_count);
}

// The bounds of the suite hold for its workloads as they are, so only their size, seed and handling may change.
static bp_status check_suite(const bp_options *options)
{
    for (const bp_option *option = bp_options_table; option->name; option++) {
        bp_option_id id = id_of(option);
        bool shapes_world = option->topic & (BP_TOPIC_START | BP_TOPIC_PHYSICS);
        if (shapes_world && bp_options_given(options, id) && id != BP_OPTION_BALLS && id != BP_OPTION_SEED)
            return bp_error_set(BP_ERROR_ARGUMENT, "--suite sets %s itself; to change it, name a scene instead",
                                option->name);
    }
    return BP_OK;
}

static bp_status enter_suite(bp_variant *variant, const bp_workload *workload)
{
    bp_options typed = variant->options;
    bp_status status = check_suite(&typed);
    variant->workload = workload;
    variant->scene = workload->scene ? workload->scene : workload->name;
    variant->options = bp_options_default();
    if (workload->fixed_count)
        typed.given &= ~(UINT64_C(1) << BP_OPTION_BALLS);
    else if (status == BP_OK)
        status = bp_options_set(&variant->options, "balls", BP_SUITE_BALLS);
    if (status == BP_OK && workload->settings)
        status = bp_options_set_all(&variant->options, workload->settings);
    bp_options_overlay(&variant->options, &typed);
    return status;
}

static bp_status fill_variant(bp_plan *plan, size_t index, const char *scene, const bp_options *typed)
{
    bp_variant *variant = &plan->variants[index];
    variant->scene = scene ? scene : "gas";
    variant->options = *typed;
    bp_status status = BP_OK;
    for (size_t place = 0; place < plan->sweep_count && status == BP_OK; place++) {
        const bp_sweep *sweep = &plan->sweeps[place];
        const char *value = sweep->values[bp_plan_choice(plan, index, place)];
        if (sweep->option)
            status = bp_options_set(&variant->options, sweep->name, value);
        else
            variant->scene = value;
    }
    if (status == BP_OK && plan->suite)
        status = enter_suite(variant, &bp_suite_table[index % bp_suite_count]);
    bp_plan_name(plan, index, SIZE_MAX, variant->result.name);
    variant->result.melting_steps = NAN;
    variant->result.figures = bp_figures_all_nan();
    return status;
}

static bp_status count_variants(const char *scene, const bp_options *typed, const bp_text_list *sweeps, bool suite,
                                size_t *count)
{
    if (suite && scene)
        return bp_error_set(BP_ERROR_ARGUMENT, "--suite has its own scenes, so it cannot take '%s'", scene);
    bool scene_taken = suite || scene;
    bp_options taken = *typed;
    *count = suite ? bp_suite_count : 1;
    for (size_t index = 0; index < sweeps->count; index++) {
        bp_sweep sweep;
        bp_status status = bp_sweep_parse(&sweep, sweeps->items[index]);
        if (status != BP_OK)
            return status;
        if (sweep.option ? bp_options_given(&taken, id_of(sweep.option)) : scene_taken)
            return bp_error_set(BP_ERROR_ARGUMENT, "--sweep %s: that is set already; put all its values in one sweep",
                                sweep.name);
        if (sweep.option)
            bp_options_mark(&taken, id_of(sweep.option));
        else
            scene_taken = true;
        *count *= sweep.count;
        if (*count > BP_MAX_VARIANTS)
            return bp_error_set(BP_ERROR_LIMIT, "the sweeps make more than %d variants", BP_MAX_VARIANTS);
    }
    return BP_OK;
}

bp_status bp_plan_create(bp_plan **plan, const char *scene, const bp_options *typed, const bp_text_list *sweeps,
                         bool suite)
{
    *plan = NULL;
    size_t count = 0;
    bp_status status = count_variants(scene, typed, sweeps, suite, &count);
    if (status != BP_OK)
        return status;
    bp_plan *made = calloc(1, sizeof *made + count * sizeof *made->variants);
    if (!made)
        return bp_error_set(BP_ERROR_MEMORY, "there is no memory for %zu variants", count);
    made->suite = suite;
    made->count = count;
    made->sweep_count = sweeps->count;
    for (size_t index = 0; index < sweeps->count && status == BP_OK; index++)
        status = bp_sweep_parse(&made->sweeps[index], sweeps->items[index]);
    for (size_t index = 0; index < count && status == BP_OK; index++)
        status = fill_variant(made, index, scene, typed);
    if (status == BP_OK)
        *plan = made;
    else
        free(made);
    return status;
}
