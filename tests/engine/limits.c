// Tests worlds and calls at the very edge of what ballpit.h allows, where rounding and overflow are most likely to
// cause a fault.
#include "engine/fixture.h"

static const bp_broadphase broadphases[] = {BP_BROADPHASE_ALL_PAIRS, BP_BROADPHASE_AUTO};

// Half of this side, once rounded to a float as a radius is, exceeds the true half by a few units of position.
static const double SIDE = 122.23103938318715;

static void balls_as_wide_as_their_box_stay_in_it(void **state)
{
    (void)state;
    enum { COUNT = 40 };
    for (int fast = 0; fast < 2; fast++) {
        uint64_t hashes[COUNT_OF(broadphases)];
        for (size_t method = 0; method < COUNT_OF(broadphases); method++) {
            bp_world *world = fixture_box(SIDE, fast ? 4000 : SIDE, BP_BOUNDARY_WALLS);
            assert_ok(bp_world_set_broadphase(world, broadphases[method]));
            assert_ok(bp_world_set_substeps(world, 1));
            for (int index = 0; index < COUNT; index++)
                fixture_add(world, SIDE / 2, SIDE / 2 + 90 * fast * index, fast ? 1e6 : 0, 0, SIDE / 2);
            assert_ok(bp_world_step(world, 3));
            fixture_assert_intact(world, COUNT);
            hashes[method] = bp_world_hash(world);
            bp_world_destroy(world);
        }
        assert_int_equal(hashes[1], hashes[0]);
    }
}

// The radius is a quarter of the period, the most that is allowed, so the balls touch on both sides at once. They graze
// just as one of them crosses the edge of the box. Both broadphases must choose the same side.
static void balls_half_a_period_apart_collide_alike_in_each_broadphase(void **state)
{
    (void)state;
    for (int hundredths = 100; hundredths < 120; hundredths++) {
        double radius = hundredths / 100.0;
        uint64_t hashes[COUNT_OF(broadphases)];
        for (size_t method = 0; method < COUNT_OF(broadphases); method++) {
            bp_world *world = fixture_box(4 * radius, 4 * radius, BP_BOUNDARY_PERIODIC);
            assert_ok(bp_world_set_broadphase(world, broadphases[method]));
            fixture_add(world, 4 * radius - 0.07, 1, 1, 1, radius);
            uint64_t id = fixture_add(world, 2 * radius - 0.07, 1.2, 1, -1, radius);
            assert_ok(bp_world_step(world, 3));
            assert_near(fixture_read(world, id).radius, radius, 2e-7);
            hashes[method] = bp_world_hash(world);
            bp_world_destroy(world);
        }
        assert_int_equal(hashes[1], hashes[0]);
    }
}

// The square of this speed underflows a float, but the step is so long that the ball still moves ten radii in it.
static void a_ball_too_slow_to_square_tunnels_through_nothing(void **state)
{
    (void)state;
    const double speed = 1e-24;
    bp_world *world = fixture_box(1e-8, 1e-8, BP_BOUNDARY_WALLS);
    uint64_t id = fixture_add(world, 2e-9, 5e-9, speed, 0, 1e-10);
    fixture_add(world, 2.5e-9, 5e-9, 0, 0, 1e-10);
    assert_ok(bp_world_set_dt(world, 1e15));
    assert_ok(bp_world_step(world, 2));
    assert_int_equal(bp_world_total(world, BP_TOTAL_COLLISIONS), 1);
    assert_near(fixture_read(world, id).x, 2.3e-9, 1e-12);
    bp_world_destroy(world);
}

// Each step starts within the limits. In the first world a heavy ball then drives a light one ever faster against a
// wall, and in the second a nudge gives a ball an enormous speed.
static void a_speed_that_passes_the_limits_within_a_step_ends_it(void **state)
{
    (void)state;
    bp_world *world = fixture_box(100, 100, BP_BOUNDARY_WALLS);
    const bp_ball pinch[] = {{1, 50, 0, 0, .radius = 1, .mass = 1e-30}, {3.5, 50, -1e15, 0, .radius = 1, .mass = 1e30}};
    assert_ok(bp_world_add(world, pinch, 2, NULL));
    assert_ok(bp_world_set_dt(world, 1e-15));
    assert_ok(bp_world_set_substeps(world, 10000));
    assert_refused(bp_world_step(world, 1), BP_ERROR_LIMIT, "past the limit of 1e+18");
    fixture_assert_intact(world, 2);
    bp_world_destroy(world);

    world = fixture_box(100, 100, BP_BOUNDARY_WALLS);
    fixture_add(world, 10, 50, 1, 0, 1);
    fixture_add(world, 12, 50, 0, 0, 1);
    assert_ok(bp_world_set_mode(world, BP_MODE_SWAP));
    assert_ok(bp_world_set_nudge(world, 1e15));
    assert_ok(bp_world_set_substeps(world, 2));
    assert_refused(bp_world_step(world, 1), BP_ERROR_LIMIT, "cross the box");
    fixture_assert_intact(world, 2);
    bp_world_destroy(world);
}

static void a_query_rectangle_may_be_huge_or_infinite(void **state)
{
    (void)state;
    const double lengths[] = {1e3, 1e30, INFINITY};
    for (int periodic = 0; periodic < 2; periodic++) {
        bp_world *world = fixture_box(100, 100, periodic ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_WALLS);
        fixture_add(world, 10, 50, 0, 0, 1);
        fixture_add(world, 90, 50, 0, 0, 1);
        for (const double *length = lengths; length < lengths + COUNT_OF(lengths); length++) {
            uint64_t lowest = 0;
            assert_int_equal(bp_world_query_rectangle(world, 50, 0, *length, *length, &lowest, 1), periodic ? 2 : 1);
            assert_int_equal(lowest, periodic ? 1 : 2);
            assert_int_equal(bp_world_query_rectangle(world, 0, 60, *length, 10, NULL, 0), 0);
            assert_int_equal(bp_world_query_rectangle(world, -*length, 0, 2 * *length, 100, NULL, 0), 2);
            assert_int_equal(bp_world_query_rectangle(world, 300, 0, *length, 100, NULL, 0), periodic ? 2 : 0);
        }
        bp_world_destroy(world);
    }
}

static void an_overlap_at_the_threshold_is_not_over_it(void **state)
{
    (void)state;
    bp_world *world = fixture_box(100, 100, BP_BOUNDARY_WALLS);
    fixture_add(world, 10, 50, 0, 0, 1);
    fixture_add(world, 11.5, 50, 0, 0, 1);
    assert_int_equal(fixture_count_overlaps(world, 0.499), 1);
    assert_int_equal(fixture_count_overlaps(world, 0.5), 0);
    bp_world_destroy(world);
}

// The fast ball covers 0.95 in a step, and may cover half the smallest radius in a substep.
static void substeps_follow_the_smallest_radius_through_every_change(void **state)
{
    (void)state;
    bp_world *world = fixture_box(100, 100, BP_BOUNDARY_WALLS);
    fixture_add(world, 10, 10, 19, 0, 2);
    bp_ball small = fixture_read(world, fixture_add(world, 10, 50, 0, 0, 0.25));
    assert_int_equal(fixture_substeps_taken(world, 1), 8);
    const double radii[] = {0.5, 0.125, 4, 1};
    const uint64_t substeps[] = {4, 16, 1, 2};
    for (size_t index = 0; index < COUNT_OF(radii); index++) {
        small.radius = radii[index];
        assert_ok(bp_world_write(world, &small, 1));
        assert_int_equal(fixture_substeps_taken(world, 1), substeps[index]);
    }
    assert_ok(bp_world_remove(world, &small.id, 1));
    fixture_add(world, 10, 80, 0, 0, 3);
    assert_int_equal(fixture_substeps_taken(world, 1), 1);
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(balls_as_wide_as_their_box_stay_in_it),
        cmocka_unit_test(balls_half_a_period_apart_collide_alike_in_each_broadphase),
        cmocka_unit_test(a_ball_too_slow_to_square_tunnels_through_nothing),
        cmocka_unit_test(a_speed_that_passes_the_limits_within_a_step_ends_it),
        cmocka_unit_test(a_query_rectangle_may_be_huge_or_infinite),
        cmocka_unit_test(an_overlap_at_the_threshold_is_not_over_it),
        cmocka_unit_test(substeps_follow_the_smallest_radius_through_every_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
