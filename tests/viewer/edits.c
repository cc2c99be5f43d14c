// Tests the edits that change the balls, the settings and the scene, without a window.
#include "opening.h"
#include "viewer/edit.h"

#define GAS "balls=400 box=80x80 origin=1000,-500 threads=1"

static char notice[BP_NOTICE_SIZE];

static bp_world *apply(bp_editor *editor, bp_worlds *worlds, bp_edit edit)
{
    bp_edit_apply(editor, worlds, &edit, false, notice);
    return worlds->starts[0].world;
}

static void heating_is_not_taken_for_drift(void **state)
{
    (void)state;
    bp_worlds worlds;
    open_worlds(&worlds, "gas", GAS, false);
    bp_world *world = apply(&(bp_editor){0}, &worlds, (bp_edit){BP_EDIT_HEAT, .amount = 1.5});
    assert_near(bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY), 1.5 * 399, 1e-3);
    assert_ok(bp_worlds_step(&worlds));
    bp_worlds_close_interval(&worlds, 1);
    assert_near(worlds.meters[0].readout.energy_drift, 0, 1e-6);
    bp_worlds_close(&worlds);
}

static void heating_wakes_a_world_at_rest(void **state)
{
    (void)state;
    bp_worlds worlds;
    open_worlds(&worlds, "gas", GAS " speeds=rest", false);
    bp_world *world = apply(&(bp_editor){0}, &worlds, (bp_edit){BP_EDIT_HEAT, .amount = 1.5});
    assert_true(bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY) > 0);
    bp_worlds_close(&worlds);
}

static void gravity_comes_back_as_it_was(void **state)
{
    (void)state;
    bp_worlds worlds;
    bp_editor editor = {0};
    double x, y;
    open_worlds(&worlds, "gas", GAS " gravity=0.25,-2", true);
    bp_world_get_gravity(apply(&editor, &worlds, (bp_edit){.kind = BP_EDIT_TOGGLE_GRAVITY}), &x, &y);
    assert_true(x == 0 && y == 0);
    apply(&editor, &worlds, (bp_edit){.kind = BP_EDIT_TOGGLE_GRAVITY});
    bp_world_get_gravity(worlds.starts[1].world, &x, &y);
    assert_true(x == 0.25 && y == -2);
    bp_worlds_close(&worlds);
}

static void compared_worlds_keep_their_modes(void **state)
{
    (void)state;
    bp_worlds worlds;
    open_worlds(&worlds, "gas", GAS, true);
    bp_world *world = apply(&(bp_editor){0}, &worlds, (bp_edit){.kind = BP_EDIT_TOGGLE_SWAP});
    assert_int_equal(bp_world_get_mode(world), BP_MODE_ELASTIC);
    assert_int_equal(bp_world_get_mode(worlds.starts[1].world), BP_MODE_SWAP);
    assert_non_null(strstr(notice, "keeps its mode"));
    bp_worlds_close(&worlds);
}

static void held_ball_is_led_through_a_crowd_and_stops_at_the_wall(void **state)
{
    (void)state;
    bp_worlds worlds;
    bp_editor editor = {0};
    open_worlds(&worlds, "gas", GAS, false);
    bp_stroke stroke = {.position = {200, 40}, .velocity = {-1e9, 0}, .ball = 7};
    bp_world *world = apply(&editor, &worlds, (bp_edit){BP_EDIT_HOLD, .stroke = stroke});
    bp_ball ball;
    double nearest = INFINITY;
    for (int step = 0; step < 100; step++) {
        assert_ok(bp_edit_step(&editor, &worlds));
        assert_ok(bp_world_read(world, &stroke.ball, 1, &ball));
        nearest = fmin(nearest, hypot(ball.x - 1079, ball.y + 460));
    }
    assert_near(nearest, 0, 0.05);

    // However wild the throw, it takes no more than 16 substeps.
    apply(&editor, &worlds, (bp_edit){BP_EDIT_THROW, .stroke = stroke});
    assert_ok(bp_world_read(world, &stroke.ball, 1, &ball));
    assert_near(ball.vx, -16 * 0.5 / 0.05, 1e-3);
    assert_false(editor.holding);
    bp_worlds_close(&worlds);
}

static void stirring_and_pushing_reach_only_so_far(void **state)
{
    (void)state;
    for (bp_edit_kind kind = BP_EDIT_STIR; kind <= BP_EDIT_PUSH; kind++) {
        bp_worlds worlds;
        open_worlds(&worlds, "gas", GAS " speeds=rest boundary=periodic", false);
        bp_stroke stroke = {.position = {2, 40}, .velocity = {0, 3}, .radius = 15};
        bp_world *world = apply(&(bp_editor){0}, &worlds, (bp_edit){kind, .stroke = stroke});
        bp_ball balls[400];
        assert_ok(bp_world_read_all(world, balls, 400));
        for (const bp_ball *ball = balls; ball < balls + 400; ball++) {
            double x = remainder(ball->x - 1002, 80), y = ball->y + 460;
            double along = kind == BP_EDIT_STIR ? ball->vy : ball->vx * x + ball->vy * y;
            assert_true(hypot(x, y) < 16 ? along > 0 : ball->vx == 0 && ball->vy == 0);
        }
        bp_worlds_close(&worlds);
    }
}

// However far the pointer has come since the last frame, the balls on its way are stirred.
static void stirring_leaves_a_stroke_and_not_discs(void **state)
{
    (void)state;
    bp_worlds worlds;
    bp_editor editor = {0};
    open_worlds(&worlds, "gas", GAS " speeds=rest", false);
    bp_stroke stroke = {.position = {10, 20}, .velocity = {3, 2}, .radius = 4};
    apply(&editor, &worlds, (bp_edit){BP_EDIT_BEGIN_STIR, .stroke = stroke, .gesture = 1});
    stroke.position = (bp_point){70, 60};
    bp_ball balls[400];
    assert_ok(bp_world_read_all(apply(&editor, &worlds, (bp_edit){BP_EDIT_STIR, .stroke = stroke, .gesture = 1}), balls,
                                400));
    for (const bp_ball *ball = balls; ball < balls + 400; ball++) {
        double x = ball->x - 1010, y = ball->y + 480, along = fmin(fmax((60 * x + 40 * y) / 5200, 0), 1);
        assert_int_equal(ball->vx > 1e-9, along > 0 && hypot(x - 60 * along, y - 40 * along) < 5);
    }
    bp_edit_free(&editor);
    bp_worlds_close(&worlds);
}

static void pouring_makes_a_stream_and_never_heaps_balls(void **state)
{
    (void)state;
    bp_worlds worlds;
    bp_editor editor = {0};
    open_worlds(&worlds, "gas", GAS, false);
    bp_world *world = worlds.starts[0].world;
    for (int frame = 0; frame < 60; frame++) {
        uint64_t before, after;
        assert_ok(bp_world_measure_overlap(world, 0, &before, NULL, NULL));
        apply(&editor, &worlds, (bp_edit){BP_EDIT_POUR, .stroke = {.position = {40, 70}, .radius = 8}});
        assert_ok(bp_world_measure_overlap(world, 0, &after, NULL, NULL));
        assert_int_equal(after, before);
        assert_ok(bp_worlds_step(&worlds));
    }
    assert_in_range(bp_world_count(world), 425, 460);
    apply(&editor, &worlds, (bp_edit){BP_EDIT_SPAWN, .stroke.position = {0, 80}});
    assert_int_equal(bp_world_pick(world, 1001, -421), bp_world_count(world));
    bp_worlds_close(&worlds);
}

static void another_scene_brings_its_own_rules_and_the_first_gets_back_what_was_typed(void **state)
{
    (void)state;
    bp_worlds worlds;
    open_worlds(&worlds, "gas", GAS " restitution=0.7", false);
    bp_world *world = apply(&(bp_editor){0}, &worlds, (bp_edit){BP_EDIT_RESET, .choice = {.scene = "billiards"}});
    assert_true(bp_world_count(world) == 16 && bp_world_get_restitution(world) == 0.96 &&
                bp_world_get_threads(world) == 1);
    world = apply(&(bp_editor){0}, &worlds, (bp_edit){BP_EDIT_RESET, .choice = {.balls = 1000}});
    assert_non_null(strstr(notice, "1 to 256"));
    assert_int_equal(bp_world_count(world), 16);
    world = apply(&(bp_editor){0}, &worlds, (bp_edit){BP_EDIT_RESET, .choice = {.scene = "gas"}});
    assert_true(bp_world_count(world) == 400 && bp_world_get_restitution(world) == 0.7);
    bp_worlds_close(&worlds);
}

static void squash_starts_empty_unless_balls_are_asked_for(void **state)
{
    (void)state;
    bp_worlds worlds;
    open_worlds(&worlds, "squash", "threads=1", false);
    assert_int_equal(bp_world_count(worlds.starts[0].world), 0);
    assert_int_equal(
        bp_world_count(apply(&(bp_editor){0}, &worlds, (bp_edit){BP_EDIT_HOVER, .stroke.position = {1, 1}})), 1);
    bp_worlds_close(&worlds);
    open_worlds(&worlds, "squash", "balls=12", false);
    assert_int_equal(bp_world_count(worlds.starts[0].world), 12);
    bp_worlds_close(&worlds);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heating_is_not_taken_for_drift),
        cmocka_unit_test(heating_wakes_a_world_at_rest),
        cmocka_unit_test(gravity_comes_back_as_it_was),
        cmocka_unit_test(compared_worlds_keep_their_modes),
        cmocka_unit_test(held_ball_is_led_through_a_crowd_and_stops_at_the_wall),
        cmocka_unit_test(stirring_and_pushing_reach_only_so_far),
        cmocka_unit_test(stirring_leaves_a_stroke_and_not_discs),
        cmocka_unit_test(pouring_makes_a_stream_and_never_heaps_balls),
        cmocka_unit_test(another_scene_brings_its_own_rules_and_the_first_gets_back_what_was_typed),
        cmocka_unit_test(squash_starts_empty_unless_balls_are_asked_for)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
