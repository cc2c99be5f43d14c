#include "mpi/file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bp_status refuse(bp_file *file, const char *cause)
{
    if (file->status == BP_OK)
        file->status =
            bp_error_set(BP_ERROR_IO, "cannot %s %s: %s", file->writing ? "write" : "read", file->name, cause);
    return file->status;
}

// MPI's words for a full disk are "known error not in list", so errno speaks if it has been set.
static bp_status check(bp_file *file, int result)
{
    if (result == MPI_SUCCESS)
        return file->status;
    int cause = errno;
    char words[MPI_MAX_ERROR_STRING];
    int length = 0;
    MPI_Error_string(result, words, &length);
    return refuse(file, cause ? strerror(cause) : words);
}

// MPI gets the file by its descriptor. It would take a colon in a name for the kind of file system, and Open MPI 4
// cannot cope with a long one.
bp_status bp_file_open(bp_file *file, const char *path, const char *name, bool writing)
{
    *file = (bp_file){.name = name, .writing = writing, .handle = MPI_FILE_NULL};
    int descriptor = open(path, (writing ? O_WRONLY : O_RDONLY) | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return refuse(file, strerror(errno));
    struct stat facts;
    if (fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode)) {
        char alias[32];
        (void)snprintf(alias, sizeof alias, "/dev/fd/%d", descriptor);
        file->size = (uint64_t)facts.st_size;
        errno = 0;
        check(file, MPI_File_open(MPI_COMM_SELF, alias, writing ? MPI_MODE_WRONLY : MPI_MODE_RDONLY, MPI_INFO_NULL,
                                  &file->handle));
    } else {
        refuse(file, "ranks can share only a regular file");
    }
    (void)close(descriptor);
    return file->status;
}

// Open MPI reports success when it has moved only some of the bytes, or none.
static bp_status check_transfer(bp_file *file, int result, const MPI_Status *outcome, size_t size)
{
    int moved = 0;
    if (check(file, result) == BP_OK && (MPI_Get_count(outcome, MPI_BYTE, &moved) != MPI_SUCCESS || moved != (int)size))
        refuse(file, errno ? strerror(errno) : file->writing ? "the disk is full, or the file too large" : "it shrank");
    return file->status;
}

bp_status bp_file_read(bp_file *file, uint64_t offset, void *bytes, size_t size)
{
    if (file->status != BP_OK)
        return file->status;
    MPI_Status outcome = {0};
    errno = 0;
    int result = MPI_File_read_at(file->handle, (MPI_Offset)offset, bytes, (int)size, MPI_BYTE, &outcome);
    return check_transfer(file, result, &outcome, size);
}

bp_status bp_file_write(bp_file *file, uint64_t offset, const void *bytes, size_t size)
{
    if (file->status != BP_OK)
        return file->status;
    MPI_Status outcome = {0};
    errno = 0;
    int result = MPI_File_write_at(file->handle, (MPI_Offset)offset, bytes, (int)size, MPI_BYTE, &outcome);
    return check_transfer(file, result, &outcome, size);
}

bp_status bp_file_close(bp_file *file)
{
    if (file->handle == MPI_FILE_NULL)
        return file->status;
    errno = 0;
    if (file->writing && file->status == BP_OK)
        check(file, MPI_File_sync(file->handle));
    return check(file, MPI_File_close(&file->handle));
}
