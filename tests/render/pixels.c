// Tests the position, area and colour of the balls in a rendered image, at every level of detail: discs, splats and
// pixel sums.
#include "canvas.h"

#include "engine/instrument.h"

enum { RED = 0xff0000, BLUE = 0x0000ff };

static bp_world *square_world(double side, bp_boundary boundary)
{
    bp_world *world;
    assert_ok(bp_world_create(&world, 0, 0, side, side, boundary));
    return world;
}

static void add(bp_world *world, double x, double y, double radius, uint32_t colour)
{
    assert_ok(bp_world_add(world, &(bp_ball){x, y, .radius = radius, .mass = 1, .colour = colour}, 1, NULL));
}

static void draw_whole(bp_world *world, canvas_options options)
{
    double side;
    bp_world_get_box(world, NULL, NULL, &side, NULL);
    bp_camera camera = bp_camera_fit(CANVAS, side, side, 0);
    canvas_draw(world, &camera, &options);
}

static void ball_of_any_size_has_its_place_and_its_area(void **state)
{
    (void)state;
    static const double radii[] = {0.2, 0.5, 0.7, 1.1, 1.3, 1.49, 1.51, 2.5, 15.9, 16.1, 60};
    for (size_t index = 0; index < sizeof radii / sizeof *radii; index++) {
        bp_world *world = square_world(CANVAS_SIDE, BP_BOUNDARY_WALLS);
        add(world, 100.3, 310.6, radii[index], WHITE);
        draw_whole(world, (canvas_options){0});
        moments seen = canvas_measure(CANVAS, 0);
        assert_near(seen.centre.x, 100.3, 0.08);
        assert_near(seen.centre.y, CANVAS_SIDE - 310.6, 0.08);
        assert_near(seen.area / (BP_PI * radii[index] * radii[index]), 1, 0.03);
        bp_world_destroy(world);
    }
}

static void disc_is_round_and_has_exactly_its_colour(void **state)
{
    (void)state;
    bp_world *world = square_world(100, BP_BOUNDARY_WALLS);
    add(world, 50, 50, 20, 0xd553b6);
    canvas_options options = {0};
    options.style.background = 0xeeeeee;
    draw_whole(world, options);
    assert_int_equal(canvas_pixel(200, 200), 0xd553b6);
    assert_int_equal(canvas_pixel(200 + 55, 200 + 55), 0xd553b6);
    assert_int_equal(canvas_pixel(200 + 58, 200 + 58), 0xeeeeee);
    assert_int_not_equal(canvas_pixel(200 + 56, 200 + 56), 0xd553b6); // the edge is smooth
    assert_int_not_equal(canvas_pixel(200 + 56, 200 + 56), 0xeeeeee);
    bp_world_destroy(world);
}

// In the middle of a pixel, a disc of radius 1.45 covers 92% of each pixel beside it and 48% of each at a corner. A
// square of its area would cover 79% and 62%.
static void small_ball_is_round(void **state)
{
    (void)state;
    bp_world *world = square_world(CANVAS_SIDE, BP_BOUNDARY_WALLS);
    add(world, 100.5, 299.5, 1.45, WHITE);
    draw_whole(world, (canvas_options){0});
    assert_near(canvas_measure((bp_rect){99, 100, 1, 1}, 0).area + canvas_measure((bp_rect){101, 100, 1, 1}, 0).area,
                2 * 0.92, 0.08);
    assert_near(canvas_measure((bp_rect){99, 99, 1, 1}, 0).area + canvas_measure((bp_rect){101, 101, 1, 1}, 0).area,
                2 * 0.48, 0.08);
    bp_world_destroy(world);
}

// Returns a jittered lattice in which red balls cover 0.4 of the left half, and blue ones 0.1 of the right.
static bp_world *two_crowds(int rows)
{
    bp_world *world = square_world(rows, BP_BOUNDARY_WALLS);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < rows; column++) {
            bool left = column < rows / 2;
            add(world, column + 0.5 + 0.1 * sin(row * 12.9 + column * column),
                row + 0.5 + 0.1 * sin(column * 7.7 + row), sqrt((left ? 0.4 : 0.1) / BP_PI), left ? RED : BLUE);
        }
    return world;
}

// Checks the light in each half of the image of two_crowds, to a relative tolerance.
static void assert_two_crowds(bp_world *world, double scale, canvas_options options, double tolerance)
{
    double side;
    bp_world_get_box(world, NULL, NULL, &side, NULL);
    canvas_draw(world, &(bp_camera){{side / 2, side / 2}, scale}, &options);
    int half = (int)fmin(side * scale, CANVAS_SIDE) / 2 - 4, middle = CANVAS_SIDE / 2;
    bp_rect left = {middle - half - 2, middle - half, half, 2 * half}, right = left;
    right.x = middle + 2;
    assert_near(canvas_measure(left, 0).area / (2.0 * half * half), 0.4, 0.4 * tolerance);
    assert_near(canvas_measure(right, 2).area / (2.0 * half * half), 0.1, 0.1 * tolerance);
    assert_near(canvas_measure(left, 2).area + canvas_measure(right, 0).area, 0, 0);
}

static void crowd_shows_its_density_and_colour_at_every_zoom(void **state)
{
    (void)state;
    bp_world *world = two_crowds(220);
    static const double scales[] = {0.3, 1, 1.9, 3.5, 4.5, 7, 11};
    for (size_t index = 0; index < sizeof scales / sizeof *scales; index++) {
        assert_two_crowds(world, scales[index], (canvas_options){0}, 0.03);
        assert_int_equal(canvas_snapshot()->pixel_sums.columns > 0, scales[index] < 3);
    }

    canvas_options instanced = {0};
    instanced.style.instanced_only = true;
    assert_two_crowds(world, 1.9, instanced, 0.06);
    bp_world_destroy(world);
}

static void far_crowd_gains_light_and_near_one_does_not(void **state)
{
    (void)state;
    bp_world *world = two_crowds(220);
    canvas_options options = {0};
    options.style.far_gain = 3;
    assert_two_crowds(world, 7, options, 0.03);
    draw_whole(world, options);
    assert_near(canvas_measure((bp_rect){250, 100, 100, 100}, 2).area / 1e4, 0.3, 0.01);
    bp_world_destroy(world);
}

static void large_ball_among_pixel_sums_is_the_only_one_listed(void **state)
{
    (void)state;
    bp_world *world = two_crowds(320);
    add(world, 240, 160, 32, 0x00ff00);
    draw_whole(world, (canvas_options){0});
    assert_int_equal(canvas_snapshot()->balls.count, 1);
    assert_near(canvas_measure(CANVAS, 1).area, BP_PI * 40 * 40, 5);
    bp_world_destroy(world);
}

static void ball_whose_centre_is_off_screen_still_shows(void **state)
{
    (void)state;
    bp_world *world = square_world(10000, BP_BOUNDARY_WALLS);
    add(world, 5000, 5000, 2000, WHITE);
    canvas_options options = {0};
    canvas_draw(world, &(bp_camera){{7000, 5000}, 100}, &options);
    assert_near(canvas_measure(CANVAS, 0).area, CANVAS_SIDE * CANVAS_SIDE / 2.0, 0.1 * CANVAS_SIDE);
    bp_world_destroy(world);
}

static void small_ball_slides_off_screen_without_vanishing(void **state)
{
    (void)state;
    bp_world *world = square_world(10000, BP_BOUNDARY_WALLS);
    add(world, 5000, 5000, 10, WHITE);
    canvas_options options = {0};
    canvas_draw(world, &(bp_camera){{5000 + CANVAS_SIDE / 2.0 + 5, 5000}, 1}, &options);
    assert_near(canvas_measure(CANVAS, 0).area, 100 * (BP_PI / 3 - sqrt(3) / 4), 1);
    bp_world_destroy(world);
}

static void ball_across_a_periodic_corner_shows_in_all_four(void **state)
{
    (void)state;
    bp_world *world = square_world(CANVAS_SIDE, BP_BOUNDARY_PERIODIC);
    add(world, 3, CANVAS_SIDE - 5, 30, WHITE);
    draw_whole(world, (canvas_options){0});
    assert_near(canvas_measure(CANVAS, 0).area, BP_PI * 30 * 30, 5);
    assert_int_equal(canvas_pixel(CANVAS_SIDE - 1, CANVAS_SIDE - 1), WHITE);
    bp_world_destroy(world);
}

// A float could place this ball only to within 6 pixels.
static void far_corner_of_a_huge_box_does_not_jitter(void **state)
{
    (void)state;
    bp_world *world;
    assert_ok(bp_world_create(&world, 1e9, -1e9, 2e6, 2e6, BP_BOUNDARY_WALLS));
    add(world, 1e9 + 1999000.25, -1e9 + 1999000.5, 1, WHITE);
    canvas_options options = {0};
    for (int step = 0; step < 8; step++) {
        canvas_draw(world, &(bp_camera){{1999000.25 + 0.003 * step, 1999000.5}, 100}, &options);
        assert_near(canvas_measure(CANVAS, 0).centre.x, CANVAS_SIDE / 2.0 - 0.3 * step, 0.02);
    }
    bp_world_destroy(world);
}

static void map_follows_speed_mass_and_collisions(void **state)
{
    (void)state;
    bp_world *world = square_world(CANVAS_SIDE, BP_BOUNDARY_WALLS);
    bp_instrument_track_touches(world, true);
    const bp_ball balls[] = {{100, 200, .radius = 20, .mass = 1},
                             {260, 200, .vx = 6, .radius = 20, .mass = 10},
                             {300.1, 200, .radius = 20, .mass = 100}};
    assert_ok(bp_world_add(world, balls, 3, NULL));
    canvas_options options = {.mode = BP_COLOUR_SPEED};
    bp_colour_fix_scale(&options.style.scales, BP_COLOUR_SPEED, 10);
    draw_whole(world, options);
    assert_int_equal(canvas_pixel(100, 200), bp_colour_map(BP_COLOUR_SPEED, 0));
    assert_int_equal(canvas_pixel(260, 200), bp_colour_map(BP_COLOUR_SPEED, 0.6));

    options.mode = BP_COLOUR_MASS;
    draw_whole(world, options);
    assert_int_equal(canvas_pixel(100, 200), bp_colour_map(BP_COLOUR_SPEED, 0));
    assert_int_equal(canvas_pixel(300, 200), bp_colour_map(BP_COLOUR_SPEED, 1));

    options.mode = BP_COLOUR_COLLISION;
    assert_ok(bp_world_set_substeps(world, 1)); // so that the touch comes in the last one
    assert_ok(bp_world_step(world, 1));
    draw_whole(world, options);
    assert_int_equal(canvas_pixel(100, 200), bp_colour_map(BP_COLOUR_SPEED, 0));
    assert_int_equal(canvas_pixel(300, 200), bp_colour_map(BP_COLOUR_SPEED, 1));
    assert_ok(bp_world_step(world, BP_COLOUR_GLOW_STEPS));
    draw_whole(world, options);
    assert_int_equal(canvas_pixel(300, 200), bp_colour_map(BP_COLOUR_SPEED, 0));
    bp_world_destroy(world);
}

static void pick_takes_the_ball_that_is_drawn_on_top(void **state)
{
    (void)state;
    bp_world *world = square_world(CANVAS_SIDE, BP_BOUNDARY_PERIODIC);
    add(world, 10, 200, 40, RED);
    add(world, 70, 200, 40, BLUE);
    draw_whole(world, (canvas_options){0});
    for (int x = 5; x < CANVAS_SIDE; x += 10) {
        const bp_coloured_body *hit = bp_snapshot_pick(canvas_snapshot(), (bp_point){x, 200}, 2, 0);
        assert_int_equal(hit ? hit->colour : 0, canvas_pixel(x, 200));
    }
    bp_world_destroy(world);
}

static void newest_passing_ball_stays_on_top_when_an_old_one_goes(void **state)
{
    (void)state;
    bp_world *world = square_world(CANVAS_SIDE, BP_BOUNDARY_WALLS);
    assert_ok(bp_world_set_mode(world, BP_MODE_NONE));
    add(world, 200, 200, 40, WHITE);
    add(world, 200, 200, 40, RED);
    add(world, 200, 200, 40, BLUE);
    assert_ok(bp_world_remove(world, &(uint64_t){1}, 1));
    draw_whole(world, (canvas_options){0});
    assert_int_equal(canvas_pixel(200, 200), BLUE);
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ball_of_any_size_has_its_place_and_its_area),
                                       cmocka_unit_test(disc_is_round_and_has_exactly_its_colour),
                                       cmocka_unit_test(crowd_shows_its_density_and_colour_at_every_zoom),
                                       cmocka_unit_test(far_crowd_gains_light_and_near_one_does_not),
                                       cmocka_unit_test(large_ball_among_pixel_sums_is_the_only_one_listed),
                                       cmocka_unit_test(small_ball_is_round),
                                       cmocka_unit_test(ball_whose_centre_is_off_screen_still_shows),
                                       cmocka_unit_test(small_ball_slides_off_screen_without_vanishing),
                                       cmocka_unit_test(ball_across_a_periodic_corner_shows_in_all_four),
                                       cmocka_unit_test(far_corner_of_a_huge_box_does_not_jitter),
                                       cmocka_unit_test(map_follows_speed_mass_and_collisions),
                                       cmocka_unit_test(newest_passing_ball_stays_on_top_when_an_old_one_goes),
                                       cmocka_unit_test(pick_takes_the_ball_that_is_drawn_on_top)};
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
