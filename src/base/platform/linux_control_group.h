// Reads the limits that Linux's control groups (cgroups, version 1 or 2) put on this process. Containers and batch
// systems set them. Any group from the process's own up to the root may have a limit, and the lowest applies.
#ifndef BP_BASE_PLATFORM_LINUX_CONTROL_GROUP_H
#define BP_BASE_PLATFORM_LINUX_CONTROL_GROUP_H

// Return the limit in processors and in bytes, or infinity if there is none. `root` is the folder that holds proc/ and
// sys/, and is "" except in tests.
double bp_linux_control_group_processors(const char *root);
double bp_linux_control_group_memory(const char *root);

#endif
