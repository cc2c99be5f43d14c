// Tests that the colours of a drawn field give the true density, temperature, flow and vorticity in spite of thermal
// noise, and that a large world switches between a field and single balls with the zoom.
#include "base/mix.h"
#include "canvas.h"

#include <stdlib.h>

enum { ROWS = 300, BALLS = ROWS * ROWS };

#define SIDE (3.0 * ROWS)
#define PACKING (BP_PI / 9)
#define SPIN 0.004

static double uniform(uint64_t draw)
{
    return ((double)(bp_mix(draw) >> 11) + 0.5) * 0x1p-53;
}

// Returns a lattice of balls of mass 2 that rotates rigidly about its centre, at SPIN radians per unit of time. Thermal
// motion is added, with kT = 1 in the left half and 4 in the right.
static bp_world *spinning_gas(void)
{
    bp_ball *balls = calloc(BALLS, sizeof *balls);
    for (uint64_t index = 0; index < BALLS; index++) {
        double x = 3.0 * (double)(index % ROWS) + 1.5, y = 3 * floor((double)index / ROWS) + 1.5;
        double speed = sqrt((x < SIDE / 2 ? -1 : -4) * log(uniform(2 * index))),
               angle = 2 * BP_PI * uniform(2 * index + 1);
        balls[index] = (bp_ball){x,
                                 y,
                                 speed * cos(angle) - SPIN * (y - SIDE / 2),
                                 speed * sin(angle) + SPIN * (x - SIDE / 2),
                                 .radius = 1,
                                 .mass = 2};
    }
    bp_world *world;
    assert_ok(bp_world_create(&world, 0, 0, SIDE, SIDE, BP_BOUNDARY_WALLS));
    assert_ok(bp_world_add(world, balls, BALLS, NULL));
    free(balls);
    return world;
}

// Converts pixels back into values by finding their colours on the legend, and returns the mean over the square that
// extends `half` pixels from x, y. Fails if a pixel's colour is not on the legend.
static double read_off(const canvas_options *options, bp_colour_mode mode, int x, int y, int half)
{
    double sum = 0, count = 0;
    for (int row = y - half; row <= y + half; row += 4)
        for (int column = x - half; column <= x + half; column += 4) {
            int index = 0;
            while (index < BP_COLOUR_MAP_SIZE &&
                   bp_colour_map(mode, index / (BP_COLOUR_MAP_SIZE - 1.0)) != canvas_pixel(column, row))
                index++;
            assert_in_range(index, 0, BP_COLOUR_MAP_SIZE - 1);
            sum += bp_colour_value(&options->style.scales, mode, index / (BP_COLOUR_MAP_SIZE - 1.0));
            count++;
        }
    return sum / count;
}

static canvas_options draw(bp_world *world, bp_colour_mode mode, double zoom)
{
    canvas_options options = {.mode = mode, .flow_when_far = mode == BP_COLOUR_SPEED};
    canvas_draw(world, &(bp_camera){{SIDE / 2, SIDE / 2}, zoom * CANVAS_SIDE / SIDE}, &options);
    return options;
}

static void each_field_can_be_read_off_its_legend(void **state)
{
    (void)state;
    bp_world *world = spinning_gas();
    canvas_options options = draw(world, BP_COLOUR_DENSITY, 1);
    assert_near(read_off(&options, BP_COLOUR_DENSITY, 200, 200, 100), PACKING, 0.005);
    options = draw(world, BP_COLOUR_TEMPERATURE, 1);
    assert_near(read_off(&options, BP_COLOUR_TEMPERATURE, 100, 100, 60), 1, 0.05);
    assert_near(read_off(&options, BP_COLOUR_TEMPERATURE, 300, 300, 60), 4, 0.2);
    options = draw(world, BP_COLOUR_FLOW, 1);
    assert_near(read_off(&options, BP_COLOUR_FLOW, 50, 200, 16), SPIN * 150 * SIDE / CANVAS_SIDE, 0.07);
    options = draw(world, BP_COLOUR_VORTICITY, 1);
    assert_near(read_off(&options, BP_COLOUR_VORTICITY, 200, 200, 140), 2 * SPIN, 0.1 * SPIN);
    bp_world_destroy(world);
}

static void large_world_shows_its_flow_from_afar_and_only_the_balls_in_sight_from_near(void **state)
{
    (void)state;
    bp_world *world = spinning_gas();
    draw(world, BP_COLOUR_SPEED, 1);
    assert_int_equal(bp_snapshot_legend_mode(canvas_snapshot()), BP_COLOUR_FLOW);
    assert_int_equal(canvas_snapshot()->balls.count, 0);
    draw(world, BP_COLOUR_SPEED, 10);
    assert_int_equal(bp_snapshot_legend_mode(canvas_snapshot()), BP_COLOUR_SPEED);
    assert_in_range(canvas_snapshot()->balls.count, BALLS / 100, BALLS / 70);
    draw(world, BP_COLOUR_SPEED, 0.01); // the whole gas covers a few pixels
    assert_int_equal(bp_snapshot_legend_mode(canvas_snapshot()), BP_COLOUR_SPEED);
    bp_world_destroy(world);
}

// Slow and fast balls in one pixel must give the colour of their mean speed, and not a blend of their two colours.
static void small_balls_average_the_quantity_and_not_the_colour(void **state)
{
    (void)state;
    bp_world *world = spinning_gas();
    bp_ball *balls = calloc(BALLS, sizeof *balls);
    assert_ok(bp_world_read_all(world, balls, BALLS));
    for (size_t index = 0; index < BALLS; index++) {
        balls[index].vx = (double)(index % 2);
        balls[index].vy = 0;
        balls[index].radius = 1.7; // large enough that the balls' total area equals the box's
    }
    assert_ok(bp_world_write(world, balls, BALLS));
    canvas_options options = {.mode = BP_COLOUR_SPEED};
    bp_colour_fix_scale(&options.style.scales, BP_COLOUR_SPEED, 1);
    canvas_draw(world, &(bp_camera){{SIDE / 2, SIDE / 2}, 1.0 / 6}, &options);
    for (int channel = 0; channel < 3; channel++)
        assert_near(bp_colour_channel(canvas_pixel(200, 200), channel),
                    bp_colour_channel(bp_colour_map(BP_COLOUR_SPEED, 0.5), channel), 2);
    free(balls);
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_field_can_be_read_off_its_legend),
        cmocka_unit_test(large_world_shows_its_flow_from_afar_and_only_the_balls_in_sight_from_near),
        cmocka_unit_test(small_balls_average_the_quantity_and_not_the_colour)};
    return cmocka_run_group_tests(tests, canvas_open, canvas_close);
}
