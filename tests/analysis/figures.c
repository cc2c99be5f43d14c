// Tests the table of figures (the quantities that commands report), and the formats of their values in text and CSV.
#include "report/csv.h"
#include "support/check.h"

#include <stdlib.h>

static void no_two_figures_share_a_key(void **state)
{
    (void)state;
    for (size_t later = 1; later < BP_FIGURE_COUNT; later++)
        for (size_t earlier = 0; earlier < later; earlier++)
            assert_string_not_equal(bp_figures_table[earlier].key, bp_figures_table[later].key);
}

static void numbers_are_shown_as_their_figure_says(void **state)
{
    (void)state;
    const struct {
        bp_figure_id id;
        double value;
        const char *text;
    } cases[] = {
        {BP_FIGURE_NS_PER_BALL_STEP, 5.678, "5.68"},
        {BP_FIGURE_NS_PER_BALL_STEP, 9.999, "10.0"},
        {BP_FIGURE_NS_PER_BALL_STEP, 0.01234, "0.0123"},
        {BP_FIGURE_NS_PER_BALL_STEP, 1234.4, "1,234"},
        {BP_FIGURE_NS_PER_BALL_STEP, 0, "0"},
        {BP_FIGURE_NS_PER_BALL_STEP, NAN, "-"},
        {BP_FIGURE_BALLS, 1e8, "100,000,000"},
        {BP_FIGURE_SPREAD, 0.0123, "1.2%"},
        {BP_FIGURE_CHANGE, 0.5, "+50.0%"},
        {BP_FIGURE_ENERGY_DRIFT, -1.26e-9, "-1.3e-09"},
        {BP_FIGURE_PAIR_TESTS_PER_SECOND, 3.5e6, "3.5M"},
        {BP_FIGURE_SAME_STATE, 0, "NO"},
        {BP_FIGURE_TEMPERATURE, -0.99996, "-1.000"},
        {BP_FIGURE_PRESSURE, 2.5e-19, "2.5e-19"},
        {BP_FIGURE_ENERGY_DRIFT, 0.5625, "+0.562"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        char text[BP_NUMBER_SIZE];
        bp_figures_format(text, cases[index].id, cases[index].value);
        assert_string_equal(text, cases[index].text);
    }
}

static void the_name_of_a_column_stays_text(void **state)
{
    (void)state;
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    assert_non_null(file);
    for (int naming = 1; naming >= 0; naming--) {
        bp_csv_line line = {.file = file, .is_header = naming};
        bp_csv_add(&line, (bp_figure_value){BP_FIGURE_TIME, .number = -2});
        bp_csv_add(&line, (bp_figure_value){BP_FIGURE_TEMPERATURE, .number = NAN});
        bp_csv_add(&line, (bp_figure_value){BP_FIGURE_COLLISIONS, .number = 3e12, .prefix = "=a,\"b\""});
        bp_csv_end(&line);
    }
    assert_int_equal(fclose(file), 0);
    assert_string_equal(text, "time,temperature,\"'=a,\"\"b\"\"_collisions\"\n-2.0,,3000000000000\n");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_two_figures_share_a_key),
        cmocka_unit_test(numbers_are_shown_as_their_figure_says),
        cmocka_unit_test(the_name_of_a_column_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
