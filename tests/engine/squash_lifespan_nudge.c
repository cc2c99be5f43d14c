// Tests three settings that come from the classic demos. Squash lets a ball sink into a wall before it rebounds. A
// lifespan removes (retires) a ball after some bounces off walls. A nudge is a speed given to a ball that BP_MODE_SWAP
// has stopped dead.
#include "engine/fixture.h"

// With a squash of 0.25, a ball of radius 2 rebounds when its centre is 1.5 from the wall.
static void a_squashed_ball_rebounds_at_its_inner_radius(void **state)
{
    (void)state;
    for (int separation = BP_SEPARATION_REWIND; separation <= BP_SEPARATION_CLASSIC; separation++) {
        bp_world *world = fixture_box(20, 20, BP_BOUNDARY_WALLS);
        assert_ok(bp_world_set_separation(world, (bp_separation)separation));
        assert_ok(bp_world_set_squash(world, 0.25));
        uint64_t id = fixture_add(world, 5.52, 14.48, -1, 1, 2);
        assert_ok(bp_world_step(world, 80));
        assert_near(fixture_read(world, id).x, 1.52, 1e-5);
        assert_int_equal(bp_world_total(world, BP_TOTAL_WALL_COLLISIONS), 0);
        assert_ok(bp_world_step(world, 40));
        // The classic rule clamps the ball to the wall, and so loses the last 0.03 of that step's flight.
        double rebound = separation == BP_SEPARATION_CLASSIC ? 1.95 : 1.98;
        assert_near(fixture_read(world, id).x, 1.5 + rebound, 1e-5);
        assert_near(fixture_read(world, id).y, 18.5 - rebound, 1e-5);
        assert_int_equal(bp_world_total(world, BP_TOTAL_WALL_COLLISIONS), 2);
        bp_world_destroy(world);
    }
}

static void squash_does_not_affect_collisions_between_balls(void **state)
{
    (void)state;
    bp_world *world = fixture_box(20, 20, BP_BOUNDARY_WALLS);
    assert_ok(bp_world_set_squash(world, 0.9));
    uint64_t id = fixture_add(world, 5, 10, 1, 0, 1);
    fixture_add(world, 10, 10, 0, 0, 1);
    assert_ok(bp_world_step(world, 100));
    assert_near(fixture_read(world, id).x, 8, 1e-5);
    bp_world_destroy(world);
}

// The ball hits a wall at the times 4.01, 12.01, 20.01 and 28.01. The last of those is in step 561.
static void a_ball_retires_in_the_step_of_its_last_bounce(void **state)
{
    (void)state;
    bp_world *world = fixture_box(10, 10, BP_BOUNDARY_WALLS);
    uint64_t id = fixture_add(world, 4.99, 2, 1, 0, 1), resting = fixture_add(world, 5, 8, 0, 0, 1);
    assert_ok(bp_world_step(world, 100)); // a bounce before the lifespan is set does not count
    assert_ok(bp_world_set_lifespan(world, 3));
    assert_ok(bp_world_step(world, 460));
    assert_int_equal(bp_world_count(world), 2);
    assert_ok(bp_world_step(world, 1));
    assert_int_equal(bp_world_total(world, BP_TOTAL_RETIRED), 1);
    assert_refused(bp_world_read(world, &id, 1, &(bp_ball){0}), BP_ERROR_NOT_FOUND, "id 1");
    assert_near(fixture_read(world, resting).y, 8, 0);
    bp_world_destroy(world);
}

static void a_corner_is_two_bounces(void **state)
{
    (void)state;
    bp_world *world = fixture_box(10, 10, BP_BOUNDARY_WALLS);
    assert_ok(bp_world_set_lifespan(world, 2));
    fixture_add(world, 1.01, 1.01, -1, -1, 1);
    assert_ok(bp_world_step(world, 1));
    assert_int_equal(bp_world_count(world), 0);
    assert_ok(bp_world_step(world, 1));
    bp_world_destroy(world);
}

static void a_lifespan_of_one_retires_every_ball_that_hits_a_wall(void **state)
{
    (void)state;
    bp_world *world = fixture_gas(20, BP_BOUNDARY_WALLS);
    assert_ok(bp_world_set_lifespan(world, 1));
    assert_ok(bp_world_set_recording(world, 1));
    for (int step = 0; step < 400; step++) {
        assert_ok(bp_world_step(world, 1));
        size_t count = 0;
        const bp_collision *hits = bp_world_collisions(world, &count);
        for (size_t index = 0; index < count; index++)
            if (hits[index].second == BP_NO_BALL)
                assert_refused(bp_world_read(world, &hits[index].first, 1, &(bp_ball){0}), BP_ERROR_NOT_FOUND, "id");
    }
    uint64_t retired = bp_world_total(world, BP_TOTAL_RETIRED);
    assert_in_range(retired, 50, bp_world_total(world, BP_TOTAL_WALL_COLLISIONS));
    fixture_assert_intact(world, 400 - (size_t)retired);
    bp_world_destroy(world);
}

// Returns a ball just after it has hit another head-on. The other ball was moving up at `target_vy`.
static bp_ball strike(bp_mode mode, double target_vy, double nudge, uint64_t seed)
{
    bp_world *world = fixture_box(20, 20, BP_BOUNDARY_WALLS);
    assert_ok(bp_world_set_mode(world, mode));
    assert_ok(bp_world_set_nudge(world, nudge));
    assert_ok(bp_world_set_seed(world, seed));
    uint64_t striker = fixture_add(world, 7.98, 10, 1, 0, 1), target = fixture_add(world, 10, 10, 0, target_vy, 1);
    assert_ok(bp_world_step(world, 1));
    assert_near(fixture_read(world, target).vx, 1, 1e-6);
    bp_ball ball = fixture_read(world, striker);
    bp_world_destroy(world);
    return ball;
}

static void only_a_ball_that_a_swap_stopped_is_nudged(void **state)
{
    (void)state;
    bp_ball ball = strike(BP_MODE_SWAP, 0, 0.25, 1);
    assert_near(hypot(ball.vx, ball.vy), 0.25, 1e-6);
    ball = strike(BP_MODE_SWAP, 0, 0, 1);
    assert_near(hypot(ball.vx, ball.vy), 0, 0);
    ball = strike(BP_MODE_SWAP, 0.125, 0.25, 1);
    assert_true(ball.vx == 0 && ball.vy == 0.125);
    ball = strike(BP_MODE_ELASTIC, 0, 0.25, 1);
    assert_near(hypot(ball.vx, ball.vy), 0, 1e-6);
}

// The sum of n vectors of length 0.5 in random directions has an RMS length of 0.5 sqrt(n). The test allows three times
// that.
static void nudges_follow_the_seed_and_favour_no_direction(void **state)
{
    (void)state;
    enum { SEEDS = 400 };
    double sum_x = 0, sum_y = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        bp_ball ball = strike(BP_MODE_SWAP, 0, 0.5, seed), again = strike(BP_MODE_SWAP, 0, 0.5, seed);
        assert_true(ball.vx == again.vx && ball.vy == again.vy);
        sum_x += ball.vx;
        sum_y += ball.vy;
    }
    assert_near(hypot(sum_x, sum_y), 0, 3 * 0.5 * sqrt(SEEDS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_squashed_ball_rebounds_at_its_inner_radius),
        cmocka_unit_test(squash_does_not_affect_collisions_between_balls),
        cmocka_unit_test(a_ball_retires_in_the_step_of_its_last_bounce),
        cmocka_unit_test(a_corner_is_two_bounces),
        cmocka_unit_test(a_lifespan_of_one_retires_every_ball_that_hits_a_wall),
        cmocka_unit_test(only_a_ball_that_a_swap_stopped_is_nudged),
        cmocka_unit_test(nudges_follow_the_seed_and_favour_no_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
