// A checkpoint that is cut off, damaged, newer or boastful is refused.
#include "checkpoint/seal.h"
#include "formats/scratch.h"
#include "support/check.h"

enum { CAPACITY = 2048 };

static const char GOOD[] = TEST_DATA "/version-1.ballpit";

static bp_status load_bytes(const uint8_t *bytes, size_t size)
{
    bp_world *world = NULL;
    bp_status status = bp_world_load(&world, put_bytes("bad.ballpit", bytes, size));
    assert_true((status == BP_OK) == (world != NULL));
    bp_world_destroy(world);
    return status;
}

static void every_cut_is_refused(void **state)
{
    (void)state;
    uint8_t bytes[CAPACITY];
    size_t size = get_bytes(GOOD, bytes, CAPACITY);
    assert_refused(load_bytes(bytes, 0), BP_ERROR_FORMAT, "bad.ballpit: the file is empty");
    for (size_t cut = 1; cut < size; cut++)
        assert_refused(load_bytes(bytes, cut), BP_ERROR_FORMAT, "bad.ballpit: it is cut off");
    assert_ok(load_bytes(bytes, size));
    assert_refused(load_bytes(bytes, size + 1), BP_ERROR_FORMAT, "it has more");
}

static void a_changed_bit_in_any_byte_is_refused(void **state)
{
    (void)state;
    uint8_t bytes[CAPACITY];
    size_t size = get_bytes(GOOD, bytes, CAPACITY);
    for (size_t at = 0; at < size; at++) {
        bytes[at] ^= (uint8_t)(1U << at % 7);
        assert_refused(load_bytes(bytes, size), BP_ERROR_FORMAT, "damaged");
        bytes[at] ^= (uint8_t)(1U << at % 7);
    }
}

static void impossible_values_are_refused_despite_right_checksums(void **state)
{
    (void)state;
    static const uint64_t DOUBLE_NAN = 0x7ff8000000000000;
    static const uint64_t DOUBLE_TWO = 0x4000000000000000;
    const struct {
        size_t at, size;
        uint64_t value;
        const char *message;
    } edits[] = {
        {8, 8, 3, "version 3 checkpoint, from a newer ballpit"},
        {16, 8, 1000000000000000, "claims 1000000000000000 balls"},
        {16, 8, 2000000000, "cut off"},
        {40, 8, DOUBLE_NAN, "width"},
        {64, 8, DOUBLE_TWO, "unit of length"},
        {72, 8, 0x100000000, "physics.mode"},
        {88, 8, DOUBLE_TWO, "restitution 2"},
        {168, 8, DOUBLE_NAN, "control.load"},
        {248, 8, 2, "impossible"},
        {264, 8, UINT64_MAX, "history is impossible"},
        {HEADER + 8, 4, 0x7fffffff, "impossible"},
        {HEADER + 16, 4, 0x7fc00000, "impossible"},
        {HEADER + 24, 4, 0, "radius 0"},
    };
    uint8_t bytes[CAPACITY];
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        size_t size = get_bytes(GOOD, bytes, CAPACITY);
        bp_checkpoint_put(bytes + edits[i].at, edits[i].value, edits[i].size);
        seal(bytes, size);
        assert_refused(load_bytes(bytes, size), BP_ERROR_FORMAT, edits[i].message);
    }
    size_t size = get_bytes(GOOD, bytes, CAPACITY);
    memcpy(bytes + HEADER, bytes + HEADER + RECORD, sizeof(uint64_t));
    seal(bytes, size);
    assert_refused(load_bytes(bytes, size), BP_ERROR_FORMAT, "two balls have the id");
}

static void wrong_arguments_are_refused(void **state)
{
    (void)state;
    bp_world *world = NULL;
    assert_refused(bp_world_load(NULL, GOOD), BP_ERROR_ARGUMENT, "NULL");
    assert_refused(bp_world_load(&world, NULL), BP_ERROR_ARGUMENT, "NULL");
    assert_refused(bp_world_load(&world, "absent"), BP_ERROR_IO, "absent: No such file");
    assert_refused(bp_world_load(&world, "."), BP_ERROR_IO, "Is a directory");
    assert_refused(bp_world_load(&world, put_text("a", "id,x,y\n")), BP_ERROR_FORMAT, "not a ballpit checkpoint");
    assert_refused(bp_world_save(NULL, "a"), BP_ERROR_ARGUMENT, "NULL");
    assert_ok(bp_world_load(&world, GOOD));
    assert_refused(bp_world_save(world, NULL), BP_ERROR_ARGUMENT, "NULL");
    assert_refused(bp_world_save(world, "/dev/full"), BP_ERROR_IO, "No space left");
    bp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cut_is_refused),
        cmocka_unit_test(a_changed_bit_in_any_byte_is_refused),
        cmocka_unit_test(impossible_values_are_refused_despite_right_checksums),
        cmocka_unit_test(wrong_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
