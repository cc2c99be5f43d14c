// Who may use a file is set by its mode, its group and its access control list (ACL) together.
#ifndef BP_BASE_PERMISSIONS_H
#define BP_BASE_PERMISSIONS_H

#include <stdbool.h>
#include <sys/stat.h>

// Gives a new file those of the `old` one at `path`, and its owner if we are root. False if the group or the ACL could
// not be had: the mode is then left alone, since it would admit other people.
bool bp_permissions_copy(int descriptor, const char *path, const struct stat *old);

#endif
