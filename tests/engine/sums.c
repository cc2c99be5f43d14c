// Exact sums: the same in any order, and for any number of terms.
#include "engine/inspect.h"
#include "support/check.h"

static void small_terms_survive_between_large_ones(void **state)
{
    (void)state;
    const double terms[] = {1e60, 3.25, -1e60, 1e-40, -3, -1e-40};
    for (size_t first = 0; first < 6; first++) {
        bp_exact_sum sum = {0};
        for (size_t i = 0; i < 6; i++)
            bp_exact_sum_add(&sum, terms[(first + i) % 6]);
        assert_near(bp_exact_sum_value(&sum), 0.25, 0);
    }
}

static void parts_add_up_past_what_one_bin_holds(void **state)
{
    (void)state;
    const double term = 0x1.fffffffffffffp0; // every digit is as large as can be
    bp_exact_sum sum = {0};
    bp_exact_sum_add(&sum, term);
    for (int doubling = 0; doubling < 50; doubling++) {
        bp_exact_sum part = sum;
        bp_exact_sum_drain(&sum, &part);
        assert_near(bp_exact_sum_value(&part), 0, 0);
    }
    assert_near(bp_exact_sum_value(&sum), term * 0x1p50, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_terms_survive_between_large_ones),
        cmocka_unit_test(parts_add_up_past_what_one_bin_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
