// Tests the position, thickness and colour of the walls in a rendered image.
#include "canvas.h"

static const bp_camera whole = {{200, 200}, 1};

// Returns a world with one obstacle, whose properties are stored in *wall. The box starts at x = 1000, to check that
// the renderer subtracts its corner.
static bp_world *world_with(bp_boundary boundary, bp_line line, double thickness, bp_wall *wall)
{
    bp_world *world;
    uint32_t id;
    assert_ok(bp_world_create(&world, 1000, 0, CANVAS_SIDE, CANVAS_SIDE, boundary));
    assert_ok(bp_world_add_wall(world, &line, 1, thickness, &id));
    assert_ok(bp_world_read_wall(world, id, wall));
    return world;
}

static bool shows_wall(int x, int y)
{
    return canvas_pixel(x, y) == bp_renderer_wall_colour(&(bp_render_style){0}, 0);
}

static void line_has_its_place_its_thickness_and_round_ends(void **state)
{
    (void)state;
    bp_wall wall;
    bp_world *world = world_with(BP_BOUNDARY_WALLS, (bp_line){1100, 300, 1200, 300}, 40, &wall);
    canvas_options options = {0};
    canvas_draw(world, &whole, &options);
    assert_true(shows_wall(150, 81) && shows_wall(150, 118) && shows_wall(81, 100) && shows_wall(218, 100));
    assert_true(canvas_pixel(150, 78) == 0 && canvas_pixel(150, 121) == 0 && canvas_pixel(83, 83) == 0);
    bp_world_destroy(world);
}

static void line_of_no_thickness_shows_at_any_zoom(void **state)
{
    (void)state;
    bp_wall wall;
    bp_world *world = world_with(BP_BOUNDARY_WALLS, (bp_line){1000, 0, 1400, 400}, 0, &wall);
    canvas_options options = {0};
    for (int decade = 0; decade <= 7; decade++) {
        canvas_draw(world, &(bp_camera){{123.4, 123.4}, pow(10, decade)}, &options);
        assert_true(shows_wall(299, 100) && canvas_pixel(302, 100) == 0 && canvas_pixel(296, 100) == 0);
    }
    bp_world_destroy(world);
}

static void moving_peg_is_drawn_where_it_was_between_steps_and_across_a_periodic_edge(void **state)
{
    (void)state;
    bp_wall wall;
    bp_world *world = world_with(BP_BOUNDARY_PERIODIC, (bp_line){1200, 200, 1200, 200}, 20, &wall);
    wall.vx = 100;
    assert_ok(bp_world_write_wall(world, &wall));
    assert_ok(bp_world_set_dt(world, 1));
    assert_ok(bp_world_step(world, 10));
    canvas_options options = {0};
    canvas_draw(world, &whole, &options);
    assert_true(shows_wall(8, 200) && shows_wall(391, 200) && !shows_wall(200, 200));
    options.style.lag = 0.5;
    canvas_draw(world, &whole, &options);
    assert_near(canvas_measure(CANVAS, 0).centre.x, 350, 0.05);
    bp_world_destroy(world);
}

static void hot_wall_is_red_and_cold_side_is_blue(void **state)
{
    (void)state;
    bp_wall wall;
    bp_world *world = world_with(BP_BOUNDARY_WALLS, (bp_line){1200, 200, 1200, 200}, 20, &wall);
    wall.temperature = 3;
    assert_ok(bp_world_write_wall(world, &wall));
    assert_ok(bp_world_write_wall(world, &(bp_wall){.id = BP_WALL_TOP, .restitution = -1, .temperature = 1}));
    canvas_options options = {0};
    options.style.hot_threshold = 2;
    canvas_draw(world, &whole, &options);
    assert_true(bp_colour_channel(canvas_pixel(200, 200), 0) > 2 * bp_colour_channel(canvas_pixel(200, 200), 2));
    assert_true(bp_colour_channel(canvas_pixel(200, 1), 2) > 2 * bp_colour_channel(canvas_pixel(200, 1), 0));
    assert_int_equal(canvas_pixel(200, 398), 0);
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_has_its_place_its_thickness_and_round_ends),
        cmocka_unit_test(line_of_no_thickness_shows_at_any_zoom),
        cmocka_unit_test(moving_peg_is_drawn_where_it_was_between_steps_and_across_a_periodic_edge),
        cmocka_unit_test(hot_wall_is_red_and_cold_side_is_blue)};
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
