// Fields show the quantity that their legend names, and stand out from the heat.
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

// Balls of mass 2 that turn as one about the middle, at kT = 1 on the left and 4 on the right.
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

// Reads the picture as a user would: by the nearest colour of the legend. It is the mean over a square.
static double read_off(const canvas_style *style, bp_shade shade, int x, int y, int half)
{
    double sum = 0, count = 0;
    for (int row = y - half; row <= y + half; row += 4)
        for (int column = x - half; column <= x + half; column += 4) {
            int level = 0;
            while (level < BP_COLOUR_LEVELS &&
                   bp_colour_map(shade, level / (BP_COLOUR_LEVELS - 1.0)) != canvas_pixel(column, row))
                level++;
            assert_in_range(level, 0, BP_COLOUR_LEVELS - 1);
            sum += bp_shading_value(&style->look.scales, shade, level / (BP_COLOUR_LEVELS - 1.0));
            count++;
        }
    return sum / count;
}

static canvas_style draw(bp_world *world, bp_shade shade, double zoom)
{
    canvas_style style = {.shade = shade, .flow_when_far = shade == BP_SHADE_SPEED};
    canvas_draw(world, &(bp_camera){{SIDE / 2, SIDE / 2}, zoom * CANVAS_SIDE / SIDE}, &style);
    return style;
}

static void each_field_can_be_read_off_its_legend(void **state)
{
    (void)state;
    bp_world *world = spinning_gas();
    canvas_style style = draw(world, BP_SHADE_DENSITY, 1);
    assert_near(read_off(&style, BP_SHADE_DENSITY, 200, 200, 100), PACKING, 0.005);
    style = draw(world, BP_SHADE_TEMPERATURE, 1);
    assert_near(read_off(&style, BP_SHADE_TEMPERATURE, 100, 100, 60), 1, 0.05);
    assert_near(read_off(&style, BP_SHADE_TEMPERATURE, 300, 300, 60), 4, 0.2);
    style = draw(world, BP_SHADE_FLOW, 1);
    assert_near(read_off(&style, BP_SHADE_FLOW, 50, 200, 16), SPIN * 150 * SIDE / CANVAS_SIDE, 0.07);
    style = draw(world, BP_SHADE_VORTICITY, 1);
    assert_near(read_off(&style, BP_SHADE_VORTICITY, 200, 200, 140), 2 * SPIN, 0.1 * SPIN);
    bp_world_destroy(world);
}

static void large_world_shows_its_flow_from_afar_and_only_the_balls_in_sight_from_near(void **state)
{
    (void)state;
    bp_world *world = spinning_gas();
    draw(world, BP_SHADE_SPEED, 1);
    assert_int_equal(bp_snapshot_legend(canvas_snapshot()), BP_SHADE_FLOW);
    assert_int_equal(canvas_snapshot()->balls.count, 0);
    draw(world, BP_SHADE_SPEED, 10);
    assert_int_equal(bp_snapshot_legend(canvas_snapshot()), BP_SHADE_SPEED);
    assert_in_range(canvas_snapshot()->balls.count, BALLS / 100, BALLS / 70);
    draw(world, BP_SHADE_SPEED, 0.01); // the whole gas is a speck
    assert_int_equal(bp_snapshot_legend(canvas_snapshot()), BP_SHADE_SPEED);
    bp_world_destroy(world);
}

// Slow balls and fast ones in one pixel give the colour of their mean speed, which is no mixture of their own two.
static void small_balls_average_the_quantity_and_not_the_colour(void **state)
{
    (void)state;
    bp_world *world = spinning_gas();
    bp_ball *balls = calloc(BALLS, sizeof *balls);
    assert_ok(bp_world_read_all(world, balls, BALLS));
    for (size_t index = 0; index < BALLS; index++) {
        balls[index].vx = (double)(index % 2);
        balls[index].vy = 0;
        balls[index].radius = 1.7; // which covers the box
    }
    assert_ok(bp_world_write(world, balls, BALLS));
    canvas_style style = {.shade = BP_SHADE_SPEED};
    bp_shading_fix(&style.look.scales, BP_SHADE_SPEED, 1);
    canvas_draw(world, &(bp_camera){{SIDE / 2, SIDE / 2}, 1.0 / 6}, &style);
    for (int channel = 0; channel < 3; channel++)
        assert_near(bp_colour_channel(canvas_pixel(200, 200), channel),
                    bp_colour_channel(bp_colour_map(BP_SHADE_SPEED, 0.5), channel), 2);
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
