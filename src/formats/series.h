// A file that grows through a run by entries: a log's rows, or a trajectory's frames. It may hold days of work, so no
// whole entry is ever thrown away. A new one is a draft until it is finished, like any output. One that is resumed
// grows where it lies, be that under its own name or still as a draft.
//
// The ranks of a job make these calls together, but for the commit. Only the first rank has a real file.
#ifndef BP_FORMATS_SERIES_H
#define BP_FORMATS_SERIES_H

#include "base/atomic_file.h"

// The end of an entry.
typedef struct bp_series_place {
    uint64_t entries, length;
    uint64_t checksum; // of the last few thousand bytes, by which the file is known again
} bp_series_place;

// Zeroed, it is closed.
typedef struct bp_series {
    bp_atomic_file output;
    bp_series_place whole;
    bool resumed;
    bool untouched;           // since it was resumed
    bool pruning;             // kept files are to go once it holds what they do
    uint64_t pruned;          // its length when they were last held against it
    char spare[BP_PATH_SIZE]; // the new name of a killed run's draft that was in the way, or empty
    char cut[BP_PATH_SIZE];   // the kept file that got what was cut off it, or empty
} bp_series;

// What the user is told of a spare, given the file's name and the spare's.
#define BP_SERIES_DRAFT_NOTE "an unfinished run left a draft of %s, which is now %s"

// All of these fail with IO, or with ARGUMENT for a name that will not do.

bp_status bp_series_open(bp_series *series, const char *path);

// Finds the file or the draft that reached `place`, and changes nothing yet. If there is no file it opens a new one,
// which is then not `resumed`.
bp_status bp_series_resume(bp_series *series, const char *path, bp_series_place place);

// Moves what a resumed file holds after its place to a kept file, under the first line if the file is `headed`. Call it
// before writing.
bp_status bp_series_cut(bp_series *series, bool headed);

// Takes back the entries after an earlier place.
bp_status bp_series_take_back(bp_series *series, bp_series_place place);

// If there is a file that reached `place`, this makes it a kept file, and puts that name in `kept`. One rank calls it.
bp_status bp_series_set_aside(const char *path, bp_series_place place, char kept[BP_PATH_SIZE]);

// Ends the entry that has just been written to output.file.
bp_status bp_series_commit(bp_series *series);

// Waits until the whole entries are on the disk.
bp_status bp_series_sync(bp_series *series);

// Closes the file, given how the writing went, and returns that. After a failure the whole entries are kept, as a draft
// if they would replace an older file, and the message says where.
bp_status bp_series_finish(bp_series *series, bp_status status);

// Closes the file of a run that has failed, so that it replaces no older one. True if its entries are therefore left in
// output.draft.
bool bp_series_abandon(bp_series *series);

#endif
