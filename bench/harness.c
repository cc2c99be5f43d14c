#include "bench/harness.h"

#include "analysis/energy.h"
#include "base/error.h"
#include "bench/scaling.h"
#include "bench/verdict.h"
#include "engine/inspect.h"
#include "scene/builtin/builtin.h"

#include <math.h>
#include <string.h>

static bp_status note_hash(bp_variant *variant, const bp_world *world)
{
    char hash[BP_HASH_SIZE];
    bp_figures_format_hash(hash, bp_world_hash(world));
    if (bp_inspect_device_status(world) != BP_OK)
        return BP_ERROR_DEVICE;
    if (variant->round_count > 0 && strcmp(hash, variant->result.hash) != 0)
        return bp_error_set(BP_ERROR_FORMAT,
                            "one repeat ended in state %s and another in %s, so they cannot be compared",
                            variant->result.hash, hash);
    memcpy(variant->result.hash, hash, sizeof hash);
    variant->result.device = bp_world_device_name(world);
    variant->result.lossless = bp_energy_is_conserved(world);
    return BP_OK;
}

static bp_status run_world(const bp_harness *harness, bp_variant *variant, bp_world *world, bp_length length,
                           bp_figure_set *figures)
{
    bp_timing warmup;
    bp_status status = bp_timing_time(world, length.warmup, &warmup);
    figures->values[BP_FIGURE_WARMUP] = (double)warmup.steps;
    if (status == BP_OK)
        status = bp_timing_measure(world, length.timed, (double)warmup.steps >= length.melting_steps, figures);
    if (status == BP_OK)
        status = note_hash(variant, world);
    if (status == BP_OK && variant->round_count == 0 && harness->after)
        harness->after(world);
    // Phases are a lesser figure, so only every other round spends time on them.
    if (status == BP_OK && variant->round_count % 2 == 0)
        status = bp_timing_measure_phases(world, length.timed, figures);
    if (status == BP_OK && harness->frames)
        status = bp_frames_measure(harness->frames, world, figures);
    return status;
}

static bp_status run_round(const bp_harness *harness, bp_variant *variant)
{
    bp_start start;
    bp_status status = harness->starter(variant->scene, &variant->options, &start);
    if (status != BP_OK)
        return status;
    if (variant->round_count == 0 && harness->before)
        harness->before(&start);
    const bp_builtin *builtin = bp_builtin_find(variant->scene);
    bp_length length = bp_timing_length(&start, &variant->options, builtin && !builtin->arrange);
    length.warmup.stop = length.timed.stop = harness->stop;
    variant->result.melting_steps = length.melting_steps;
    bp_figure_set figures = bp_figures_all_nan();
    status = run_world(harness, variant, start.world, length, &figures);
    bp_world_destroy(start.world);
    if (status == BP_OK && harness->scaling)
        status = bp_scaling_measure(harness->starter, variant, length, &figures);
    if (status == BP_OK)
        variant->rounds[variant->round_count++] = figures;
    return status;
}

bp_status bp_harness_measure(const bp_harness *harness, bp_variant *variants, size_t count)
{
    for (size_t index = 0; index < count; index++)
        variants[index].round_count = 0;
    return bp_harness_extend(harness, variants, count);
}

bp_status bp_harness_extend(const bp_harness *harness, bp_variant *variants, size_t count)
{
    size_t runs = harness->repeats * count;
    bp_status status = BP_OK;
    for (size_t run = 0; run < runs && status == BP_OK; run++) {
        if (harness->progress)
            harness->progress("timing", (double)run / (double)runs);
        bool backwards = run / count % 2;
        bp_variant *variant = &variants[backwards ? count - 1 - run % count : run % count];
        if (!variant->finished && variant->round_count < BP_MEDIAN_MAX_VALUES)
            status = run_round(harness, variant);
        if (status != BP_OK && count > 1)
            bp_error_set(status, "%s: %s", variant->result.name, bp_error_message());
    }
    if (status == BP_ERROR_LIMIT && harness->stop && harness->stop())
        status = BP_OK;
    if (harness->progress)
        harness->progress("timing", 1);
    if (status == BP_OK)
        bp_harness_conclude(variants, count);
    return status;
}

void bp_harness_conclude(bp_variant *variants, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        bp_variant *variant = &variants[index];
        double *values = variant->result.figures.values;
        for (bp_figure_id id = 0; id < BP_FIGURE_COUNT; id++) {
            // Halfway between two counts or two words is neither of them.
            bp_median_stats samples = bp_plan_samples(variant, id);
            bp_figure_kind kind = bp_figures_table[id].kind;
            values[id] = kind == BP_KIND_INTEGER || kind == BP_KIND_TEXT ? samples.highest : samples.median;
        }
        bp_median_stats headline = bp_plan_samples(variant, BP_FIGURE_NS_PER_BALL_STEP);
        values[BP_FIGURE_SPREAD] = headline.spread;
        values[BP_FIGURE_NS_LOWEST] = headline.lowest;
        values[BP_FIGURE_NS_HIGHEST] = headline.highest;
        values[BP_FIGURE_SPEEDUP] = bp_figures_ratio(values[BP_FIGURE_NS_ONE_THREAD], headline.median);
        values[BP_FIGURE_EFFICIENCY] = bp_figures_ratio(values[BP_FIGURE_NS_SEPARATE], headline.median);
        values[BP_FIGURE_FRAME_SPEEDUP] = bp_figures_ratio(values[BP_FIGURE_PLAIN_FRAME], values[BP_FIGURE_FRAME]);
        values[BP_FIGURE_FRAME_RATE] = bp_figures_ratio(1e3, values[BP_FIGURE_MEAN_STEP] + values[BP_FIGURE_FRAME]);
        if (variant->workload)
            bp_verdict_of_bounds(variant - (variant->workload - bp_suite_table), variant);
    }
}
