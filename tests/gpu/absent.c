// Where there is no OpenCL, asking for a device is an error and "auto" steps on the CPU.
#include "support/check.h"

static void a_missing_device_is_refused(void **state)
{
    (void)state;
    bp_world *world = NULL;
    assert_ok(bp_world_create(&world, 0, 0, 10, 10, BP_BOUNDARY_WALLS));
    assert_int_equal(bp_device_count(), 0);
    assert_null(bp_device_name(0));
    assert_refused(bp_device_check(0), BP_ERROR_DEVICE, "OpenCL");
    assert_refused(bp_world_set_device(world, "gpu"), BP_ERROR_DEVICE, "OpenCL");
    assert_refused(bp_world_set_device(world, "opencl:0"), BP_ERROR_DEVICE, "OpenCL");
    assert_ok(bp_world_set_device(world, "auto"));
    assert_ok(bp_world_step(world, 1));
    assert_string_equal(bp_world_device_name(world), "cpu");
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_missing_device_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
