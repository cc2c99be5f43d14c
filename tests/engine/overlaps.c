// Tests bp_world_list_overlaps against a plain loop over every pair.
#include "engine/fixture.h"

#include <stdlib.h>

enum { COUNT = 500, SIDE = 64 };

// Coordinates and radii are multiples of 1/8, so doubles decide exactly whether a pair overlaps, and many only touch.
static bp_world *scattered_world(bp_boundary boundary)
{
    bp_world *world = fixture_box(SIDE, SIDE, boundary);
    uint64_t stream = 3;
    for (int i = 0; i < COUNT; i++) {
        double x = floor(fixture_random(&stream, 0, 8 * SIDE)) / 8, y = floor(fixture_random(&stream, 0, 8 * SIDE)) / 8;
        fixture_add(world, x, y, i % 7 - 3, i % 3 - 1, i % 100 ? 0.25 * (1 + i % 5) : 9);
    }
    return world;
}

static void check_list(bp_world *world, double threshold)
{
    const bp_overlap *pairs = NULL;
    size_t count = 0, next = 0;
    assert_ok(bp_world_list_overlaps(world, threshold, &pairs, &count));
    bp_ball *balls = fixture_read_all(world);
    for (const bp_ball *one = balls; one < balls + COUNT; one++)
        for (const bp_ball *other = one + 1; other < balls + COUNT; other++) {
            double x = fixture_minimum_image(world, other->x - one->x, SIDE),
                   y = fixture_minimum_image(world, other->y - one->y, SIDE);
            double depth = (one->radius + other->radius - sqrt(x * x + y * y)) / fmin(one->radius, other->radius);
            if (depth <= threshold)
                continue;
            assert_true(next < count && pairs[next].first == one->id && pairs[next].second == other->id);
            assert_near(pairs[next++].depth, depth, 1e-6 * depth);
        }
    assert_true(next == count && count > 100);
    free(balls);
}

static void the_list_is_that_of_every_pair(void **state)
{
    (void)state;
    for (int variant = 0; variant < 8; variant++) {
        bp_world *world = scattered_world(variant & 4 ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_WALLS);
        assert_ok(bp_world_set_broadphase(world, (bp_broadphase)(variant & 3)));
        assert_ok(bp_world_set_threads(world, 1 + variant % 3));
        assert_ok(bp_world_set_mode(world, variant & 1 ? BP_MODE_NONE : BP_MODE_ELASTIC));
        check_list(world, 0);
        check_list(world, 0.7071);
        bp_world_destroy(world);
    }
}

static void listing_changes_neither_the_run_nor_its_collisions(void **state)
{
    (void)state;
    bp_world *worlds[] = {scattered_world(BP_BOUNDARY_PERIODIC), scattered_world(BP_BOUNDARY_PERIODIC)};
    const bp_overlap *pairs = NULL;
    const bp_collision *collisions[2];
    size_t count = 0, counts[2];
    for (int listing = 0; listing < 2; listing++) {
        assert_ok(bp_world_set_recording(worlds[listing], 1));
        assert_ok(bp_world_set_substeps(worlds[listing], 1));
        for (int step = 0; step < 3; step++) {
            assert_ok(bp_world_step(worlds[listing], 1));
            if (listing)
                assert_ok(bp_world_list_overlaps(worlds[listing], 0, &pairs, &count));
        }
        collisions[listing] = bp_world_collisions(worlds[listing], &counts[listing]);
    }
    assert_true(count > 0 && counts[0] > 0 && counts[0] == counts[1]);
    assert_memory_equal(collisions[0], collisions[1], counts[0] * sizeof(bp_collision));
    assert_int_equal(bp_world_hash(worlds[0]), bp_world_hash(worlds[1]));

    assert_refused(bp_world_list_overlaps(worlds[0], -1, &pairs, &count), BP_ERROR_ARGUMENT, "threshold");
    assert_int_equal(count, 0);
    assert_refused(bp_world_list_overlaps(worlds[0], 0, NULL, &count), BP_ERROR_ARGUMENT, "NULL");
    assert_refused(bp_world_list_overlaps(NULL, 0, &pairs, &count), BP_ERROR_ARGUMENT, "NULL");
    bp_world_destroy(worlds[0]);
    bp_world_destroy(worlds[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_list_is_that_of_every_pair),
        cmocka_unit_test(listing_changes_neither_the_run_nor_its_collisions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
