// A spool is a temporary file with a copy of some input that cannot be read twice or at any offset, such as a pipe or
// gzipped text. The file has no name, and goes away when its last descriptor is closed.
#ifndef BP_FORMATS_SPOOL_H
#define BP_FORMATS_SPOOL_H

#include "ballpit.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct bp_spool {
    FILE *file;
    uint64_t capacity; // the bytes that may still be written
    int error;         // the errno of the first failure, or 0; a caller whose reading fails may set it too
} bp_spool;

// Starts a copy. The copy of a pipe is limited to the size of this machine's memory, since no more could be loaded, and
// an endless pipe must not fill the disk. A failure is reported by bp_spool_finish, which must always be called.
bp_spool bp_spool_start(bool of_pipe);

// Appends to the copy. Returns false once anything has failed.
bool bp_spool_write(bp_spool *spool, const void *bytes, size_t size);

// Ends the copy, and gives a descriptor that reads it from its start, for the caller to close. `name` is the input's,
// for the message. Errors: IO.
bp_status bp_spool_finish(bp_spool *spool, const char *name, int *descriptor);

// Reads a pipe to its end, and then makes `descriptor` refer to a spool of everything that was read. Errors: IO.
bp_status bp_spool_replace_pipe(int descriptor, const char *name);

#endif
