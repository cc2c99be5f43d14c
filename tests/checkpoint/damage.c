// Tests that a bad checkpoint is refused with a clear message: one that is truncated, has a flipped bit, comes from a
// later version, or holds impossible values. The bad files are edited copies of those in data/.
#include "checkpoint/checksums.h"
#include "formats/scratch.h"
#include "support/check.h"

enum { CAPACITY = 4096 }; // in bytes; more than any of the files

static const char VERSION_1[] = TEST_DATA "/version-1.ballpit";
static const char VERSION_2[] = TEST_DATA "/version-2.ballpit";
static const uint64_t DOUBLE_NAN = 0x7ff8000000000000;
static const uint64_t DOUBLE_TWO = 0x4000000000000000;

// Writes bytes to a file, and returns the status of loading it. Checks that only success gives a world.
static bp_status load_bytes(const uint8_t *bytes, size_t size)
{
    bp_world *world = NULL;
    bp_status status = bp_world_load(&world, put_bytes("bad.ballpit", bytes, size));
    assert_true((status == BP_OK) == (world != NULL));
    bp_world_destroy(world);
    return status;
}

static void try_every_truncation(const char *path)
{
    uint8_t bytes[CAPACITY];
    size_t size = get_bytes(path, bytes, CAPACITY);
    assert_refused(load_bytes(bytes, 0), BP_ERROR_FORMAT, "bad.ballpit: the file is empty");
    for (size_t kept = 1; kept < size; kept++)
        assert_refused(load_bytes(bytes, kept), BP_ERROR_FORMAT, "bad.ballpit: it is cut off");
    assert_ok(load_bytes(bytes, size));
    assert_refused(load_bytes(bytes, size + 1), BP_ERROR_FORMAT, "it has more");
}

static void try_every_byte(const char *path)
{
    uint8_t bytes[CAPACITY];
    size_t size = get_bytes(path, bytes, CAPACITY);
    for (size_t at = 0; at < size; at++) {
        bytes[at] ^= (uint8_t)(1U << at % 7);
        assert_refused(load_bytes(bytes, size), BP_ERROR_FORMAT, "damaged");
        bytes[at] ^= (uint8_t)(1U << at % 7);
    }
}

static void every_truncation_is_refused(void **state)
{
    (void)state;
    try_every_truncation(VERSION_1);
    try_every_truncation(VERSION_2);
}

static void a_changed_bit_in_any_byte_is_refused(void **state)
{
    (void)state;
    try_every_byte(VERSION_1);
    try_every_byte(VERSION_2);
}

// Overwrites `size` bytes at the offset `at` with `value`, after which loading must fail with `message`.
typedef struct patch {
    size_t at, size;
    uint64_t value;
    const char *message;
} patch;

// Applies each patch to a fresh copy of a file, corrects the checksums, and checks the refusal.
static void expect_refusals(const char *path, const patch *patches, size_t count)
{
    uint8_t bytes[CAPACITY];
    for (size_t i = 0; i < count; i++) {
        size_t size = get_bytes(path, bytes, CAPACITY);
        bp_checkpoint_put(bytes + patches[i].at, patches[i].value, patches[i].size);
        fix_checksums(bytes, size);
        assert_refused(load_bytes(bytes, size), BP_ERROR_FORMAT, patches[i].message);
    }
}

// The offsets are those of version 1 in docs/formats.md.
static void impossible_values_are_refused_despite_right_checksums(void **state)
{
    (void)state;
    enum { RECORDS = VERSION_1_HEADER_SIZE }; // the offset of the first ball
    const patch patches[] = {
        {8, 8, 4, "version 4 checkpoint, from a newer ballpit"},
        {16, 8, 1000000000000000, "claims 1000000000000000 balls"},
        {16, 8, 2000000000, "cut off"},
        {40, 8, DOUBLE_NAN, "width"},
        {64, 8, DOUBLE_TWO, "unit of length"},
        {72, 8, 0x100000000, "physics.mode"},
        {88, 8, DOUBLE_TWO, "restitution 2"},
        {168, 8, DOUBLE_NAN, "control.overlap_demand"},
        {248, 8, 2, "impossible"},
        {264, 8, UINT64_MAX, "history is impossible"},
        {RECORDS + 8, 4, 0x7fffffff, "impossible"},
        {RECORDS + 16, 4, 0x7fc00000, "impossible"},
        {RECORDS + 24, 4, 0, "radius 0"},
    };
    expect_refusals(VERSION_1, patches, sizeof patches / sizeof *patches);
    uint8_t bytes[CAPACITY];
    size_t size = get_bytes(VERSION_1, bytes, CAPACITY);
    memcpy(bytes + RECORDS, bytes + RECORDS + RECORD_SIZE, sizeof(uint64_t)); // the first ball gets the second's id
    fix_checksums(bytes, size);
    assert_refused(load_bytes(bytes, size), BP_ERROR_FORMAT, "two balls have the id");
}

static void impossible_sections_are_refused_despite_right_checksums(void **state)
{
    (void)state;
    // The offsets of this file's sections, and the sizes of a section's tag and length, a wall's name, and a side.
    enum { WORLD = 32, CONTROL = 296, WALLS = 376, LAPS = 1544, BOOKMARK = 1568, HEADING = 16, NAME = 64, SIDE = 216 };
    // The offset of the id of the file's obstacle, which follows the next wall's id, the four sides and its own name.
    enum { ROOF = WALLS + HEADING + 8 + 4 * SIDE + NAME };
    const patch patches[] = {
        {24, 8, 39, "size of its header"},
        {WORLD, 1, 'W', "no section that belongs at byte 32"},
        {WORLD + 8, 8, 240, "'world' has 240 bytes"},
        {CONTROL + 8, 8, UINT64_MAX, "no section that belongs at byte 296"},
        {CONTROL + HEADING + 8, 8, DOUBLE_NAN, "stiffness"},
        {WALLS + HEADING, 8, 5, "list of walls"},
        {ROOF, 8, 2, "a side of the box"},
        {ROOF + 8, 8, 3, "list of walls"},
        {ROOF + 16, 8, DOUBLE_NAN, "thickness"},
        {ROOF + 88, 8, DOUBLE_TWO, "restitution"},
        {ROOF + 152, 8, DOUBLE_NAN, "line"},
        {LAPS + HEADING, 8, 64, "size of its records"},
        {BOOKMARK, 1, 'M', "no section that belongs at byte 1568"},
    };
    expect_refusals(VERSION_2, patches, sizeof patches / sizeof *patches);
}

static void wrong_arguments_are_refused(void **state)
{
    (void)state;
    bp_world *world = NULL;
    assert_refused(bp_world_load(NULL, VERSION_1), BP_ERROR_ARGUMENT, "NULL");
    assert_refused(bp_world_load(&world, NULL), BP_ERROR_ARGUMENT, "NULL");
    assert_refused(bp_world_load(&world, "absent"), BP_ERROR_IO, "absent: No such file");
    assert_refused(bp_world_load(&world, "."), BP_ERROR_IO, "Is a directory");
    assert_refused(bp_world_load(&world, put_text("a", "id,x,y\n")), BP_ERROR_FORMAT, "not a ballpit checkpoint");
    assert_refused(bp_world_save(NULL, "a"), BP_ERROR_ARGUMENT, "NULL");
    assert_ok(bp_world_load(&world, VERSION_1));
    assert_refused(bp_world_save(world, NULL), BP_ERROR_ARGUMENT, "NULL");
    assert_refused(bp_world_save(world, "/dev/full"), BP_ERROR_IO, "No space left");
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(a_changed_bit_in_any_byte_is_refused),
        cmocka_unit_test(impossible_values_are_refused_despite_right_checksums),
        cmocka_unit_test(impossible_sections_are_refused_despite_right_checksums),
        cmocka_unit_test(wrong_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
