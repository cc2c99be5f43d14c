// Tests that balls under gravity, with a restitution below 1, settle into a pile that then stays still: it must neither
// keep jittering nor slowly sink into itself, and must not need many substeps.
#include "engine/fixture.h"

#include <stdlib.h>

// Returns the area fraction of a pile. Its height is taken as twice that of its centre of area, which unlike the top
// ball's height is not noisy.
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

// Drops a loose lattice, lets it settle, and checks the pile over 100 more steps, which may take `max_substeps` each on
// average. The pile is about four fifths as many balls deep as the lattice has rows.
static void check_pile(size_t columns, size_t rows, double restitution, uint64_t settling_steps, uint64_t max_substeps)
{
    enum { STEPS = 100 };
    fixture_lattice lattice = {columns, rows, .spacing = 2.4, .radius_spread = 0.2, .speed = 0.5, .seed = 7};
    size_t count = columns * rows;
    double width = (double)columns * lattice.spacing;
    bp_world *world = fixture_box(width, 4 * (double)rows, BP_BOUNDARY_WALLS);
    fixture_set_physics(world, restitution, 1);
    fixture_add_lattice(world, lattice);
    assert_ok(bp_world_step(world, settling_steps));
    double settled = area_fraction(world, width);
    uint64_t substeps = fixture_substeps_taken(world, STEPS);

    double fraction = area_fraction(world, width);
    double deepest = fixture_deepest_overlap(world);
    double speed = rms_speed(world);
    print_message("%zu balls, restitution %g: area fraction %.4f, then %.4f; overlap %.4f; speed %.4f; %.1f substeps\n",
                  count, restitution, settled, fraction, deepest, speed, (double)substeps / STEPS);
    assert_near(fraction, 0.82, 0.04);
    assert_near(fraction, settled, 0.001);
    assert_true(deepest < 0.05);
    assert_true(speed < 0.01);
    assert_true(substeps <= max_substeps * STEPS);
    assert_int_equal(bp_world_warnings(world), 0);
    fixture_assert_intact(world, count);
    bp_world_destroy(world);
}

static void five_thousand_balls_settle(void **state)
{
    (void)state;
    check_pile(100, 50, 0.5, 900, 10);
}

static void an_inelastic_pile_does_not_sink(void **state)
{
    (void)state;
    check_pile(12, 50, 0, 900, 10);
}

static void a_nearly_elastic_pile_does_not_jitter(void **state)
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
        bp_world *world = fixture_box(20, 20, BP_BOUNDARY_WALLS);
        fixture_set_physics(world, restitutions[index], 1);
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
        cmocka_unit_test(five_thousand_balls_settle),
        cmocka_unit_test(an_inelastic_pile_does_not_sink),
        cmocka_unit_test(a_nearly_elastic_pile_does_not_jitter),
        cmocka_unit_test(a_pile_two_hundred_deep_is_still),
        cmocka_unit_test(a_single_ball_comes_to_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
