// Checks that a bookmark (app/bookmark.h) reads back from a checkpoint unchanged, and that the known parts of one from
// another release are read.
#include "app/bookmark.h"
#include "engine/checkpoint/checkpoint.h"
#include "support/check.h"

static bp_bookmark read_from(const void *bytes, size_t size)
{
    bp_world *world = NULL;
    bp_bookmark bookmark;
    assert_ok(bp_world_create(&world, 0, 0, 1, 1, BP_BOUNDARY_WALLS));
    assert_ok(bp_checkpoint_set_bookmark(world, bytes, size));
    bp_bookmark_read(world, &bookmark);
    bp_world_destroy(world);
    return bookmark;
}

static void the_fullest_bookmark_keeps_every_bit(void **state)
{
    (void)state;
    bp_bookmark saved = {.every = UINT64_MAX, .files = {{1, BP_BOOKMARK_NO_ENTRY, {1, 2, 3}}, {1, 4, {5, 6, 7}}}};
    saved.log = (bp_log){.previous.census.temperature = NAN, .type_count = BP_LOG_MAX_TYPES + 1, .wall_count = 1000};
    for (uint32_t type = 0; type <= BP_LOG_MAX_TYPES; type++)
        saved.log.types[type] = UINT32_MAX - type;
    for (uint32_t wall = 0; wall < BP_LOG_MAX_WALLS; wall++)
        saved.log.walls[wall] =
            (bp_wall_sample){wall, UINT64_MAX - wall, {-1e-300 / (wall + 3), 1e300 / 7}, 0.1 * wall};
    bp_world *world = NULL;
    bp_bookmark loaded;
    assert_ok(bp_world_create(&world, 0, 0, 1, 1, BP_BOUNDARY_WALLS));
    assert_ok(bp_bookmark_attach(&saved, world));
    bp_bookmark_read(world, &loaded);
    bp_world_destroy(world);
    assert_true(loaded.every == saved.every && isnan(loaded.log.previous.census.temperature));
    assert_true(loaded.log.type_count == saved.log.type_count && loaded.log.wall_count == saved.log.wall_count);
    assert_memory_equal(loaded.files, saved.files, sizeof saved.files);
    assert_memory_equal(loaded.log.types, saved.log.types, sizeof saved.log.types);
    assert_memory_equal(loaded.log.walls, saved.log.walls, sizeof saved.log.walls);
}

static void unknown_keys_are_skipped_and_bad_numbers_are_not(void **state)
{
    (void)state;
    static const char later[] = "release 9.0.0\nfuture a b c\n\nevery 7\nlog.last.time 2.5\n";
    bp_bookmark bookmark = read_from(later, strlen(later));
    assert_true(bookmark.every == 7 && bookmark.log.previous.time == 2.5 && bookmark.origin == 0);
    static const char damaged[] = "every 7\nstep -1\n";
    assert_int_equal(read_from(damaged, strlen(damaged)).every, 0);
}

static void a_raw_bookmark_of_an_unknown_size_gives_only_its_files(void **state)
{
    (void)state;
    static uint8_t raw[4000] = "1.0.0";
    raw[32] = 7; // every
    raw[96] = 3; // the trajectory's entries
    for (size_t size = 0; size <= sizeof raw; size += 8) {
        bp_bookmark bookmark = read_from(raw, size);
        assert_int_equal(bookmark.every, size == 3280 ? 7 : 0);
        assert_int_equal(bookmark.files[BP_BOOKMARK_TRAJECTORY].position.entries, size >= 120 ? 3 : 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fullest_bookmark_keeps_every_bit),
        cmocka_unit_test(unknown_keys_are_skipped_and_bad_numbers_are_not),
        cmocka_unit_test(a_raw_bookmark_of_an_unknown_size_gives_only_its_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
