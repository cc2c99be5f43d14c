// A file that takes the place of the old one only once it is whole and on the disk. Until then it is a draft beside it,
// NAME.ballpit-draft, so a failure or a kill at any moment leaves either the old file or the new. Devices, pipes and
// open descriptors (/dev/stdout) hold no old contents, and are written directly. A file that cannot be replaced, or not
// with the same permissions, is overwritten from the finished draft.
#ifndef BP_BASE_ATOMIC_FILE_H
#define BP_BASE_ATOMIC_FILE_H

#include "ballpit.h"
#include "base/path.h"

#include <stdio.h>

typedef struct bp_atomic_file {
    FILE *file;                // write to this, and never close it; NULL while nothing is open
    char path[BP_PATH_SIZE];   // as the caller named it
    char target[BP_PATH_SIZE]; // with its symbolic links followed
    char draft[BP_PATH_SIZE];  // empty when the target is written directly
    bool precious;             // the draft is to outlast a failure
    bool unlike;               // the draft lacks the old file's permissions
} bp_atomic_file;

// All of these fail with IO (ARGUMENT for a NULL or empty path) and a message that names the file and the cause.

bp_status bp_atomic_file_open(bp_atomic_file *output, const char *path);

// Flushes, and fails if any write so far has failed. Call it straight after writing, while errno still has the cause.
bp_status bp_atomic_file_flush(bp_atomic_file *output);

// Ends an output, given how the writing went. BP_OK puts the file in place, if every write succeeded. Any other status
// throws the draft away, unless it is precious, and is returned as it came, with its message. An output that is not
// open is left alone.
bp_status bp_atomic_file_finish(bp_atomic_file *output, bp_status status);

// ---- For the programs, which are not built for Windows

// Whether a file of at least `bytes` could be written there now. It changes nothing.
bp_status bp_atomic_file_check(const char *path, uint64_t bytes);

// Opens what an earlier writer left, to go on with it: its abandoned `draft`, which is then precious, or else the file
// itself, which is then written directly. If there is no such thing, this succeeds and leaves `file` NULL.
bp_status bp_atomic_file_reopen(bp_atomic_file *output, const char *path, bool draft);

// Renames the abandoned drafts of a file that are not empty, which a check or an opening would remove. `spare` gets the
// new name of the last, or is left empty.
bp_status bp_atomic_file_set_aside(const char *path, char spare[BP_PATH_SIZE]);

// Give up a draft's lock while other processes write to it, and take it back. That fails if another writer of the same
// file has meanwhile taken the draft for abandoned. An output that is not open is left alone.
void bp_atomic_file_unlock(bp_atomic_file *output);
bp_status bp_atomic_file_relock(bp_atomic_file *output);

// ---- For the files of platform/

enum { BP_MAX_DRAFTS = 100 }; // the writers that one file can have at a time

// Checks a path, and makes `output` one of that name that is not open.
bp_status bp_atomic_file_name(bp_atomic_file *output, const char *path);

// Sets the message for a value of errno, and returns IO.
bp_status bp_atomic_file_refuse(const char *path, int cause);

#endif
