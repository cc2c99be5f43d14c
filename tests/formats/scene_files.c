// Scene files, as people type them.
#include "formats/loading.h"

static bp_scene scene;

static bp_status read_text(const char *text)
{
    return bp_format_read_scene(put_text("scene.ini", text), &scene);
}

static void options_and_groups_are_read_however_they_are_laid_out(void **state)
{
    (void)state;
    char text[1024];
    (void)snprintf(text, sizeof text,
                   "\xef\xbb\xbf# %0300d\r\nBox = 30x20 # wide\r\n  --dt\xc2\xa0: 0.5 ; long\r\n\r\n[ left ] # "
                   "one\r\n\tcount=5\r\n"
                   "\tcolor = #ff8000 # orange\r\n[left]\nposition = \"1, 2\"\n[Scene]\nwall_restitution = 0.25",
                   0);
    assert_ok(read_text(text));
    assert_true(scene.options.box[0] == 30 && scene.options.dt == 0.5 && scene.options.wall_restitution == 0.25);
    assert_int_equal(scene.group_count, 2);
    assert_string_equal(scene.groups[0].name, "left");
    assert_true(scene.groups[0].count == 5 && scene.groups[0].colour == 0xff8000);
    assert_true(scene.groups[1].position[1] == 2 && !bp_group_given(&scene.groups[1], BP_GROUP_COUNT));
}

static void every_option_is_a_key(void **state)
{
    (void)state;
    for (bp_option_id id = 0; id < BP_OPTION_COUNT; id++) {
        const bp_option *option = &bp_options_table[id];
        char text[128];
        const char *any = option->type == BP_TYPE_SIZE ? "1x1" : "1";
        (void)snprintf(text, sizeof text, "%s = %s\n", option->name, option->fallback ? option->fallback : any);
        assert_ok(read_text(text));
        assert_true(bp_options_given(&scene.options, id));
    }
}

static void faults_are_named_with_their_line(void **state)
{
    (void)state;
    static const fault faults[] = {
        {"# nothing\n", "the file is empty"},
        {"dt = 1\ngravty = 0,-1\n", "scene.ini, line 2: "},
        {"gravty = 0,-1\n", "gravity"},
        {"[gas]\nradus = 1\n", "radius"},
        {"dt = fast\n", "line 1: dt"},
        {"dt = 1\n\nDT = 2\n", "line 3: 'DT' is set twice"},
        {"[gas]\ncount = 1\nballs = 2\n", "line 3: 'balls' is set twice"},
        {"dt = 1\n  2\n", "line 2: expected key = value"},
        {"steps 10\ndt = 1\n", "line 1: expected key = value"},
        {"[gas\ncount = 1\n", "line 1: a section's heading"},
        {"[one]\n[two]\ncount = 1\n", "line 1: the group [one] has no keys"},
        {"colour = red\n", "under a heading"},
        {"[gas]\ngravity = 0,-1\n", "whole scene"},
    };
    for (size_t i = 0; i < COUNT(faults); i++)
        assert_refused(read_text(faults[i].text), BP_ERROR_FORMAT, faults[i].message);
    char text[512];
    (void)snprintf(text, sizeof text, "dt = %0300d\n", 1);
    assert_refused(read_text(text), BP_ERROR_FORMAT, "line 1: the line is longer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_and_groups_are_read_however_they_are_laid_out),
        cmocka_unit_test(every_option_is_a_key),
        cmocka_unit_test(faults_are_named_with_their_line),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
