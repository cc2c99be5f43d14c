// Tests that plots choose round ticks, place values correctly and accept any data, and that all text is escaped.
#include "report/markup.h"
#include "report/page.h"
#include "report/scale.h"
#include "report/table.h"
#include "support/check.h"

#include <float.h>
#include <stdlib.h>

static char *page;
static size_t page_size;

static FILE *open_page(void)
{
    free(page);
    FILE *file = open_memstream(&page, &page_size);
    assert_non_null(file);
    return file;
}

static const char *draw(const bp_plot *plot)
{
    FILE *file = open_page();
    bp_plot_write(file, plot, 1, 1);
    assert_int_equal(fclose(file), 0);
    return page;
}

static const char *escape(const char *text)
{
    FILE *file = open_page();
    bp_markup_write(file, text);
    assert_int_equal(fclose(file), 0);
    return page;
}

static bp_scale fit(bool logarithmic, double low, double high, bool rounded)
{
    bp_scale scale = bp_scale_begin(logarithmic, 0, 100);
    bp_scale_include(&scale, low);
    bp_scale_include(&scale, high);
    bp_scale_finish(&scale, rounded);
    return scale;
}

static void assert_ticks(bp_scale scale, const char *expected)
{
    char ticks[256] = "";
    for (size_t tick = 0; tick < scale.tick_count; tick++) {
        char text[32];
        bp_scale_format(text, sizeof text, scale.ticks[tick], 6);
        snprintf(ticks + strlen(ticks), sizeof ticks - strlen(ticks), "%s%s", tick ? " " : "", text);
    }
    assert_string_equal(ticks, expected);
}

static void ticks_are_round_values(void **state)
{
    (void)state;
    assert_ticks(fit(false, 0, 0.61, true), "0 0.2 0.4 0.6 0.8");
    assert_ticks(fit(false, 0, 0.61, false), "0 0.2 0.4 0.6");
    assert_ticks(fit(false, -0.3, 0.3, true), "-0.3 -0.2 -0.1 0 0.1 0.2 0.3");
    assert_ticks(fit(false, 0, 3e-7, true), "0 5e-8 1e-7 1.5e-7 2e-7 2.5e-7 3e-7");
    assert_ticks(fit(true, 1e3, 1e8, false), "1k 10k 100k 1M 10M 100M");
    assert_ticks(fit(true, 4, 132, true), "2 5 10 20 50 100 200");
    assert_ticks(fit(true, 0.02, 1, true), "0.02 0.05 0.1 0.2 0.5 1");
}

static void values_are_placed_in_proportion(void **state)
{
    (void)state;
    bp_scale linear = fit(false, 10, 30, false), logarithmic = fit(true, 1, 1e4, false);
    assert_near(bp_scale_coordinate(&linear, 15), 25, 1e-9);
    assert_near(bp_scale_coordinate(&logarithmic, 10), 25, 1e-9);
    assert_near(bp_scale_coordinate(&logarithmic, -1), 0, 0);
}

static void any_data_give_a_finite_picture(void **state)
{
    (void)state;
    const double values[] = {0, 1, 1 + 1e-15, -5, 1e-310, 1e-199, 1e199, 1e289, DBL_MAX, -DBL_MAX, INFINITY, NAN};
    const char *const categories[] = {"a", "b"};
    size_t count = sizeof values / sizeof *values;
    for (size_t pair = 0; pair < count * count; pair++)
        for (unsigned form = 0; form < 16; form++) {
            double data[] = {values[pair / count], values[pair % count]};
            bp_series series = {"s", (bp_series_style)(form % 4), 2, data, data, data, data};
            bp_plot plot = {"t", {"x", form & 4, false}, {"y", form & 4, false}, &series, 1, NULL, 0};
            if (form & 8) {
                plot.categories = categories;
                plot.category_count = 2;
            }
            if (strstr(draw(&plot), "nan") || strstr(page, "inf"))
                fail_msg("%g and %g in form %u:\n%s", data[0], data[1], form, page);
        }
    assert_non_null(strstr(draw(&(bp_plot){0}), "</svg>"));
}

static void text_stays_text(void **state)
{
    (void)state;
    assert_string_equal(escape("<a b=\"c\" d='e'>&"), "&#60;a b=&#34;c&#34; d=&#39;e&#39;&#62;&#38;");
    assert_string_equal(escape("π ⟨v⟩ 🎱"), "π ⟨v⟩ 🎱");
    assert_string_equal(escape("caf\xE9\x01"), "caf&#xFFFD;&#xFFFD;");
    assert_string_equal(escape("\xC0\xBC"), "&#xFFFD;&#xFFFD;"); // an overlong <
    assert_string_equal(escape("\xE2\x9F"), "&#xFFFD;&#xFFFD;"); // cut short

    const char *text = "<script>", *const texts[] = {text, text, text, text};
    double one = 1;
    bp_series series = {text, BP_SERIES_LINE, 1, &one, &one, NULL, NULL};
    bp_axis axis = {text, false, false};
    bp_plot plots[] = {{text, axis, axis, &series, 1, NULL, 0}, {text, axis, axis, &series, 1, texts, 1}};
    FILE *file = open_page();
    bp_page_begin(file, text);
    bp_page_heading(file, text);
    bp_page_paragraph(file, text);
    bp_table table = {.columns = 2};
    for (size_t cell = 0; cell < 4; cell++)
        bp_table_add(&table, texts[cell]);
    assert_ok(bp_table_finish(&table, file, BP_TABLE_HTML, text));
    bp_page_plots(file, plots, 2);
    bp_page_end(file);
    assert_int_equal(fclose(file), 0);
    assert_null(strstr(page, text));
    assert_non_null(strstr(page, "&#60;script&#62;"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_round_values),
        cmocka_unit_test(values_are_placed_in_proportion),
        cmocka_unit_test(any_data_give_a_finite_picture),
        cmocka_unit_test(text_stays_text),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(page);
    return failures;
}
