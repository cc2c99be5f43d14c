// Tests the detection of jams. Elastic balls that a moving wall squeezes heat without limit, and need ever more
// substeps. The step must soon fail with BP_ERROR_JAMMED and name that wall, whatever else the world holds.
#include "engine/fixture.h"

// Returns a gas with a piston, the wall with id 4, that moves in from the right until the time `until`. At time 28.4
// the space that is left would equal the area of the balls.
static bp_world *gas_before_a_piston(size_t columns, size_t rows, double until)
{
    bp_world *world = fixture_box(5 * (double)columns + 2, 5 * (double)rows, BP_BOUNDARY_WALLS);
    fixture_add_lattice(world, (fixture_lattice){columns, rows, .spacing = 5, .speed = 2, .seed = 6});
    double x = 5 * (double)columns + 1;
    uint32_t piston = fixture_add_wall(world, &(bp_line){x, 0, x, 5 * (double)rows}, 1, 0);
    fixture_move_wall(world, piston, -(x - (double)columns * BP_PI / 5) / 28.4, 0, until);
    return world;
}

static void a_wall_that_jams_elastic_balls_stops_the_step(void **state)
{
    (void)state;
    for (size_t columns = 3; columns <= 13; columns += 10) { // with look-ahead, and without
        bp_world *world = gas_before_a_piston(columns, 6, INFINITY);
        double energy = fixture_energy(world);
        assert_refused(bp_world_step(world, 1000), BP_ERROR_JAMMED, "the wall with id 4 has jammed");
        assert_in_range(bp_world_total(world, BP_TOTAL_SUBSTEPS), 1000, 1000000);
        assert_near(bp_world_measure(world, BP_QUANTITY_TIME), columns == 3 ? 26 : 27.5, 0.9);
        assert_near(fixture_total_work(world) / (fixture_energy(world) - energy), 1, 1e-4);
        fixture_assert_intact(world, 6 * columns);
        // The run can go on once the piston is pulled back.
        fixture_move_wall(world, 4, 1000, 0, bp_world_measure(world, BP_QUANTITY_TIME) + 0.001);
        assert_ok(bp_world_set_dt(world, 0.001));
        assert_ok(bp_world_step(world, 2));
        bp_world_destroy(world);
    }
}

// The piston stops at an area fraction of 0.76, which must not count as a jam in one step or in 280.
static void a_wall_may_compress_a_gas_almost_to_a_jam(void **state)
{
    (void)state;
    for (uint64_t steps = 1; steps <= 280; steps *= 280) {
        bp_world *world = gas_before_a_piston(13, 6, 27.15);
        assert_ok(bp_world_set_dt(world, 28.0 / (double)steps));
        assert_ok(bp_world_step(world, steps));
        bp_world_destroy(world);
    }
}

// Returns a large box with three balls in a narrow channel along its floor. A piston, the wall with id 5, moves along
// the channel and would jam them at about time 4.
static bp_world *three_balls_in_a_channel(void)
{
    bp_world *world = fixture_box(120, 120, BP_BOUNDARY_WALLS);
    fixture_add_lattice(world, (fixture_lattice){3, 1, .spacing = 2.6, .speed = 1, .seed = 2});
    fixture_add_wall(world, &(bp_line){0, 2.6, 120, 2.6}, 1, 0);
    fixture_move_wall(world, fixture_add_wall(world, &(bp_line){9.8, 0, 9.8, 2.6}, 1, 0), -1, 0, INFINITY);
    return world;
}

// Checks that three_balls_in_a_channel jams within this many substeps, but not too early. Destroys the world.
static void assert_jams_soon(bp_world *world, uint64_t max_substeps)
{
    bp_status status = BP_OK;
    while (status == BP_OK && bp_world_total(world, BP_TOTAL_SUBSTEPS) < max_substeps &&
           bp_world_total(world, BP_TOTAL_STEPS) < 200)
        status = bp_world_step(world, 1);
    assert_refused(status, BP_ERROR_JAMMED, "the wall with id 5 has jammed");
    assert_true(bp_world_measure(world, BP_QUANTITY_TIME) > 3.7);
    bp_world_destroy(world);
}

// Above the channel are 1,225 free balls, large or small, with gravity or without.
static void other_balls_do_not_hide_a_jam(void **state)
{
    (void)state;
    for (int variant = 0; variant < 4; variant++) {
        bp_world *world = three_balls_in_a_channel();
        assert_ok(bp_world_set_gravity(world, 0, variant & 1 ? -1 : 0));
        uint64_t stream = 1;
        for (int row = 0; row < 35; row++)
            for (int column = 0; column < 35; column++)
                fixture_add(world, 3 + 3 * column, 5 + 3 * row, fixture_random(&stream, -1, 1), 0,
                            variant & 2 ? 0.1 : 1);
        assert_jams_soon(world, 100000);
    }
}

// The tiny ball raises the number of substeps that speed needs, against which the overlaps are compared.
static void a_tiny_ball_does_not_hide_a_jam(void **state)
{
    (void)state;
    bp_world *world = gas_before_a_piston(13, 6, INFINITY);
    fixture_add(world, 66.5, 10, 0, 0, 0.05);
    assert_refused(bp_world_step(world, 560), BP_ERROR_JAMMED, "the wall with id 4 has jammed");
    assert_in_range(bp_world_total(world, BP_TOTAL_SUBSTEPS), 1000, 200000);
    bp_world_destroy(world);
}

// The wall with id 6 does far more work than the piston, by lifting a very heavy ball, but stops long before the jam.
static void a_wall_that_worked_earlier_is_not_blamed(void **state)
{
    (void)state;
    bp_world *world = three_balls_in_a_channel();
    fixture_move_wall(world, fixture_add_wall(world, &(bp_line){10, 30, 50, 30}, 1, 0), 0, 1, 0.5);
    uint64_t lifted = 0;
    assert_ok(bp_world_add(world, &(bp_ball){.x = 30, .y = 31.1, .radius = 1, .mass = 1e12}, 1, &lifted));
    assert_ok(bp_world_step(world, 5));
    assert_true(fixture_read_wall(world, 6).work > 1e12);
    assert_ok(bp_world_remove(world, &lifted, 1));
    assert_jams_soon(world, 1000000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_that_jams_elastic_balls_stops_the_step),
        cmocka_unit_test(a_wall_may_compress_a_gas_almost_to_a_jam),
        cmocka_unit_test(other_balls_do_not_hide_a_jam),
        cmocka_unit_test(a_tiny_ball_does_not_hide_a_jam),
        cmocka_unit_test(a_wall_that_worked_earlier_is_not_blamed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
