// What `run` reports. One list of values makes both the summary and the JSON.
#ifndef BP_CLI_RESULTS_H
#define BP_CLI_RESULTS_H

#include "analysis/sample.h"
#include "cli/wall_results.h"
#include "engine/state/substep_report.h"
#include "job/job.h"

// The world at one end of the measured steps.
typedef struct bp_endpoint {
    bp_sample mark;
    bp_substep_report substeps;
    double energy;
    uint64_t crowded, retired;
} bp_endpoint;

typedef struct bp_results {
    const char *scene;
    bp_endpoint start;
    bp_block_average blocks;
    bp_wall_results walls;
    double seconds;     // that this rank spent in the measured steps
    double ball_steps;  // summed over them, since balls may retire
    bp_traffic traffic; // this rank's, per step
    bool interrupted;
} bp_results;

// Notes where the measured steps begin. Errors: MEMORY.
bp_status bp_results_start(bp_results *results, const bp_world *world);
void bp_results_free(bp_results *results);

// Reads the world once more, and prints. This and bp_results_start are collective. Errors: MEMORY.
bp_status bp_results_print(const bp_results *results, bp_world *world, bool json);

#endif
