// Tests that a run which is saved and loaded continues bit for bit like one that was never interrupted, and that the
// checkpoints of every released version still load.
#include "engine/checkpoint/checkpoint.h"
#include "engine/random_world.h"
#include "engine/world.h"
#include "formats/scratch.h"
#include "support/check.h"

#include <inttypes.h>

enum { SEEDS = 4 * KIND_COUNT, BALLS = 150, STAGES = 3, STEPS = 4, MAX_HEADER_SIZE = 4096 };

// Returns whether two worlds have the same state. Equal headers and equal sums of the records cover all that a
// checkpoint holds, in any order of the balls. State that a checkpoint wrongly leaves out shows in the hash, some steps
// later.
static bool are_same(const bp_world *one, const bp_world *other)
{
    const bp_world *worlds[] = {one, other};
    uint8_t headers[2][MAX_HEADER_SIZE] = {{0}};
    uint64_t sums[2];
    for (int i = 0; i < 2; i++) {
        uint8_t *bytes;
        size_t size, header_size = bp_checkpoint_layout_of(worlds[i]).header_size;
        assert_true(header_size <= MAX_HEADER_SIZE);
        assert_ok(bp_checkpoint_save_bytes(worlds[i], &bytes, &size));
        memcpy(headers[i], bytes, header_size);
        sums[i] = bp_checkpoint_get(bytes + size - BP_CHECKPOINT_TRAILER_SIZE, BP_CHECKPOINT_TRAILER_SIZE);
        free(bytes);
    }
    return bp_world_hash(one) == bp_world_hash(other) && sums[0] == sums[1] &&
           memcmp(headers[0], headers[1], sizeof *headers) == 0 &&
           bp_world_measure(one, BP_QUANTITY_TIME) == bp_world_measure(other, BP_QUANTITY_TIME);
}

// Takes a few steps, and in stage 1 also edits the world. Moving walls jam a few worlds, which must resume exactly too.
static void run_stage(bp_world *world, int stage)
{
    bp_status status = bp_world_step(world, STEPS);
    assert_true(status == BP_OK || status == BP_ERROR_JAMMED);
    static bp_ball balls[BALLS + STAGES];
    size_t count = bp_world_count(world);
    if (stage != 1 || count == 0)
        return;
    // The highest id is removed, and a resumed world must not give it out again.
    assert_ok(bp_world_read_all(world, balls, count));
    assert_ok(bp_world_remove(world, &balls[count - 1].id, 1));
    assert_ok(bp_world_add(world, &balls[count - 1], 1, &balls->id));
    assert_ok(bp_world_remove(world, &balls->id, 1));
    assert_ok(bp_world_set_dt(world, bp_world_get_dt(world) * 0.7));
}

static void resumed_run_matches_unbroken_run(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        bp_world *unbroken = draw_world(seed, BALLS, seed / KIND_COUNT % 2);
        bp_world *resumed = draw_world(seed, BALLS, seed / KIND_COUNT % 2);
        for (int stage = 0; stage < STAGES; stage++) {
            assert_ok(bp_world_save(resumed, "a.ballpit"));
            bp_world_destroy(resumed);
            assert_ok(bp_world_load(&resumed, "a.ballpit"));
            assert_ok(bp_world_set_threads(resumed, seed % 8 == 1 ? 2 : 1));
            run_stage(unbroken, stage);
            run_stage(resumed, stage);
            if (!are_same(unbroken, resumed))
                fail_msg("seed %" PRIu64 " (%s) differs after stage %d", seed, kind_names[seed % KIND_COUNT], stage);
        }
        bp_world_destroy(unbroken);
        bp_world_destroy(resumed);
    }
}

// Ranks write their balls in slices, so the order is free. Here the first third of the records is moved to the end.
static void records_may_be_in_any_order(void **state)
{
    (void)state;
    bp_world *world = random_world(KIND_PILE, BALLS);
    assert_ok(bp_world_step(world, STEPS));
    size_t count = bp_world_count(world);
    size_t cut = count / 3;
    bp_checkpoint_layout layout = bp_checkpoint_layout_of(world);
    static uint8_t file[MAX_HEADER_SIZE + (BALLS + 1) * BP_CHECKPOINT_LONG_RECORD_SIZE];
    uint8_t *bytes;
    size_t size, early = cut * layout.record_size, late = (count - cut) * layout.record_size;
    assert_ok(bp_checkpoint_save_bytes(world, &bytes, &size));
    assert_true(size <= sizeof file);
    memcpy(file, bytes, size);
    memcpy(file + layout.header_size, bytes + layout.header_size + early, late);
    memcpy(file + layout.header_size + late, bytes + layout.header_size, early);
    free(bytes);

    bp_world *copy = NULL;
    assert_ok(bp_world_load(&copy, put_bytes("a.ballpit", file, size)));
    assert_ok(bp_world_step(world, STEPS));
    assert_ok(bp_world_step(copy, STEPS));
    assert_true(are_same(world, copy));
    bp_world_destroy(world);
    bp_world_destroy(copy);
}

// The files in data/ must load in every later release. Never regenerate them, and never change what this test and the
// next two expect of them.
static void version_1_opens_for_good(void **state)
{
    (void)state;
    bp_world *world = NULL;
    assert_ok(bp_world_load(&world, TEST_DATA "/version-1.ballpit"));
    double box[4];
    double gravity[2];
    bp_world_get_box(world, &box[0], &box[1], &box[2], &box[3]);
    bp_world_get_gravity(world, &gravity[0], &gravity[1]);
    assert_true(box[0] == -2 && box[1] == 1 && box[2] == 9 && box[3] == 7 && gravity[0] == 0.25 && gravity[1] == -2);
    assert_true(bp_world_get_restitution(world) == 0.75 && bp_world_get_wall_restitution(world) == 0.5);
    assert_true(bp_world_get_dt(world) == 0.0625 && bp_world_get_squash(world) == 0.125);
    assert_true(bp_world_get_lifespan(world) == 1000 && bp_world_get_nudge(world) == 0.375);
    assert_true(bp_world_get_seed(world) == 0x0123456789abcdef && bp_world_measure(world, BP_QUANTITY_TIME) == 8.25);
    assert_near(bp_world_measure(world, BP_QUANTITY_VIRIAL), 1141.170872246837, 0);
    static const uint64_t totals[] = {140, 408, 475, 497, 224, 0};
    for (bp_total total = BP_TOTAL_STEPS; total <= BP_TOTAL_RETIRED; total++)
        assert_int_equal(bp_world_total(world, total), totals[total]);

    bp_ball last = {0x1.849ef6p+2, 0x1.d17797ap+1, 0x1.a8c10cp-6, -0x1.23dbb8p-5, 1.05F, 8, 0x100000007, 0x102037, 1};
    bp_ball balls[8];
    assert_int_equal(bp_world_count(world), 8);
    assert_ok(bp_world_read_all(world, balls, 8));
    assert_memory_equal(&balls[7], &last, sizeof last);
    uint64_t next_id = 0;
    assert_ok(bp_world_add(world, &last, 1, &next_id));
    assert_int_equal(next_id, last.id + 1);
    assert_ok(bp_world_step(world, 1));
    bp_world_destroy(world);
}

// This file has every section of version 2.
static void version_2_opens_for_good(void **state)
{
    (void)state;
    bp_world *world = NULL;
    assert_ok(bp_world_load(&world, TEST_DATA "/version-2.ballpit"));
    assert_int_equal(bp_world_get_boundary(world), BP_BOUNDARY_PERIODIC_X);
    assert_true(bp_world_get_restitution(world) == 0.25 && bp_world_measure(world, BP_QUANTITY_TIME) == 10);
    assert_near(bp_world_measure(world, BP_QUANTITY_VIRIAL), 892.41165447795152, 0);
    static const uint64_t totals[] = {160, 923, 53, 38, 40, 0};
    for (bp_total total = BP_TOTAL_STEPS; total <= BP_TOTAL_RETIRED; total++)
        assert_int_equal(bp_world_total(world, total), totals[total]);

    bp_ball last = {0x1.a66901dp+2, 0x1.dfc9eaap+1, 0x1.00002cp+2, 0x1.6754p-14, 1.05F, 8, 0x100000007, 0x102037, 1};
    bp_ball balls[8];
    double unwrapped[2 * 8];
    assert_int_equal(bp_world_count(world), 8);
    assert_ok(bp_world_read_all(world, balls, 8));
    assert_memory_equal(&balls[7], &last, sizeof last);
    assert_ok(bp_world_read_doubles(world, BP_ATTRIBUTE_UNWRAPPED_POSITION, BP_ORDER_ID, unwrapped, NULL, 8));
    assert_near(unwrapped[14], last.x + 3 * 9, 0);

    bp_wall floor, roof;
    assert_ok(bp_world_read_wall(world, BP_WALL_BOTTOM, &floor));
    assert_string_equal(floor.name, "floor");
    assert_true(floor.collisions == 38 && floor.impulse_y == -703.20247166067838 && floor.work == -38.374087570310138);
    assert_ok(bp_world_read_wall(world, 5, &roof));
    assert_string_equal(roof.name, "roof");
    assert_true(roof.lines == 2 && roof.thickness == 0.25 && roof.x == 1.25 && roof.vx == 0.125 && roof.until == 100);
    assert_true(roof.shake_y == 0.5 && roof.shake_period == 8 && roof.restitution == 0.75 && roof.temperature == 2);
    bp_line lines[2];
    const bp_line moved[2] = {{1.25, 10.5, 3.25, 11.5}, {3.25, 11.5, 5.25, 10.5}};
    assert_ok(bp_world_read_wall_lines(world, roof.id, lines, 2));
    assert_memory_equal(lines, moved, sizeof moved);
    uint32_t next_id = 0;
    assert_ok(bp_world_add_wall(world, moved, 1, 0, &next_id));
    assert_int_equal(next_id, roof.id + 1);

    size_t size = 0;
    assert_memory_equal(bp_checkpoint_bookmark(world, &size), "a mark", 6);
    assert_int_equal(size, 6);
    assert_true(world->control.stiffness > 0 && world->control.spring_depth > 0);
    assert_ok(bp_world_step(world, 1));
    bp_world_destroy(world);
}

// This file holds the world of version 2 one time unit later, with the sections that version 3 added.
static void version_3_opens_for_good(void **state)
{
    (void)state;
    bp_world *world = NULL;
    assert_ok(bp_world_load(&world, TEST_DATA "/version-3.ballpit"));
    assert_near(bp_world_measure(world, BP_QUANTITY_TIME), 11, 0);
    assert_near(bp_world_measure(world, BP_QUANTITY_VIRIAL), 984.33094436769693, 0);
    static const uint64_t totals[] = {176, 1099, 53, 38, 40, 0};
    for (bp_total total = BP_TOTAL_STEPS; total <= BP_TOTAL_RETIRED; total++)
        assert_int_equal(bp_world_total(world, total), totals[total]);

    bp_ball last = {0x1.b9a4b2p+0, 0x1.dfe7b68p+1, 0x1.10002cp+2, -0x1.b75p-14, 1.05F, 8, 0x100000007, 0x102037, 1};
    bp_ball ball;
    assert_ok(bp_world_read(world, &last.id, 1, &ball));
    assert_memory_equal(&ball, &last, sizeof last);
    bp_wall floor;
    assert_ok(bp_world_read_wall(world, BP_WALL_BOTTOM, &floor));
    assert_true(floor.collisions == 38 && floor.impulse_y == -775.19828834314376);

    const bp_control *control = &world->control;
    assert_true(control->moving == 8 && control->look_ahead_budget == 16384 && control->energy_age == 8);
    assert_true(control->spring_depth == 0x1.2a66bap-9 && control->stiffness == 0x1.a353455be28e3p+12);
    assert_true(control->mass == 36 && control->shift_fraction == 0x1.ca580cff9a777p-6);
    assert_string_equal(bp_checkpoint_view_text(world), "pace 5 0 0\n");
    assert_ok(bp_world_step(world, 1));
    bp_world_destroy(world);
}

// Balls slide on a ramp, which is set moving, stopped, and set moving again. A checkpoint does not record that a wall
// which is now still has ever moved, so no result may depend on that.
static void a_wall_that_once_moved_is_resumed_like_any_other(void **state)
{
    (void)state;
    bp_world *worlds[2];
    for (int resumed = 0; resumed < 2; resumed++) {
        bp_world **world = &worlds[resumed];
        bp_wall ramp;
        assert_ok(bp_world_create(world, 0, 0, 20, 30, BP_BOUNDARY_WALLS));
        assert_ok(bp_world_set_gravity(*world, 0, -10));
        assert_ok(bp_world_set_restitution(*world, 0.5));
        assert_ok(bp_world_add_wall(*world, &(bp_line){0, 8, 20, 2}, 1, 0, &ramp.id));
        for (int row = 0; row < 6; row++)
            for (int column = 0; column < 10; column++) {
                bp_ball ball = {.x = 4 + 1.15 * column, .y = 9 + 1.15 * row, .radius = 0.5, .mass = 1};
                assert_ok(bp_world_add(*world, &ball, 1, NULL));
            }
        for (int stage = 0; stage < 3; stage++) {
            assert_ok(bp_world_read_wall(*world, ramp.id, &ramp));
            ramp.vy = stage == 1 ? 0 : 0.1;
            assert_ok(bp_world_write_wall(*world, &ramp));
            if (resumed) {
                assert_ok(bp_world_save(*world, "a.ballpit"));
                bp_world_destroy(*world);
                assert_ok(bp_world_load(world, "a.ballpit"));
            }
            assert_ok(bp_world_step(*world, stage == 1 ? 80 : stage == 0 ? 2 : 0));
        }
    }
    assert_true(are_same(worlds[0], worlds[1]));
    bp_world_destroy(worlds[0]);
    bp_world_destroy(worlds[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resumed_run_matches_unbroken_run),
        cmocka_unit_test(records_may_be_in_any_order),
        cmocka_unit_test(version_1_opens_for_good),
        cmocka_unit_test(version_2_opens_for_good),
        cmocka_unit_test(version_3_opens_for_good),
        cmocka_unit_test(a_wall_that_once_moved_is_resumed_like_any_other),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
