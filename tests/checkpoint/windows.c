// Tests base/atomic_file.h on Windows, as atomic_file.c does on POSIX systems, and also Windows's UTF-8 paths and error
// messages. The files are written in the current folder.
#include "base/atomic_file.h"
#include "base/platform.h"
#include "support/check.h"

#include <sys/stat.h>

static bool exists(const char *name)
{
    struct stat info;
    return stat(name, &info) == 0;
}

static void assert_contents(const char *name, const char *expected)
{
    char text[64] = "";
    int64_t length = 0;
    FILE *file = bp_platform_open_to_read(name, &length);
    assert_non_null(file);
    assert_int_equal(fread(text, 1, sizeof text - 1, file), length);
    assert_int_equal(fclose(file), 0);
    assert_string_equal(text, expected);
}

static bp_status write_text(const char *name, const char *text)
{
    bp_atomic_file output;
    bp_status status = bp_atomic_file_open(&output, name);
    if (status == BP_OK)
        (void)fputs(text, output.file);
    return bp_atomic_file_finish(&output, status);
}

static void the_old_file_remains_until_the_new_one_is_finished(void **state)
{
    (void)state;
    for (int fails = 0; fails < 2; fails++) {
        bp_atomic_file output;
        bp_status outcome = fails ? BP_ERROR_MEMORY : BP_OK;
        assert_ok(write_text("file", "old"));
        assert_ok(bp_atomic_file_open(&output, ".\\file"));
        (void)fputs("new\n\x1a", output.file); // text mode would translate the LF, and stop at the Ctrl-Z
        assert_ok(bp_atomic_file_flush(&output));
        assert_contents("file", "old");
        assert_true(exists("file.ballpit-draft"));
        assert_int_equal(bp_atomic_file_finish(&output, outcome), outcome);
        assert_contents("file", fails ? "old" : "new\n\x1a");
        assert_false(exists("file.ballpit-draft"));
    }
}

static void an_abandoned_draft_is_removed_and_one_in_use_is_kept(void **state)
{
    (void)state;
    assert_ok(write_text("file.ballpit-draft", "left by a killed run"));
    bp_atomic_file slow;
    assert_ok(bp_atomic_file_open(&slow, "file"));
    (void)fputs("slow", slow.file);
    assert_ok(write_text("file", "quick"));
    assert_contents("file", "quick");
    assert_ok(bp_atomic_file_finish(&slow, BP_OK));
    assert_contents("file", "slow");
    assert_false(exists("file.ballpit-draft") || exists("file.ballpit-draft1"));
}

// The draft's name is a shortened copy of a long name, and must still be valid UTF-8.
static void a_long_name_is_cut_between_characters(void **state)
{
    (void)state;
    char name[256] = "";
    for (size_t length = 0; length < 210; length += strlen("球"))
        memcpy(name + length, "球", sizeof "球");
    assert_ok(write_text(name, "fits"));
    assert_contents(name, "fits");
}

static void a_device_is_written_directly(void **state)
{
    (void)state;
    bp_atomic_file output;
    assert_ok(bp_atomic_file_open(&output, "NUL"));
    assert_string_equal(output.draft, "");
    assert_ok(bp_atomic_file_finish(&output, BP_OK));
}

static void a_refusal_names_the_file_and_the_cause(void **state)
{
    (void)state;
    bp_world *world = NULL;
    assert_refused(write_text("absent/größe", ""), BP_ERROR_IO, "cannot write absent/größe: Path not found");
    assert_refused(write_text(".", ""), BP_ERROR_IO, "cannot write .: Access");
    assert_refused(write_text("gr\xf6", ""), BP_ERROR_IO, "not UTF-8");
    assert_refused(write_text("", ""), BP_ERROR_ARGUMENT, "empty");
    assert_refused(bp_world_load(&world, "größe"), BP_ERROR_IO, "cannot read größe: No such file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_old_file_remains_until_the_new_one_is_finished),
        cmocka_unit_test(an_abandoned_draft_is_removed_and_one_in_use_is_kept),
        cmocka_unit_test(a_long_name_is_cut_between_characters),
        cmocka_unit_test(a_device_is_written_directly),
        cmocka_unit_test(a_refusal_names_the_file_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
