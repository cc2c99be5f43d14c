// Tests what the benchmark harness runs, for how long and in which order. A fake bp_start_function logs the seed of
// each world that the harness builds.
#include "bench/harness.h"
#include "bench/timing.h"
#include "scene/builtin/builtin.h"
#include "support/check.h"

#include <stdlib.h>

static char seeds_started[64];

static bp_status logging_starter(const char *name, const bp_options *typed, bp_start *start)
{
    size_t length = strlen(seeds_started);
    seeds_started[length] = (char)('0' + typed->seed);
    seeds_started[length + 1] = '\0';
    return bp_builtin_start(name, typed, start);
}

// Builds a different world on every call.
static bp_status reseeding_starter(const char *name, const bp_options *typed, bp_start *start)
{
    static uint64_t calls;
    bp_options options = *typed;
    options.seed = ++calls;
    return bp_builtin_start(name, &options, start);
}

static bp_plan *plan_seeds(const char *threads)
{
    static const bp_text_list sweeps = {1, {"seed=1,2,3"}};
    bp_options typed = bp_options_default();
    assert_ok(bp_options_set_all(&typed, "balls=500 steps=3 warmup=2"));
    assert_ok(bp_options_set(&typed, "threads", threads));
    bp_plan *plan;
    assert_ok(bp_plan_create(&plan, NULL, &typed, &sweeps, false));
    seeds_started[0] = '\0';
    return plan;
}

static void variants_take_turns_and_every_other_round_goes_backwards(void **state)
{
    (void)state;
    bp_plan *plan = plan_seeds("1");
    bp_harness harness = {.starter = logging_starter, .repeats = 3, .scaling = true};
    assert_ok(bp_harness_measure(&harness, plan->variants, plan->count));
    assert_string_equal(seeds_started, "123321123");
    assert_int_equal(bp_plan_stats(&plan->variants[0], BP_FIGURE_NS_PER_BALL_STEP).count, 3);
    free(plan);
}

static void a_threaded_variant_is_followed_by_a_serial_run_and_one_for_each_thread(void **state)
{
    (void)state;
    bp_plan *plan = plan_seeds("3");
    bp_harness harness = {.starter = logging_starter, .repeats = 1, .scaling = true};
    assert_ok(bp_harness_measure(&harness, plan->variants, 1));
    const double *values = plan->variants[0].result.values;
    bool threaded = values[BP_FIGURE_THREADS] == 3; // a build without OpenMP has one
    assert_string_equal(seeds_started, threaded ? "11111" : "1");
    assert_int_equal(values[BP_FIGURE_SPEEDUP] > 0 && values[BP_FIGURE_EFFICIENCY] > 0, threaded);
    free(plan);
}

static void repeats_that_end_in_different_states_are_refused(void **state)
{
    (void)state;
    bp_plan *plan = plan_seeds("1");
    bp_harness harness = {.starter = reseeding_starter, .repeats = 2};
    assert_refused(bp_harness_measure(&harness, plan->variants, plan->count), BP_ERROR_FORMAT,
                   "gas seed=3: one repeat ended in state");
    free(plan);
}

static bp_mode slowed_mode;

// Gives the worlds of one mode the all-pairs broadphase, which is hundreds of times slower for 4,000 balls.
static bp_status slowing_starter(const char *name, const bp_options *typed, bp_start *start)
{
    bp_status status = bp_builtin_start(name, typed, start);
    if (status == BP_OK && bp_world_get_mode(start->world) == slowed_mode)
        status = bp_world_set_broadphase(start->world, BP_BROADPHASE_ALL_PAIRS);
    return status;
}

static void the_suite_catches_a_workload_that_was_made_slow(void **state)
{
    (void)state;
    bp_options typed = bp_options_default();
    assert_ok(bp_options_set_all(&typed, "balls=4000 steps=1 warmup=1 threads=1"));
    for (int slow = 0; slow < 2; slow++) {
        bp_plan *plan;
        assert_ok(bp_plan_create(&plan, NULL, &typed, &(bp_text_list){0}, true));
        const bp_variant *swap = &plan->variants[4];
        assert_string_equal(swap->name, "swap");
        slowed_mode = slow ? BP_MODE_SWAP : BP_MODE_ELASTIC;
        assert_ok(bp_harness_measure(&(bp_harness){.starter = slowing_starter, .repeats = 1}, plan->variants, 5));
        assert_near(swap->result.values[BP_FIGURE_WITHIN_BOUNDS], !slow, 0);
        free(plan);
    }
}

static bp_timing_schedule schedule_of(const char *scene, const char *settings)
{
    bp_options typed = bp_options_default();
    assert_ok(bp_options_set_all(&typed, settings));
    bp_start start;
    assert_ok(bp_builtin_start(scene, &typed, &start));
    bp_timing_schedule schedule = bp_timing_choose_schedule(&start, &typed, true);
    bp_world_destroy(start.world);
    return schedule;
}

static void the_length_of_a_run_follows_from_the_work_in_a_substep(void **state)
{
    (void)state;
    assert_int_equal(schedule_of("gas", "threads=1").timed.substeps, 2000);
    assert_int_equal(schedule_of("gas", "threads=2").timed.substeps, 2000);
    assert_int_equal(schedule_of("gas", "threads=1").warmup.substeps, 50);
    assert_int_equal(schedule_of("gas", "balls=10").timed.substeps, 20000);
    assert_int_equal(schedule_of("gas", "broadphase=all-pairs").timed.substeps, 4);
    assert_int_equal(schedule_of("gas", "steps=7").timed.steps, 7);
    assert_int_equal(schedule_of("gas", "warmup=0").warmup.steps, 0);
    assert_int_equal(schedule_of("jammed", "threads=1").timed.substeps, 2000);
}

// Enskog's rate is 0.0229 at a packing of 0.01, so two collisions take about 1,750 steps of 0.05.
static void a_dilute_gas_is_warmed_up_until_it_has_melted_if_that_is_cheap(void **state)
{
    (void)state;
    assert_near((double)schedule_of("gas", "packing=0.01").warmup.steps, 1750, 10);
    assert_int_equal(schedule_of("gas", "packing=0.01 warmup=7").warmup.steps, 7);
    bp_timing_schedule thin = schedule_of("gas", "packing=0.0001");
    assert_int_equal(thin.warmup.steps, 50);
    assert_near(thin.melting_steps, 177000, 1000);
    assert_true(isnan(schedule_of("gas", "packing=0.01 restitution=0.9").melting_steps));
}

static bool fifth_run_has_started(void)
{
    return strlen(seeds_started) >= 5;
}

static void a_stop_keeps_the_repeats_that_were_finished(void **state)
{
    (void)state;
    bp_plan *plan = plan_seeds("1");
    bp_harness harness = {.starter = logging_starter, .repeats = 3, .stop = fifth_run_has_started};
    assert_ok(bp_harness_measure(&harness, plan->variants, plan->count));
    assert_string_equal(seeds_started, "12332");
    for (size_t index = 0; index < 3; index++) {
        assert_int_equal(plan->variants[index].repeat_count, index == 2 ? 2 : 1);
        assert_near(plan->variants[index].result.values[BP_FIGURE_STEPS], 3, 0);
    }
    free(plan);
}

static void a_timed_run_ends_with_the_step_that_reaches_its_substeps(void **state)
{
    (void)state;
    bp_options typed = bp_options_default();
    assert_ok(bp_options_set_all(&typed, "balls=10 substeps=4"));
    bp_start start;
    assert_ok(bp_builtin_start("gas", &typed, &start));
    bp_timing timing;
    assert_ok(bp_timing_run(start.world, (bp_timing_limit){.steps = 9, .substeps = 9}, &timing));
    assert_int_equal(timing.steps, 3);
    assert_near(timing.ball_steps, 30, 0);
    bp_world_destroy(start.world);
}

static void every_hard_world_is_in_the_suite(void **state)
{
    (void)state;
    for (const bp_builtin *builtin = bp_builtin_table; builtin->name; builtin++) {
        bool listed = builtin->family != BP_FAMILY_HARD && builtin->family != BP_FAMILY_GAS;
        for (size_t index = 0; index < bp_plan_suite_size; index++)
            listed |= strcmp(bp_plan_suite[index].name, builtin->name) == 0;
        if (!listed)
            fail_msg("%s is missing", builtin->name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variants_take_turns_and_every_other_round_goes_backwards),
        cmocka_unit_test(a_threaded_variant_is_followed_by_a_serial_run_and_one_for_each_thread),
        cmocka_unit_test(repeats_that_end_in_different_states_are_refused),
        cmocka_unit_test(the_suite_catches_a_workload_that_was_made_slow),
        cmocka_unit_test(the_length_of_a_run_follows_from_the_work_in_a_substep),
        cmocka_unit_test(a_dilute_gas_is_warmed_up_until_it_has_melted_if_that_is_cheap),
        cmocka_unit_test(a_stop_keeps_the_repeats_that_were_finished),
        cmocka_unit_test(a_timed_run_ends_with_the_step_that_reaches_its_substeps),
        cmocka_unit_test(every_hard_world_is_in_the_suite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
