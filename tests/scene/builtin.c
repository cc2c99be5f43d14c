// Tests that every built-in scene builds at any size, and that the classic and hard ones match their descriptions.
#include "starts.h"

#include <stdbool.h>

static bool is_a_pair(const char *name)
{
    return strstr(name, "classic-") || strstr("two-balls pinch", name);
}

static void every_scene_scales_and_starts_with_no_overlap(void **state)
{
    (void)state;
    static const char *const sizes[] = {"balls=2", "balls=30", "balls=256 seed=7", "balls=200 boundary=periodic",
                                        "balls=200 radius=0.2:0.3 mass=area temperature=2 origin=-5,5"};
    for (const bp_builtin *builtin = bp_builtin_table; builtin->name; builtin++) {
        bool jammed = strcmp(builtin->name, "jammed") == 0;
        size_t tried = is_a_pair(builtin->name) || jammed ? 1 : sizeof sizes / sizeof *sizes;
        bool too_dense_for_two = strcmp(builtin->name, "dense") == 0;
        for (size_t size = too_dense_for_two; size < tried; size++) {
            const char *typed = jammed ? "balls=6000" : sizes[size];
            sample built = sample_builtin(builtin->name, typed);
            assert_int_equal(built.count, typed_options(typed).balls);
            if (!strstr("squash heap", builtin->name))
                assert_apart(&built);
            assert_ok(bp_world_step(built.start.world, 1));
            sample_free(&built);
        }
    }
    assert_refused(try_builtin("classic-swap", "balls=3"), BP_ERROR_ARGUMENT, "--balls must be 2");
    assert_refused(try_builtin("billiards", "balls=1000"), BP_ERROR_LIMIT, "1 to 256");
    assert_refused(try_builtin("billards", ""), BP_ERROR_ARGUMENT, "did you mean 'billiards'");
}

static void the_head_on_demo_collides_in_its_116th_step(void **state)
{
    (void)state;
    sample demo = sample_builtin("classic-head-on", "");
    bp_world *world = demo.start.world;
    assert_ok(bp_world_step(world, 115));
    assert_int_equal(bp_world_total(world, BP_TOTAL_COLLISIONS), 0);
    assert_ok(bp_world_step(world, 1));
    assert_ok(bp_world_read_all(world, demo.balls, 2));
    assert_near(demo.balls[0].vx, -13.0 / 7, 1e-6);
    assert_near(demo.balls[1].vx, 1.0 / 7, 1e-6);
    sample_free(&demo);
}

static void the_other_demos_launch_rightwards_and_down(void **state)
{
    (void)state;
    sample swap = sample_builtin("classic-swap", "");
    sample elastic = sample_builtin("classic-elastic", "seed=2");
    assert_int_equal(bp_world_get_mode(swap.start.world), BP_MODE_SWAP);
    assert_int_equal(bp_world_get_separation(elastic.start.world), BP_SEPARATION_CLASSIC);
    assert_true(swap.balls[0].radius == 30 && elastic.balls[0].radius == 20 && elastic.balls[1].mass == 5);
    for (size_t index = 0; index < 4; index++) {
        const bp_ball *ball = &(index < 2 ? swap : elastic).balls[index % 2];
        assert_true(ball->x == (index % 2 ? 350 : 50) && ball->y == 200);
        assert_int_equal(ball->colour, index % 2 ? 0xff0000 : 0x0000ff);
        assert_near(ball->vx, 3.5, 2.5);
        assert_near(ball->vy, -3.5, 2.5);
    }
    sample_free(&swap);
    sample_free(&elastic);
}

static void assert_squash_ball(const bp_ball *ball)
{
    assert_near(ball->radius, 20, 10);
    assert_near(hypot(ball->vx, ball->vy), 10 - (ball->radius - 10) / 4, 1e-5);
    assert_near(ball->x, 320, 320 - ball->radius + 1e-5);
    assert_near(ball->y, 240, 240 - ball->radius + 1e-5);
    assert_int_not_equal(ball->colour, 0);
}

static void smaller_squash_balls_are_faster_and_all_retire(void **state)
{
    (void)state;
    sample demo = sample_builtin("squash", "balls=500");
    bp_world *world = demo.start.world;
    for (uint64_t index = 0; index < demo.count; index++) {
        assert_squash_ball(&demo.balls[index]);
        bp_ball spawned = demo.start.hints.spawn(world, index, 2.0 * (double)index - 100, 479);
        assert_squash_ball(&spawned);
    }
    assert_ok(bp_world_step(world, 6500)); // the slowest ball needs 50 crossings of at most 640 at speed 5
    assert_int_equal(bp_world_total(world, BP_TOTAL_RETIRED), 500);
    sample_free(&demo);
}

static void hard_worlds_have_their_stated_shapes(void **state)
{
    (void)state;
    sample built = sample_builtin("corner", "balls=1000");
    assert_near(built.box[0], 500000, 0);
    for (size_t index = 0; index < built.count; index++)
        assert_true(fmax(built.balls[index].x, built.balls[index].y) < 102.4);
    sample_free(&built);

    built = sample_builtin("tall", "");
    assert_near(built.box[0], 10, 1e-9);
    assert_near(sample_packing(&built), 0.3, 1e-9);
    sample_free(&built);

    built = sample_builtin("bullet", "balls=1000");
    assert_near(hypot(built.balls[0].vx, built.balls[0].vy), 1000 * sqrt(2), 1e-3);
    sample_free(&built);

    built = sample_builtin("heap", "balls=1000");
    uint64_t pairs = 0;
    assert_ok(bp_world_measure_overlap(built.start.world, 0, &pairs, NULL, NULL));
    assert_int_equal(pairs, 100 * 99 / 2);
    sample_free(&built);
}

static void the_pairs_of_the_hard_worlds_collide_as_often_as_they_should(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        uint64_t hits;
    } cases[] = {{"two-balls", 1}, {"pinch", 31415}};
    for (size_t row = 0; row < 2; row++) {
        sample pair = sample_builtin(cases[row].name, "");
        bp_world *world = pair.start.world;
        assert_ok(bp_world_step(world, 500));
        assert_int_equal(bp_world_total(world, BP_TOTAL_COLLISIONS) + bp_world_total(world, BP_TOTAL_WALL_COLLISIONS),
                         cases[row].hits);
        sample_free(&pair);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_scales_and_starts_with_no_overlap),
        cmocka_unit_test(the_head_on_demo_collides_in_its_116th_step),
        cmocka_unit_test(the_other_demos_launch_rightwards_and_down),
        cmocka_unit_test(smaller_squash_balls_are_faster_and_all_retire),
        cmocka_unit_test(hard_worlds_have_their_stated_shapes),
        cmocka_unit_test(the_pairs_of_the_hard_worlds_collide_as_often_as_they_should),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
