// Tests reading the limits on processors and memory from Linux's control groups (cgroups), as containers and batch
// systems set them. A temporary folder stands in for /proc and /sys.
#include "base/platform/linux_control_group.h"
#include "formats/scratch.h"
#include "support/check.h"

#include <sys/stat.h>

// A file and its contents, or a folder if `text` is NULL. A folder must be listed before what it holds.
typedef struct entry {
    const char *name, *text;
} entry;

// Creates the entries, reads the limits from them, removes the entries again, and checks the limits.
static void assert_limits(const entry *entries, size_t count, double processors, double memory)
{
    static const char *const usual[] = {"proc", "proc/self", "sys", "sys/fs", "sys/fs/cgroup"};
    size_t depth = sizeof usual / sizeof *usual;
    for (size_t i = 0; i < depth; i++)
        assert_int_equal(mkdir(usual[i], 0700), 0);
    for (size_t i = 0; i < count; i++)
        assert_true(entries[i].text ? put_text(entries[i].name, entries[i].text) != NULL
                                    : mkdir(entries[i].name, 0700) == 0);
    double found[] = {bp_linux_control_group_processors("."), bp_linux_control_group_memory(".")};
    while (count > 0)
        assert_int_equal(remove(entries[--count].name), 0);
    while (depth > 0)
        assert_int_equal(remove(usual[--depth]), 0);
    assert_true(found[0] == processors && found[1] == memory);
}

#define GROUPS "sys/fs/cgroup/"

static void version_1_gives_the_lowest_limit_up_to_the_root(void **state)
{
    (void)state;
    static const entry slurm[] = {
        {"proc/self/cgroup", "5:cpuset:/other\n4:memory:/job_7/step_0\n3:cpuacct,cpu:/job_7\n0::/\n"},
        {GROUPS "memory", NULL},
        {GROUPS "memory/memory.limit_in_bytes", "9223372036854771712\n"},
        {GROUPS "memory/job_7", NULL},
        {GROUPS "memory/job_7/memory.limit_in_bytes", "4000000000\n"},
        {GROUPS "memory/job_7/step_0", NULL},
        {GROUPS "memory/job_7/step_0/memory.limit_in_bytes", "8000000000\n"},
        {GROUPS "cpu", NULL},
        {GROUPS "cpu/cpu.cfs_quota_us", "-1\n"},
        {GROUPS "cpu/job_7", NULL},
        {GROUPS "cpu/job_7/cpu.cfs_quota_us", "150000\n"},
        {GROUPS "cpu/job_7/cpu.cfs_period_us", "50000\n"}};
    assert_limits(slurm, sizeof slurm / sizeof *slurm, 3, 4e9);
    // A container sees its own group as the root.
    static const entry container[] = {{"proc/self/cgroup", "4:memory:/docker/abc\n"},
                                      {GROUPS "memory", NULL},
                                      {GROUPS "memory/memory.limit_in_bytes", "1000000\n"}};
    assert_limits(container, sizeof container / sizeof *container, INFINITY, 1e6);
}

static void version_2_gives_the_lowest_limit_up_to_the_root(void **state)
{
    (void)state;
    static const entry nested[] = {{"proc/self/cgroup", "0::/job/step\n"},
                                   {GROUPS "job", NULL},
                                   {GROUPS "job/cpu.max", "250000 100000\n"},
                                   {GROUPS "job/memory.max", "max\n"},
                                   {GROUPS "job/step", NULL},
                                   {GROUPS "job/step/cpu.max", "max 100000\n"},
                                   {GROUPS "job/step/memory.max", "2000000000\n"}};
    assert_limits(nested, sizeof nested / sizeof *nested, 2.5, 2e9);
    assert_limits(NULL, 0, INFINITY, INFINITY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_gives_the_lowest_limit_up_to_the_root),
        cmocka_unit_test(version_2_gives_the_lowest_limit_up_to_the_root),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
