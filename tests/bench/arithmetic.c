// Tests the benchmark's arithmetic on made-up timings: medians, efficiency, the suite's bounds and --budget.
#include "bench/harness.h"
#include "support/check.h"

#include <stdlib.h>

static void an_outlier_moves_neither_median_nor_spread(void **state)
{
    (void)state;
    bp_median_stats samples = bp_median_summarise((double[]){11, 500, NAN, 9, 10, 8}, 6);
    assert_int_equal(samples.count, 5);
    assert_near(samples.median, 10, 0);
    assert_near(samples.spread, 0.1, 1e-15);
    assert_near(samples.lowest, 8, 0);
    assert_near(samples.highest, 500, 0);
    assert_near(bp_median_summarise((double[]){4, 1, 2, 9}, 4).median, 3, 0);
}

static void too_few_samples_have_no_spread(void **state)
{
    (void)state;
    bp_median_stats one = bp_median_summarise((double[]){7}, 1), none = bp_median_summarise((double[]){NAN}, 1);
    assert_near(one.median, 7, 0);
    assert_true(isnan(one.spread) && isnan(none.median) && none.count == 0);
    assert_near(bp_median_noise(&one, &one), 0, 0);
}

static void noise_is_three_standard_errors_of_the_difference(void **state)
{
    (void)state;
    bp_median_stats first = {.count = 4, .spread = 0.06}, second = {.count = 16, .spread = 0.16};
    assert_near(bp_median_noise(&first, &second), 3 * 1.858 * 0.05, 1e-4);
}

// Each case is a number of values, and the rank of the interval's lower end in the tables of the sign test.
static void the_interval_of_a_median_has_the_ranks_of_the_sign_test(void **state)
{
    (void)state;
    double values[BP_MEDIAN_MAX_VALUES];
    for (int index = 0; index < BP_MEDIAN_MAX_VALUES; index++)
        values[index] = index + 1;
    assert_true(isnan(bp_median_summarise(values, 5).interval[0]));
    static const int cases[][2] = {{6, 1}, {9, 2}, {25, 8}, {100, 40}};
    for (size_t row = 0; row < sizeof cases / sizeof *cases; row++) {
        bp_median_stats samples = bp_median_summarise(values, (size_t)cases[row][0]);
        assert_near(samples.interval[0], cases[row][1], 0);
        assert_near(samples.interval[1], cases[row][0] + 1 - cases[row][1], 0);
    }
}

// Adds a repeat with these times per ball-step: as run, on one thread, and in separate runs. `substeps` is per step.
static void add_repeat(bp_variant *variant, double ns, double substeps, double one_thread, double separate)
{
    bp_figure_set *figures = &variant->repeats[variant->repeat_count++];
    *figures = bp_figures_all_nan();
    figures->values[BP_FIGURE_NS_PER_BALL_STEP] = ns;
    figures->values[BP_FIGURE_NS_PER_BALL_SUBSTEP] = ns / substeps;
    figures->values[BP_FIGURE_NS_ONE_THREAD] = one_thread;
    figures->values[BP_FIGURE_NS_SEPARATE] = separate;
}

static void efficiency_is_against_separate_runs(void **state)
{
    (void)state;
    static bp_variant variant;
    add_repeat(&variant, 4, 1, 6, 3.4);
    add_repeat(&variant, 40, 1, 6.2, 3.6);
    add_repeat(&variant, 3, 1, 5, 3.8);
    bp_harness_combine(&variant, 1);
    assert_near(variant.result.values[BP_FIGURE_NS_PER_BALL_STEP], 4, 0);
    assert_near(variant.result.values[BP_FIGURE_SPEEDUP], 1.5, 1e-15);
    assert_near(variant.result.values[BP_FIGURE_EFFICIENCY], 0.9, 1e-15);
}

static bp_variant *named(bp_plan *plan, const char *name)
{
    size_t index = 0;
    while (index + 1 < plan->count && strcmp(plan->variants[index].name, name) != 0)
        index++;
    assert_string_equal(plan->variants[index].name, name);
    return &plan->variants[index];
}

static double figure_of(bp_plan *plan, const char *name, bp_figure_id id)
{
    return named(plan, name)->result.values[id];
}

static void a_workload_is_judged_per_substep_against_its_own_gas(void **state)
{
    (void)state;
    static const bp_text_list sweeps = {1, {"threads=1,2"}};
    bp_options typed = bp_options_default();
    bp_plan *plan;
    assert_ok(bp_plan_create(&plan, NULL, &typed, &sweeps, true));
    add_repeat(named(plan, "gas threads=1"), 10, 1, NAN, NAN);
    add_repeat(named(plan, "dense threads=1"), 50, 2, NAN, NAN);
    add_repeat(named(plan, "floor threads=1"), 11, 1, NAN, NAN);
    add_repeat(named(plan, "gas threads=2"), 5, 1, 10, 5);
    add_repeat(named(plan, "dense threads=2"), 40, 2, 50, 25);
    add_repeat(named(plan, "corner threads=2"), 8, 1, 11, 6);
    add_repeat(named(plan, "floor threads=2"), 6, 1, 11, 6);
    bp_harness_combine(plan->variants, plan->count);

    assert_near(figure_of(plan, "dense threads=1", BP_FIGURE_COST), 2.5, 0);
    assert_near(figure_of(plan, "dense threads=1", BP_FIGURE_WITHIN_BOUNDS), 1, 0);
    assert_near(figure_of(plan, "dense threads=2", BP_FIGURE_COST), 4, 0);
    assert_near(figure_of(plan, "dense threads=2", BP_FIGURE_WITHIN_BOUNDS), 0, 0);
    assert_near(figure_of(plan, "corner threads=2", BP_FIGURE_WITHIN_BOUNDS), 0, 0); // cheap enough, but scales badly
    assert_near(figure_of(plan, "floor threads=2", BP_FIGURE_WITHIN_BOUNDS), 1, 0);
    assert_true(isnan(figure_of(plan, "floor threads=1", BP_FIGURE_WITHIN_BOUNDS)));
    assert_true(isnan(figure_of(plan, "giant threads=1", BP_FIGURE_WITHIN_BOUNDS)));
    free(plan);
}

// Says how busy the machine was during a variant's last repeat.
static void set_load(bp_variant *variant, double processor_ratio, double free_fraction)
{
    double *values = variant->repeats[variant->repeat_count - 1].values;
    values[BP_FIGURE_PROCESSOR_RATIO] = processor_ratio;
    values[BP_FIGURE_FREE_SHARE] = free_fraction;
}

static void a_bound_is_broken_only_beyond_the_noise(void **state)
{
    (void)state;
    bp_options typed = bp_options_default();
    bp_plan *plan;
    assert_ok(bp_plan_create(&plan, NULL, &typed, &(bp_text_list){0}, true));
    add_repeat(named(plan, "gas"), 10, 1, NAN, NAN);
    set_load(named(plan, "gas"), 1, 1);
    add_repeat(named(plan, "swap"), 11.7, 1, NAN, NAN); // its bound is 1.15
    add_repeat(named(plan, "periodic"), 20, 1, NAN, NAN);
    set_load(named(plan, "periodic"), 0.5, 0.5);
    add_repeat(named(plan, "mixed"), 40, 1, NAN, NAN);
    set_load(named(plan, "mixed"), 0.5, 0.5);
    add_repeat(named(plan, "wide"), 10, 1, 5, NAN);
    set_load(named(plan, "wide"), 0.5, 0.5);
    add_repeat(named(plan, "pit"), 1e5, 1e4, NAN, NAN);
    bp_harness_combine(plan->variants, plan->count);

    assert_true(isnan(figure_of(plan, "swap", BP_FIGURE_WITHIN_BOUNDS)));
    assert_true(isnan(figure_of(plan, "periodic", BP_FIGURE_WITHIN_BOUNDS))); // another program took half its time
    assert_near(figure_of(plan, "mixed", BP_FIGURE_WITHIN_BOUNDS), 0, 0);     // even half of its time is over the bound
    assert_true(isnan(figure_of(plan, "wide", BP_FIGURE_WITHIN_BOUNDS)));     // its second thread had no core
    assert_near(figure_of(plan, "pit", BP_FIGURE_COST), 1, 0);
    assert_near(figure_of(plan, "pit", BP_FIGURE_STEP_COST), 1e4, 0);
    assert_near(figure_of(plan, "pit", BP_FIGURE_WITHIN_BOUNDS), 0, 0);
    free(plan);
}

// Models the seconds of a step: a microsecond, plus 5 ns for each ball, or 9 ns once the balls outgrow the cache.
static double model_step(double balls)
{
    return 1e-6 + balls * (balls < 5e5 ? 5e-9 : 9e-9);
}

static bp_budget_search search_model(double seconds, double max_balls)
{
    bp_budget_search search = {.seconds = seconds, .max_balls = max_balls};
    for (double balls = 10000; balls > 0;)
        balls = bp_harness_next_count(&search, balls, model_step(balls));
    return search;
}

static void the_budget_is_filled_and_never_passed(void **state)
{
    (void)state;
    for (int power = 0; power < 60; power++) {
        double seconds = 2e-6 * pow(1.25, power);
        bp_budget_search search = search_model(seconds, 1e9);
        assert_true(model_step(search.fits) <= seconds);
        if (model_step(1.1 * search.fits) <= seconds)
            fail_msg("%g s would allow more than %g balls", seconds, search.fits);
        assert_in_range(search.tries, 1, 12);
    }
}

static void the_budget_search_stops_at_memory_and_at_one_ball(void **state)
{
    (void)state;
    assert_near(search_model(10, 3e6).fits, 3e6, 0);
    bp_budget_search hopeless = search_model(0.9e-6, 1e9);
    assert_near(hopeless.fits, 0, 0);
    assert_near(hopeless.too_many, 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outlier_moves_neither_median_nor_spread),
        cmocka_unit_test(too_few_samples_have_no_spread),
        cmocka_unit_test(noise_is_three_standard_errors_of_the_difference),
        cmocka_unit_test(the_interval_of_a_median_has_the_ranks_of_the_sign_test),
        cmocka_unit_test(efficiency_is_against_separate_runs),
        cmocka_unit_test(a_workload_is_judged_per_substep_against_its_own_gas),
        cmocka_unit_test(a_bound_is_broken_only_beyond_the_noise),
        cmocka_unit_test(the_budget_is_filled_and_never_passed),
        cmocka_unit_test(the_budget_search_stops_at_memory_and_at_one_ball),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
