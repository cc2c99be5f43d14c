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
        area += PI * balls[index].radius * balls[index].radius;
        moment += PI * balls[index].radius * balls[index].radius * balls[index].y;
    }
    free(balls);
    return area / (width * 2 * moment / area);
}

// Fifty loose rows settle to about forty.
static void check_pile(size_t columns, double restitution, uint64_t settling_steps)
{
    fixture_lattice lattice = {columns, 50, .spacing = 2.4, .radius_spread = 0.2, .speed = 0.5, .seed = 7};
    size_t count = lattice.columns * lattice.rows;
    double width = (double)columns * lattice.spacing;
    bp_world *world = falling_world(width, 200, restitution);
    fixture_add_lattice(world, lattice);
    assert_ok(bp_world_step(world, settling_steps));
    double settled = area_fraction(world, width);
    assert_ok(bp_world_step(world, 100));

    double fraction = area_fraction(world, width), mean_overlap = 0;
    double tremor = bp_world_measure(world, BP_QUANTITY_KINETIC_ENERGY) / (double)count;
    assert_ok(bp_world_measure_overlap(world, 0, NULL, &mean_overlap, NULL));
    print_message("%zu balls, restitution %g: area fraction %.4f, then %.4f; mean overlap %.4f; energy %.4f a ball\n",
                  count, restitution, settled, fraction, mean_overlap, tremor);
    assert_near(fraction, 0.82, 0.04);
    assert_near(fraction, settled, 0.01);
    assert_true(mean_overlap < 0.02);
    assert_true(tremor < 0.02); // what would lift a ball by 2% of its radius
    fixture_assert_whole(world, count);
    bp_world_destroy(world);
}

static void five_thousand_balls_settle(void **state)
{
    (void)state;
    check_pile(100, 0.5, 400);
}

static void a_dead_pile_does_not_sink(void **state)
{
    (void)state;
    check_pile(12, 0, 400);
}

static void a_lively_pile_does_not_boil(void **state)
{
    (void)state;
    check_pile(12, 0.9, 900);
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
        cmocka_unit_test(five_thousand_balls_settle),
        cmocka_unit_test(a_dead_pile_does_not_sink),
        cmocka_unit_test(a_lively_pile_does_not_boil),
        cmocka_unit_test(a_single_ball_comes_to_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
