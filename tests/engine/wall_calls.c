// Tests the calls that add, list, read, write and remove walls, and that they refuse bad arguments. obstacles.c tests
// how balls bounce off walls. The sides of the box have the ids 0 to 3, so the first obstacle gets 4.
#include "engine/fixture.h"

#include <stdlib.h>

static const bp_line LINES[] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 9, 9, 9}};

static void ids_are_permanent_and_lines_stay_with_their_wall(void **state)
{
    (void)state;
    bp_world *world = fixture_box(20, 20, BP_BOUNDARY_PERIODIC_X);
    uint32_t first = 0, second = 0, third = 0, ids[4] = {0};
    assert_ok(bp_world_add_wall(world, LINES, 1, 0, &first));
    assert_ok(bp_world_add_wall(world, LINES + 1, 2, 0.5, &second));
    assert_ok(bp_world_remove_wall(world, first));
    assert_ok(bp_world_add_wall(world, LINES, 1, 0, &third));
    assert_true(first == 4 && second == 5 && third == 6);
    assert_int_equal(bp_world_list_walls(world, NULL, 0), 4);
    assert_int_equal(bp_world_list_walls(world, ids, 3), 4);
    assert_memory_equal(ids, ((uint32_t[]){BP_WALL_BOTTOM, BP_WALL_TOP, 5, 0}), sizeof ids);

    bp_line lines[2];
    bp_wall wall;
    assert_ok(bp_world_read_wall_lines(world, second, lines, 2));
    assert_memory_equal(lines, LINES + 1, sizeof lines);
    assert_ok(bp_world_read_wall(world, second, &wall));
    assert_true(wall.lines == 2 && wall.thickness == 0.5 && wall.restitution == -1 && isinf(wall.until));
    wall.x = 1;
    assert_ok(bp_world_write_wall(world, &wall));
    assert_ok(bp_world_read_wall_lines(world, second, lines, 2));
    assert_true(lines[1].x1 == 10 && lines[1].y1 == 9);
    bp_world_destroy(world);
}

// The wall moves and shakes, so writing it back must restart neither its motion nor its sine.
static void writing_back_what_was_read_changes_nothing(void **state)
{
    (void)state;
    uint64_t hashes[2];
    for (int rewriting = 0; rewriting < 2; rewriting++) {
        bp_world *world = fixture_gas(12, BP_BOUNDARY_WALLS);
        bp_wall wall;
        assert_ok(bp_world_add_wall(world, LINES, 2, 0, &wall.id));
        assert_ok(bp_world_read_wall(world, wall.id, &wall));
        wall.vx = wall.shake_y = 0.7;
        wall.shake_period = 1.3;
        for (int step = 0; step < 100; step++) {
            if (step == 0 || rewriting)
                assert_ok(bp_world_write_wall(world, &wall));
            assert_ok(bp_world_step(world, 1));
            assert_ok(bp_world_read_wall(world, wall.id, &wall));
        }
        assert_true(wall.collisions > 0);
        hashes[rewriting] = bp_world_hash(world);
        bp_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void bad_walls_are_refused(void **state)
{
    (void)state;
    bp_world *world = fixture_box(20, 20, BP_BOUNDARY_PERIODIC_Y);
    assert_refused(bp_world_add_wall(NULL, LINES, 1, 0, NULL), BP_ERROR_ARGUMENT, "NULL");
    assert_refused(bp_world_add_wall(world, LINES, 0, 0, NULL), BP_ERROR_ARGUMENT, "at least one line");
    assert_refused(bp_world_add_wall(world, LINES, 1000001, 0, NULL), BP_ERROR_LIMIT, "1000000");
    assert_refused(bp_world_add_wall(world, LINES, 1, -1, NULL), BP_ERROR_ARGUMENT, "thickness -1");
    assert_refused(bp_world_add_wall(world, (bp_line[]){LINES[0], {0, 0, 0, NAN}}, 2, 0, NULL), BP_ERROR_ARGUMENT,
                   "line 1");
    assert_refused(bp_world_add_wall(world, &(bp_line){41, 0, 0, 0}, 1, 0, NULL), BP_ERROR_ARGUMENT, "too far");
    assert_refused(bp_world_remove_wall(world, BP_WALL_LEFT), BP_ERROR_ARGUMENT, "side");
    assert_refused(bp_world_remove_wall(world, 4), BP_ERROR_NOT_FOUND, "id 4");

    bp_wall good, bad[7];
    assert_refused(bp_world_read_wall(world, BP_WALL_TOP, &good), BP_ERROR_NOT_FOUND, "periodic");
    assert_refused(bp_world_write_wall(world, NULL), BP_ERROR_ARGUMENT, "NULL");
    assert_ok(bp_world_add_wall(world, LINES, 2, 0, &good.id));
    assert_refused(bp_world_read_wall_lines(world, good.id, &(bp_line){0}, 1), BP_ERROR_ARGUMENT, "too small");
    assert_ok(bp_world_read_wall(world, good.id, &good));
    static const char *const words[] = {"velocity", "period", "restitution", "temperature", "until", "name", "side"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        bad[i] = good;
    bad[0].vy = INFINITY;
    bad[1].shake_x = 1;
    bad[2].restitution = -0.5;
    bad[3].temperature = -1;
    bad[4].until = NAN;
    memset(bad[5].name, 'a', sizeof good.name);
    bad[6].id = BP_WALL_LEFT;
    bad[6].vx = 1;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_refused(bp_world_write_wall(world, &bad[i]), BP_ERROR_ARGUMENT, words[i]);
    assert_ok(bp_world_read_wall(world, good.id, bad));
    assert_memory_equal(bad, &good, sizeof good);
    bp_world_destroy(world);
}

static void a_hundred_thousand_pegs_may_each_be_a_wall(void **state)
{
    (void)state;
    bp_world *world = fixture_box(2000, 2000, BP_BOUNDARY_WALLS);
    for (int row = 0; row < 250; row++)
        for (int column = 0; column < 400; column++)
            assert_ok(bp_world_add_wall(world, &(bp_line){5 * column, 8 * row, 5 * column, 8 * row}, 1, 1, NULL));
    fixture_add(world, 1002.5, 1000, 1, 0, 1);
    assert_ok(bp_world_step(world, 30));
    bp_wall wall;
    // The ball has hit the peg at (1005, 1000), which is in row 125 and column 201.
    assert_ok(bp_world_read_wall(world, 4 + 125 * 400 + 201, &wall));
    assert_true(wall.collisions == 1 && wall.impulse_x == 2);
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_are_permanent_and_lines_stay_with_their_wall),
        cmocka_unit_test(writing_back_what_was_read_changes_nothing),
        cmocka_unit_test(bad_walls_are_refused),
        cmocka_unit_test(a_hundred_thousand_pegs_may_each_be_a_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
