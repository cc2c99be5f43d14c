// What `run` reports. One table of figures makes both the summary and the JSON.
#ifndef BP_CLI_RESULTS_H
#define BP_CLI_RESULTS_H

#include "analysis/tally.h"
#include "crew/crew.h"
#include "engine/inspect.h"

// The world at one end of the measured steps.
typedef struct bp_reading {
    bp_tally tally;
    bp_pace_report pace;
    double energy;
    uint64_t crowded, retired;
} bp_reading;

bp_reading bp_results_read(const bp_world *world);

typedef struct bp_results {
    const char *scene;
    bp_reading start;
    double seconds;     // spent in the measured steps
    double ball_steps;  // summed over them, since balls may retire
    bp_traffic traffic; // per step
    bool interrupted;
} bp_results;

// Reads the world once more, and prints. Errors: MEMORY.
bp_status bp_results_print(const bp_results *results, bp_world *world, bool json);

#endif
