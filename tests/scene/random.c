// Tests of the repeatable logarithm and exponential, and of the random permutations that scenes are made with.
#include "scene/random.h"
#include "base/maths.h"
#include "support/check.h"

#include <stdbool.h>

static void log_and_exp_agree_with_the_c_library(void **state)
{
    (void)state;
    for (int step = -5000; step <= 5000; step++) {
        double x = 0.1237 * step;
        assert_near(bp_maths_exp(x) / exp(x), 1, 2e-15 + 2e-16 * fabs(x));
        assert_near(bp_maths_log(exp(x)), log(exp(x)), 2e-15 * fabs(x));
        double near_one = 1 + 1e-4 * step;
        assert_near(bp_maths_log(near_one), log(near_one), 2e-15 * fabs(log(near_one)));
    }
}

static void a_permutation_gives_each_number_once(void **state)
{
    (void)state;
    for (uint64_t count = 1; count <= 300; count++) {
        bp_permutation permutation = bp_random_permutation((bp_stream){count, 0}, BP_PURPOSE_ORDER, count);
        bool seen[300] = {false};
        for (uint64_t index = 0; index < count; index++) {
            uint64_t image = bp_random_permute(&permutation, index);
            assert_true(image < count && !seen[image]);
            seen[image] = true;
        }
    }
}

// Sites that are near each other must not get related ids, and hence radii, at any stride that a row may have.
static void a_permutation_leaves_no_pattern(void **state)
{
    (void)state;
    enum { COUNT = 40000 };
    static const uint64_t strides[] = {1, 2, 3, 200, 256, 4096};
    bp_permutation permutation = bp_random_permutation((bp_stream){1, 0}, BP_PURPOSE_ORDER, COUNT);
    for (size_t row = 0; row < sizeof strides / sizeof *strides; row++) {
        double correlation = 0;
        for (uint64_t index = 0; index < COUNT; index++) {
            double here = (double)bp_random_permute(&permutation, index) / COUNT - 0.5;
            double there = (double)bp_random_permute(&permutation, (index + strides[row]) % COUNT) / COUNT - 0.5;
            correlation += 12 * here * there / COUNT;
        }
        assert_near(correlation, 0, 4 / sqrt(COUNT));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(log_and_exp_agree_with_the_c_library),
        cmocka_unit_test(a_permutation_gives_each_number_once),
        cmocka_unit_test(a_permutation_leaves_no_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
