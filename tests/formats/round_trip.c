// Checks that every text format that we write reads back as the same state, bit for bit.
#include "app/save.h"
#include "engine/random_world.h"
#include "formats/loading.h"

#include <inttypes.h>

enum { SEEDS = 3 * KIND_COUNT, BALLS = 1200 };

static const char *const names[] = {"a.csv", "a.data", "a.dump", "a.xyz"};

// Loads a frame of a file that was saved from `world`. CSV has no box, so it is given the world's.
static bp_world *read_back(const char *name, const bp_world *world, uint64_t frame)
{
    bp_options typed = bp_options_default();
    typed.frame = frame;
    if (strstr(name, ".csv")) {
        bp_world_get_box(world, &typed.origin[0], &typed.origin[1], &typed.box[0], &typed.box[1]);
        typed.boundary = bp_world_get_boundary(world);
        bp_options_set_given(&typed, BP_OPTION_BOX);
        bp_options_set_given(&typed, BP_OPTION_ORIGIN);
        bp_options_set_given(&typed, BP_OPTION_BOUNDARY);
    }
    bp_world *copy = NULL;
    char notes[BP_TEXT_SIZE];
    assert_ok(bp_format_read_balls(name, &typed, &(bp_part){0}, &copy, notes));
    const char *ignored = strstr(name, ".xyz")   ? "ignored columns: unwrapped.1, unwrapped.2, unwrapped.3"
                          : strstr(name, ".csv") ? "ignored columns: xu, yu"
                                                 : "";
    if (!strstr(notes, "took the last"))
        assert_string_equal(notes, bp_world_get_unwrapping(world) ? ignored : "");
    return copy;
}

// Gives the balls types, colours and perhaps an id 0, depending on the seed, since these change the columns written.
static void relabel(bp_world *world, uint64_t seed)
{
    static bp_ball balls[BALLS];
    size_t count = bp_world_count(world);
    assert_ok(bp_world_read_all(world, balls, BALLS));
    for (size_t i = 0; i < count; i++) {
        balls[i].type = (uint32_t)(i * (seed % 3) + seed % 2);
        balls[i].colour = seed % 5 ? (uint32_t)(i * 0x9e3779) & 0xffffff : 0;
    }
    assert_ok(bp_world_write(world, balls, count));
    if (count > 0 && seed % 4 == 0) {
        assert_ok(bp_world_remove(world, &balls->id, 1));
        balls->id = 0;
        assert_ok(bp_world_add_with_ids(world, balls, 1));
    }
}

static void every_format_keeps_the_state(void **state)
{
    (void)state;
    static bp_ball before[BALLS];
    static bp_ball after[BALLS];
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        bp_world *world = random_world(seed, BALLS);
        assert_ok(bp_world_set_threads(world, 1));
        assert_ok(bp_world_set_substeps(world, 1));
        assert_ok(bp_world_step(world, 2));
        relabel(world, seed);
        for (size_t format = 0; format < COUNT(names); format++) {
            assert_ok(bp_save_world(names[format], world));
            bp_world *copy = read_back(names[format], world, 0);
            assert_int_equal(bp_world_get_boundary(copy), bp_world_get_boundary(world));
            assert_ok(bp_world_read_all(world, before, BALLS));
            assert_ok(bp_world_read_all(copy, after, BALLS));
            bool same = bp_world_hash(copy) == bp_world_hash(world);
            for (size_t i = 0; i < bp_world_count(world); i++)
                same &= after[i].x == before[i].x && after[i].y == before[i].y && after[i].type == before[i].type &&
                        after[i].colour == (strstr(names[format], ".data") ? 0 : before[i].colour);
            if (!same)
                fail_msg("seed %" PRIu64 " came back changed from %s", seed, names[format]);
            bp_world_destroy(copy);
        }
        bp_world_destroy(world);
    }
}

static void round_numbers_stay_round(void **state)
{
    (void)state;
    bp_world *world = NULL;
    assert_ok(bp_world_create(&world, 0.1, -3, 64, 6, BP_BOUNDARY_WALLS));
    assert_ok(bp_world_add(world, &(bp_ball){12.3, -0.7, 0.3, -1.25e-7, 0.1, 2.2, 0, 0x0080ff, 2}, 1, NULL));
    static const char *const rows[] = {"\n1,12.3,-0.7,0.3,-1.25e-7,0.1,2.2,2,#0080ff\n",
                                       "\n1 2 0.2 525.2113 12.3 -0.7 0\n",
                                       "\n1 2 12.3 -0.7 0 0.3 -1.25e-7 0 0.1 2.2 33023\n",
                                       "\nHe 12.3 -0.7 0 1 2 0.1 2.2 0.66 -2.75e-7 0 0.3 -1.25e-7 0 0 0.502 1 2.2\n"};
    for (size_t format = 0; format < COUNT(names); format++) {
        char text[1024];
        assert_ok(bp_save_world(names[format], world));
        get_bytes(names[format], text, sizeof text);
        if (!strstr(text, rows[format]))
            fail_msg("%s", text);
    }
    assert_true(load("a.dump", "").side[0] == 64);
    bp_world_destroy(world);
}

static void each_frame_of_a_trajectory_reads_back(void **state)
{
    (void)state;
    enum { FRAMES = 3 };
    for (size_t format = 0; format < COUNT(names); format++) {
        bp_trajectory trajectory;
        bp_status status = bp_trajectory_open(&trajectory, names[format]);
        if (strstr(names[format], ".data")) {
            assert_refused(status, BP_ERROR_ARGUMENT, ".extxyz for a trajectory");
            continue;
        }
        bp_world *world = random_world(KIND_MIXED, 200);
        uint64_t hashes[1 + FRAMES];
        for (int frame = 1; frame <= FRAMES; frame++) {
            assert_ok(bp_world_step(world, 1));
            assert_ok(bp_save_frame(&trajectory, world));
            hashes[0] = hashes[frame] = bp_world_hash(world);
        }
        assert_ok(bp_journal_finish(&trajectory.journal, status));
        for (uint64_t frame = 0; frame <= FRAMES; frame++) {
            bp_world *copy = read_back(names[format], world, frame);
            assert_true(bp_world_hash(copy) == hashes[frame]);
            bp_world_destroy(copy);
        }
        bp_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_keeps_the_state),
        cmocka_unit_test(round_numbers_stay_round),
        cmocka_unit_test(each_frame_of_a_trajectory_reads_back),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
