#include "mpi/slices.h"

#include "base/error.h"
#include "engine/build.h"
#include "engine/checkpoint/checkpoint.h"
#include "engine/inspect.h"
#include "job/job.h"
#include "mpi/file.h"
#include "mpi/ids.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { CHUNK = 1 << 15 }; // records: a parallel file system wants a megabyte or more at a time

static uint8_t chunk[CHUNK * BP_CHECKPOINT_LONG_RECORD_SIZE];

static size_t chunk_size(uint64_t first, uint64_t last)
{
    return last - first < CHUNK ? last - first : CHUNK;
}

static uint64_t add_up(uint64_t value)
{
    return (uint64_t)bp_comm_total(bp_job_comm(), (int64_t)value);
}

// ---- Loading --------------------------------------------------------------------------------------------------------

static bp_status read_header(bp_world **world, bp_file *file, bp_checkpoint_layout *layout)
{
    size_t size = file->size < BP_CHECKPOINT_OPENING_SIZE ? file->size : BP_CHECKPOINT_OPENING_SIZE;
    bp_status status = bp_file_read(file, 0, chunk, size);
    if (status != BP_OK || (status = bp_checkpoint_read_layout(chunk, size, layout)) != BP_OK)
        return status;
    uint8_t *header = bp_checkpoint_allocate_header(layout);
    size = file->size < layout->header_size ? file->size : layout->header_size;
    status = header ? bp_file_read(file, 0, header, size) : BP_ERROR_MEMORY;
    if (status == BP_OK)
        status = bp_checkpoint_unpack_header(layout, header, size, world);
    free(header);
    return status;
}

// Adds to `balance` the sum of the slice, and the first rank takes the trailer from it: a whole file's ends at 0.
static bp_status read_slice(bp_world **world, bp_file *file, uint64_t *balance)
{
    bp_checkpoint_layout layout;
    bp_status status = read_header(world, file, &layout);
    if (status != BP_OK || (status = bp_checkpoint_check_length(&layout, file->size)) != BP_OK ||
        (status = bp_checkpoint_check_room(layout.count, bp_job_memory())) != BP_OK)
        return status;
    uint64_t count = layout.count;
    if (bp_job_is_first()) {
        status = bp_file_read(file, bp_checkpoint_offset(&layout, count), chunk, BP_CHECKPOINT_TRAILER_SIZE);
        *balance -= bp_checkpoint_get(chunk, BP_CHECKPOINT_TRAILER_SIZE);
    }
    bp_portion slice = bp_job_portion(count);
    if (status == BP_OK)
        status = bp_build_reserve(*world, bp_job_room(count));
    for (uint64_t first = slice.first; first < slice.last && status == BP_OK; first += CHUNK) {
        size_t size = chunk_size(first, slice.last);
        status = bp_file_read(file, bp_checkpoint_offset(&layout, first), chunk, size * layout.record_size);
        *balance += bp_checkpoint_sum(&layout, chunk, size);
        if (status == BP_OK)
            status = bp_checkpoint_add_records(*world, &layout, chunk, size);
    }
    return status;
}

bp_status bp_slices_load(bp_world **world, const char *path)
{
    *world = NULL;
    uint64_t balance = 0;
    bp_file file;
    bp_status status = bp_file_open(&file, path, path, false);
    if (status == BP_OK)
        status = read_slice(world, &file, &balance);
    bp_status closed = bp_file_close(&file);
    status = bp_job_agree(closed != BP_OK ? closed : status);
    if (status == BP_OK)
        status = bp_checkpoint_check_sum(add_up(balance), 0);
    if (status == BP_OK)
        status = bp_ids_check(*world);
    if (status == BP_OK)
        return BP_OK;
    bp_world_destroy(*world);
    *world = NULL;
    return status == BP_ERROR_IO ? status : bp_error_set(status, "%s: %s", path, bp_error_message());
}

// ---- Saving ---------------------------------------------------------------------------------------------------------

static bp_status open_regular(bp_atomic_file *output, const char *path)
{
    struct stat facts;
    bool regular = stat(path, &facts) != 0 || S_ISREG(facts.st_mode); // opening a pipe would wait for its reader
    bp_status status = regular ? bp_atomic_file_open(output, path) : BP_OK;
    if (status == BP_OK && !output->draft[0])
        return bp_error_set(BP_ERROR_IO, "cannot write %s: ranks can share only a regular file", path);
    return status;
}

// The first rank makes the draft, and will put it in place or throw it away. All ranks open it.
static bp_status open_draft(bp_atomic_file *output, bp_file *file, const char *path)
{
    *output = (bp_atomic_file){0};
    *file = (bp_file){.handle = MPI_FILE_NULL};
    bp_status status = bp_job_agree(bp_job_is_first() ? open_regular(output, path) : BP_OK);
    if (status != BP_OK)
        return status;
    MPI_Bcast(output->draft, sizeof output->draft, MPI_CHAR, 0, MPI_COMM_WORLD);
    status = bp_file_open(file, output->draft, path, true);
    if (status != BP_OK && !bp_job_is_first())
        bp_error_set(status, "%s (all ranks must see the same folder)", bp_error_message());
    return bp_job_agree(status);
}

bp_status bp_slices_check_save(const char *path)
{
    bp_atomic_file output;
    bp_file file;
    bp_status status = open_draft(&output, &file, path);
    bp_status closed = bp_file_close(&file);
    status = status == BP_OK ? bp_job_agree(closed) : status;
    (void)bp_atomic_file_finish(&output, BP_ERROR_IO); // which throws it away
    return status;
}

static void write_slice(const bp_world *world, bp_file *file)
{
    bp_checkpoint_layout layout = bp_checkpoint_layout_of(world);
    uint64_t own = bp_inspect_own_count(world);
    uint64_t through = 0; // the balls of this rank and of those below it
    MPI_Scan(&own, &through, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    uint64_t sum = 0;
    for (size_t first = 0; first < own && file->status == BP_OK; first += CHUNK) {
        size_t size = chunk_size(first, own);
        bp_checkpoint_pack_records(world, first, size, chunk);
        sum += bp_checkpoint_sum(&layout, chunk, size);
        bp_file_write(file, bp_checkpoint_offset(&layout, through - own + first), chunk, size * layout.record_size);
    }
    sum = add_up(sum);
    if (!bp_job_is_first())
        return;
    uint8_t *header = bp_checkpoint_allocate_header(&layout);
    if (!header) {
        file->status = BP_ERROR_MEMORY;
        return;
    }
    bp_checkpoint_pack_header(world, &layout, header);
    bp_file_write(file, 0, header, layout.header_size);
    free(header);
    bp_checkpoint_put(chunk, sum, BP_CHECKPOINT_TRAILER_SIZE);
    bp_file_write(file, bp_checkpoint_offset(&layout, layout.count), chunk, BP_CHECKPOINT_TRAILER_SIZE);
}

bp_status bp_slices_save(const bp_world *world, const char *path)
{
    bp_atomic_file output;
    bp_file file;
    bp_status status = open_draft(&output, &file, path);
    // On NFS, MPI-IO locks what it writes, and would wait for ever on the draft's own lock.
    bp_atomic_file_unlock(&output);
    if (status == BP_OK) {
        MPI_Barrier(MPI_COMM_WORLD);
        write_slice(world, &file);
    }
    bp_status closed = bp_file_close(&file);
    status = status == BP_OK ? bp_job_agree(closed) : status;
    status = status == BP_OK ? bp_atomic_file_relock(&output) : status;
    bp_status finished = bp_atomic_file_finish(&output, status);
    return bp_job_agree(bp_job_is_first() ? finished : BP_OK);
}
