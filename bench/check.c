#include "bench/check.h"

#include "bench/verdict.h"
#include "job/job.h"

#include <math.h>

bool bp_check_choose_doubtful(const bp_check *check, bp_plan *plan)
{
    bool any = false;
    for (bp_variant *variant = plan->variants; variant < plan->variants + plan->count; variant++) {
        const double *values = variant->result.figures.values;
        char difference[BP_TEXT_SIZE];
        if (check->baseline->root)
            bp_baseline_compare(check->baseline, check->tolerance, variant, difference);
        bool doubtful = values[BP_FIGURE_VERDICT] == BP_VERDICT_SLOWER || values[BP_FIGURE_WITHIN_BOUNDS] == 0 ||
                        (values[BP_FIGURE_VERDICT] == BP_VERDICT_UNCLEAR && !bp_verdict_was_busy(variant));
        variant->finished = !bp_job_any(doubtful);
        any |= !variant->finished;
    }
    return any;
}

static void explain_missing_theory(const bp_check *check, const bp_result *result)
{
    double warmup = result->figures.values[BP_FIGURE_WARMUP];
    if (warmup < result->melting_steps)
        check->note("'%s' has no collisions/theory: its lattice has not melted after %.0f steps. Give --warmup %.0f",
                    result->name, warmup, result->melting_steps);
}

// What the judging of one variant came to. The worst comes last.
typedef enum finding { PASSED, UNDECIDED, FAILED } finding;

static finding judge_change(const bp_check *check, bp_variant *variant)
{
    const char *name = variant->result.name;
    const double *values = variant->result.figures.values;
    char difference[BP_TEXT_SIZE];
    if (!bp_baseline_compare(check->baseline, check->tolerance, variant, difference)) {
        if (bp_baseline_predates(check->baseline, variant)) {
            check->note("'%s' is new in the suite, so the baseline has no timing of it", name);
            return PASSED;
        }
        check->warn("the baseline has no timing of '%s' with %.0f balls", name, values[BP_FIGURE_BALLS]);
    } else if (*difference) {
        check->warn("'%s' did other work: it %s", name, difference);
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

static finding judge_bounds(const bp_check *check, const bp_variant *variant)
{
    const double *values = variant->result.figures.values;
    if (!bp_verdict_exceeds_bounds(variant))
        return PASSED;
    bool sure = values[BP_FIGURE_WITHIN_BOUNDS] == 0;
    bp_check_speaker *say = sure ? check->warn : check->note;
    const char *name = variant->result.name, *doubt = sure ? "" : ", but the noise allows no verdict";
    if (values[BP_FIGURE_COST] > values[BP_FIGURE_MAX_COST])
        say("'%s' costs %.3g times the gas; its bound is %g%s", name, values[BP_FIGURE_COST],
            values[BP_FIGURE_MAX_COST], doubt);
    if (values[BP_FIGURE_STEP_COST] > values[BP_FIGURE_MAX_STEP_COST])
        say("a step of '%s' costs %.0f times the gas; its bound is %g%s", name, values[BP_FIGURE_STEP_COST],
            values[BP_FIGURE_MAX_STEP_COST], doubt);
    if (values[BP_FIGURE_SPEEDUP] < values[BP_FIGURE_MIN_SPEEDUP])
        say("'%s' has a speed-up of %.3g; its bound is %g%s", name, values[BP_FIGURE_SPEEDUP],
            values[BP_FIGURE_MIN_SPEEDUP], doubt);
    return sure ? FAILED : UNDECIDED;
}

size_t bp_check_judge(const bp_check *check, bp_plan *plan)
{
    const bp_baseline *baseline = check->baseline;
    size_t counts[FAILED + 1] = {0};
    bool busy = false;
    for (bp_variant *variant = plan->variants; variant < plan->variants + plan->count; variant++) {
        if (variant->round_count == 0)
            continue;
        explain_missing_theory(check, &variant->result);
        finding change = baseline->root ? judge_change(check, variant) : PASSED, bounds = judge_bounds(check, variant);
        counts[change > bounds ? change : bounds]++;
        busy |= bp_verdict_was_busy(variant);
    }
    if (busy && baseline->root)
        check->note("other programs held the cores, so only the processor time of one thread was judged");
    if (counts[UNDECIDED] > 0)
        check->note("%zu of %zu variants got no verdict; more --repeats or a quieter machine would give one",
                    counts[UNDECIDED], plan->count);
    return counts[FAILED];
}
