// Tests the formulas of theory.h against known values, and the measurements against worlds with exact answers.
#include "analysis/distributions.h"
#include "analysis/sample.h"
#include "analysis/theory.h"
#include "support/check.h"

static bp_world *make_world(const bp_ball *balls, size_t count)
{
    bp_world *world;
    assert_ok(bp_world_create(&world, 0, 0, 100, 100, BP_BOUNDARY_PERIODIC));
    assert_ok(bp_world_add(world, balls, count, NULL));
    return world;
}

static void equation_of_state_matches_its_table(void **state)
{
    (void)state;
    const double table[][2] = {{0, 1},          {0.1, 1.236144}, {0.2, 1.570366}, {0.3, 2.063261},
                               {0.4, 2.829331}, {0.5, 4.106364}, {0.6, 6.455337}, {0.68, 9.828705}};
    for (size_t row = 0; row < sizeof table / sizeof *table; row++)
        assert_near(bp_theory_compressibility(table[row][0]), table[row][1], 1e-6);
    assert_true(isnan(bp_theory_compressibility(0.72)));
}

// In the dilute limit, the rate is the number density times the cross-section, 4 r, times the mean relative speed.
static void dilute_gas_has_the_kinetic_collision_rate(void **state)
{
    (void)state;
    double packing = 1e-6, temperature = 3, mass = 5, radius = 0.7;
    double density = packing / (BP_PI * radius * radius);
    double relative_speed = sqrt(BP_PI * temperature / mass);
    assert_near(bp_theory_collision_rate(packing, temperature, mass, radius) / (density * 4 * radius * relative_speed),
                1, 1e-5);
}

static void drift_is_not_heat(void **state)
{
    (void)state;
    const bp_ball balls[] = {{.x = 10, .y = 10, .vx = 1e6 + 4, .vy = 7, .radius = 1, .mass = 1},
                             {.x = 50, .y = 50, .vx = 1e6 - 1, .vy = 7, .radius = 2, .mass = 4}};
    bp_world *world = make_world(balls, 2);
    bp_census census = bp_census_take(world, 0);
    assert_near(census.drift_x, 1e6, 1e-9);
    assert_near(census.temperature, 10, 1e-12);
    assert_near(census.packing, 5 * BP_PI / 1e4, 1e-15);
    assert_true(isnan(bp_census_expected_compressibility(&census)));
    bp_species species = bp_distributions_measure_species(world, &census);
    assert_near(species.temperature[0], 10, 1e-12); // two balls share one relative motion, so their kT is the same
    assert_near(species.temperature[1], 10, 1e-12);
    bp_world_destroy(world);
}

// The heavy ball's fraction of the total mass rounds to 1, and when it moves it has nearly all the kinetic energy.
static void a_very_heavy_ball_does_not_swamp_the_heat(void **state)
{
    (void)state;
    const double heavy[][2] = {{1e18, 0}, {1e18, 1e-9}, {1e18, -3}, {1e30, 1e-15}, {1e30, 1000}}; // mass, velocity
    for (size_t row = 0; row < sizeof heavy / sizeof *heavy; row++) {
        double drift = heavy[row][1];
        const bp_ball balls[] = {{.x = 10, .y = 10, .vx = drift, .radius = 3, .mass = heavy[row][0]},
                                 {.x = 30, .y = 30, .vx = drift + 4, .radius = 1, .mass = 1},
                                 {.x = 50, .y = 50, .vx = drift + 2, .radius = 1, .mass = 1}};
        bp_world *world = make_world(balls, 3);
        bp_census census = bp_census_take(world, 0);
        bp_species species = bp_distributions_measure_species(world, &census);
        assert_near(census.temperature, (16 + 4) / 2.0 / 2, 1e-7);
        assert_near(species.temperature[0], (16 + 4) / 2.0 / 2, 1e-7);
        assert_near(species.temperature[1], 2 * 3 * 3 / 2.0,
                    1e-7); // from its speed of 3 relative to the pair, of mass 2
        bp_world_destroy(world);
    }
}

// Measures pairs of balls with opposite velocities, all at one speed or at the quantiles of Maxwell's distribution.
static bp_speed_distribution measure_gas(bool maxwell)
{
    enum { PAIRS = 2000 };
    static bp_ball balls[PAIRS][2];
    for (int pair = 0; pair < PAIRS; pair++) {
        double speed = maxwell ? sqrt(-2 * log((pair + 0.5) / PAIRS)) : 3;
        balls[pair][0] = (bp_ball){.x = pair * 0.04, .y = 10, .vx = speed, .radius = 0.01, .mass = 2};
        balls[pair][1] = (bp_ball){.x = pair * 0.04, .y = 20, .vx = -speed, .radius = 0.01, .mass = 2};
    }
    bp_world *world = make_world(balls[0], sizeof balls / sizeof **balls);
    bp_census census = bp_census_take(world, 0), sample = bp_census_take(world, 300);
    assert_in_range(sample.balls, 150, 300);
    assert_near(sample.packing, census.packing, 1e-12);
    bp_speed_distribution speeds = bp_distributions_measure_speeds(world, &census);
    bp_world_destroy(world);
    return speeds;
}

static void one_speed_is_far_from_maxwell(void **state)
{
    (void)state;
    bp_speed_distribution speeds = measure_gas(false);
    assert_near(speeds.moment_ratio, 1, 1e-12);
    assert_near(speeds.maxwell_distance, 1 - exp(-1), 0.002);
    assert_near(speeds.density[14], 1 / BP_SPEEDS_BIN_WIDTH, 1e-9); // the bin of u = sqrt(2)
}

static void maxwell_speeds_fill_the_bins_as_the_curve_says(void **state)
{
    (void)state;
    bp_speed_distribution speeds = measure_gas(true);
    assert_near(speeds.moment_ratio, 2, 0.01);
    assert_near(speeds.maxwell_distance, 0, 0.001);
    for (int bin = 0; bin < BP_SPEEDS_BINS; bin++)
        assert_near(speeds.density[bin], bp_theory_maxwell_density((bin + 0.5) * BP_SPEEDS_BIN_WIDTH), 0.006);
}

static void one_head_on_collision_gives_its_pressure(void **state)
{
    (void)state;
    const bp_ball balls[] = {{.x = 48, .y = 50, .vx = 1, .radius = 1, .mass = 3},
                             {.x = 52, .y = 50, .vx = -1, .radius = 1, .mass = 3}};
    bp_world *world = make_world(balls, 2);
    bp_sample start = bp_sample_take(world);
    assert_ok(bp_world_step(world, 40));
    bp_sample end = bp_sample_take(world);
    // The impulse is 6 at a distance of 2, kT is 3, and the time is 2.
    assert_near(bp_sample_compressibility(bp_sample_integrate(&start, &end)), 1 + 12.0 / (2 * 2 * 3 * 2), 1e-5);
    assert_near(bp_sample_collision_rate(&start, &end), 0.5, 1e-9);
    assert_true(isnan(bp_sample_compressibility(bp_sample_integrate(&end, &end))));
    bp_world_destroy(world);
}

static void figures_of_too_few_balls_are_undefined(void **state)
{
    (void)state;
    const bp_ball ball = {.x = 5, .y = 5, .vx = 1, .radius = 1, .mass = 1};
    for (size_t count = 0; count < 2; count++) {
        bp_world *world = make_world(&ball, count);
        bp_sample start = bp_sample_take(world);
        assert_ok(bp_world_step(world, 1));
        bp_sample end = bp_sample_take(world);
        assert_true(isnan(bp_sample_compressibility(bp_sample_integrate(&start, &end))));
        assert_true(isnan(bp_distributions_measure_speeds(world, &end.census).moment_ratio));
        assert_true(isnan(bp_census_expected_collision_rate(&end.census)));
        bp_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equation_of_state_matches_its_table),
        cmocka_unit_test(dilute_gas_has_the_kinetic_collision_rate),
        cmocka_unit_test(drift_is_not_heat),
        cmocka_unit_test(a_very_heavy_ball_does_not_swamp_the_heat),
        cmocka_unit_test(one_speed_is_far_from_maxwell),
        cmocka_unit_test(maxwell_speeds_fill_the_bins_as_the_curve_says),
        cmocka_unit_test(one_head_on_collision_gives_its_pressure),
        cmocka_unit_test(figures_of_too_few_balls_are_undefined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
