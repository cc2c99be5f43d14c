// Tests the dialects in which people save CSV. Each variant of a clean file must give the same balls, or an error with
// the line and the cause.
#include "formats/loading.h"
#include "formats/text/istream.h"
#include "options/parse.h"

#include <locale.h>

#define HEADER "id,x,y,vx,vy,radius,mass"
#define FIRST "1,2.5,3,-0.25,0,0.5,2"
#define SECOND "2,7,4.125,1e-3,1,0.75,1500"

static const char CLEAN[] = HEADER "\n" FIRST "\n" SECOND "\n";

static loaded load_text(const char *text, const char *settings)
{
    return load(put_text("balls.csv", text), settings);
}

static void the_clean_file_gives_its_numbers(void **state)
{
    (void)state;
    loaded file = load_text(CLEAN, "box=10x8 origin=0,0 boundary=walls");
    const bp_ball expected[] = {{2.5, 3, -0.25, 0, 0.5, 2, 1, 0, 0}, {7, 4.125, 1e-3F, 1, 0.75, 1500, 2, 0, 0}};
    assert_int_equal(file.count, 2);
    assert_memory_equal(file.balls, expected, sizeof expected);
    assert_string_equal(file.notes, "");
}

static void variants_equal_the_clean_file(void **state)
{
    (void)state;
    static const char *const variants[] = {
        "\xef\xbb\xbf" HEADER "\r\n" FIRST "\r\n" SECOND "\r\n",
        HEADER "\r" FIRST "\r" SECOND,
        "id;x;y;vx;vy;radius;mass\n1;2,5;3;-0,25;0;0,5;2\n2;7;4,125;1,0E-03;1;0,75;1500\n",
        "sep=;\nid;x;y;vx;vy;radius;mass\n1;2.5;3;-0.25;0;0.5;2\n;;;;;;\n2;7;4.125;1e-3;1;0.75;1500\n",
        "id\tx\ty\tvx\tvy\tradius\tmass\n1\t2,5\t3\t-0,25\t0\t0,5\t2\n2\t7\t4,125\t1e-3\t1\t0,75\t1500\n",
        "\"id\",\"x\",\"y\",vx,vy,radius,mass\n\"1\",\"2,5\",3,\"-0,25\",0,\"0,5\",2\n2,7,\"4,125\",1e-3,1,\"0,75\","
        "1500\n",
        "M, Diameter ,VY,VX,Y,X\n2, 1 ,0,-.25,3,+2.5\n1500,1.5,1,.001,4.125,7.\n",
        "Pos X (m),pos_y [m],V_x (m/s),v_y,r,Mass (kg)\n2.5,3,\xe2\x88\x92"
        "0.25,0,0.5\xc2\xa0,2\n7,4.125,1e-3,1,0.75,1500\n",
        "The x and y of two balls\nsaved on 2 May, at noon\n\n# x,y\n,,,\n" HEADER "\n\n" FIRST "\n# a remark\n#" FIRST
        "\n,,,,,,\n" SECOND "\n\n",
        "note," HEADER ",\n\"a \"\"b\"\",\nc\"," FIRST ",\n#2," SECOND "\n",
        "label," HEADER "\n#1," FIRST "\n#2," SECOND "\n",
        "#," HEADER "\n0," FIRST "\n1," SECOND "\n",
        HEADER "\n" SECOND ",,\n" FIRST "\n",
        "# id x y vx vy radius mass\n1.0e+00  2.5 3\t-0.25 0 0.5 2\n  2.0e+00 7 4.125 1e-3 1 0.75 1500  \n",
        "# id x y vx vy radius mass\n" FIRST "\n" SECOND "\n",
        "# " HEADER "\n1 2.5 3 -0.25 0 0.5 2\n2 7 4.125 1e-3 1 0.75 1500\n",
        HEADER ",z,vz,diameter\n" FIRST ",5,0,1\n" SECOND ",5,0,1.5\n",
    };
    loaded clean = load_text(CLEAN, "");
    for (size_t i = 0; i < COUNT(variants); i++) {
        loaded file = try_loading(put_text("balls.csv", variants[i]), "");
        if (file.status != BP_OK || file.hash != clean.hash)
            fail_msg("%s\n%s", variants[i], file.status == BP_OK ? "gave other balls" : bp_error_message());
    }
}

// The padding puts a character of two code units across the end of the reader's first block.
static void utf16_of_either_byte_order_equals_the_clean_file(void **state)
{
    (void)state;
    enum { PADDING = 32766 };
    static uint16_t units[PADDING + 4 + sizeof CLEAN];
    size_t count = 0;
    units[count++] = 0xfeff;
    while (count <= PADDING)
        units[count++] = '#';
    units[count++] = 0xd83c;
    units[count++] = 0xdfb1;
    units[count++] = '\n';
    for (const char *at = CLEAN; *at; at++)
        units[count++] = (uint16_t)*at;
    for (int order = 0; order < 2; order++) {
        assert_true(load(put_bytes("wide.csv", units, 2 * count), "").hash == load_text(CLEAN, "").hash);
        assert_refused(try_loading(put_bytes("wide.csv", units, 2 * count - 1), "").status, BP_ERROR_FORMAT, "cut off");
        for (size_t i = 0; i < count; i++)
            units[i] = (uint16_t)(units[i] << 8 | units[i] >> 8);
    }
}

static void errors_name_the_line_and_the_column(void **state)
{
    (void)state;
    static const fault faults[] = {
        {"\n \n", "balls.csv: the file is empty"},
        {"x,y\n", "no balls"},
        {"1,2\n3,4\n", "no header names the columns x and y"},
        {"x,y\n1,2\n3,\n", "balls.csv, line 3: column 2 (y) is empty"},
        {"x,y\r\n\r\n1,abc\r\n", "line 3: column 2 (y): 'abc' is not a finite number"},
        {"x,y\n1,\x1b[2J\xe9t\xc3\xa9\n", "'?[2J?t\xc3\xa9' is not"},
        {"x,y\n1,NaN\n", "'NaN' is not a finite number"},
        {"x,y\n#N/A,2\n", "line 2: column 1 (x): '#N/A'"},
        {"x,y\n1,2\n#DIV/0!,2\n", "line 3: column 1 (x): '#DIV/0!'"},
        {"x,y,mass\n1,2\n", "line 2: column 3 is missing"},
        {"x,y\n1,5,2,5\n", "line 2: column 3 has no heading"},
        {"x,y\n\"1,234.5\",2\n", "without thousands separators"},
        {"x;y\n1,5;2\n1.234;2\n", "line 3: column 1 (x): '1.234' has a point where"},
        {"x,y\n\"1,234\",2\n", "line 2: the comma in '1,234' could be"},
        {"x,y\n1,\"2\n3,4\n", "line 2: column 2 has a quotation mark that is never closed"},
        {"x,y\n1,2\"\n", "line 2: column 2 has a quotation mark that is out of place"},
        {"x,y,X\n1,2,3\n", "line 2: columns 1 and 3 have the same name, and differ"},
        {"x,y,vx,vt\n1,2,3,4\n", "none like it for the y axis; these were not understood: vt"},
        {"x (m),y (m),radius (mm)\n1,2,3\n", "different units"},
        {"x,y,radius\n1,2,-1\n", "line 2: column 3 (radius): '-1' must be positive"},
        {"x,y,radius,diameter\n1,2,1,1\n", "not twice the radius"},
        {"x,y,mass\n1,2,1\n4,5,1e31\n", "line 3: mass 1e+31"},
        {"x,y,z\n1,2,0\n4,5,1\n", "line 3: column 3 (z)"},
        {"x,y,vx,vy,vz\n1,2,0,0,1\n", "moves along z"},
        {"id,x,y\n7,1,2\n3,4,5\n7,8,9\n", "line 4: id 7 is given twice: it is also on line 2"},
        {"id,x,y\n1.5,1,2\n", "not a whole number"},
        {"id,x,y\n1.23457E+17,1,2\n", "has lost digits"},
        {"id,x,y\n9223372036854775808,1,2\n", "out of range"},
        {"x,y,type\n1,2,1\n4,5,A\n", "line 3: column 3 (type)"},
        {"x,y,colour\n1,2,mauvish\n", "not a colour"},
    };
    check_faults("balls.csv", faults, COUNT(faults));
    assert_refused(try_loading(put_bytes("a.csv", "x\0,\0y\0", 6), "").status, BP_ERROR_FORMAT, "UTF-8");
    assert_refused(try_loading(put_text("a.csv", "x,y\n1,1\n11,1\n"), "box=10x10").status, BP_ERROR_FORMAT,
                   "line 3: position (11, 1) is outside the box");
    assert_refused(try_loading("absent.csv", "").status, BP_ERROR_IO, "absent.csv: No such file");
    assert_refused(try_loading(".", "").status, BP_ERROR_IO, "Is a directory");
    static char endless[BP_MAX_LINE + 1];
    memset(endless, '1', sizeof endless);
    assert_refused(try_loading(put_bytes("a.csv", endless, sizeof endless), "").status, BP_ERROR_FORMAT, "longer than");
}

static void what_is_missing_is_assumed_with_a_note(void **state)
{
    (void)state;
    loaded file = load_text("x,y,raduis\n30,-2,3\n10,5,3\n", "");
    const bp_ball first = {30, -2, 0, 0, 1, 1, 1, 0, 0};
    assert_memory_equal(file.balls, &first, sizeof first);
    assert_string_equal(file.notes, "assumed a box that fits the balls (--box 25x12 --origin 7.5,-4.5); assumed walls "
                                    "(see --boundary); assumed velocity 0; assumed radius 1; assumed mass 1; ignored "
                                    "columns: raduis");
    assert_true(load("balls.csv", "box=25x12 origin=7.5,-4.5").hash == file.hash);
    assert_int_equal(load_text("x,y\n0,0\n", "boundary=periodic").boundary, BP_BOUNDARY_PERIODIC);
    assert_int_equal(load_text("x,y\n", "box=5x5").count, 0);
    assert_noted(load_text("x;y\n1,234;2\n", ""), "the mark in 1,234 is a decimal one");

    file = load_text(CLEAN, "radius=0.25 mass=3");
    assert_true(file.balls[1].radius == 0.25 && file.balls[1].mass == 3);
    assert_true(load_text(CLEAN, "mass=area").balls[0].mass == 0.25);

    put_text("balls.csv", "x,y\n0,0\n9,0\n0,9\n9,9\n");
    loaded mixed = load("balls.csv", "radius=1:2 mass=1+4");
    for (size_t i = 0; i < 4; i++) {
        assert_near(mixed.balls[i].mass, i % 2 ? 4 : 1, 0);
        assert_near(mixed.balls[i].radius, 1.5, 0.5);
    }
    assert_true(mixed.balls[0].radius != mixed.balls[1].radius);
    assert_null(strstr(load(put_text("balls.csv", "x,y,frame,step,time\n0,0,1,0,0\n"), "").notes, "ignored"));
}

static void ids_types_and_colours_are_kept(void **state)
{
    (void)state;
    loaded file = load_text("colour,id,x,y,type\n#ff8000,9007199254740993,1,2,big\nred,0,4,5,small\n,5,7,8,big\n", "");
    assert_true(file.balls[0].id == 0 && file.balls[0].type == 2 && file.balls[0].colour == 0xff0000);
    assert_true(file.balls[1].id == 5 && file.balls[1].type == 1 && file.balls[1].colour == 0);
    assert_true(file.balls[2].id == 9007199254740993 && file.balls[2].colour == 0xff8000);

    file = load_text("x,y,r,g,b\n1,2,1,0,1\n4,5,255,128,0\n", "");
    assert_true(file.balls[0].colour == 0x010001 && file.balls[1].colour == 0xff8000 && file.balls[1].radius == 1);
    file = load_text("x,y,r,g,b\n1,2,0.2,0,0.4\n4,5,255,128,0\n", "");
    assert_int_equal(file.balls[0].colour, 1); // black, since 0 would mean no colour
    file = load_text("x,y,r,r,g,b\n1,2,3,1,0.2,0\n", "");
    assert_true(file.balls[0].colour == 0xff3300 && file.balls[0].radius == 3);
}

// Python sets its process's locale. Turkish has a decimal comma, and its lower case of I is not i.
static void the_locale_changes_nothing(void **state)
{
    (void)state;
    uint64_t clean = load_text(CLEAN, "").hash;
    // With LOCPATH, glibc finds a compiled locale in the scratch folder.
    bool ready = system("localedef -i tr_TR -f ISO-8859-9 ./tr_test") == 0 &&
                 setenv("LOCPATH", scratch_folder, 1) == 0 && setlocale(LC_ALL, "tr_test");
    assert_int_equal(system("rm -rf tr_test"), 0);
    if (!ready)
        skip();
    loaded file = try_loading(put_text("balls.csv", "ID,X,Y,VX,VY,RADIUS,MASS\n" SECOND "\n"
                                                    "1,2.50000000000000000000,3,-0.25,0,0.5,2\n"),
                              "");
    bp_decimal_string written = bp_decimal_exact(0.1);
    bp_options options = bp_options_default();
    bp_status option_status = bp_options_set(&options, "RESTITUTION", "0.50000000000000000000");
    bool is_colour = bp_parse_colour("WHITE", &(uint32_t){0});
    (void)setlocale(LC_ALL, "C");
    assert_true(option_status == BP_OK && options.restitution == 0.5 && is_colour);
    assert_true(file.status == BP_OK && file.hash == clean);
    assert_string_equal(written.text, "0.1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clean_file_gives_its_numbers),
        cmocka_unit_test(variants_equal_the_clean_file),
        cmocka_unit_test(utf16_of_either_byte_order_equals_the_clean_file),
        cmocka_unit_test(errors_name_the_line_and_the_column),
        cmocka_unit_test(what_is_missing_is_assumed_with_a_note),
        cmocka_unit_test(ids_types_and_colours_are_kept),
        cmocka_unit_test(the_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
