// Checks that a playback can read the frames of a trajectory in any order, and that each is the state that was saved.
#include "formats/playback.h"
#include "app/save.h"
#include "formats/loading.h"
#include "scene/builtin/builtin.h"

#include <zlib.h>

enum { FRAMES = 12, STEPS_APART = 3, MAX_BYTES = 1 << 20 };

static const char *const names[] = {"t.csv", "t.dump", "t.xyz"};
static uint64_t hashes[FRAMES];
static char bytes[MAX_BYTES];

// Writes a trajectory that is several of the stream's blocks long. Returns its size, with its contents in `bytes`.
static size_t record(const char *name)
{
    bp_options typed = bp_options_default();
    bp_start start;
    bp_trajectory trajectory;
    assert_ok(bp_options_set_all(&typed, "balls=400 box=64x64 dt=0.25 threads=1"));
    assert_ok(bp_builtin_start("gas", &typed, &start));
    assert_ok(bp_trajectory_open(&trajectory, name));
    for (size_t index = 0; index < FRAMES; index++) {
        hashes[index] = bp_world_hash(start.world);
        assert_ok(bp_save_frame(&trajectory, start.world));
        assert_ok(bp_world_step(start.world, STEPS_APART));
    }
    assert_ok(bp_journal_finish(&trajectory.journal, BP_OK));
    bp_world_destroy(start.world);
    return get_bytes(name, bytes, sizeof bytes);
}

static bp_playback *play(const char *path, const char *settings, size_t count)
{
    bp_options typed = bp_options_default();
    bp_playback *playback = NULL;
    assert_ok(bp_options_set_all(&typed, settings));
    assert_ok(bp_playback_open(&playback, path, &typed));
    assert_int_equal(bp_playback_count(playback), count);
    return playback;
}

// Checks the first `count` recorded frames in a scrambled order. Returns the last that was read, for its notes.
static bp_playback_frame check_frames(const char *path, size_t count)
{
    bp_playback *playback = play(path, "box=64x64 origin=0,0", count);
    bp_playback_frame frame;
    for (size_t turn = 1; turn <= 2 * count; turn++) {
        size_t index = turn * 7 % count;
        assert_ok(bp_playback_read(playback, index, &frame));
        assert_int_equal(bp_world_hash(frame.world), hashes[index]);
        assert_true(frame.step == (double)(STEPS_APART * index));
        assert_true(strstr(path, "dump") ? isnan(frame.time) : frame.time == frame.step / 4);
        bp_world_destroy(frame.world);
    }
    assert_refused(bp_playback_read(playback, count, &(bp_playback_frame){0}), BP_ERROR_ARGUMENT, "has no frame");
    bp_playback_close(playback);
    return frame;
}

static void frames_come_in_any_order_with_their_own_clocks(void **state)
{
    (void)state;
    for (size_t format = 0; format < COUNT(names); format++) {
        record(names[format]);
        check_frames(names[format], FRAMES);
    }
}

// Writes `prefix` and then `bytes` through zlib, whose `mode` decides on compression. Lines end in CRLF from the offset
// `crlf_from` on.
static void rewrite(const char *name, const char *mode, const char *prefix, size_t size, size_t crlf_from)
{
    gzFile file = gzopen(name, mode);
    gzputs(file, prefix);
    for (size_t at = 0; at < size; at++) {
        if (bytes[at] == '\n' && at >= crlf_from)
            gzputc(file, '\r');
        gzputc(file, bytes[at]);
    }
    assert_int_equal(gzclose(file), Z_OK);
}

static void text_that_has_to_be_converted_plays_alike(void **state)
{
    (void)state;
    for (size_t format = 0; format < COUNT(names); format++) {
        const char *name = names[format];
        size_t size = record(name);
        rewrite(name, "wb1", "", size, size);
        check_frames(name, FRAMES);
        const size_t offsets[] = {0, size / 2, size};
        for (size_t index = 0; index < COUNT(offsets); index++) {
            rewrite(name, "wbT", "\xef\xbb\xbf", size, offsets[index]);
            check_frames(name, FRAMES);
        }
    }
}

static void a_file_that_is_cut_off_plays_its_whole_frames(void **state)
{
    (void)state;
    for (size_t format = 0; format < COUNT(names); format++) {
        record(names[format]);
        char *row = bytes + strlen(bytes) - 1000;
        put_bytes(names[format], bytes, (size_t)(strchr(row, '\n') + 9 - bytes));
        assert_noted(check_frames(names[format], FRAMES - 1), "left out what follows frame 11");
    }
}

// The middle of the file is corrupted after indexing, so reading the last frame fails if it parses the earlier ones.
static void a_frame_is_read_without_those_before_it(void **state)
{
    (void)state;
    for (size_t format = 0; format < COUNT(names); format++) {
        size_t size = record(names[format]);
        bp_playback *playback = play(names[format], "box=64x64 origin=0,0", FRAMES);
        FILE *file = fopen(names[format], "r+");
        assert_true(file && fseek(file, (long)size / 4, SEEK_SET) == 0);
        for (size_t count = 0; count < size / 2; count++)
            (void)fputc('"', file);
        assert_int_equal(fclose(file), 0);
        bp_playback_frame frame;
        assert_refused(bp_playback_read(playback, FRAMES / 2, &frame), BP_ERROR_FORMAT, ", line ");
        assert_ok(bp_playback_read(playback, FRAMES - 1, &frame));
        assert_int_equal(bp_world_hash(frame.world), hashes[FRAMES - 1]);
        bp_world_destroy(frame.world);
        bp_playback_close(playback);
    }
}

// Each table has three frames, in which ball 1 is at x = 2, 40 and 4.
static void other_tables_play_in_one_box(void **state)
{
    (void)state;
    static const char *const tables[] = {
        "frame,id,x,y,t\n5,1,2,2,0.5\n7,1,40,2,1\n9,1,4,2,1.5\n9,2,8,9,1.5\n7,2,8,2,1\n5,2,8,2,0.5\n",
        "t;id;x;y\n0,5;1;2;2\n0,5;2;8;2\n1;2;8;2\n# a remark\n1;1;40;2\n1,5;1;4;2\n1,5;2;8;9",
        "note,frame,x,y,t\n\"a,1\",0,2,2,.5\nb,0,8,2,.5\n\"c,0,\n\",1,40,2,1\nd,1,8,2,1\ne,2,4,2,1.5\nf,2.0,8,9,1.5\n",
        "2\nTime=0.5\nH 2 2\nH 8 2\n2\ntime=\"1\"\nH 40 2\nH 8 2\n2\nTime=1.5\nH 4 2\nH 8 9\n"};
    for (size_t table = 0; table < COUNT(tables); table++) {
        int ends[2];
        char path[32];
        assert_true(pipe(ends) == 0 && write(ends[1], tables[table], strlen(tables[table])) > 0 && close(ends[1]) == 0);
        (void)snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
        bp_playback *playback = play(path, "", 3);
        for (size_t index = 3; index-- > 0;) {
            bp_playback_frame frame;
            bp_ball balls[2];
            double width, height;
            assert_ok(bp_playback_read(playback, index, &frame));
            assert_int_equal(bp_world_count(frame.world), 2);
            assert_ok(bp_world_read_all(frame.world, balls, 2));
            bp_world_get_box(frame.world, NULL, NULL, &width, &height);
            assert_true(balls[0].x == (index == 1 ? 40 : 2 + (double)index) && width == 43 && height == 12);
            assert_true(frame.time == 0.5 * (double)(index + 1) && isnan(frame.step));
            bp_world_destroy(frame.world);
        }
        bp_playback_close(playback);
        assert_int_equal(close(ends[0]), 0);
    }
}

static void a_file_without_frames_is_one_frame(void **state)
{
    (void)state;
    static const char *const paths[] = {TEST_DATA "/truth.csv", TEST_DATA "/lammps_sphere.data",
                                        TEST_DATA "/three.princeton"};
    for (size_t index = 0; index < COUNT(paths); index++) {
        bp_playback *playback = play(paths[index], "", 1);
        for (int turn = 0; turn < 2; turn++) {
            bp_playback_frame frame;
            assert_ok(bp_playback_read(playback, 0, &frame));
            assert_int_equal(bp_world_hash(frame.world), load(paths[index], "").hash);
            bp_world_destroy(frame.world);
        }
        bp_playback_close(playback);
    }
    bp_options typed = bp_options_default();
    assert_refused(bp_playback_open(&(bp_playback *){0}, put_text("a.dump", "ITEM: TIMESTEP\n"), &typed),
                   BP_ERROR_FORMAT, "cut off");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_come_in_any_order_with_their_own_clocks),
        cmocka_unit_test(text_that_has_to_be_converted_plays_alike),
        cmocka_unit_test(a_file_that_is_cut_off_plays_its_whole_frames),
        cmocka_unit_test(a_frame_is_read_without_those_before_it),
        cmocka_unit_test(other_tables_play_in_one_box),
        cmocka_unit_test(a_file_without_frames_is_one_frame),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
