// What is timed: the project's engines or broadphases that were built and asked for, and the user's own files.
#ifndef BP_PEERS_ROSTER_H
#define BP_PEERS_ROSTER_H

#include "base/atomic_file.h"

#include <stdbool.h>

enum { BP_MAX_FILES = 8, BP_MAX_ENTRANTS = 11 + BP_MAX_FILES };

typedef struct bp_entrant {
    const char *name;
    const char *engine; // its word in --engines; NULL for a user's file
    int cores;          // 0 for one that runs on the device
    bool ranks;         // it takes its cores as MPI ranks, not threads
    double
        ball_steps; // to be timed in the gas: about a third of a second's worth; 0 if a trial run is to find that out
    int cycle;      // it repeats its housekeeping in this many steps, so it is timed for a multiple of them
    double most_balls; // beyond this it takes minutes, and runs only on request; 0 for no such limit

    char title[256]; // the name, and what it runs on
    char device[32]; // as bp_peer_device
    char program[BP_PATH_SIZE];
} bp_entrant;

// ballpit comes first, once for each number of cores that any entrant has.
typedef struct bp_roster {
    bool broadphases; // and not whole engines; the caller sets it first
    size_t count;
    bp_entrant entrants[BP_MAX_ENTRANTS];
} bp_roster;

bool bp_roster_is_ours(const bp_entrant *entrant);

// `engines` is a list of words, which it takes apart, or empty for all. `device` is "gpu" or "opencl:N", or empty for a
// GPU if there is one. `cores` are those of the user's files. It says on stderr what it has to leave out.
// Errors: ARGUMENT, DEVICE.
bp_status bp_roster_choose(bp_roster *roster, char *engines, const char *device, int cores);

// Builds a user's file with the driver, and enters it. `flags` go to the compiler, and `path` must outlast the roster.
// Errors: ARGUMENT, IO.
bp_status bp_roster_add_file(bp_roster *roster, const char *path, const char *flags, int cores);

// Deletes the programs that it built.
void bp_roster_clean(const bp_roster *roster);

#endif
