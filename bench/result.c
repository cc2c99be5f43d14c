#include "bench/result.h"

#include "options/options.h"

#include <math.h>

// Scripts read the columns of --csv by place, so a new figure goes at the end.
// clang-format off
const bp_figure_id bp_result_figures[] = {
    BP_FIGURE_NAME, BP_FIGURE_BUDGET, BP_FIGURE_BALLS, BP_FIGURE_THREADS, BP_FIGURE_SIMD, BP_FIGURE_BROADPHASE,
    BP_FIGURE_WARMUP, BP_FIGURE_STEPS, BP_FIGURE_SUBSTEPS, BP_FIGURE_SECONDS,
    BP_FIGURE_NS_PER_BALL_STEP, BP_FIGURE_SPREAD, BP_FIGURE_NS_LOWEST, BP_FIGURE_NS_HIGHEST, BP_FIGURE_NS_PER_BALL_SUBSTEP,
    BP_FIGURE_MEAN_STEP, BP_FIGURE_SLOWEST_STEP, BP_FIGURE_COLLISIONS_PER_SECOND, BP_FIGURE_PAIR_TESTS_PER_SECOND,
    BP_FIGURE_BYTES_PER_BALL, BP_FIGURE_ALLOCATIONS,
    BP_FIGURE_FLY, BP_FIGURE_SORT, BP_FIGURE_FIND, BP_FIGURE_RESOLVE, BP_FIGURE_SERIAL, BP_FIGURE_SERIAL_SHARE,
    BP_FIGURE_NS_ONE_THREAD, BP_FIGURE_NS_SEPARATE, BP_FIGURE_SPEEDUP, BP_FIGURE_EFFICIENCY,
    BP_FIGURE_RANKS, BP_FIGURE_SENT_BYTES, BP_FIGURE_MESSAGES, BP_FIGURE_REDUCTIONS,
    BP_FIGURE_COLLISIONS, BP_FIGURE_COLLISIONS_OVER_THEORY, BP_FIGURE_ENERGY_DRIFT, BP_FIGURE_HASH,
    BP_FIGURE_COST, BP_FIGURE_MAX_COST, BP_FIGURE_MIN_SPEEDUP, BP_FIGURE_WITHIN_BOUNDS,
    BP_FIGURE_FRAME, BP_FIGURE_PLAIN_FRAME, BP_FIGURE_FRAME_SPEEDUP, BP_FIGURE_FRAME_RATE,
    BP_FIGURE_NS_BASELINE, BP_FIGURE_CHANGE, BP_FIGURE_NOISE, BP_FIGURE_VERDICT, BP_FIGURE_SAME_STATE,
    BP_FIGURE_DEVICE, BP_FIGURE_DEVICE_BYTES, BP_FIGURE_SAME_WORK,
    BP_FIGURE_STEP_COST, BP_FIGURE_MAX_STEP_COST, BP_FIGURE_NS_PROCESSOR, BP_FIGURE_CALIBRATION, BP_FIGURE_FREE_SHARE,
    BP_FIGURE_CALIBRATED_CHANGE, BP_FIGURE_CLOCK,
    BP_FIGURE_COUNT,
};
// clang-format on

const bp_figure_id bp_result_sampled[] = {BP_FIGURE_CALIBRATION, BP_FIGURE_PROCESSOR_RATIO, BP_FIGURE_LONE_CALIBRATION,
                                          BP_FIGURE_FREE_SHARE,  BP_FIGURE_BARRIER,         BP_FIGURE_COUNT};

static const char *text_of(const bp_result *result, bp_figure_id id)
{
    static const char *const verdicts[] = {"same", "faster", "slower", "unclear"}, *const clocks[] = {"wall",
                                                                                                      "processor"};
    if (id == BP_FIGURE_NAME)
        return result->name;
    if (id == BP_FIGURE_DEVICE)
        return result->device;
    if (id == BP_FIGURE_HASH)
        return result->hash[0] ? result->hash : NULL;
    double number = result->figures.values[id];
    if (isnan(number) || bp_figures_table[id].kind != BP_KIND_TEXT)
        return NULL;
    if (id == BP_FIGURE_VERDICT)
        return verdicts[(int)number];
    if (id == BP_FIGURE_CLOCK)
        return clocks[(int)number];
    return bp_options_word(id == BP_FIGURE_SIMD ? BP_OPTION_SIMD : BP_OPTION_BROADPHASE, (int)number);
}

bp_figure_value bp_result_value(const bp_result *result, bp_figure_id id)
{
    return (bp_figure_value){id, .number = result->figures.values[id], .text = text_of(result, id)};
}
