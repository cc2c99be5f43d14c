// A bookmark is what a checkpoint remembers of its run's log and trajectory, so that --append can go on with them:
// their schedule, how far each file had got, and the state of its writer. Both files are journals (formats/journal.h),
// and an entry is a row of the log or a frame of the trajectory. All steps here are counted as the world counts them,
// from its creation.
#ifndef BP_APP_BOOKMARK_H
#define BP_APP_BOOKMARK_H

#include "analysis/log.h"
#include "formats/frame.h"
#include "formats/journal.h"

enum { BP_BOOKMARK_LOG, BP_BOOKMARK_TRAJECTORY, BP_BOOKMARK_FILES };

#define BP_BOOKMARK_NO_ENTRY UINT64_MAX

typedef struct bp_bookmark_file {
    uint64_t wanted;              // 1 if the run writes this file
    uint64_t step;                // the step of its last entry on the schedule, or BP_BOOKMARK_NO_ENTRY
    bp_journal_position position; // the end of that entry
} bp_bookmark_file;

typedef struct bp_bookmark {
    uint64_t step;          // when the bookmark was made; a user of the library may since have stepped the world
    uint64_t origin, every; // the schedule: entries are due at step `origin`, and every so many steps after it
    bp_bookmark_file files[BP_BOOKMARK_FILES];
    bp_frame_extras extras; // the facts that decided the trajectory's columns
    bp_log log;             // the log's writer; only the members that its next row depends on are saved
} bp_bookmark;

// Reads the world's bookmark. `every` is 0 if the world has no bookmark, or has one from which a run cannot continue.
// `files` may then still tell which files an earlier run wrote.
void bp_bookmark_read(const bp_world *world, bp_bookmark *bookmark);

// Gives the world a bookmark for its checkpoints to carry, or removes the world's bookmark if neither file is wanted.
// Errors: MEMORY.
bp_status bp_bookmark_attach(const bp_bookmark *bookmark, bp_world *world);

#endif
