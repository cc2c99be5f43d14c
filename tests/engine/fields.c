// Tests bp_world_measure_field and bp_gather against plain loops over every ball.
#include "engine/inspect.h"
#include "engine/measure/gather.h"
#include "fixture.h"
#include "random_world.h"

#include <stdlib.h>

enum { COLUMNS = 7, ROWS = 5, CELLS = COLUMNS * ROWS, SEEDS = 36, MAX_BALLS = 600 };

typedef struct rectangle {
    double x, y, width, height;
} rectangle;

// Returns the whole box, or else a rectangle that sticks out past its top left corner.
static rectangle part_of(const bp_world *world, bool whole)
{
    rectangle box;
    bp_world_get_box(world, &box.x, &box.y, &box.width, &box.height);
    return whole
               ? box
               : (rectangle){box.x - 0.11 * box.width, box.y + 0.43 * box.height, 0.61 * box.width, 0.71 * box.height};
}

static bp_status measure(bp_world *world, rectangle part, bp_cell *cells)
{
    return bp_world_measure_field(world, part.x, part.y, part.width, part.height, COLUMNS, ROWS, cells);
}

static bp_world *stepped_world(uint64_t seed)
{
    bp_world *world = random_world(seed, MAX_BALLS);
    assert_ok(bp_world_set_threads(world, 1 + (int)(seed % 3)));
    assert_ok(bp_world_step(world, 4));
    return world;
}

static void assert_field(bp_world *world, rectangle part)
{
    bp_cell cells[CELLS], expected[CELLS] = {0};
    assert_ok(measure(world, part, cells));
    bp_ball *balls = fixture_read_all(world);
    double area = 0, mass = 0, speed = 0;
    for (const bp_ball *ball = balls; ball < balls + bp_world_count(world); ball++) {
        double column = (ball->x - part.x) / part.width * COLUMNS, row = (ball->y - part.y) / part.height * ROWS;
        area = fmax(area, BP_PI * ball->radius * ball->radius);
        mass = fmax(mass, ball->mass);
        speed = fmax(speed, hypot(ball->vx, ball->vy));
        if (column < 0 || column >= COLUMNS || row < 0 || row >= ROWS)
            continue;
        bp_cell *cell = &expected[(int)row * COLUMNS + (int)column];
        cell->count++;
        cell->area += BP_PI * ball->radius * ball->radius;
        cell->mass += ball->mass;
        cell->momentum_x += ball->mass * ball->vx;
        cell->momentum_y += ball->mass * ball->vy;
        cell->kinetic_energy += ball->mass * (ball->vx * ball->vx + ball->vy * ball->vy) / 2;
    }
    for (int cell = 0; cell < CELLS; cell++) {
        assert_near(cells[cell].count, expected[cell].count, 0);
        assert_near(cells[cell].area, expected[cell].area, 1e-12 * area);
        assert_near(cells[cell].mass, expected[cell].mass, 1e-12 * mass);
        assert_near(cells[cell].momentum_x, expected[cell].momentum_x, 1e-12 * mass * speed);
        assert_near(cells[cell].momentum_y, expected[cell].momentum_y, 1e-12 * mass * speed);
        assert_near(cells[cell].kinetic_energy, expected[cell].kinetic_energy, 1e-12 * mass * speed * speed);
    }
    free(balls);
}

static void cells_hold_the_sums_of_their_balls_in_any_order(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        bp_world *world = stepped_world(seed), *plain = random_world(seed, MAX_BALLS);
        assert_field(world, part_of(world, true));
        assert_field(world, part_of(world, false));

        bp_cell cells[2][CELLS];
        assert_ok(bp_world_set_broadphase(plain, BP_BROADPHASE_ALL_PAIRS));
        assert_ok(bp_world_step(plain, 4));
        assert_ok(measure(world, part_of(world, false), cells[0]));
        assert_ok(measure(plain, part_of(world, false), cells[1]));
        assert_memory_equal(cells[0], cells[1], sizeof cells[0]);
        bp_world_destroy(world);
        bp_world_destroy(plain);
    }
}

static void gathering_finds_every_ball_that_touches_the_rectangle(void **state)
{
    (void)state;
    static bp_coloured_body found[MAX_BALLS];
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        bp_world *world = stepped_world(seed);
        rectangle box = part_of(world, true);
        bp_gather_filter filter = {
            {0.05 * box.width, 0.9 * box.height}, {0.15 * box.width, 0.2 * box.height}, .id = BP_ANY_ID};
        size_t count, expected = 0;
        assert_ok(bp_gather(world, filter, found, MAX_BALLS, &count));
        bp_ball *balls = fixture_read_all(world);
        for (const bp_ball *ball = balls; ball < balls + bp_world_count(world); ball++)
            expected += fabs(fixture_minimum_image(world, ball->x - box.x - filter.centre[0], box.width)) <=
                            filter.half_size[0] + ball->radius &&
                        fabs(fixture_minimum_image(world, ball->y - box.y - filter.centre[1], box.height)) <=
                            filter.half_size[1] + ball->radius;
        assert_int_equal(count, expected);
        for (size_t index = 0; index < count; index++) {
            bp_ball ball = fixture_read(world, found[index].body.id);
            assert_true(ball.x == box.x + found[index].body.position[0] * bp_inspect_unit(world));
            assert_true(ball.vy == found[index].body.velocity[1] && ball.colour == found[index].colour);
        }
        free(balls);
        bp_world_destroy(world);
    }
}

static void balls_that_were_moved_since_the_sort_are_seen_where_they_are(void **state)
{
    (void)state;
    bp_world *world = fixture_gas(100, BP_BOUNDARY_WALLS);
    assert_ok(bp_world_set_threads(world, 3));
    assert_ok(bp_world_step(world, 2));
    rectangle box = part_of(world, true);
    bp_ball moved = fixture_read(world, 1);
    moved.x = 0.3 * box.width;
    moved.y = 0.9 * box.height;
    assert_ok(bp_world_write(world, &moved, 1));
    assert_ok(bp_world_remove(world, &(uint64_t){5000}, 1));
    assert_field(world, box);
    assert_field(world, part_of(world, false));
    size_t count;
    assert_ok(bp_gather(world, (bp_gather_filter){{moved.x, moved.y}, .id = 1}, &(bp_coloured_body){0}, 1, &count));
    assert_int_equal(count, 1);
    bp_world_destroy(world);
}

static void gathering_can_sample_and_single_out_and_never_overruns(void **state)
{
    (void)state;
    bp_world *world = fixture_gas(30, BP_BOUNDARY_PERIODIC);
    assert_ok(bp_world_step(world, 3));
    bp_coloured_body found[2];
    size_t count;
    bp_gather_filter filter = BP_GATHER_ALL;
    filter.stride = 9;
    assert_ok(bp_gather(world, filter, found, 2, &count));
    assert_int_equal(count, 100);
    filter = BP_GATHER_ALL;
    filter.id = 77;
    assert_ok(bp_gather(world, filter, found, 2, &count));
    assert_true(count == 1 && found[0].body.id == 77);
    bp_world_destroy(world);
}

static void bad_grids_are_refused(void **state)
{
    (void)state;
    bp_world *world = fixture_box(10, 10, BP_BOUNDARY_WALLS);
    bp_cell cell = {.count = 9};
    assert_refused(bp_world_measure_field(NULL, 0, 0, 1, 1, 1, 1, &cell), BP_ERROR_ARGUMENT, "world");
    assert_refused(bp_world_measure_field(world, 0, 0, 1, 1, 1, 1, NULL), BP_ERROR_ARGUMENT, "cells");
    assert_refused(bp_world_measure_field(world, NAN, 0, 1, 1, 1, 1, &cell), BP_ERROR_ARGUMENT, "finite");
    assert_refused(bp_world_measure_field(world, 0, 0, 1, -1, 1, 1, &cell), BP_ERROR_ARGUMENT, "sides");
    assert_refused(bp_world_measure_field(world, 0, 0, 1, 1, 1, 0, &cell), BP_ERROR_ARGUMENT, "one row");
    assert_refused(bp_world_measure_field(world, 0, 0, 1, 1, SIZE_MAX, 2, &cell), BP_ERROR_LIMIT, "16777216");
    assert_ok(bp_world_measure_field(world, 1e300, 0, 1, 1, 1, 1, &cell));
    assert_true(cell.count == 0 && cell.mass == 0);
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(cells_hold_the_sums_of_their_balls_in_any_order),
                                       cmocka_unit_test(gathering_finds_every_ball_that_touches_the_rectangle),
                                       cmocka_unit_test(balls_that_were_moved_since_the_sort_are_seen_where_they_are),
                                       cmocka_unit_test(gathering_can_sample_and_single_out_and_never_overruns),
                                       cmocka_unit_test(bad_grids_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
