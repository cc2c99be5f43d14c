// Tests base/atomic_file.h, which replaces a file only once the new contents are complete. Until then they are in a
// temporary file, called the draft. Each test ends by counting the files in its folder, to show that no draft is left.
#include "base/atomic_file.h"
#include "formats/scratch.h"
#include "support/check.h"

#include <fcntl.h>
#include <sys/stat.h>

static void assert_contents(const char *name, const char *expected)
{
    char text[64];
    get_bytes(name, text, sizeof text);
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
        assert_ok(bp_atomic_file_check(put_text("file", "old"), 3));
        assert_ok(bp_atomic_file_open(&output, "file"));
        (void)fputs("new", output.file);
        assert_ok(bp_atomic_file_flush(&output));
        assert_contents("file", "old");
        assert_int_equal(bp_atomic_file_finish(&output, fails ? BP_ERROR_MEMORY : BP_OK),
                         fails ? BP_ERROR_MEMORY : BP_OK);
        assert_contents("file", fails ? "old" : "new");
        assert_int_equal(empty_scratch(), 1);
    }
}

// Two writers have the same file open at once. The second must leave the first one's draft alone, and the last to
// finish wins.
static void an_abandoned_draft_is_removed_and_one_in_use_is_kept(void **state)
{
    (void)state;
    put_text("file.ballpit-draft", "left by a killed run");
    bp_atomic_file slow;
    assert_ok(bp_atomic_file_open(&slow, "file"));
    (void)fputs("slow", slow.file);
    assert_ok(write_text("file", "quick"));
    assert_contents("file", "quick");
    assert_ok(bp_atomic_file_finish(&slow, BP_OK));
    assert_contents("file", "slow");
    assert_int_equal(empty_scratch(), 1);
}

static void links_and_permissions_are_kept(void **state)
{
    (void)state;
    assert_int_equal(symlink("file", "link"), 0);
    assert_ok(write_text("link", "first"));
    assert_int_equal(chmod("file", 0660), 0);
    assert_ok(write_text("link", "second"));
    assert_contents("file", "second");
    struct stat info;
    assert_true(lstat("link", &info) == 0 && S_ISLNK(info.st_mode));
    assert_true(stat("file", &info) == 0 && (info.st_mode & 0777) == 0660);
    if (geteuid() != 0) { // root may write anything
        assert_int_equal(chmod("file", 0444), 0);
        assert_refused(write_text("file", "third"), BP_ERROR_IO, "Permission denied");
    }
    assert_int_equal(empty_scratch(), 2);
}

static void pipes_and_descriptors_are_written_directly(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_ok(bp_atomic_file_check("pipe", 0)); // must not block, though there is no reader yet
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_ok(write_text("pipe", "piped"));
    char text[32] = "";
    assert_int_equal(read(reader, text, sizeof text - 1), 5);
    assert_string_equal(text, "piped");
    close(reader);

    int descriptor = open("redirected", O_WRONLY | O_CREAT, 0600);
    assert_int_equal(write(descriptor, "a", 1), 1);
    (void)snprintf(text, sizeof text, "/dev/fd/%d", descriptor);
    assert_ok(bp_atomic_file_check(text, 0));
    assert_ok(write_text(text, "b"));
    assert_int_equal(write(descriptor, "c", 1), 1);
    close(descriptor);
    assert_contents("redirected", "abc");
    assert_int_equal(empty_scratch(), 2);
}

static void the_check_finds_what_would_fail(void **state)
{
    (void)state;
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_refused(bp_atomic_file_check("absent/file", 0), BP_ERROR_IO, "cannot write absent/file: No such file");
    assert_refused(bp_atomic_file_check(".", 0), BP_ERROR_IO, "Is a directory");
    assert_refused(bp_atomic_file_check("loop", 0), BP_ERROR_IO, "symbolic links");
    assert_refused(bp_atomic_file_check("", 0), BP_ERROR_ARGUMENT, "empty");
    assert_refused(bp_atomic_file_check("file", UINT64_MAX), BP_ERROR_IO, "it needs at least");
    assert_refused(write_text("/dev/full", "lost"), BP_ERROR_IO, "No space left");
    char longest[256] = "";
    memset(longest, 'n', sizeof longest - 1);
    assert_ok(write_text(longest, "fits"));
    assert_int_equal(empty_scratch(), 2);
}

static void an_old_file_that_was_to_be_overwritten_may_be_removed_meanwhile(void **state)
{
    (void)state;
    bp_atomic_file output;
    assert_ok(bp_atomic_file_open(&output, put_text("file", "old")));
    output.permissions_differ = true; // as if the draft could not be given the old file's group
    (void)fputs("new", output.file);
    assert_int_equal(remove("file"), 0);
    assert_ok(bp_atomic_file_finish(&output, BP_OK));
    assert_contents("file", "new");
    assert_int_equal(empty_scratch(), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_old_file_remains_until_the_new_one_is_finished),
        cmocka_unit_test(an_abandoned_draft_is_removed_and_one_in_use_is_kept),
        cmocka_unit_test(links_and_permissions_are_kept),
        cmocka_unit_test(pipes_and_descriptors_are_written_directly),
        cmocka_unit_test(the_check_finds_what_would_fail),
        cmocka_unit_test(an_old_file_that_was_to_be_overwritten_may_be_removed_meanwhile),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
