// Tests bad starts, in which balls begin by overlapping each other or a wall. They must separate, and without gravity
// they must gain no energy by it. Where a test loops over `variant`, each bit of that number switches one choice.
#include "engine/fixture.h"

#include <stdlib.h>

// Checks that a world's overlaps are gone after `steps` steps, and that its energy is unchanged. Destroys the world.
// Moving balls may still overlap by 0.2 radii, since a gas always has a few shallow overlaps that await the next
// substep.
static void assert_separates(bp_world *world, uint64_t steps)
{
    size_t count = bp_world_count(world);
    double energy = fixture_energy(world);
    assert_true(fixture_count_overlaps(world, 0) > 0);
    assert_ok(bp_world_step(world, steps));
    fixture_assert_intact(world, count);
    assert_near(fixture_energy(world), energy, 1e-5 * energy);
    assert_int_equal(fixture_count_overlaps(world, energy > 0 ? 0.2 : 0.01), 0);
    bp_world_destroy(world);
}

static void a_hundred_balls_on_one_point_separate(void **state)
{
    (void)state;
    uint64_t stream = 1;
    for (int variant = 0; variant < 8; variant++) {
        bp_world *world = fixture_box(100, 100, variant & 1 ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_WALLS);
        double speed = variant & 2 ? 1 : 0, place = variant & 4 ? 1 : 50;
        for (int index = 0; index < 100; index++) {
            double vx = fixture_random(&stream, -speed, speed);
            fixture_add(world, place, place, vx, fixture_random(&stream, -speed, speed), 1);
        }
        assert_int_equal(fixture_count_overlaps(world, 1.9), 100 * 99 / 2);
        assert_separates(world, 400);
    }
}

static void overlaps_from_rounding_barely_move_anything(void **state)
{
    (void)state;
    bp_world *world = fixture_box(100, 100, BP_BOUNDARY_WALLS);
    for (int row = 0; row < 20; row++)
        for (int column = 0; column < 20; column++)
            fixture_add(world, 30 + 1.99999 * column, 30 + 1.99999 * row, 0, 0, 1);
    assert_ok(bp_world_step(world, 1));
    assert_near(fixture_read(world, 1).x, 30, 1e-3);
    assert_int_equal(bp_world_total(world, BP_TOTAL_COLLISIONS), 0);
    assert_separates(world, 50);
}

static void deep_overlaps_separate_under_every_rule(void **state)
{
    (void)state;
    for (int variant = 0; variant < 4; variant++) {
        bp_world *world = fixture_box(100, 100, BP_BOUNDARY_WALLS);
        assert_ok(bp_world_set_mode(world, variant & 1 ? BP_MODE_SWAP : BP_MODE_ELASTIC));
        assert_ok(bp_world_set_separation(world, variant & 2 ? BP_SEPARATION_CLASSIC : BP_SEPARATION_REWIND));
        uint64_t stream = 3;
        for (int index = 0; index < 200; index++) {
            double x = fixture_random(&stream, 40, 60), y = fixture_random(&stream, 40, 60);
            double direction = fixture_random(&stream, 0, 2 * BP_PI);
            fixture_add(world, x, y, cos(direction), sin(direction), 1);
        }
        assert_separates(world, 1000);
    }
}

static void a_small_ball_inside_a_giant_comes_out(void **state)
{
    (void)state;
    bp_world *world = fixture_box(400, 400, BP_BOUNDARY_WALLS);
    fixture_add(world, 200, 200, 0, 0, 100);
    fixture_add(world, 210, 200, 0, 0, 1);
    assert_separates(world, 1);
}

static void a_ball_sunk_in_a_wall_is_put_back_with_its_speed(void **state)
{
    (void)state;
    bp_world *world = fixture_box(10, 10, BP_BOUNDARY_WALLS);
    uint64_t still = fixture_add(world, 0, 0.5, 0, 0, 1), moving = fixture_add(world, 9.9, 5, 1, 0, 1);
    assert_ok(bp_world_set_substeps(world, 1)); // so that the ball has no time left to fly on
    assert_ok(bp_world_step(world, 1));
    assert_near(fixture_read(world, still).x, 1, 1e-6);
    assert_near(fixture_read(world, still).y, 1, 1e-6);
    assert_near(fixture_read(world, moving).x, 9, 1e-6);
    assert_near(fixture_read(world, moving).vx, -1, 0);
    assert_near(fixture_energy(world), 0.5, 1e-9);
    bp_world_destroy(world);
}

static void balls_with_no_space_to_separate_stay_in_the_box(void **state)
{
    (void)state;
    bp_world *world = fixture_box(6, 6, BP_BOUNDARY_WALLS);
    for (int index = 0; index < 20; index++)
        fixture_add(world, 3, 3, index % 3 - 1, index % 2, 1);
    double energy = fixture_energy(world);
    assert_ok(bp_world_step(world, 20));
    fixture_assert_intact(world, 20);
    assert_near(fixture_energy(world), energy, 1e-4 * energy);
    bp_world_destroy(world);
}

// If the step were not refused, it would have 5e11 contacts, and the test would run out of time or memory.
static void a_million_balls_on_one_point_are_refused(void **state)
{
    (void)state;
    enum { CHUNK = 1000, COUNT = 1000 * CHUNK };
    static bp_ball balls[CHUNK];
    for (int index = 0; index < CHUNK; index++)
        balls[index] = (bp_ball){.x = 2000, .y = 2000, .radius = 1, .mass = 1};
    bp_world *world = fixture_box(4000, 4000, BP_BOUNDARY_WALLS);
    for (int added = 0; added < COUNT; added += CHUNK)
        assert_ok(bp_world_add(world, balls, CHUNK, NULL));
    assert_refused(bp_world_step(world, 1), BP_ERROR_LIMIT, "balls");
    assert_refused(bp_world_measure_overlap(world, 0, NULL, NULL, NULL), BP_ERROR_LIMIT, "balls");
    fixture_assert_intact(world, COUNT);
    bp_world_destroy(world);
}

// Returns a column of overlapping elastic balls at rest under gravity, in a box one ball wide. They can separate only
// by rising, for which they lack the energy.
static bp_world *overlapping_column(void)
{
    bp_world *world = fixture_box(2, 100, BP_BOUNDARY_WALLS);
    fixture_set_physics(world, 1, 0.01);
    for (int ball = 0; ball < 8; ball++)
        fixture_add(world, 1, 1 + 1.5 * ball, 0, 0, 1);
    return world;
}

static void a_bad_start_under_gravity_separates(void **state)
{
    (void)state;
    bp_world *world = overlapping_column();
    assert_ok(bp_world_step(world, 40));
    assert_int_equal(fixture_count_overlaps(world, 0.02), 0);
    bp_world_destroy(world);
}

// Before each step a ball is added at a random place in a gas. One deep overlap must not make the whole gas take
// shorter substeps.
static void adding_balls_on_top_of_others_costs_no_substeps(void **state)
{
    (void)state;
    enum { COLUMNS = 100, STEPS = 100 };
    bp_world *world = fixture_box(3.25 * COLUMNS, 3.25 * COLUMNS, BP_BOUNDARY_PERIODIC);
    fixture_add_lattice(world, (fixture_lattice){COLUMNS, COLUMNS, .spacing = 3.25, .speed = 1.7, .seed = 1});
    uint64_t stream = 1;
    for (int step = 0; step < STEPS; step++) {
        double x = fixture_random(&stream, 0, 3.25 * COLUMNS);
        fixture_add(world, x, fixture_random(&stream, 0, 3.25 * COLUMNS), 0, 0, 1);
        assert_ok(bp_world_step(world, 1));
    }
    assert_int_equal(bp_world_total(world, BP_TOTAL_SUBSTEPS), STEPS);
    bp_world_destroy(world);
}

static void overlapping_balls_separate_when_collisions_are_turned_on(void **state)
{
    (void)state;
    bp_world *world = overlapping_column();
    assert_ok(bp_world_set_mode(world, BP_MODE_NONE));
    assert_ok(bp_world_step(world, 20));
    assert_ok(bp_world_set_mode(world, BP_MODE_ELASTIC));
    assert_ok(bp_world_step(world, 40));
    assert_int_equal(fixture_count_overlaps(world, 0.02), 0);
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hundred_balls_on_one_point_separate),
        cmocka_unit_test(overlaps_from_rounding_barely_move_anything),
        cmocka_unit_test(deep_overlaps_separate_under_every_rule),
        cmocka_unit_test(a_small_ball_inside_a_giant_comes_out),
        cmocka_unit_test(a_ball_sunk_in_a_wall_is_put_back_with_its_speed),
        cmocka_unit_test(balls_with_no_space_to_separate_stay_in_the_box),
        cmocka_unit_test(a_million_balls_on_one_point_are_refused),
        cmocka_unit_test(a_bad_start_under_gravity_separates),
        cmocka_unit_test(adding_balls_on_top_of_others_costs_no_substeps),
        cmocka_unit_test(overlapping_balls_separate_when_collisions_are_turned_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
