// Tests the readers of LAMMPS, XYZ and Princeton files, and of other programs' CSV. The samples that are compared with
// data/truth.csv were written from that state by LAMMPS, ASE, pandas and numpy.
#include "formats/loading.h"

#define SAMPLE(name) TEST_DATA "/" name
#define TRUE_BOX "box=12x9 origin=-2,1"

#define DATA_HEADER "title\n2 atoms\n0 10 xlo xhi\n0 8 ylo yhi\n"
#define DATA_ATOMS "Atoms # sphere\n\n1 1 1 1 2 2 0\n2 1 1 1 5 5 0\n"
#define DUMP_HEADER(bounds) "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS " bounds
#define DUMP_BOX(flags) DUMP_HEADER(flags "\n0 10\n0 8\n0 1\n")
#define LATTICE "Lattice=\"10 0 0 0 8 0 0 0 0\" "

static void samples_hold_the_true_state(void **state)
{
    (void)state;
    static const struct {
        const char *path, *settings;
        double tolerance; // of the file's digits, and of floats
        bp_boundary boundary;
        bool ids, types, masses;
    } samples[] = {
        {SAMPLE("pandas_index.csv"), TRUE_BOX, 0, BP_BOUNDARY_WALLS, false, false, true},
        {SAMPLE("pandas_semicolon_decimalcomma.csv"), TRUE_BOX, 0, BP_BOUNDARY_WALLS, false, false, true},
        {SAMPLE("numpy_savetxt.txt"), TRUE_BOX, 0, BP_BOUNDARY_WALLS, false, false, true},
        {SAMPLE("lammps_sphere.data"), "", 0, BP_BOUNDARY_WALLS, true, true, true},
        {SAMPLE("lammps_custom.dump"), "", 0, BP_BOUNDARY_PERIODIC, true, true, true},
        {SAMPLE("lammps_walls.dump"), "", 0, BP_BOUNDARY_WALLS, true, true, true},
        {SAMPLE("lammps_traj_default.dump"), "frame=1", 6e-6, BP_BOUNDARY_PERIODIC, true, true, true},
        {SAMPLE("lammps_traj_scaled.dump"), "frame=1", 7e-6, BP_BOUNDARY_PERIODIC, true, false, false},
        {SAMPLE("ase_momenta.extxyz"), "", 2e-7, BP_BOUNDARY_PERIODIC, false, true, true},
        {SAMPLE("ase_two_frames.extxyz"), "frame=1", 2e-7, BP_BOUNDARY_PERIODIC, false, true, true},
    };
    loaded truth = load(SAMPLE("truth.csv"), TRUE_BOX);
    double energy = 0;
    for (const bp_ball *ball = truth.balls; ball < truth.balls + truth.count; ball++)
        energy += ball->mass * (ball->vx * ball->vx + ball->vy * ball->vy) / 2;
    assert_near(energy, 29.2524398179078, 3e-6);

    for (size_t i = 0; i < COUNT(samples); i++) {
        print_message("%s\n", samples[i].path);
        loaded file = load(samples[i].path, samples[i].settings);
        assert_true(file.count == 12 && file.side[0] == 12 && file.side[1] == 9);
        assert_int_equal(file.boundary, samples[i].boundary);
        for (size_t index = 0; index < file.count; index++) {
            const bp_ball *ball = &file.balls[index];
            const bp_ball *real = &truth.balls[index];
            assert_near(ball->x - file.corner[0], real->x + 2, samples[i].tolerance);
            assert_near(ball->y - file.corner[1], real->y - 1, samples[i].tolerance);
            assert_near(ball->vx, real->vx, samples[i].tolerance);
            assert_near(ball->vy, real->vy, samples[i].tolerance);
            assert_near(ball->radius, real->radius, 0);
            assert_near(ball->mass, samples[i].masses ? real->mass : 1, 0);
            assert_int_equal(ball->id, samples[i].ids ? real->id : index + 1);
            assert_int_equal(ball->type, !samples[i].types ? 0 : real->mass == 1 ? 1 : 2);
        }
    }
    assert_refused(try_loading(SAMPLE("lammps_triclinic.data"), "").status, BP_ERROR_FORMAT,
                   "line 9: the box is tilted");
    assert_refused(try_loading(SAMPLE("pandas_missing_value.csv"), "").status, BP_ERROR_FORMAT, ") is empty");
}

static void the_last_frame_is_the_default(void **state)
{
    (void)state;
    const char *path = SAMPLE("ase_two_frames.extxyz");
    loaded last = load(path, "");
    assert_noted(last, "the last of 2 frames");
    assert_true(last.hash == load(path, "frame=2").hash && last.hash != load(path, "frame=1").hash);
    assert_refused(try_loading(path, "frame=3").status, BP_ERROR_ARGUMENT, "has only 2 frames");
    assert_refused(try_loading(SAMPLE("truth.csv"), "frame=2").status, BP_ERROR_ARGUMENT, "has only 1 frame");
}

// A file that is cut off at any byte must be refused. If what is left is still a valid file, it must get a note.
static void a_truncated_file_gets_an_error_or_a_note(void **state)
{
    (void)state;
    static const char *const samples[][2] = {{SAMPLE("lammps_sphere.data"), "cut.data"},
                                             {SAMPLE("lammps_walls.dump"), "cut.dump"},
                                             {SAMPLE("ase_momenta.extxyz"), "cut.xyz"}};
    for (size_t i = 0; i < COUNT(samples); i++) {
        char text[4096];
        size_t size = get_bytes(samples[i][0], text, sizeof text);
        for (size_t cut = 0; cut < size; cut++) {
            loaded file = try_loading(put_bytes(samples[i][1], text, cut), "");
            bool noted = strstr(file.notes, "the last line is whole") || strstr(file.notes, "assumed velocity 0");
            if (file.status != BP_ERROR_FORMAT && !(file.count == 12 && noted))
                fail_msg("%s cut at %zu gave %zu balls: %s", samples[i][0], cut, file.count, file.notes);
        }
    }
}

static void lammps_data_faults_are_named(void **state)
{
    (void)state;
    static const fault faults[] = {
        {"title\n1000000000000000 atoms\n", "line 2: it claims 1000000000000000 balls"},
        {"title\n2000000000 atoms\n" DATA_ATOMS, "cut off after 2 of 2000000000"},
        {"2 atoms\n0 10 xlo xhi\n" DATA_ATOMS, "the first line is a title"},
        {"title\n2 atoms\n5 1 xlo xhi\n", "line 3: the box cannot run from 5 to 1"},
        {"LAMMPS data file via ballpit, " DATA_HEADER DATA_ATOMS, "it has no Velocities"},
        {DATA_HEADER DATA_ATOMS "3 1 1 1 7 7 0\n", "line 9: the section has more lines"},
        {DATA_HEADER DATA_ATOMS "Velocities\n\n1 0 0 0 0 0 0\n3 0 0 0 0 0 0\n", "line 12: no atom has the id 3"},
        {DATA_HEADER DATA_ATOMS "Velocities\n\n1 0 0 0 0 0 0\n1 0 0 0 0 0 0\n", "an earlier velocity"},
    };
    check_faults("balls.data", faults, COUNT(faults));
    loaded file = load(put_text("data.any", DATA_HEADER "0 0 0 xy xz yz\n" DATA_ATOMS "\nMolecules\n\n1 1\n2 1\n"), "");
    assert_near(file.balls[0].mass, 0.5235987756, 1e-7);
    assert_noted(file, "ignored the section Molecules; assumed walls");
}

static void dumps_of_other_shapes_load_or_are_refused(void **state)
{
    (void)state;
    static const fault faults[] = {
        {"ITEM: NUMBER OF ATOMS\n99999999999999999999999\n", "line 2: it claims"},
        {DUMP_HEADER("xy xz yz pp pp pp\n0 10 2\n0 8 0\n0 1 0\n"), "line 6: the box is tilted"},
        {DUMP_BOX("pp pp pp") "ITEM: ATOMS id vx vy\n1 1 1\n", "no columns hold the positions"},
        {DUMP_BOX("pp pp pp") "ITEM: ATOMS x y\n1,5 1\n", "needs a decimal point"},
        {DUMP_BOX("pp pp pp") "ITEM: ATOMS x y\n1 1\n" DUMP_BOX("pp pp pp"), "--frame 1 reads the one before"},
    };
    check_faults("balls.dump", faults, COUNT(faults));
    put_text("dump.any", "ITEM: UNITS\nlj\nITEM: TIME\n0.5\n" DUMP_HEADER(
                             "xy xz yz pp pp pp\n0 10 0\n0 8 0\n0 1 0\n") "ITEM: ATOMS yu c_pe id xu\n-3 0 7 24\n");
    for (int walled = 0; walled < 2; walled++) {
        loaded file = load("dump.any", walled ? "boundary=walls" : "");
        assert_true(file.balls[0].x == 4 && file.balls[0].y == 5 && file.balls[0].id == 7);
        assert_int_equal(file.boundary, walled ? BP_BOUNDARY_WALLS : BP_BOUNDARY_PERIODIC);
    }
}

static void a_box_may_be_periodic_along_one_axis(void **state)
{
    (void)state;
    static const char *const files[][2] = {{"a.dump", DUMP_BOX("pp fs pp") "ITEM: ATOMS xu y\n24 5\n"},
                                           {"a.dump", DUMP_BOX("ff pp pp") "ITEM: ATOMS x yu\n4 -3\n"},
                                           {"a.xyz", "1\n" LATTICE "pbc=\"T F F\"\nH 24 5 0\n"},
                                           {"a.xyz", "1\n" LATTICE "pbc=\"F T T\"\nH 4 -3 0\n"}};
    for (size_t i = 0; i < COUNT(files); i++) {
        for (int walled = 0; walled < 2; walled++) {
            loaded file = load(put_text(files[i][0], files[i][1]), walled ? "boundary=walls" : "");
            assert_true(file.balls[0].x == 4 && file.balls[0].y == 5);
            assert_int_equal(file.boundary, walled  ? BP_BOUNDARY_WALLS
                                            : i % 2 ? BP_BOUNDARY_PERIODIC_Y
                                                    : BP_BOUNDARY_PERIODIC_X);
        }
    }
    put_text("a.dump", DUMP_BOX("pp ff pp") "ITEM: ATOMS x y\n4 9\n");
    assert_refused(try_loading("a.dump", "").status, BP_ERROR_FORMAT, "outside the box");
}

static void xyz_of_other_shapes_loads_or_is_refused(void **state)
{
    (void)state;
    static const fault faults[] = {
        {"1000000000000000\n\n", "line 1: it claims"},
        {"1\nLattice=\"10 0 0 2 8 0 0 0 1\"\nH 1 1 0\n", "line 2: the box is tilted"},
        {"1\nLattice=\"10 8\"\nH 1 1 0\n", "9 numbers"},
        {"1\nProperties=pos:R:99999999999\n1 1\n", "name:kind:width"},
        {"1\nProperties=species:S:1:pos:R:3:momenta:R:3\nBall 1 1 0 1 1 0\n", "momenta need a column of masses"},
        {"2\n\nH 1 1 0\nH 4 4 3\n", "two dimensions"},
        {"1\n\nH 1 1 0\nH 4 4 0\n", "line 4: expected the number of balls"},
    };
    check_faults("balls.xyz", faults, COUNT(faults));
    loaded file = load(put_text("a.xyz", "1\nnote=\"pbc=F \\\"x\" " LATTICE "Origin = [-1, 2, 0] flag "
                                         "properties=id:I:1:pos:R:2:velo:R:3:mass:R:1\n9 1 3 0.5 -2 0 4\n"),
                       "");
    const bp_ball expected = {1, 3, 0.5, -2, 1, 4, 9, 0, 0};
    assert_memory_equal(file.balls, &expected, sizeof expected);
    assert_true(file.corner[0] == -1 && file.corner[1] == 2 && file.boundary == BP_BOUNDARY_PERIODIC);
    assert_noted(load(put_text("a.xyz", "1\nplain\nAr 1 1 0\n"), ""), "a box that fits");
}

static void princeton_files_are_recognised_by_their_lines(void **state)
{
    (void)state;
#define TWO_ROWS " .25 .5 0.01 0 .125 2 1 0 0\n.75 .5 0 -0.02 .0625 3 255 128 0\n"
    loaded file = load(put_text("table.txt", "2\n" TWO_ROWS "\nTwo balls.\n"), "");
    assert_int_equal(file.count, 2);
    assert_true(file.side[0] == 1 && file.side[1] == 1 && file.boundary == BP_BOUNDARY_WALLS);
    assert_true(file.balls[1].x == 0.75 && file.balls[1].radius == 0.0625 && file.balls[1].mass == 3);
    assert_near(file.balls[1].vy, -0.02, 1e-8);
    assert_int_equal(file.balls[0].colour, 0x010000);
    assert_int_equal(file.balls[1].colour, 0xff8000);
    static const fault faults[] = {{"3\n" TWO_ROWS, "cut off after 2 of 3"}, {"1\n" TWO_ROWS, "more balls than the 1"}};
    check_faults("table.txt", faults, COUNT(faults));
    assert_near(load(put_text("plain.xyz", "1\n9 0 0 0 9 0 0 0 9\nH 2 3 0\n"), "").balls[0].y, 3, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_hold_the_true_state),
        cmocka_unit_test(princeton_files_are_recognised_by_their_lines),
        cmocka_unit_test(the_last_frame_is_the_default),
        cmocka_unit_test(a_truncated_file_gets_an_error_or_a_note),
        cmocka_unit_test(lammps_data_faults_are_named),
        cmocka_unit_test(dumps_of_other_shapes_load_or_are_refused),
        cmocka_unit_test(a_box_may_be_periodic_along_one_axis),
        cmocka_unit_test(xyz_of_other_shapes_loads_or_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
