// Loads and saves checkpoints over MPI-IO, with each rank handling one slice: a range of the balls' records. The
// engine's reader and writer do the work, through read_at and write_at. This file adds two things. Loading checks that
// no two balls have the same id. Saving makes all ranks write into one draft (the temporary file of
// base/atomic_file.h).
//
// Each rank opens the file by itself. Slices are long and never overlap, so collective I/O would gain nothing, and a
// rank that failed in a collective read or write could leave the others waiting.
#include "mpi/slices.h"

#include "base/atomic_file.h"
#include "base/error.h"
#include "engine/checkpoint/checkpoint.h"
#include "engine/inspect.h"
#include "engine/state/columns.h"
#include "job/job.h"

#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// ---- One rank's access to the file ----------------------------------------------------------------------------------

typedef struct mpi_file {
    const char *name; // for messages
    bool writing;
    uint64_t size;   // in bytes, when it was opened
    MPI_File handle; // MPI_FILE_NULL while it is not open
} mpi_file;

static bp_status io_error(const mpi_file *file, const char *cause)
{
    return bp_error_set(BP_ERROR_IO, "cannot %s %s: %s", file->writing ? "write" : "read", file->name, cause);
}

// Turns the result of an MPI-IO call into a status. The caller must clear errno before that call. The message comes
// from errno if that was set, since MPI describes a full disk as "known error not in list".
static bp_status check_result(const mpi_file *file, int result)
{
    if (result == MPI_SUCCESS)
        return BP_OK;
    int cause = errno;
    char text[MPI_MAX_ERROR_STRING];
    int length = 0;
    MPI_Error_string(result, text, &length);
    return io_error(file, cause ? strerror(cause) : text);
}

// Open MPI reports success even if it has moved only some of the bytes, or none, so this checks their number too.
static bp_status check_transfer(const mpi_file *file, int result, const MPI_Status *transfer, size_t size)
{
    int moved = 0;
    bp_status status = check_result(file, result);
    if (status != BP_OK || (MPI_Get_count(transfer, MPI_BYTE, &moved) == MPI_SUCCESS && moved == (int)size))
        return status;
    const char *guess = file->writing ? "the disk is full, or the file too large" : "it shrank";
    return io_error(file, errno ? strerror(errno) : guess);
}

// Opens a regular file that exists. MPI is given the name of a descriptor, /dev/fd/N, because MPI would read a real
// name with a colon as FILE_SYSTEM:PATH, and because Open MPI 4 fails on long names.
static bp_status open_file(mpi_file *file, const char *path)
{
    int descriptor = open(path, (file->writing ? O_WRONLY : O_RDONLY) | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return io_error(file, strerror(errno));
    struct stat info;
    bp_status status;
    if (fstat(descriptor, &info) == 0 && S_ISREG(info.st_mode)) {
        char alias[32];
        (void)snprintf(alias, sizeof alias, "/dev/fd/%d", descriptor);
        file->size = (uint64_t)info.st_size;
        int mode = file->writing ? MPI_MODE_WRONLY : MPI_MODE_RDONLY;
        errno = 0;
        status = check_result(file, MPI_File_open(MPI_COMM_SELF, alias, mode, MPI_INFO_NULL, &file->handle));
    } else {
        status = io_error(file, "ranks can share only a regular file");
    }
    (void)close(descriptor);
    return status;
}

// Closes the file if it is open. If `status` is BP_OK, written data is first synced; otherwise `status` is returned.
static bp_status close_file(mpi_file *file, bp_status status)
{
    if (file->handle == MPI_FILE_NULL)
        return status;
    errno = 0;
    if (status == BP_OK && file->writing)
        status = check_result(file, MPI_File_sync(file->handle));
    int result = MPI_File_close(&file->handle);
    return status == BP_OK ? check_result(file, result) : status;
}

static bp_status read_at(void *context, uint64_t offset, uint8_t *bytes, size_t *size)
{
    const mpi_file *file = context;
    uint64_t left = offset < file->size ? file->size - offset : 0;
    *size = *size < left ? *size : left;
    MPI_Status transfer = {0};
    errno = 0;
    int result = MPI_File_read_at(file->handle, (MPI_Offset)offset, bytes, (int)*size, MPI_BYTE, &transfer);
    return check_transfer(file, result, &transfer, *size);
}

static bp_status write_at(void *context, uint64_t offset, const uint8_t *bytes, size_t size)
{
    const mpi_file *file = context;
    MPI_Status transfer = {0};
    errno = 0;
    int result = MPI_File_write_at(file->handle, (MPI_Offset)offset, bytes, (int)size, MPI_BYTE, &transfer);
    return check_transfer(file, result, &transfer, size);
}

// ---- Loading --------------------------------------------------------------------------------------------------------

// One side of an MPI_Alltoallv: ids, grouped by the rank that they go to or come from.
typedef struct id_buffer {
    int *counts, *starts; // indexed by rank
    size_t total;
    uint64_t *ids;
} id_buffer;

static uint64_t id_in_slot(const bp_world *world, size_t slot)
{
    const bp_column *columns = bp_inspect_columns(world);
    return (uint64_t)bp_column_get(&columns[BP_COLUMN_ID_HIGH], slot).bits << 32 |
           bp_column_get(&columns[BP_COLUMN_ID_LOW], slot).bits;
}

// Given a buffer's counts, sets its starts and allocates its ids. Returns false if memory runs out.
static bool allocate_ids(id_buffer *buffer, int ranks)
{
    for (int rank = 0; rank < ranks; rank++) {
        buffer->starts[rank] = (int)buffer->total;
        buffer->total += (size_t)buffer->counts[rank];
    }
    buffer->ids = malloc((buffer->total + 1) * sizeof *buffer->ids);
    return buffer->ids;
}

static bp_status agree_on_memory(bool allocated)
{
    return bp_job_agree(allocated ? BP_OK : bp_error_set(BP_ERROR_MEMORY, "out of memory checking the balls' ids"));
}

// Sends the id of each of this rank's balls to the rank that owns the id, and receives the ids that this rank owns. An
// id's owner is chosen by a hash of the id, and need not hold the ball.
static bp_status send_ids_to_owners(const bp_world *world, const bp_part *part, id_buffer *out, id_buffer *in)
{
    size_t count = bp_inspect_local_count(world);
    for (size_t slot = 0; slot < count; slot++)
        out->counts[bp_part_owner(part, id_in_slot(world, slot))]++;
    MPI_Alltoall(out->counts, 1, MPI_INT, in->counts, 1, MPI_INT, MPI_COMM_WORLD);
    bool allocated = allocate_ids(out, part->count) && allocate_ids(in, part->count);
    bp_status status = agree_on_memory(allocated);
    if (!allocated || status != BP_OK)
        return status;

    for (size_t slot = 0; slot < count; slot++) {
        // Each start serves as a write cursor here, and the next loop moves it back.
        uint64_t id = id_in_slot(world, slot);
        out->ids[out->starts[bp_part_owner(part, id)]++] = id;
    }
    for (int rank = 0; rank < part->count; rank++)
        out->starts[rank] -= out->counts[rank];
    MPI_Alltoallv(out->ids, out->counts, out->starts, MPI_UINT64_T, in->ids, in->counts, in->starts, MPI_UINT64_T,
                  MPI_COMM_WORLD);
    return BP_OK;
}

// Fails if two balls have the same id, on one rank or on two. Equal ids have the same owner, so each rank need check
// only the ids that it owns, of which there are about as many as it has balls.
static bp_status check_ids(const bp_world *world, const bp_part *part)
{
    size_t ranks = (size_t)part->count;
    int *numbers = calloc(4 * ranks, sizeof *numbers);
    bp_status status = agree_on_memory(numbers);
    if (numbers && status == BP_OK) {
        id_buffer out = {.counts = numbers, .starts = numbers + ranks};
        id_buffer in = {.counts = numbers + 2 * ranks, .starts = numbers + 3 * ranks};
        if ((status = send_ids_to_owners(world, part, &out, &in)) == BP_OK)
            status = bp_job_agree(bp_checkpoint_check_ids(in.ids, in.total));
        free(out.ids);
        free(in.ids);
    }
    free(numbers);
    return status;
}

bp_status bp_slices_load(bp_world **world, const char *path)
{
    *world = NULL;
    bp_part part = bp_job_part();
    mpi_file file = {.name = path, .handle = MPI_FILE_NULL};
    bp_status status = open_file(&file, path);
    if (status == BP_OK)
        status = bp_checkpoint_read(world, &(bp_checkpoint_source){read_at, &file, (int64_t)file.size}, &part);
    status = bp_job_agree_on_part(close_file(&file, status));
    if (status == BP_OK && (status = check_ids(*world, &part)) == BP_OK)
        return BP_OK;
    bp_world_destroy(*world);
    *world = NULL;
    return status == BP_ERROR_IO ? status : bp_error_set(status, "%s: %s", path, bp_error_message());
}

// ---- Saving ---------------------------------------------------------------------------------------------------------

// Creates the draft. Fails if the path is a pipe, a device or /dev/fd/N, because ranks can only share a regular file.
static bp_status create_draft(bp_atomic_file *output, const char *path)
{
    struct stat info;
    bool regular = stat(path, &info) != 0 || S_ISREG(info.st_mode); // Opening a pipe would block.
    bp_status status = regular ? bp_atomic_file_open(output, path) : BP_OK;
    if (status == BP_OK && !output->draft[0])
        return bp_error_set(BP_ERROR_IO, "cannot write %s: ranks can share only a regular file", path);
    return status;
}

// The first rank creates the draft as `output`, and then every rank opens it as `file`. The caller closes both, even
// after a failure.
static bp_status open_draft(bp_atomic_file *output, mpi_file *file, const char *path)
{
    *output = (bp_atomic_file){0};
    *file = (mpi_file){.name = path, .writing = true, .handle = MPI_FILE_NULL};
    bp_status status = BP_JOB_ON_FIRST(create_draft(output, path));
    if (status != BP_OK)
        return status;
    MPI_Bcast(output->draft, sizeof output->draft, MPI_CHAR, 0, MPI_COMM_WORLD);
    status = open_file(file, output->draft);
    if (status != BP_OK && !bp_job_is_first())
        bp_error_set(status, "%s (all ranks must see the same folder)", bp_error_message());
    return bp_job_agree(status);
}

bp_status bp_slices_check_save(const char *path)
{
    bp_atomic_file output;
    mpi_file file;
    bp_status status = open_draft(&output, &file, path);
    status = bp_job_agree(close_file(&file, status));
    (void)bp_atomic_file_finish(&output, BP_ERROR_IO); // passing an error makes it remove the draft
    return status;
}

bp_status bp_slices_save(const bp_world *world, const char *path)
{
    bp_atomic_file output;
    mpi_file file;
    bp_status status = open_draft(&output, &file, path);
    // A draft is normally locked, to show other runs that it is in use. The lock is released while the ranks write,
    // because on NFS, MPI-IO takes locks of its own, and would wait for ever for the draft's.
    bp_atomic_file_unlock(&output);
    if (status == BP_OK) {
        MPI_Barrier(MPI_COMM_WORLD); // no rank may write until the first has released the lock
        // `end` counts the balls of this rank and all lower ones.
        uint64_t local_count = bp_inspect_local_count(world), end = 0;
        MPI_Scan(&local_count, &end, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
        bp_part part = bp_job_part();
        status = bp_checkpoint_write(world, &(bp_checkpoint_sink){write_at, &file}, &part, end - local_count);
    }
    status = bp_job_agree_on_part(close_file(&file, status));
    if (status == BP_OK)
        status = bp_atomic_file_relock(&output);
    return BP_JOB_ON_FIRST(bp_atomic_file_finish(&output, status));
}
