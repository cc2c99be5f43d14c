// Tests of parsing numbers, options and the keys of a group.
#include "options/parse.h"
#include "scene/group.h"
#include "support/check.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static void counts_are_exact_in_every_spelling(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        uint64_t value;
    } good[] = {{"0", 0},
                {"010", 10},
                {"100k", 100000},
                {"1M", 1000000},
                {"1e6", 1000000},
                {"1.5k", 1500},
                {"2G", 2000000000},
                {"1500e-2", 15},
                {" 7 ", 7},
                {"0e99999", 0},
                {"18446744073709551615", UINT64_MAX}};
    for (size_t row = 0; row < COUNT(good); row++) {
        uint64_t value = 1;
        assert_true(bp_parse_count(good[row].text, &value));
        assert_int_equal(value, good[row].value);
    }
    static const char *const bad[] = {"",
                                      "k",
                                      "-1",
                                      "1.5",
                                      "1e-1",
                                      "1,000",
                                      "0x10",
                                      "1kk",
                                      "1e",
                                      "nan",
                                      "1 2",
                                      "1e20",
                                      "18446744073709551616",
                                      "1.0001k",
                                      "1e99999999999"};
    for (size_t row = 0; row < COUNT(bad); row++)
        assert_false(bp_parse_count(bad[row], &(uint64_t){0}));
}

static void reals_are_rounded_correctly_and_wholly_numbers(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double value;
    } good[] = {
        {"0.1", 0.1}, {"-.5", -0.5}, {"+3.", 3}, {"1.2345678901234567e-5", 1.2345678901234567e-5}, {"2E+3", 2e3}};
    for (size_t row = 0; row < COUNT(good); row++) {
        double value = 0;
        assert_true(bp_parse_real(good[row].text, &value));
        assert_near(value, good[row].value, 0);
    }
    static const char *const bad[] = {"", ".", "-", "nan", "inf", "1e999", "0x1p3", "0,5", "1.2.3", "1e", "3 m"};
    for (size_t row = 0; row < COUNT(bad); row++)
        assert_false(bp_parse_real(bad[row], &(double){0}));
}

static void durations_and_colours_are_read(void **state)
{
    (void)state;
    double seconds = 0;
    assert_true(bp_parse_duration("16ms", &seconds));
    assert_near(seconds, 0.016, 1e-17);
    assert_false(bp_parse_duration("16 parsecs", &seconds));
    uint32_t colour = 0;
    assert_true(bp_parse_colour("#f80", &colour) && colour == 0xff8800);
    assert_true(bp_parse_colour("Blue", &colour) && colour == 0x0000ff);
    assert_true(bp_parse_colour("#000000", &colour) && colour != 0);
    assert_false(bp_parse_colour("#12345", &colour));
}

static void spreads_are_values_ranges_or_mixtures(void **state)
{
    (void)state;
    bp_options options = bp_options_default();
    assert_ok(bp_options_set_all(&options, "radius=0.5:1.5 mass=1e+1+4+1"));
    assert_int_equal(options.radius.kind, BP_SPREAD_RANGE);
    assert_int_equal(options.mass.count, 3);
    assert_memory_equal(options.mass.values, ((double[]){1, 4, 10}), 3 * sizeof(double));
    assert_ok(bp_options_set_all(&options, "radius=2:2 mass=area"));
    assert_int_equal(options.radius.count, 1);
    assert_int_equal(options.mass.kind, BP_SPREAD_AREA);
    assert_refused(bp_options_set(&options, "radius", "area"), BP_ERROR_ARGUMENT, "radius must be");
    assert_refused(bp_options_set(&options, "radius", "2:1"), BP_ERROR_ARGUMENT, "MIN:MAX");
    assert_refused(bp_options_set(&options, "radius", "1,5"), BP_ERROR_ARGUMENT, "decimal mark");
}

static void a_refusal_gives_the_limit_or_the_nearest_name_and_changes_nothing(void **state)
{
    (void)state;
    bp_options options = bp_options_default();
    assert_refused(bp_options_set(&options, "restitution", "1.1"), BP_ERROR_ARGUMENT, "from 0 to 1");
    assert_refused(bp_options_set(&options, "gravity", "0,-1,2"), BP_ERROR_ARGUMENT, "X,Y");
    assert_refused(bp_options_set(&options, "box", "10x0"), BP_ERROR_ARGUMENT, "from 1e-12");
    assert_refused(bp_options_set(&options, "substeps", "0"), BP_ERROR_ARGUMENT, "'auto' or");
    assert_refused(bp_options_set(&options, "mode", "elsatic"), BP_ERROR_ARGUMENT, "did you mean 'elastic'");
    assert_refused(bp_options_set(&options, "temp", "1"), BP_ERROR_ARGUMENT, "did you mean 'temperature'");
    assert_refused(bp_options_set(&options, "xyzzy", "1"), BP_ERROR_ARGUMENT, "unknown option 'xyzzy'");
    assert_null(strstr(bp_error_message(), "did you mean"));
    assert_int_equal(options.given, 0);
    assert_near(options.restitution, 1, 0);
    assert_near(options.gravity[1], 0, 0);
}

static void only_what_was_given_overrides(void **state)
{
    (void)state;
    bp_options scene = bp_options_default();
    bp_options typed = bp_options_default();
    assert_ok(bp_options_set_all(&scene, "dt=1 mode=swap Wall_Restitution=0.25"));
    assert_ok(bp_options_set_all(&typed, "mode=elastic restitution=0.5"));
    bp_options_overlay(&scene, &typed);

    bp_world *world = NULL;
    assert_ok(bp_world_create(&world, 0, 0, 10, 10, BP_BOUNDARY_WALLS));
    assert_ok(bp_world_set_nudge(world, 3));
    assert_ok(bp_options_apply(&scene, world));
    assert_int_equal(bp_world_get_mode(world), BP_MODE_ELASTIC);
    assert_near(bp_world_get_dt(world), 1, 0);
    assert_near(bp_world_get_nudge(world), 3, 0);
    assert_near(bp_world_get_wall_restitution(world), 0.25, 0);
    assert_ok(bp_options_apply(&typed, world));
    assert_near(bp_world_get_wall_restitution(world), 0.5, 0);
    bp_world_destroy(world);
}

static void a_group_has_one_place(void **state)
{
    (void)state;
    bp_group group = {0};
    assert_refused(bp_group_set(&group, "region", "5,0,1,1"), BP_ERROR_ARGUMENT, "lower left corner");
    assert_refused(bp_group_set(&group, "circle", "5,5,0"), BP_ERROR_ARGUMENT, "positive radius");
    assert_ok(bp_group_set(&group, "region", "0 0, 4 , 5"));
    assert_refused(bp_group_set(&group, "position", "1,1"), BP_ERROR_ARGUMENT, "only one of");
    assert_refused(bp_group_set(&group, "dt", "1"), BP_ERROR_ARGUMENT, "whole scene");
    assert_refused(bp_group_set(&group, "velocty", "1,0"), BP_ERROR_ARGUMENT, "did you mean 'velocity'");
    assert_ok(bp_group_set(&group, "color", "red"));
    assert_int_equal(group.colour, 0xff0000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_exact_in_every_spelling),
        cmocka_unit_test(reals_are_rounded_correctly_and_wholly_numbers),
        cmocka_unit_test(durations_and_colours_are_read),
        cmocka_unit_test(spreads_are_values_ranges_or_mixtures),
        cmocka_unit_test(a_refusal_gives_the_limit_or_the_nearest_name_and_changes_nothing),
        cmocka_unit_test(only_what_was_given_overrides),
        cmocka_unit_test(a_group_has_one_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
