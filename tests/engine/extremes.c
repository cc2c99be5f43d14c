// Tests extreme worlds whose outcome is still known: very fast balls (bullets), huge ratios of mass and size, boxes
// that barely hold their balls, and worlds with one ball or none.
#include "engine/fixture.h"

#include <stdlib.h>

// The channel is too narrow for two balls to pass, so their order changes only if one tunnels through another.
static void a_bullet_tunnels_through_nothing(void **state)
{
    (void)state;
    enum { COUNT = 30 };
    bp_world *world = fixture_box(6 * COUNT, 3, BP_BOUNDARY_WALLS);
    uint64_t stream = 1;
    for (int index = 0; index < COUNT; index++) {
        double y = fixture_random(&stream, 1, 2);
        fixture_add(world, 3 + 6 * index, y, index ? fixture_random(&stream, -1, 1) : 1000, 0, 1);
    }
    double energy = fixture_energy(world);
    for (int step = 0; step < 100; step++) {
        assert_ok(bp_world_step(world, 1));
        bp_ball *balls = fixture_read_all(world);
        for (int index = 0; index < COUNT; index++) {
            assert_true(index == 0 || balls[index - 1].x < balls[index].x);
            assert_near(balls[index].x, 3 * COUNT, 3 * COUNT - 1 + 1e-6);
            assert_near(balls[index].y, 1.5, 0.5 + 1e-6);
        }
        free(balls);
    }
    assert_true(bp_world_total(world, BP_TOTAL_COLLISIONS) > 1000);
    assert_near(fixture_energy(world) / energy, 1, 1e-5);
    bp_world_destroy(world);
}

static void a_bullet_written_into_a_running_gas_gets_enough_substeps(void **state)
{
    (void)state;
    bp_world *world = fixture_gas(20, BP_BOUNDARY_WALLS);
    assert_ok(bp_world_step(world, 10));
    bp_ball bullet = fixture_read(world, 1);
    bullet.vx = bullet.vy = 1000;
    assert_ok(bp_world_write(world, &bullet, 1));
    double energy = fixture_energy(world);
    // The bullet covers 70.7 in a step, and may cover half the smallest radius, about 0.35, in a substep.
    assert_true(fixture_substeps_taken(world, 1) >= 202);
    assert_ok(bp_world_step(world, 20));
    assert_near(fixture_energy(world) / energy, 1, 1e-5);
    fixture_assert_intact(world, 400);
    bp_world_destroy(world);
}

// A heavy ball drives a light one against a wall. By Galperin's theorem, if their mass ratio is 100^n, the number of
// collisions is the first n + 1 digits of pi.
static void a_light_ball_turns_back_one_far_heavier(void **state)
{
    (void)state;
    bp_world *world = fixture_box(40, 10, BP_BOUNDARY_WALLS);
    bp_ball balls[] = {{2, 5, 0, 0, .radius = 0.5, .mass = 1}, {5, 5, -1, 0, .radius = 0.5, .mass = 1e8}};
    assert_ok(bp_world_add(world, balls, 2, NULL));
    double energy = fixture_energy(world);
    for (int step = 0; step < 140; step++) {
        assert_ok(bp_world_step(world, 1));
        assert_ok(bp_world_read_all(world, balls, 2));
        assert_true(balls[0].x >= 0.5 - 1e-6 && balls[1].x - balls[0].x > 0.9);
    }
    assert_int_equal(bp_world_total(world, BP_TOTAL_COLLISIONS) + bp_world_total(world, BP_TOTAL_WALL_COLLISIONS),
                     31415);
    assert_near(balls[1].vx, 1, 0.01);
    assert_near(balls[1].x, 5, 0.1);
    assert_near(fixture_energy(world) / energy, 1, 1e-4);
    bp_world_destroy(world);
}

// A side of 2^21 is the longest that a radius of 1 allows. One unit of position is then about 0.002.
static void the_far_corner_of_the_largest_box_is_as_precise_as_the_near_one(void **state)
{
    (void)state;
    const double side = 0x1p21;
    bp_world *world = fixture_box(side, side, BP_BOUNDARY_WALLS);
    const double corners[] = {0, side - 32};
    for (size_t index = 0; index < COUNT_OF(corners); index++) {
        fixture_add(world, corners[index] + 10, corners[index] + 10, 1, 0, 1);
        fixture_add(world, corners[index] + 16, corners[index] + 10, 0, 0, 1);
    }
    uint64_t slow = fixture_add(world, 1000, 1000, 0.001, 0, 1); // moves far less than one unit in a step
    assert_ok(bp_world_step(world, 200));
    for (size_t index = 0; index < COUNT_OF(corners); index++) {
        assert_near(fixture_read(world, 2 * index + 1).x, corners[index] + 14, 0.01);
        assert_near(fixture_read(world, 2 * index + 2).x, corners[index] + 22, 0.01);
    }
    assert_near(fixture_read(world, slow).x, 1000.01, 0.005);
    bp_world_destroy(world);
}

static void an_empty_world_only_advances_its_time(void **state)
{
    (void)state;
    bp_world *world = fixture_box(10, 10, BP_BOUNDARY_PERIODIC);
    assert_ok(bp_world_step(world, 40));
    assert_int_equal(bp_world_total(world, BP_TOTAL_STEPS), 40);
    assert_near(bp_world_measure(world, BP_QUANTITY_TIME), 2, 1e-12);
    assert_near(fixture_energy(world), 0, 0);
    assert_ok(bp_world_read_all(world, NULL, 0));
    assert_int_equal(bp_world_pick(world, 5, 5), BP_NO_BALL);
    assert_int_equal(bp_world_query_circle(world, 5, 5, 100, NULL, 0), 0);
    uint64_t pairs = 1;
    double mean = 1, deepest = 1;
    assert_ok(bp_world_measure_overlap(world, 0, &pairs, &mean, &deepest));
    assert_true(pairs == 0 && mean == 0 && deepest == 0);
    bp_world_destroy(world);
}

static void one_ball_never_meets_its_own_image(void **state)
{
    (void)state;
    bp_world *world = fixture_box(4, 4, BP_BOUNDARY_PERIODIC);
    uint64_t id = fixture_add(world, 1, 1, 3, -0.75, 1);
    assert_ok(bp_world_step(world, 1000));
    assert_near(fixture_read(world, id).x, 3, 1e-4);
    assert_near(fixture_read(world, id).y, 3.5, 1e-4);
    assert_int_equal(bp_world_total(world, BP_TOTAL_COLLISIONS), 0);
    bp_world_destroy(world);
}

// Two balls of diameter 2 in a period of 4.5 close a gap of 0.5 between collisions, so they collide 200 times by time
// 100.
static void a_periodic_box_barely_two_diameters_wide_has_every_collision(void **state)
{
    (void)state;
    bp_world *world = fixture_box(4.5, 4.5, BP_BOUNDARY_PERIODIC);
    uint64_t id = fixture_add(world, 1, 1, 0.5, 0, 1);
    fixture_add(world, 3.25, 1, -0.5, 0, 1);
    assert_ok(bp_world_step(world, 2000));
    assert_int_equal(bp_world_total(world, BP_TOTAL_COLLISIONS), 200);
    assert_near(fixture_read(world, id).x, 1, 1e-4);
    assert_near(fixture_read(world, id).vx, 0.5, 1e-6);
    bp_world_destroy(world);
}

static void a_ball_that_just_fits_between_walls_slides_along_them(void **state)
{
    (void)state;
    bp_world *world = fixture_box(2, 20, BP_BOUNDARY_WALLS);
    uint64_t id = fixture_add(world, 1, 2, 1, 1, 1);
    assert_ok(bp_world_step(world, 100));
    assert_near(fixture_read(world, id).x, 1, 1e-6);
    assert_near(fixture_read(world, id).y, 7, 1e-4);
    assert_near(fixture_energy(world), 1, 1e-6);
    bp_world_destroy(world);
}

static void a_speed_that_would_take_for_ever_is_refused(void **state)
{
    (void)state;
    bp_world *world = fixture_box(10, 10, BP_BOUNDARY_WALLS);
    fixture_add(world, 2, 2, 0, 0, 1);
    uint64_t id = fixture_add(world, 5, 5, 1e15, 0, 1);
    assert_refused(bp_world_step(world, 1), BP_ERROR_LIMIT, "substeps");
    fixture_assert_intact(world, 2);
    assert_ok(bp_world_remove(world, &id, 1));
    assert_ok(bp_world_step(world, 1));
    bp_world_destroy(world);
}

static void too_few_substeps_lose_no_ball(void **state)
{
    (void)state;
    for (int variant = 0; variant < 8; variant++) {
        bp_world *world = fixture_gas(6, variant & 1 ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_WALLS);
        assert_ok(bp_world_set_separation(world, variant & 2 ? BP_SEPARATION_CLASSIC : BP_SEPARATION_REWIND));
        assert_ok(bp_world_set_substeps(world, 1));
        fixture_add(world, 5, 5, variant & 4 ? 1e15 : 3000, -7000, 1);
        bp_status status = bp_world_step(world, 20);
        assert_true(status == BP_OK || status == BP_ERROR_LIMIT);
        fixture_assert_intact(world, 37);
        bp_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bullet_tunnels_through_nothing),
        cmocka_unit_test(a_bullet_written_into_a_running_gas_gets_enough_substeps),
        cmocka_unit_test(a_light_ball_turns_back_one_far_heavier),
        cmocka_unit_test(the_far_corner_of_the_largest_box_is_as_precise_as_the_near_one),
        cmocka_unit_test(an_empty_world_only_advances_its_time),
        cmocka_unit_test(one_ball_never_meets_its_own_image),
        cmocka_unit_test(a_periodic_box_barely_two_diameters_wide_has_every_collision),
        cmocka_unit_test(a_ball_that_just_fits_between_walls_slides_along_them),
        cmocka_unit_test(a_speed_that_would_take_for_ever_is_refused),
        cmocka_unit_test(too_few_substeps_lose_no_ball),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
