// Measures a run of `ballpit run`, and prints the results as a summary or as JSON. The measured steps are those after
// the warm-up. Most results are differences between the world's running totals before and after those steps. All calls
// except bp_results_free are collective: under MPI, every rank (process) must make them.
#ifndef BP_CLI_RESULTS_H
#define BP_CLI_RESULTS_H

#include "analysis/sample.h"
#include "engine/state/substep_report.h"
#include "job/job.h"

// The world's running totals at one instant: those of analysis/sample.h, and the others that `run` reports.
typedef struct bp_run_sample {
    bp_sample sample;
    bp_substep_report substeps;
    double energy;                        // kinetic plus potential
    uint64_t crowded_collisions, retired; // see bp_total in ballpit.h
} bp_run_sample;

typedef struct bp_results {
    const char *scene;
    bool interrupted;      // a signal stopped the run
    bp_run_sample start;   // taken before the first measured step
    bp_wall_sample *walls; // one for each named wall, taken at the same time
    size_t wall_count;
    bp_block_average blocks; // the block average of the compressibility factor Z
    double seconds;          // the wall-clock time that this rank spent in the measured steps
    double ball_steps;       // the number of balls, summed over those steps, since balls may be removed
    bp_traffic traffic;      // this rank's MPI traffic: its totals until bp_results_stop, and then its mean per step
} bp_results;

// Call these before the first measured step, after each one, and after the last. `balls` is the number of balls before
// the step, and `seconds` the time that the step took. Errors: MEMORY.
bp_status bp_results_start(bp_results *results, const bp_world *world);
void bp_results_add_step(bp_results *results, const bp_world *world, size_t balls, double seconds);
void bp_results_stop(bp_results *results, const bp_world *world);

// Measures the final state, and prints all results on stdout. Errors: MEMORY, DEVICE.
bp_status bp_results_print(const bp_results *results, bp_world *world, bool json);

void bp_results_free(bp_results *results);

#endif
