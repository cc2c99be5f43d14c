// Tests that the sums of base/exact_sum.h lose nothing, in any order and by any of the ways to add terms.
#include "base/exact_sum.h"
#include "base/mix.h"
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

static void many_terms_at_once_add_up_as_they_do_one_by_one(void **state)
{
    (void)state;
    enum { MAX_TERMS = 300 };
    const int powers[][2] = {{0, 1}, {-20, 40}, {-310, 20}, {395, 15}, {-1080, 2100}}; // lowest exponent, and range
    for (uint64_t trial = 0; trial < 2000; trial++) {
        double terms[MAX_TERMS];
        size_t count = trial % MAX_TERMS;
        const int *power = powers[trial / MAX_TERMS % 5];
        bp_exact_sum difference = {0};
        for (size_t i = 0; i < count; i++) {
            uint64_t bits = bp_mix(trial * MAX_TERMS + i);
            terms[i] = ldexp((double)(int64_t)bits * 0x1p-63, power[0] + (int)(bp_mix(bits) % (uint64_t)power[1]));
            bp_exact_sum_add(&difference, -terms[i]);
        }
        bp_exact_sum_add_many(&difference, terms, NULL, count);
        assert_near(bp_exact_sum_value(&difference), 0, 0);
    }
}

static void floats_at_once_add_up_as_they_do_one_by_one(void **state)
{
    (void)state;
    enum { MAX_TERMS = 256 };
    const int powers[][2] = {{0, 1}, {-20, 40}, {-150, 10}, {117, 10}, {-150, 277}};
    for (uint64_t trial = 0; trial < 2000; trial++) {
        float terms[MAX_TERMS];
        float largest = 0;
        size_t count = trial % (MAX_TERMS + 1);
        const int *power = powers[trial / MAX_TERMS % 5];
        bp_exact_sum difference = {0};
        for (size_t i = 0; i < count; i++) {
            uint64_t bits = bp_mix(trial * MAX_TERMS + i);
            terms[i] = ldexpf((float)(int64_t)bits * 0x1p-63F, power[0] + (int)(bp_mix(bits) % (uint64_t)power[1]));
            largest = fmaxf(largest, fabsf(terms[i]));
            bp_exact_sum_add(&difference, -terms[i]);
        }
        bp_exact_sum_add_floats(&difference, terms, count, largest);
        assert_near(bp_exact_sum_value(&difference), 0, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_terms_survive_between_large_ones),
        cmocka_unit_test(many_terms_at_once_add_up_as_they_do_one_by_one),
        cmocka_unit_test(floats_at_once_add_up_as_they_do_one_by_one),
        cmocka_unit_test(parts_add_up_past_what_one_bin_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
