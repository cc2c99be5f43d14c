// What the harness runs, and in which order, as seen by a starter that keeps a list.
#include "bench/harness.h"
#include "bench/timing.h"
#include "engine/inspect.h"
#include "scene/builtin/builtin.h"
#include "support/check.h"

#include <stdlib.h>

static char seeds_started[64];

static bp_status listing_starter(const char *name, const bp_options *typed, bp_start *start)
{
    size_t length = strlen(seeds_started);
    seeds_started[length] = (char)('0' + typed->seed);
    seeds_started[length + 1] = '\0';
    return bp_builtin_start(name, typed, start);
}

static bp_status fickle_starter(const char *name, const bp_options *typed, bp_start *start)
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
    bp_harness harness = {.starter = listing_starter, .repeats = 3, .scaling = true};
    assert_ok(bp_harness_measure(&harness, plan->variants, plan->count));
    assert_string_equal(seeds_started, "123321123");
    assert_int_equal(bp_plan_samples(&plan->variants[0], BP_FIGURE_NS).count, 3);
    free(plan);
}

static void a_threaded_variant_is_followed_by_a_lone_run_and_one_for_each_thread(void **state)
{
    (void)state;
    bp_plan *plan = plan_seeds("3");
    bp_harness harness = {.starter = listing_starter, .repeats = 1, .scaling = true};
    assert_ok(bp_harness_measure(&harness, plan->variants, 1));
    const double *values = plan->variants[0].result.figures.values;
    bool threaded = values[BP_FIGURE_THREADS] == 3; // a build without OpenMP has one
    assert_string_equal(seeds_started, threaded ? "11111" : "1");
    assert_int_equal(values[BP_FIGURE_SPEEDUP] > 0 && values[BP_FIGURE_EFFICIENCY] > 0, threaded);
    free(plan);
}

static void repeats_that_end_in_different_states_are_refused(void **state)
{
    (void)state;
    bp_plan *plan = plan_seeds("1");
    bp_harness harness = {.starter = fickle_starter, .repeats = 2};
    assert_refused(bp_harness_measure(&harness, plan->variants, plan->count), BP_ERROR_FORMAT,
                   "gas seed=3: one repeat ended in state");
    free(plan);
}

static bp_length length_of(const char *scene, const char *settings)
{
    bp_options typed = bp_options_default();
    assert_ok(bp_options_set_all(&typed, settings));
    bp_start start;
    assert_ok(bp_builtin_start(scene, &typed, &start));
    bp_length length = bp_timing_length(&start, &typed);
    bp_world_destroy(start.world);
    return length;
}

static void the_length_of_a_run_follows_from_the_work_in_a_substep(void **state)
{
    (void)state;
    assert_int_equal(length_of("gas", "threads=1").timed.substeps, 2000);
    assert_int_equal(length_of("gas", "threads=2").timed.substeps, 2000);
    assert_int_equal(length_of("gas", "threads=1").warmup.substeps, 50);
    assert_int_equal(length_of("gas", "balls=10").timed.substeps, 20000);
    assert_int_equal(length_of("gas", "broadphase=all-pairs").timed.substeps, 4);
    assert_int_equal(length_of("gas", "steps=7").timed.steps, 7);
    assert_int_equal(length_of("gas", "warmup=0").warmup.steps, 0);
    assert_int_equal(length_of("jammed", "threads=1").timed.substeps, 2000);
}

static void a_stretch_ends_with_the_step_that_reaches_its_substeps(void **state)
{
    (void)state;
    bp_options typed = bp_options_default();
    assert_ok(bp_options_set_all(&typed, "balls=10 substeps=4"));
    bp_start start;
    assert_ok(bp_builtin_start("gas", &typed, &start));
    bp_timing timing;
    assert_ok(bp_timing_time(start.world, (bp_stretch){9, 9}, &timing));
    assert_int_equal(timing.steps, 3);
    assert_near(timing.ball_steps, 30, 0);
    bp_world_destroy(start.world);
}

static void every_hard_world_is_in_the_suite(void **state)
{
    (void)state;
    for (const bp_builtin *builtin = bp_builtin_table; builtin->name; builtin++) {
        bool listed = builtin->family != BP_FAMILY_HARD && builtin->family != BP_FAMILY_GAS;
        for (size_t index = 0; index < bp_suite_count; index++)
            listed |= strcmp(bp_suite_table[index].name, builtin->name) == 0;
        if (!listed)
            fail_msg("%s is missing", builtin->name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variants_take_turns_and_every_other_round_goes_backwards),
        cmocka_unit_test(a_threaded_variant_is_followed_by_a_lone_run_and_one_for_each_thread),
        cmocka_unit_test(repeats_that_end_in_different_states_are_refused),
        cmocka_unit_test(the_length_of_a_run_follows_from_the_work_in_a_substep),
        cmocka_unit_test(a_stretch_ends_with_the_step_that_reaches_its_substeps),
        cmocka_unit_test(every_hard_world_is_in_the_suite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
