// What the files for POSIX need of each other, and of the file for each system.
#ifndef BP_BASE_PLATFORM_POSIX_H
#define BP_BASE_PLATFORM_POSIX_H

#include <stdbool.h>
#include <sys/types.h>

// The name by which the system's loader knows OpenCL.
extern const char bp_posix_opencl_name[];

// Gives a new file a `mode`, and the access control list of the file at `path`. False if that list could not be had.
bool bp_posix_copy_access(int descriptor, const char *path, mode_t mode);

// Makes a rename outlast a power cut. The file is in place already, so a failure here is not reported.
void bp_posix_sync_folder(const char *path);

#endif
