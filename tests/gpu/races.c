// Runs two substeps in Oclgrind, an OpenCL simulator that reports every data race between work items and every access
// out of bounds. PoCL, which runs a group's work items in turn, would show neither. The test calls bp_gpu_create
// directly, because the self-test in bp_world_set_device would take too long in the simulator.
#include "engine/gpu/gpu.h"
#include "engine/gpu/state.h"
#include "engine/self_test.h"
#include "support/check.h"

static void a_crowd_of_springs_and_impacts_has_no_race(void **state)
{
    (void)state;
    bp_world *worlds[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(bp_self_test_create(&worlds[i]));
        assert_ok(bp_world_step(worlds[i], 6));
        assert_ok(bp_world_set_dt(worlds[i], 0.025));
        assert_ok(bp_world_set_substeps(worlds[i], 2));
        if (i) {
            assert_ok(bp_gpu_create(&worlds[i]->gpu, &worlds[i]->memory, 0));
            worlds[i]->gpu->large_rounds = 5; // so that both resolve and resolve_at_walls get many groups
        }
        assert_ok(bp_world_step(worlds[i], 1));
    }
    assert_true(worlds[1]->backend == &bp_gpu_backend && worlds[1]->control.spring_depth > 0);
    assert_int_equal(bp_world_hash(worlds[1]), bp_world_hash(worlds[0]));
    bp_world_destroy(worlds[0]);
    bp_world_destroy(worlds[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_crowd_of_springs_and_impacts_has_no_race)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
