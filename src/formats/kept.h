// Kept files. What a run would otherwise destroy of a.csv goes beside it, to a.kept-1.csv, a.kept-2.csv and so on.
//
// Runs repeat bit for bit, so a job that is killed and requeued writes again what was kept of its last attempt. A kept
// file is therefore removed once another file holds all of its bytes, and never otherwise. `target` is the name that
// they stand beside, with its links followed.
#ifndef BP_FORMATS_KEPT_H
#define BP_FORMATS_KEPT_H

#include "ballpit.h"
#include "base/path.h"

#include <stdbool.h>

// Copies an open file from `offset` on to a new kept file, whose name goes to `kept`. A `headed` file's first line is
// copied too, so that the copy opens as the file does. Errors: IO.
bp_status bp_kept_copy(const char *target, int descriptor, uint64_t offset, bool headed, char kept[BP_PATH_SIZE]);

// Holds a new kept file against the older ones. If one of them has all of it, `kept` becomes that one's name.
void bp_kept_merge(const char *target, char kept[BP_PATH_SIZE]);

// Removes the kept files that an open file has come to hold by what it gained after `offset`.
void bp_kept_prune(const char *target, int descriptor, uint64_t offset);

#endif
