// Tests picking and region queries against a plain loop over every ball.
#include "engine/fixture.h"

#include <stdlib.h>

enum { COLUMNS = 24, MAX_BALLS = COLUMNS * COLUMNS + 8 };

// A rectangle with a margin round it. A circle has only the margin, and a point has neither size nor margin.
typedef struct region {
    double x, y, width, height, margin;
} region;

static double distance_to(const bp_world *world, const bp_ball *ball, region area)
{
    double width = 0, height = 0;
    bp_world_get_box(world, NULL, NULL, &width, &height);
    double dx = fabs(fixture_minimum_image(world, ball->x - area.x - area.width / 2, width)) - area.width / 2;
    double dy = fabs(fixture_minimum_image(world, ball->y - area.y - area.height / 2, height)) - area.height / 2;
    return hypot(fmax(dx, 0), fmax(dy, 0));
}

static size_t query(const bp_world *world, region area, uint64_t *ids, size_t capacity)
{
    return area.margin > 0 ? bp_world_query_circle(world, area.x, area.y, area.margin, ids, capacity)
                           : bp_world_query_rectangle(world, area.x, area.y, area.width, area.height, ids, capacity);
}

static size_t check_region(const bp_world *world, const bp_ball *balls, region area)
{
    uint64_t wanted[MAX_BALLS], ids[MAX_BALLS];
    size_t count = 0;
    for (size_t index = 0; index < bp_world_count(world); index++)
        if (distance_to(world, &balls[index], area) <= balls[index].radius + area.margin)
            wanted[count++] = balls[index].id;
    assert_int_equal(query(world, area, NULL, 0), count);
    const size_t capacities[] = {1, count / 2, MAX_BALLS - 1};
    for (size_t index = 0; index < COUNT_OF(capacities); index++) {
        size_t written = capacities[index] < count ? capacities[index] : count;
        ids[written] = BP_NO_BALL;
        assert_int_equal(query(world, area, ids, capacities[index]), count);
        assert_memory_equal(ids, wanted, written * sizeof *ids);
        assert_int_equal(ids[written], BP_NO_BALL);
    }
    return count;
}

static void check_pick(const bp_world *world, const bp_ball *balls, double x, double y)
{
    uint64_t wanted = BP_NO_BALL;
    double nearest = INFINITY;
    for (size_t index = 0; index < bp_world_count(world); index++) {
        double distance = distance_to(world, &balls[index], (region){.x = x, .y = y});
        if (distance <= balls[index].radius && distance < nearest) {
            nearest = distance;
            wanted = balls[index].id;
        }
    }
    assert_int_equal(bp_world_pick(world, x, y), wanted);
}

static void check_at_random(bp_world *world, uint64_t *stream)
{
    bp_ball *balls = fixture_read_all(world);
    size_t found = 0;
    for (int trial = 0; trial < 30; trial++) {
        double x = fixture_random(stream, -20, 100), y = fixture_random(stream, -20, 100);
        double size = trial % 5 ? fixture_random(stream, 0, 15) : fixture_random(stream, 0, 200);
        check_pick(world, balls, x, y);
        found += check_region(world, balls, (region){x, y, .margin = size});
        found += check_region(world, balls, (region){x, y, size, .height = fixture_random(stream, 0, size)});
    }
    assert_true(found > 0);
    free(balls);
}

// The engine sorts lazily, so this queries before the first step, after steps with and without a sort, and after edits.
static void queries_match_a_walk_over_every_ball(void **state)
{
    (void)state;
    uint64_t stream = 1;
    for (int variant = 0; variant < 8; variant++) {
        bp_world *world = fixture_gas(COLUMNS, variant & 1 ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_WALLS);
        assert_ok(bp_world_set_broadphase(world, variant & 2 ? BP_BROADPHASE_HASH : BP_BROADPHASE_AUTO));
        assert_ok(bp_world_set_mode(world, variant & 4 ? BP_MODE_NONE : BP_MODE_ELASTIC));
        for (uint64_t round = 1; round <= 12; round++) {
            check_at_random(world, &stream);
            assert_ok(bp_world_step(world, round % 4));
            if (round == 5)
                fixture_add(world, 12, 66, 1, 1, 11);
            if (round == 8)
                assert_ok(bp_world_remove(world, &round, 1));
        }
        bp_world_destroy(world);
    }
}

static void a_region_with_a_negative_or_nan_size_holds_nothing(void **state)
{
    (void)state;
    for (bp_boundary boundary = BP_BOUNDARY_WALLS; boundary <= BP_BOUNDARY_PERIODIC; boundary++) {
        bp_world *world = fixture_gas(4, boundary);
        assert_ok(bp_world_step(world, 1));
        bp_ball ball = fixture_read(world, 6);
        assert_int_equal(bp_world_query_circle(world, ball.x, ball.y, 0, NULL, 0), 1);
        assert_int_equal(bp_world_query_rectangle(world, ball.x, ball.y, 0, 0, NULL, 0), 1);
        const double sizes[] = {-0.1, NAN, -INFINITY};
        for (size_t index = 0; index < COUNT_OF(sizes); index++) {
            assert_int_equal(bp_world_query_circle(world, ball.x, ball.y, sizes[index], NULL, 0), 0);
            assert_int_equal(bp_world_query_rectangle(world, ball.x, ball.y, sizes[index], 5, NULL, 0), 0);
            assert_int_equal(bp_world_query_rectangle(world, ball.x, ball.y, 5, sizes[index], NULL, 0), 0);
        }
        assert_int_equal(bp_world_query_circle(world, NAN, 5, 5, NULL, 0), 0);
        assert_int_equal(bp_world_pick(world, NAN, ball.y), BP_NO_BALL);
        assert_int_equal(bp_world_pick(world, ball.x, INFINITY), BP_NO_BALL);
        assert_int_equal(bp_world_query_circle(world, 0, 0, INFINITY, NULL, 0), 16);
        assert_int_equal(bp_world_query_rectangle(world, -1e300, -1e300, 2e300, 2e300, NULL, 0), 16);
        bp_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_match_a_walk_over_every_ball),
        cmocka_unit_test(a_region_with_a_negative_or_nan_size_holds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
