// Checks the reading and writing of decimal numbers against the C library.
#include "base/decimal.h"
#include "engine/random_world.h"
#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 30000 };

static double draw_double(uint64_t *state, int widest_power)
{
    int power = (int)draw_between(state, -widest_power, widest_power);
    return ldexp(draw_between(state, -1, 1), power);
}

// Returns the number of significant digits, without leading or trailing zeros.
static int count_digits(const char *text)
{
    int first = -1;
    int last = -1;
    for (int position = 0; *text && *text != 'e'; text++) {
        if (*text >= '1' && *text <= '9') {
            last = position;
            first = first < 0 ? position : first;
        }
        position += *text >= '0' && *text <= '9';
    }
    return last - first + 1;
}

static void reading_equals_strtod(void **state)
{
    (void)state;
    uint64_t random = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        char text[64];
        (void)snprintf(text, sizeof text, "%.*g", 1 + trial % 24, draw_double(&random, trial % 7 ? 70 : 1000));
        double value = 0;
        char mark = 0;
        if (!bp_decimal_read(text, &value, &mark) || value != strtod(text, NULL))
            fail_msg("%s was read as %.17g", text, value);
    }
}

static void what_is_not_wholly_a_finite_number_is_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {"",   "-",   ".",     "e5",  "1e",   "1e+", "1.2.3", "1,2.3",
                                        "1 ", "nan", "1e999", "inf", "0x10", "1f",  "--1",   "1e99999999999999999999"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        double value = 0;
        char mark = 0;
        if (bp_decimal_read(texts[i], &value, &mark))
            fail_msg("'%s' was read as %g", texts[i], value);
    }
    uint64_t whole = 0;
    assert_true(bp_decimal_read_integer("18446744073709551615", &whole) && whole == UINT64_MAX);
    assert_false(bp_decimal_read_integer("18446744073709551616", &whole));
}

static void floats_read_back_and_are_no_longer_than_need_be(void **state)
{
    (void)state;
    uint64_t random = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        float value = (float)draw_double(&random, trial % 7 ? 20 : 127);
        char text[BP_DECIMAL_SIZE];
        bp_decimal_write(text, value, bp_decimal_float_tolerance(value));
        if ((float)strtod(text, NULL) != value)
            fail_msg("%.9g was written as %s", value, text);
        char shorter[2 * BP_DECIMAL_SIZE];
        (void)snprintf(shorter, sizeof shorter, "%.*g", count_digits(text) - 1, value);
        if (count_digits(text) > 1 && fabs(strtod(shorter, NULL) - value) < 0.999 * bp_decimal_float_tolerance(value))
            fail_msg("%s would have done for %s", shorter, text);
    }
}

static void doubles_stay_within_their_tolerance(void **state)
{
    (void)state;
    uint64_t random = 3;
    for (int trial = 0; trial < TRIALS; trial++) {
        double value = draw_double(&random, 100);
        double tolerance = trial % 16 ? ldexp(fabs(value), 2 - trial % 59) : 0;
        char text[BP_DECIMAL_SIZE];
        bp_decimal_write(text, value, tolerance);
        if (fabs(strtod(text, NULL) - value) > tolerance)
            fail_msg("%.17g was written as %s, for a tolerance of %g", value, text, tolerance);
    }
}

static void round_numbers_are_written_as_people_write_them(void **state)
{
    (void)state;
    static const char *const texts[] = {"0", "0.1", "-0.7", "1", "2.5", "100", "12345.6", "0.00002", "1.25e-7", "1e30"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        float value = strtof(texts[i], NULL);
        char text[BP_DECIMAL_SIZE];
        bp_decimal_write(text, value, bp_decimal_float_tolerance(value));
        assert_string_equal(text, texts[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_equals_strtod),
        cmocka_unit_test(what_is_not_wholly_a_finite_number_is_refused),
        cmocka_unit_test(floats_read_back_and_are_no_longer_than_need_be),
        cmocka_unit_test(doubles_stay_within_their_tolerance),
        cmocka_unit_test(round_numbers_are_written_as_people_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
