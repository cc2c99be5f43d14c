// Tests the parsing of scene files: the layouts that people type, and the errors for their mistakes.
#include "formats/loading.h"

static bp_scene scene;

static bp_status read_text(const char *text)
{
    bp_scene_free(&scene);
    return bp_ini_read(put_text("scene.ini", text), &scene);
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
        (void)snprintf(text, sizeof text, "%s = %s\n", option->name, option->default_text ? option->default_text : any);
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
    char text[2048];
    (void)snprintf(text, sizeof text, "log = %01024d\n", 1);
    assert_refused(read_text(text), BP_ERROR_FORMAT, "line 1: the value is longer");
}

static void a_section_with_a_line_or_a_side_is_a_wall(void **state)
{
    (void)state;
    assert_ok(read_text("[gas]\nvelocity = 1,2\nthickness = 3\nLine = 0,60, 45,30 45 20 # bent\nline = '7,8'\n"
                        "until = 9\nshake = 0,2, 5\nrestitution = 0.5\n"
                        "[wall]\nvelocity = 4,5\ntemperature = 6\n"
                        "[stove]\ntemperature = 2\nside = Bottom\n"));
    assert_int_equal(scene.group_count, 1);
    assert_true(scene.groups[0].velocity[1] == 5 && scene.groups[0].temperature == 6 && scene.groups[0].type == 1);
    assert_int_equal(scene.walls.count, 2);
    const bp_scene_wall *gas = scene.walls.items, *stove = gas + 1;
    assert_string_equal(gas->name, "gas");
    assert_true(gas->velocity[1] == 2 && gas->thickness == 3 && gas->until == 9 && gas->shake[2] == 5);
    assert_true(gas->restitution == 0.5 && gas->temperature == 0 && gas->line_count == 3);
    const bp_line lines[] = {{0, 60, 45, 30}, {45, 30, 45, 20}, {7, 8, 7, 8}};
    assert_memory_equal(scene.walls.lines, lines, sizeof lines);
    assert_true(stove->side == BP_WALL_BOTTOM && stove->temperature == 2 && stove->restitution == -1);
}

static void a_name_may_hold_the_characters_that_start_comments(void **state)
{
    (void)state;
    assert_ok(
        read_text("[gas #1] # not [this]\ncount = 5 ; 6\n  [peg ; left]\nline = 1,2 ; 3 cm up\nline = 3,4 # 5,6\n"));
    assert_string_equal(scene.groups[0].name, "gas #1");
    assert_string_equal(scene.walls.items[0].name, "peg ; left");
    assert_true(scene.groups[0].count == 5 && scene.walls.line_count == 2);
}

static void walls_may_be_long_and_many(void **state)
{
    (void)state;
    enum { POINTS = 5000, PEGS = 3 * BP_MAX_GROUPS };
    static char text[16 * POINTS + 32 * PEGS];
    char *end = stpcpy(text, "[curve]\nline =");
    for (int point = 0; point < POINTS; point++)
        end += snprintf(end, 16, " %d,%d", point, point % 7);
    for (int peg = 0; peg < PEGS; peg++)
        end += snprintf(end, 32, "\n[peg]\nline = %d,1", peg);
    assert_ok(read_text(text));
    assert_int_equal(scene.walls.count, 1 + PEGS);
    assert_int_equal(scene.walls.items[0].line_count, POINTS - 1);
    assert_true(scene.walls.lines[POINTS - 2].x2 == POINTS - 1 && scene.walls.lines[POINTS - 2 + PEGS].x1 == PEGS - 1);
}

static void faults_of_walls_are_named_with_their_line(void **state)
{
    (void)state;
    static const fault faults[] = {
        {"[w]\nline = 1,2\nline = 1,2, 3\n", "line 3: line must have an X and a Y for each point, but it has 3"},
        {"[w]\nline = 1,2, 3,4o, 5,6\n", "line 2: line must be one point or more, X,Y, X,Y, ..., and '4o' is not"},
        {"[w]\nline = 1,2, nan,4\n", "'nan' is not a number"},
        {"[w]\nline = 1,2,, 3,4\n", "a number is missing"},
        {"[w]\nline = 1,2 ; 3,4 ; 5,6 # bent\n", "line 2: numbers follow a ';'"},
        {"[w]\nline =\n", "line 2: line must be"},
        {"[w]\nthickness = -1\nline = 1,2\n", "line 2: thickness must be a number from 0"},
        {"[w]\nuntil = 1\nline = 1,2\nuntil = 2\n", "line 4: 'until' is set twice"},
        {"[w]\nline = 1,2\nshake = 1,2\n", "line 3: shake must be two amplitudes and a period"},
        {"[w]\nline = 1,2\nshake = 1,2, 0\n", "line 3: shake must have a positive period"},
        {"[w]\nside = botom\n", "did you mean 'bottom'"},
        {"[w]\nside = top\nline = 1,2\n", "line 3: a side of the box takes restitution and temperature, but no line"},
        {"[w]\nvelocity = 1,0\nside = top\n", "but no velocity"},
        {"[a]\nside = top\n[b]\nside = top\n", "line 4: the top side is already the wall [a]"},
        {"[w]\ncount = 5\nline = 1,2\n", "line 2: 'count' is a key of a group"},
        {"[w]\nline = 1,2\ndt = 1\n", "line 3: 'dt' is an option of the whole scene"},
        {"[w]\nline = 1,2\nthicknes = 1\n", "did you mean 'thickness'"},
        {"[w]\nthickness = 1\nlines = 1,2\n", "line 3: unknown key 'lines'; did you mean 'line'"},
        {"[w]\nthickness = 1\n", "line 2: 'thickness' is a key of a wall, and this section has no line"},
        {"line = 1,2\n", "line 1: 'line' is a key of a wall: put it under a heading"},
    };
    for (size_t i = 0; i < COUNT(faults); i++)
        assert_refused(read_text(faults[i].text), BP_ERROR_FORMAT, faults[i].message);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_and_groups_are_read_however_they_are_laid_out),
        cmocka_unit_test(every_option_is_a_key),
        cmocka_unit_test(faults_are_named_with_their_line),
        cmocka_unit_test(a_section_with_a_line_or_a_side_is_a_wall),
        cmocka_unit_test(a_name_may_hold_the_characters_that_start_comments),
        cmocka_unit_test(walls_may_be_long_and_many),
        cmocka_unit_test(faults_of_walls_are_named_with_their_line),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
