// Includes cmocka, and adds assertions for doubles and for statuses. cmocka's own assert_float_equal is not used,
// because it rounds to float and passes on NaN.
#ifndef BP_TESTS_SUPPORT_CHECK_H
#define BP_TESTS_SUPPORT_CHECK_H

#include "ballpit.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static inline void check_near(double value, double expected, double tolerance, const char *text, const char *file,
                              int line)
{
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%s is %.12g, not within %g of %.12g\n", text, value, tolerance, expected);
    _fail(file, line);
}

static inline void check_status(bp_status status, bp_status expected, const char *words, const char *file, int line)
{
    if (status == expected && strstr(bp_error_message(), words))
        return;
    print_error("status %d, \"%s\"; expected status %d, \"%s\"\n", status, bp_error_message(), expected, words);
    _fail(file, line);
}

// assert_refused checks that a call returns `status`, and that its error message contains `words`.
#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, #value, __FILE__, __LINE__)
#define assert_ok(call) check_status(call, BP_OK, "", __FILE__, __LINE__)
#define assert_refused(call, status, words) check_status(call, status, words, __FILE__, __LINE__)

#endif
