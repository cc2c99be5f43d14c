// Tests the reading of tables from particle trackers and from people's own programs: how their headers are found, and
// how their records are divided into frames.
#include "formats/loading.h"

#define SAMPLE(name) TEST_DATA "/" name

// Loads a file, and checks that it has two balls. `positions` is their x and y, in order of id.
static loaded assert_pair(const char *path, const char *settings, const double positions[4])
{
    loaded file = load(path, settings);
    assert_int_equal(file.count, 2);
    for (size_t i = 0; i < 2; i++) {
        assert_near(file.balls[i].x, positions[2 * i], 1e-6);
        assert_near(file.balls[i].y, positions[2 * i + 1], 1e-6);
    }
    return file;
}

static const double FIRST[] = {2, 2, 16, 6}, LAST[] = {5, 2, 16, 9};

static const char *csv(const char *text)
{
    return put_text("balls.csv", text);
}

static void rows_of_names_and_units_are_skipped(void **state)
{
    (void)state;
    loaded file = assert_pair(SAMPLE("spots.csv"), "", (double[]){4, 4, 12, 7});
    assert_true(file.balls[0].id == 5 && file.balls[0].radius == 1.5 && file.balls[1].radius == 1.5);
    static const char *const tables[] = {"x,y,vx,vy\nm,m,m/s,m/s\n2,2,0,0\n16,6,0,0\n",
                                         "id;x;y\n-;[px];[px]\n1;2;2\n2;16;6\n",
                                         "x\ty\tmass\nX \tY \tSpot ID\n2\t2\t9\n16\t6\t1\n", "x y\nmm mm\n2 2\n16 6\n",
                                         ",x,y\nunit,um,um\nindex,,\n0,2,2\n1,16,6\n"};
    for (size_t i = 0; i < COUNT(tables); i++)
        assert_noted(assert_pair(csv(tables[i]), "", FIRST), "skipped rows of names or units");
    static const fault faults[] = {{"x,y,r\nm,m,mm\n2,2,1\n", "line 2: the columns 'x' and 'r' have different units"},
                                   {"x,y\nNaN,NaN\n2,2\n", "line 2: column 1 (x): 'NaN'"},
                                   {"x,y\n2,2\nm,m\n", "line 3: column 1 (x): 'm'"}};
    check_faults("balls.csv", faults, COUNT(faults));
}

static void numbered_frames_may_come_in_any_order(void **state)
{
    (void)state;
    assert_noted(assert_pair(SAMPLE("by-track.csv"), "", (double[]){11.2, 10.5, 41.9, 30.4}), "the last of 2 frames");
    assert_pair(SAMPLE("by-track.csv"), "frame=1", (double[]){11, 10, 41, 30});
    const char *path = csv("frame,x,y,frame,particle\n7,16,9,7,1\n3,2,2,3,0\n5,9,9,5,0\n7,5,2,7,0\n3,16,6,3,1\n");
    assert_noted(assert_pair(path, "", LAST), "the last of 3 frames");
    assert_pair(path, "frame=1", FIRST);
    assert_int_equal(load(path, "frame=2").count, 1);
    assert_refused(try_loading(path, "frame=4").status, BP_ERROR_ARGUMENT, "has only 3 frames");

    FILE *file = fopen(path, "w");
    (void)fputs("frame,x,y\n", file);
    for (int row = 0; row < 2000; row++)
        (void)fprintf(file, "%d,%d,%d\n", 999 - row % 1000, 999 - row % 1000, row / 1000 * 5);
    assert_int_equal(fclose(file), 0);
    assert_noted(assert_pair(path, "", (double[]){999, 0, 999, 5}), "the last of 1000 frames");
    assert_pair(path, "frame=301", (double[]){300, 0, 300, 5});
}

static void a_table_that_is_cut_off_gives_its_whole_frames(void **state)
{
    (void)state;
    const char *path = csv("x,y,frame\n2,2,1\n16,6,1\n5,2,2\n16,");
    assert_refused(try_loading(path, "").status, BP_ERROR_FORMAT, "--frame 1 reads the one before");
    assert_refused(try_loading(path, "frame=2").status, BP_ERROR_FORMAT, "may be cut off");
    assert_noted(assert_pair(path, "frame=1", FIRST), "passed over a fault: balls.csv, line 5");
    assert_refused(try_loading(csv("x,y,frame\n2,2,1\n5,2,2\n16,6,1\n16,"), "frame=1").status, BP_ERROR_FORMAT,
                   "line 5");
}

static void a_clock_divides_records_only_into_matching_frames(void **state)
{
    (void)state;
    assert_noted(assert_pair(SAMPLE("time-column.csv"), "", LAST), "the column t separates frames");
    static const char *const with_frames[] = {"step,x,y\n0,2,2\n0,16,6\n100,5,2\n100,16,9\n",
                                              "id,x,y,Time (s)\n1,2,2,0.5\n2,16,6,0.5\n2,16,9,1\n1,5,2,1\n",
                                              "time,x,y\n9:00,2,2\n9:00,16,6\n9:01,5,2\n9:01,16,9\n"};
    for (size_t i = 0; i < COUNT(with_frames); i++) {
        assert_noted(assert_pair(csv(with_frames[i]), "", LAST), "the last of 2 frames");
        assert_pair("balls.csv", "frame=1", FIRST);
    }
    static const char *const without_frames[] = {
        "t,x,y\n0,2,2\n1,16,6\n2,5,2\n3,16,9\n", "t,x,y\n0,2,2\n0,16,6\n0,5,2\n1,16,9\n",
        "t,x,y\n1,2,2\n1,16,6\n0,5,2\n0,16,9\n", "t,id,x,y\n0,1,2,2\n0,2,16,6\n1,3,5,2\n1,4,16,9\n"};
    for (size_t i = 0; i < COUNT(without_frames); i++) {
        loaded file = load(csv(without_frames[i]), "");
        assert_int_equal(file.count, 4);
        assert_noted(file, "name it frame with --header");
    }
    assert_int_equal(load(csv("t,x,y\n"), "box=5x5").count, 0);
    const char *by_track = csv("t,id,x,y\n0,1,2,2\n1,1,5,2\n0,2,16,6\n1,2,16,9\n");
    assert_refused(try_loading(by_track, "").status, BP_ERROR_FORMAT, "name it frame with --header");
    assert_pair(by_track, "header=frame,id,x,y", LAST);
    assert_null(strstr(assert_pair(csv("x,y,t\n2,2,7\n16,6,7\n"), "", FIRST).notes, "frame"));
    assert_noted(assert_pair(csv("particle,x,y\nB,2,2\nA,16,6\n"), "", FIRST), "ignored columns: particle");
}

static void the_header_option_names_the_columns(void **state)
{
    (void)state;
    assert_refused(try_loading(SAMPLE("no-header.txt"), "").status, BP_ERROR_FORMAT, "--header");
    loaded file = load(SAMPLE("no-header.txt"), "header=id,x,y radius=0.25 box=1x1 origin=-0.5,-0.5");
    assert_true(file.count == 4 && file.balls[3].id == 4 && file.balls[1].x == 0.25 && file.balls[1].y == -0.25);
    static const char *const tables[] = {"a,2,2\nb,16,6\n", "a;2,0;2\nb;16;6,0\n", "a\t2\t2\nb\t16\t6\n",
                                         "Run 5 of May\n# a comment\nname,east,north\na,2,2\nb,16,6\n",
                                         "2\na 2 2\nb 16 6\n"};
    for (size_t i = 0; i < COUNT(tables); i++)
        assert_pair(put_text("balls.txt", tables[i]), "header=,x,y", FIRST);
    assert_refused(try_loading(csv("1,2,2\n"), "header=x,y").status, BP_ERROR_FORMAT, "line 1: column 3 has no head");
    assert_refused(try_loading(csv("1,2,2\n"), "header=a,b,c").status, BP_ERROR_FORMAT, "must name an x and a y");
    assert_refused(try_loading(csv("a,b\n"), "header=x,y").status, BP_ERROR_FORMAT, "no line has numbers");
}

static void a_dump_takes_the_names_that_csv_takes(void **state)
{
    (void)state;
#define DUMP "ITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS pp pp pp\n0 10\n0 8\n0 1\nITEM: ATOMS "
    loaded file = load(SAMPLE("mass-m.dump"), "");
    assert_true(file.balls[0].mass == 3 && file.balls[1].mass == 7);
    file = load(put_text("a.dump", DUMP "ID PosX PosY v_x vx vy Diam\n4 2 3 9 1 -1 3\n"), "");
    assert_memory_equal(file.balls, (&(bp_ball){2, 3, 1, -1, 1.5, 1, 4, 0, 0}), sizeof(bp_ball));
    assert_true(load(put_text("a.dump", DUMP "x y c_size\n2 3 0.5\n"), "header=x,y,r").balls[0].radius == 0.5);
}

static void plain_xyz_may_have_any_number_of_columns(void **state)
{
    (void)state;
    assert_int_equal(assert_pair(SAMPLE("flat.xyz"), "", (double[]){2.5, 3.5, 6.5, 1.5}).balls[1].type, 2);
    static const char *const files[] = {"2\n\nAr 2 2\nAr 16 6\n", "2\nstep 5, t=1\nAr 2 2 0 1 7\nAr 16 6 0 3 7\n",
                                        "2\n\n2.0 2.0 0.0\n16.0 6.0 0.0\n", "2\n# x y radius\n2 2 1\n16 6 2\n",
                                        "1\n\nH 9 9 0\n2\n\nH 2 2 0\nH 16 6 0\n"};
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_pair(put_text("a.xyz", files[i]), "", FIRST);
        assert_pair(put_text("nameless", files[i]), "", FIRST);
    }
    assert_pair(put_text("a.xyz", "2\n\n2 2\n16 6\n"), "", FIRST);
    const char *path = put_text("a.xyz", "2\n\nA 2 2 0.5\nB 16 6 0.75\n");
    assert_refused(try_loading(path, "").status, BP_ERROR_FORMAT, "--header names the columns");
    assert_true(assert_pair(path, "header=type,x,y,radius", FIRST).balls[1].radius == 0.75);
}

static void balls_of_an_assumed_size_must_fit(void **state)
{
    (void)state;
    assert_refused(try_loading(SAMPLE("overfull.dump"), "").status, BP_ERROR_FORMAT,
                   "the packing would be 3.14, and the limit is 0.9069. Give their size with --radius");
    static const char *const harmless[] = {"radius=0.5", "radius=1", "mode=none", "steps=0", "box=24x24"};
    for (size_t i = 0; i < COUNT(harmless); i++) {
        bp_options typed = bp_options_default();
        bp_world *world = NULL;
        char notes[BP_TEXT_SIZE];
        assert_ok(bp_options_set_all(&typed, harmless[i]));
        assert_ok(bp_format_read_balls(SAMPLE("overfull.dump"), &typed, &(bp_part){0}, &world, notes));
        bp_world_destroy(world);
    }
}

static void the_note_says_where_velocities_come_from(void **state)
{
    (void)state;
    assert_noted(load(SAMPLE("note.csv"), ""), "assumed velocity 0");
    loaded file = load(SAMPLE("note.csv"), "temperature=2");
    assert_noted(file, "velocities were drawn at temperature 2");
    assert_null(strstr(file.notes, "velocity 0"));
    assert_null(strstr(load(SAMPLE("note.csv"), "speeds=rest").notes, "velocit"));
}

static void an_area_gives_the_radius_if_nothing_else_does(void **state)
{
    (void)state;
    loaded file = load(SAMPLE("area.csv"), "");
    static const double radii[] = {12, 15.5, 9};
    for (size_t i = 0; i < COUNT(radii); i++)
        assert_near(file.balls[i].radius, radii[i], 1e-4);
    assert_noted(file, "took the radii of discs from the column Area");
    static const char *const sized[] = {"area,x,y,r\n99,5,5,2\n", "x,y,d,area\n5,5,4,99\n", "area,x,y,d\n,5,5,4\n"};
    for (size_t i = 0; i < COUNT(sized); i++) {
        file = load(put_text("a.csv", sized[i]), "");
        assert_true(file.balls[0].radius == 2);
        assert_noted(file, "ignored columns: area");
    }
    assert_near(load(put_text("a.csv", "x (µm),y (µm),Area (µm²)\n5,5,3.14159\n"), "").balls[0].radius, 1, 1e-5);
    static const fault faults[] = {{"x (mm),y (mm),Area (cm^2)\n5,5,1\n", "different units"},
                                   {"x,y,area\n5,5,-1\n", "must be positive"}};
    check_faults("a.csv", faults, COUNT(faults));
}

static void the_error_for_a_binary_file_names_its_format(void **state)
{
    (void)state;
    assert_refused(try_loading(SAMPLE("disks.npy"), "").status, BP_ERROR_FORMAT, "it is NumPy's binary format");
    assert_non_null(strstr(bp_error_message(), "World.from_arrays"));
    static const fault faults[] = {
        {"PK\x03\x04\x14", "a spreadsheet"}, {"\x89HDF\r\n\x1a\n", "an HDF5 file"}, {"BZh91AY&SY", "bzip2"}};
    check_faults("a.csv", faults, COUNT(faults));
    assert_refused(try_loading(put_bytes("a.bin", "\1\0\2", 3), "").status, BP_ERROR_FORMAT, "in a binary format");
    assert_int_equal(load(put_text("a.csv", "PAR1,x,y\n1,2,3\n"), "").count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_of_names_and_units_are_skipped),
        cmocka_unit_test(numbered_frames_may_come_in_any_order),
        cmocka_unit_test(a_table_that_is_cut_off_gives_its_whole_frames),
        cmocka_unit_test(a_clock_divides_records_only_into_matching_frames),
        cmocka_unit_test(the_header_option_names_the_columns),
        cmocka_unit_test(a_dump_takes_the_names_that_csv_takes),
        cmocka_unit_test(plain_xyz_may_have_any_number_of_columns),
        cmocka_unit_test(balls_of_an_assumed_size_must_fit),
        cmocka_unit_test(the_note_says_where_velocities_come_from),
        cmocka_unit_test(an_area_gives_the_radius_if_nothing_else_does),
        cmocka_unit_test(the_error_for_a_binary_file_names_its_format),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
