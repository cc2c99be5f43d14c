// Tests that a world's memory depends on its balls, and not on the area of its box or on how long it has run.
#include "engine/allocator.h"
#include "engine/fixture.h"
#include "engine/inspect.h"

#include <stdlib.h>

static const fixture_lattice cloud = {200, 200, .spacing = 3.25, .speed = 1.7, .seed = 1};

// Steps the cloud in a corner of a box, checks which broadphase was chosen, and returns the world's peak memory.
static size_t peak_bytes(double side, bp_broadphase wanted)
{
    long before = allocator_bytes();
    bp_world *world = fixture_box(side, side, BP_BOUNDARY_WALLS);
    fixture_add_lattice(world, cloud);
    fixture_add(world, side - 1, side - 1, 0, 0, 1);
    assert_ok(bp_world_step(world, 30));
    bp_work_stats work = bp_inspect_work(world);
    assert_int_equal(work.broadphase, wanted);
    assert_near((double)work.bytes / (double)(allocator_bytes() - before), 1, 0.05);
    bp_world_destroy(world);
    assert_int_equal(allocator_bytes(), before);
    return work.peak_bytes;
}

static void empty_space_costs_little_memory(void **state)
{
    (void)state;
    size_t snug = peak_bytes(652, BP_BROADPHASE_GRID), vast = peak_bytes(500000, BP_BROADPHASE_HASH);
    print_message("%zu bytes in a box that fits, and %zu in a vast one\n", snug, vast);
    assert_true(vast < 2 * snug);

    bp_world *world = fixture_box(1e6, 1e6, BP_BOUNDARY_WALLS);
    fixture_add(world, 1, 1, 1, 1, 1);
    fixture_add(world, 1e6 - 1, 1e6 - 1, -1, -1, 1);
    assert_ok(bp_world_step(world, 100));
    assert_true(bp_inspect_work(world).peak_bytes < 1000000);
    bp_world_destroy(world);
}

static void a_warmed_up_step_allocates_nothing(void **state)
{
    (void)state;
    for (int variant = 0; variant < 8; variant++) {
        bp_world *world = fixture_gas(60, variant & 1 ? BP_BOUNDARY_PERIODIC : BP_BOUNDARY_WALLS);
        assert_ok(bp_world_set_broadphase(world, variant & 2 ? BP_BROADPHASE_HASH : BP_BROADPHASE_GRID));
        assert_ok(bp_world_set_threads(world, variant & 4 ? 3 : 1));
        assert_ok(bp_world_set_recording(world, variant & 4));
        assert_ok(bp_world_step(world, 100));
        long requests = allocator_requests();
        assert_ok(bp_world_step(world, 200));
        assert_int_equal(allocator_requests(), requests);
        bp_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(empty_space_costs_little_memory),
        cmocka_unit_test(a_warmed_up_step_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
