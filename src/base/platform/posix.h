// What posix.c needs from the file for each system: linux.c, macos.c or web.c.
#ifndef BP_BASE_PLATFORM_POSIX_H
#define BP_BASE_PLATFORM_POSIX_H

#include <stdbool.h>
#include <sys/types.h>

// The name of the OpenCL library, for dlopen.
extern const char bp_posix_opencl_name[];

// Gives the open file `descriptor` this mode, and the access control list of the file at `path`. Returns false if the
// list could not be copied.
bool bp_posix_copy_access(int descriptor, const char *path, mode_t mode);

#endif
