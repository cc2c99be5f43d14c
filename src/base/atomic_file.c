// The part of atomic_file.h that is the same on every system. The rest is in platform/posix_files.c and
// platform/windows.c.
#include "base/atomic_file.h"

#include "base/error.h"
#include "base/platform.h"

#include <errno.h>
#include <string.h>

bp_status bp_atomic_file_error(const char *path, int cause)
{
    char text[128] = "write error";
    if (cause)
        bp_platform_describe_error(cause, text, sizeof text);
    return bp_error_set(BP_ERROR_IO, "cannot write %s: %s", path, text);
}

bp_status bp_atomic_file_init(bp_atomic_file *output, const char *path)
{
    output->file = NULL;
    output->draft[0] = '\0';
    output->keep_draft = output->permissions_differ = false;
    if (!path || !*path)
        return bp_error_set(BP_ERROR_ARGUMENT, "the name of the file to write is %s", path ? "empty" : "NULL");
    if (strlen(path) >= BP_PATH_SIZE)
        return bp_error_set(BP_ERROR_IO, "cannot write %.60s...: the name is too long", path);
    memcpy(output->path, path, strlen(path) + 1);
    return BP_OK;
}

bp_status bp_atomic_file_flush(bp_atomic_file *output)
{
    return fflush(output->file) == 0 && !ferror(output->file) ? BP_OK : bp_atomic_file_error(output->path, errno);
}
