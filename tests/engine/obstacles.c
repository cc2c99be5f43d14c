// Tests balls against obstacles. Single bounces must match their closed forms, the work that the walls report must
// equal the change of energy, no ball may pass through a line, and a ball that walls trap must not hang the step.
#include "engine/fixture.h"

#include <stdbool.h>
#include <stdlib.h>

// The ball and the peg both have a radius of 0.5. They touch at time 2.6, with the ball at (9.2, 10.6) and the peg's
// normal at (-0.8, 0.6). The ball then flies on for 1.4.
static void a_ball_leaves_a_peg_as_the_closed_form_says(void **state)
{
    (void)state;
    for (bp_mode mode = BP_MODE_ELASTIC; mode <= BP_MODE_NONE; mode++) {
        bp_world *world = fixture_box(20, 20, BP_BOUNDARY_WALLS);
        assert_ok(bp_world_set_mode(world, mode));
        assert_ok(bp_world_set_dt(world, 4));
        assert_ok(bp_world_set_recording(world, true));
        uint32_t peg = fixture_add_wall(world, &(bp_line){10, 10, 10, 10}, 1, 1);
        uint64_t id = fixture_add(world, 4, 10.6, 2, 0, 0.5);
        assert_ok(bp_world_step(world, 1));
        bp_ball ball = fixture_read(world, id);
        assert_near(ball.vx, -0.56, 1e-6);
        assert_near(ball.vy, 1.92, 1e-6);
        assert_near(ball.x, 9.2 - 0.56 * 1.4, 1e-5);
        assert_near(ball.y, 10.6 + 1.92 * 1.4, 1e-5);

        size_t count = 0;
        const bp_collision *hit = bp_world_collisions(world, &count);
        assert_int_equal(count, 1);
        assert_true(hit->second == BP_NO_BALL && *bp_world_collision_walls(world, NULL) == peg);
        const double got[] = {hit->x, hit->y, hit->normal_x, hit->normal_y, hit->impulse, hit->time};
        const double wanted[] = {9.6, 10.3, 0.8, -0.6, 3.2, 2.6};
        for (size_t i = 0; i < COUNT_OF(got); i++)
            assert_near(got[i], wanted[i], 1e-5);
        bp_wall wall = fixture_read_wall(world, peg);
        assert_true(wall.collisions == 1 && wall.work == 0);
        assert_near(wall.impulse_x, 2.56, 1e-5);
        assert_near(wall.impulse_y, -1.92, 1e-5);
        assert_int_equal(bp_world_total(world, BP_TOTAL_WALL_COLLISIONS), 1);
        bp_world_destroy(world);
    }
}

// The ball and the line close at a speed of 3, and meet at time 1.5 with the ball at x = 7. It leaves at the line's
// speed plus half the closing speed, which is 2.5.
static void a_moving_line_does_the_work_of_the_closed_form(void **state)
{
    (void)state;
    bp_world *world = fixture_box(20, 20, BP_BOUNDARY_WALLS);
    uint32_t paddle = fixture_add_wall(world, &(bp_line){5, 0, 5, 20}, 1, 0);
    fixture_move_wall(world, paddle, 1, 0, 2);
    bp_wall wall = fixture_read_wall(world, paddle);
    wall.restitution = 0.5;
    assert_ok(bp_world_write_wall(world, &wall));
    uint64_t id = fixture_add(world, 10, 5, -2, 1, 0.5);
    assert_ok(bp_world_step(world, 60));
    bp_ball ball = fixture_read(world, id);
    assert_near(ball.vx, 2.5, 1e-6);
    assert_near(ball.x, 7 + 2.5 * 1.5, 1e-5);
    assert_near(ball.y, 8, 1e-5);
    assert_near(fixture_read_wall(world, paddle).work, (2.5 * 2.5 - 4) / 2, 1e-6);
    assert_near(fixture_read_wall(world, paddle).impulse_x, -4.5, 1e-6);
    bp_line line;
    assert_ok(bp_world_read_wall_lines(world, paddle, &line, 1));
    assert_true(line.x1 == 7 && line.x2 == 7 && fixture_read_wall(world, paddle).x == 2);
    bp_world_destroy(world);
}

static void an_obstacle_repeats_with_a_periodic_box(void **state)
{
    (void)state;
    bp_world *world = fixture_box(20, 20, BP_BOUNDARY_PERIODIC_X);
    fixture_add_wall(world, &(bp_line){0.25, 0, 0.25, 20}, 1, 0);
    uint64_t id = fixture_add(world, 17.75, 5, 1, 0, 1);
    assert_ok(bp_world_step(world, 60));
    assert_near(fixture_read(world, id).x, 17.75, 1e-5);
    assert_near(fixture_read(world, id).vx, -1, 0);
    bp_world_destroy(world);
}

// The gas has a moving wall, a shaking one, a hot one and a lossy one, all at once.
static void the_walls_work_is_the_change_of_energy(void **state)
{
    (void)state;
    bp_world *world = fixture_box(66, 90, BP_BOUNDARY_WALLS);
    fixture_set_physics(world, 1, 0.2);
    fixture_add_lattice(world, (fixture_lattice){20, 20, .spacing = 3.3, .radius_spread = 0.3, .speed = 2, .seed = 5});
    fixture_move_wall(world, fixture_add_wall(world, &(bp_line){0, 85, 66, 80}, 1, 0), 0, -0.3, 40);
    bp_wall shaken = fixture_read_wall(world, fixture_add_wall(world, &(bp_line){10, 68, 30, 68}, 1, 1));
    shaken.shake_x = shaken.shake_y = 0.5;
    shaken.shake_period = 2;
    shaken.until = 10;
    assert_ok(bp_world_write_wall(world, &shaken));
    bp_wall hot = fixture_read_wall(world, BP_WALL_BOTTOM), lossy = fixture_read_wall(world, BP_WALL_LEFT);
    hot.temperature = 20;
    lossy.restitution = 0.5;
    assert_ok(bp_world_write_wall(world, &hot));
    assert_ok(bp_world_write_wall(world, &lossy));
    double energy = fixture_energy(world);
    assert_ok(bp_world_step(world, 400));
    assert_true(fixture_read_wall(world, BP_WALL_BOTTOM).work > 0.1 * energy &&
                fixture_read_wall(world, BP_WALL_LEFT).work < 0);
    assert_near(fixture_energy(world) - energy, fixture_total_work(world), 1e-5 * energy);
    bp_world_destroy(world);
}

// In the corner a ball bounces more often in one substep than rules/move.c follows (MAX_BOUNCES).
static void the_walls_work_is_the_change_of_energy_in_a_hot_sharp_corner(void **state)
{
    (void)state;
    bp_world *world = fixture_box(40, 60, BP_BOUNDARY_WALLS);
    fixture_set_physics(world, 1, 20);
    assert_ok(bp_world_set_dt(world, 0.5));
    bp_wall wedge =
        fixture_read_wall(world, fixture_add_wall(world, (bp_line[]){{10, 60, 20, 1}, {20, 1, 30, 60}}, 2, 0));
    wedge.temperature = 5;
    assert_ok(bp_world_write_wall(world, &wedge));
    for (int ball = 0; ball < 8; ball++)
        fixture_add(world, 19 + 0.3 * ball, 30 + 3 * ball, 0, 0, 1);
    double energy = fixture_energy(world);
    assert_ok(bp_world_step(world, 400));
    assert_near(fixture_energy(world) - energy, fixture_total_work(world), 1e-5 * energy);
    bp_world_destroy(world);
}

static void a_wall_that_needs_too_many_substeps_is_given_as_the_cause(void **state)
{
    (void)state;
    bp_world *world = fixture_box(20, 20, BP_BOUNDARY_WALLS);
    fixture_add(world, 10, 10, 1, 0, 1);
    bp_wall peg = fixture_read_wall(world, fixture_add_wall(world, &(bp_line){5, 2, 5, 2}, 1, 0));
    fixture_move_wall(world, peg.id, 1e12, 0, INFINITY);
    assert_refused(bp_world_step(world, 1), BP_ERROR_LIMIT, "a wall has speed 1e+12");
    peg.shake_x = 1e-9;
    peg.shake_period = 1e-9;
    assert_ok(bp_world_write_wall(world, &peg));
    assert_refused(bp_world_step(world, 1), BP_ERROR_LIMIT, "a wall shakes with the period 1e-09");
    bp_world_destroy(world);
}

static void elastic_balls_keep_their_energy_on_slopes_and_pegs(void **state)
{
    (void)state;
    static const bp_line bowl[] = {{0, 12, 9, 1}, {9, 1, 20, 6}, {6, 14, 6, 14}, {13, 12, 13, 12}};
    for (size_t columns = 2; columns <= 8; columns += 3) {
        bp_world *world = fixture_box(20, 60, BP_BOUNDARY_WALLS);
        fixture_set_physics(world, 1, 5);
        fixture_add_wall(world, bowl, COUNT_OF(bowl), 0.4);
        bp_ball *balls =
            fixture_lattice_balls((fixture_lattice){columns, columns, .spacing = 2.5, .radius_spread = 0.2, .seed = 2});
        for (size_t i = 0; i < columns * columns; i++) {
            balls[i].y += 16;
            balls[i].mass *= i % 3 ? 1 : 20;
        }
        assert_ok(bp_world_add(world, balls, columns * columns, NULL));
        free(balls);
        double energy = fixture_energy(world);
        assert_ok(bp_world_step(world, 2000));
        assert_near(fixture_energy(world), energy, 1e-4 * energy);
        bp_world_destroy(world);
    }
}

// Returns the smallest distance of any ball's centre above a V, measured along the normal of the nearer arm. The V has
// its tip at (x, y), and its arms have this slope.
static double lowest_height_above_vee(bp_world *world, double x, double y, double slope)
{
    bp_ball *balls = fixture_read_all(world);
    double lowest = INFINITY;
    for (size_t i = 0; i < bp_world_count(world); i++)
        lowest = fmin(lowest, (balls[i].y - y - slope * fabs(balls[i].x - x)) / sqrt(1 + slope * slope));
    free(balls);
    return lowest;
}

// A ball of radius 0.5 is shot into a V of random sharpness, with automatic substeps and then with only one.
static void a_bullet_does_not_cross_a_line(void **state)
{
    (void)state;
    uint64_t stream = 1;
    for (uint32_t substeps = 0; substeps <= 1; substeps++)
        for (int shot = 0; shot < 200; shot++) {
            double slope = pow(10, fixture_random(&stream, -1, 1.3)),
                   speed = pow(10, fixture_random(&stream, 0, substeps ? 5 : 3));
            double run = fmin(50, 100 / slope), angle = shot % 4 ? fixture_random(&stream, -1, 1) : 0;
            bp_world *world = fixture_box(100, 100, BP_BOUNDARY_WALLS);
            assert_ok(bp_world_set_substeps(world, substeps));
            fixture_set_physics(world, shot % 3 / 2.0, 0);
            fixture_add_wall(
                world, (bp_line[]){{50 - run, 10 + run * slope, 50, 10}, {50, 10, 50 + run, 10 + run * slope}}, 2, 0);
            fixture_add(world, 50, 90, speed * sin(angle), -speed * cos(angle), 0.5);
            for (int step = 0; step < 10; step++) {
                assert_ok(bp_world_step(world, 1));
                if (!(lowest_height_above_vee(world, 50, 10, slope) > 0.4999))
                    fail_msg("shot %d, step %d: slope %g, speed %g, height %g", shot, step, slope, speed,
                             lowest_height_above_vee(world, 50, 10, slope));
            }
            bp_world_destroy(world);
        }
}

static void a_pile_rests_in_a_sharp_corner_that_bears_its_weight(void **state)
{
    (void)state;
    bp_world *world = fixture_box(20, 200, BP_BOUNDARY_WALLS);
    fixture_set_physics(world, 0.3, 1);
    bp_line pieces[16]; // each arm of the V is cut in eight, so that balls also meet the joints
    for (int i = 0; i < 16; i++)
        pieces[i] = (bp_line){1.25 * i, 2 + 5 * abs(i - 8), 1.25 * (i + 1), 2 + 5 * abs(i - 7)};
    uint32_t vee = fixture_add_wall(world, pieces, COUNT_OF(pieces), 0);
    bp_ball *balls =
        fixture_lattice_balls((fixture_lattice){8, 45, .spacing = 2.5, .radius_spread = 0.2, .speed = 0.5, .seed = 3});
    double weight = 0;
    for (size_t i = 0; i < 360; i++) {
        balls[i].y += 44;
        weight += balls[i].mass;
    }
    assert_ok(bp_world_add(world, balls, 360, NULL));
    free(balls);
    for (int tens = 0; tens < 120; tens++) {
        assert_ok(bp_world_step(world, 10));
        assert_int_equal(bp_world_warnings(world) & BP_WARNING_CRUSHED, 0);
        assert_true(lowest_height_above_vee(world, 10, 2, 4) > 0.79); // the smallest radius is 0.8
    }
    // Over 100 steps, a time of 5, the mean force on the V must be the pile's weight, and the RMS speed must be near 0.
    double impulse = fixture_read_wall(world, vee).impulse_y;
    assert_ok(bp_world_step(world, 100));
    assert_near((impulse - fixture_read_wall(world, vee).impulse_y) / 5, weight, 0.01 * weight);
    assert_near(sqrt(2 * bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY) / weight), 0, 0.01);
    bp_world_destroy(world);
}

// The paddle leans forward, so it also presses the balls into a sharp corner with the floor. Each bit of `variant`
// switches one setting.
static void no_ball_gets_behind_a_fast_paddle(void **state)
{
    (void)state;
    for (int variant = 0; variant < 8; variant++) {
        double speed = variant & 1 ? 300 : 3;
        bp_world *world = fixture_box(2000, 20, BP_BOUNDARY_WALLS);
        fixture_set_physics(world, variant & 2 ? 0.2 : 1, 1);
        assert_ok(bp_world_set_substeps(world, variant & 4 ? 2 : 0));
        fixture_add_lattice(world, (fixture_lattice){20, 4, .spacing = 3, .radius_spread = 0.2, .speed = 1, .seed = 4});
        uint32_t paddle = fixture_add_wall(world, &(bp_line){-45, 0, -5, 20}, 1, 0);
        fixture_move_wall(world, paddle, speed, 0, 150 / speed);
        while (bp_world_measure(world, BP_QUANTITY_TIME) < 160 / speed) {
            assert_ok(bp_world_step(world, 1));
            bp_ball *balls = fixture_read_all(world);
            for (size_t i = 0; i < 80; i++)
                assert_true(balls[i].x > fixture_read_wall(world, paddle).x - 45 + 2 * balls[i].y);
            free(balls);
        }
        bp_world_destroy(world);
    }
}

// A wall comes down on a ball. After 40 steps the gap to the floor equals the ball's diameter.
static void a_crushed_ball_gets_a_warning(void **state)
{
    (void)state;
    for (int halves = 0; halves <= 2; halves++) {
        bp_world *world = fixture_box(10, 10, BP_BOUNDARY_WALLS);
        fixture_set_physics(world, halves / 2.0, 0);
        fixture_add(world, 5, 2, 0, 0, 1);
        fixture_move_wall(world, fixture_add_wall(world, &(bp_line){0, 4, 10, 4}, 1, 0), 0, -1, INFINITY);
        assert_ok(bp_world_step(world, 39));
        assert_int_equal(bp_world_warnings(world), 0);
        assert_ok(bp_world_step(world, 60));
        assert_int_equal(bp_world_warnings(world), BP_WARNING_CRUSHED);
        fixture_assert_intact(world, 1);
        assert_in_range(bp_world_total(world, BP_TOTAL_SUBSTEPS), 99, 10000);
        bp_world_destroy(world);
    }
}

static void a_ball_leaves_an_obstacle_that_is_put_on_it(void **state)
{
    (void)state;
    bp_world *world = fixture_box(40, 40, BP_BOUNDARY_WALLS);
    uint64_t id = fixture_add(world, 20, 19, 0, 0, 1);
    fixture_add_wall(world, &(bp_line){0, 20, 40, 20}, 1, 8);
    assert_ok(bp_world_step(world, 50));
    assert_near(fixture_read(world, id).y, 15, 1e-6);
    assert_near(fixture_energy(world), 0, 0);
    bp_world_destroy(world);
}

static void a_wall_that_jumps_onto_a_ball_ejects_it_in_that_step(void **state)
{
    (void)state;
    for (int tenths = 2; tenths <= 8; tenths += 6) {
        bp_world *world = fixture_box(400, 10, BP_BOUNDARY_WALLS);
        uint64_t id = fixture_add(world, 14, 5, 0, 0, 0.5);
        bp_wall paddle = fixture_read_wall(world, fixture_add_wall(world, &(bp_line){10, 0, 10, 10}, 1, 2));
        for (int step = 0; step <= 50; step++) {
            paddle.x = 0.1 * tenths * step;
            assert_ok(bp_world_write_wall(world, &paddle));
            assert_ok(bp_world_step(world, 1));
            assert_near(fixture_read(world, id).x, fmax(14, 11.5 + paddle.x), 1e-5);
        }
        assert_near(fixture_energy(world), 0, 0);
        bp_world_destroy(world);
    }
}

// The wall meets the floor at a slope of 0.001, so a ball that stayed in their corner would move at a speed of 1,000.
static void walls_that_close_almost_flat_do_not_shoot_a_ball_out(void **state)
{
    (void)state;
    bp_world *world = fixture_box(1000, 100, BP_BOUNDARY_WALLS);
    fixture_set_physics(world, 0, 0);
    uint64_t id = fixture_add(world, 10, 1, 0, 0, 1);
    fixture_move_wall(world, fixture_add_wall(world, &(bp_line){0, 2.1, 1000, 3.1}, 1, 0), 0, -1, 0.5);
    assert_ok(bp_world_step(world, 10));
    assert_near(fixture_read(world, id).vx, 0, 100);
    assert_true(bp_world_warnings(world) & BP_WARNING_CRUSHED);
    bp_world_destroy(world);
}

static void a_step_ends_however_often_a_ball_crosses_a_periodic_box(void **state)
{
    (void)state;
    bp_world *world = fixture_box(1e6, 1e6, BP_BOUNDARY_PERIODIC);
    fixture_add_wall(world, &(bp_line){5, 5, 5, 5}, 1, 1);
    assert_ok(bp_world_set_substeps(world, 1));
    for (int ball = 0; ball < 1000; ball++)
        fixture_add(world, 50, 50 + 3 * ball, 1e14, 0, 1);
    assert_ok(bp_world_step(world, 10));
    assert_int_equal(bp_world_warnings(world), BP_WARNING_COARSE);
    fixture_assert_intact(world, 1000);
    bp_world_destroy(world);
}

// The ball starts inside a triangle that is too small for it.
static void a_ball_with_no_way_out_is_soon_left_where_it_is(void **state)
{
    (void)state;
    bp_world *world = fixture_box(20, 20, BP_BOUNDARY_WALLS);
    uint64_t id = fixture_add(world, 10, 10, 1, 0.3, 1);
    fixture_add_wall(world, (bp_line[]){{8, 9, 12, 9}, {12, 9, 10, 11.4}, {10, 11.4, 8, 9}}, 3, 0.5);
    assert_ok(bp_world_step(world, 20));
    assert_true(bp_world_warnings(world) & BP_WARNING_CRUSHED);
    assert_in_range(bp_world_total(world, BP_TOTAL_WALL_COLLISIONS), 0, 20 * 20);
    assert_near(fixture_read(world, id).x, 10, 1);
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_leaves_a_peg_as_the_closed_form_says),
        cmocka_unit_test(a_moving_line_does_the_work_of_the_closed_form),
        cmocka_unit_test(an_obstacle_repeats_with_a_periodic_box),
        cmocka_unit_test(the_walls_work_is_the_change_of_energy),
        cmocka_unit_test(the_walls_work_is_the_change_of_energy_in_a_hot_sharp_corner),
        cmocka_unit_test(a_wall_that_needs_too_many_substeps_is_given_as_the_cause),
        cmocka_unit_test(elastic_balls_keep_their_energy_on_slopes_and_pegs),
        cmocka_unit_test(a_bullet_does_not_cross_a_line),
        cmocka_unit_test(a_pile_rests_in_a_sharp_corner_that_bears_its_weight),
        cmocka_unit_test(no_ball_gets_behind_a_fast_paddle),
        cmocka_unit_test(a_crushed_ball_gets_a_warning),
        cmocka_unit_test(a_ball_leaves_an_obstacle_that_is_put_on_it),
        cmocka_unit_test(a_wall_that_jumps_onto_a_ball_ejects_it_in_that_step),
        cmocka_unit_test(walls_that_close_almost_flat_do_not_shoot_a_ball_out),
        cmocka_unit_test(a_step_ends_however_often_a_ball_crosses_a_periodic_box),
        cmocka_unit_test(a_ball_with_no_way_out_is_soon_left_where_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
