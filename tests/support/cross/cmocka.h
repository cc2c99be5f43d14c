// A stand-in for the parts of cmocka that the tests use. Cross builds need it, because Debian's cross compilers come
// with no library but libc. Unlike cmocka, it ends the program at the first failure.
#ifndef BP_TESTS_SUPPORT_CROSS_CMOCKA_H
#define BP_TESTS_SUPPORT_CROSS_CMOCKA_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
};

#define print_error(...) fprintf(stderr, __VA_ARGS__)
#define print_message(...) printf(__VA_ARGS__)
#define _fail(file, line) (print_error("%s:%d: failed\n", file, line), exit(EXIT_FAILURE))
#define fail() _fail(__FILE__, __LINE__)
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), fail())
#define skip() return

#define assert_true(claim) ((claim) ? (void)0 : fail())
#define assert_false(claim) assert_true(!(claim))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_in_range(value, low, high) assert_true(is_in_range((uintmax_t)(value), low, high))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)

static inline int is_in_range(uintmax_t value, uintmax_t low, uintmax_t high)
{
    return low <= value && value <= high;
}

static inline int run_tests(const struct CMUnitTest *tests, size_t count, int (*set_up)(void **),
                            int (*tear_down)(void **))
{
    void *state = NULL;
    assert_false(set_up && set_up(&state));
    for (size_t index = 0; index < count; index++) {
        print_error("%s\n", tests[index].name);
        tests[index].run(&state);
    }
    return tear_down ? tear_down(&state) : 0;
}

#define cmocka_unit_test(test) ((struct CMUnitTest){#test, test})
#define cmocka_run_group_tests(tests, set_up, tear_down)                                                               \
    run_tests(tests, sizeof(tests) / sizeof *(tests), set_up, tear_down)

#endif
