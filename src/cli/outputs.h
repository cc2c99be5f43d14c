// The files that a run writes. All are checked before the first step, and one that fails does not cost the others.
#ifndef BP_CLI_OUTPUTS_H
#define BP_CLI_OUTPUTS_H

#include "analysis/log.h"
#include "formats/format.h"

typedef struct bp_outputs {
    const bp_options *options;
    bp_world *world;
    bp_atomic_file log_file;
    bp_log log;
    bp_trajectory trajectory;
    bool takes_stdout; // and a summary there would spoil the file
    bool recording;
    uint64_t recorded_step, saved_step; // on the world's own count
    bool failed;                        // and the user has been told why
} bp_outputs;

// Errors: ARGUMENT, IO. Nothing is left open after one.
bp_status bp_outputs_open(bp_outputs *outputs, const bp_options *options, const char *scene, bp_world *world);

// Adds the world as it is now to the log and the trajectory.
void bp_outputs_record(bp_outputs *outputs);

void bp_outputs_checkpoint(bp_outputs *outputs);

// Puts the log and the trajectory in place. If the last step was whole, it first brings them up to date, and saves the
// checkpoint and the final state.
void bp_outputs_finish(bp_outputs *outputs, bool whole);

#endif
