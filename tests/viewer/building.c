// Tests the tools that draw, drag and erase obstacles, by applying their edits without a window.
#include "opening.h"
#include "viewer/edit.h"

#define GAS "balls=400 box=80x80 origin=1000,-500 threads=1"

static bp_worlds worlds;
static bp_editor editor;

static int tear_down(void **state)
{
    (void)state;
    bp_worlds_close(&worlds);
    bp_edit_free(&editor);
    editor = (bp_editor){0};
    return 0;
}

static void apply(bp_edit_kind kind, double x, double y, uint32_t wall)
{
    char notice[BP_NOTICE_SIZE];
    bp_edit_apply(&editor, &worlds, &(bp_edit){kind, .stroke = {{x, y}, .radius = 0.5, .wall = wall}}, false, notice);
    assert_string_equal(notice, "");
}

static void run(int steps)
{
    for (int step = 0; step < steps; step++)
        assert_ok(bp_edit_step(&editor, &worlds));
}

// Checks that a pane has this many obstacles besides the box's four sides, and returns the newest.
static bp_wall newest_of(size_t obstacles, int pane)
{
    uint32_t ids[8];
    bp_wall wall;
    assert_int_equal(bp_world_list_walls(worlds.starts[pane].world, ids, 8), 4 + obstacles);
    assert_ok(bp_world_read_wall(worlds.starts[pane].world, ids[3 + obstacles], &wall));
    return wall;
}

static size_t balls_left_of(double x)
{
    bp_ball balls[400];
    size_t count = 0;
    assert_ok(bp_world_read_all(worlds.starts[0].world, balls, 400));
    for (size_t index = 0; index < 400; index++)
        count += balls[index].x < 1000 + x;
    return count;
}

static void stroke_is_one_tight_wall_that_shoves_the_gas_when_dragged(void **state)
{
    (void)state;
    open_worlds(&worlds, "gas", GAS, true);
    apply(BP_EDIT_BEGIN_WALL, 40, -9, 0);
    for (int y = 0; y < 90; y++)
        apply(BP_EDIT_DRAW_WALL, 40, y, 0);
    bp_wall wall = newest_of(1, 1);
    assert_true(wall.thickness == 1 && wall.lines > 20 && wall.lines < 50);
    run(20);
    size_t left = balls_left_of(40);

    apply(BP_EDIT_GRAB_WALL, 40.2, 7, wall.id);
    apply(BP_EDIT_RELEASE_WALL, 30.2, 7, wall.id);
    run(2);
    assert_true(newest_of(1, 0).vx < 0);
    run(100);
    wall = newest_of(1, 0);
    assert_near(wall.x, -10, 1e-5);
    assert_true(wall.vx == 0 && wall.work > 0 && !editor.wall_drags[0].active);
    assert_int_equal(balls_left_of(30), left);
}

static void endless_stroke_goes_on_as_another_wall(void **state)
{
    (void)state;
    open_worlds(&worlds, "gas", GAS, false);
    apply(BP_EDIT_BEGIN_WALL, 10, 10, 0);
    for (int line = 1; line <= BP_SKETCH_LINES + 3; line++)
        apply(BP_EDIT_DRAW_WALL, line % 2 ? 20 : 10, 10, 0);
    assert_int_equal(newest_of(2, 0).lines, 3);
}

static void dragged_piston_goes_on_with_its_stroke(void **state)
{
    (void)state;
    open_worlds(&worlds, "piston", "balls=300 threads=1", false);
    bp_wall before = newest_of(1, 0);
    apply(BP_EDIT_GRAB_WALL, 50, 20, before.id);
    apply(BP_EDIT_DRAG_WALL, 500, 20, before.id);
    run(3);
    bp_edit_end_drags(&editor, &worlds);
    bp_wall after = newest_of(1, 0);
    assert_true(after.x > 0 && after.vx == 0 && after.shake_x == before.shake_x && after.until == before.until);
}

static void eraser_takes_only_the_lines_that_it_touches(void **state)
{
    (void)state;
    open_worlds(&worlds, "gas", GAS, false);
    bp_world *world = worlds.starts[0].world;
    bp_line lines[] = {{1010, -490, 1020, -490}, {1020, -490, 1020, -480}, {1060, -440, 1060, -440}};
    assert_ok(bp_world_add_wall(world, lines, 3, 2, NULL));
    bp_wall wall = newest_of(1, 0);
    strcpy(wall.name, "stove");
    wall.temperature = 5;
    wall.x = 10;
    assert_ok(bp_world_write_wall(world, &wall));

    apply(BP_EDIT_ERASE_WALLS, 31.6, 15, 0);
    assert_int_equal(newest_of(1, 0).lines, 3);
    apply(BP_EDIT_ERASE_WALLS, 31.4, 15, 0);
    wall = newest_of(1, 0);
    assert_true(wall.lines == 2 && wall.temperature == 5 && strcmp(wall.name, "stove") == 0);
    assert_ok(bp_world_read_wall_lines(world, wall.id, lines, 3));
    assert_true(lines[0].x2 == 1030 && lines[1].x1 == 1070 && bp_world_count(world) == 400);
}

static void pouring_keeps_clear_of_walls(void **state)
{
    (void)state;
    open_worlds(&worlds, "gas", "balls=1 box=80x80 threads=1", false);
    bp_world *world = worlds.starts[0].world;
    assert_ok(bp_world_add_wall(world, &(bp_line){0, 40, 80, 40}, 1, 10, NULL));
    char notice[BP_NOTICE_SIZE];
    for (int frame = 0; frame < 10; frame++)
        bp_edit_apply(&editor, &worlds, &(bp_edit){BP_EDIT_POUR, .stroke = {{40, 40}, .radius = 12}}, false, notice);
    assert_true(bp_world_count(world) > 10);
    for (uint64_t id = 2; id <= bp_world_count(world); id++) {
        bp_ball ball;
        assert_ok(bp_world_read(world, &id, 1, &ball));
        assert_true(fabs(ball.y - 40) > 6);
    }
}

#define TEST(name) cmocka_unit_test_teardown(name, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(stroke_is_one_tight_wall_that_shoves_the_gas_when_dragged), TEST(endless_stroke_goes_on_as_another_wall),
        TEST(dragged_piston_goes_on_with_its_stroke), TEST(eraser_takes_only_the_lines_that_it_touches),
        TEST(pouring_keeps_clear_of_walls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
