// The limits that Linux's control groups, of version 1 or 2, put on this process, as a container or a batch system sets
// them. A limit may stand on any group from the process's own up to the root, and the tightest holds.
#ifndef BP_BASE_PLATFORM_LINUX_CONTROL_GROUP_H
#define BP_BASE_PLATFORM_LINUX_CONTROL_GROUP_H

// These are infinite where there is no limit. `root` is the folder that holds proc/ and sys/: "" but in a test.
double bp_control_group_processors(const char *root);
double bp_control_group_memory(const char *root);

#endif
