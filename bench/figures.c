#include "bench/figures.h"

#include "options/options.h"
#include "report/scale.h"

#include <math.h>
#include <stdio.h>

const bp_figure bp_figures_table[BP_FIGURE_COUNT] = {
    [BP_FIGURE_NAME] = {"name", "variant", BP_KIND_TEXT},
    [BP_FIGURE_BUDGET] = {"budget_ms", "budget, ms", BP_KIND_REAL},
    [BP_FIGURE_BALLS] = {"balls", "balls", BP_KIND_WHOLE},
    [BP_FIGURE_THREADS] = {"threads", "threads", BP_KIND_WHOLE},
    [BP_FIGURE_SIMD] = {"simd", "simd", BP_KIND_WORD},
    [BP_FIGURE_BROADPHASE] = {"broadphase", "broadphase", BP_KIND_WORD},
    [BP_FIGURE_WARMUP] = {"warmup", "warm-up", BP_KIND_WHOLE},
    [BP_FIGURE_STEPS] = {"steps", "steps", BP_KIND_WHOLE},
    [BP_FIGURE_SUBSTEPS] = {"substeps", "substeps", BP_KIND_WHOLE},
    [BP_FIGURE_SECONDS] = {"seconds", "seconds", BP_KIND_REAL},

    [BP_FIGURE_NS] = {"ns_per_ball_step", "ns/ball-step", BP_KIND_REAL},
    [BP_FIGURE_SPREAD] = {"spread", "spread", BP_KIND_SHARE},
    [BP_FIGURE_NS_LOWEST] = {"ns_lowest", "fastest repeat, ns", BP_KIND_REAL},
    [BP_FIGURE_NS_HIGHEST] = {"ns_highest", "slowest repeat, ns", BP_KIND_REAL},
    [BP_FIGURE_NS_SUBSTEP] = {"ns_per_ball_substep", "ns/ball-substep", BP_KIND_REAL},
    [BP_FIGURE_STEP] = {"step_ms", "step, ms", BP_KIND_REAL},
    [BP_FIGURE_SLOWEST_STEP] = {"slowest_step_ms", "slowest step, ms", BP_KIND_REAL},
    [BP_FIGURE_COLLISION_SPEED] = {"collisions_per_second", "collisions/s", BP_KIND_RATE},
    [BP_FIGURE_TEST_SPEED] = {"pair_tests_per_second", "pair tests/s", BP_KIND_RATE},
    [BP_FIGURE_BYTES] = {"peak_bytes_per_ball", "bytes/ball", BP_KIND_REAL},
    [BP_FIGURE_ALLOCATIONS] = {"allocations", "allocations", BP_KIND_WHOLE},

    [BP_FIGURE_FLY] = {"ns_fly", "fly, ns", BP_KIND_REAL},
    [BP_FIGURE_SORT] = {"ns_sort", "sort, ns", BP_KIND_REAL},
    [BP_FIGURE_FIND] = {"ns_find", "find, ns", BP_KIND_REAL},
    [BP_FIGURE_RESOLVE] = {"ns_resolve", "resolve, ns", BP_KIND_REAL},
    [BP_FIGURE_SERIAL] = {"ns_serial", "serial, ns", BP_KIND_REAL},
    [BP_FIGURE_SERIAL_SHARE] = {"serial_share", "serial share", BP_KIND_SHARE},

    [BP_FIGURE_NS_ALONE] = {"ns_one_thread", "one thread, ns", BP_KIND_REAL},
    [BP_FIGURE_NS_SEPARATE] = {"ns_separate_runs", "separate runs, ns", BP_KIND_REAL},
    [BP_FIGURE_SPEEDUP] = {"speedup", "speed-up", BP_KIND_REAL},
    [BP_FIGURE_EFFICIENCY] = {"efficiency", "efficiency", BP_KIND_SHARE},

    [BP_FIGURE_RANKS] = {"ranks", "ranks", BP_KIND_WHOLE},
    [BP_FIGURE_SENT_BYTES] = {"bytes_per_step", "bytes sent/step", BP_KIND_REAL},
    [BP_FIGURE_MESSAGES] = {"messages_per_step", "messages/step", BP_KIND_REAL},
    [BP_FIGURE_REDUCTIONS] = {"reductions_per_step", "reductions/step", BP_KIND_REAL},

    [BP_FIGURE_COLLISIONS] = {"collisions", "collisions", BP_KIND_WHOLE},
    [BP_FIGURE_THEORY] = {"collisions_over_theory", "collisions/theory", BP_KIND_SHARE},
    [BP_FIGURE_DRIFT] = {"energy_drift", "energy drift", BP_KIND_TINY},
    [BP_FIGURE_HASH] = {"state_hash", "state hash", BP_KIND_TEXT},

    [BP_FIGURE_COST] = {"cost", "cost/gas", BP_KIND_REAL},
    [BP_FIGURE_MAX_COST] = {"max_cost", "most cost", BP_KIND_REAL},
    [BP_FIGURE_MIN_SPEEDUP] = {"min_speedup", "least speed-up", BP_KIND_REAL},
    [BP_FIGURE_WITHIN_BOUNDS] = {"within_bounds", "within bounds", BP_KIND_TRUTH},

    [BP_FIGURE_FRAME] = {"frame_ms", "frame, ms", BP_KIND_REAL},
    [BP_FIGURE_PLAIN_FRAME] = {"plain_frame_ms", "plain quads, ms", BP_KIND_REAL},
    [BP_FIGURE_FRAME_SPEEDUP] = {"frame_speedup", "times plain quads", BP_KIND_REAL},
    [BP_FIGURE_FRAME_RATE] = {"frames_per_second", "frames/s with steps", BP_KIND_REAL},

    [BP_FIGURE_NS_BASELINE] = {"ns_baseline", "baseline, ns", BP_KIND_REAL},
    [BP_FIGURE_CHANGE] = {"change", "change", BP_KIND_CHANGE},
    [BP_FIGURE_NOISE] = {"noise", "noise", BP_KIND_SHARE},
    [BP_FIGURE_VERDICT] = {"verdict", "verdict", BP_KIND_WORD},
    [BP_FIGURE_SAME_STATE] = {"same_state", "same state", BP_KIND_TRUTH},
};

bp_figures bp_figures_unknown(void)
{
    bp_figures figures;
    for (size_t id = 0; id < BP_FIGURE_COUNT; id++)
        figures.values[id] = NAN;
    return figures;
}

double bp_figures_ratio(double numerator, double denominator)
{
    double ratio = denominator != 0 ? numerator / denominator : NAN;
    return isfinite(ratio) ? ratio : NAN;
}

const char *bp_figures_text(const bp_result *result, bp_figure_id id)
{
    static const char *const verdicts[] = {"same", "faster", "slower"};
    if (id == BP_FIGURE_NAME)
        return result->name;
    if (id == BP_FIGURE_HASH)
        return result->hash[0] ? result->hash : NULL;
    double value = result->figures.values[id];
    if (isnan(value))
        return NULL;
    if (id == BP_FIGURE_VERDICT)
        return verdicts[(int)value];
    return bp_options_word(id == BP_FIGURE_SIMD ? BP_OPTION_SIMD : BP_OPTION_BROADPHASE, (int)value);
}

static void format_with_commas(char *text, size_t size, double value)
{
    char digits[32], grouped[48];
    int count = snprintf(digits, sizeof digits, "%.0f", fmin(value, 1e20)), length = 0;
    for (int index = 0; index < count; index++) {
        if (index > 0 && (count - index) % 3 == 0)
            grouped[length++] = ',';
        grouped[length++] = digits[index];
    }
    snprintf(text, size, "%.*s", length, grouped);
}

static void format_three_digits(char *text, size_t size, double value)
{
    if (value >= 99.95)
        format_with_commas(text, size, value);
    else if (value >= 1e-6)
        snprintf(text, size, "%.*f", 2 - (int)floor(log10(value * 1.0005)), value);
    else
        snprintf(text, size, "%.3g", value);
}

void bp_figures_format(char *text, size_t size, bp_figure_kind kind, double value)
{
    if (isnan(value))
        snprintf(text, size, "-");
    else if (kind == BP_KIND_TRUTH)
        snprintf(text, size, "%s", value != 0 ? "yes" : "NO");
    else if (kind == BP_KIND_WHOLE)
        format_with_commas(text, size, value);
    else if (kind == BP_KIND_RATE)
        bp_scale_format(text, size, value, 3);
    else if (kind == BP_KIND_SHARE)
        snprintf(text, size, "%.1f%%", 100 * value);
    else if (kind == BP_KIND_CHANGE)
        snprintf(text, size, "%+.1f%%", 100 * value);
    else if (kind == BP_KIND_TINY)
        snprintf(text, size, "%+.1e", value);
    else
        format_three_digits(text, size, value);
}

void bp_figures_add_cell(bp_table *table, bp_figure_kind kind, double value)
{
    char text[64];
    bp_figures_format(text, sizeof text, kind, value);
    bp_table_add(table, text);
}
