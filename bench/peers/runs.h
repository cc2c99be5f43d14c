// Runs the roster in one world. The entrants take turns, in an order that reverses with each round, and every run is a
// new process. In the first round each engine's effort is raised until it does the work.
#ifndef BP_PEERS_RUNS_H
#define BP_PEERS_RUNS_H

#include "analysis/median.h"
#include "bench/peers/roster.h"
#include "bench/peers/worlds.h"

// What one entrant did in one world. All zeros is one that has not run.
typedef struct bp_row {
    int steps, effort; // of each run
    size_t count;
    double ns[BP_MEDIAN_MAX_VALUES];
    double seconds;       // that the last run took in all
    bp_readings readings; // of the last run
    const char *fault;    // why its time does not count, or NULL
} bp_row;

typedef struct bp_world_results {
    bp_saved_world world;
    size_t busy_rounds; // that began while other programs held cores
    bp_row rows[BP_MAX_ENTRANTS];
} bp_world_results;

// `path` is where the world was saved. Errors: IO, if ballpit or a user's program fails; another engine's failure is a
// fault in its row.
bp_status bp_runs_measure(bp_world_results *results, const bp_roster *roster, const char *path, size_t repeats);

#endif
