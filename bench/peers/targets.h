// The targets that ballpit-peers times. A target is one program (protocol.h) on a given number of cores or on a GPU. It
// is ballpit, a peer (another engine or broadphase that this project builds), or a file of the user's.
#ifndef BP_PEERS_TARGETS_H
#define BP_PEERS_TARGETS_H

#include "ballpit.h"
#include "base/path.h"
#include "bench/peers/protocol.h"

enum { BP_MAX_USER_FILES = 8, BP_MAX_TARGETS = 11 + BP_MAX_USER_FILES };

typedef struct bp_target {
    const char *name;
    const char *key;   // its name in --engines; NULL for a user's file
    int cores;         // 0 if it runs on the OpenCL device
    bool uses_mpi;     // it runs one MPI rank on each core, instead of one thread
    double ball_steps; // how many ball-steps to time, for about a third of a second; 0 to choose by a trial run
    int period;        // the steps in a cycle of its periodic work, such as sorting; whole cycles are timed
    double max_balls;  // a larger world would take minutes, and is skipped; 0 for no limit

    char title[256]; // the name, and what it runs on
    char device[32]; // the value of bp_peer_device
    char program[BP_PATH_SIZE];
} bp_target;

// ballpit comes first, once for each number of cores that any target has. The user's files come last.
typedef struct bp_targets {
    bool broadphases; // the targets are broadphases, not whole engines; the caller sets this first
    size_t count;
    bp_target items[BP_MAX_TARGETS];
} bp_targets;

bool bp_targets_is_ballpit(const bp_target *target);

// Adds ballpit and the peers, given the values of --engines (which it overwrites), --device and --cores. It says on
// stderr which ones are unavailable. Errors: ARGUMENT.
bp_status bp_targets_choose(bp_targets *targets, char *engines, const char *device, int cores);

// Compiles a user's file with `flags`, links it with the driver, and adds it. `path` must outlive the targets.
// Errors: ARGUMENT, IO.
bp_status bp_targets_add_file(bp_targets *targets, const char *path, const char *flags, int cores);

// Runs a target once, in a new process, on the world that is saved at `path`. Errors: IO.
bp_status bp_targets_run(const bp_target *target, const char *path, int steps, int effort, bp_driver_output *output);

// Deletes the programs that bp_targets_add_file built.
void bp_targets_clean(const bp_targets *targets);

#endif
