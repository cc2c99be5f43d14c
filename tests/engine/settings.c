// Tests creating a world, and each setting: its default, its range, and that a rejected value changes nothing.
#include "engine/device.h"
#include "engine/fixture.h"
#include "engine/inspect.h"

#include <stdio.h>

static void the_version_is_that_of_the_header_and_the_build(void **state)
{
    (void)state;
    char version[32];
    (void)snprintf(version, sizeof version, "%d.%d.%d", BP_VERSION_MAJOR, BP_VERSION_MINOR, BP_VERSION_PATCH);
    assert_string_equal(bp_version(), version);
    assert_string_equal(PROJECT_VERSION, version);
}

static void a_world_keeps_its_box_exactly(void **state)
{
    (void)state;
    bp_world *world = NULL;
    assert_ok(bp_world_create(&world, -0.1, 4e6, 10.3, 0.7, BP_BOUNDARY_PERIODIC));
    double x = 0, y = 0, width = 0, height = 0;
    bp_world_get_box(world, &x, &y, &width, &height);
    assert_true(x == -0.1 && y == 4e6 && width == 10.3 && height == 0.7);
    bp_world_get_box(world, NULL, NULL, NULL, NULL);
    assert_int_equal(bp_world_get_boundary(world), BP_BOUNDARY_PERIODIC);
    bp_world_destroy(world);
    bp_world_destroy(NULL);
    bp_world_destroy(fixture_box(1e-12, 1e-12, BP_BOUNDARY_WALLS));
    bp_world_destroy(fixture_box(1e18, 1e18, BP_BOUNDARY_WALLS));
}

static void a_bad_box_is_refused(void **state)
{
    (void)state;
    static const struct {
        double x, y, width, height;
        int boundary;
        bp_status status;
    } boxes[] = {
        {NAN, 0, 1, 1, 0, BP_ERROR_ARGUMENT},  {0, INFINITY, 1, 1, 0, BP_ERROR_ARGUMENT},
        {0, 0, NAN, 1, 0, BP_ERROR_ARGUMENT},  {0, 0, 1, INFINITY, 0, BP_ERROR_ARGUMENT},
        {0, 0, 0, 1, 0, BP_ERROR_ARGUMENT},    {0, 0, 1, -1, 0, BP_ERROR_ARGUMENT},
        {0, 0, 1, 1, 4, BP_ERROR_ARGUMENT},    {0, 0, 9e-13, 9e-13, 0, BP_ERROR_LIMIT},
        {0, 0, 2e18, 1e18, 0, BP_ERROR_LIMIT},
    };
    bp_world *other = fixture_box(1, 1, BP_BOUNDARY_WALLS);
    for (size_t index = 0; index < COUNT_OF(boxes); index++) {
        bp_world *world = other;
        assert_refused(bp_world_create(&world, boxes[index].x, boxes[index].y, boxes[index].width, boxes[index].height,
                                       (bp_boundary)boxes[index].boundary),
                       boxes[index].status, boxes[index].boundary ? "boundary" : "box");
        assert_null(world);
    }
    assert_refused(bp_world_create(NULL, 0, 0, 1, 1, BP_BOUNDARY_WALLS), BP_ERROR_ARGUMENT, "NULL");
    bp_world_destroy(other);
}

static void real_settings_keep_to_their_ranges(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        bp_status (*set)(bp_world *, double);
        double (*get)(const bp_world *);
        double initial, lowest, highest;
    } settings[] = {
        {"restitution", bp_world_set_restitution, bp_world_get_restitution, 1, 0, 1},
        {"wall restitution", bp_world_set_wall_restitution, bp_world_get_wall_restitution, 1, 0, 1},
        {"dt", bp_world_set_dt, bp_world_get_dt, 0.05, 1e-15, 1e15},
        {"squash", bp_world_set_squash, bp_world_get_squash, 0, 0, 0.9},
        {"nudge", bp_world_set_nudge, bp_world_get_nudge, 0, 0, 1e15},
    };
    bp_world *world = fixture_box(10, 10, BP_BOUNDARY_WALLS);
    for (size_t index = 0; index < COUNT_OF(settings); index++) {
        double lowest = settings[index].lowest, highest = settings[index].highest;
        assert_near(settings[index].get(world), settings[index].initial, 0);
        const double good[] = {lowest, highest, 0.3};
        for (size_t trial = 0; trial < COUNT_OF(good); trial++) {
            assert_ok(settings[index].set(world, good[trial]));
            assert_near(settings[index].get(world), good[trial], 0);
        }
        const double bad[] = {nextafter(lowest, -1), nextafter(highest, INFINITY), NAN, INFINITY, -INFINITY};
        for (size_t trial = 0; trial < COUNT_OF(bad); trial++)
            assert_refused(settings[index].set(world, bad[trial]), BP_ERROR_ARGUMENT, settings[index].name);
        assert_near(settings[index].get(world), 0.3, 0);
        assert_refused(settings[index].set(NULL, 0.3), BP_ERROR_ARGUMENT, "NULL");
    }
    bp_world_destroy(world);
}

static void gravity_is_set_whole_or_not_at_all(void **state)
{
    (void)state;
    bp_world *world = fixture_box(10, 10, BP_BOUNDARY_WALLS);
    double x = 1, y = 1;
    bp_world_get_gravity(world, &x, &y);
    assert_true(x == 0 && y == 0);
    assert_ok(bp_world_set_gravity(world, 0.1, -1e15));
    assert_refused(bp_world_set_gravity(world, 2, NAN), BP_ERROR_ARGUMENT, "gravity");
    assert_refused(bp_world_set_gravity(world, 2e15, 2), BP_ERROR_ARGUMENT, "gravity");
    assert_refused(bp_world_set_gravity(NULL, 0, 0), BP_ERROR_ARGUMENT, "NULL");
    bp_world_get_gravity(world, &x, NULL);
    bp_world_get_gravity(world, NULL, &y);
    assert_true(x == 0.1 && y == -1e15);
    bp_world_destroy(world);
}

#define assert_setting(name, initial, good)                                                                            \
    do {                                                                                                               \
        assert_int_equal(bp_world_get_##name(world), initial);                                                         \
        assert_ok(bp_world_set_##name(world, good));                                                                   \
        assert_int_equal(bp_world_get_##name(world), good);                                                            \
        assert_refused(bp_world_set_##name(NULL, good), BP_ERROR_ARGUMENT, "NULL");                                    \
    } while (0)

static void integer_settings_keep_to_their_ranges(void **state)
{
    (void)state;
    bp_world *world = NULL;
    assert_ok(bp_world_create(&world, 0, 0, 10, 10, BP_BOUNDARY_WALLS));
    assert_refused(bp_world_set_mode(world, (bp_mode)3), BP_ERROR_ARGUMENT, "mode");
    assert_refused(bp_world_set_separation(world, (bp_separation)2), BP_ERROR_ARGUMENT, "separation");
    assert_refused(bp_world_set_substeps(world, 100000001), BP_ERROR_ARGUMENT, "substeps");
    assert_refused(bp_world_set_threads(world, -1), BP_ERROR_ARGUMENT, "threads");
    assert_refused(bp_world_set_threads(world, 1025), BP_ERROR_ARGUMENT, "threads");
    assert_refused(bp_world_set_simd(world, (bp_simd)(BP_SIMD_WASM + 1)), BP_ERROR_ARGUMENT, "simd");
    assert_refused(bp_world_set_broadphase(world, (bp_broadphase)4), BP_ERROR_ARGUMENT, "broadphase");

    assert_setting(mode, BP_MODE_ELASTIC, BP_MODE_NONE);
    assert_setting(separation, BP_SEPARATION_REWIND, BP_SEPARATION_CLASSIC);
    assert_setting(substeps, 0, 100000000);
    assert_setting(lifespan, 0, UINT32_MAX);
    assert_setting(seed, 1, UINT64_MAX);
    assert_setting(threads, 0, 1024);
    assert_setting(simd, BP_SIMD_AUTO, BP_SIMD_SCALAR);
    assert_setting(broadphase, BP_BROADPHASE_AUTO, BP_BROADPHASE_ALL_PAIRS);
    assert_setting(recording, 0, 1);
    assert_refused(bp_world_step(NULL, 1), BP_ERROR_ARGUMENT, "NULL");
    bp_world_destroy(world);
}

static void calls_without_a_status_accept_a_null_world(void **state)
{
    (void)state;
    size_t count = 1;
    bp_world_collisions(NULL, &count);
    assert_int_equal(count, 0);
    double width = 1, gravity = 1;
    bp_world_get_box(NULL, NULL, NULL, &width, NULL);
    bp_world_get_gravity(NULL, NULL, &gravity);
    const double reals[] = {width,
                            gravity,
                            bp_world_get_restitution(NULL),
                            bp_world_get_wall_restitution(NULL),
                            bp_world_get_dt(NULL),
                            bp_world_get_squash(NULL),
                            bp_world_get_nudge(NULL),
                            bp_world_measure(NULL, BP_QUANTITY_TIME)};
    for (size_t index = 0; index < COUNT_OF(reals); index++)
        assert_true(reals[index] == 0 || isnan(reals[index]));
    assert_false(bp_world_get_boundary(NULL) || bp_world_get_mode(NULL) || bp_world_get_separation(NULL) ||
                 bp_world_get_substeps(NULL) || bp_world_get_lifespan(NULL) || bp_world_get_seed(NULL) ||
                 bp_world_get_threads(NULL) || bp_world_get_simd(NULL) || bp_world_get_broadphase(NULL) ||
                 bp_world_get_recording(NULL));
    assert_false(bp_world_count(NULL) || bp_world_total(NULL, BP_TOTAL_STEPS) || bp_world_hash(NULL));
    assert_false(bp_world_query_circle(NULL, 0, 0, 1, NULL, 0) || bp_world_query_rectangle(NULL, 0, 0, 1, 1, NULL, 0));
    assert_int_equal(bp_world_pick(NULL, 0, 0), BP_NO_BALL);
}

static void an_instruction_set_is_taken_only_where_it_runs(void **state)
{
    (void)state;
    bp_world *world = fixture_gas(8, BP_BOUNDARY_WALLS);
    for (bp_simd simd = BP_SIMD_SCALAR; simd <= BP_SIMD_WASM; simd++) {
        if (!bp_device_has_simd(simd)) {
            assert_refused(bp_world_set_simd(world, simd), BP_ERROR_ARGUMENT, "processor");
            continue;
        }
        assert_ok(bp_world_set_simd(world, simd));
        assert_ok(bp_world_step(world, 1));
        assert_int_equal(bp_inspect_work(world).simd, simd);
    }
#if defined(__aarch64__)
    assert_true(bp_device_has_simd(BP_SIMD_NEON));
#elif defined(__wasm__)
    assert_true(bp_device_has_simd(BP_SIMD_WASM));
#elif defined(__x86_64__)
    assert_int_equal(bp_device_has_simd(BP_SIMD_AVX2),
                     __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"));
#endif
    bp_world_destroy(world);
}

static void settings_take_effect_between_steps(void **state)
{
    (void)state;
    bp_world *world = fixture_box(20, 20, BP_BOUNDARY_WALLS);
    uint64_t id = fixture_add(world, 6, 10, 1, 0, 1);
    fixture_add(world, 10, 10, 0, 0, 1);
    assert_ok(bp_world_set_mode(world, BP_MODE_NONE));
    assert_ok(bp_world_step(world, 160));
    assert_near(fixture_read(world, id).x, 14, 1e-5);

    assert_ok(bp_world_set_mode(world, BP_MODE_ELASTIC));
    assert_ok(bp_world_set_wall_restitution(world, 0.5));
    assert_ok(bp_world_set_dt(world, 0.5));
    assert_ok(bp_world_set_substeps(world, 7));
    assert_ok(bp_world_step(world, 50)); // 5 s to the wall, 14 s back to the other ball, and 6 s at rest
    assert_near(fixture_read(world, id).x, 12, 1e-5);
    assert_near(fixture_read(world, id).vx, 0, 1e-6);
    assert_near(bp_world_measure(world, BP_QUANTITY_TIME), 33, 1e-9);
    assert_int_equal(bp_world_total(world, BP_TOTAL_STEPS), 210);
    assert_int_equal(bp_world_total(world, BP_TOTAL_SUBSTEPS), 160 + 350);
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_version_is_that_of_the_header_and_the_build),
        cmocka_unit_test(a_world_keeps_its_box_exactly),
        cmocka_unit_test(a_bad_box_is_refused),
        cmocka_unit_test(real_settings_keep_to_their_ranges),
        cmocka_unit_test(gravity_is_set_whole_or_not_at_all),
        cmocka_unit_test(integer_settings_keep_to_their_ranges),
        cmocka_unit_test(calls_without_a_status_accept_a_null_world),
        cmocka_unit_test(an_instruction_set_is_taken_only_where_it_runs),
        cmocka_unit_test(settings_take_effect_between_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
