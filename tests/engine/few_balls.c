// Tests small worlds of the kinds that time-stepping engines often get wrong: grazing and nearly simultaneous hits,
// Newton's cradle, stacks, and balls that bounce on a floor. Many depend on look-ahead (rules/look_ahead.h).
#include "engine/fixture.h"
#include "support/seeds.h"

#include <stdlib.h>

typedef double ball_row[6]; // x, y, vx, vy, radius, mass

static bp_world *world_of(double width, double height, double restitution, double gravity, const ball_row *rows,
                          size_t count)
{
    bp_world *world = fixture_box(width, height, BP_BOUNDARY_WALLS);
    fixture_set_physics(world, restitution, gravity);
    for (size_t i = 0; i < count; i++) {
        bp_ball ball = {rows[i][0], rows[i][1], rows[i][2], rows[i][3], rows[i][4], rows[i][5], 0, 0, 0};
        assert_ok(bp_world_add(world, &ball, 1, NULL));
    }
    return world;
}

static void assert_velocity(bp_world *world, uint64_t id, double vx, double vy, double tolerance)
{
    assert_near(fixture_read(world, id).vx, vx, tolerance);
    assert_near(fixture_read(world, id).vy, vy, tolerance);
}

// The balls would overlap for less than one step, and by only 0.025. The expected velocities are the exact ones.
static void a_grazing_hit_is_not_missed(void **state)
{
    (void)state;
    static const ball_row balls[] = {{5.25, 5, 4.9, 0, 0.5, 1}, {13.825, 5.975, -4.9, 0, 0.5, 1}};
    bp_world *world = world_of(20, 10, 1, 0, balls, COUNT_OF(balls));
    assert_ok(bp_world_step(world, 30));
    assert_int_equal(bp_world_total(world, BP_TOTAL_COLLISIONS), 1);
    assert_velocity(world, 1, 4.41613, -2.12317, 1e-4);
    assert_velocity(world, 2, -4.41613, 2.12317, 1e-4);
    bp_world_destroy(world);
}

// Ball 1 reaches ball 3 at time 2.18, and would have reached ball 2 less than 0.01 later, within the same step.
static void two_hits_in_one_step_come_in_order_of_time(void **state)
{
    (void)state;
    static const ball_row balls[] = {{10, 3.02, 0, 1, 0.5, 1}, {10.61, 6, 0, 0, 0.5, 1}, {9.4, 6, 0, 0, 0.5, 1}};
    bp_world *world = world_of(20, 12, 1, 0, balls, COUNT_OF(balls));
    assert_ok(bp_world_step(world, 80));
    assert_velocity(world, 1, 0.1309, -0.09946, 1e-4);
    assert_velocity(world, 2, 0.3491, 0.45946, 1e-4);
    assert_velocity(world, 3, -0.48, 0.64, 1e-4);
    bp_world_destroy(world);
}

// The hit crosses four gaps of 0.01 in under half a step. Each ball must stop just where it touches the next.
static void newtons_cradle_does_not_lag(void **state)
{
    (void)state;
    static const ball_row balls[] = {{5.03, 5, 2, 0, 0.5, 1},  {8, 5, 0, 0, 0.5, 1},     {9.01, 5, 0, 0, 0.5, 1},
                                     {10.02, 5, 0, 0, 0.5, 1}, {11.03, 5, 0, 0, 0.5, 1}, {12.04, 5, 0, 0, 0.5, 1}};
    static const double ends[] = {7, 8.01, 9.02, 10.03, 11.04, 14.03};
    bp_world *world = world_of(20, 10, 1, 0, balls, COUNT_OF(balls));
    assert_ok(bp_world_step(world, 40));
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        assert_near(fixture_read(world, i + 1).x, ends[i], 1e-5);
    bp_world_destroy(world);
}

// Returns a world in which one ball has run into another that was touching the left side.
static bp_world *drive_against_the_wall(double restitution)
{
    static const ball_row balls[] = {{0.5, 5, 0, 0, 0.5, 1}, {4.03, 5, -2, 0, 0.5, 1}};
    bp_world *world = world_of(20, 10, restitution, 0, balls, COUNT_OF(balls));
    assert_ok(bp_world_set_dt(world, 0.005));
    assert_ok(bp_world_step(world, 600));
    return world;
}

static void an_inelastic_ball_does_not_rebound(void **state)
{
    (void)state;
    bp_world *world = drive_against_the_wall(0);
    for (uint64_t id = 1; id <= 2; id++) {
        assert_near(fixture_read(world, id).x, (double)id - 0.5, 1e-3);
        assert_velocity(world, id, 0, 0, 1e-3);
    }
    bp_world_destroy(world);

    world = drive_against_the_wall(0.2);
    assert_int_equal(bp_world_total(world, BP_TOTAL_COLLISIONS), 5);
    assert_int_equal(bp_world_total(world, BP_TOTAL_WALL_COLLISIONS), 4);
    assert_velocity(world, 1, 0.00024, 0, 1e-5);
    assert_velocity(world, 2, 0.00074, 0, 1e-5);
    bp_world_destroy(world);
}

// The channel is too narrow for two balls to pass, so their order changes only if one goes through another.
static void balls_in_a_channel_keep_their_order(void **state)
{
    (void)state;
    static const ball_row balls[] = {{1.01, 2, 0, 1, 1, 1},      {1.05, 5, 0, 39, 1, 100},   {1.35, 8, 0, 26, 1, 100},
                                     {1.93, 11, 0, -3, 1, 1},    {1.82, 14, 0, -35, 1, 100}, {1.23, 17, 0, -16, 1, 100},
                                     {1.64, 20, 0, -11, 1, 100}, {1.79, 23, 0, 35, 1, 1},    {1.37, 26, 0, -16, 1, 100},
                                     {1.77, 29, 0, -6, 1, 1}};
    bp_world *world = world_of(3, 35, 0.5, 0, balls, COUNT_OF(balls));
    for (int step = 0; step < 1000; step++) {
        assert_ok(bp_world_step(world, 1));
        for (uint64_t id = 1; id < COUNT_OF(balls); id++)
            assert_true(fixture_read(world, id).y < fixture_read(world, id + 1).y);
    }
    bp_world_destroy(world);
}

// Checks that the energy never rises above its start, and that the balls end at rest and barely overlapping. Destroys
// the world.
static void assert_comes_to_rest(bp_world *world, int steps)
{
    double energy = fixture_energy(world);
    for (int step = 0; step < steps; step++) {
        assert_ok(bp_world_step(world, 1));
        assert_true(fixture_energy(world) <= energy * (1 + 1e-6));
    }
    for (uint64_t id = 1; id <= bp_world_count(world); id++)
        assert_velocity(world, id, 0, 0, 1e-3);
    assert_near(fixture_deepest_overlap(world), 0, 0.01);
    bp_world_destroy(world);
}

static void stacks_come_to_rest(void **state)
{
    (void)state;
    static const ball_row heavy_on_light[] = {{5, 0.5, 0, 0, 0.5, 1}, {5, 1.5, 0, 0, 0.5, 200}};
    bp_world *world = world_of(10, 10, 0, 10, heavy_on_light, COUNT_OF(heavy_on_light));
    assert_ok(bp_world_set_dt(world, 0.01));
    assert_comes_to_rest(world, 2000);

    static const ball_row two_rows[] = {{0.5, 0.5, 0, 0, 0.5, 1}, {1.5, 0.5, 0, 0, 0.5, 1}, {2.5, 0.5, 0, 0, 0.5, 1},
                                        {3.5, 0.5, 0, 0, 0.5, 1}, {1, 3, 0, 0, 0.5, 1},     {2, 3, 0, 0, 0.5, 1},
                                        {3, 3, 0, 0, 0.5, 1}};
    assert_comes_to_rest(world_of(4, 6, 0, 10, two_rows, COUNT_OF(two_rows)), 4000);

    static const ball_row column[] = {
        {5, 1, 0, 0, 0.5, 1}, {5, 2.5, 0, 0, 0.5, 1}, {5, 4, 0, 0, 0.5, 3}, {5, 5.5, 0, 0, 0.5, 1}};
    for (int tenths = 0; tenths <= 9; tenths += 3)
        assert_comes_to_rest(world_of(10, 10, tenths / 10.0, 10, column, COUNT_OF(column)), 1500);
}

// Checks every 100 steps that the energy is conserved. Destroys the world.
static void assert_keeps_energy(bp_world *world, int hundreds_of_steps)
{
    double energy = fixture_energy(world);
    for (int hundreds = 0; hundreds < hundreds_of_steps; hundreds++) {
        assert_ok(bp_world_step(world, 100));
        assert_near(fixture_energy(world), energy, 1e-4 * energy);
    }
    bp_world_destroy(world);
}

static void the_floor_does_not_heat_elastic_balls(void **state)
{
    (void)state;
    static const ball_row rolling[] = {{3, 0.6, 2, 0, 0.5, 1}, {6, 0.5, 0, 0, 0.5, 1}};
    assert_keeps_energy(world_of(10, 10, 1, 10, rolling, COUNT_OF(rolling)), 100);
    static const ball_row heavy_on_light[] = {{10, 1, 0, 0, 1, 1}, {10, 3.5, 0, 0, 1, 10}};
    assert_keeps_energy(world_of(20, 20, 1, 9.81, heavy_on_light, COUNT_OF(heavy_on_light)), 100);
}

// The lowest row starts on the floor, and half the worlds start at rest. Some have too many balls for look-ahead.
// BALLPIT_SEEDS=FIRST,COUNT tries other worlds, and runs them for longer.
static void random_worlds_under_gravity_keep_their_energy(void **state)
{
    (void)state;
    seed_range seeds = seeds_to_try(24);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        uint64_t stream = seed + 1;
        size_t count = (size_t)fixture_random(&stream, 2, seed % 4 == 3 ? 80 : 12),
               columns = (size_t)fixture_random(&stream, 1, 7) + count / 8;
        double gravity = fixture_random(&stream, 0.5, 10), speed = seed % 2 ? 2 : 0;
        bp_world *world = world_of(2.2 * (double)columns, 40, 1, gravity, NULL, 0);
        for (size_t i = 0; i < count; i++) {
            size_t layer = i / columns;
            bp_ball ball = {.radius = fixture_random(&stream, 0.4, 1)};
            ball.x = 2.2 * (double)(i % columns) + fixture_random(&stream, 1, 1.2);
            ball.y = 2.5 * (double)layer + ball.radius;
            ball.vx = fixture_random(&stream, -speed, speed);
            ball.mass = pow(10, fixture_random(&stream, 0, 2));
            assert_ok(bp_world_add(world, &ball, 1, NULL));
        }
        assert_keeps_energy(world, seeds.chosen ? 100 : 20);
    }
}

static void a_step_warns_of_too_few_substeps_and_of_deep_overlaps(void **state)
{
    (void)state;
    static const ball_row thrown[] = {{5, 1, 0, 10, 0.5, 1}, {2, 1, 0, 0, 0.5, 1}};
    bp_world *world = world_of(10, 10, 1, 9.81, thrown, COUNT_OF(thrown));
    assert_ok(bp_world_step(world, 1));
    assert_int_equal(bp_world_warnings(world), 0);
    assert_ok(bp_world_set_dt(world, 0.2));
    assert_ok(bp_world_set_substeps(world, 1));
    assert_ok(bp_world_step(world, 1));
    assert_int_equal(bp_world_warnings(world), BP_WARNING_COARSE);
    assert_ok(bp_world_step(world, 0));
    assert_int_equal(bp_world_warnings(world), 0);
    bp_world_destroy(world);

    // Balls of diameter 2 at a spacing of 1.7 cannot separate, whatever the restitution and the substeps.
    for (int variant = 0; variant < 4; variant++) {
        world = world_of(17, 17, variant & 1 ? 0.5 : 1, 0, NULL, 0);
        assert_ok(bp_world_set_substeps(world, variant & 2));
        fixture_add_lattice(world, (fixture_lattice){10, 10, .spacing = 1.7, .speed = 0.1, .seed = 1});
        assert_ok(bp_world_step(world, 20));
        assert_ok(bp_world_step(world, 1));
        assert_int_equal(bp_world_warnings(world) & BP_WARNING_OVERLAP, BP_WARNING_OVERLAP);
        bp_world_destroy(world);
    }
    assert_non_null(strstr(bp_warning_message(BP_WARNING_OVERLAP), "overlapped"));
    assert_string_equal(bp_warning_message((bp_warning)3), "");
    assert_int_equal(bp_world_warnings(NULL), 0);
}

// The elastic ball lands 83 times in a step. Look-ahead must not end a substep at each landing.
static void a_ball_that_barely_hops_costs_few_substeps(void **state)
{
    (void)state;
    bp_world *world = fixture_box(10, 10, BP_BOUNDARY_WALLS);
    fixture_set_physics(world, 1, 10);
    fixture_add(world, 2, 1, 0, 0.003, 1);
    fixture_add(world, 8, 1, 0, 0, 1);
    assert_ok(bp_world_step(world, 100));
    assert_in_range(bp_world_total(world, BP_TOTAL_SUBSTEPS), 100, 100 * 32);
    bp_world_destroy(world);
}

// Fixed substeps turn look-ahead off, so the hit passes along the row at one ball a substep. Each collision must be
// rewound far enough to make up for the delay.
static void a_late_hit_passes_along_a_row_and_leaves_it_in_place(void **state)
{
    (void)state;
    enum { ROW = 6 };
    bp_world *world = fixture_box(100, 10, BP_BOUNDARY_WALLS);
    assert_ok(bp_world_set_substeps(world, 1));
    fixture_add(world, 7.02, 5, 1, 0, 1);
    for (int ball = 0; ball < ROW; ball++)
        fixture_add(world, 10 + 2.0001 * ball, 5, 0, 0, 1);
    assert_ok(bp_world_step(world, 60));
    for (uint64_t ball = 0; ball + 1 < ROW; ball++)
        assert_near(fixture_read(world, 2 + ball).x, 10 + 2.0001 * (double)ball, 1e-3);
    assert_near(fixture_read(world, 1 + ROW).vx, 1, 1e-6);
    bp_world_destroy(world);
}

// The light ball rattles between the wall and the heavy ball, in about 300 collisions. If it were taken for bedded
// (rules/touch.h), springs would absorb the heavy ball's energy.
static void a_nearly_elastic_pinch_keeps_its_energy(void **state)
{
    (void)state;
    static const ball_row balls[] = {{3, 5, 0, 0, 0.5, 1}, {6, 5, -1, 0, 0.5, 1e4}};
    bp_world *world = world_of(100, 10, 0.999999, 0, balls, COUNT_OF(balls));
    assert_ok(bp_world_step(world, 300));
    assert_velocity(world, 2, 1, 0, 1e-3);
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grazing_hit_is_not_missed),
        cmocka_unit_test(two_hits_in_one_step_come_in_order_of_time),
        cmocka_unit_test(newtons_cradle_does_not_lag),
        cmocka_unit_test(an_inelastic_ball_does_not_rebound),
        cmocka_unit_test(balls_in_a_channel_keep_their_order),
        cmocka_unit_test(stacks_come_to_rest),
        cmocka_unit_test(the_floor_does_not_heat_elastic_balls),
        cmocka_unit_test(random_worlds_under_gravity_keep_their_energy),
        cmocka_unit_test(a_ball_that_barely_hops_costs_few_substeps),
        cmocka_unit_test(a_late_hit_passes_along_a_row_and_leaves_it_in_place),
        cmocka_unit_test(a_step_warns_of_too_few_substeps_and_of_deep_overlaps),
        cmocka_unit_test(a_nearly_elastic_pinch_keeps_its_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
