// Tests the reading of LAMMPS data files in every atom_style whose atoms can be balls, with the other sections that
// real files have.
#include "formats/loading.h"

#define HEADER "title\n\n2 atoms\n2 atom types\n0 10 xlo xhi\n0 8 ylo yhi\n"
#define MASSES "\nMasses\n\n1 4\n2 9 # heavy\n"
#define SPHERES "1 2 1 3 2 3 0\n2 1 3 1 6 5 0\n"

// Every file here has ball 1 of type 2 at (2, 3), and ball 2 of type 1 at (6, 5).
static loaded load_pair(const char *text, const char *settings)
{
    loaded file = try_loading(put_text("balls.data", text), settings);
    const bp_ball *balls = file.balls;
    if (file.status != BP_OK || file.count != 2 || balls[0].type != 2 || balls[0].x != 2 || balls[0].y != 3 ||
        balls[1].type != 1 || balls[1].x != 6 || balls[1].y != 5)
        fail_msg("%s\n%s", text, file.status == BP_OK ? "gave other balls" : bp_error_message());
    return file;
}

static void styles_of_points_take_the_masses_of_their_types(void **state)
{
    (void)state;
    static const struct {
        const char *style, *rows;
    } files[] = {{"atomic", "1 2 2 3 0\n2 1 6 5 0\n"},
                 {"atomic", "1 2 2 3 0 0 -1 0\n2 1 6 5 0 0 0 0\n"},
                 {"charge", "1 2 1 2 3 0\n2 1 -1 6 5 0\n"},
                 {"molecular", "1 1 2 2 3 0\n2 7 1 6 5 0\n"},
                 {"molecular", "1 0 2 2 3 0 1 0 0\n2 0 1 6 5 0 0 0 0\n"},
                 {"full", "1 1 2 0.4 2 3 0\n2 1 1 -0.4 6 5 0\n"},
                 {"full", "1 1 2 1 2 3 0\n2 2 1 1 6 5 0\n"}};
    for (size_t i = 0; i < COUNT(files); i++) {
        for (int layout = 0; layout < 4; layout++) {
            bool named = layout & 1;
            bool masses_first = layout & 2;
            char text[512];
            (void)snprintf(text, sizeof text, HEADER "%s\nAtoms # %s\n\n%s%s", masses_first ? MASSES : "",
                           named ? files[i].style : "", files[i].rows, masses_first ? "" : MASSES);
            loaded file = load_pair(text, "");
            assert_true(file.balls[0].mass == 9 && file.balls[1].mass == 4);
            assert_null(strstr(file.notes, "assumed mass"));
            if (!named)
                assert_noted(file, files[i].style);
            assert_true(load_pair(text, "mass=2").balls[0].mass == 2);
        }
    }
    loaded file = load(TEST_DATA "/atomic.data", "radius=0.5");
    const bp_ball expected[] = {
        {2, 2, 1, 0, 0.5, 4, 1, 0, 1}, {6, 3, 0, -1, 0.5, 9, 2, 0, 2}, {9, 8, 0, 0, 0.5, 4, 3, 0, 1}};
    assert_memory_equal(file.balls, expected, sizeof expected);
    load_pair(HEADER "1 bonds\n\nAtoms\n\n1 1 2 2 3 0\n2 2 1 6 5 0\n\nBonds\n\n1 1 1 2\n", "");
    load_pair(HEADER MASSES "\nAtoms # hybrid\n\n1 2 2 3 0 7 0.5\n2 1 6 5 0 7 0.5\n", "");
}

static void spheres_keep_their_sizes_however_they_are_named(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {HEADER "\nAtoms # sphere/kk\n\n" SPHERES, ""},
        {HEADER "\nAtoms # id type d rho x y z\nthis line is skipped\n" SPHERES, ""},
        {HEADER "\nAtoms\n" SPHERES, ""},
        {HEADER MASSES "\nAtoms # sphere\n\n" SPHERES, ""},
        {HEADER "\nAtoms # sphere\n\n" SPHERES "\n1 # i_flag\n\n1 0\n2 1\n\n_my_fix\n\n1 0.5\n2 0.5\n", ""},
        {HEADER "\nAtoms # bpm/sphere\n\n1 7 2 1 3 2 3 0\n2 7 1 3 1 6 5 0\n", ""},
        {HEADER "\nAtoms # hybrid full charge sphere\n\n1 2 2 3 0 7 0.5 1 3\n2 1 6 5 0 7 0.5 3 1\n", ""},
        {HEADER "\nAtoms # hybrid\n\n1 2 2 3 0 1 3 7 0 0 0\n2 1 6 5 0 3 1 7 0 0 0\n",
         "header=id,type,x,y,z,diameter,density,mol"},
        {HEADER "\nAtom Type Labels\n\n2 big\n1 small\n\nAtoms\n\n1 big 1 3 2 3 0\n2 1 3 1 6 5 0\n", ""}};
    for (size_t i = 0; i < COUNT(files); i++) {
        loaded file = load_pair(files[i][0], files[i][1]);
        assert_true(file.balls[0].radius == 0.5 && file.balls[1].radius == 1.5);
        assert_near(file.balls[0].mass, 1.5707963, 1e-6);
    }
    assert_int_equal(load(TEST_DATA "/labels.data", "").balls[0].type, 2);
    assert_int_equal(load(TEST_DATA "/remarks.data", "").count, 2);
}

static void masses_may_be_listed_by_label(void **state)
{
    (void)state;
    loaded file = load_pair(HEADER "\nAtom Type Labels\n\n1 He\n2 Ar\n\nMasses\n\nAr 40\n1 4\n\nAtoms # atomic\n\n"
                                   "1 Ar 2 3 0\n2 He 6 5 0\n",
                            "");
    assert_true(file.balls[0].mass == 40 && file.balls[1].mass == 4);
}

static void an_ambiguous_file_gets_an_error_that_names_the_option(void **state)
{
    (void)state;
#define EITHER HEADER "\nAtoms\n\n1 1 2 2 3 0\n2 2 1 6 5 0\n"
    static const fault faults[] = {
        {EITHER, "could be charge or molecular: choose with --header id,type,q,x,y,z or --header id,mol,type,x,y,z"},
        {HEADER "\nAtoms\n\n1 2 3\n2 6 5\n", "no atom_style that we can tell: name their columns, as in --header"},
        {HEADER "\nAtoms # ellipsoid\n\n" SPHERES, "'ellipsoid', whose atoms are not plain balls"},
        {HEADER "\nAtoms # atomic\n\n" SPHERES, "line 10: the line has 7 columns, and should have 5 (id,type,x,y,z)"},
        {HEADER "\nMasses\n\n1 4\n\nAtoms\n\n1 2 2 3 0\n2 1 6 5 0\n", "line 14: the Masses section has no type 2"},
        {HEADER "\nAtom Type Labels\n\n1 a\n\nAtoms # atomic\n\n1 b 2 3 0\n", "'b' is not among the file's names"}};
    check_faults("balls.data", faults, COUNT(faults));
    load_pair(EITHER, "header=id,mol,type,x,y,z");
    assert_noted(load_pair(HEADER "\nAtoms # hybrid\n\n1 2 2 3 0 1 3\n2 1 6 5 0 3 1\n", ""), "(see --header)");
    put_text("balls.data",
             "\n2 atoms\n0 2 xlo xhi\n0 2 ylo yhi\n\nAtoms # hybrid\n\n1 1 1 1 0 0.1 3\n2 1 1 2 0 0.1 1\n");
    assert_refused(try_loading("balls.data", "").status, BP_ERROR_FORMAT,
                   "ignored (6, 7), name all the columns with --header, starting id,type,x,y,z.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(styles_of_points_take_the_masses_of_their_types),
        cmocka_unit_test(spheres_keep_their_sizes_however_they_are_named),
        cmocka_unit_test(masses_may_be_listed_by_label),
        cmocka_unit_test(an_ambiguous_file_gets_an_error_that_names_the_option),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
