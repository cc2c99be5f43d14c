// Tests that each group of wall checks in `ballpit validate` fails under a setting that breaks the physics it tests.
#include "analysis/validate/validation.h"
#include "support/check.h"

#include <string.h>

static void every_check_of_walls_can_fail(void **state)
{
    (void)state;
    static const struct {
        const char *group, *settings;
    } cases[] = {{"work", "mode=swap"},       {"compression", "mode=none"},  {"force", "gravity=-0.01,0"},
                 {"heat", "restitution=0.9"}, {"peg", "separation=classic"}, {"paddle", "wall-restitution=0.999"}};
    for (size_t row = 0; row < sizeof cases / sizeof *cases; row++) {
        bp_validation_plan plan = {.options = bp_options_default(), .quick = true};
        while (strcmp(bp_validation_groups[plan.group], cases[row].group) != 0)
            plan.group++;
        assert_ok(bp_options_set_all(&plan.options, cases[row].settings));
        bp_validation validation;
        assert_ok(bp_validation_run(&plan, &validation));
        if (validation.misses == 0)
            fail_msg("%s holds with %s", cases[row].group, cases[row].settings);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_check_of_walls_can_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
