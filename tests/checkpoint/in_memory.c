// Tests checkpoints that are saved to memory and loaded from it. They must have the same bytes as the file, resume the
// run exactly, and be refused if they are truncated.
#include "engine/checkpoint/checkpoint.h"
#include "engine/random_world.h"
#include "formats/scratch.h"
#include "support/check.h"

enum { BALLS = 150, STEPS = 4 };

static void bytes_are_those_of_the_file_and_resume_the_run(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < KIND_COUNT; seed++) {
        bp_world *unbroken = draw_world(seed, BALLS, seed % 2);
        assert_ok(bp_world_step(unbroken, STEPS));
        uint8_t *bytes;
        size_t size;
        assert_ok(bp_checkpoint_save_bytes(unbroken, &bytes, &size));
        assert_ok(bp_world_save(unbroken, "a.ballpit"));

        uint8_t *saved = malloc(size + 2); // enough to notice a file that is longer
        assert_int_equal(get_bytes("a.ballpit", saved, size + 2), size);
        assert_memory_equal(saved, bytes, size);
        free(saved);

        bp_world *resumed;
        assert_ok(bp_checkpoint_load_bytes(&resumed, bytes, size));
        assert_ok(bp_world_step(unbroken, STEPS));
        assert_ok(bp_world_step(resumed, STEPS));
        assert_int_equal(bp_world_hash(resumed), bp_world_hash(unbroken));
        free(bytes);
        bp_world_destroy(unbroken);
        bp_world_destroy(resumed);
    }
}

static void bytes_that_are_cut_off_anywhere_are_refused(void **state)
{
    (void)state;
    bp_world *world = draw_world(0, 10, false);
    uint8_t *bytes;
    size_t size;
    assert_ok(bp_checkpoint_save_bytes(world, &bytes, &size));
    bp_world_destroy(world);
    for (size_t kept = 0; kept < size; kept++) {
        assert_int_equal(bp_checkpoint_load_bytes(&world, bytes, kept), BP_ERROR_FORMAT);
        assert_null(world);
    }
    free(bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_are_those_of_the_file_and_resume_the_run),
        cmocka_unit_test(bytes_that_are_cut_off_anywhere_are_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
