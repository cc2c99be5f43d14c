// Tests what bp_worlds_capture puts into a frame: the HUD's figures, the colour scales, the plots and the trail.
#include "analysis/theory.h"
#include "opening.h"
#include "viewer/edit.h"

static bp_frame_data frame;
static bp_frame_request request;

static int set_up(void **state)
{
    (void)state;
    request = (bp_frame_request){.snapshot_view = {{{100, 100}, 2}, 400, 400, .colour_mode = BP_COLOUR_SPEED},
                                 .inspected_ball = BP_NO_BALL,
                                 .inspected_wall = BP_NO_WALL};
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    bp_worlds_free_frame(&frame);
    return 0;
}

static void advance(bp_worlds *worlds, int steps)
{
    for (int step = 0; step < steps; step++)
        assert_ok(bp_worlds_step(worlds));
    bp_worlds_close_interval(worlds, 1);
    assert_ok(bp_worlds_capture(worlds, &request, &frame));
}

// Applies an edit, and returns where the typical speed then lies on the colour scale, from 0 to 1.
static double speed_fraction_after(bp_worlds *worlds, bp_edit edit)
{
    char notice[BP_NOTICE_SIZE];
    bp_edit_apply(&(bp_editor){0}, worlds, &edit, false, notice);
    advance(worlds, 0);
    return bp_colour_fraction(&frame.scales, BP_COLOUR_SPEED, frame.snapshots[0].stats.rms_speed);
}

static void cooler_always_looks_cooler_until_the_scale_is_set_anew(void **state)
{
    (void)state;
    bp_worlds worlds;
    open_worlds(&worlds, "gas", "balls=300 threads=1", false);
    double first = speed_fraction_after(&worlds, (bp_edit){BP_EDIT_HEAT, .amount = 1});
    double last = speed_fraction_after(&worlds, (bp_edit){BP_EDIT_HEAT, .amount = 50});
    assert_true(last > 1.4 * first && last < 1);
    for (int cooling = 0; cooling < 20; cooling++) {
        double fraction = speed_fraction_after(&worlds, (bp_edit){BP_EDIT_HEAT, .amount = 0.5});
        assert_true(fraction < 0.75 * last);
        last = fraction;
    }
    assert_near(speed_fraction_after(&worlds, (bp_edit){.kind = BP_EDIT_RESCALE}), first, 0.07);
    assert_near(speed_fraction_after(&worlds, (bp_edit){.kind = BP_EDIT_RESET}), first, 0);
    bp_worlds_close(&worlds);
}

static void settled_pile_is_dark_even_when_first_seen(void **state)
{
    (void)state;
    bp_worlds worlds;
    open_worlds(&worlds, "pile", "balls=100 threads=1", false);
    advance(&worlds, 1000);
    assert_true(speed_fraction_after(&worlds, (bp_edit){.kind = BP_EDIT_RESCALE}) < 0.02);
    bp_worlds_close(&worlds);
}

static void pressure_is_that_of_hard_discs_and_is_plotted(void **state)
{
    (void)state;
    bp_worlds worlds;
    open_worlds(&worlds, "gas", "balls=2000 boundary=periodic temperature=2 threads=1", false);
    advance(&worlds, 200);
    advance(&worlds, 400);
    const bp_readout *readout = &frame.readouts[0];
    double expected = 0.3 / BP_PI * 2 * bp_theory_compressibility(0.3);
    assert_near(readout->now[BP_METRIC_PRESSURE], expected, 0.02 * expected);
    assert_int_equal(readout->history.count, 3);
    assert_near(readout->history.entries[2].time, 30, 1e-9);
    assert_near(readout->history.entries[2].values[BP_METRIC_ENERGY], 2 * 1999, 0.01);
    assert_near(readout->history.entries[2].values[BP_METRIC_TEMPERATURE], 2, 1e-4);
    bp_worlds_close(&worlds);
}

static void pressure_behind_a_piston_uses_the_area_of_the_gas(void **state)
{
    (void)state;
    bp_worlds worlds;
    open_worlds(&worlds, "piston", "threads=1", false);
    advance(&worlds, 100);
    double expected = 0.18 / BP_PI * bp_theory_compressibility(0.18);
    assert_near(frame.readouts[0].now[BP_METRIC_PRESSURE], expected, 0.1 * expected);
    bp_worlds_close(&worlds);
}

static void histogram_of_a_mixture_follows_its_own_curve(void **state)
{
    (void)state;
    bp_worlds worlds;
    open_worlds(&worlds, "gas", "balls=5000 mass=1+16 threads=1", false);
    advance(&worlds, 0);
    const bp_histogram *speeds = &frame.readouts[0].speeds;
    double apart = 0;
    for (int bin = 0; bin < BP_HISTOGRAM_BINS; bin++) {
        apart += speeds->fractions[bin] - speeds->expected[bin];
        assert_near(apart, 0, 0.02);
    }
    assert_near(speeds->max_speed, 3.7 * sqrt(1 + 1.0 / 16) + 0.1, 0.15);
    bp_worlds_close(&worlds);
}

static void plain_comparison_starts_from_one_speed_which_only_swap_keeps(void **state)
{
    (void)state;
    bp_worlds worlds;
    open_worlds(&worlds, "gas", "balls=1000 threads=1", true);
    advance(&worlds, 300);
    assert_true(frame.readouts[0].maxwell_distance < 0.06 && frame.readouts[1].maxwell_distance > 0.4);
    bp_worlds_close(&worlds);
}

static void histogram_holds_still_while_a_gas_heats(void **state)
{
    (void)state;
    bp_worlds worlds;
    open_worlds(&worlds, "gas", "balls=500 threads=1", false);
    advance(&worlds, 0);
    double axis = frame.readouts[0].speeds.max_speed;
    speed_fraction_after(&worlds, (bp_edit){BP_EDIT_HEAT, .amount = 5});
    assert_near(frame.readouts[0].speeds.max_speed, axis, 0);
    speed_fraction_after(&worlds, (bp_edit){BP_EDIT_HEAT, .amount = 2});
    assert_near(frame.readouts[0].speeds.max_speed, 2 * axis, 0);
    assert_near(frame.readouts[0].now[BP_METRIC_TEMPERATURE], bp_census_take(worlds.starts[0].world, 0).temperature, 0);
    bp_worlds_close(&worlds);
}

static void figures_suit_the_world(void **state)
{
    (void)state;
    static const struct {
        const char *scene;
        bp_world_kind kind;
    } cases[] = {{"piston", BP_WORLD_GAS}, {"hourglass", BP_WORLD_GRAINS}, {"classic-head-on", BP_WORLD_FEW_BALLS}};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        bp_worlds worlds;
        open_worlds(&worlds, cases[index].scene, "threads=1", false);
        advance(&worlds, 1);
        assert_int_equal(frame.readouts[0].kind, cases[index].kind);
        assert_int_equal(frame.readouts[0].speeds.has_curve, cases[index].kind == BP_WORLD_GAS);
        bp_worlds_close(&worlds);
    }
    assert_near(frame.readouts[0].now[BP_METRIC_MOMENTUM_X], 1 - 2.5, 1e-6);
}

// A dense chamber and a thin one, whose pressures are those of hard discs at their own packings. The balls are of two
// sizes in the second trial, and keep to their chambers.
static void each_region_has_its_own_count_temperature_and_pressure(void **state)
{
    (void)state;
    static const double radii[2][2] = {{1, 1}, {1, 0.5}}, temperatures[] = {1, 3};
    for (int trial = 0; trial < 2; trial++) {
        bp_worlds worlds;
        open_worlds(&worlds, "empty", "box=300x150 threads=1", false);
        bp_world *world = worlds.starts[0].world;
        assert_ok(bp_world_add_wall(world, &(bp_line){150, 0, 150, 150}, 1, 0, NULL));
        const int columns[] = {50, 25};
        for (int side = 0; side < 2; side++) {
            for (int index = 0; index < 50 * columns[side]; index++) {
                int row = index / columns[side];
                bp_point velocity = bp_tools_heading((uint64_t)index, sqrt(2 * temperatures[side]));
                bp_ball ball = {150 * (side + (index % columns[side] + 0.5) / columns[side]),
                                3 * (row + 0.5),
                                velocity.x,
                                velocity.y,
                                radii[trial][side],
                                1,
                                .type = (uint32_t)(7 * side + index % 2)};
                assert_ok(bp_world_add(world, &ball, 1, NULL));
            }
            speed_fraction_after(&worlds,
                                 (bp_edit){BP_EDIT_ADD_REGION, .region = {side / 2.0, 0, (side + 1) / 2.0, 1}});
        }
        advance(&worlds, 100);
        advance(&worlds, 400);
        for (int side = 0; side < 2; side++) {
            const bp_subvolume *region = &frame.readouts[0].regions[side];
            double density = 50 * columns[side] / (150.0 * 150), radius = radii[trial][side];
            double expected =
                density * temperatures[side] * bp_theory_compressibility(density * BP_PI * radius * radius);
            assert_int_equal(region->balls, 50 * columns[side]);
            assert_int_equal(region->type_count, 2);
            assert_true(region->types[1].type == (uint32_t)(7 * side + 1) &&
                        region->types[1].balls == region->balls / 2);
            assert_near(region->temperature, temperatures[side], 0.01 * temperatures[side]);
            assert_near(frame.readouts[0].now[BP_METRIC_REGION_PRESSURE + side], expected, 0.04 * expected);
        }
        bp_worlds_close(&worlds);
    }
}

static void region_of_resting_balls_claims_no_pressure(void **state)
{
    (void)state;
    bp_worlds worlds;
    open_worlds(&worlds, "pile", "balls=100 threads=1", false);
    advance(&worlds, 1000);
    speed_fraction_after(&worlds, (bp_edit){BP_EDIT_ADD_REGION, .region = {0, 0, 1, 1}});
    advance(&worlds, 20);
    assert_int_equal(frame.readouts[0].regions[0].balls, 100);
    assert_true(isnan(frame.readouts[0].now[BP_METRIC_REGION_PRESSURE]));
    bp_worlds_close(&worlds);
}

static void zooming_a_paused_world_leaves_the_scales_alone(void **state)
{
    (void)state;
    for (bp_colour_mode shade = BP_COLOUR_DENSITY; shade < BP_COLOUR_MODE_COUNT; shade++) {
        bp_worlds worlds;
        open_worlds(&worlds, "meteor", "balls=20k threads=1", false);
        request.snapshot_view = (bp_snapshot_view){{{130, 150}, 0.3}, 400, 400, .colour_mode = shade};
        advance(&worlds, 0);
        for (int step = 0; step < 100; step++)
            assert_ok(bp_worlds_step(&worlds));
        advance(&worlds, 0);
        double top = frame.scales.maxima[shade];
        for (int zoom = 0; zoom < 6; zoom++) {
            request.snapshot_view.camera.scale *= 2;
            advance(&worlds, 0);
            assert_near(frame.scales.maxima[shade], top, 0);
        }
        bp_worlds_close(&worlds);
    }
}

static void slow_motion_shows_the_touch_between_two_steps(void **state)
{
    (void)state;
    bp_worlds worlds;
    open_worlds(&worlds, "classic-head-on", "separation=rewind dt=10 threads=1", false);
    request.snapshot_view.interpolate = true;
    advance(&worlds, 11);
    advance(&worlds, 1); // they touch at time 115
    const bp_snapshot *snapshot = &frame.snapshots[0];
    for (int time = 110; time <= 120; time++)
        assert_near(bp_snapshot_position(snapshot, &snapshot->balls.items[0], (120 - time) / 10.0).x,
                    165 + (time - 115) * (time < 115 ? 1 : -13.0 / 7), 1e-3);
    bp_worlds_close(&worlds);
}

static void trail_runs_behind_the_inspected_ball(void **state)
{
    (void)state;
    bp_worlds worlds;
    open_worlds(&worlds, "classic-head-on", "threads=1", false);
    request.inspected_ball = 1;
    advance(&worlds, 0);
    advance(&worlds, 30);
    const bp_trail *trail = &frame.trails[0];
    assert_true(trail->found && trail->ball.body.id == 1);
    assert_int_equal(trail->count, 10);
    assert_near(trail->points[0].x, 50, 0);
    assert_near(trail->points[9].x, 77, 1e-4);
    bp_worlds_close(&worlds);
}

static double roughness(const bp_smooth_field *field)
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
    bp_worlds worlds;
    open_worlds(&worlds, "gas", "balls=4000 boundary=periodic threads=1", false);
    request.snapshot_view.colour_mode = BP_COLOUR_TEMPERATURE;
    advance(&worlds, 0);
    double first = roughness(&frame.snapshots[0].field);
    for (int look = 0; look < 40; look++)
        advance(&worlds, 5);
    assert_true(roughness(&frame.snapshots[0].field) < 0.75 * first);
    bp_worlds_close(&worlds);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(cooler_always_looks_cooler_until_the_scale_is_set_anew),
                                       TEST(settled_pile_is_dark_even_when_first_seen),
                                       TEST(pressure_is_that_of_hard_discs_and_is_plotted),
                                       TEST(pressure_behind_a_piston_uses_the_area_of_the_gas),
                                       TEST(histogram_of_a_mixture_follows_its_own_curve),
                                       TEST(plain_comparison_starts_from_one_speed_which_only_swap_keeps),
                                       TEST(histogram_holds_still_while_a_gas_heats),
                                       TEST(figures_suit_the_world),
                                       TEST(each_region_has_its_own_count_temperature_and_pressure),
                                       TEST(region_of_resting_balls_claims_no_pressure),
                                       TEST(zooming_a_paused_world_leaves_the_scales_alone),
                                       TEST(slow_motion_shows_the_touch_between_two_steps),
                                       TEST(trail_runs_behind_the_inspected_ball),
                                       TEST(field_grows_steadier_over_frames)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
