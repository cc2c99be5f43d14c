// Tests BP_SEPARATION_CLASSIC, which reproduces the classic two-ball demos, against tables of what those demos
// computed. data/README.md describes the tables.
#include "engine/fixture.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_ROWS = 400, MAX_COLUMNS = 21, LINE_SIZE = 1024 };

// The demos computed in doubles, while the engine rounds positions to fixed point and velocities to floats.
static const double position_tolerance = 1e-4, velocity_tolerance = 2e-5;

static double table[MAX_ROWS][MAX_COLUMNS];

// Reads a CSV file into `table`, skipping its header line, and checks that it has exactly this size.
static void read_table(const char *path, size_t rows, size_t columns)
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    char line[LINE_SIZE];
    assert_non_null(fgets(line, sizeof line, file));
    for (size_t row = 0; row < rows; row++) {
        assert_non_null(fgets(line, sizeof line, file));
        char *next = line;
        for (size_t column = 0; column < columns; column++) {
            table[row][column] = strtod(next, &next);
            assert_int_equal(*next, column + 1 < columns ? ',' : '\n');
            next++;
        }
    }
    assert_null(fgets(line, sizeof line, file));
    (void)fclose(file);
}

static bp_world *classic_world(double corner, double width, double height, double dt)
{
    bp_world *world = NULL;
    assert_ok(bp_world_create(&world, corner, corner, width, height, BP_BOUNDARY_WALLS));
    assert_ok(bp_world_set_separation(world, BP_SEPARATION_CLASSIC));
    assert_ok(bp_world_set_substeps(world, 1));
    assert_ok(bp_world_set_dt(world, dt));
    return world;
}

// Checks a ball against `wanted`, which holds x, y, vx and vy. `row` is for the message.
static void assert_ball(bp_world *world, uint64_t id, const double *wanted, size_t row)
{
    bp_ball ball = fixture_read(world, id);
    if (!(fabs(ball.x - wanted[0]) <= position_tolerance && fabs(ball.y - wanted[1]) <= position_tolerance &&
          fabs(ball.vx - wanted[2]) <= velocity_tolerance && fabs(ball.vy - wanted[3]) <= velocity_tolerance))
        fail_msg("row %zu, ball %d: %.9g %.9g %.9g %.9g, not %.9g %.9g %.9g %.9g", row + 1, (int)id, ball.x, ball.y,
                 ball.vx, ball.vy, wanted[0], wanted[1], wanted[2], wanted[3]);
}

// Returns a world in which two overlapping balls have just collided, in a step too short for them to fly anywhere. Each
// ball is given as x, y, vx, vy, radius and mass.
static bp_world *collide(bp_mode mode, const double *first, const double *second)
{
    bp_world *world = classic_world(-200, 800, 800, 1e-7);
    assert_ok(bp_world_set_mode(world, mode));
    const double *rows[] = {first, second};
    for (size_t index = 0; index < COUNT_OF(rows); index++) {
        const double *row = rows[index];
        bp_ball ball = {row[0], row[1], row[2], row[3], .radius = row[4], .mass = row[5]};
        assert_ok(bp_world_add(world, &ball, 1, NULL));
    }
    assert_ok(bp_world_step(world, 1));
    return world;
}

// Each row of the table has 6 numbers for each ball before the collision, and then 4 for each ball after it.
static void check_pairs(const char *path, size_t rows, bp_mode mode)
{
    read_table(path, rows, 21);
    for (size_t row = 0; row < rows; row++) {
        bp_world *world = collide(mode, table[row], table[row] + 6);
        assert_ball(world, 1, table[row] + 12, row);
        assert_ball(world, 2, table[row] + 16, row);
        assert_int_equal(bp_world_total(world, BP_TOTAL_COLLISIONS), 1);
        bp_world_destroy(world);
    }
}

static void elastic_pairs_match_the_demo(void **state)
{
    (void)state;
    check_pairs(TEST_DATA "/pair_elastic.csv", 300, BP_MODE_ELASTIC);
}

static void swapped_pairs_match_the_demo(void **state)
{
    (void)state;
    check_pairs(TEST_DATA "/pair_swap.csv", 100, BP_MODE_SWAP);
}

// The demo reverses a ball in a wall even if it is already heading back into the box. In those rows, the ball must keep
// its velocity instead.
static void walls_match_the_demo_but_never_turn_a_ball_outward(void **state)
{
    (void)state;
    enum { ROWS = 40, X = 0, Y, VX, VY, RADIUS, WIDTH, HEIGHT, OUTPUT, INWARD_FLIP = OUTPUT + 4 };
    read_table(TEST_DATA "/wall.csv", ROWS, INWARD_FLIP + 1);
    for (size_t row = 0; row < ROWS; row++) {
        double *cells = table[row];
        if (cells[INWARD_FLIP] == 1)
            memcpy(cells + OUTPUT + VX, cells + VX, 2 * sizeof *cells);
        bp_world *world = classic_world(0, cells[WIDTH], cells[HEIGHT], 1);
        uint64_t id = fixture_add(world, cells[X], cells[Y], cells[VX], cells[VY], cells[RADIUS]);
        assert_ok(bp_world_step(world, 1));
        assert_ball(world, id, cells + OUTPUT, row);
        bp_world_destroy(world);
    }
}

// The balls close a gap of 230 at 2 a frame, so they first overlap in frame 116.
static void the_head_on_run_matches_the_demo_in_every_frame(void **state)
{
    (void)state;
    enum { FRAMES = 301 };
    read_table(TEST_DATA "/axis_demo.csv", FRAMES, 5);
    bp_world *world = classic_world(-400, 1000, 1000, 1);
    bp_ball balls[] = {{50, 200, 1, 0, .radius = 20, .mass = 1}, {350, 200, -1, 0, .radius = 50, .mass = 2.5}};
    assert_ok(bp_world_add(world, balls, 2, NULL));
    for (size_t frame = 0; frame < FRAMES; frame++) {
        const double *cells = table[frame];
        assert_ball(world, 1, (double[]){cells[1], 200, cells[2], 0}, frame);
        assert_ball(world, 2, (double[]){cells[3], 200, cells[4], 0}, frame);
        assert_int_equal(bp_world_total(world, BP_TOTAL_COLLISIONS), frame >= 116);
        assert_ok(bp_world_step(world, 1));
    }
    bp_world_destroy(world);
}

// The demos turn a receding pair back towards each other, and divide by zero if neither ball moves along the axis that
// they use. The engine must instead move such pairs apart until they just touch.
static void pairs_that_break_the_demos_are_pushed_apart(void **state)
{
    (void)state;
    static const struct {
        bp_mode mode;
        double first[6], second[6], first_vx, first_vy;
    } cases[] = {
        {BP_MODE_ELASTIC, {100, 100, -1, 0, 20, 1}, {130, 100, 2, 0, 20, 3}, -1, 0},
        {BP_MODE_SWAP, {100, 100, -1, 0, 20, 1}, {130, 100, 2, 0, 20, 3}, -1, 0},
        {BP_MODE_ELASTIC, {100, 100, 0, 0, 20, 1}, {130, 100, 0, 0, 20, 1}, 0, 0},
        {BP_MODE_SWAP, {100, 100, 0, 1, 20, 1}, {100, 130, 0, -2, 20, 1}, 0, -2},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        bp_world *world = collide(cases[index].mode, cases[index].first, cases[index].second);
        bp_ball first = fixture_read(world, 1), second = fixture_read(world, 2);
        assert_near(hypot(second.x - first.x, second.y - first.y), 40, position_tolerance);
        assert_near(first.vx, cases[index].first_vx, 0);
        assert_near(first.vy, cases[index].first_vy, 0);
        bp_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elastic_pairs_match_the_demo),
        cmocka_unit_test(swapped_pairs_match_the_demo),
        cmocka_unit_test(walls_match_the_demo_but_never_turn_a_ball_outward),
        cmocka_unit_test(the_head_on_run_matches_the_demo_in_every_frame),
        cmocka_unit_test(pairs_that_break_the_demos_are_pushed_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
