// The files that a run writes. All are checked before the first step, and one that fails does not cost the others. The
// calls are collective.
#ifndef BP_CLI_OUTPUTS_H
#define BP_CLI_OUTPUTS_H

#include "app/overwrite.h"
#include "cli/recorder.h"

typedef struct bp_outputs {
    const bp_options *options;
    const char *scene;
    bp_world *world;
    bp_recorder recorder;
    bool takes_stdout;   // and a summary there would spoil the file
    uint64_t saved_step; // on the world's own count
    bool failed;         // and the user has been told why
} bp_outputs;

// It may change the options, as bp_recorder_open does. Errors: ARGUMENT, IO. Nothing is left open after one.
bp_status bp_outputs_open(bp_outputs *outputs, bp_options *options, const char *scene, bp_world *world);

// Adds the world as it is now to the log and the trajectory, if it is on their schedule.
void bp_outputs_record(bp_outputs *outputs);

void bp_outputs_checkpoint(bp_outputs *outputs);

// Writes all that is left to write, given the status of the last step. After a failure no older file is replaced, and
// the final state is written only if the world is still valid.
void bp_outputs_finish(bp_outputs *outputs, bp_status stepped);

#endif
