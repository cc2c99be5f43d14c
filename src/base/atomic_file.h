// Writes a file so that a failure or a kill at any moment leaves either the old contents or the new. The data goes to a
// temporary file beside the target, called the draft (NAME.ballpit-draft). Once complete, the draft is synced to the
// disk and renamed over the target. A draft whose writer has died is abandoned, and the next writer removes it.
//
// There are two exceptions. Devices, pipes and open descriptors (/dev/stdout) have no old contents, so they are written
// directly. A file that cannot be replaced by a rename, or not with the same permissions, is overwritten from the
// finished draft.
#ifndef BP_BASE_ATOMIC_FILE_H
#define BP_BASE_ATOMIC_FILE_H

#include "ballpit.h"
#include "base/path.h"

#include <stdio.h>

typedef struct bp_atomic_file {
    FILE *file;                // write to this, and never close it; NULL while nothing is open
    char path[BP_PATH_SIZE];   // the name that the caller gave, for messages
    char target[BP_PATH_SIZE]; // that name with its symbolic links followed
    char draft[BP_PATH_SIZE];  // the draft's name; empty when the target is written directly
    bool keep_draft;           // do not delete the draft after a failure
    bool permissions_differ;   // the draft could not be given the old file's permissions
} bp_atomic_file;

// The calls below fail with BP_ERROR_IO and a message that names the file and the cause, or with BP_ERROR_ARGUMENT for
// a NULL or empty path.

bp_status bp_atomic_file_open(bp_atomic_file *output, const char *path);

// Flushes the stream, and fails if any write so far has failed. Call it straight after writing, while errno still has
// the cause.
bp_status bp_atomic_file_flush(bp_atomic_file *output);

// Closes an output, if it is open. `status` says how the writing went. With BP_OK the draft replaces the target,
// provided that every write succeeded. Any other status is returned unchanged, and the draft is deleted unless
// `keep_draft` is set.
bp_status bp_atomic_file_finish(bp_atomic_file *output, bp_status status);

// ---- Not implemented on Windows, where only the library is built

// Checks that a file of `bytes` bytes could be written at `path` now. The file itself is not changed.
bp_status bp_atomic_file_check(const char *path, uint64_t bytes);

// Opens an earlier writer's output in order to append to it. If `draft` is set, the call opens that writer's abandoned
// draft, which is then kept even after a failure. Otherwise it opens the file itself, which is written directly. If
// that draft or file does not exist, the call succeeds and leaves `file` NULL.
bp_status bp_atomic_file_reopen(bp_atomic_file *output, const char *path, bool draft);

// Renames a file's non-empty abandoned drafts to names such as a.kept-1.csv (see path.h), since checking or opening the
// file would otherwise delete them. `kept` gets the last new name, or an empty string.
bp_status bp_atomic_file_keep_drafts(const char *path, char kept[BP_PATH_SIZE]);

// Release a draft's lock while other processes write to the draft, and take it back afterwards. Relocking fails if
// another writer of the same file has meanwhile treated the draft as abandoned. Both ignore a closed output.
void bp_atomic_file_unlock(bp_atomic_file *output);
bp_status bp_atomic_file_relock(bp_atomic_file *output);

// ---- For the files of platform/

enum { BP_MAX_DRAFTS = 100 }; // how many writers one file can have at a time

// Checks a path, and initialises `output` as a closed output with that name.
bp_status bp_atomic_file_init(bp_atomic_file *output, const char *path);

// Sets the message "cannot write PATH: ..." for a value of errno, and returns BP_ERROR_IO.
bp_status bp_atomic_file_error(const char *path, int cause);

#endif
