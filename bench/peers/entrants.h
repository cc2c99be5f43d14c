// The engines that are compared, and how one of them is run on a gas.
#ifndef BP_PEERS_ENTRANTS_H
#define BP_PEERS_ENTRANTS_H

#include "ballpit.h"

#include <stdbool.h>

typedef struct bp_entrant {
    const char *name;
    const char *engine; // its program is peer-ENGINE
    int cores;
    bool ranks;        // it takes its cores as MPI ranks, not threads
    double ball_steps; // to be timed: about a third of a second's worth
    int cycle;         // it repeats its housekeeping in this many steps, so it is timed for a multiple of them
    double most_balls; // beyond this it takes minutes, and runs only on request; 0 for no such limit
} bp_entrant;

enum { BP_ENTRANT_COUNT = 8 };

extern const bp_entrant bp_entrants_table[BP_ENTRANT_COUNT];

// What a peer's program prints, in order.
typedef enum bp_peer_figure {
    BP_PEER_NS,
    BP_PEER_BYTES,
    BP_PEER_DRIFT,
    BP_PEER_RATE,
    BP_PEER_LOST,
    BP_PEER_COUNT
} bp_peer_figure;

// False if its package was not installed when the programs were built.
bool bp_entrants_built(const bp_entrant *entrant);

// Saves ballpit's gas, once it has forgotten its lattice, for every engine to start from. *rate gets the collision rate
// that theory expects of it. Errors: ARGUMENT, LIMIT, MEMORY, IO.
bp_status bp_entrants_save_gas(const char *path, uint64_t balls, double *rate);

// Runs an engine once, in a new process. Errors: IO.
bp_status bp_entrants_run(const bp_entrant *entrant, const char *gas, uint64_t balls, double readings[BP_PEER_COUNT]);

#endif
