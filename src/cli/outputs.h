// Writes the files of `ballpit run`. All files are checked before the first step. If one fails later, its error is
// printed and `failed` is set, but the others are still written.
//
// The final state, the checkpoint and the field (averages over a grid of cells) are each written in one go. The log and
// the trajectory are journals (formats/journal.h), which grow by one entry (a row or a frame) at a time. Both follow
// one schedule: an entry when the warm-up ends, and one every --every steps after that. The last step gets an entry
// too. If that step is off the schedule, its entry is provisional, and --append drops it.
//
// Each checkpoint carries a bookmark (app/bookmark.h), which says how far the journals had got. --append truncates each
// journal to its bookmarked position, moves what followed to a kept file (such as log.kept-1.csv), and goes on from
// there.
//
// All calls are collective: under MPI, every rank (process) must make them. Only the first rank has the real journals.
// The other ranks open /dev/null, since they must make the same calls in order to take part in the measurements.
#ifndef BP_CLI_OUTPUTS_H
#define BP_CLI_OUTPUTS_H

#include "app/bookmark.h"
#include "formats/format.h"

typedef struct bp_outputs {
    const bp_options *options;
    const char *scene; // the scene that the command line names; outputs must not destroy its files
    bp_world *world;
    bool uses_stdout;         // one of the files is stdout, so a summary printed there would corrupt it
    bool failed;              // a file could not be written
    uint64_t checkpoint_step; // the world's total of steps at the last checkpoint, or UINT64_MAX

    bp_journal log_file;
    bp_log log;
    bp_trajectory trajectory;
    bp_bookmark bookmark; // describes each journal as of its last scheduled entry
} bp_outputs;

// Checks all the files that the options name, and opens the journals. With --append, it also shortens options->warmup
// to what is left of the first run's warm-up. After an error (ARGUMENT, IO, LIMIT) nothing is open, and no data is
// lost.
bp_status bp_outputs_open(bp_outputs *outputs, bp_options *options, const char *scene, bp_world *world);

// Adds an entry to each journal for which one is due. Call it when the warm-up ends, and after each later step.
void bp_outputs_update_journals(bp_outputs *outputs);

// Saves the checkpoint, unless it has already been saved at this step.
void bp_outputs_save_checkpoint(bp_outputs *outputs);

// Writes the remaining files and closes the journals. `step_status` is the status of the last step. If that step
// failed, no existing file is replaced, and the world is written only if the error was JAMMED, after which the world is
// still valid.
void bp_outputs_finish(bp_outputs *outputs, bp_status step_status);

#endif
