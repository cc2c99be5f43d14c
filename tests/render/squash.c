// Tests the ellipses in which balls are drawn when they have sunk into a wall, by measuring the rendered image.
// data/squash.csv lists the ellipses that the classic demo draws against one wall of its 640 x 480 box, with y down.
// Our short axis must match the demo's. The demo's long axis has faults, so ours is checked against the formula in
// shaders/ball.vert.
#include "canvas.h"

#include <stdio.h>
#include <stdlib.h>

#define WIDTH 640.0
#define HEIGHT 480.0
#define SCALE 4.0
#define TOLERANCE 0.03 // in units of length; about an eighth of a pixel

// Draws one ball in the centre of the canvas, and returns its measured half-axes in units of length.
static bp_point half_axes(bp_ball ball, double squash)
{
    bp_world *world;
    assert_ok(bp_world_create(&world, 0, 0, WIDTH, HEIGHT, BP_BOUNDARY_WALLS));
    assert_ok(bp_world_set_squash(world, squash));
    ball.mass = 1;
    ball.colour = WHITE;
    assert_ok(bp_world_add(world, &ball, 1, NULL));
    canvas_options options = {0};
    canvas_draw(world, &(bp_camera){{ball.x, ball.y}, SCALE}, &options);
    bp_world_destroy(world);

    // If a wall hid part of the ellipse, the rest would be off centre, and its area would not match its axes.
    moments seen = canvas_measure(CANVAS, 0);
    assert_near(seen.centre.x, CANVAS_SIDE / 2.0, 0.05);
    assert_near(seen.centre.y, CANVAS_SIDE / 2.0, 0.05);
    assert_near(seen.area / (BP_PI * seen.half_axes.x * seen.half_axes.y), 1, 0.002);
    return (bp_point){seen.half_axes.x / SCALE, seen.half_axes.y / SCALE};
}

static void short_axis_is_the_classic_one_and_long_axis_eases(void **state)
{
    (void)state;
    FILE *file = fopen(TEST_DATA "/squash.csv", "r");
    char line[200];
    assert_non_null(file);
    assert_non_null(fgets(line, sizeof line, file));
    int rows = 0;
    for (; fgets(line, sizeof line, file); rows++) {
        enum { X, Y, DIRECTION, OUTER, HALF_X, HALF_Y, COLUMNS };
        double row[COLUMNS];
        char *field = line;
        for (int column = 0; column < COLUMNS; column++, field++)
            row[column] = strtod(field, &field);
        double outer = row[OUTER];
        bp_ball ball = {row[X], HEIGHT - row[Y], 7 * cos(row[DIRECTION]), 7 * sin(row[DIRECTION]), .radius = outer};
        bp_point drawn = half_axes(ball, 0.25);

        double from_side = fmin(ball.x, WIDTH - ball.x), from_floor = fmin(ball.y, HEIGHT - ball.y);
        bool on_side = from_side < outer;
        double distance = on_side ? row[HALF_X] : row[HALF_Y], cosine = fabs(on_side ? ball.vx : ball.vy) / 7;
        double b = outer + (outer * (7 + cosine) / 8 - outer) * (outer - distance) / (outer / 4);
        assert_near(on_side ? drawn.x : drawn.y, distance, TOLERANCE);
        assert_near(on_side ? drawn.y : drawn.x, fmin(outer * b / distance, fmax(from_side, from_floor)), TOLERANCE);
    }
    fclose(file);
    assert_true(rows >= 60);
}

static void first_touch_changes_nothing(void **state)
{
    (void)state;
    bp_point drawn = half_axes((bp_ball){.x = 29.999, .y = 200, .vy = 1, .radius = 30}, 0.25);
    assert_near(drawn.x, 30, TOLERANCE);
    assert_near(drawn.y, 30, TOLERANCE);
}

static void square_hit_keeps_the_area_and_a_graze_seven_eighths(void **state)
{
    (void)state;
    assert_near(half_axes((bp_ball){.x = 22.5, .y = 200, .vx = -1, .radius = 30}, 0.25).y, 40, TOLERANCE);
    assert_near(half_axes((bp_ball){.x = 22.5, .y = 200, .vy = -1, .radius = 30}, 0.25).y, 35, TOLERANCE);
    assert_near(half_axes((bp_ball){.x = 22.5, .y = 200, .radius = 30}, 0.25).y, 35, TOLERANCE);
    assert_near(half_axes((bp_ball){.x = 10, .y = 200, .vx = 1, .radius = 20}, 0.5).y, 40, TOLERANCE);
}

static void stiff_wall_never_shortens_the_long_axis(void **state)
{
    (void)state;
    assert_true(half_axes((bp_ball){.x = 28.5, .y = 200, .vy = 1, .radius = 30}, 0.05).y >= 30);
}

static void nothing_pokes_through_a_corner(void **state)
{
    (void)state;
    static const bp_point gaps[] = {{22.5, 22.5}, {23, 27}, {27, 23}, {22.5, 31}, {34, 24}};
    for (size_t index = 0; index < sizeof gaps / sizeof *gaps; index++) {
        bp_point gap = gaps[index];
        bp_ball ball = {index % 2 ? gap.x : WIDTH - gap.x, index / 2 % 2 ? gap.y : HEIGHT - gap.y, 1, 1, .radius = 30};
        bp_point drawn = half_axes(ball, 0.25);
        assert_near(drawn.x, gap.x, TOLERANCE);
        assert_near(drawn.y, gap.y, TOLERANCE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(short_axis_is_the_classic_one_and_long_axis_eases),
                                       cmocka_unit_test(first_touch_changes_nothing),
                                       cmocka_unit_test(square_hit_keeps_the_area_and_a_graze_seven_eighths),
                                       cmocka_unit_test(stiff_wall_never_shortens_the_long_axis),
                                       cmocka_unit_test(nothing_pokes_through_a_corner)};
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
