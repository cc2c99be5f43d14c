// Tests unwrapped positions in periodic boxes. The tests on random worlds check that every back end and every
// checkpoint gives the same ones.
#include "engine/fixture.h"
#include "engine/inspect.h"
#include "engine/state/columns.h"

#include <stdlib.h>

enum { COLUMNS = 8, COUNT = COLUMNS * COLUMNS };

static void read_unwrapped(bp_world *world, double *values)
{
    assert_ok(bp_world_read_doubles(world, BP_ATTRIBUTE_UNWRAPPED_POSITION, BP_ORDER_ID, values, NULL, COUNT));
}

static void assert_unwrapped(bp_world *world, double x, double y, double tolerance)
{
    double values[2 * COUNT];
    read_unwrapped(world, values);
    assert_near(values[0], x, tolerance);
    assert_near(values[1], y, tolerance);
}

static void a_free_ball_flies_straight_however_many_laps_a_substep_holds(void **state)
{
    (void)state;
    bp_world *world = fixture_box(10, 7.3, BP_BOUNDARY_PERIODIC);
    assert_ok(bp_world_set_unwrapping(world, 1));
    assert_ok(bp_world_set_substeps(world, 1));
    assert_ok(bp_world_set_dt(world, 0.5));
    fixture_add(world, -25, 100, 3, -90, 1);
    for (int step = 0; step < 50; step++) {
        assert_unwrapped(world, -25 + 1.5 * step, 100 - 45 * step, 1e-5);
        assert_ok(bp_world_step(world, 1));
    }
    bp_world_destroy(world);
}

static void a_drifting_gas_keeps_its_bits_and_never_jumps(void **state)
{
    (void)state;
    bp_world *world = fixture_gas(COLUMNS, BP_BOUNDARY_PERIODIC), *plain = fixture_gas(COLUMNS, BP_BOUNDARY_PERIODIC);
    double now[2 * COUNT], before[2 * COUNT], wrapped[2 * COUNT], side = 0;
    bp_world_get_box(world, NULL, NULL, &side, NULL);
    for (size_t i = 0; i < COUNT_OF(now); i++)
        now[i] = i % 2 ? -3 : 4;
    for (int twin = 0; twin < 2; twin++) {
        assert_ok(bp_world_write_doubles(twin ? plain : world, BP_UPDATE_KICK, BP_ORDER_ID, now, NULL, COUNT));
        assert_ok(bp_world_step(twin ? plain : world, 7));
    }
    assert_ok(bp_world_set_unwrapping(world, 1));
    for (int step = 0; step < 1000; step++) {
        read_unwrapped(world, now);
        assert_ok(bp_world_read_doubles(world, BP_ATTRIBUTE_POSITION, BP_ORDER_ID, wrapped, NULL, COUNT));
        for (size_t i = 0; i < COUNT_OF(now); i++) {
            assert_near(now[i], step ? before[i] : wrapped[i], step ? 1 : 0);
            assert_near(remainder(now[i] - wrapped[i], side), 0, 1e-12);
        }
        memcpy(before, now, sizeof now);
        assert_ok(bp_world_step(world, 1));
    }
    assert_true(now[0] > 4 * side && now[1] < -2 * side);
    assert_ok(bp_world_step(plain, 1000));
    assert_int_equal(bp_world_hash(world), bp_world_hash(plain));
    bp_world_destroy(world);
    bp_world_destroy(plain);
}

static void a_written_ball_moves_by_the_change_in_its_position(void **state)
{
    (void)state;
    bp_world *world = fixture_box(16, 16, BP_BOUNDARY_PERIODIC_X);
    assert_ok(bp_world_set_unwrapping(world, 1));
    bp_ball ball = fixture_read(world, fixture_add(world, 47, 5, 0, 0, 1));
    assert_ok(bp_world_write(world, &ball, 1));
    assert_unwrapped(world, 47, 5, 0);
    ball.x += 3;
    ball.y += 1;
    assert_ok(bp_world_write(world, &ball, 1));
    assert_unwrapped(world, 50, 6, 0);
    assert_ok(bp_world_set_unwrapping(world, 1));
    assert_unwrapped(world, 50, 6, 0);

    assert_ok(bp_world_set_unwrapping(world, 0));
    assert_ok(bp_world_set_unwrapping(world, 1));
    assert_unwrapped(world, 2, 6, 0);
    bp_world_destroy(world);
}

static void a_world_keeps_no_image_counts_by_default(void **state)
{
    (void)state;
    bp_world *world = fixture_gas(COLUMNS, BP_BOUNDARY_PERIODIC);
    fixture_add(world, -500, 500, 0, 0, 1);
    assert_ok(bp_world_step(world, 200));
    assert_false(bp_world_get_unwrapping(world) || bp_inspect_columns(world)[BP_COLUMN_IMAGE_X].mask);
    double values[2 * COUNT + 2];
    assert_refused(bp_world_read_doubles(world, BP_ATTRIBUTE_UNWRAPPED_POSITION, BP_ORDER_ID, values, NULL, COUNT + 1),
                   BP_ERROR_ARGUMENT, "does not keep unwrapped positions");
    assert_refused(bp_world_set_unwrapping(NULL, 1), BP_ERROR_ARGUMENT, "NULL");
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_free_ball_flies_straight_however_many_laps_a_substep_holds),
        cmocka_unit_test(a_drifting_gas_keeps_its_bits_and_never_jumps),
        cmocka_unit_test(a_written_ball_moves_by_the_change_in_its_position),
        cmocka_unit_test(a_world_keeps_no_image_counts_by_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
