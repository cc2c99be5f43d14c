// Decides which existing files an output may replace, for every command and for Python (docs/long-runs.md has the
// table). A run normally replaces the outputs that it names. But an input is never replaced by a file that holds less,
// nor by the output of a run that failed, and a resumed run keeps the log and the trajectory of the run before it.
// Files are compared by identity, so links and other spellings of a path make no difference.
//
// `scene` is the scene that the command line names, or NULL. The inputs are the file of that name, unless it names a
// built-in scene, and any files of balls that a scene file refers to. To set a file aside is to give it a name such as
// a.kept-1.csv, and to tell the user so. A draft is an output that is still being written, under a temporary name.
//
// These calls know nothing of ranks (MPI processes). Only the first rank may make those that change files.
#ifndef BP_APP_OVERWRITE_H
#define BP_APP_OVERWRITE_H

#include "base/path.h"
#include "options/options.h"

typedef enum bp_output_kind {
    BP_OUTPUT_OTHER,      // a report or a picture
    BP_OUTPUT_FIELD,      // the averages over a grid of cells (formats/averages.h)
    BP_OUTPUT_JOURNAL,    // a log or a trajectory; formats/journal.h deals with any draft that a killed run left of it
    BP_OUTPUT_STATE,      // the world, in the format that the path's extension names
    BP_OUTPUT_CHECKPOINT, // the world as a checkpoint, whatever the extension
} bp_output_kind;

typedef struct bp_output {
    const char *option; // what messages call it, such as "--report"
    const char *path;   // empty if the output is not wanted
    bp_output_kind kind;
} bp_output;

// ---- Before the work ------------------------------------------------------------------------------------------------

// Refuses two outputs that are the same file. Refuses an output that is also an input, unless the output is a later
// state that will hold everything that the input holds. Then sets aside any drafts of the outputs in which a killed run
// may have left frames. Call it before bp_atomic_file_check or bp_format_check_output, which would remove those drafts.
// `overrides` holds the user's options, with which the scene is read. Errors: ARGUMENT, IO.
bp_status bp_overwrite_check(const char *scene, const bp_options *overrides, const bp_output *outputs, size_t count);

// Refuses an output that is the file `input`. This is for inputs besides the scene, such as a benchmark's baseline.
// Errors: ARGUMENT.
bp_status bp_overwrite_check_input(const char *input, const bp_output *output);

// Sets a file aside if the world's bookmark (bookmark.h) shows it to be an earlier run's log or trajectory. Errors: IO.
bp_status bp_overwrite_keep_bookmarked(const bp_world *world, const char *path);

// Prints a note if the format that the path names cannot hold the world's walls.
void bp_overwrite_note_losses(const bp_world *world, const char *path);

// ---- After the work -------------------------------------------------------------------------------------------------

// Which existing files a result may replace.
typedef enum bp_replacing {
    BP_REPLACE_ANY,      // the world is a later state of the scene
    BP_REPLACE_NO_INPUT, // another output failed and cut the run short
    BP_REPLACE_NOTHING,  // a step failed, or the world is not a later state of what the file holds
} bp_replacing;

// The note about a file that was not replaced. Its arguments are that file's path and the name of the new file.
#define BP_OVERWRITE_BESIDE_NOTE "%s is left as it was, and what would have replaced it is in %s"

// Whether saving a world at the path would replace one of the scene's inputs.
bool bp_overwrite_replaces_input(const char *scene, const char *path);

// Gives the name to write to: the path, or a free name beside it if the file there may not be replaced. Errors: IO.
bp_status bp_overwrite_choose_name(const char *scene, const char *path, bp_replacing replacing,
                                   char name[BP_PATH_SIZE]);

// Call this once the file `name` has been written. If `name` differs from `path`, it tells the user where the result
// is. `name` may change, if an older file beside it already holds the same bytes.
void bp_overwrite_report_name(const char *path, char name[BP_PATH_SIZE]);

#endif
