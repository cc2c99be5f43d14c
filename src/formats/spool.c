// Spools are made with tmpfile, so they lie in the system's temporary folder.
#include "formats/spool.h"

#include "base/error.h"
#include "base/platform.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bp_spool bp_spool_start(bool of_pipe)
{
    uint64_t capacity = of_pipe ? bp_platform_memory() : UINT64_MAX;
    FILE *file = tmpfile();
    return (bp_spool){file, capacity, file ? 0 : errno};
}

bool bp_spool_write(bp_spool *spool, const void *bytes, size_t size)
{
    if (spool->error)
        return false;
    if (size > spool->capacity)
        spool->error = EFBIG;
    else if (fwrite(bytes, 1, size, spool->file) != size)
        spool->error = errno;
    spool->capacity -= size;
    return !spool->error;
}

static bp_status refuse(const char *name, int error)
{
    return bp_error_set(BP_ERROR_IO, "cannot keep a copy of %s: %s", name, strerror(error));
}

bp_status bp_spool_finish(bp_spool *spool, const char *name, int *descriptor)
{
    FILE *file = spool->file;
    if (!spool->error && (fflush(file) != 0 || fseek(file, 0, SEEK_SET) != 0 || (*descriptor = dup(fileno(file))) < 0))
        spool->error = errno;
    if (file)
        (void)fclose(file);
    return spool->error ? refuse(name, spool->error) : BP_OK;
}

bp_status bp_spool_replace_pipe(int descriptor, const char *name)
{
    bp_spool spool = bp_spool_start(true);
    char block[1 << 16];
    ssize_t length = 0;
    while (!spool.error && (length = read(descriptor, block, sizeof block)) > 0)
        bp_spool_write(&spool, block, (size_t)length);
    if (length < 0)
        spool.error = errno;
    int copy = -1;
    bp_status status = bp_spool_finish(&spool, name, &copy);
    if (status != BP_OK)
        return status;
    status = dup2(copy, descriptor) >= 0 ? BP_OK : refuse(name, errno);
    (void)close(copy);
    return status;
}
