// Tests the verdicts of `bench --baseline` on simulated timings, for which the true speed of the build is known.
#include "bench/verdict.h"
#include "base/mix.h"
#include "support/check.h"

// The conditions of a simulated benchmark.
typedef struct machine {
    double build;         // the true time of a step, relative to the baseline's
    double sharing;       // the factor by which a shared core slows both the steps and the calibration
    double free_fraction; // the fraction of the cores that other programs leave free
    double speedup;       // the speed-up on free cores; 1 for a run on one thread
    double scatter;       // the largest random slowdown of a repeat, as a fraction
    bool no_scaling;      // there was no run on one thread, so there is no processor time
} machine;

static const machine QUIET = {1, 1, 1, 1, 0.02, false};

static double uniform(void)
{
    static uint64_t draws;
    return ldexp((double)(bp_mix(++draws) >> 11), -53);
}

static void run_on(bp_variant *variant, machine on)
{
    variant->result = bp_figures_all_nan();
    for (variant->repeat_count = 0; variant->repeat_count < 5; variant->repeat_count++) {
        bp_figure_set *figures = &variant->repeats[variant->repeat_count];
        *figures = bp_figures_all_nan();
        double *values = figures->values, processor = on.build * on.sharing * (1 + on.scatter * uniform());
        values[BP_FIGURE_NS_PER_BALL_STEP] = processor / on.speedup / pow(on.free_fraction, on.speedup > 1 ? 3 : 1);
        values[BP_FIGURE_THREADS] = on.speedup > 1 ? 2 : 1;
        values[BP_FIGURE_PROCESSOR_RATIO] = on.no_scaling ? NAN : processor / values[BP_FIGURE_NS_PER_BALL_STEP];
        values[BP_FIGURE_CALIBRATION] = values[BP_FIGURE_ONE_THREAD_CALIBRATION] = on.sharing;
        values[BP_FIGURE_BEST_CALIBRATION] = 1;
        values[BP_FIGURE_FREE_SHARE] = on.free_fraction;
    }
}

// Simulates 100 comparisons with a baseline, and returns how many get this verdict.
static int count_verdicts(machine before, machine after, bool calibrated, bp_verdict verdict)
{
    static bp_variant baseline, variant;
    int count = 0;
    for (int pair = 0; pair < 100; pair++) {
        run_on(&baseline, before);
        run_on(&variant, after);
        for (size_t repeat = 0; repeat < baseline.repeat_count && !calibrated; repeat++)
            baseline.repeats[repeat].values[BP_FIGURE_CALIBRATION] =
                baseline.repeats[repeat].values[BP_FIGURE_ONE_THREAD_CALIBRATION] = NAN;
        bp_verdict_compare(&baseline, &variant, 0.05);
        count += variant.result.values[BP_FIGURE_VERDICT] == (double)verdict;
    }
    return count;
}

static void a_quiet_machine_tells_a_fifth_from_nothing(void **state)
{
    (void)state;
    assert_int_equal(count_verdicts(QUIET, QUIET, true, BP_VERDICT_SAME), 100);
    assert_int_equal(count_verdicts(QUIET, (machine){1.2, 1, 1, 1, 0.02, false}, true, BP_VERDICT_SLOWER), 100);
    assert_int_equal(count_verdicts(QUIET, (machine){0.8, 1, 1, 1, 0.02, false}, true, BP_VERDICT_FASTER), 100);
}

static void a_busy_machine_is_not_taken_for_a_slow_build(void **state)
{
    (void)state;
    machine threaded = {1, 1, 1, 1.8, 0.02, false};
    assert_int_equal(count_verdicts(QUIET, (machine){1, 1, 0.5, 1, 0.02, false}, true, BP_VERDICT_SAME), 100);
    assert_int_equal(count_verdicts(threaded, (machine){1, 1, 0.5, 1.8, 0.02, false}, true, BP_VERDICT_SAME), 100);
    assert_int_equal(count_verdicts(threaded, (machine){1, 1, 0.5, 1, 0.02, false}, true, BP_VERDICT_SAME), 100);
    assert_int_equal(count_verdicts(QUIET, (machine){1, 1.35, 1, 1, 0.02, false}, true, BP_VERDICT_SLOWER), 0);
    assert_int_equal(count_verdicts(QUIET, (machine){1, 1.35, 1, 1, 0.02, false}, false, BP_VERDICT_UNCLEAR), 100);
}

static void a_slow_build_is_caught_on_a_busy_machine_too(void **state)
{
    (void)state;
    assert_int_equal(count_verdicts(QUIET, (machine){1.5, 1.35, 0.5, 1, 0.02, false}, true, BP_VERDICT_SLOWER), 100);
    assert_int_equal(count_verdicts((machine){1, 1.35, 1, 1, 0.02, false}, (machine){1.2, 1, 1, 1, 0.02, false}, true,
                                    BP_VERDICT_SLOWER),
                     100);
}

static void threads_that_lose_their_gain_are_caught_on_free_cores(void **state)
{
    (void)state;
    machine threaded = {1, 1, 1, 1.8, 0.02, false};
    assert_int_equal(count_verdicts(threaded, (machine){1, 1, 1, 1.2, 0.02, false}, true, BP_VERDICT_SLOWER), 100);
    assert_int_equal(count_verdicts(threaded, QUIET, true, BP_VERDICT_SLOWER), 100);
    assert_int_equal(count_verdicts(threaded, (machine){1, 1, 0.5, 1.8, 0.02, true}, true, BP_VERDICT_UNCLEAR), 100);
}

static void wide_scatter_gives_no_verdict_rather_than_a_wrong_one(void **state)
{
    (void)state;
    machine wild = {1, 1, 1, 1, 1, false}, slow = {1.3, 1, 1, 1, 1, false};
    assert_in_range(count_verdicts(wild, wild, true, BP_VERDICT_SLOWER), 0, 5);
    assert_in_range(count_verdicts(wild, slow, true, BP_VERDICT_SAME), 0, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quiet_machine_tells_a_fifth_from_nothing),
        cmocka_unit_test(a_busy_machine_is_not_taken_for_a_slow_build),
        cmocka_unit_test(a_slow_build_is_caught_on_a_busy_machine_too),
        cmocka_unit_test(threads_that_lose_their_gain_are_caught_on_free_cores),
        cmocka_unit_test(wide_scatter_gives_no_verdict_rather_than_a_wrong_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
