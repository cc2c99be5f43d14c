#include "base/permissions.h"

#include <errno.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char POSIX_ACL[] = "system.posix_acl_access";
static const char NFS_ACL[] = "system.nfs4_acl";

// Where the old file has no ACL, the new one must lose any that its folder handed down.
static bool copy_acl(int descriptor, const char *path, const char *name)
{
    void *list = malloc(XATTR_SIZE_MAX);
    ssize_t size = list ? getxattr(path, name, list, XATTR_SIZE_MAX) : -1;
    bool copied = size >= 0 ? fsetxattr(descriptor, name, list, (size_t)size, 0) == 0
                            : errno == ENOTSUP || errno == ENOENT ||
                                  (errno == ENODATA && (fremovexattr(descriptor, name) == 0 || errno == ENODATA));
    free(list);
    return copied;
}

bool bp_permissions_copy(int descriptor, const char *path, const struct stat *old)
{
    struct stat now;
    if (fchown(descriptor, old->st_uid, old->st_gid) != 0 && fchown(descriptor, (uid_t)-1, old->st_gid) != 0 &&
        (fstat(descriptor, &now) != 0 || now.st_gid != old->st_gid))
        return false;
    if (!copy_acl(descriptor, path, POSIX_ACL))
        return false;
    (void)fchmod(descriptor, old->st_mode & 0777); // some file systems have no modes
    return copy_acl(descriptor, path, NFS_ACL);    // which a change of mode would rewrite
}
