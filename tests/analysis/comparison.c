// Tests of the measurements behind `ballpit compare`, and that its findings follow from those measurements and not from
// the name of a rule.
#include "analysis/compare/findings.h"
#include "scene/builtin/builtin.h"
#include "support/check.h"

static bp_world *start_gas(const char *settings)
{
    bp_options options = bp_options_default();
    assert_ok(bp_options_set_all(&options, settings));
    bp_start start;
    assert_ok(bp_builtin_start("gas", &options, &start));
    return start.world;
}

static bp_rule_result run(bp_world *world, uint64_t steps)
{
    bp_rule_result result;
    size_t failed;
    assert_ok(bp_comparison_run(&result, &world, 1, &(bp_comparison_plan){.steps = steps}, &failed));
    bp_world_destroy(world);
    return result;
}

// In free flight the mean square displacement is <v^2> t^2. These balls go about 40 times round the box, and up to
// about twice between two samples.
static void distance_is_followed_round_a_periodic_box(void **state)
{
    (void)state;
    bp_rule_result result = run(start_gas("balls=100 boundary=periodic mode=none"), 20000);
    assert_near(result.measured.values[BP_FIGURE_RMS_DISTANCE], sqrt(2 * 0.99) * 1000, 0.1);
}

static void a_sample_of_tracers_stands_for_a_large_world(void **state)
{
    (void)state;
    bp_rule_result result = run(start_gas("balls=50000 boundary=periodic mode=none"), 4);
    assert_near(result.measured.values[BP_FIGURE_RMS_DISTANCE] / (sqrt(2) * 0.2), 1, 4 * 0.5 / sqrt(16384));
}

// A ball of mass 1 and speed 1 hits a resting ball of mass 4 at 45 degrees. Swap adds 3 to the pair's momentum, with a
// mean impulse of 2.5, and reverses an angular momentum of 0.8 * 2 sin 45, where 0.8 is the reduced mass.
static void one_swap_has_its_exact_errors(void **state)
{
    (void)state;
    const bp_ball balls[] = {{.x = 10, .y = 10, .vx = 1, .radius = 1, .mass = 1},
                             {.x = 15, .y = 10 + sqrt(2), .radius = 1, .mass = 4}};
    bp_world *world;
    assert_ok(bp_world_create(&world, 0, 0, 40, 40, BP_BOUNDARY_WALLS));
    assert_ok(bp_world_set_mode(world, BP_MODE_SWAP));
    assert_ok(bp_world_add(world, balls, 2, NULL));
    bp_rule_result result = run(world, 100); // they meet in the second half
    assert_near(result.measured.values[BP_FIGURE_ENERGY_DRIFT], 3, 1e-6);
    assert_near(result.measured.values[BP_FIGURE_MOMENTUM_ERROR], 3 / 2.5, 1e-5);
    assert_near(result.measured.values[BP_FIGURE_ANGULAR_ERROR], 2 * 0.8 * sqrt(2) / (2.5 * 2), 1e-4);
}

static void measuring_leaves_the_run_alone(void **state)
{
    (void)state;
    const char *settings = "balls=500 boundary=periodic mass=1:4 restitution=0.9";
    bp_world *plain = start_gas(settings);
    assert_ok(bp_world_step(plain, 300));
    assert_int_equal(run(start_gas(settings), 300).state_hash, bp_world_hash(plain));
    bp_world_destroy(plain);
}

static void every_mass_is_a_species_until_there_are_too_many(void **state)
{
    (void)state;
    bp_species mixture = run(start_gas("balls=300 mass=1+2+30"), 0).species;
    assert_int_equal(mixture.count, 3);
    assert_int_equal(mixture.balls[1], 100);
    assert_near(mixture.lightest[2], 30, 0);

    bp_rule_result range = run(start_gas("balls=300 mass=1:16 boundary=periodic"), 0);
    assert_int_equal(range.species.count, 4);
    assert_near(range.species.heaviest[2], 8, 0.5);
    assert_true(isnan(range.expected.values[BP_FIGURE_COLLISION_RATE]));
}

static void findings_follow_the_measurements(void **state)
{
    (void)state;
    bp_comparison comparison = {.count = 2, .names = {"elastic", "swap"}};
    comparison.results[0] = comparison.results[1] = run(start_gas("balls=1000 boundary=periodic speeds=equal"), 1000);
    comparison.results[0].measured.values[BP_FIGURE_ENERGY_DRIFT] = -0.25;
    bp_findings findings = bp_findings_of_start(&comparison);
    assert_non_null(strstr(findings.texts[0], "It is wrong about energy (it falls by 25.0%)."));
    assert_string_equal(findings.texts[1], "Swap is right about energy, momentum, angular momentum, the spread "
                                           "of speeds, pressure and the collision rate.");
}

typedef struct watcher {
    bp_world *worlds[2];
    uint64_t last, stop_at;
    bool stop;
} watcher;

// The progress callback. It checks that both worlds have taken the same steps, in a turn of at most 20.
static void watch(void *context, double fraction)
{
    (void)fraction;
    watcher *seen = context;
    uint64_t steps = bp_world_total(seen->worlds[0], BP_TOTAL_STEPS);
    assert_int_equal(bp_world_total(seen->worlds[1], BP_TOTAL_STEPS), steps);
    assert_in_range(steps - seen->last, 1, 20);
    seen->last = steps;
    seen->stop = steps >= seen->stop_at;
}

static void rules_take_short_turns_and_can_be_stopped_after_any(void **state)
{
    (void)state;
    static const uint64_t stops[] = {3, 40, 900, 1010};
    for (size_t row = 0; row < sizeof stops / sizeof *stops; row++) {
        watcher seen = {{start_gas("balls=200"), start_gas("balls=200 mode=swap")}, .stop_at = stops[row]};
        bp_rule_result results[2];
        size_t failed;
        assert_ok(bp_comparison_run(results, seen.worlds, 2, &(bp_comparison_plan){10, 1000, watch, &seen, &seen.stop},
                                    &failed));
        assert_in_range(seen.last, stops[row], stops[row] + 19);
        for (size_t rule = 0; rule < 2; rule++) {
            assert_int_equal(results[rule].steps, seen.last - 10);
            assert_near(results[rule].measured.values[BP_FIGURE_TEMPERATURE], 1, 0.05);
            assert_int_equal(isnan(results[rule].cost_ratio.interval[0]) != 0, stops[row] < 900);
            bp_world_destroy(seen.worlds[rule]);
        }
    }
}

static void the_verdict_joins_the_starts_and_follows_the_measurements(void **state)
{
    (void)state;
    static bp_comparison starts[2] = {{"A", 2, {"elastic", "swap"}, {{0}}}, {"B", 2, {"elastic", "swap"}, {{0}}}};
    starts[0].results[0] = starts[0].results[1] = starts[1].results[0] = starts[1].results[1] =
        run(start_gas("balls=50"), 100);
    starts[0].results[0].measured.values[BP_FIGURE_ENERGY_DRIFT] = 0.1;
    starts[1].results[0].measured.values[BP_FIGURE_MOMENTUM_ERROR] = 0.1;
    starts[0].results[1].cost_ratio = bp_median_summarise((double[]){1, 2, 3, 4, 5, 6}, 6);
    starts[1].results[1].cost_ratio = bp_median_summarise((double[]){0.5}, 1);
    bp_findings verdict = bp_findings_verdict(starts, 2);
    assert_string_equal(verdict.texts[0], "Swap is right about energy, momentum and angular momentum.");
    assert_string_equal(verdict.texts[1], "Elastic is wrong about energy and momentum.");
    assert_string_equal(verdict.texts[2],
                        "From the start \"A\", swap costs 3.50 times (1.00 to 6.00) as much as elastic; from the start "
                        "\"B\", swap costs 0.50 times (too few steps for an interval) as much as elastic.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distance_is_followed_round_a_periodic_box),
        cmocka_unit_test(a_sample_of_tracers_stands_for_a_large_world),
        cmocka_unit_test(one_swap_has_its_exact_errors),
        cmocka_unit_test(measuring_leaves_the_run_alone),
        cmocka_unit_test(every_mass_is_a_species_until_there_are_too_many),
        cmocka_unit_test(findings_follow_the_measurements),
        cmocka_unit_test(rules_take_short_turns_and_can_be_stopped_after_any),
        cmocka_unit_test(the_verdict_joins_the_starts_and_follows_the_measurements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
