// Balls under gravity with a restitution below 1 must settle, and then neither boil nor sink.
#include "engine/fixture.h"

#include <stdlib.h>

static bp_world *falling_world(double width, double height, double restitution)
{
    bp_world *world = fixture_box(width, height, BP_BOUNDARY_WALLS);
    assert_ok(bp_world_set_gravity(world, 0, -1));
    assert_ok(bp_world_set_restitution(world, restitution));
    assert_ok(bp_world_set_wall_restitution(world, restitution));
    return world;
}

// The balls' area over that of a slab with the same centre of area.
static double area_fraction(bp_world *world, double width)
{
    bp_ball *balls = fixture_read_all(world);
    double area = 0, moment = 0;
    for (size_t index = 0; index < bp_world_count(world); index++) {
        area += BP_PI * balls[index].radius * balls[index].radius;
        moment += BP_PI * balls[index].radius * balls[index].radius * balls[index].y;
    }
    free(balls);
    return area / (width * 2 * moment / area);
}

static double rms_speed(bp_world *world)
{
    bp_ball *balls = fixture_read_all(world);
    double sum = 0;
    for (size_t index = 0; index < bp_world_count(world); index++)
        sum += balls[index].vx * balls[index].vx + balls[index].vy * balls[index].vy;
    free(balls);
    return sqrt(sum / (double)bp_world_count(world));
}

// Loose rows settle to four fifths as many.
static void check_pile(size_t columns, size_t rows, double restitution, uint64_t settling_steps, uint64_t most_substeps)
{
    enum { STEPS = 100 };
    fixture_lattice lattice = {columns, rows, .spacing = 2.4, .radius_spread = 0.2, .speed = 0.5, .seed = 7};
    size_t count = columns * rows;
    double width = (double)columns * lattice.spacing;
    bp_world *world = falling_world(width, 4 * (double)rows, restitution);
    fixture_add_lattice(world, lattice);
    assert_ok(bp_world_step(world, settling_steps));
    double settled = area_fraction(world, width);
    uint64_t substeps = bp_world_total(world, BP_TOTAL_SUBSTEPS);
    assert_ok(bp_world_step(world, STEPS));
    substeps = bp_world_total(world, BP_TOTAL_SUBSTEPS) - substeps;

    double fraction = area_fraction(world, width), deepest = 0;
    double speed = rms_speed(world);
    assert_ok(bp_world_measure_overlap(world, 0, NULL, NULL, &deepest));
    print_message("%zu balls, restitution %g: area fraction %.4f, then %.4f; overlap %.4f; speed %.4f; %.1f substeps\n",
                  count, restitution, settled, fraction, deepest, speed, (double)substeps / STEPS);
    assert_near(fraction, 0.82, 0.04);
    assert_near(fraction, settled, 0.001);
    assert_true(deepest < 0.05);
    assert_true(speed < 0.01);
    assert_true(substeps <= most_substeps * STEPS);
    assert_int_equal(bp_world_warnings(world), 0);
    fixture_assert_whole(world, count);
    bp_world_destroy(world);
}

static void five_thousand_balls_settle(void **state)
{
    (void)state;
    check_pile(100, 50, 0.5, 900, 10);
}

static void a_dead_pile_does_not_sink(void **state)
{
    (void)state;
    check_pile(12, 50, 0, 900, 10);
}

static void a_lively_pile_does_not_boil(void **state)
{
    (void)state;
    check_pile(12, 50, 0.9, 1500, 10);
}

static void a_pile_two_hundred_deep_is_still(void **state)
{
    (void)state;
    check_pile(8, 250, 0.5, 2000, 25);
}

static void a_single_ball_comes_to_rest(void **state)
{
    (void)state;
    static const double restitutions[] = {0, 0.3, 0.5, 0.9};
    for (size_t index = 0; index < COUNT_OF(restitutions); index++) {
        bp_world *world = falling_world(20, 20, restitutions[index]);
        uint64_t id = fixture_add(world, 10, 9, 0, 0, 1);
        assert_ok(bp_world_step(world, 3000)); // an ideal ball of restitution 0.9 has stopped after 1,520
        uint64_t bounces = bp_world_total(world, BP_TOTAL_WALL_COLLISIONS);
        for (int step = 0; step < 100; step++) {
            assert_ok(bp_world_step(world, 1));
            assert_near(fixture_read(world, id).y, 1, 1e-6);
            assert_near(fixture_read(world, id).vy, 0, 1e-3);
        }
        assert_int_equal(bp_world_total(world, BP_TOTAL_WALL_COLLISIONS), bounces);
        bp_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_thousand_balls_settle),  cmocka_unit_test(a_dead_pile_does_not_sink),
        cmocka_unit_test(a_lively_pile_does_not_boil), cmocka_unit_test(a_pile_two_hundred_deep_is_still),
        cmocka_unit_test(a_single_ball_comes_to_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
