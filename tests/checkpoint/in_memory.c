// A checkpoint in memory has the bytes of the file, and is checked as the file is.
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

        FILE *file = fopen("a.ballpit", "rb");
        uint8_t *saved = malloc(size + 1);
        assert_int_equal(fread(saved, 1, size + 1, file), size);
        assert_memory_equal(saved, bytes, size);
        free(saved);
        (void)fclose(file);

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
