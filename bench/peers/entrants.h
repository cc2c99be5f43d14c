// An engine in the comparison, and how it is run on a gas.
#ifndef BP_PEERS_ENTRANTS_H
#define BP_PEERS_ENTRANTS_H

#include "base/atomic_file.h"

#include <stdbool.h>

typedef struct bp_entrant {
    const char *name;
    const char *engine; // its word in --engines; NULL for a user's file
    int cores;          // 0 for one that runs on the device
    bool ranks;         // it takes its cores as MPI ranks, not threads
    double ball_steps;  // to be timed: about a third of a second's worth; 0 if a trial run is to find that out
    int cycle;          // it repeats its housekeeping in this many steps, so it is timed for a multiple of them
    double most_balls;  // beyond this it takes minutes, and runs only on request; 0 for no such limit

    char title[256]; // the name, and what it runs on
    char device[32]; // as bp_peer_device
    char program[BP_PATH_SIZE];
} bp_entrant;

// What a peer's program prints, in order.
typedef enum bp_peer_figure {
    BP_PEER_NS,
    BP_PEER_BYTES,
    BP_PEER_DRIFT,
    BP_PEER_RATE,
    BP_PEER_LOST,
    BP_PEER_COUNT
} bp_peer_figure;

// Saves ballpit's gas, once it has forgotten its lattice, for every engine to start from. *rate gets the collision rate
// that theory expects of it. Errors: ARGUMENT, LIMIT, MEMORY, IO.
bp_status bp_entrants_save_gas(const char *path, uint64_t balls, double *rate);

// How many steps to time an engine for. It may take a trial run. Errors: IO.
bp_status bp_entrants_choose_steps(const bp_entrant *entrant, const char *gas, uint64_t balls, int *steps);

// Runs an engine once, in a new process. Errors: IO.
bp_status bp_entrants_run(const bp_entrant *entrant, const char *gas, int steps, double readings[BP_PEER_COUNT]);

#endif
