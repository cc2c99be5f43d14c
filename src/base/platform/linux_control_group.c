// Finds the process's control group in /proc/self/cgroup, and reads its limits from /sys/fs/cgroup.
#include "base/platform/linux_control_group.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_SIZE = 1024 };

// Returns the number in a file. If the file holds a quota and its period, it returns their ratio. A missing file, "max"
// and -1 mean no limit, and give infinity.
static double read_limit(const char *folder, const char *name)
{
    char text[4 * LINE_SIZE];
    (void)snprintf(text, sizeof text, "%s/%s", folder, name);
    FILE *file = fopen(text, "re");
    if (!file)
        return INFINITY;
    char *end = text;
    double limit = fgets(text, sizeof text, file) ? strtod(text, &end) : 0;
    (void)fclose(file);
    if (limit <= 0)
        return INFINITY;
    double period = strtod(end, NULL);
    return period > 0 ? limit / period : limit;
}

// Copies the path of the process's group for a controller, from a line such as "4:cpu,cpuacct:/slurm/job_7". The line
// for cgroups version 2 names no controller, so the controller "" finds it.
static void find_group(const char *root, const char *controller, char group[LINE_SIZE])
{
    char line[LINE_SIZE];
    char wanted[LINE_SIZE];
    (void)snprintf(wanted, sizeof wanted, ",%s,", controller);
    (void)snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    group[0] = '\0';
    while (file && fgets(line, sizeof line, file)) {
        char *list = strchr(line, ':');
        char *end = list ? strchr(list + 1, ':') : NULL;
        if (!end)
            continue;
        *list = *end = ','; // every controller in the list now has a comma on each side, as `wanted` has
        const char *found = strstr(list, wanted);
        if (found && found < end)
            (void)snprintf(group, LINE_SIZE, "%.*s", (int)strcspn(end + 1, "\n"), end + 1);
    }
    if (file)
        (void)fclose(file);
}

// Returns the lowest limit in the files called `name`, from the process's group up to the root. Version 1 keeps a
// quota's period in a second file, `period_name`, which is otherwise NULL.
static double lowest_limit(const char *root, const char *controller, const char *name, const char *period_name)
{
    char group[LINE_SIZE];
    find_group(root, controller, group);
    double lowest = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char folder[3 * LINE_SIZE];
        (void)snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, controller, group);
        double limit = read_limit(folder, name);
        lowest = fmin(lowest, period_name && isfinite(limit) ? limit / read_limit(folder, period_name) : limit);
    }
    return lowest;
}

double bp_linux_control_group_processors(const char *root)
{
    return fmin(lowest_limit(root, "", "cpu.max", NULL),
                lowest_limit(root, "cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"));
}

double bp_linux_control_group_memory(const char *root)
{
    return fmin(lowest_limit(root, "", "memory.max", NULL),
                lowest_limit(root, "memory", "memory.limit_in_bytes", NULL));
}
