#include "bench/budget.h"

#include "base/error.h"
#include "job/job.h"

#include <math.h>

#define FIRST_TRY 10000.0
#define MOST_TRIES 12
#define MOST_GROWTH 20.0 // caches make large worlds dearer per ball, so a long leap would overshoot
#define CLOSE_ENOUGH 1.04
#define AIM 0.985 // just short of the budget, so that the next try is likelier to fit than not
#define MEMORY_SHARE 0.75

static double round_down_to_three_digits(double count)
{
    double unit = count < 1000 ? 1 : pow(10, floor(log10(count)) - 2);
    return floor(count / unit) * unit;
}

double bp_budget_next(bp_search *search, double balls, double seconds)
{
    bool fitted = seconds <= search->seconds;
    *(fitted ? &search->fits : &search->too_many) = balls;
    search->tries++;
    double estimate = balls * fmin(search->seconds / seconds, MOST_GROWTH);
    double ceiling = search->too_many > 0 ? search->too_many : INFINITY;
    double enough = CLOSE_ENOUGH * search->fits;

    double next = AIM * estimate;
    if (search->fits == 0) // fall faster with each miss, since what every step costs does not shrink with the count
        next = fmax(next * pow(0.8, search->tries - 1), 1);
    else if (search->tries >= MOST_TRIES || ceiling <= enough || (fitted && estimate <= enough))
        return 0;
    else if (next >= ceiling || (!fitted && next <= enough))
        next = sqrt(search->fits * ceiling);
    next = round_down_to_three_digits(fmin(next, search->most));
    return next > search->fits && next < ceiling ? next : 0;
}

static bp_status measure_count(const bp_harness *harness, bp_variant *variant, double balls)
{
    variant->options.balls = (uint64_t)balls;
    bp_options_mark(&variant->options, BP_OPTION_BALLS);
    return bp_harness_measure(harness, variant, 1);
}

static bp_status find_count(const bp_harness *harness, bp_variant *variant, bp_search *search)
{
    bp_variant trying = *variant;
    const double *values = trying.result.figures.values;
    for (double balls = fmin(FIRST_TRY, search->most); balls > 0;) {
        bp_status status = measure_count(harness, &trying, balls);
        if (status != BP_OK)
            return bp_error_set(status, "--budget, at %.0f balls: %s", balls, bp_error_message());
        if (trying.round_count < harness->repeats) { // it was told to stop
            variant->result.figures.values[BP_FIGURE_BUDGET] = 1e3 * search->seconds;
            return BP_OK;
        }
        if (values[BP_FIGURE_BALLS] != balls)
            return bp_error_set(BP_ERROR_ARGUMENT, "--budget needs a scene that takes any number of balls");
        if (isnan(values[BP_FIGURE_MEAN_STEP]))
            return bp_error_set(BP_ERROR_ARGUMENT, "--budget needs at least one step");
        double next = bp_budget_next(search, balls, values[BP_FIGURE_MEAN_STEP] / 1e3);
        if (search->fits == balls)
            *variant = trying;
        balls = next;
    }
    if (search->fits == 0)
        return bp_error_set(BP_ERROR_LIMIT, "--budget: a step of even one ball takes %.3g ms",
                            values[BP_FIGURE_MEAN_STEP]);
    variant->result.figures.values[BP_FIGURE_BUDGET] = 1e3 * search->seconds;
    return BP_OK;
}

bp_status bp_budget_find(const bp_harness *harness, bp_plan *plan, double seconds, bool *memory_bound)
{
    if (plan->suite || bp_options_given(&plan->variants[0].options, BP_OPTION_BALLS))
        return bp_error_set(BP_ERROR_ARGUMENT, "--budget finds the number of balls, so it cannot go with %s",
                            plan->suite ? "--suite" : "--balls");
    bp_harness quiet = {
        .starter = harness->starter, .repeats = harness->repeats, .stop = harness->stop, .progress = harness->progress};
    bp_part part = bp_job_part();
    double memory = (double)bp_part_total_memory(&part);
    double most = round_down_to_three_digits(fmin(MEMORY_SHARE * memory / BP_BYTES_PER_BALL, BP_MAX_BALLS));
    *memory_bound = false;
    bp_status status = BP_OK;
    for (size_t index = 0; index < plan->count && status == BP_OK; index++) {
        bp_search search = {.seconds = seconds, .most = most};
        status = find_count(&quiet, &plan->variants[index], &search);
        *memory_bound |= search.fits == most;
    }
    return status;
}
