// A file that every rank reads or writes a stretch of, through MPI-IO. The stretches are long and never overlap, so
// collective calls would gain nothing, and a rank that failed in one could leave the others waiting. Each rank has a
// handle of its own instead, and nothing here involves another rank.
#ifndef BP_MPI_FILE_H
#define BP_MPI_FILE_H

#include "ballpit.h"

#include <mpi.h>
#include <stdbool.h>

typedef struct bp_file {
    const char *name; // for messages
    bool writing;
    bp_status status; // once it is not BP_OK nothing more is read or written, and the message stands
    uint64_t size;    // when it was opened
    MPI_File handle;
} bp_file;

// Opens a regular file that exists. Close it whether or not this fails. All of these return the file's status: IO.
bp_status bp_file_open(bp_file *file, const char *path, const char *name, bool writing);

bp_status bp_file_read(bp_file *file, uint64_t offset, void *bytes, size_t size);
bp_status bp_file_write(bp_file *file, uint64_t offset, const void *bytes, size_t size);

// What was written is then on the disk.
bp_status bp_file_close(bp_file *file);

#endif
