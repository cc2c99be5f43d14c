// What a frame is told of a world: its figures, its scales, and its past.
#include "analysis/theory.h"
#include "stages.h"
#include "viewer/edit.h"

static bp_moment moment;
static bp_outlook outlook;

static int set_up(void **state)
{
    (void)state;
    outlook = (bp_outlook){.lens = {{{100, 100}, 2}, 400, 400, .shade = BP_SHADE_SPEED}, .inspected = BP_NO_BALL};
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    bp_stage_free_moment(&moment);
    return 0;
}

static void advance(bp_stage *stage, int steps)
{
    for (int step = 0; step < steps; step++)
        assert_ok(bp_stage_step(stage));
    bp_stage_close_interval(stage, 1);
    assert_ok(bp_stage_capture(stage, &outlook, &moment));
}

// Where the typical ball then lies on the map of speeds.
static double look_after(bp_stage *stage, bp_edit edit)
{
    char notice[BP_NOTICE_SIZE];
    bp_edit_apply(&(bp_editor){0}, stage, &edit, false, notice);
    advance(stage, 0);
    return bp_shading_share(&moment.scales, BP_SHADE_SPEED, moment.snapshots[0].population.speed);
}

static void cooler_always_looks_cooler_until_the_scale_is_set_anew(void **state)
{
    (void)state;
    bp_stage stage;
    open_stage(&stage, "gas", "balls=300 threads=1", false);
    double first = look_after(&stage, (bp_edit){BP_EDIT_HEAT, .amount = 1});
    double last = look_after(&stage, (bp_edit){BP_EDIT_HEAT, .amount = 50});
    assert_true(last > 1.4 * first && last < 1);
    for (int cooling = 0; cooling < 20; cooling++) {
        double share = look_after(&stage, (bp_edit){BP_EDIT_HEAT, .amount = 0.5});
        assert_true(share < 0.75 * last);
        last = share;
    }
    assert_near(look_after(&stage, (bp_edit){.kind = BP_EDIT_RESCALE}), first, 0.07);
    assert_near(look_after(&stage, (bp_edit){.kind = BP_EDIT_RESTART}), first, 0);
    bp_stage_close(&stage);
}

static void settled_pile_is_dark_even_when_first_seen(void **state)
{
    (void)state;
    bp_stage stage;
    open_stage(&stage, "pile", "balls=100 threads=1", false);
    advance(&stage, 1000);
    assert_true(look_after(&stage, (bp_edit){.kind = BP_EDIT_RESCALE}) < 0.02);
    bp_stage_close(&stage);
}

static void pressure_is_that_of_hard_discs_and_joins_the_strip(void **state)
{
    (void)state;
    bp_stage stage;
    open_stage(&stage, "gas", "balls=2000 boundary=periodic temperature=2 threads=1", false);
    advance(&stage, 200);
    advance(&stage, 400);
    const bp_readout *readout = &moment.readouts[0];
    double expected = 0.3 / BP_THEORY_PI * 2 * bp_theory_compressibility(0.3);
    assert_near(readout->now[BP_GAUGE_PRESSURE], expected, 0.02 * expected);
    assert_int_equal(readout->past.count, 2);
    assert_near(readout->past.entries[1].time, 30, 1e-9);
    assert_near(readout->past.entries[1].values[BP_GAUGE_ENERGY], 2 * 1999, 0.01);
    assert_near(readout->past.entries[1].values[BP_GAUGE_TEMPERATURE], 2, 1e-4);
    bp_stage_close(&stage);
}

static void pressure_behind_a_piston_is_that_of_the_room_which_the_gas_has(void **state)
{
    (void)state;
    bp_stage stage;
    open_stage(&stage, "piston", "threads=1", false);
    advance(&stage, 100);
    double expected = 0.18 / BP_THEORY_PI * bp_theory_compressibility(0.18);
    assert_near(moment.readouts[0].now[BP_GAUGE_PRESSURE], expected, 0.1 * expected);
    bp_stage_close(&stage);
}

static void histogram_of_a_mixture_follows_its_own_curve(void **state)
{
    (void)state;
    bp_stage stage;
    open_stage(&stage, "gas", "balls=5000 mass=1+16 threads=1", false);
    advance(&stage, 0);
    assert_near(moment.readouts[0].speeds.gap, 0, 0.02);
    assert_near(moment.readouts[0].speeds.top_speed, 2.7 * sqrt(1 + 1.0 / 16), 0.05);
    bp_stage_close(&stage);
}

static void plain_comparison_starts_from_one_speed_which_only_swap_keeps(void **state)
{
    (void)state;
    bp_stage stage;
    open_stage(&stage, "gas", "balls=1000 threads=1", true);
    advance(&stage, 300);
    assert_true(moment.readouts[0].speeds.gap < 0.06 && moment.readouts[1].speeds.gap > 0.4);
    bp_stage_close(&stage);
}

static void slow_motion_shows_the_touch_between_two_steps(void **state)
{
    (void)state;
    bp_stage stage;
    open_stage(&stage, "classic-head-on", "separation=rewind dt=10 threads=1", false);
    outlook.lens.smooth = true;
    advance(&stage, 11);
    advance(&stage, 1); // they touch at time 115
    const bp_snapshot *snapshot = &moment.snapshots[0];
    for (int time = 110; time <= 120; time++)
        assert_near(bp_snapshot_place(snapshot, &snapshot->balls.items[0], (120 - time) / 10.0).x,
                    165 + (time - 115) * (time < 115 ? 1 : -13.0 / 7), 1e-3);
    bp_stage_close(&stage);
}

static void trail_runs_behind_the_inspected_ball(void **state)
{
    (void)state;
    bp_stage stage;
    open_stage(&stage, "classic-head-on", "threads=1", false);
    outlook.inspected = 1;
    advance(&stage, 0);
    advance(&stage, 30);
    const bp_trail *trail = &moment.trails[0];
    assert_true(trail->found && trail->ball.body.id == 1);
    assert_int_equal(trail->count, 10);
    assert_near(trail->points[0].x, 50, 0);
    assert_near(trail->points[9].x, 77, 1e-4);
    bp_stage_close(&stage);
}

static double roughness(const bp_field_map *field)
{
    double squares = 0;
    int count = field->grid.cells[0] * field->grid.cells[1];
    for (int cell = 0; cell < count; cell++)
        squares += (field->cells[cell].value - 1.0) * (field->cells[cell].value - 1.0);
    return sqrt(squares / count);
}

static void field_grows_steadier_over_frames(void **state)
{
    (void)state;
    bp_stage stage;
    open_stage(&stage, "gas", "balls=4000 boundary=periodic threads=1", false);
    outlook.lens.shade = BP_SHADE_TEMPERATURE;
    advance(&stage, 0);
    double first = roughness(&moment.snapshots[0].field);
    for (int frame = 0; frame < 40; frame++)
        advance(&stage, 5);
    assert_true(roughness(&moment.snapshots[0].field) < 0.75 * first);
    bp_stage_close(&stage);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(cooler_always_looks_cooler_until_the_scale_is_set_anew),
                                       TEST(settled_pile_is_dark_even_when_first_seen),
                                       TEST(pressure_is_that_of_hard_discs_and_joins_the_strip),
                                       TEST(pressure_behind_a_piston_is_that_of_the_room_which_the_gas_has),
                                       TEST(histogram_of_a_mixture_follows_its_own_curve),
                                       TEST(plain_comparison_starts_from_one_speed_which_only_swap_keeps),
                                       TEST(slow_motion_shows_the_touch_between_two_steps),
                                       TEST(trail_runs_behind_the_inspected_ball),
                                       TEST(field_grows_steadier_over_frames)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
