// Tests Restart, Reset, Undo and stepping back, by applying edits to the viewer's worlds without a window.
#include "engine/checkpoint/checkpoint.h"
#include "formats/scratch.h"
#include "opening.h"
#include "viewer/edit.h"

#define GAS "balls=300 box=80x80 threads=1"

static bp_worlds worlds;
static bp_editor editor;
static char notice[BP_NOTICE_SIZE];
static unsigned gesture;

static int tear_down(void **state)
{
    (void)state;
    bp_worlds_close(&worlds);
    bp_edit_free(&editor);
    editor = (bp_editor){0};
    return 0;
}

static bp_world *world(void)
{
    return worlds.starts[0].world;
}

// Applies an edit as a part of the last gesture.
static void continue_gesture(bp_edit edit, bool paused)
{
    edit.gesture = gesture;
    bp_edit_apply(&editor, &worlds, &edit, paused, notice);
}

static void apply(bp_edit edit, bool paused)
{
    gesture++;
    continue_gesture(edit, paused);
}

static void press(bp_edit_kind kind, double amount)
{
    apply((bp_edit){kind, .amount = amount}, true);
}

static void run(int steps)
{
    for (int step = 0; step < steps; step++)
        assert_ok(bp_edit_step(&editor, &worlds));
}

static size_t count_obstacles(void)
{
    return bp_world_list_walls(world(), NULL, 0) - 4;
}

static bp_wall newest_wall(void)
{
    uint32_t ids[16];
    bp_wall wall;
    assert_ok(bp_world_read_wall(world(), ids[bp_world_list_walls(world(), ids, 16) - 1], &wall));
    return wall;
}

static bp_line newest_line(void)
{
    bp_line lines[2];
    assert_ok(bp_world_read_wall_lines(world(), newest_wall().id, lines, 2));
    return lines[0];
}

static void draw_wall(double x)
{
    apply((bp_edit){BP_EDIT_BEGIN_WALL, .stroke = {{x, 10}, .radius = 0.5, .straight = true}}, true);
    continue_gesture((bp_edit){BP_EDIT_DRAW_WALL, .stroke = {{x + 9, 40}, .radius = 0.5, .straight = true}}, true);
    continue_gesture((bp_edit){BP_EDIT_DRAW_WALL, .stroke = {{x + 1, 60}, .radius = 0.5, .straight = true}}, true);
}

// Returns a hash of all that an edit can change: the header of each world's checkpoint, and its balls in any order.
static uint64_t fingerprint(void)
{
    uint64_t sum = 0;
    for (int pane = 0; pane < worlds.pane_count; pane++) {
        bp_backup *backup;
        assert_ok(bp_backup_create(&worlds.starts[pane], 1, &backup));
        size_t header_size = bp_checkpoint_layout_of(worlds.starts[pane].world).header_size;
        sum = 31 * sum + bp_checkpoint_get(backup->checkpoints[0].bytes + header_size - 8, 8) +
              bp_world_hash(worlds.starts[pane].world);
        bp_backup_release(backup);
    }
    return sum;
}

static void restart_keeps_walls_and_settings_and_reset_does_not(void **state)
{
    (void)state;
    open_worlds(&worlds, "gas", GAS, false);
    uint64_t balls = bp_world_hash(world()), scene = fingerprint();
    run(10);
    draw_wall(40);
    press(BP_EDIT_SET_RESTITUTION, 0.7);
    press(BP_EDIT_TOGGLE_GRAVITY, 0);
    uint64_t ends[2];
    for (int trial = 0; trial < 2; trial++) {
        run(7 + trial);
        press(BP_EDIT_RESTART, 0);
        assert_int_equal(bp_world_hash(world()), balls);
        run(50);
        ends[trial] = fingerprint();
    }
    assert_int_equal(ends[0], ends[1]);
    double gravity;
    bp_world_get_gravity(world(), NULL, &gravity);
    assert_true(count_obstacles() == 1 && bp_world_get_wall_restitution(world()) == 0.7 && gravity < 0);
    bp_line line = newest_line();
    assert_true(line.x1 == 40 && line.x2 == 40 && line.y2 == 60 && newest_wall().lines == 1);

    press(BP_EDIT_SET_TEMPERATURE, 4);
    press(BP_EDIT_NEXT_SEED, 0);
    assert_int_equal(count_obstacles(), 1);
    assert_near(bp_census_take(world(), 0).temperature, 4, 1e-5);
    press(BP_EDIT_RESET, 0);
    assert_true(count_obstacles() == 0 && fingerprint() != scene); // it has the next seed
    apply((bp_edit){BP_EDIT_RESET, .choice.scene = "gas"}, true);
    assert_int_equal(fingerprint(), scene);
}

static void restart_goes_back_to_balls_that_were_arranged_while_paused(void **state)
{
    (void)state;
    open_worlds(&worlds, "classic-head-on", "threads=1", false);
    run(5);
    apply((bp_edit){BP_EDIT_SET_BALL, 9, .property = BP_PROPERTY_MASS, .stroke.ball = 1}, true);
    apply((bp_edit){BP_EDIT_THROW, .stroke = {{100, 210}, {0, 50}, .ball = 1}}, true);
    uint64_t arranged = bp_world_hash(world());
    run(20);
    apply((bp_edit){BP_EDIT_THROW, .stroke = {{30, 30}, {0, 50}, .ball = 1}}, false);
    run(20);
    press(BP_EDIT_RESTART, 0);
    assert_int_equal(bp_world_hash(world()), arranged);
    bp_ball ball;
    assert_ok(bp_world_read(world(), &(uint64_t){1}, 1, &ball));
    assert_true(ball.mass == 9 && ball.x == 100 && ball.vx == 1 && ball.vy == 0);

    press(BP_EDIT_TOGGLE_COMPARE, 0);
    assert_true(worlds.pane_count == 2 && bp_world_get_mode(worlds.starts[1].world) == BP_MODE_SWAP);
    assert_int_equal(bp_world_hash(worlds.starts[1].world), arranged);
}

static void moving_walls_set_off_again_from_where_they_did(void **state)
{
    (void)state;
    open_worlds(&worlds, "piston", "balls=300 threads=1", false);
    uint64_t scene = fingerprint();
    run(30);
    press(BP_EDIT_RESTART, 0);
    assert_int_equal(fingerprint(), scene);

    draw_wall(20);
    uint32_t id = newest_wall().id;
    apply((bp_edit){BP_EDIT_GRAB_WALL, .stroke = {{20, 20}, .wall = id}}, true);
    continue_gesture((bp_edit){BP_EDIT_RELEASE_WALL, .stroke = {{25, 20}, .wall = id}}, true);
    apply((bp_edit){BP_EDIT_SET_WALL, 0.5, .property = BP_PROPERTY_WALL_VX, .stroke.wall = id}, true);
    apply((bp_edit){BP_EDIT_SET_WALL, 2, .property = BP_PROPERTY_SHAKE_Y, .stroke.wall = id}, true);
    for (int trial = 0; trial < 3; trial++) {
        run(40);
        assert_near(newest_line().x1, 26, 1e-9);
        press(BP_EDIT_RESTART, 0);
        assert_true(newest_line().x1 == 25 && newest_line().y1 == 10);
    }
}

static void every_edit_is_undone_and_redone_to_the_bit(void **state)
{
    (void)state;
    open_worlds(&worlds, "effusion", "balls=300 threads=1", false);
    const bp_stroke brush = {{30, 40}, {2, 1}, 8, .ball = 5, .wall = newest_wall().id};
    enum { KINDS = BP_EDIT_HEAT + 1 };
    uint64_t before[KINDS], after[KINDS];
    int count = 0;
    for (int kind = BP_EDIT_HEAT; kind >= BP_EDIT_RESET; kind--) {
        bool is_half_an_edit = kind >= BP_EDIT_GRAB_WALL && kind <= BP_EDIT_RELEASE_WALL;
        if (is_half_an_edit || kind == BP_EDIT_ERASE_WALLS || (kind >= BP_EDIT_SIMULATE && kind <= BP_EDIT_END_GESTURE))
            continue;
        bp_edit edit = {(bp_edit_kind)kind, kind == BP_EDIT_SET_MODE || kind == BP_EDIT_SET_SEPARATION ? 1 : 0.5,
                        .stroke = brush};
        edit.property = kind == BP_EDIT_SET_WALL ? BP_PROPERTY_WALL_TEMPERATURE : BP_PROPERTY_RADIUS;
        edit.stroke.position.x += kind;
        run(2);
        before[count] = fingerprint();
        apply(edit, true);
        after[count] = fingerprint();
        if (after[count] == before[count])
            fail_msg("edit %d changed nothing: %s", kind, notice);
        count++;
    }
    for (int index = count - 1; index >= 0; index--) {
        press(BP_EDIT_UNDO, 0);
        assert_int_equal(fingerprint(), before[index]);
    }
    assert_int_equal(editor.undo.done, 0);
    for (int index = 1; index <= count; index++) { // each Redo returns to the state in which that edit was undone
        press(BP_EDIT_REDO, 0);
        assert_int_equal(fingerprint(), index < count ? before[index] : after[count - 1]);
    }
}

static void refused_edit_leaves_nothing_to_undo(void **state)
{
    (void)state;
    open_worlds(&worlds, "gas", GAS, false);
    apply((bp_edit){BP_EDIT_SET_BALL, -1, .property = BP_PROPERTY_MASS, .stroke.ball = 1}, true);
    assert_non_null(strstr(notice, "ass"));
    assert_true(editor.undo.count == 0 && !worlds.experiment.unsaved);
}

static void drawing_that_undo_brings_back_is_unsaved_once_its_file_is_replaced(void **state)
{
    (void)state;
    open_worlds(&worlds, "gas", GAS, false);
    draw_wall(40);
    assert_ok(bp_worlds_save(&worlds, "drawing.ballpit"));
    press(BP_EDIT_RESET, 0);
    press(BP_EDIT_UNDO, 0);
    assert_true(count_obstacles() == 1 && !worlds.experiment.unsaved);
    press(BP_EDIT_RESET, 0);
    assert_ok(bp_worlds_save(&worlds, "drawing.ballpit"));
    press(BP_EDIT_UNDO, 0);
    assert_true(count_obstacles() == 1 && worlds.experiment.unsaved);
    press(BP_EDIT_REDO, 0);
    assert_true(count_obstacles() == 0 && !worlds.experiment.unsaved);
}

static void large_world_undoes_only_walls_and_settings(void **state)
{
    (void)state;
    open_worlds(&worlds, "gas", "balls=300001 threads=1", false);
    draw_wall(40);
    press(BP_EDIT_SET_RESTITUTION, 0.5);
    press(BP_EDIT_HEAT, 2);
    run(1);
    uint64_t balls = bp_world_hash(world());
    assert_true(editor.undo.count == 2 && editor.keyframes.count == 0);
    press(BP_EDIT_UNDO, 0);
    assert_true(bp_world_get_restitution(world()) == 1 && count_obstacles() == 1);
    press(BP_EDIT_UNDO, 0);
    assert_true(count_obstacles() == 0 && strstr(notice, "only walls and settings"));
    press(BP_EDIT_REDO, 0);
    assert_true(count_obstacles() == 1 && bp_world_hash(world()) == balls);
}

static void undo_in_a_large_comparison_gives_both_panes_the_same_wall_ids(void **state)
{
    (void)state;
    open_worlds(&worlds, "gas", "balls=300001 threads=1", true);
    draw_wall(40);
    draw_wall(80);
    apply((bp_edit){BP_EDIT_ERASE_WALLS, .stroke = {{40, 10}, .radius = 1}}, true);
    assert_int_equal(count_obstacles(), 1);
    press(BP_EDIT_UNDO, 0);
    uint32_t ids[2][6];
    for (int pane = 0; pane < 2; pane++)
        assert_int_equal(bp_world_list_walls(worlds.starts[pane].world, ids[pane], 6), 6);
    assert_memory_equal(ids[0], ids[1], sizeof *ids);
}

static void copies_keep_within_their_memory(void **state)
{
    (void)state;
    enum { BALLS = 200000, COPY = BALLS * BP_CHECKPOINT_RECORD_SIZE };
    open_worlds(&worlds, "gas", "balls=200k threads=1", false);
    for (int edit = 0; edit < BP_UNDO_BYTES / COPY + 2; edit++) {
        press(BP_EDIT_TOGGLE_SEPARATION, 0);
        bp_undo_update_keyframes(&editor.keyframes, &worlds);
    }
    assert_int_equal(editor.undo.count, BP_UNDO_BYTES / COPY);
    assert_int_equal(editor.keyframes.count, BP_KEYFRAME_BYTES / COPY);
}

static void stepping_back_retraces_the_run_as_far_as_the_last_edit(void **state)
{
    (void)state;
    open_worlds(&worlds, "pile", "balls=100 threads=1", true);
    enum { STEPS = 120 };
    uint64_t prints[STEPS + 1];
    for (int step = 0; step <= STEPS; step++) {
        prints[step] = fingerprint();
        run(step < STEPS);
    }
    press(BP_EDIT_HEAT, 2);
    uint64_t heated = fingerprint();
    run(3);
    press(BP_EDIT_STEP_BACK, 10);
    assert_int_equal(fingerprint(), heated);
    assert_false(bp_undo_can_step_back(&editor.keyframes, &worlds));
    press(BP_EDIT_UNDO, 0);
    for (int step = STEPS, stride = 1; step >= stride; stride += 2) {
        press(BP_EDIT_STEP_BACK, stride);
        step -= stride;
        assert_int_equal(fingerprint(), prints[step]);
        assert_int_equal(worlds.experiment.steps, step);
    }
}

static void another_scene_first_saves_what_was_drawn(void **state)
{
    (void)state;
    open_worlds(&worlds, "effusion", "balls=300 threads=1", false);
    worlds.colouring = BP_COLOURING_VORTICITY;
    worlds.pace_factor = 0.25;
    draw_wall(30);
    bp_hints hints = worlds.experiment.info.hints;
    char name[BP_PATH_SIZE];
    bp_files_autosave_name(name);
    for (int trial = 0; trial < 2; trial++) {
        apply((bp_edit){BP_EDIT_RESET, .choice.scene = "billiards"}, true);
        assert_int_equal(strstr(notice, name) != NULL, trial == 0);
    }
    bp_world *saved;
    assert_ok(bp_world_load(&saved, name));
    assert_int_equal(bp_world_list_walls(saved, NULL, 0), 4 + 2);
    bp_hints kept = bp_hints_from_world(saved);
    assert_true(kept.colouring == BP_COLOURING_VORTICITY && kept.pace_factor == 0.25 && kept.pace == hints.pace);
    assert_int_equal(kept.region_count, 2);
    assert_near(kept.regions[1].left, hints.regions[1].left, 1e-9);
    assert_string_equal(bp_hints_type_name(&kept, 2), "heavy");

    bp_checkpoint_set_view_text(
        saved, "pace -1 2 0\nregion 0 0 2 1\nheap 1e9 1\ncolour puce\nlater 1\n\ntype 3 red sand\ntrail");
    kept = bp_hints_from_world(saved);
    assert_true(kept.pace_factor == 0 && kept.region_count == 0 && kept.heap_bins == 0 && kept.colouring == 0);
    assert_string_equal(bp_hints_type_name(&kept, 3), "red sand");
    bp_world_destroy(saved);
}

static void scene_that_fails_to_open_still_says_where_the_work_was_saved(void **state)
{
    (void)state;
    open_worlds(&worlds, "gas", GAS, false);
    draw_wall(40);
    apply((bp_edit){BP_EDIT_RESET, .choice.scene = "nowhere"}, true);
    assert_true(strstr(notice, "nowhere") && strstr(notice, "saved as unsaved-"));
    assert_int_equal(count_obstacles(), 1);
}

static void stepping_back_leaves_a_step_that_failed(void **state)
{
    (void)state;
    open_worlds(&worlds, "gas", GAS, false);
    run(4);
    uint64_t before = fingerprint();
    run(1);
    bp_ball ball;
    assert_ok(bp_world_read(world(), (uint64_t[]){1}, 1, &ball));
    ball.vx = 1e14; // this is not an edit, so the viewer sees a step that fails by itself, as in a jam
    assert_ok(bp_world_write(world(), &ball, 1));
    for (int attempt = 0; attempt < 2; attempt++)
        assert_int_not_equal(bp_edit_step(&editor, &worlds), BP_OK);
    press(BP_EDIT_STEP_BACK, 1);
    assert_int_equal(fingerprint(), before);
    run(2);
}

#define TEST(name) cmocka_unit_test_teardown(name, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(restart_keeps_walls_and_settings_and_reset_does_not),
                                       TEST(restart_goes_back_to_balls_that_were_arranged_while_paused),
                                       TEST(moving_walls_set_off_again_from_where_they_did),
                                       TEST(every_edit_is_undone_and_redone_to_the_bit),
                                       TEST(refused_edit_leaves_nothing_to_undo),
                                       TEST(drawing_that_undo_brings_back_is_unsaved_once_its_file_is_replaced),
                                       TEST(large_world_undoes_only_walls_and_settings),
                                       TEST(undo_in_a_large_comparison_gives_both_panes_the_same_wall_ids),
                                       TEST(copies_keep_within_their_memory),
                                       TEST(stepping_back_retraces_the_run_as_far_as_the_last_edit),
                                       TEST(stepping_back_leaves_a_step_that_failed),
                                       TEST(another_scene_first_saves_what_was_drawn),
                                       TEST(scene_that_fails_to_open_still_says_where_the_work_was_saved)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
