// Times all targets (the engines or broadphases of targets.h) on one case (one world at one size: see cases.h), and
// validates what each did.
//
// The repeats are interleaved in rounds, whose order alternates. An engine's time counts only if it simulated the world
// about as accurately as ballpit did. In the first round its `effort` (peer.h) is raised until it is that accurate.
#ifndef BP_PEERS_RUNS_H
#define BP_PEERS_RUNS_H

#include "analysis/median.h"
#include "bench/peers/cases.h"
#include "bench/peers/targets.h"

// The result of one target on one case. It is all zeros if the target has not run.
typedef struct bp_target_result {
    int steps, effort; // the arguments of each run
    size_t repeats;
    double ns[BP_MEDIAN_MAX_VALUES]; // BP_MEASURED_NS of each repeat
    double seconds;                  // the duration of the last run's whole process
    bp_driver_output output;         // of the last run
    const char *failure;             // the name of the check that it failed, or NULL if its time counts
} bp_target_result;

typedef struct bp_case_result {
    bp_case input;
    size_t busy_rounds;                    // how many rounds began while other programs were using the cores
    bp_target_result rows[BP_MAX_TARGETS]; // in the order of the targets, so the first is ballpit on one core
} bp_case_result;

// Saves the case to a temporary file, and runs the targets on it. Errors: those of bp_cases_save, and IO if ballpit, a
// broadphase or a user's program fails to run. If another engine fails, that is only recorded in its row.
bp_status bp_runs_measure(bp_case_result *result, const bp_targets *targets, size_t repeats);

#endif
