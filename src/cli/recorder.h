// The log and the trajectory of a run, which grow on one schedule: at the first measured step, and every so many steps
// from there. The run's last step is added too, but if that is off the schedule it is only provisional.
//
// A checkpoint carries a bookmark: the schedule, where each file stood after its last entry on the schedule, and what
// its writer remembered then. With --append, each file is cut back to there, what followed goes to a kept file, and its
// writer goes on as if nothing had happened. So nothing here knows what an entry looks like.
#ifndef BP_CLI_RECORDER_H
#define BP_CLI_RECORDER_H

#include "analysis/log.h"
#include "formats/format.h"

enum { BP_TRACK_LOG, BP_TRACK_TRAJECTORY, BP_TRACK_COUNT };

// It is saved as it lies in memory, so only the release that wrote it will use it. Steps are on the world's own count.
typedef struct bp_bookmark {
    char release[16];
    uint64_t step; // of the checkpoint, which another program may have stepped and saved again
    uint64_t origin, every;
    struct bp_track {
        uint64_t wanted; // 1 if the run has such a file
        uint64_t step;   // of its last entry, or UINT64_MAX
        bp_series_place place;
    } tracks[BP_TRACK_COUNT];
    bp_frame_extras extras;
    bp_log log;
} bp_bookmark;

typedef struct bp_recorder {
    bp_world *world;
    bp_series log_file;
    bp_log log;
    bp_trajectory trajectory;
    bp_bookmark bookmark;
} bp_recorder;

// With --append, it cuts the options' warm-up down to what is left of the first run's. Errors: ARGUMENT, IO. Nothing is
// left open after one, and no file has lost anything.
bp_status bp_recorder_open(bp_recorder *recorder, bp_options *options, bp_world *world);

// The rest are false if a file has failed. It is then closed, and the user has been told.

// Adds the world as it is now, if it is on the schedule.
bool bp_recorder_follow(bp_recorder *recorder);

// Before the world is saved: gives it the bookmark, once all that this tells of is on the disk.
bool bp_recorder_mark(bp_recorder *recorder);

// Closes the files, and first brings them up to date if the world is `valid`. Those of a run that `failed` replace no
// older ones.
bool bp_recorder_finish(bp_recorder *recorder, bool valid, bool failed);

#endif
