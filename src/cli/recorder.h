// Writes the log and the trajectory of a run. Both get an entry (a row or a frame) on one schedule: at the first
// measured step, and every so many steps after it. The run's last step gets one too, but if that step is off the
// schedule its entry is provisional, and --append drops it.
//
// Each checkpoint carries a bookmark (app/bookmark.h). With --append, each file is cut back to its bookmarked position,
// what followed goes to a kept file, and the writer goes on from its saved state.
//
// All calls are collective. Only the first rank has the real files. The others open /dev/null, since they must go
// through the same calls to take part in the measurements.
#ifndef BP_CLI_RECORDER_H
#define BP_CLI_RECORDER_H

#include "app/bookmark.h"
#include "formats/format.h"

typedef struct bp_recorder {
    bp_world *world;
    bp_journal log_file;
    bp_log log;
    bp_trajectory trajectory;
    bp_bookmark bookmark; // as of each file's last entry on the schedule
} bp_recorder;

// Opens the files that the options name. With --append, it also cuts the options' warm-up down to what is left of the
// first run's. After an error (ARGUMENT, IO) nothing is open, and no file has lost anything.
bp_status bp_recorder_open(bp_recorder *recorder, bp_options *options, bp_world *world);

// The other calls return false if a file has failed. That file is then closed, and the error has been printed.

// Adds an entry for the world as it is now, if one is due.
bool bp_recorder_follow(bp_recorder *recorder);

// Call this before saving the world. It waits until the entries are on the disk, and gives the world the bookmark.
bool bp_recorder_attach_bookmark(bp_recorder *recorder);

// Closes the files, after a last entry if the world is `valid`. The files of a run that `failed` replace no older ones.
bool bp_recorder_finish(bp_recorder *recorder, bool valid, bool failed);

#endif
